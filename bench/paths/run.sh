#!/usr/bin/env bash
# Paths modulo a prime: a batch, many blocked squares, and the chooser against each method.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"
baselines=$BUILD/bench/paths

# squares COUNT SIDE: distinct random squares, away from the corners.
squares() {
    awk -v count="$1" -v side="$2" 'BEGIN {
        srand(1)
        while (made < count) {
            square = (1 + int(rand() * (side - 1))) " " (1 + int(rand() * (side - 1)))
            if (!seen[square]++) { print square; made++ }
        }
    }'
}

heading 'Paths modulo 10^9+7, in seconds'
awk 'BEGIN {
    srand(1)
    for (i = 0; i < 1000000; i++) {
        n = int(rand() * 1000001); m = int(rand() * 1000001)
        print n, m, int(rand() * (n + 1)), int(rand() * (m + 1))
    }
}' >"$work/queries"
measure 3 "$work/queries" "$work/ours" boardwalk pawn --mod 1e9+7 --quiet
ours=$seconds
measure 3 "$work/queries" "$work/theirs" "$baselines/echo_lines"
report '1,000,000 pawn queries / scanf and printf alone' "$ours" "$seconds" 5
measure 1 "$work/queries" "$work/theirs" "$baselines/first_hit"
same_answers "$work/ours" "$work/theirs"
report '1,000,000 pawn queries / a plain program' "$ours" "$seconds" ''

squares 8000 10000000 >"$work/squares"
measure 3 /dev/null "$work/ours" boardwalk paths 1e7 1e7 --blocks "$work/squares" --mod 1e9+7 --quiet
ours=$seconds
measure 1 "$work/squares" "$work/theirs" "$baselines/first_hit" 10000000 10000000
same_answers "$work/ours" "$work/theirs"
report 'paths 1e7 1e7, 8,000 blocked squares / a plain program' "$ours" "$seconds" ''
squares 16000 10000000 >"$work/squares"
measure 1 /dev/null "$work/ours" boardwalk paths 1e7 1e7 --blocks "$work/squares" --mod 1e9+7 --quiet
report 'twice the blocked squares / the line above' "$seconds" "$ours" 4

# choose SIDE BLOCKED OPTION...: a method that takes over two seconds is given up.
choose() {
    local side=$1 blocked=$2 method best=1e9
    shift 2
    squares "$blocked" "$side" >"$work/squares"
    local question=(boardwalk paths "$side" "$side" --blocks "$work/squares" --quiet "$@")
    measure 3 /dev/null "$work/ours" "${question[@]}"
    local ours=$seconds
    for method in dp formula; do
        timeout 2 "${question[@]}" --algorithm $method >"$work/theirs" 2>/dev/null || continue
        same_answers "$work/ours" "$work/theirs"
        measure 2 /dev/null "$work/theirs" "${question[@]}" --algorithm $method
        best=$(awk -v a="$best" -v b="$seconds" 'BEGIN { print a < b ? a : b }')
    done
    report "side $side, $blocked blocked $*" "$ours" "$best" 1.5
}

heading 'Paths: auto against the best forced method, in seconds'
for blocked in 30 300 3000; do
    choose 300 $blocked
    choose 1500 $blocked
    choose 1000 $blocked --mod 1e9+7
    choose 4000 $((3 * blocked)) --mod 1e9+7
    choose 2000 $blocked --mod 2^64
    choose 2000 $((blocked / 3)) --mod 10007 --moves '1,0 0,1 1,1'
done
