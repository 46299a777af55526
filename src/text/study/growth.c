/* The growth of a sequence, as text or JSON. */
#include "text/json.h"
#include "text/study/notation.h"
#include "text/study/study.h"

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

static const char *standing(bool is_certified)
{
    return is_certified ? "certified" : "estimated";
}

static bool is_all_certified(const bw_growth *growth)
{
    bool is_certified = true;
    for (size_t residue = 0; residue < bw_growth_modulus(growth); residue++)
        is_certified = is_certified && bw_growth_describe(growth, residue).is_certified;
    return is_certified;
}

static void write_factorial(FILE *out, const char *before, const char *power)
{
    const bool is_plain = strpbrk(power, "-/") == NULL;
    if (strcmp(power, "1") == 0)
        (void)fprintf(out, "%sn!", before);
    else if (strcmp(power, "0") != 0)
        (void)fprintf(out, is_plain ? "%sn!^%s" : "%sn!^(%s)", before, power);
}

static void write_asymptotics(FILE *out, const bw_growth *growth, size_t residue)
{
    const bw_decimal base = bw_growth_base(growth, residue);
    const size_t power = bw_growth_power(growth, residue);
    const bool is_zero = strcmp(base.text, "0") == 0;
    const bool is_one = base.is_exact && base.text[0] == '1' && shown_length(base) == 1 &&
                        strchr(base.text, 'e') == NULL;
    const bw_growth_facts form = bw_growth_describe(growth, residue);
    if (is_zero) {
        (void)fputs("a(n) = 0 for large n", out);
    } else if (form.exponent != NULL) {
        (void)fputs("a(n) ~ C * r^n * n^e", out);
        write_factorial(out, " * ", form.factorial_power);
        if (form.log_power > 0) {
            (void)fputs(" * log(n)", out);
            bwi_write_exponent(out, (int64_t)form.log_power, &BWI_PLAIN);
        }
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
    if (is_zero || form.exponent == NULL)
        return;
    write_decimal(out, "  C = ", bw_growth_coefficient(growth, residue), "");
    (void)fprintf(out, " (%s)\n", standing(form.is_coefficient_certified));
    write_decimal(out, "  r = ", base, "");
    (void)fprintf(out, " (%s)\n  e = %s (%s)\n", standing(form.is_certified), form.exponent,
                  standing(form.is_certified));
}

static void write_growth(FILE *out, const bw_growth *growth, const bw_integers *minimal,
                         bw_recurrence_facts facts)
{
    const bw_decimal constant = bw_growth_constant(growth);
    write_decimal(out, "growth: ", constant, "");
    write_factorial(out, ", beside a factor ",
                    bw_growth_describe(growth, bw_growth_fastest(growth)).factorial_power);
    if (facts.kind == BW_POLYNOMIAL || !facts.is_proved)
        (void)fprintf(out, " (%s)\n", standing(facts.is_proved && is_all_certified(growth)));
    else
        (void)fputs(constant.is_exact ? " (exact)\n" : "\n", out);
    if (minimal != NULL) {
        (void)fputs("minimal polynomial: ", out);
        bwi_write_sum(out, minimal, BWI_FALLING_POWERS, 0, &BWI_PLAIN);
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

static void add_form(bwi_string *json, bw_growth_facts form)
{
    bwi_json_string(json, "exponent", form.exponent);
    bwi_json_string(json, "factorial_power", form.factorial_power);
    bwi_json_number(json, "log_power", (int64_t)form.log_power);
    bwi_json_raw(json, "status", "{");
    bwi_json_string(json, "coefficient", standing(form.is_coefficient_certified));
    bwi_json_string(json, "base", standing(form.is_certified));
    bwi_json_string(json, "exponent", standing(form.is_certified));
    bwi_json_close(json, '}');
}

static void write_growth_json(FILE *out, const bw_growth *growth, const bw_integers *minimal,
                              bw_recurrence_facts facts)
{
    bwi_string json = {0};
    bwi_json_string(&json, "growth", bw_growth_constant(growth).text);
    bwi_json_bool(&json, "exact", bw_growth_constant(growth).is_exact);
    const bool is_constant = facts.kind == BW_CONSTANT;
    if (!is_constant) {
        bwi_json_string(&json, "factorial_power",
                        bw_growth_describe(growth, bw_growth_fastest(growth)).factorial_power);
        bwi_json_string(&json, "status", standing(is_all_certified(growth)));
    }
    if (minimal != NULL)
        bwi_add_list(&json, "minimal_polynomial", 0, minimal);
    bwi_json_raw(&json, "terms", "[");
    for (size_t residue = 0; residue < bw_growth_modulus(growth); residue++) {
        bwi_json_raw(&json, NULL, "{");
        bwi_json_number(&json, "residue", (int64_t)residue);
        bwi_json_number(&json, "modulus", (int64_t)bw_growth_modulus(growth));
        bwi_json_string(&json, "coefficient", bw_growth_coefficient(growth, residue).text);
        if (is_constant)
            bwi_json_number(&json, "power", (int64_t)bw_growth_power(growth, residue));
        bwi_json_string(&json, "base", bw_growth_base(growth, residue).text);
        if (!is_constant)
            add_form(&json, bw_growth_describe(growth, residue));
        bwi_json_close(&json, '}');
    }
    bwi_json_close(&json, ']');
    if (!is_constant || !facts.is_proved)
        bwi_add_standing(&json, facts);
    bwi_json_print(out, &json);
}

void bwi_write_growth(FILE *out, const bwi_study *study, bwi_format format)
{
    (format == BWI_FORMAT_JSON ? write_growth_json : write_growth)(
        out, study->growth, study->minimal_polynomial, study->facts);
}
