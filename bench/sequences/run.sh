#!/usr/bin/env bash
# Proved recurrences beside characteristic polynomials, and digits beside the smallest query.
# FLINT is stopped after a time, and that ratio is then a bound; LARGE=1 lets it finish.
here=$(dirname "$0")
# shellcheck source=bench/common.sh
source "$here/../common.sh"

# divides_baseline: the reversed denominator in $work/ours must divide what the baseline printed.
divides_baseline() {
    sed -n 's/^factored denominator: //p' "$work/ours" >"$work/denominator"
    gp -q -f -s 256M >"$work/verdict" <<GP
P = polrecip(read("$work/denominator"));
print(poldegree(P) > 0 && read("$work/baseline") % P == 0);
GP
    same_answers "$work/verdict" <(echo 1)
}

# against_flint SIDE RUNS LIMIT GOAL: a LIMIT of 0 seconds is none.
against_flint() {
    local side=$1 runs=$2 limit=$3 goal=$4 ours label
    label="recurrence --board ${side}x$side / fmpz_mat_charpoly"
    measure 5 /dev/null "$work/ours" \
        boardwalk recurrence --board "${side}x$side" --to "$((side - 1)),$((side - 1))"
    ours=$seconds
    # shellcheck disable=SC2016 # the inner shell expands it
    measure "$runs" /dev/null "$work/baseline" sh -c 'timeout "$@" || [ $? = 124 ]' sh "$limit" \
        "$BUILD/bench/sequences/flint_charpoly" "$side"
    if [[ -s $work/baseline ]]; then divides_baseline; else label+=' (stopped)'; fi
    report "$label" "$ours" "$seconds" "$goal"
}

heading 'Sequences (seconds)'
if baseline command -v gp >/dev/null; then
    measure 20 /dev/null "$work/ours" boardwalk recurrence --to 7,7
    ours=$seconds
    measure 10 "$here/charpoly.gp" "$work/baseline" gp -q -f -s 64M
    baseline divides_baseline
    report 'recurrence --to 7,7 / gp charpoly and factor' "$ours" "$seconds" 'at most 1'

    against_flint 16 1 0 ''
    against_flint 30 1 "$([[ ${LARGE:-0} == 1 ]] && echo 0 || echo 10)" 'at most 0.1'
else
    echo 'The recurrences are left out: gp is needed to compare the answers.'
fi

measure 50 /dev/null "$work/sample" boardwalk knight 7 7 10
sample=$seconds
measure 50 /dev/null "$work/ours" boardwalk knight 7 7 1e18 --leading 30
report 'knight 7 7 1e18 --leading 30 / knight 7 7 10' "$seconds" "$sample" 'at most 10'
