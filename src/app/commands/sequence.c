/* The commands that study the sequence of a question's counts, and their formats. */
#include "app/commands/command.h"
#include "app/io/json.h"

/* What a command has found so far. */
typedef struct {
    const bwi_request *request;
    bw_context *context;
    FILE *out;
    int64_t offset; /* the first term is a(offset) */
    bw_sequence *sequence;
    bw_recurrence *recurrence;
    const bw_integers *signature, *initial, *numerator, *denominator; /* the recurrence's */
    int64_t valid_from;
    const char *proof;
    bw_factors *factors;
    bw_integers *terms;
    bw_growth *growth;
} study;

/* ---- Lists and sums, written out ---- */

/* Where the notation breaks lines, it does so after about this many characters. */
enum { LINE_WIDTH = 56, VARIABLE_WIDTH = 7 };

typedef struct {
    const char *times;
    const char *power_open, *power_close;       /* round an exponent */
    const char *negative_open, *negative_close; /* round a negative one */
    const char *fraction;                       /* a format for GMP, of P and Q */
    const char *line_break;                     /* between the terms of a long sum, or NULL */
} sum_notation;

/* As every algebra system reads it: 1 - 3*x^2. */
static const sum_notation PLAIN = {"*", "^", "", "^(", ")", "%Zd/%Zd", NULL};

/* What a sum's i-th coefficient multiplies: x^(shift + i), in either order, or a(n-shift-i). */
typedef enum { RISING_POWERS, FALLING_POWERS, EARLIER_TERMS } sum_kind;

static bool is_whole(const bw_integers *list, size_t index)
{
    return mpz_cmp_ui(bw_integers_denominator(list, index), 1) == 0;
}

/* With the sign, or without. */
static void write_item(FILE *out, const bw_integers *list, size_t index, bool is_signed,
                       const sum_notation *notation)
{
    mpz_srcptr value = bw_integers_at(list, index);
    mpz_t size;
    mpz_roinit_n(size, mpz_limbs_read(value), (mp_size_t)mpz_size(value));
    (void)fputs(is_signed && mpz_sgn(value) < 0 ? "-" : "", out);
    (void)gmp_fprintf(out, is_whole(list, index) ? "%Zd" : notation->fraction, size,
                      bw_integers_denominator(list, index));
}

static void write_list(FILE *out, const bw_integers *list, const char *separator)
{
    for (size_t i = 0; i < bw_integers_length(list); i++) {
        (void)fputs(i == 0 ? "" : separator, out);
        write_item(out, list, i, true, &PLAIN);
    }
}

/* Replaces what the string holds. */
static void set_item_text(bwi_string *text, const bw_integers *list, size_t index)
{
    bwi_string_reset(text);
    bwi_string_add_mpz(text, bw_integers_at(list, index), 10);
    if (!is_whole(list, index)) {
        bwi_string_add(text, "/");
        bwi_string_add_mpz(text, bw_integers_denominator(list, index), 10);
    }
}

static void write_exponent(FILE *out, int64_t exponent, const sum_notation *notation)
{
    if (exponent < 0)
        (void)fprintf(out, "%s%" PRId64 "%s", notation->negative_open, exponent,
                      notation->negative_close);
    else if (exponent != 1)
        (void)fprintf(out, "%s%" PRId64 "%s", notation->power_open, exponent,
                      notation->power_close);
}

/* Without its sign. */
static void write_term(FILE *out, const bw_integers *coefficients, size_t i, sum_kind kind,
                       int64_t index, const sum_notation *notation)
{
    if (index == 0 || mpz_cmpabs_ui(bw_integers_at(coefficients, i), 1) != 0 ||
        !is_whole(coefficients, i)) {
        write_item(out, coefficients, i, false, notation);
        (void)fputs(index == 0 ? "" : notation->times, out);
    }
    if (kind == EARLIER_TERMS) {
        (void)fprintf(out, "a(n-%" PRId64 ")", index);
    } else if (index != 0) {
        (void)fputc('x', out);
        write_exponent(out, index, notation);
    }
}

