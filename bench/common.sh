# shellcheck shell=bash
# What every topic's run.sh starts from. BUILD names the build folder.
set -euo pipefail
export LC_ALL=C
PATH=${BUILD:?set BUILD to the build folder}:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure RUNS INPUT OUTPUT COMMAND...: sets `seconds` to the best wall time, and `megabytes` to
# the highest peak of memory.
# shellcheck disable=SC2034
measure() {
    local figures
    figures=$("$BUILD/bench/measure" "$@")
    read -r seconds megabytes <<<"$figures"
}

# same_answers FILE FILE: a speed means nothing unless both sides got the same result.
same_answers() {
    cmp -s "$1" "$2" || {
        echo "bench: the answers differ from the baseline's" >&2
        exit 1
    }
}

heading() {
    printf '\n%s\n%-58s %10s %10s %8s  %s\n' "$1" '' ours baseline ratio goal
}

# report LABEL OURS BASELINE GOAL: the ratio is ours over the baseline's, so less is better.
report() {
    awk -v label="$1" -v ours="$2" -v baseline="$3" -v goal="$4" 'BEGIN {
        printf "%-58s %10.4g %10.4g %8.3g  %s\n", label, ours, baseline, ours / baseline, goal
    }'
}

# baseline COMMAND...: work that does not time boardwalk, and that a comparison leaves out.
baseline() {
    "$@"
}

# shellcheck source=bench/alternate.sh
[[ -z ${OLD_BUILD:-} ]] || source "$(dirname "${BASH_SOURCE[0]}")/alternate.sh"
