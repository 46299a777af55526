/* Python code that defines a(n), with no imports. */
#include <inttypes.h>

#include "app/commands/sequence/findings.h"

/* Python refuses decimal literals past 4300 digits, but not hexadecimal ones. */
enum { LONGEST_DECIMAL = 4000 };

static const char BODY[] = "\n\n"
                           "def a(n):\n"
                           "    d, i = len(SIGNATURE), n - OFFSET\n"
                           "    if i < 0:\n"
                           "        raise ValueError(f\"a(n) starts at n = {OFFSET}\")\n"
                           "    if i < len(INITIAL):\n"
                           "        return INITIAL[i]\n"
                           "    start = len(INITIAL) - d\n"
                           "    power = [1]  # of x, modulo the characteristic polynomial\n"
                           "    for bit in map(int, bin(i - start)[2:]):\n"
                           "        square = [0] * (2 * len(power))\n"
                           "        for j, u in enumerate(power):\n"
                           "            for k, v in enumerate(power):\n"
                           "                square[j + k + bit] += u * v\n"
                           "        while len(square) > d:\n"
                           "            top = square.pop()\n"
                           "            for j, c in enumerate(SIGNATURE, 1):\n"
                           "                square[-j] += top * c\n"
                           "        power = square\n"
                           "    return sum(u * v for u, v in zip(power, INITIAL[start:]))\n";

static void write_list(FILE *stream, const char *name, const bw_integers *list)
{
    (void)fprintf(stream, "%s = [", name);
    for (size_t i = 0; i < bw_integers_length(list); i++) {
        mpz_srcptr value = bw_integers_at(list, i);
        const bool is_long = mpz_sizeinbase(value, 10) > LONGEST_DECIMAL;
        (void)gmp_fprintf(stream, is_long ? "%s%#Zx" : "%s%Zd", i == 0 ? "" : ", ", value);
    }
    (void)fputs("]\n", stream);
}

void cli_findings_python(FILE *stream, const cli_findings *findings)
{
    const bw_recurrence *recurrence = findings->recurrence;
    (void)fprintf(stream,
                  "# a(n) = sum(c * a(n - j) for j, c in enumerate(SIGNATURE, 1)) for n >= %" PRId64
                  ".\n# Proof: %s.\nOFFSET = %" PRId64 "\n",
                  bw_recurrence_valid_from(recurrence), bw_recurrence_proof(recurrence),
                  findings->offset);
    write_list(stream, "SIGNATURE", bw_recurrence_signature(recurrence));
    write_list(stream, "INITIAL", bw_recurrence_initial(recurrence));
    (void)fputs(BODY, stream);
}
