#!/usr/bin/env bash
# compare.sh OLD_BUILD NEW_BUILD [TOPIC...]: the new program's time over the old one's, for each
# timed line of `make bench` that runs boardwalk. Fails if a run does, or if two outputs differ.
set -euo pipefail
usage='usage: compare.sh OLD_BUILD NEW_BUILD [TOPIC...]'
OLD_BUILD=$(realpath "${1:?$usage}")
BUILD=$(realpath "${2:?$usage}")
export OLD_BUILD BUILD LARGE=0
shift 2
here=$(dirname "$0")

# The topics `hunt` and `python` need more than the program. Name the topics if the old program lacks
# some commands.
if (($# == 0)); then
    for script in "$here"/*/run.sh; do
        topic=$(basename "$(dirname "$script")")
        [[ $topic == hunt || $topic == python ]] || set -- "$@" "$topic"
    done
fi

make -s -C "$BUILD" bench/measure >&2
status=0
for topic; do
    printf '\n%8s %10s %10s  %s\n' new/old 'old, s' 'new, s' "$topic"
    bash "$here/$topic/run.sh" 3>&1 >/dev/null || status=1
done
exit "$status"
