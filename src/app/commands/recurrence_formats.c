#include "app/commands/recurrence_formats.h"

#include <inttypes.h>

#include "app/io/json.h"

/* ---- Lists, polynomials and recurrences, written out ---- */

/* Where the notation breaks lines, it does so after about this many characters. */
enum { LINE_WIDTH = 56, VARIABLE_WIDTH = 7 };

typedef struct {
    const char *times;
    const char *power_open, *power_close;       /* round an exponent */
    const char *negative_open, *negative_close; /* round a negative one */
    const char *line_break;                     /* between the terms of a long sum, or NULL */
} sum_notation;

/* As every algebra system reads it: 1 - 3*x^2. */
static const sum_notation PLAIN = {"*", "^", "", "^(", ")", NULL};

typedef struct {
    FILE *stream;
    const sum_notation *notation;
    bool has_terms;
    size_t width;
} sum;

static void write_list(FILE *stream, const bw_integers *list, const char *separator)
{
    for (size_t i = 0; i < bw_integers_length(list); i++)
        (void)gmp_fprintf(stream, "%s%Zd", i == 0 ? "" : separator, bw_integers_at(list, i));
}

/* Writes a term up to its variable. False, with nothing written, if it is 0. */
static bool begin_term(sum *s, const mpz_t coefficient, bool has_variable)
{
    if (mpz_sgn(coefficient) == 0)
        return false;
    const size_t width = mpz_sizeinbase(coefficient, 10) + VARIABLE_WIDTH;
    s->width += width;
    if (s->has_terms && s->width > LINE_WIDTH && s->notation->line_break != NULL) {
        (void)fputs(s->notation->line_break, s->stream);
        s->width = width;
    }
    if (s->has_terms)
        (void)fputs(mpz_sgn(coefficient) < 0 ? " - " : " + ", s->stream);
    else if (mpz_sgn(coefficient) < 0)
        (void)fputc('-', s->stream);
    s->has_terms = true;
    if (!has_variable || mpz_cmpabs_ui(coefficient, 1) != 0) {
        mpz_t size;
        mpz_roinit_n(size, mpz_limbs_read(coefficient), (mp_size_t)mpz_size(coefficient));
        (void)gmp_fprintf(s->stream, "%Zd%s", size, has_variable ? s->notation->times : "");
    }
    return true;
}

static void end_sum(const sum *s)
{
    if (!s->has_terms)
        (void)fputc('0', s->stream);
}

static void write_exponent(FILE *stream, int64_t exponent, const sum_notation *notation)
{
    if (exponent < 0)
        (void)fprintf(stream, "%s%" PRId64 "%s", notation->negative_open, exponent,
                      notation->negative_close);
    else if (exponent != 1)
        (void)fprintf(stream, "%s%" PRId64 "%s", notation->power_open, exponent,
                      notation->power_close);
}

static void write_monomial(sum *s, const mpz_t coefficient, int64_t exponent)
{
    if (begin_term(s, coefficient, exponent != 0) && exponent != 0) {
        (void)fputc('x', s->stream);
        write_exponent(s->stream, exponent, s->notation);
    }
}

/* x^shift times the polynomial, lowest power first. */
static void write_polynomial(FILE *stream, const bw_integers *polynomial, int64_t shift,
                             const sum_notation *notation)
{
    sum s = {.stream = stream, .notation = notation};
    for (size_t i = 0; i < bw_integers_length(polynomial); i++)
        write_monomial(&s, bw_integers_at(polynomial, i), shift + (int64_t)i);
    end_sum(&s);
}

void cli_write_monic(FILE *stream, const bw_integers *polynomial)
{
    sum s = {.stream = stream, .notation = &PLAIN};
    for (size_t i = bw_integers_length(polynomial); i-- > 0;)
        write_monomial(&s, bw_integers_at(polynomial, i), (int64_t)i);
}

