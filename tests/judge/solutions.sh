#!/usr/bin/env bash
# For each mistake: `stress` catches and names a solution that makes it, and the data from `cases`
# rejects that solution. A correct one passes both.
set -u
PATH=$BUILD:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
passed=0 failed=0

expect() {
    local claim=$1
    shift
    if "$@"; then passed=$((passed + 1)); else
        failed=$((failed + 1))
        echo "not so: $claim"
        cat "$work/report"
    fi
}

finish() {
    echo "$passed passed, $failed failed"
    exit $((failed > 0))
}

# verdict_on_data DATA SOLUTION...: ok, or wrong at the first test that it fails.
verdict_on_data() {
    local input
    for input in "$1"/*.in; do
        [[ $("${@:2}" <"$input") == "$(<"${input%.in}.out")" ]] || { echo wrong && return; }
    done
    echo ok
}

# try PROBLEM MAX MISTAKE...
try() {
    local problem=$1 max=$2 solution=$BUILD/tests/judge/$1 data=$work/$1-$2 mistake status
    boardwalk cases "$problem" --max "$max" --out "$data" >/dev/null
    for mistake in "${@:3}"; do
        boardwalk stress "$problem" --max "$max" --tests 40 --timeout 60 -- "$solution" "$mistake" \
            >"$work/report"
        status=$?
        if [[ $mistake == none ]]; then
            expect "stress passes a correct $problem" test "$status" = 0
            expect "the data passes it" test "$(verdict_on_data "$data" "$solution")" = ok
            continue
        fi
        expect "stress catches $mistake" test "$status" = 1
        expect "stress names $mistake" grep -q "^${mistake/printed-as-double/floating-point}: " \
            "$work/report"
        expect "the data rejects $mistake" \
            test "$(verdict_on_data "$data" "$solution" "$mistake")" = wrong
    done
}

try knight 8 no-revisit
try pawn 5 none edge-not-cut
# A scale below 1 asks for a short run.
[[ ${BOARDWALK_TEST_SCALE:-1} == 0* ]] && finish
try knight 12 none board-swapped board-size one-based zero-moves printed-as-double
try knight 30 none int32 uint32 int64 uint64 floating-point reduced
try knight 52 int128
try pawn 20 none int32 uint32 reduced horse-ignored horse-square horse-swapped edge-not-cut \
    far-edge-unmarked end-ignored marker-printed
try pawn 40 none int64 uint64 floating-point
finish
