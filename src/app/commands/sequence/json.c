#include "app/commands/sequence/findings.h"
#include "app/commands/sequence/formula.h"

/* The offset shifts the coefficients, so that a(n) is that of x^n in the fraction. */
static void write_numerator(cli_json *json, const cli_findings *findings)
{
    const bw_integers *numerator = bw_recurrence_numerator(findings->recurrence);
    const size_t length = bw_integers_length(numerator);
    cli_json_begin_array(json, "numerator");
    for (int64_t zeros = length == 0 ? 1 : findings->offset; zeros > 0; zeros--)
        cli_json_string(json, NULL, "0");
    for (size_t i = 0; i < length; i++)
        cli_json_integer(json, NULL, bw_integers_at(numerator, i));
    cli_json_end_array(json);
}

static void write_factors(cli_json *json, const bw_factors *factors)
{
    cli_json_begin_array(json, "factors");
    for (size_t i = 0; i < bw_factors_count(factors); i++) {
        cli_json_begin_object(json, NULL);
        cli_json_integers(json, "coefficients", bw_factors_polynomial(factors, i));
        cli_json_number(json, "multiplicity", (int64_t)bw_factors_multiplicity(factors, i));
        cli_json_end_object(json);
    }
    cli_json_end_array(json);
}

void cli_findings_json(FILE *stream, const cli_findings *findings)
{
    const bw_recurrence *recurrence = findings->recurrence;
    const bw_integers *signature = bw_recurrence_signature(recurrence);
    cli_json json = cli_json_begin(stream);
    cli_json_number(&json, "order", (int64_t)bw_integers_length(signature));
    cli_json_integers(&json, "signature", signature);
    cli_json_number(&json, "offset", findings->offset);
    cli_json_number(&json, "valid_from", bw_recurrence_valid_from(recurrence));
    cli_json_integers(&json, "initial", bw_recurrence_initial(recurrence));
    write_numerator(&json, findings);
    cli_json_integers(&json, "denominator", bw_recurrence_denominator(recurrence));
    write_factors(&json, findings->factors);
    cli_json_string(&json, "proof", bw_recurrence_proof(recurrence));
    cli_json_end(&json);
}
