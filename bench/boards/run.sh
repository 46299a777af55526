#!/usr/bin/env bash
# The table and the matrix power, beside plain programs. LARGE=1 adds lines that take minutes.
# BOARDWALK_1_0 may name the program of release 1.0, which takes minutes on the king.
here=$(dirname "$0")
# shellcheck source=bench/common.sh
source "$here/../common.sh"

# table WIDTH HEIGHT X Y K TIME_GOAL MEMORY_GOAL [OPTION...]
table() {
    local question=(knight "$3" "$4" "$5" --board "$1x$2" "${@:8}") ours ours_megabytes
    measure 3 /dev/null "$work/ours" boardwalk "${question[@]}"
    ours=$seconds ours_megabytes=$megabytes
    {
        echo "side $1 0 side $2 0 from 0 0 0 0 to $3 $3 $4 $4"
        printf 'step %s 1\n' {1,-1}' '{2,-2} {2,-2}' '{1,-1}
        echo "walks $5"
    } >"$work/question"
    measure 1 "$work/question" "$work/theirs" "$BUILD/bench/boards/plain_table"
    same_answers "$work/ours" "$work/theirs"
    report "${question[*]}" "$ours" "$seconds" "$6"
    [[ -z $7 ]] || report '  its peak memory, MB' "$ours_megabytes" "$megabytes" "$7"
}

# matrix PEER COMMAND...: against the time in `ours`.
matrix() {
    measure 1 "$here/matrix.gp" "$work/theirs" "${@:2}"
    same_answers "$work/ours" "$work/theirs"
    report "knight 7 7 1e4 --algorithm matrix, against $1" "$ours" "$seconds" 0.25
}

heading 'The exact table, against a plain table of mpz_t (seconds)'
table 300 300 299 297 1000 0.05 1
table 9 10 7 7 20000 '' '' --algorithm dp
if [[ ${LARGE:-0} == 1 ]]; then
    table 600 500 599 497 2000 '' ''
    table 9 10 7 7 100000 '' '' --algorithm dp
fi

heading 'The matrix power, against the 90x90 matrix of a library (seconds)'
measure 3 /dev/null "$work/ours" boardwalk knight 7 7 1e4 --algorithm matrix
ours=$seconds
matrix FLINT "$BUILD/bench/boards/flint_matrix" 7 7 10000
if command -v gp >/dev/null; then
    matrix PARI/GP gp -q -f -s 1G
fi

# plain GOAL RULES ARGUMENT...: a walk, and the same question in the words of the plain table.
plain() {
    local ours
    measure 3 /dev/null "$work/ours" boardwalk walk "${@:3}"
    ours=$seconds
    echo "$2" >"$work/question"
    measure 1 "$work/question" "$work/theirs" "$BUILD/bench/boards/plain_table"
    same_answers "$work/ours" "$work/theirs"
    report "walk ${*:3}" "$ours" "$seconds" "$1"
}

heading 'Few moves to spare, and slides, against a plain table or search (seconds)'
corner='from 0 0 0 0'
knight=$(printf 'step %s 1 ' {1,-1}' '{2,-2} {2,-2}' '{1,-1})
queen=$(printf 'slide %s 1 ' {1,-1}' '{1,0,-1} '0 '{1,-1})
plain '' "side 100000 0 side 3 0 $corner to 99999 99999 0 0 $knight shortest" \
    shortest --board 1e5x3 --to 99999,0
plain 0.05 "side 4000 0 side 3 0 $corner to 3999 3999 0 0 $knight walks 2011" \
    2011 --board 4000x3 --to 3999,0
plain 0.05 "side 300 0 side 300 0 $corner to 7 7 7 7 $queen mod 1000000007 walks 20" \
    20 --board 300x300 --piece queen --to 7,7 --mod 1e9+7

# king GOAL [OPTION...]
king() {
    local question=(walk 1e18 --board 1000x1000 --piece king --mod 998244353 "${@:2}") ours
    measure 3 /dev/null "$work/ours" boardwalk "${question[@]}"
    ours=$seconds
    if [[ -n ${BOARDWALK_1_0:-} ]]; then
        measure 1 /dev/null "$work/theirs" "$BOARDWALK_1_0" "${question[@]}"
        same_answers "$work/ours" "$work/theirs"
    else
        seconds=nan
    fi
    report "king on 1000x1000, k = 1e18, mod 998244353 ${*:2}" "$ours" "$seconds" "$1"
}

heading 'A board that factors, against release 1.0 if BOARDWALK_1_0 is set (seconds)'
king 'at most 0.02'
if [[ ${LARGE:-0} == 1 ]]; then
    king 'at most 0.02' --to 500,123
fi