static void write_sum(FILE *out, const bw_integers *coefficients, sum_kind kind, int64_t shift,
                      const sum_notation *notation)
{
    const size_t count = bw_integers_length(coefficients);
    size_t line_width = 0; /* until there is a term */
    for (size_t place = 0; place < count; place++) {
        const size_t i = kind == FALLING_POWERS ? count - 1 - place : place;
        mpz_srcptr coefficient = bw_integers_at(coefficients, i);
        if (mpz_sgn(coefficient) == 0)
            continue;
        const size_t width = mpz_sizeinbase(coefficient, 10) + VARIABLE_WIDTH;
        const bool breaks = notation->line_break != NULL && line_width + width > LINE_WIDTH;
        if (line_width > 0)
            (void)fprintf(out, "%s %c ", breaks ? notation->line_break : "",
                          mpz_sgn(coefficient) < 0 ? '-' : '+');
        else if (mpz_sgn(coefficient) < 0)
            (void)fputc('-', out);
        line_width = breaks ? width : line_width + width;
        write_term(out, coefficients, i, kind, shift + (int64_t)i, notation);
    }
    if (line_width == 0)
        (void)fputc('0', out);
}

static void write_factors(FILE *out, const bw_factors *factors, const sum_notation *notation)
{
    const char *separator = notation->line_break != NULL ? notation->line_break : notation->times;
    if (bw_factors_count(factors) == 0)
        (void)fputc('1', out);
    for (size_t i = 0; i < bw_factors_count(factors); i++) {
        (void)fprintf(out, "%s(", i == 0 ? "" : separator);
        write_sum(out, bw_factors_polynomial(factors, i), RISING_POWERS, 0, notation);
        (void)fputc(')', out);
        write_exponent(out, (int64_t)bw_factors_multiplicity(factors, i), notation);
    }
}

/* Plain, with no more brackets than it needs. */
static void write_generating_function(FILE *out, const study *found)
{
    const bool is_fraction = bw_integers_length(found->denominator) > 1;
    bool has_brackets = false;
    for (size_t i = 0, count = bw_integers_length(found->numerator); is_fraction && i < count; i++)
        has_brackets |= i + 1 < count ? mpz_sgn(bw_integers_at(found->numerator, i)) != 0
                                      : !is_whole(found->numerator, i);
    (void)fputs(has_brackets ? "(" : "", out);
    write_sum(out, found->numerator, RISING_POWERS, found->offset, &PLAIN);
    if (is_fraction) {
        (void)fputs(has_brackets ? ")/(" : "/(", out);
        write_sum(out, found->denominator, RISING_POWERS, 0, &PLAIN);
        (void)fputc(')', out);
    }
}

/* As an array that starts with so many zeros. */
static void add_list(bwi_string *json, const char *key, int64_t zeros, const bw_integers *list)
{
    cli_json_raw(json, key, "[");
    for (int64_t i = 0; i < zeros; i++)
        cli_json_string(json, NULL, "0");
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    for (size_t i = 0; i < bw_integers_length(list); i++) {
        set_item_text(&text, list, i);
        cli_json_string(json, NULL, text.text);
    }
    cli_json_close(json, ']');
}

/* ---- A recurrence as text and JSON ---- */

/* JSON lists a zero coefficient for each power of x below the offset, so that a(n) is that of x^n
 * in the fraction. */
enum { LARGEST_JSON_OFFSET = 1000000 };

static void write_text(FILE *out, const study *found)
{
    (void)fprintf(out, "order: %zu\nrecurrence: a(n) = ", bw_integers_length(found->signature));
    write_sum(out, found->signature, EARLIER_TERMS, 1, &PLAIN);
    (void)fprintf(out, " for n >= %" PRId64, found->valid_from);
    if (bw_integers_length(found->initial) > 0)
        (void)fprintf(out, "\ninitial terms, from a(%" PRId64 "): ", found->offset);
    write_list(out, found->initial, ", ");
    (void)fputs("\ngenerating function: ", out);
    write_generating_function(out, found);
    (void)fputs("\nfactored denominator: ", out);
    write_factors(out, found->factors, &PLAIN);
    (void)fprintf(out, "\nproof: %s\n", found->proof);
}

static void write_json(FILE *out, const study *found)
{
    bwi_string json = {0};
    cli_json_number(&json, "order", (int64_t)bw_integers_length(found->signature));
    add_list(&json, "signature", 0, found->signature);
    cli_json_number(&json, "offset", found->offset);
    cli_json_number(&json, "valid_from", found->valid_from);
    add_list(&json, "initial", 0, found->initial);
    const bool is_zero = bw_integers_length(found->numerator) == 0;
    add_list(&json, "numerator", is_zero ? 1 : found->offset, found->numerator);
    add_list(&json, "denominator", 0, found->denominator);
    cli_json_raw(&json, "factors", "[");
    for (size_t i = 0; i < bw_factors_count(found->factors); i++) {
        cli_json_raw(&json, NULL, "{");
        add_list(&json, "coefficients", 0, bw_factors_polynomial(found->factors, i));
        cli_json_number(&json, "multiplicity", (int64_t)bw_factors_multiplicity(found->factors, i));
        cli_json_close(&json, '}');
    }
    cli_json_close(&json, ']');
    cli_json_string(&json, "proof", found->proof);
    cli_json_print(out, &json);
}

