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
        echo "for n in range($1, $1 + $2): print(Decimal(a(n)))"
    } | python3 -
}

compare_with run_code
