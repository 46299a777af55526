#!/usr/bin/env bash
# One count asked as paths and as a walk, and Codeforces 954F beside PARI/GP's matrix powers.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

# both LABEL GOAL ARGUMENT... -- ARGUMENT...: two questions that have one answer.
both() {
    local label=$1 goal=$2 first=() ours
    shift 2
    while [[ $1 != -- ]]; do first+=("$1") && shift; done
    measure 9 /dev/null "$work/ours" boardwalk "${first[@]}"
    ours=$seconds
    measure 9 /dev/null "$work/theirs" boardwalk "${@:2}"
    same_answers "$work/ours" "$work/theirs"
    report "$label" "$ours" "$seconds" "$goal"
}

heading 'One count by two commands, in seconds'
both 'a Fibonacci number, as paths 1e7 0 / as a walk' 1.1 \
    paths 1e7 0 --moves '1,0 2,0' -- walk 1e7 --board 4x1 --piece wazir
both 'a binomial, as walk 1e7 / as paths' 1.1 \
    walk 1e7 --board plane --moves '1,0 0,1' --to 5e6,5e6 -- paths 5e6 5e6

# The columns are 1 to 10^18. Run i is in one row, and within the i-th 10^14 of them.
awk -v runs="$work/runs" 'BEGIN {
    srand(1)
    print "T = Mod([1, 1, 0; 1, 1, 1; 0, 1, 1], 10^9 + 7); v = [0, 1, 0]~; at = 1;"
    print "run(a, b, row) = my(B = T); B[row, ] *= 0; v = B^(b - a + 1) * (T^(a - 1 - at) * v); at = b;"
    for (i = 0; i < 10000; i++) {
        a = sprintf("%d%07d%07d", i, 1 + rand() * 4e6, rand() * 1e7)
        b = sprintf("%d%07d%07d", i, 5e6 + rand() * 4e6, rand() * 1e7)
        row = 1 + int(rand() * 3)
        print a ".." b "," row >runs
        print "run(" a ", " b ", " row ");"
    }
    print "print(lift((T^(10^18 - at) * v)[2]))"
}' >"$work/script"
heading 'Codeforces 954F at its limits, in seconds'
measure 5 /dev/null "$work/ours" boardwalk paths 1e18 2 --one-based --board 1e18x3 --from 1,2 \
    --moves '1,0 1,1 1,-1' --blocks "$work/runs" --mod 1e9+7
ours=$seconds
measure 1 "$work/script" "$work/theirs" gp -q -f
same_answers "$work/ours" "$work/theirs"
report '3 x 10^18, 10,000 blocked runs / PARI/GP' "$ours" "$seconds" ''
