#include <inttypes.h>

#include "app/commands/sequence/findings.h"
#include "app/commands/sequence/formula.h"

void cli_findings_text(FILE *stream, const cli_findings *findings)
{
    const bw_recurrence *recurrence = findings->recurrence;
    const bw_integers *signature = bw_recurrence_signature(recurrence);
    const bw_integers *initial = bw_recurrence_initial(recurrence);
    (void)fprintf(stream, "order: %zu\nrecurrence: a(n) = ", bw_integers_length(signature));
    cli_write_recurrence(stream, signature, &CLI_PLAIN);
    (void)fprintf(stream, " for n >= %" PRId64 "\n", bw_recurrence_valid_from(recurrence));
    if (bw_integers_length(initial) > 0) {
        (void)fprintf(stream, "initial terms, from a(%" PRId64 "): ", findings->offset);
        cli_write_list(stream, initial, ", ");
        (void)fputc('\n', stream);
    }
    (void)fputs("generating function: ", stream);
    cli_write_generating_function(stream, recurrence, findings->offset);
    (void)fputs("\nfactored denominator: ", stream);
    cli_write_factors(stream, findings->factors, &CLI_PLAIN);
    (void)fprintf(stream, "\nproof: %s\n", bw_recurrence_proof(recurrence));
}
