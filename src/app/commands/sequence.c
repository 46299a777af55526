/* The commands that study the sequence of a question's counts. */
#include <inttypes.h>

#include "app/commands/recurrence_formats.h"
#include "app/io/json.h"

/* Past the range of the type, its nearest end: the library refuses that. */
static int64_t offset_of(const bwi_request *request)
{
    if (mpz_fits_slong_p(request->offset))
        return mpz_get_si(request->offset);
    return mpz_sgn(request->offset) < 0 ? INT64_MIN : INT64_MAX;
}

static bw_status open_sequence(bw_sequence **sequence, const cli_run *run)
{
    const bwi_request *request = run->request;
    return bw_sequence_new(sequence, request->question, request->every, request->first,
                           offset_of(request), run->context);
}

static bw_status open_recurrence(bw_recurrence **recurrence, const cli_run *run)
{
    bw_sequence *sequence = NULL;
    bw_status status = open_sequence(&sequence, run);
    if (status == BW_OK)
        status = bw_recurrence_new(recurrence, sequence, run->context);
    bw_sequence_free(sequence);
    return status;
}

/* ---- recurrence ---- */

/* JSON lists a zero coefficient for each power of x below the offset. */
enum { LARGEST_JSON_OFFSET = 1000000 };

int cli_recurrence(const cli_run *run)
{
    const int64_t offset = offset_of(run->request);
    if (run->request->format == BWI_FORMAT_JSON && (offset < 0 || offset > LARGEST_JSON_OFFSET))
        return cli_error(offset < 0 ? CLI_USAGE : CLI_LIMIT,
                         "JSON lists the numerator from its constant term, so --offset must be "
                         "from 0 to 10^6; the other formats take more");
    bw_recurrence *recurrence = NULL;
    bw_status status = open_recurrence(&recurrence, run);
    if (status == BW_OK)
        status = cli_write_recurrence(run, recurrence, offset);
    bw_recurrence_free(recurrence);
    return cli_check(status, run->context);
}

/* ---- growth ---- */

/* On a large board, factoring takes many times as long as all the rest. */
static const double FACTORING_SECONDS = 60;

/* An exact number loses the zeros that pad it. */
static void write_decimal(FILE *stream, bw_decimal number)
{
    const size_t digits_end = strcspn(number.text, "e");
    size_t kept = digits_end;
    if (number.is_exact && strchr(number.text, '.') != NULL) {
        while (number.text[kept - 1] == '0')
            kept--;
        kept -= number.text[kept - 1] == '.';
    }
    (void)fwrite(number.text, 1, kept, stream);
    (void)fputs(number.text + digits_end, stream);
}

static bool is_zero(bw_decimal number)
{
    return strcmp(number.text, "0") == 0;
}

static bool is_one(bw_decimal number)
{
    return number.is_exact && number.text[0] == '1' &&
           (number.text[1] == '\0' ||
            (number.text[1] == '.' && number.text[2 + strspn(number.text + 2, "0")] == '\0'));
}

static void write_term(FILE *stream, const bw_growth *growth, size_t residue)
{
    const bw_decimal base = bw_growth_base(growth, residue);
    const size_t power = bw_growth_power(growth, residue);
    if (is_zero(base)) {
        (void)fputs("a(n) = 0 for large n", stream);
    } else {
        (void)fputs("a(n) ~ ", stream);
        write_decimal(stream, bw_growth_coefficient(growth, residue));
        if (power > 0)
            (void)fputs(" * n", stream);
        if (power > 1)
            (void)fprintf(stream, "^%zu", power);
        if (!is_one(base)) {
            (void)fputs(" * ", stream);
            write_decimal(stream, base);
            (void)fputs("^n", stream);
        }
    }
    if (bw_growth_modulus(growth) > 1)
        (void)fprintf(stream, "%s = %zu (mod %zu)", is_zero(base) ? "" : " for n", residue,
                      bw_growth_modulus(growth));
    (void)fputc('\n', stream);
}

