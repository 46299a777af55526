#!/usr/bin/env bash
# What differs on a terminal.
# shellcheck source=tests/cli/common.sh
. "$SOURCE/tests/cli/common.sh"
script -qec true /dev/null </dev/null >/dev/null 2>&1 || { echo 'skipped: no terminal'; exit 77; }

on_terminal() {
    TERM=xterm SHELL=$BASH script -qec "$1" /dev/null | tr -d '\r'
}

# Powers of ten: K moves, each made in ten ways.
tens="boardwalk walk --no-progress --board 1x1 --wrap xy --moves '$(printf '%d,0 ' {1..10})'"
same '10,000 digits' "$(on_terminal "$tens 9999" </dev/null)" "1$(printf '%09999d' 0)"
shown=$(on_terminal "$tens 10000" </dev/null)
like '10,001 digits' "$shown" '^10{27}\.\.\.0{28} \(10001 digits\).boardwalk: note: .*--output'
same 'through a pipe' "$(on_terminal "$tens 10000 | wc -c" </dev/null)" 10002
same 'into a file' "$(on_terminal "$tens 10000 --output file; wc -c <file" </dev/null)" 10002

# A sign is no digit, and both parts of a fraction show.
shown=$(on_terminal 'boardwalk term 9999 --signature 10 --initial -1' </dev/null)
same '10,000 digits and a sign' "$shown" "-1$(printf '%09999d' 0)"
shown=$(on_terminal 'boardwalk term 10000 --signature 1/10 --initial -3 --quiet' </dev/null)
like 'a long fraction' "$shown" '^-3/10{27}\.\.\.0{28} \(10001 digits\)$'

whole=$(boardwalk knight 7 7 1e5)
short="${whole:0:28}...${whole: -28} (${#whole} digits)"
shown=$(on_terminal "printf '7 7 1e5\n7 7 10\n7 7 1e5\n' | boardwalk knight --quiet" </dev/null)
same 'a batch' "$shown" "$short"$'\n515813\n'"$short"

shown=$(echo 7 7 10 | on_terminal 'boardwalk knight')
like 'a bare command' "$shown" 'waiting for X Y K.*515813'
shown=$(echo 10 7 7 | on_terminal 'boardwalk knight --fields k,x,y')
like 'other fields' "$shown" 'waiting for K X Y.*515813'

wipe=$'\033\\[K'
same 'no progress on quick work' "$(on_terminal 'boardwalk knight 1 2 1..3' </dev/null)" $'1\n0\n8'
shown=$(on_terminal 'boardwalk knight 1 2 1..3 --progress' </dev/null)
like 'progress, wiped for the answer' "$shown" "^${wipe}[a-z ]+: [0-9]+%${wipe}1.0.8$"

# Slow input stands in for slow work. Its pause begins once the program is known to be running.
# shellcheck disable=SC2317 # the shell on the terminal calls it
slowly() {
    echo 7 7 10
    for ((tries = 0; tries < 20 * PATIENCE; tries++)); do
        [[ -s $1 ]] && break
        sleep 0.05
    done
    sleep 1.1
    echo 7 7 10
}
export -f slowly
shown=$(on_terminal 'slowly none | boardwalk knight --no-progress >none &
    slowly some | boardwalk knight >some; wait' </dev/null)
like 'progress after a second, from one of the two' "$shown" "^${wipe}[a-z ]+: [0-9]+[^[:cntrl:]]*${wipe}$"
finish
