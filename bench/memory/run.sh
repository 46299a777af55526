#!/usr/bin/env bash
# Predicted memory against the real peak, for each method. The program's own size at start-up, which
# the sample shows, is taken off the peak.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

measure 1 /dev/null /dev/null boardwalk knight 7 7 10
at_rest=$megabytes

predict() {
    local bytes
    bytes=$(boardwalk "$@" --explain --format json | sed 's/.*"bytes":\([^,}]*\).*/\1/')
    measure 1 /dev/null "$work/answer" boardwalk "$@"
    report "$*" "$(awk "BEGIN { print $bytes / 2^20 }")" \
        "$(awk "BEGIN { print $megabytes - $at_rest }")" '1 to 2'
}

heading 'Memory in MB: the prediction, against the peak'
predict knight 7 7 1e7
predict knight 7 7 1e6 --piece queen --board chess
BOARDWALK_SIMD=off predict knight 7 7 3e6
predict knight 299 297 1000 --board 300x300
predict knight 7 7 3e4 --algorithm matrix
predict knight 2 1 2001 --board plane --mod 1e9+7 --algorithm dp
predict walk 1e18 --board 40x39 --mod 1e9+7 --algorithm matrix
predict knight 199 197 1e18 --board 200x200 --mod 1e9+7
predict pawn 1e7 1e7 3e6 4e6
BOARDWALK_SIMD=off predict pawn 1e7 1e7 3e6 4e6
predict pawn 8000 8000 30 40 --algorithm dp
predict pawn 1e18 1e18 3 4 --mod 9999991
predict paths 1e8 0 --moves '1,0 2,0'
predict paths 3e6 2 --moves '1,0 1,1 1,-1' --block 1e6..2e6,0 --quiet
predict paths 1e18 1 --board 2e18x300 --moves '1,0 1,1 1,-1' --block 1e17..3e17,0 --mod 1e9+7
predict walk 1e7 --board plane --piece wazir --to 0,0
gessel=(--board quadrant --moves '1,0 -1,0 1,1 -1,-1')
predict walk 1200 "${gessel[@]}"
predict paths 300 301 302 --slides '1,0,0 0,1,0 0,0,1' --block 4,5,6 --algorithm dp

heading "Gessel's walks of 2000 moves: the peak in MB, against 300"
measure 1 /dev/null "$work/ours" boardwalk walk 2000 "${gessel[@]}"
report 'to any end' "$megabytes" 300 1
measure 1 /dev/null "$work/ours" boardwalk walk 2000 "${gessel[@]}" --to 0,0
report 'to 0,0' "$megabytes" 300 1
# Those that return have a product formula, which Kauers, Koutschan and Zeilberger proved.
baseline boardwalk term 1000 --initial 1 \
    --equation '(3*n+2)*(n+1)*a(n) = 4*(6*n-1)*(2*n-1)*a(n-1)' >"$work/theirs"
same_answers "$work/ours" "$work/theirs"
