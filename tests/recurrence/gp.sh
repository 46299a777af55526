#!/usr/bin/env bash
# The GP code, and the generating function pasted into GP, give the table's terms.
# shellcheck source=tests/recurrence/pasted.bash
source "$(dirname "$0")/pasted.bash"
command -v gp >/dev/null || exit 77

run_code() {
    {
        boardwalk recurrence --format gp "${@:3}"
        echo "for(n = $1, $1 + $2 - 1, print(a(n)))"
    } | gp -q -f
}

run_fraction() {
    {
        boardwalk recurrence "${@:3}" | sed -n 's/^generating function: \(.*\)/f = \1;/p'
        echo "s = f + O(x^($1 + $2)); for(n = $1, $1 + $2 - 1, print(polcoef(s, n)))"
    } | gp -q -f
}

compare_with run_code
compare_with run_fraction
