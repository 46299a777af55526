#!/usr/bin/env bash
# Huge exact counts, written to a file, against the time GMP takes just to print them.
# LARGE=1 adds the lines that take minutes.
here=$(dirname "$0")
# shellcheck source=bench/common.sh
source "$here/../common.sh"
programs=$BUILD/bench/exact
runs=1

ours() {
    measure "$runs" /dev/null "$work/ours" boardwalk "$@"
}

# against_printing GOAL ARGUMENT...
against_printing() {
    ours "${@:2}"
    report "${*:2}" "$seconds" "$(baseline "$programs/print_time" "$runs" <"$work/ours")" "$1"
}

# against GOAL LABEL INPUT COMMAND...: the last run of ours against a peer's of the same count.
against() {
    local our_seconds=$seconds
    measure 1 "$3" "$work/peer" "${@:4}"
    same_answers "$work/ours" "$work/peer"
    report "$2" "$our_seconds" "$seconds" "$1"
}

# against_gp CALL: the last run of ours, so that one piece of work has one figure.
against_gp() {
    command -v gp >/dev/null || return 0
    echo "print($1)" >"$work/call"
    against '' "PARI/GP: $1" "$work/call" gp -q -f -D parisizemax=8G -D debugmem=0 "$here/peer.gp"
}

# against_flint K
against_flint() {
    BOARDWALK_SIMD=off ours knight 7 7 "$1" --threads 1
    against 1 "knight 7 7 $1, portable, one thread: FLINT's split" /dev/null "$programs/flint_split" "$1"
}

# on_threads ARGUMENT...: after a run of the same on all threads.
on_threads() {
    local all_seconds=$seconds
    ours "$@" --threads 1
    report "$*: all threads, against one" "$all_seconds" "$seconds" '0.59 on two'
}

heading 'Exact counts, in seconds, against mpz_get_str of the same answer'
against_printing 0.5 knight 7 7 1e7
report 'knight 7 7 1e7: megabytes, against the goal' "$megabytes" 120 1
on_threads knight 7 7 1e7
against_printing 0.5 pawn 1e7 1e7 3e6 4e6
on_threads pawn 1e7 1e7 3e6 4e6
against_printing 0.5 knight 2 1 10000001
against_printing 0.5 knight 7 7 2^23-2
against_printing 0.5 knight 7 7 2^23+2
against_printing 0.5 walk 5e6 --piece queen --board 8x8 --to 7,7
against_printing 0.5 knight 7 7 1e7 --board 12x12
if [[ $(boardwalk --version) == *avx512* ]]; then
    BOARDWALK_SIMD=avx2 ours knight 7 7 1e7
    report 'knight 7 7 1e7, with AVX2 alone' "$seconds" \
        "$(baseline "$programs/print_time" 1 <"$work/ours")" 0.5
fi
if [[ ${LARGE:-} == 1 ]]; then
    against_printing 0.5 pawn 1e8 1e8 3e7 4e7
    against_printing 0.35 knight 7 7 1e8
    report 'knight 7 7 1e8: megabytes, against the goal' "$megabytes" 1024 1
fi

heading 'Against peers, in seconds'
against_flint 1e6
ours knight 7 7 1e6
against_gp 'knight(7, 7, 10^6)'
ours pawn 1e6 1e6 3e5 4e5
against_gp 'pawn(10^6, 10^6, 3 * 10^5, 4 * 10^5)'

heading 'The samples, in seconds, against an empty program with the same libraries'
runs=50
measure "$runs" /dev/null /dev/null "$programs/empty"
empty_seconds=$seconds
ours knight 7 7 10
report 'knight 7 7 10' "$seconds" "$empty_seconds" 2
ours pawn 6 6 3 3
report 'pawn 6 6 3 3' "$seconds" "$empty_seconds" 2

baseline "$programs/thresholds"
