/* The commands that study a sequence. */
#include "api/study.h"
#include "app/commands/command.h"
#include "app/commands/notation.h"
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

/* ---- growth ---- */

/* On a large board, factoring takes many times as long as all the rest. */
static const double FACTORING_SECONDS = 60;

/* Of the digits before any exponent. An exact number loses the zeros that pad it. */
static size_t shown_length(bw_decimal number)
{
    size_t kept = strcspn(number.text, "e");
    if (!number.is_exact || strchr(number.text, '.') == NULL)
        return kept;
    while (number.text[kept - 1] == '0')
        kept--;
    return kept - (number.text[kept - 1] == '.');
}

static void write_decimal(FILE *out, const char *before, bw_decimal number, const char *after)
{
    (void)fputs(before, out);
    (void)fwrite(number.text, 1, shown_length(number), out);
    (void)fprintf(out, "%s%s", number.text + strcspn(number.text, "e"), after);
}

static void write_asymptotics(FILE *out, const bw_growth *growth, size_t residue)
{
    const bw_decimal base = bw_growth_base(growth, residue);
    const size_t power = bw_growth_power(growth, residue);
    const bool is_zero = strcmp(base.text, "0") == 0;
    const bool is_one = base.is_exact && base.text[0] == '1' && shown_length(base) == 1 &&
                        strchr(base.text, 'e') == NULL;
    if (is_zero) {
        (void)fputs("a(n) = 0 for large n", out);
    } else {
        write_decimal(out, "a(n) ~ ", bw_growth_coefficient(growth, residue),
                      power > 0 ? " * n" : "");
        if (power > 1)
            (void)fprintf(out, "^%zu", power);
        if (!is_one)
            write_decimal(out, " * ", base, "^n");
    }
    if (bw_growth_modulus(growth) > 1)
        (void)fprintf(out, "%s = %zu (mod %zu)", is_zero ? "" : " for n", residue,
                      bw_growth_modulus(growth));
    (void)fputc('\n', out);
}

static void write_growth(FILE *out, const bw_growth *growth, const bw_integers *minimal,
                         bw_recurrence_facts facts)
{
    const bw_decimal constant = bw_growth_constant(growth);
    write_decimal(out, "growth: ", constant, constant.is_exact ? " (exact)\n" : "\n");
    if (minimal != NULL) {
        (void)fputs("minimal polynomial: ", out);
        cli_write_sum(out, minimal, CLI_FALLING_POWERS, 0, &CLI_PLAIN);
        (void)fputc('\n', out);
    }
    if (bw_growth_modulus(growth) == 0)
        (void)fputs("no leading term: a(n) oscillates with its complex roots\n", out);
    for (size_t residue = 0; residue < bw_growth_modulus(growth); residue++)
        write_asymptotics(out, growth, residue);
    if (!facts.is_proved)
        (void)fprintf(out, "all this rests on a guess, with %zu terms left over to confirm it\n",
                      facts.spare_terms);
}

static void write_growth_json(FILE *out, const bw_growth *growth, const bw_integers *minimal,
                              bw_recurrence_facts facts)
{
    bwi_string json = {0};
    cli_json_string(&json, "growth", bw_growth_constant(growth).text);
    cli_json_raw(&json, "exact", bw_growth_constant(growth).is_exact ? "true" : "false");
    if (minimal != NULL)
        cli_add_list(&json, "minimal_polynomial", 0, minimal);
    cli_json_raw(&json, "terms", "[");
    for (size_t residue = 0; residue < bw_growth_modulus(growth); residue++) {
        cli_json_raw(&json, NULL, "{");
        cli_json_number(&json, "residue", (int64_t)residue);
        cli_json_number(&json, "modulus", (int64_t)bw_growth_modulus(growth));
        cli_json_string(&json, "coefficient", bw_growth_coefficient(growth, residue).text);
        cli_json_number(&json, "power", (int64_t)bw_growth_power(growth, residue));
        cli_json_string(&json, "base", bw_growth_base(growth, residue).text);
        cli_json_close(&json, '}');
    }
    cli_json_close(&json, ']');
    if (!facts.is_proved)
        cli_add_standing(&json, facts);
    cli_json_print(out, &json);
}

static bw_status study_growth(study *found)
{
    const bwi_request *request = found->request;
    bw_context *context = found->context;
    const bw_recurrence_facts facts = bw_recurrence_describe(found->recurrence);
    BWI_TRY(bw_growth_new(&found->growth, found->recurrence, request->precision, context));
    bw_recurrence_free(found->recurrence);
    found->recurrence = NULL;
    if (!request->given[BWI_OPTION_FORCE])
        bw_context_set_max_seconds(context, FACTORING_SECONDS);
    bw_integers *minimal = NULL;
    const bw_status status = bw_growth_minimal_polynomial(&minimal, found->growth, context);
    /* The digits are worth having even if the polynomial is past a limit. */
    if (status == BW_LIMIT) {
        bwi_word_hints(context);
        cli_note("the minimal polynomial is left out: %s", bw_context_message(context));
    } else if (status != BW_OK) {
        return status;
    }
    if (request->format == BWI_FORMAT_JSON)
        write_growth_json(found->out, found->growth, minimal, facts);
    else
        write_growth(found->out, found->growth, minimal, facts);
    bw_integers_free(minimal);
    return BW_OK;
}

/* ---- period ---- */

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