/* c1*a(n-1) + ... + cd*a(n-d). */
static void write_recurrence(FILE *stream, const bw_integers *signature,
                             const sum_notation *notation)
{
    sum s = {.stream = stream, .notation = notation};
    for (size_t i = 0; i < bw_integers_length(signature); i++)
        if (begin_term(&s, bw_integers_at(signature, i), true))
            (void)fprintf(stream, "a(n-%zu)", i + 1);
    end_sum(&s);
}

static void write_factors(FILE *stream, const bw_factors *factors, const sum_notation *notation)
{
    if (bw_factors_count(factors) == 0)
        (void)fputc('1', stream);
    for (size_t i = 0; i < bw_factors_count(factors); i++) {
        if (i > 0)
            (void)fputs(notation->line_break != NULL ? notation->line_break : notation->times,
                        stream);
        (void)fputc('(', stream);
        write_polynomial(stream, bw_factors_polynomial(factors, i), 0, notation);
        (void)fputc(')', stream);
        write_exponent(stream, (int64_t)bw_factors_multiplicity(factors, i), notation);
    }
}

static bool has_several_terms(const bw_integers *polynomial)
{
    for (size_t i = 0; i + 1 < bw_integers_length(polynomial); i++)
        if (mpz_sgn(bw_integers_at(polynomial, i)) != 0)
            return true;
    return false;
}

/* Plain, with no more brackets than it needs. */
static void write_generating_function(FILE *stream, const bw_recurrence *recurrence, int64_t offset)
{
    const bw_integers *numerator = bw_recurrence_numerator(recurrence);
    const bw_integers *denominator = bw_recurrence_denominator(recurrence);
    const bool is_fraction = bw_integers_length(denominator) > 1;
    const bool has_brackets = is_fraction && has_several_terms(numerator);
    (void)fputs(has_brackets ? "(" : "", stream);
    write_polynomial(stream, numerator, offset, &PLAIN);
    (void)fputs(has_brackets ? ")" : "", stream);
    if (is_fraction) {
        (void)fputs("/(", stream);
        write_polynomial(stream, denominator, 0, &PLAIN);
        (void)fputc(')', stream);
    }
}

/* ---- Text and JSON ---- */

typedef struct {
    const bw_recurrence *recurrence;
    const bw_integers *signature, *initial;
    int64_t offset, valid_from;
    const char *proof;
    bw_factors *factors; /* for text, JSON and LaTeX */
    bw_integers *terms;  /* for OEIS */
} description;

static void write_text(FILE *stream, const description *found)
{
    (void)fprintf(stream, "order: %zu\nrecurrence: a(n) = ", bw_integers_length(found->signature));
    write_recurrence(stream, found->signature, &PLAIN);
    (void)fprintf(stream, " for n >= %" PRId64 "\n", found->valid_from);
    if (bw_integers_length(found->initial) > 0) {
        (void)fprintf(stream, "initial terms, from a(%" PRId64 "): ", found->offset);
        write_list(stream, found->initial, ", ");
        (void)fputc('\n', stream);
    }
    (void)fputs("generating function: ", stream);
    write_generating_function(stream, found->recurrence, found->offset);
    (void)fputs("\nfactored denominator: ", stream);
    write_factors(stream, found->factors, &PLAIN);
    (void)fprintf(stream, "\nproof: %s\n", found->proof);
}

/* The offset shifts the coefficients, so that a(n) is that of x^n in the fraction. */
static void add_numerator(bwi_string *json, const description *found)
{
    const bw_integers *numerator = bw_recurrence_numerator(found->recurrence);
    const size_t length = bw_integers_length(numerator);
    cli_json_raw(json, "numerator", "[");
    for (int64_t zeros = length == 0 ? 1 : found->offset; zeros > 0; zeros--)
        cli_json_string(json, NULL, "0");
    for (size_t i = 0; i < length; i++)
        cli_json_integer(json, NULL, bw_integers_at(numerator, i));
    cli_json_close(json, ']');
}

