#include "app/commands/sequence/commands.h"
#include "app/commands/sequence/findings.h"
#include "app/commands/sequence/subject.h"

/* JSON lists a zero coefficient for each power of x below the offset. */
enum { LARGEST_JSON_OFFSET = 1000000 };

typedef struct {
    void (*write)(FILE *stream, const cli_findings *findings);
    bool needs_factors, needs_terms;
} format;

static const format FORMATS[] = {
    [BWI_FORMAT_TEXT] = {cli_findings_text, true, false},
    [BWI_FORMAT_JSON] = {cli_findings_json, true, false},
    [BWI_FORMAT_GP] = {cli_findings_gp, false, false},
    [BWI_FORMAT_PYTHON] = {cli_findings_python, false, false},
    [BWI_FORMAT_LATEX] = {cli_findings_latex, true, false},
    [BWI_FORMAT_OEIS] = {cli_findings_oeis, false, true},
};

int cli_recurrence(const cli_run *run)
{
    const format *chosen = &FORMATS[run->request->format];
    const int64_t offset = cli_sequence_offset(run->request);
    if (run->request->format == BWI_FORMAT_JSON && (offset < 0 || offset > LARGEST_JSON_OFFSET))
        return cli_error(offset < 0 ? CLI_USAGE : CLI_LIMIT,
                         "JSON lists the numerator from its constant term, so --offset must be "
                         "from 0 to 10^6; the other formats take more");
    bw_recurrence *recurrence = NULL;
    bw_factors *factors = NULL;
    bw_integers *terms = NULL;
    bw_status status = cli_recurrence_open(&recurrence, run);
    if (status == BW_OK && chosen->needs_factors)
        status = bw_factors_new(&factors, recurrence, run->context);
    if (status == BW_OK && chosen->needs_terms)
        status = bw_recurrence_terms(&terms, recurrence, CLI_OEIS_TERMS, run->context);
    if (status == BW_OK)
        chosen->write(cli_output_stream(run->output),
                      &(cli_findings){recurrence, offset, factors, terms});
    bw_integers_free(terms);
    bw_factors_free(factors);
    bw_recurrence_free(recurrence);
    return cli_check(status, run->context);
}
