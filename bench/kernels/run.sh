#!/usr/bin/env bash
# This processor's vector kernels against the portable ones, on one thread.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

# against_portable LABEL ARGUMENT...
against_portable() {
    measure 3 /dev/null "$work/vector" boardwalk "${@:2}" --threads 1
    local vector_seconds=$seconds
    BOARDWALK_SIMD=off measure 3 /dev/null "$work/portable" boardwalk "${@:2}" --threads 1
    same_answers "$work/vector" "$work/portable"
    report "$1" "$vector_seconds" "$seconds" 1
}

heading "The $(boardwalk --version | sed -n '$s/.*, //p'), in seconds, against the portable one"
against_portable 'the transform: squares of polynomials' knight 7 7 1e6
against_portable 'the transform: a tree of products' pawn 3e6 3e6 1e6 1e6
against_portable 'polynomials modulo 10^9+7' term 10^1000 --gf '1/(1-x-x^100)' --mod 1e9+7
against_portable 'polynomials modulo 998244353' term 1e18 --gf '1/(1-x-x^50000)' --mod 998244353
against_portable 'polynomials modulo 2^64-59' term 1e18 --gf '1/(1-x-x^5000)' --mod 2^64-59
against_portable 'powers of a matrix' knight 7 7 1e18 --board 24x24 --mod 1e9+7 --algorithm matrix
against_portable 'the table of a board' knight 99 97 2000 --board 100x100 --algorithm dp
against_portable 'the table of a lattice' paths 200 200 200 --moves '1,0,0 0,1,0 0,0,1 1,1,1' \
    --algorithm dp
