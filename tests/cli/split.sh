#!/usr/bin/env bash
# The recipes of docs/batches.md: a batch split by GNU parallel equals the single run.
# shellcheck source=tests/cli/common.sh
. "$SOURCE/tests/cli/common.sh"
need parallel
parallel --version | grep -q GNU || { echo 'skipped: parallel is not GNU parallel'; exit 77; }
export PARALLEL_HOME=$PWD

for ((i = 1; i <= 90; i++)); do echo "$((i % 9)) $((i % 10)) $((i * i * i))"; done >queries
count=(boardwalk knight --mod 1e9+7)
split=(parallel --pipe -k -N 30 --halt 'soon,fail=1' --sshlogin :)
single=$("${count[@]}" <queries)
same 'the single run' "$(wc -l <<<"$single")" 90

{ echo 90; cat queries; } >counted
same 'a split run' "$(tail -n +2 counted | "${split[@]}" "${count[@]}")" "$single"

{ echo 'k,x,y'; awk '{ print $3 "," $1 "," $2 }' queries; } >named
same 'with a header, and as CSV' \
    "$("${split[@]}" --header : "${count[@]}" --format csv <named | sed '1!{/^x,/d}')" \
    "$("${count[@]}" --format csv <queries)"
finish
