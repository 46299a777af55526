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

all_questions | compare_with run_code
constant_questions | compare_with run_fraction

# Vaclav Kotesovec's generating function for OEIS A025600.
{
    boardwalk recurrence --board chess --to 0,0 | sed -n 's/^generating function: \(.*\)/f = \1;/p'
    cat <<'GP'
{
top = subst(Polrev([-2495, 257062, -10940636, 261002480, -3944912606, 40234628876,
  -286888584304, 1458140925208, -5325997352347, 13961752450926, -25982840678332, 33572692661080,
  -28997305139008, 15706751871616, -4743107684352, 598878986240]), x, x^2);
p = Polrev([1, -3, -27, 29, 162, -42, -276, -16, 96]);
q = subst(Polrev([1, -38, 546, -3712, 12253, -17754, 7408]), x, x^2);
print(f == 1 - 2495/3704 - top / (3704 * (x^2 - 1) * (4*x^2 - 1) * p * subst(p, x, -x) * q));
}
GP
} | gp -q -f | grep -qx 1
