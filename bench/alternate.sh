# shellcheck shell=bash disable=SC2154
# What compare.sh puts in place of parts of common.sh: `measure` alternates the programs of OLD_BUILD
# and BUILD, and writes their ratio to descriptor 3. Nothing else is run or reported.
faults=0
trap 'status=$?; rm -rf "$work"; exit $((status || faults))' EXIT

baseline() { :; }
same_answers() { :; }
report() { :; }

# label INPUT ARGUMENT...: a file is shown by its length, which tells one line from the next.
label() {
    local word words=(${BOARDWALK_SIMD:+"BOARDWALK_SIMD=$BOARDWALK_SIMD"})
    for word in "${@:2}" "$1"; do
        [[ ! -f $word ]] || word="($(wc -l <"$word") lines)"
        [[ $word == /dev/null ]] || words+=("$word")
    done
    echo "${words[*]}"
}

# alternate INPUT ARGUMENT...: prints the old and the new seconds of each round. There are three
# rounds, and more while a second has not passed.
alternate() {
    local round old new deadline=$((${EPOCHREALTIME/./} + 1000000))
    for ((round = 0; round < 3 || ${EPOCHREALTIME/./} < deadline; round++)); do
        old=$("$BUILD/bench/measure" 1 "$1" "$work/old" "$OLD_BUILD/boardwalk" "${@:2}") || return
        new=$("$BUILD/bench/measure" 1 "$1" "$work/new" "$BUILD/boardwalk" "${@:2}") || return
        cmp -s "$work/old" "$work/new" || return
        echo "${old% *} ${new% *}"
    done
}

# shellcheck disable=SC2034
measure() {
    seconds=1 megabytes=1
    : >"$3"
    [[ $4 == boardwalk ]] || return 0
    if alternate "$2" "${@:5}" >"$work/rounds"; then
        awk 'NR == 1 || $1 < old { old = $1 } NR == 1 || $2 < new { new = $2 }
            END { printf "%8.3f %10.4g %10.4g  ", new / old, old, new }' "$work/rounds" >&3
    else
        printf '%30s  ' 'FAILS OR DIFFERS' >&3
        faults=1
    fi
    label "$2" "${@:5}" >&3
}
