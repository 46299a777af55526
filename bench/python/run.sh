#!/usr/bin/env bash
# The Python package against the command, and against plain Python.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

cp -R "$(dirname "$0")/../../src/python/boardwalk" "$work"
cp "$BUILD/.libs/engine.so" "$work/boardwalk/_native.so"
cp "$BUILD/_options.py" "$work/boardwalk"
export PYTHONPATH=$work

# against_command LABEL GOAL EXPRESSION ARGUMENT...: both as whole processes. The expression's
# values are then written in hexadecimal, outside the timing.
against_command() {
    measure 5 /dev/null "$work/decimal" boardwalk "${@:4}"
    local command_seconds=$seconds
    measure 5 /dev/null /dev/null "$python" -c "from boardwalk import *; $3"
    "$python" -c "from boardwalk import *; print(*map('{:x}'.format, $3), sep='\n')" >"$work/ours"
    boardwalk "${@:4}" --format hex >"$work/theirs"
    same_answers "$work/ours" "$work/theirs"
    report "$1" "$seconds" "$command_seconds" "$2"
}

python=$(python3 -c 'import sys; print(sys.executable)')
heading 'Python, in seconds, against the command'
against_command 'knight(7, 7, 10**7): an int of 8 million digits' 2 '[knight(7, 7, 10**7)]' \
    knight 7 7 1e7
against_command 'pawn: an int of 6 million digits' 2 '[pawn(10**7, 10**7, 3 * 10**6, 4 * 10**6)]' \
    pawn 1e7 1e7 3e6 4e6
against_command 'a list of 10^7 residues' '' \
    'list(term(range(10**7), signature=[1, 1], initial=[0, 1], mod=10**9 + 7))' \
    term 0..1e7-1 --signature 1,1 --initial 0,1 --mod 1e9+7

heading 'Small calls in a loop, in microseconds each, against a table in plain Python'
"$python" "$(dirname "$0")/calls.py" >"$work/calls"
while IFS=$'\t' read -r label ours plain; do report "$label" "$ours" "$plain" ''; done <"$work/calls"
