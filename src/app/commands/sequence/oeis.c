/* The lines of an entry, in the internal format of the OEIS. */
#include <inttypes.h>

#include "app/commands/sequence/findings.h"
#include "app/commands/sequence/formula.h"

enum { DATA_LINE_WIDTH = 70 };

static const char DATA_TAGS[] = "STU";

static size_t width_of(const mpz_t term)
{
    return (size_t)gmp_snprintf(NULL, 0, "%Zd,", term);
}

/* Each line takes as many terms as fit, and at least one. */
static void write_data(FILE *stream, const bw_integers *terms)
{
    size_t next = 0;
    for (const char *tag = DATA_TAGS; *tag != '\0'; tag++) {
        (void)fprintf(stream, "%%%c ", *tag);
        for (size_t width = 0;; next++) {
            mpz_srcptr term = bw_integers_at(terms, next);
            const size_t more = width_of(term);
            if (width > 0 && width + more > DATA_LINE_WIDTH)
                break;
            (void)gmp_fprintf(stream, "%s%Zd", width == 0 ? "" : ",", term);
            width += more;
        }
        (void)fputs(tag[1] == '\0' ? "\n" : ",\n", stream);
    }
}

/* The second number of an offset line: where the first term above 1 stands, or else 1. */
static size_t first_large_position(const bw_integers *terms, const bw_integers *initial)
{
    if (bw_integers_length(initial) > bw_integers_length(terms))
        terms = initial;
    for (size_t i = 0; i < bw_integers_length(terms); i++)
        if (mpz_cmpabs_ui(bw_integers_at(terms, i), 1) > 0)
            return i + 1;
    return 1;
}

void cli_findings_oeis(FILE *stream, const cli_findings *findings)
{
    const bw_recurrence *recurrence = findings->recurrence;
    const bw_integers *signature = bw_recurrence_signature(recurrence);
    write_data(stream, findings->terms);
    if (bw_integers_length(signature) > 0) {
        (void)fprintf(stream,
                      "%%H <a href=\"/index/Rec#order_%02zu\">Index entries for linear recurrences "
                      "with constant coefficients</a>, signature (",
                      bw_integers_length(signature));
        cli_write_list(stream, signature, ",");
        (void)fputs(").\n", stream);
    }
    (void)fputs("%F G.f.: ", stream);
    cli_write_generating_function(stream, recurrence, findings->offset);
    (void)fputs(".\n%F a(n) = ", stream);
    cli_write_recurrence(stream, signature, &CLI_PLAIN);
    (void)fprintf(stream, " for n >= %" PRId64 ".\n%%O %" PRId64 ",%zu\n",
                  bw_recurrence_valid_from(recurrence), findings->offset,
                  first_large_position(findings->terms, bw_recurrence_initial(recurrence)));
}
