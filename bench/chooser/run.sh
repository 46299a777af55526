#!/usr/bin/env bash
# The chooser of walks: `auto` against the best forced method, and the cost of building graphs.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

printf '\nSeconds for each method of walks, and in brackets their ratio to the prediction\n'
baseline "$BUILD/bench/chooser/grid"

# With a modulus of 1 there is nothing to count, so all of the work is the graph's. Two pieces give
# the constants for a square and for a move in bwi_graph_cost.
printf '\n%-58s %10s %10s\n' 'Searching and shrinking a graph' seconds megabytes
for piece in wazir knight king+knight+camel; do
    measure 3 /dev/null "$work/answer" boardwalk walk 1e6 --board 500x501 --piece "$piece" \
        --to 1,3 --mod 1
    printf '%-58s %10.4g %10.4g\n' "$piece on 250,500 squares" "$seconds" "$megabytes"
done
