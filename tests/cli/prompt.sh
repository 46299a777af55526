#!/usr/bin/env bash
# A program that waits for each answer before it asks again gets it.
# shellcheck source=tests/cli/common.sh
. "$SOURCE/tests/cli/common.sh"

# ask TEXT ANSWER...
ask() {
    local answer wanted
    printf '%s' "$1" >&3
    for wanted in "${@:2}"; do
        read -r -t "$PATIENCE" -u 4 answer || answer='nothing in time'
        same "the answer to ${1@Q}" "$answer" "$wanted"
    done
}

mkfifo queries answers
for threads in 1 3; do
    boardwalk knight --threads $threads <queries >answers &
    exec 3>queries 4<answers
    ask $'7 7 10\n' 515813
    ask $'1 7 6\r\n7 7 10\n' 317 515813
    ask $'1 2 1..3\n' 1 0 8
    ask $'1 7 6\n7 7 1' 317
    ask $'0\n' 515813
    exec 3>&- 4<&-
    wait $!
    same 'the exit' $? 0
done
finish
