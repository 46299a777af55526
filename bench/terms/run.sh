#!/usr/bin/env bash
# Terms of given recurrences and entries of given matrices' powers, beside GMP and FLINT.
here=$(dirname "$0")
# shellcheck source=bench/common.sh
source "$here/../common.sh"

peer=$BUILD/bench/terms/peer
prime=1000000007
huge=1000000000000000000

# residues SEED ROWS COLUMNS MODULUS: random ones.
residues() {
    awk -v seed="$1" -v rows="$2" -v columns="$3" -v modulus="$4" 'BEGIN {
        srand(seed)
        for (i = 1; i <= rows * columns; i++)
            printf "%d%s", int(rand() * modulus), i % columns ? " " : "\n"
    }'
}

# against_peer LABEL GOAL INPUT ARGUMENT...: after our own run, whose answer is in $work/ours.
against_peer() {
    local ours=$seconds
    measure 1 "$3" "$work/theirs" "$peer" "${@:4}"
    same_answers "$work/ours" "$work/theirs"
    report "$1" "$ours" "$seconds" "$2"
}

fibonacci=(boardwalk term 1e9 --signature '1,1' --initial '0,1')

reduce_fibonacci() {
    "${fibonacci[@]}" | "$peer" reduce 0 "$prime" >"$work/ours"
}

# long_order MODULUS GOAL
long_order() {
    residues 1 1 100000 "$1" >"$work/signature"
    residues 2 1 100000 "$1" >"$work/initial"
    cat "$work/signature" "$work/initial" >"$work/lists"
    measure 5 /dev/null "$work/ours" \
        boardwalk term 1e18 --signature "@$work/signature" --initial "@$work/initial" --mod "$1"
    against_peer "term 1e18, order 1e5, mod $1 / Bostan-Mori" "$2" "$work/lists" \
        halving "$huge" "$1" 100000
}

heading 'Given sequences and matrices, against GMP and FLINT (seconds)'
baseline reduce_fibonacci
measure 3 /dev/null /dev/null "${fibonacci[@]}"
against_peer 'Fibonacci number 1e9, printed / mpz_fib_ui alone' 'at most 0.25' /dev/null \
    fibonacci 1000000000 "$prime"

long_order 998244353 'at most 0.1'
long_order "$prime" ''

residues 3 500 500 "$prime" >"$work/matrix"
measure 5 /dev/null "$work/ours" \
    boardwalk walk 1e18 --matrix "$work/matrix" --from 0 --to 1 --mod 1e9+7 --quiet
against_peer 'an entry of (500x500)^1e18, mod 1e9+7 / nmod_mat_pow' 'at most 0.05' "$work/matrix" \
    power "$huge" "$prime" 500