/* ---- PARI/GP code that defines a(n), and no other name ---- */

static const char GP_BODY[] = "  my(d = #signature, start = #initial - d, i = n - offset, r);\n"
                              "  if (i < 0, error(\"a(n) starts at n = \", offset));\n"
                              "  if (i < #initial, return(initial[i + 1]));\n"
                              "  if (d == 0, return(0));\n"
                              "  r = lift(Mod('x, 'x^d - Pol(signature, 'x))^(i - start));\n"
                              "  sum(j = 0, d - 1, polcoef(r, j, 'x) * initial[start + j + 1]);\n"
                              "}\n";

static void write_gp(FILE *out, const study *found)
{
    (void)fprintf(out,
                  "\\\\ a(n) = sum(j = 1, #signature, signature[j] * a(n - j)) for n >= %" PRId64
                  ".\n\\\\ Proof: %s.\na(n) =\n{\n  my(offset = %" PRId64 ");\n  my(signature = [",
                  found->valid_from, found->proof, found->offset);
    write_list(out, found->signature, ", ");
    (void)fputs("]);\n  my(initial = [", out);
    write_list(out, found->initial, ", ");
    (void)fprintf(out, "]);\n%s", GP_BODY);
}

/* ---- Python code that defines a(n), and imports only for fractions ---- */

/* Python refuses decimal literals past 4300 digits, but not hexadecimal ones. */
enum { LONGEST_DECIMAL = 4000 };

static const char PYTHON_BODY[] = "def a(n):\n"
                                  "    d, i = len(SIGNATURE), n - OFFSET\n"
                                  "    if i < 0:\n"
                                  "        raise ValueError(f\"a(n) starts at n = {OFFSET}\")\n"
                                  "    if i < len(INITIAL):\n"
                                  "        return INITIAL[i]\n"
                                  "    start = len(INITIAL) - d\n"
                                  "    power = [1]  # of x, modulo the characteristic polynomial\n"
                                  "    for bit in map(int, bin(i - start)[2:]):\n"
                                  "        square = [0] * (2 * len(power))\n"
                                  "        for j, u in enumerate(power):\n"
                                  "            for k, v in enumerate(power):\n"
                                  "                square[j + k + bit] += u * v\n"
                                  "        while len(square) > d:\n"
                                  "            top = square.pop()\n"
                                  "            for j, c in enumerate(SIGNATURE, 1):\n"
                                  "                square[-j] += top * c\n"
                                  "        power = square\n"
                                  "    return sum(u * v for u, v in zip(power, INITIAL[start:]))\n";

static bool has_fraction(const bw_integers *list)
{
    size_t whole = 0;
    while (whole < bw_integers_length(list) && is_whole(list, whole))
        whole++;
    return whole < bw_integers_length(list);
}

static void write_literal(FILE *out, const char *before, const mpz_t value, const char *after)
{
    const bool is_long = mpz_sizeinbase(value, 10) > LONGEST_DECIMAL;
    (void)gmp_fprintf(out, is_long ? "%s%#Zx%s" : "%s%Zd%s", before, value, after);
}

static void write_python_list(FILE *out, const bw_integers *list)
{
    for (size_t i = 0; i < bw_integers_length(list); i++) {
        (void)fputs(i == 0 ? "" : ", ", out);
        write_literal(out, is_whole(list, i) ? "" : "Fraction(", bw_integers_at(list, i), "");
        if (!is_whole(list, i))
            write_literal(out, ", ", bw_integers_denominator(list, i), ")");
    }
}

static void write_python(FILE *out, const study *found)
{
    (void)fprintf(out,
                  "# a(n) = sum(c * a(n - j) for j, c in enumerate(SIGNATURE, 1)) for n >= %" PRId64
                  ".\n# Proof: %s.\n%sOFFSET = %" PRId64 "\nSIGNATURE = [",
                  found->valid_from, found->proof,
                  has_fraction(found->signature) || has_fraction(found->initial)
                      ? "from fractions import Fraction\n\n"
                      : "",
                  found->offset);
    write_python_list(out, found->signature);
    (void)fputs("]\nINITIAL = [", out);
    write_python_list(out, found->initial);
    (void)fprintf(out, "]\n\n\n%s", PYTHON_BODY);
}

/* ---- LaTeX: one amsmath display. Long sums break into lines, so brackets are plain and not
 * \left, \right. ---- */