static void add_factors(bwi_string *json, const bw_factors *factors)
{
    cli_json_raw(json, "factors", "[");
    for (size_t i = 0; i < bw_factors_count(factors); i++) {
        cli_json_raw(json, NULL, "{");
        cli_json_integers(json, "coefficients", bw_factors_polynomial(factors, i));
        cli_json_number(json, "multiplicity", (int64_t)bw_factors_multiplicity(factors, i));
        cli_json_close(json, '}');
    }
    cli_json_close(json, ']');
}

static void write_json(FILE *stream, const description *found)
{
    bwi_string json = {0};
    cli_json_number(&json, "order", (int64_t)bw_integers_length(found->signature));
    cli_json_integers(&json, "signature", found->signature);
    cli_json_number(&json, "offset", found->offset);
    cli_json_number(&json, "valid_from", found->valid_from);
    cli_json_integers(&json, "initial", found->initial);
    add_numerator(&json, found);
    cli_json_integers(&json, "denominator", bw_recurrence_denominator(found->recurrence));
    add_factors(&json, found->factors);
    cli_json_string(&json, "proof", found->proof);
    cli_json_print(stream, &json);
}

/* ---- PARI/GP code that defines a(n), and no other name ---- */

static const char GP_BODY[] = "  my(d = #signature, start = #initial - d, i = n - offset, r);\n"
                              "  if (i < 0, error(\"a(n) starts at n = \", offset));\n"
                              "  if (i < #initial, return(initial[i + 1]));\n"
                              "  if (d == 0, return(0));\n"
                              "  r = lift(Mod('x, 'x^d - Pol(signature, 'x))^(i - start));\n"
                              "  sum(j = 0, d - 1, polcoef(r, j, 'x) * initial[start + j + 1]);\n"
                              "}\n";

static void write_gp(FILE *stream, const description *found)
{
    (void)fprintf(stream,
                  "\\\\ a(n) = sum(j = 1, #signature, signature[j] * a(n - j)) for n >= %" PRId64
                  ".\n\\\\ Proof: %s.\na(n) =\n{\n  my(offset = %" PRId64 ");\n  my(signature = [",
                  found->valid_from, found->proof, found->offset);
    write_list(stream, found->signature, ", ");
    (void)fputs("]);\n  my(initial = [", stream);
    write_list(stream, found->initial, ", ");
    (void)fputs("]);\n", stream);
    (void)fputs(GP_BODY, stream);
}

/* ---- Python code that defines a(n), with no imports ---- */

/* Python refuses decimal literals past 4300 digits, but not hexadecimal ones. */
enum { LONGEST_DECIMAL = 4000 };

static const char PYTHON_BODY[] = "\n\n"
                                  "def a(n):\n"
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

static void write_python_list(FILE *stream, const char *name, const bw_integers *list)
{
    (void)fprintf(stream, "%s = [", name);
    for (size_t i = 0; i < bw_integers_length(list); i++) {
        mpz_srcptr value = bw_integers_at(list, i);
        const bool is_long = mpz_sizeinbase(value, 10) > LONGEST_DECIMAL;
        (void)gmp_fprintf(stream, is_long ? "%s%#Zx" : "%s%Zd", i == 0 ? "" : ", ", value);
    }
    (void)fputs("]\n", stream);
}

static void write_python(FILE *stream, const description *found)
{
    (void)fprintf(stream,
                  "# a(n) = sum(c * a(n - j) for j, c in enumerate(SIGNATURE, 1)) for n >= %" PRId64
                  ".\n# Proof: %s.\nOFFSET = %" PRId64 "\n",
                  found->valid_from, found->proof, found->offset);
    write_python_list(stream, "SIGNATURE", found->signature);
    write_python_list(stream, "INITIAL", found->initial);
    (void)fputs(PYTHON_BODY, stream);
}

/* ---- LaTeX: one amsmath display. Long sums break into lines, so brackets are plain and not
 * \left, \right. ---- */

enum { TERMS_A_LINE = 4 };

static const sum_notation LATEX = {"", "^{", "}", "^{", "}", " \\\\\n  &\\quad{}"};

