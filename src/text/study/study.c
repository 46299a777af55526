#include "text/study/study.h"

#include "api/study.h"
#include "text/json.h"
#include "text/terms/terms.h"

/* On a large board, factoring takes many times as long as all the rest. */
static const double FACTORING_SECONDS = 60;

/* JSON lists a zero coefficient for each power of x below the offset, so that a(n) is that of x^n
 * in the fraction. */
enum { LARGEST_JSON_OFFSET = 1000000 };

/* More than the data lines of an entry can hold. */
enum { OEIS_TERMS = 130 };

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

static bw_status open_sequence(bwi_study *found, bw_context *context)
{
    const bwi_request *request = found->request;
    const bool *given = request->given;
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

static bw_status find_growth(bwi_study *found, bw_context *context)
{
    BWI_TRY(bw_growth_new(&found->growth, found->recurrence, found->request->precision, context));
    bw_recurrence_free(found->recurrence);
    found->recurrence = NULL;
    if (!found->request->given[BWI_OPTION_FORCE])
        bw_context_set_max_seconds(context, FACTORING_SECONDS);
    const bw_status status =
        bw_growth_minimal_polynomial(&found->minimal_polynomial, found->growth, context);
    if (status != BW_LIMIT)
        return status;
    /* The digits are worth having even if the polynomial is past a limit. */
    bwi_word_hints(context);
    bwi_set_message(context, "the minimal polynomial is left out: %s", context->message);
    bwi_note(found->request->input.notes, context->message);
    return BW_OK;
}

bw_status bwi_study_init(bwi_study *study, const bwi_request *request, bw_context *context)
{
    *study = (bwi_study){.request = request};
    mpz_init(study->period);
    BWI_TRY(open_sequence(study, context));
    if (request->command == BWI_COMMAND_PERIOD)
        return bw_sequence_period(study->period, &study->preperiod, &study->is_least_period,
                                  study->sequence, request->parameter, context);
    BWI_TRY(bw_recurrence_find(&study->recurrence, study->sequence,
                               request->given[BWI_OPTION_GUESS] || request->given[BWI_OPTION_TERMS],
                               context));
    study->facts = bw_recurrence_describe(study->recurrence);
    /* Later work may need its memory. */
    bw_sequence_free(study->sequence);
    study->sequence = NULL;
    return request->command == BWI_COMMAND_GROWTH ? find_growth(study, context) : BW_OK;
}

void bwi_study_clear(bwi_study *study)
{
    bw_sequence_free(study->sequence);
    bw_recurrence_free(study->recurrence);
    bw_factors_free(study->factors);
    bw_integers_free(study->terms);
    bw_growth_free(study->growth);
    bw_integers_free(study->minimal_polynomial);
    mpz_clear(study->period);
}

bw_status bwi_study_complete(bwi_study *study, bw_context *context)
{
    const bwi_format format = study->request->format;
    const bw_recurrence_facts facts = study->facts;
    const size_t listed = facts.is_proved ? OEIS_TERMS : FLINT_MIN(OEIS_TERMS, facts.known_terms);
    if (format == BWI_FORMAT_OEIS)
        return bw_recurrence_terms(&study->terms, study->recurrence, listed, context);
    if (study->recurrence == NULL || facts.kind != BW_CONSTANT || format == BWI_FORMAT_GP ||
        format == BWI_FORMAT_PYTHON)
        return BW_OK;
    if (format == BWI_FORMAT_JSON && (study->offset < 0 || study->offset > LARGEST_JSON_OFFSET))
        return BWI_FAIL(context, study->offset < 0 ? BW_INVALID : BW_LIMIT,
                        "JSON lists the numerator from its constant term, so --offset must be "
                        "from 0 to 10^6");
    return bw_factors_new(&study->factors, study->recurrence, context);
}

static void write_period(FILE *out, const bwi_study *found, bwi_format format)
{
    if (format == BWI_FORMAT_JSON) {
        bwi_string json = {0};
        bwi_json_integer(&json, "period", found->period);
        bwi_json_number(&json, "preperiod", (int64_t)found->preperiod);
        bwi_json_bool(&json, "exact", found->is_least_period);
        bwi_json_integer(&json, "modulus", found->request->parameter);
        bwi_json_print(out, &json);
        return;
    }
    (void)gmp_fprintf(out, "period: %Zd%s\npre-period: %" PRIu64, found->period,
                      found->is_least_period ? "" : " (a proved multiple of the least period)",
                      found->preperiod);
    if (found->offset != 0)
        (void)fprintf(out, " (periodic for n >= %" PRId64 ")",
                      found->offset + (int64_t)found->preperiod);
    (void)fputc('\n', out);
}

void bwi_write_study(FILE *out, const bwi_study *study, bwi_format format)
{
    const bwi_command command = study->request->command;
    (command == BWI_COMMAND_PERIOD   ? write_period
     : command == BWI_COMMAND_GROWTH ? bwi_write_growth
                                     : bwi_write_recurrence)(out, study, format);
}
