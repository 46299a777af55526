#!/usr/bin/env bash
# Walks modulo M at huge k, beside a plain FLINT program; and the cost of each term of a batch.
here=$(dirname "$0")
# shellcheck source=bench/common.sh
source "$here/../common.sh"

plain=$BUILD/bench/modular/plain_residue
prime=1000000007
huge=1000000000000000000

# queries COUNT [any]: random ends and k < 10^18. Unless `any`, k has the parity that can reach the
# end, so that no answer is a free 0.
queries() {
    awk -v count="$1" -v any="${2:-}" 'BEGIN {
        srand(1)
        for (i = 0; i < count; i++) {
            x = int(rand() * 9); y = int(rand() * 10); low = int(rand() * 1e9)
            if (!any) low += (x + y) % 2 - low % 2
            printf "%d %d %d%09d\n", x, y, 1 + rand() * (1e9 - 1), low
        }
    }'
}

# against_plain LABEL GOAL WIDTH HEIGHT: answers the queries in $work/in. Sets `ours`.
against_plain() {
    measure 5 "$work/in" "$work/ours" boardwalk knight --board "$3x$4" --mod "$prime"
    ours=$seconds
    measure 1 "$work/in" "$work/theirs" "$plain" "$3" "$4" "$prime"
    same_answers "$work/ours" "$work/theirs"
    report "$1" "$ours" "$seconds" "$2"
}

# modulo_prime PRIME ARGUMENT...: our last answer must agree with the plain program's.
modulo_prime() {
    echo $(($(<"$work/ours") % $1)) >"$work/reduced"
    "$plain" "$2" "$3" "$1" "${@:4}" <"$work/in" >"$work/theirs"
    same_answers "$work/reduced" "$work/theirs"
}

heading 'Modulo 1e9+7, against terms, Berlekamp-Massey and powers of x by FLINT (seconds)'
queries 10000 any >"$work/in"
against_plain '10,000 knight queries, k < 1e18' 0.033 9 10
queries 10000 >"$work/in"
against_plain '  with no count that parity makes 0' 0.033 9 10
echo "99 97 $huge" >"$work/in"
against_plain 'knight 99 97 1e18 --board 100x100' 0.25 100 100
large_board=$ours

heading 'Composite moduli, against our own 100x100 line above (seconds)'
for power in 2^32 10^9 3^39 10^18 2^62; do
    measure 1 /dev/null "$work/ours" boardwalk knight 99 97 1e18 --board 100x100 --mod "$power"
    report "knight 99 97 1e18 --board 100x100 --mod $power" "$seconds" "$large_board" ''
    [[ $power != 10^18 ]] || baseline modulo_prime 5 100 100
done
measure 5 /dev/null "$work/ours" boardwalk walk 1e9 --board 48x48 --at-most \
    --to 0,0 --to 0,47 --to 47,0 --to 47,47 --mod 1000007
echo '0 0 1000000000' >"$work/in"
baseline modulo_prime 29 48 48 corners
baseline modulo_prime 34483 48 48 corners
report 'at most 1e9 moves to the corners of 48x48, --mod 1000007' "$seconds" "$large_board" 1

heading 'One far term, against the sample knight 7 7 10 (seconds)'
measure 50 /dev/null "$work/ours" boardwalk knight 7 7 10
sample=$seconds
measure 50 /dev/null "$work/ours" boardwalk knight 7 7 1e18 --mod 1e9+7
echo "7 7 $huge" >"$work/in"
baseline modulo_prime "$prime" 9 10
report 'knight 7 7 1e18 --mod 1e9+7' "$seconds" "$sample" 10
measure 50 /dev/null "$work/ours" boardwalk knight 7 7 1e18 --leading 30
report 'knight 7 7 1e18 --leading 30' "$seconds" "$sample" 10

heading 'Batches and ranges (seconds)'
awk 'BEGIN {
    srand(1)
    for (i = 0; i < 1000000; i++) { top = int(rand() * 1e7); n = int(rand() * top); print n, top - n }
}' >"$work/in"
measure 5 "$work/in" "$work/ours" boardwalk paths --mod 998244353
ours=$seconds
measure 3 "$work/in" "$work/theirs" "$BUILD/bench/modular/plain_binomials"
same_answers "$work/ours" "$work/theirs"
report '1,000,000 binomials, tops to 1e7 / a plain program' "$ours" "$seconds" 1

# with_options LABEL GOAL OPTIONS COMMAND...: the options must not change the answers.
with_options() {
    local -a options
    read -ra options <<<"$3"
    measure 3 "$work/in" "$work/ours" "${@:4}" "${options[@]}"
    ours=$seconds
    measure 3 "$work/in" "$work/theirs" "${@:4}"
    same_answers "$work/ours" "$work/theirs"
    report "$1" "$ours" "$seconds" "$2"
}

awk 'BEGIN {
    srand(1)
    for (i = 0; i < 100000; i++) print int(rand() * 9), int(rand() * 10), int(rand() * 2000)
}' >"$work/in"
with_options '100,000 short walks, --max-memory 200M / no limit' 1.2 '--max-memory 200M' \
    boardwalk knight
with_options 'a range of 1,000 residues, --cross-check / none' '' --cross-check \
    boardwalk walk 0..1000 --board 20x14 --piece king --mod 1e9+7
