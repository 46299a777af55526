#!/usr/bin/env bash
# The recipes of docs/batches.md: a batch split by GNU parallel equals the single run.
# shellcheck source=tests/cli/common.sh
. "$SOURCE/tests/cli/common.sh"
need parallel
need timeout
parallel --version | grep -q GNU || { echo 'skipped: parallel is not GNU parallel'; exit 77; }
export PARALLEL_HOME=$PWD

for ((i = 1; i <= 90; i++)); do echo "$((i % 9)) $((i % 10)) $((i * i * i))"; done >queries
count=(boardwalk knight --mod 1e9+7)
single=$("${count[@]}" <queries)
same 'the single run' "$(wc -l <<<"$single")" 90

# recipe SCRIPT: the page's own command, on this host and in pieces of 30 lines, after a sed script.
recipe() {
    sed -n '/^parallel /,/>answers/p' "$SOURCE/docs/batches.md" |
        sed "s/,host1,host2//; s/-N 100000/-N 30/; s/ <queries >answers//; ${1-}" >recipe.sh
    timeout "$PATIENCE" sh recipe.sh
}

# refused NAME CAUSE FILE
refused() {
    recipe <"$3" >/dev/null 2>said && fail "$1 was answered"
    like "$1" "$(<said)" "$2"
}

same 'a split run' "$(recipe <queries)" "$single"

sed '31s/.*/ERROR/' queries >spoilt
refused 'a word that starts a piece' "'ERROR' is not a number" spoilt
sed '31s/.*/29/' queries >spoilt
refused 'a lone number that starts a piece' 'no line is a count' spoilt

{ echo 'k,x,y'; awk '{ print $3 "," $1 "," $2 }' queries; } >named
refused 'a header in another order' 'another order than --fields' named
same 'a header in the order of --fields' "$(recipe 's/x,y,k/k,x,y/' <named 2>/dev/null)" "$single"

{ echo 'id,x,y,k'; awk '{ print NR "," $1 "," $2 "," $3 }' queries; } >wide
refused 'further columns' 'has 4' wide
same 'further columns, as CSV' \
    "$(recipe 's/-k/-k --header :/; s/--mod/--format csv --mod/' <wide | sed '1!{/^x,/d}')" \
    "$("${count[@]}" --format csv <queries)"
finish
