/* One amsmath display. Long sums break into lines, so brackets are plain and not \left, \right. */
#include <inttypes.h>

#include "app/commands/sequence/findings.h"
#include "app/commands/sequence/formula.h"

enum { TERMS_A_LINE = 4 };

static const cli_notation LATEX = {"", "^{", "}", "^{", "}", " \\\\\n  &\\quad{}"};

static void write_initial(FILE *stream, const cli_findings *findings)
{
    const bw_integers *initial = bw_recurrence_initial(findings->recurrence);
    const size_t count = bw_integers_length(initial);
    for (size_t i = 0; i < count; i++) {
        const bool ends_line = i + 1 == count || (i + 1) % TERMS_A_LINE == 0;
        (void)gmp_fprintf(stream, "a(%" PRId64 ") %s= %Zd,%s", findings->offset + (int64_t)i,
                          i % TERMS_A_LINE == 0 ? "&" : "", bw_integers_at(initial, i),
                          ends_line ? " \\\\\n" : "\\quad ");
    }
}

void cli_findings_latex(FILE *stream, const cli_findings *findings)
{
    const bw_recurrence *recurrence = findings->recurrence;
    (void)fprintf(stream, "%% Proof: %s.\n\\begin{align*}\n", bw_recurrence_proof(recurrence));
    write_initial(stream, findings);
    (void)fputs("a(n) &= ", stream);
    cli_write_recurrence(stream, bw_recurrence_signature(recurrence), &LATEX);
    (void)fprintf(stream,
                  " \\qquad (n \\ge %" PRId64 "), \\\\\n"
                  "\\sum_{n \\ge %" PRId64 "} a(n) x^n &= \\frac{P(x)}{Q(x)}, \\\\\nP(x) &= ",
                  bw_recurrence_valid_from(recurrence), findings->offset);
    cli_write_polynomial(stream, bw_recurrence_numerator(recurrence), findings->offset, &LATEX);
    (void)fputs(", \\\\\nQ(x) &= ", stream);
    cli_write_factors(stream, findings->factors, &LATEX);
    (void)fputs(".\n\\end{align*}\n", stream);
}
