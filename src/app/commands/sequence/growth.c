#include <string.h>

#include "app/commands/sequence/commands.h"
#include "app/commands/sequence/formula.h"
#include "app/commands/sequence/subject.h"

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

static void write_text(FILE *stream, const bw_growth *growth, const bw_integers *minimal)
{
    const bw_decimal constant = bw_growth_constant(growth);
    (void)fputs("growth: ", stream);
    write_decimal(stream, constant);
    (void)fputs(constant.is_exact ? " (exact)\n" : "\n", stream);
    if (minimal != NULL) {
        (void)fputs("minimal polynomial: ", stream);
        cli_write_monic(stream, minimal, &CLI_PLAIN);
        (void)fputc('\n', stream);
    }
    for (size_t residue = 0; residue < bw_growth_modulus(growth); residue++)
        write_term(stream, growth, residue);
}

static void write_json(FILE *stream, const bw_growth *growth, const bw_integers *minimal)
{
    cli_json json = cli_json_begin(stream);
    cli_json_string(&json, "growth", bw_growth_constant(growth).text);
    cli_json_bool(&json, "exact", bw_growth_constant(growth).is_exact);
    if (minimal != NULL)
        cli_json_integers(&json, "minimal_polynomial", minimal);
    cli_json_begin_array(&json, "terms");
    for (size_t residue = 0; residue < bw_growth_modulus(growth); residue++) {
        cli_json_begin_object(&json, NULL);
        cli_json_number(&json, "residue", (int64_t)residue);
        cli_json_number(&json, "modulus", (int64_t)bw_growth_modulus(growth));
        cli_json_string(&json, "coefficient", bw_growth_coefficient(growth, residue).text);
        cli_json_number(&json, "power", (int64_t)bw_growth_power(growth, residue));
        cli_json_string(&json, "base", bw_growth_base(growth, residue).text);
        cli_json_end_object(&json);
    }
    cli_json_end_array(&json);
    cli_json_end(&json);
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
    bw_status status = cli_recurrence_open(&recurrence, run);
    if (status == BW_OK)
        status = bw_growth_new(&growth, recurrence, run->request->precision, run->context);
    bw_recurrence_free(recurrence);
    if (status == BW_OK)
        status = find_minimal(&minimal, growth, run);
    if (status == BW_OK)
        (run->request->format == BWI_FORMAT_JSON ? write_json : write_text)(
            cli_output_stream(run->output), growth, minimal);
    bw_integers_free(minimal);
    bw_growth_free(growth);
    return cli_check(status, run->context);
}
