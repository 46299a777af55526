#!/usr/bin/env bash
# Large graphs from files, beside a plain C reader and breadth-first search.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

# random_graph VERTICES EDGES: the last vertex hangs from vertex 1 by a path of 20 edges, so that a
# search from 0 sees all the others first.
random_graph() {
    awk -v n="$1" -v m="$2" 'BEGIN {
        srand(1)
        print 0, 2
        for (i = 21; i < m; i++) print int(rand() * (n - 20)), int(rand() * (n - 20))
        for (v = n - 20; v < n; v++) print (v == n - 20 ? 1 : v - 1), v
    }' >"$work/edges"
}

# grid SIDE: it has 2 SIDE (SIDE - 1) edges.
grid() {
    awk -v n="$1" 'BEGIN {
        for (v = 0; v < n * n; v++) {
            if (v % n < n - 1) print v, v + 1
            if (v < n * n - n) print v, v + n
        }
    }' >"$work/edges"
}

# shortest RUNS FILE FROM TO
shortest() {
    measure "$1" /dev/null "$work/ours" boardwalk walk shortest --graph "$2" --undirected \
        --from "$3" --to "$4" --mod 1e9+7 --quiet
    ours=$seconds our_megabytes=$megabytes
}

# against_plain LABEL GOAL RUNS VERTICES: from the first vertex to the last.
against_plain() {
    shortest "$3" "$work/edges" 0 $(($4 - 1))
    measure "$3" "$work/edges" "$work/theirs" "$BUILD/bench/graphs/plain_search" \
        "$4" "$(wc -l <"$work/edges")" 0 $(($4 - 1))
    same_answers "$work/ours" "$work/theirs"
    report "$1" "$ours" "$seconds" "$2"
}

heading 'walk shortest, against a plain C reader and breadth-first search (seconds)'
grid 708
against_plain '10^6 edges of a grid' 3 5 $((708 * 708))
random_graph 200000 1000000
against_plain '10^6 random edges on 200,000 vertices' 3 5 200000
small_seconds=$ours small_megabytes=$our_megabytes plain_seconds=$seconds
sed 's/[0-9][0-9]*/station-&/g' "$work/edges" >"$work/named"
shortest 5 "$work/named" station-0 station-199999
same_answers "$work/ours" "$work/theirs"
report '  with names such as station-123456, for boardwalk alone' "$ours" "$plain_seconds" ''
random_graph 2000000 10000000
against_plain '10^7 random edges on 2,000,000 vertices' '' 2 2000000

heading '10^7 random edges, against our own 10^6'
report 'seconds' "$ours" "$small_seconds" 12
report 'peak memory in MB' "$our_megabytes" "$small_megabytes" 12