enum { TERMS_A_LINE = 4 };

static const sum_notation LATEX = {
    "", "^{", "}", "^{", "}", "\\frac{%Zd}{%Zd}", " \\\\\n  &\\quad{}"};

static void write_latex(FILE *out, const study *found)
{
    (void)fprintf(out, "%% Proof: %s.\n\\begin{align*}\n", found->proof);
    const size_t count = bw_integers_length(found->initial);
    for (size_t i = 0; i < count; i++) {
        const bool ends_line = i + 1 == count || (i + 1) % TERMS_A_LINE == 0;
        (void)fprintf(out, "a(%" PRId64 ") %s= ", found->offset + (int64_t)i,
                      i % TERMS_A_LINE == 0 ? "&" : "");
        write_item(out, found->initial, i, true, &LATEX);
        (void)fputs(ends_line ? ", \\\\\n" : ",\\quad ", out);
    }
    (void)fputs("a(n) &= ", out);
    write_sum(out, found->signature, EARLIER_TERMS, 1, &LATEX);
    (void)fprintf(out,
                  " \\qquad (n \\ge %" PRId64 "), \\\\\n"
                  "\\sum_{n \\ge %" PRId64 "} a(n) x^n &= \\frac{P(x)}{Q(x)}, \\\\\nP(x) &= ",
                  found->valid_from, found->offset);
    write_sum(out, found->numerator, RISING_POWERS, found->offset, &LATEX);
    (void)fputs(", \\\\\nQ(x) &= ", out);
    write_factors(out, found->factors, &LATEX);
    (void)fputs(".\n\\end{align*}\n", out);
}

/* ---- The lines of an entry, in the internal format of the OEIS ---- */

/* There are more terms than the data lines can hold. */
enum { DATA_LINE_WIDTH = 70, OEIS_TERMS = 130 };

static const char DATA_TAGS[] = "STU";

/* Each line takes as many terms as fit, and at least one. */
static void write_data(FILE *out, const bw_integers *terms)
{
    size_t next = 0;
    BWI_SCOPED(bwi_string_clear) bwi_string term = {0};
    for (const char *tag = DATA_TAGS; *tag != '\0'; tag++) {
        (void)fprintf(out, "%%%c ", *tag);
        for (size_t width = 0;; next++) {
            set_item_text(&term, terms, next);
            const size_t more = term.length + 1;
            if (width > 0 && width + more > DATA_LINE_WIDTH)
                break;
            (void)fprintf(out, "%s%s", width == 0 ? "" : ",", term.text);
            width += more;
        }
        (void)fputs(tag[1] == '\0' ? "\n" : ",\n", out);
    }
}

/* The second number of an offset line: where the first term above 1 stands, or else 1. */
static size_t first_large_position(const bw_integers *terms, const bw_integers *initial)
{
    if (bw_integers_length(initial) > bw_integers_length(terms))
        terms = initial;
    for (size_t i = 0; i < bw_integers_length(terms); i++)
        if (mpz_cmpabs(bw_integers_at(terms, i), bw_integers_denominator(terms, i)) > 0)
            return i + 1;
    return 1;
}

static void write_oeis(FILE *out, const study *found)
{
    write_data(out, found->terms);
    if (bw_integers_length(found->signature) > 0) {
        (void)fprintf(out,
                      "%%H <a href=\"/index/Rec#order_%02zu\">Index entries for linear recurrences "
                      "with constant coefficients</a>, signature (",
                      bw_integers_length(found->signature));
        write_list(out, found->signature, ",");
        (void)fputs(").\n", out);
    }
    (void)fputs("%F G.f.: ", out);
    write_generating_function(out, found);
    (void)fputs(".\n%F a(n) = ", out);
    write_sum(out, found->signature, EARLIER_TERMS, 1, &PLAIN);
    (void)fprintf(out, " for n >= %" PRId64 ".\n%%O %" PRId64 ",%zu\n", found->valid_from,
                  found->offset, first_large_position(found->terms, found->initial));
}

/* ---- recurrence ---- */

/* It takes the place of the sequence, whose memory later work may need. */
static bw_status find_recurrence(study *found)
{
    BWI_TRY(bw_recurrence_new(&found->recurrence, found->sequence, found->context));
    bw_sequence_free(found->sequence);
    found->sequence = NULL;
    return BW_OK;
}

