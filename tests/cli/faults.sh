#!/usr/bin/env bash
# Signals, exhausted memory and threads that will not start.
# shellcheck source=tests/cli/common.sh
. "$SOURCE/tests/cli/common.sh"
need timeout
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}verify_asan_link_order=0

# injector NAME FLAG
injector() {
    ${CC:-cc} -shared -fPIC "$2" -o "$1.so" "$SOURCE/tests/cli/inject.c" || exit 99
}

was_injected() {
    rm injected 2>/dev/null || fail "$1: the fault never happened"
}

# end_while_writing SIGNAL PRELOAD: the note shows that an answer has been written to the temporary file.
end_while_writing() {
    mkfifo queries notes
    LD_PRELOAD=$2 boardwalk knight --output out/file <queries 2>notes &
    exec 3>queries 4<notes
    echo 20 20 3 >&3
    read -r -t "$PATIENCE" -u 4 || fail "no note before SIG$1"
    same "the file before SIG$1" "$(<out/file)" old
    kill -s "$1" $!
    wait $! 2>/dev/null
    same "the exit after SIG$1" "$(kill -l $?)" "$1"
    same "the file after SIG$1" "$(<out/file)" old
    exec 3>&- 4<&-
    rm queries notes
}

mkdir out
echo old >out/file
injector no-proc -DFAIL_PROC
end_while_writing TERM ''
end_while_writing TERM "$PWD/no-proc.so"
was_injected 'a temporary file with a name'
same 'the folder after SIGTERM' "$(ls -A out)" file
end_while_writing KILL ''

LD_PRELOAD=$PWD/no-proc.so boardwalk knight 7 7 10 --output out/file
was_injected 'a temporary file with a name'
same 'a temporary file with a name, committed' "$(<out/file)" 515813

# A file takes its name only once its bytes are on the disk.
injector no-sync -DFAIL_SYNC
LD_PRELOAD=$PWD/no-sync.so boardwalk knight 1 7 6 --output out/file 2>said
same 'the exit when the disk fails' $? 4
was_injected fsync
same 'the file when the disk fails' "$(<out/file)" 515813
same 'the folder when the disk fails' "$(ls -A out)" file

timeout --preserve-status -k "$PATIENCE" -s INT 0.1 boardwalk knight 7 7 0..1e15 --mod 7 --output out/new
same 'the exit after Ctrl-C' $? 130
[[ ! -e out/new ]] || fail 'Ctrl-C left a file'

injector no-threads -DFAIL_THREADS
same 'a batch without threads' \
    "$(printf '7 7 10\n1 7 6\n7 7 10\n' | LD_PRELOAD=$PWD/no-threads.so boardwalk knight --threads 4)" \
    $'515813\n317\n515813'
was_injected threads

# A sanitizer has an allocator of its own.
if ! grep -qaE '__[at]san_init' "$BUILD/boardwalk"; then
    injector no-memory -DFAIL_MEMORY=100000
    echo 6 6 3 3 >sample.in
    for command in 'knight 7 7 1e6' 'paths 1e6 1e6' 'walk 2^1e6 --mod 7' 'checker pawn sample.in sample.in --mod 2^1e6'; do
        # shellcheck disable=SC2086 # the words are meant to split
        LD_PRELOAD=$PWD/no-memory.so boardwalk $command >printed 2>said
        same "the exit of $command without memory" $? 3
        was_injected "$command"
        same "the output of $command without memory" "$(<printed)" ''
        [[ $command == checker* ]] && speaker=FAIL || speaker=boardwalk:
        like "$command without memory" "$(<said)" "^$speaker out of memory$"
    done
fi
finish
