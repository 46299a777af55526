#!/usr/bin/env bash
# The recipes of docs/batches.md: a batch split by GNU parallel equals the single run.
# shellcheck source=tests/cli/common.sh
. "$SOURCE/tests/cli/common.sh"
need parallel
parallel --version | grep -q GNU || { echo 'skipped: parallel is not GNU parallel'; exit 77; }
export PARALLEL_HOME=$PWD

for ((i = 1; i <= 600; i++)); do echo "$((i % 9)) $((i % 10)) $((i * i * i))"; done >queries
count=(boardwalk knight --mod 1e9+7)
split=(parallel --pipe -k -N 250 --halt 'soon,fail=1' --sshlogin :)
single=$("${count[@]}" <queries)
same 'the single run' "$(wc -l <<<"$single")" 600

same 'a split run' "$("${split[@]}" "${count[@]}" <queries)" "$single"

{ echo 'k,x,y'; awk '{ print $3 "," $1 "," $2 }' queries; } >named
same 'with a header' "$("${split[@]}" --header : "${count[@]}" --quiet <named)" "$single"

{ echo 600; cat queries; } >counted
same 'with a count line' "$(tail -n +2 counted | "${split[@]}" "${count[@]}")" "$single"

same 'as CSV' "$("${split[@]}" "${count[@]}" --format csv <queries | sed '1!{/^x,/d}')" \
    "$("${count[@]}" --format csv <queries)"
finish
