#!/usr/bin/env bash
# What `recurrence` prints, given back to `term`, gives the table's terms.
# shellcheck source=tests/recurrence/pasted.bash
source "$(dirname "$0")/pasted.bash"

# Each takes OFFSET COUNT OPTIONS..., and `printed` is the recurrence in some format.
terms() {
    boardwalk term "$1..$(($1 + $2 - 1))" --offset "$1" --quiet "${@:3}"
}

part() {
    sed -n "s/$1/\\1/p" <<<"$printed"
}

run_text() {
    printed=$(boardwalk recurrence "${@:3}")
    terms "$1" "$2" --equation @<(echo "$printed")
}

run_equation() {
    printed=$(boardwalk recurrence "${@:3}")
    terms "$1" "$2" --equation "$(part '^recurrence: \(.*\)')" \
        --initial "[$(part '^initial terms[^:]*: \(.*\)')]"
}

run_function() {
    printed=$(boardwalk recurrence "${@:3}")
    terms "$1" "$2" --gf "$(part '^generating function: \(.*\)')"
}

# JSON has no negative offset.
run_json() {
    printed=$(boardwalk recurrence --format json "${@:3}" 2>/dev/null) || {
        (($1 < 0)) && run_text "$@"
        return
    }
    terms "$1" "$2" --signature "$(part '.*"signature":\([^]]*]\).*')" \
        --initial "$(part '.*"initial":\([^]]*]\).*')"
}

run_oeis() {
    printed=$(boardwalk recurrence --format oeis "${@:3}")
    terms "$1" "$2" --gf @<(part '^\(%F G.f.*\)')
}

for run in run_text run_equation run_function run_json run_oeis; do
    constant_questions | compare_with "$run"
done
for run in run_text run_equation; do
    polynomial_questions | compare_with "$run"
done

# An entry's data lines are initial terms for its signature, and for its formula.
printed=$(boardwalk recurrence --format oeis --signature 1,-2 --initial 5,0,1)
data=$(part '^%[STU] \(.*\)')
wanted=$(boardwalk term 200 --signature 1,-2 --initial 5,0,1)
[[ $(boardwalk term 200 --initial "$data" --signature "$(part '^%H.* signature \(.*\)')") == "$wanted" ]]
[[ $(boardwalk term 200 --initial "$data" --equation "$(part '^\(%F a(n).*\)')") == "$wanted" ]]
