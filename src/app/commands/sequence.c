/* The commands that study a sequence. */
#include "api/study.h"
#include "app/commands/command.h"
#include "app/commands/growth.h"
#include "app/commands/recurrence.h"
#include "app/io/json.h"
#include "text/terms/terms.h"

/* What a command has found so far. */
typedef struct {
    const bwi_request *request;
    bw_context *context;
    FILE *out;
    int64_t offset; /* the first term is a(offset) */
    bw_sequence *sequence;
    bw_recurrence *recurrence;
    bw_growth *growth;
} study;

static bw_status study_growth(study *found)
{
    const bw_recurrence_facts facts = bw_recurrence_describe(found->recurrence);
    BWI_TRY(bw_growth_new(&found->growth, found->recurrence, found->request->precision,
                          found->context));
    bw_recurrence_free(found->recurrence);
    found->recurrence = NULL;
    return cli_write_growth(found->out, found->growth, facts, found->request, found->context);
}

static bw_status study_period(const study *found)
{
    mpz_srcptr modulus = found->request->parameter;
    BWI_TEMPORARY(mpz, period);
    uint64_t preperiod = 0;
    bool exact = false;
    BWI_TRY(
        bw_sequence_period(period, &preperiod, &exact, found->sequence, modulus, found->context));
    if (found->request->format == BWI_FORMAT_JSON) {
        bwi_string json = {0};
        cli_json_integer(&json, "period", period);
        cli_json_number(&json, "preperiod", (int64_t)preperiod);
        cli_json_raw(&json, "exact", exact ? "true" : "false");
        cli_json_integer(&json, "modulus", modulus);
        cli_json_print(found->out, &json);
        return BW_OK;
    }
    (void)gmp_fprintf(found->out, "period: %Zd%s\npre-period: %" PRIu64, period,
                      exact ? "" : " (a proved multiple of the least period)", preperiod);
    if (found->offset != 0)
        (void)fprintf(found->out, " (periodic for n >= %" PRId64 ")",
                      found->offset + (int64_t)preperiod);
    (void)fputc('\n', found->out);
    return BW_OK;
}

/* ---- What they share ---- */

/* Past the range of the type, its nearest end: the library refuses that. */
static int64_t nearest_word(const mpz_t value)
{
    return mpz_fits_slong_p(value) ? mpz_get_si(value) : mpz_sgn(value) < 0 ? INT64_MIN : INT64_MAX;
}

/* A b-file sets the offset. */
static bw_status read_terms(bwi_fractions *terms, mpz_t offset, const bwi_request *request,
                            bw_context *context)
{
    BWI_SCOPED(bwi_lines_close) bwi_lines lines;
    BWI_TRY(bwi_lines_open(&lines, request->text[BWI_OPTION_TERMS], &request->input, context));
    BWI_TRY(bwi_read_terms(terms, offset, &lines));
    if (request->given[BWI_OPTION_OFFSET] && mpz_cmp(offset, request->offset) != 0)
        return BWI_FAIL(context, BW_INVALID,
                        "the b-file starts at the index %" PRId64
                        ", and --offset gives another; leave that out",
                        nearest_word(offset));
    return BW_OK;
}

static bw_status open_sequence(study *found)
{
    const bwi_request *request = found->request;
    const bool *given = request->given;
    bw_context *context = found->context;
    BWI_TEMPORARY(mpz, offset);
    mpz_set(offset, request->offset);
    BWI_SCOPED(bwi_fractions_clear) bwi_fractions terms = {0};
    if (given[BWI_OPTION_TERMS])
        BWI_TRY(read_terms(&terms, offset, request, context));
    found->offset = nearest_word(offset);
    /* Of a given sequence, --first is an index, as the K of term is. */
    BWI_TEMPORARY(mpz, first);
    mpz_set(first, request->first);
    if ((bwi_request_has_sequence(request) || given[BWI_OPTION_TERMS]) && given[BWI_OPTION_FIRST])
        mpz_sub(first, first, offset);
    if (mpz_sgn(first) < 0)
        return BWI_FAIL(context, BW_INVALID,
                        "--first is below the index of the first term, %" PRId64, found->offset);
    if (given[BWI_OPTION_TERMS])
        return bwi_sequence_of_list(&found->sequence, &terms, request->every, first, found->offset,
                                    context);
    if (request->command == BWI_COMMAND_PERIOD)
        return bw_sequence_new(&found->sequence, request->question, request->every, first,
                               found->offset, context);
    return bw_sequence_of_counts(&found->sequence, request->question,
                                 given[BWI_OPTION_ALONG] ? &request->along : NULL, request->every,
                                 first, found->offset, context);
}

static bw_status run_study(study *found)
{
    const bwi_request *request = found->request;
    BWI_TRY(open_sequence(found));
    if (request->command == BWI_COMMAND_PERIOD)
        return study_period(found);
    BWI_TRY(bw_recurrence_find(&found->recurrence, found->sequence,
                               request->given[BWI_OPTION_GUESS] || request->given[BWI_OPTION_TERMS],
                               found->context));
    /* Later work may need its memory. */
    bw_sequence_free(found->sequence);
    found->sequence = NULL;
    if (request->command == BWI_COMMAND_GROWTH)
        return study_growth(found);
    return cli_write_recurrence(found->out, found->recurrence, found->offset, request->format,
                                found->context);
}

int cli_study(const cli_run *run)
{
    study found = {.request = run->request, .context = run->context, .out = run->output->stream};
    const bw_status status = run_study(&found);
    bw_growth_free(found.growth);
    bw_recurrence_free(found.recurrence);
    bw_sequence_free(found.sequence);
    return cli_check(status, run->context);
}