static bw_status study_recurrence(study *found)
{
    static void (*const WRITERS[])(FILE *, const study *) = {
        [BWI_FORMAT_TEXT] = write_text,   [BWI_FORMAT_JSON] = write_json,
        [BWI_FORMAT_GP] = write_gp,       [BWI_FORMAT_PYTHON] = write_python,
        [BWI_FORMAT_LATEX] = write_latex, [BWI_FORMAT_OEIS] = write_oeis};
    BWI_TRY(find_recurrence(found));
    const bw_recurrence *recurrence = found->recurrence;
    found->signature = bw_recurrence_signature(recurrence);
    found->initial = bw_recurrence_initial(recurrence);
    found->numerator = bw_recurrence_numerator(recurrence);
    found->denominator = bw_recurrence_denominator(recurrence);
    found->valid_from = bw_recurrence_valid_from(recurrence);
    found->proof = bw_recurrence_proof(recurrence);
    const bwi_format format = found->request->format;
    if (format == BWI_FORMAT_OEIS)
        BWI_TRY(bw_recurrence_terms(&found->terms, recurrence, OEIS_TERMS, found->context));
    else if (format != BWI_FORMAT_GP && format != BWI_FORMAT_PYTHON)
        BWI_TRY(bw_factors_new(&found->factors, recurrence, found->context));
    WRITERS[format](found->out, found);
    return BW_OK;
}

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

static void write_growth(FILE *out, const bw_growth *growth, const bw_integers *minimal)
{
    const bw_decimal constant = bw_growth_constant(growth);
    write_decimal(out, "growth: ", constant, constant.is_exact ? " (exact)\n" : "\n");
    if (minimal != NULL) {
        (void)fputs("minimal polynomial: ", out);
        write_sum(out, minimal, FALLING_POWERS, 0, &PLAIN);
        (void)fputc('\n', out);
    }
    if (bw_growth_modulus(growth) == 0)
        (void)fputs("no leading term: a(n) oscillates with its complex roots\n", out);
    for (size_t residue = 0; residue < bw_growth_modulus(growth); residue++)
        write_asymptotics(out, growth, residue);
}

static void write_growth_json(FILE *out, const bw_growth *growth, const bw_integers *minimal)
{
    bwi_string json = {0};
    cli_json_string(&json, "growth", bw_growth_constant(growth).text);
    cli_json_raw(&json, "exact", bw_growth_constant(growth).is_exact ? "true" : "false");
    if (minimal != NULL)
        add_list(&json, "minimal_polynomial", 0, minimal);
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
    cli_json_print(out, &json);
}

static bw_status study_growth(study *found)
{
    const bwi_request *request = found->request;
    bw_context *context = found->context;
    BWI_TRY(find_recurrence(found));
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
        write_growth_json(found->out, found->growth, minimal);
    else
        write_growth(found->out, found->growth, minimal);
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

static bw_status run_study(study *found)
{
    const bwi_request *request = found->request;
    /* Past the range of the type, its nearest end: the library refuses that. */
    found->offset = mpz_sgn(request->offset) < 0 ? INT64_MIN : INT64_MAX;
    if (mpz_fits_slong_p(request->offset))
        found->offset = mpz_get_si(request->offset);
    if (request->command == BWI_COMMAND_RECURRENCE && request->format == BWI_FORMAT_JSON &&
        (found->offset < 0 || found->offset > LARGEST_JSON_OFFSET))
        return BWI_FAIL(found->context, found->offset < 0 ? BW_INVALID : BW_LIMIT,
                        "JSON lists the numerator from its constant term, so --offset must be "
                        "from 0 to 10^6");
    /* Of a given sequence, --first is an index, as the K of term is. */
    BWI_TEMPORARY(mpz, first);
    mpz_set(first, request->first);
    if (bwi_request_has_sequence(request) && request->given[BWI_OPTION_FIRST])
        mpz_sub(first, first, request->offset);
    if (mpz_sgn(first) < 0)
        return BWI_FAIL(found->context, BW_INVALID,
                        "--first is below the index of the first term, %" PRId64, found->offset);
    BWI_TRY(bw_sequence_new(&found->sequence, request->question, request->every, first,
                            found->offset, found->context));
    if (request->command == BWI_COMMAND_PERIOD)
        return study_period(found);
    return request->command == BWI_COMMAND_GROWTH ? study_growth(found) : study_recurrence(found);
}

int cli_study(const cli_run *run)
{
    study found = {.request = run->request, .context = run->context, .out = run->output->stream};
    const bw_status status = run_study(&found);
    bw_growth_free(found.growth);
    bw_integers_free(found.terms);
    bw_factors_free(found.factors);
    bw_recurrence_free(found.recurrence);
    bw_sequence_free(found.sequence);
    return cli_check(status, run->context);
}
