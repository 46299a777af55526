#!/usr/bin/env bash
# The Python code gives the table's terms.
# shellcheck source=tests/recurrence/pasted.bash
source "$(dirname "$0")/pasted.bash"
command -v python3 >/dev/null || exit 77

# Printing has a limit on digits that Decimal does not. The code is read with the limit in force.
run_code() {
    {
        boardwalk recurrence --format python "${@:3}"
        echo 'from decimal import Decimal'
        echo "for v in map(a, range($1, $1 + $2)):"
        echo '    print(*map(Decimal, v.as_integer_ratio()[:1 + (v.denominator > 1)]), sep="/")'
    } | python3 -
}

all_questions | compare_with run_code