static void write_growth(FILE *stream, const bw_growth *growth, const bw_integers *minimal)
{
    const bw_decimal constant = bw_growth_constant(growth);
    (void)fputs("growth: ", stream);
    write_decimal(stream, constant);
    (void)fputs(constant.is_exact ? " (exact)\n" : "\n", stream);
    if (minimal != NULL) {
        (void)fputs("minimal polynomial: ", stream);
        cli_write_monic(stream, minimal);
        (void)fputc('\n', stream);
    }
    for (size_t residue = 0; residue < bw_growth_modulus(growth); residue++)
        write_term(stream, growth, residue);
}

static void write_growth_json(FILE *stream, const bw_growth *growth, const bw_integers *minimal)
{
    bwi_string json = {0};
    cli_json_string(&json, "growth", bw_growth_constant(growth).text);
    cli_json_raw(&json, "exact", bw_growth_constant(growth).is_exact ? "true" : "false");
    if (minimal != NULL)
        cli_json_integers(&json, "minimal_polynomial", minimal);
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
    cli_json_print(stream, &json);
}

/* The digits are worth having even if the polynomial is past a limit. */
static bw_status find_minimal(bw_integers **minimal, bw_growth *growth, const cli_run *run)
{
    if (!run->request->given[BWI_OPTION_FORCE])
        bw_context_set_max_seconds(run->context, FACTORING_SECONDS);
    const bw_status status = bw_growth_minimal_polynomial(minimal, growth, run->context);
    if (status != BW_LIMIT)
        return status;
    cli_note("the minimal polynomial is left out: %s", cli_failure_text(run->context));
    return BW_OK;
}

int cli_growth(const cli_run *run)
{
    bw_recurrence *recurrence = NULL;
    bw_growth *growth = NULL;
    bw_integers *minimal = NULL;
    bw_status status = open_recurrence(&recurrence, run);
    if (status == BW_OK)
        status = bw_growth_new(&growth, recurrence, run->request->precision, run->context);
    bw_recurrence_free(recurrence);
    if (status == BW_OK)
        status = find_minimal(&minimal, growth, run);
    if (status == BW_OK)
        (run->request->format == BWI_FORMAT_JSON ? write_growth_json : write_growth)(
            cli_output_stream(run->output), growth, minimal);
    bw_integers_free(minimal);
    bw_growth_free(growth);
    return cli_check(status, run->context);
}

/* ---- period ---- */

typedef struct {
    mpz_t period;
    uint64_t preperiod;
    bool exact;
} repetition;

static void write_period(FILE *stream, const repetition *found, int64_t offset)
{
    (void)gmp_fprintf(stream, "period: %Zd%s\npre-period: %" PRIu64, found->period,
                      found->exact ? "" : " (a proved multiple of the least period)",
                      found->preperiod);
    if (offset != 0)
        (void)fprintf(stream, " (periodic for n >= %" PRId64 ")",
                      offset + (int64_t)found->preperiod);
    (void)fputc('\n', stream);
}

static void write_period_json(FILE *stream, const repetition *found, const mpz_t modulus)
{
    bwi_string json = {0};
    cli_json_integer(&json, "period", found->period);
    cli_json_number(&json, "preperiod", (int64_t)found->preperiod);
    cli_json_raw(&json, "exact", found->exact ? "true" : "false");
    cli_json_integer(&json, "modulus", modulus);
    cli_json_print(stream, &json);
}

int cli_period(const cli_run *run)
{
    const bwi_request *request = run->request;
    bw_sequence *sequence = NULL;
    repetition found = {.exact = false};
    mpz_init(found.period);
    bw_status status = open_sequence(&sequence, run);
    if (status == BW_OK)
        status = bw_sequence_period(found.period, &found.preperiod, &found.exact, sequence,
                                    request->parameter, run->context);
    if (status == BW_OK && request->format == BWI_FORMAT_JSON)
        write_period_json(cli_output_stream(run->output), &found, request->parameter);
    else if (status == BW_OK)
        write_period(cli_output_stream(run->output), &found, offset_of(request));
    mpz_clear(found.period);
    bw_sequence_free(sequence);
    return cli_check(status, run->context);
}
