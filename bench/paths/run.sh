#!/usr/bin/env bash
# Paths modulo a prime: a batch, many blocked squares, large tables, and the chooser against each method.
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

# corridor SIDE GAP: two random staircases about GAP from the diagonal, as rectangles and as rows.
corridor() {
    awk -v side="$1" -v gap="$2" -v blocks="$work/blocks" 'BEGIN {
        srand(1)
        for (y = 0; y <= side; y++) {
            x = y - gap + int(rand() * 8); if (x > low) low = x
            x = y + gap + int(rand() * 8); if (x > high) high = x < side ? x : side
            if (low > 0) print ".." low - 1 "," y ".." >blocks
            if (high < side) print high + 1 "..,.." y >blocks
            print y, low + 0, high
        }
    }' >"$work/rows"
}

# against_table LABEL SIDE MODULUS [STEP...]: within the last corridor.
against_table() {
    local label=$1 side=$2 modulus=$3
    shift 3
    measure 3 /dev/null "$work/ours" boardwalk paths "$side" "$side" --blocks "$work/blocks" \
        --moves "${*:-1,0 0,1}" --mod "$modulus" --quiet
    local ours=$seconds
    measure 1 "$work/rows" "$work/theirs" "$baselines/plain_table" "$side" "$side" "$modulus" "$@"
    same_answers "$work/ours" "$work/theirs"
    report "$label" "$ours" "$seconds" 1
}

heading 'Large tables against a plain one in C, in seconds'
corridor 131000 40000
against_table 'two staircases, side 131,000, mod 998244353' 131000 998244353
against_table 'the same mod 10^6' 131000 1000000
corridor 131000 2000
against_table 'a narrow corridor, mod 10^9+7' 131000 1000000007
corridor 20000 6000
against_table 'two staircases, side 20,000, three steps' 20000 1000000007 1,0 0,1 1,1
: >"$work/blocks"
: >"$work/rows"
# Project Euler 662: every step whose length is a Fibonacci number.
read -ra steps < <(awk 'BEGIN {
    for (before = length_now = 1; length_now < 15000; before = length_now - before) {
        for (x = 0; x <= length_now && x <= 10000; x++) {
            y = int(sqrt(length_now ^ 2 - x ^ 2) + 0.5)
            if (x ^ 2 + y ^ 2 == length_now ^ 2 && y <= 10000) printf "%d,%d ", x, y
        }
        length_now += before
    }
    print ""
}')
against_table "side 10,000, ${#steps[@]} steps of Fibonacci lengths" 10000 1000000007 "${steps[@]}"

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