static void write_initial(FILE *stream, const description *found)
{
    const size_t count = bw_integers_length(found->initial);
    for (size_t i = 0; i < count; i++) {
        const bool ends_line = i + 1 == count || (i + 1) % TERMS_A_LINE == 0;
        (void)gmp_fprintf(stream, "a(%" PRId64 ") %s= %Zd,%s", found->offset + (int64_t)i,
                          i % TERMS_A_LINE == 0 ? "&" : "", bw_integers_at(found->initial, i),
                          ends_line ? " \\\\\n" : "\\quad ");
    }
}

static void write_latex(FILE *stream, const description *found)
{
    (void)fprintf(stream, "%% Proof: %s.\n\\begin{align*}\n", found->proof);
    write_initial(stream, found);
    (void)fputs("a(n) &= ", stream);
    write_recurrence(stream, found->signature, &LATEX);
    (void)fprintf(stream,
                  " \\qquad (n \\ge %" PRId64 "), \\\\\n"
                  "\\sum_{n \\ge %" PRId64 "} a(n) x^n &= \\frac{P(x)}{Q(x)}, \\\\\nP(x) &= ",
                  found->valid_from, found->offset);
    write_polynomial(stream, bw_recurrence_numerator(found->recurrence), found->offset, &LATEX);
    (void)fputs(", \\\\\nQ(x) &= ", stream);
    write_factors(stream, found->factors, &LATEX);
    (void)fputs(".\n\\end{align*}\n", stream);
}

/* ---- The lines of an entry, in the internal format of the OEIS ---- */

/* There are more terms than the data lines can hold. */
enum { DATA_LINE_WIDTH = 70, OEIS_TERMS = 130 };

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

static void write_oeis(FILE *stream, const description *found)
{
    write_data(stream, found->terms);
    if (bw_integers_length(found->signature) > 0) {
        (void)fprintf(stream,
                      "%%H <a href=\"/index/Rec#order_%02zu\">Index entries for linear recurrences "
                      "with constant coefficients</a>, signature (",
                      bw_integers_length(found->signature));
        write_list(stream, found->signature, ",");
        (void)fputs(").\n", stream);
    }
    (void)fputs("%F G.f.: ", stream);
    write_generating_function(stream, found->recurrence, found->offset);
    (void)fputs(".\n%F a(n) = ", stream);
    write_recurrence(stream, found->signature, &PLAIN);
    (void)fprintf(stream, " for n >= %" PRId64 ".\n%%O %" PRId64 ",%zu\n", found->valid_from,
                  found->offset, first_large_position(found->terms, found->initial));
}

/* ---- The choice of one ---- */

static const struct {
    void (*write)(FILE *stream, const description *found);
    bool needs_factors, needs_terms;
} FORMATS[] = {
    [BWI_FORMAT_TEXT] = {write_text, true, false},
    [BWI_FORMAT_JSON] = {write_json, true, false},
    [BWI_FORMAT_GP] = {write_gp, false, false},
    [BWI_FORMAT_PYTHON] = {write_python, false, false},
    [BWI_FORMAT_LATEX] = {write_latex, true, false},
    [BWI_FORMAT_OEIS] = {write_oeis, false, true},
};

bw_status cli_write_recurrence(const cli_run *run, const bw_recurrence *recurrence, int64_t offset)
{
    const bwi_format format = run->request->format;
    description found = {.recurrence = recurrence,
                         .signature = bw_recurrence_signature(recurrence),
                         .initial = bw_recurrence_initial(recurrence),
                         .offset = offset,
                         .valid_from = bw_recurrence_valid_from(recurrence),
                         .proof = bw_recurrence_proof(recurrence)};
    bw_status status = BW_OK;
    if (FORMATS[format].needs_factors)
        status = bw_factors_new(&found.factors, recurrence, run->context);
    if (status == BW_OK && FORMATS[format].needs_terms)
        status = bw_recurrence_terms(&found.terms, recurrence, OEIS_TERMS, run->context);
    if (status == BW_OK)
        FORMATS[format].write(cli_output_stream(run->output), &found);
    bw_integers_free(found.terms);
    bw_factors_free(found.factors);
    return status;
}
