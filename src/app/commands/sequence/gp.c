/* PARI/GP code that defines a(n), and no other name. */
#include <inttypes.h>

#include "app/commands/sequence/findings.h"
#include "app/commands/sequence/formula.h"

static const char BODY[] = "  my(d = #signature, start = #initial - d, i = n - offset, r);\n"
                           "  if (i < 0, error(\"a(n) starts at n = \", offset));\n"
                           "  if (i < #initial, return(initial[i + 1]));\n"
                           "  if (d == 0, return(0));\n"
                           "  r = lift(Mod('x, 'x^d - Pol(signature, 'x))^(i - start));\n"
                           "  sum(j = 0, d - 1, polcoef(r, j, 'x) * initial[start + j + 1]);\n"
                           "}\n";

void cli_findings_gp(FILE *stream, const cli_findings *findings)
{
    const bw_recurrence *recurrence = findings->recurrence;
    (void)fprintf(stream,
                  "\\\\ a(n) = sum(j = 1, #signature, signature[j] * a(n - j)) for n >= %" PRId64
                  ".\n\\\\ Proof: %s.\na(n) =\n{\n  my(offset = %" PRId64 ");\n  my(signature = [",
                  bw_recurrence_valid_from(recurrence), bw_recurrence_proof(recurrence),
                  findings->offset);
    cli_write_list(stream, bw_recurrence_signature(recurrence), ", ");
    (void)fputs("]);\n  my(initial = [", stream);
    cli_write_list(stream, bw_recurrence_initial(recurrence), ", ");
    (void)fputs("]);\n", stream);
    (void)fputs(BODY, stream);
}
