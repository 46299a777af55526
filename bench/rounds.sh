#!/usr/bin/env bash
# rounds.sh ROUNDS TOPIC: runs the topic so many times, so that boardwalk and its baselines take
# turns. Of each line of figures it prints the run with the median ratio.
set -euo pipefail
export LC_ALL=C
script=$(dirname "$0")/$2/run.sh
(($1 > 1)) || exec bash "$script"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for ((round = 0; round < $1; round++)); do
    bash "$script" >"$work/$round"
done

# `report` ends a line's figures with the ratio, which only the goal follows.
awk -v rounds="$1" '
    function ratio(line) {
        if (!match(line, / +[-+.e0-9]+ +[-+.e0-9]+ +[-+.e0-9]+  [^ ]*( [^ ]+)*$/)) return 0
        split(substr(line, RSTART), figures)
        return figures[3] + 0
    }
    { lines[FNR, seen[FNR]++] = $0; last = FNR }
    END {
        for (i = 1; i <= last; i++)
            for (j = 0; j < rounds; j++) {
                below = 0
                for (k = 0; k < rounds; k++)
                    below += ratio(lines[i, k]) < ratio(lines[i, j]) ||
                        (ratio(lines[i, k]) == ratio(lines[i, j]) && k < j)
                if (below == int(rounds / 2)) print lines[i, j]
            }
    }' "$work"/*
