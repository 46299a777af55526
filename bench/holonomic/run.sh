#!/usr/bin/env bash
# Counts on open boards, from the steps alone, beside programs that are given their recurrences.
here=$(dirname "$0")
# shellcheck source=bench/common.sh
source "$here/../common.sh"

motzkin=(--board half-plane --moves '0,1 0,0 0,-1' --to '0,0')

# against_gp LABEL CALL ARGUMENT...
against_gp() {
    measure 5 /dev/null "$work/ours" boardwalk "${@:3}"
    local ours=$seconds
    echo "print($2)" >"$work/call"
    measure 5 "$work/call" "$work/theirs" gp -q -f -s 1G "$here/splitting.gp"
    same_answers "$work/ours" "$work/theirs"
    report "$1 / PARI/GP" "$ours" "$seconds" 'at most 0.2'
}

# The recurrence is too long to write here. That the two counts agree confirms it.
write_knight() {
    boardwalk recurrence --board plane --to start --every 2 --guess --format json |
        sed -E 's/.*"coefficients":(\[\[[^a-z]*\]\]).*/\1/' >"$work/knight"
}

heading 'Recurrences with polynomial coefficients, deriving included (seconds)'
if command -v gp >/dev/null; then
    write_knight
    against_gp 'closed knight walks, k = 1e5' "fitted($(<"$work/knight"), [1, 8, 168], 50000)" \
        walk 1e5 --board plane --to start
    against_gp 'Motzkin number 1e6' 'motzkin(10^6)' walk 1e6 "${motzkin[@]}"
    against_gp 'rook paths to 1e6,1e6' 'rook(10^6)' paths 1e6 1e6 --slides '1,0 0,1'
fi

measure 9 /dev/null "$work/ours" boardwalk walk 1e8 "${motzkin[@]}" --mod 1e9+7
ours=$seconds
measure 9 /dev/null "$work/theirs" "$BUILD/bench/holonomic/motzkin" 100000000
same_answers "$work/ours" "$work/theirs"
report 'Motzkin number 1e8 mod 1e9+7 / a loop in C' "$ours" "$seconds" 'at most 0.1'

heading "Gessel's walks of 2000 moves: the peak in MB, against 300"
gessel=(walk 2000 --board quadrant --moves '1,0 -1,0 1,1 -1,-1')
measure 1 /dev/null "$work/ours" boardwalk "${gessel[@]}"
report 'to any end' "$megabytes" 300 1
measure 1 /dev/null "$work/ours" boardwalk "${gessel[@]}" --to 0,0
report 'to 0,0' "$megabytes" 300 1
# Those that return have a product formula, which Kauers, Koutschan and Zeilberger proved.
baseline boardwalk term 1000 --initial 1 \
    --equation '(3*n+2)*(n+1)*a(n) = 4*(6*n-1)*(2*n-1)*a(n-1)' >"$work/theirs"
same_answers "$work/ours" "$work/theirs"
