/* A recurrence of either kind, in every format. */
#include "text/json.h"
#include "text/study/notation.h"
#include "text/study/study.h"

/* The parts of a recurrence, and what its format needs besides. */
typedef struct {
    const bw_recurrence *recurrence;
    bw_recurrence_facts facts;
    int64_t offset, valid_from;
    const bw_integers *signature, *initial, *numerator, *denominator;
    const char *proof;
    const bw_factors *factors;
    const bw_integers *terms;
} parts;

/* ---- Formulas ---- */

static void write_factors(FILE *out, const bw_factors *factors, const bwi_sum_notation *notation)
{
    const char *separator = notation->line_break != NULL ? notation->line_break : notation->times;
    if (bw_factors_count(factors) == 0)
        (void)fputc('1', out);
    for (size_t i = 0; i < bw_factors_count(factors); i++) {
        (void)fprintf(out, "%s(", i == 0 ? "" : separator);
        bwi_write_sum(out, bw_factors_polynomial(factors, i), BWI_RISING_POWERS, 0, notation);
        (void)fputc(')', out);
        bwi_write_exponent(out, (int64_t)bw_factors_multiplicity(factors, i), notation);
    }
}

/* Plain, with no more brackets than it needs. */
static void write_generating_function(FILE *out, const parts *found)
{
    const bool is_fraction = bw_integers_length(found->denominator) > 1;
    bool has_brackets = false;
    for (size_t i = 0, count = bw_integers_length(found->numerator); is_fraction && i < count; i++)
        has_brackets |= i + 1 < count ? mpz_sgn(bw_integers_at(found->numerator, i)) != 0
                                      : !bwi_is_whole(found->numerator, i);
    (void)fputs(has_brackets ? "(" : "", out);
    bwi_write_sum(out, found->numerator, BWI_RISING_POWERS, found->offset, &BWI_PLAIN);
    if (is_fraction) {
        (void)fputs(has_brackets ? ")/(" : "/(", out);
        bwi_write_sum(out, found->denominator, BWI_RISING_POWERS, 0, &BWI_PLAIN);
        (void)fputc(')', out);
    }
}

/* p(n) a(n - back), with the sign of p's leading coefficient left out. */
static void write_product(FILE *out, const bw_integers *p, size_t back,
                          const bwi_sum_notation *notation)
{
    const size_t degree = bw_integers_length(p) - 1;
    bool is_sum = false;
    for (size_t i = 0; i < degree; i++)
        is_sum |= mpz_sgn(bw_integers_at(p, i)) != 0;
    if (degree > 0 || mpz_cmpabs_ui(bw_integers_at(p, 0), 1) != 0) {
        const bool is_negative = mpz_sgn(bw_integers_at(p, degree)) < 0;
        (void)fputs(is_sum ? "(" : "", out);
        bwi_write_sum(out, p, is_negative ? BWI_NEGATED_POWERS_OF_N : BWI_POWERS_OF_N, 0, notation);
        (void)fprintf(out, "%s%s", is_sum ? ")" : "", notation->times);
    }
    (void)fprintf(out, back == 0 ? "a(n)" : "a(n-%zu)", back);
}

/* Solved for a(n). Where lines break, a long left side would push all the others to the right. */
static void write_equation(FILE *out, const parts *found, const bwi_sum_notation *notation)
{
    const bool breaks = notation->line_break != NULL;
    if (found->facts.kind == BW_CONSTANT) {
        (void)fputs(breaks ? "a(n) &= " : "a(n) = ", out);
        bwi_write_sum(out, found->signature, BWI_EARLIER_TERMS, 1, notation);
        return;
    }
    (void)fputs(breaks ? "&" : "", out);
    write_product(out, bw_recurrence_coefficient(found->recurrence, 0), 0, notation);
    const char *plus = " = ", *minus = " = -";
    for (size_t j = 1; j <= found->facts.order; j++) {
        const bw_integers *p = bw_recurrence_coefficient(found->recurrence, j);
        if (bw_integers_length(p) == 0)
            continue;
        (void)fprintf(out, "%s%s", breaks ? notation->line_break : "",
                      mpz_sgn(bw_integers_at(p, bw_integers_length(p) - 1)) < 0 ? plus : minus);
        write_product(out, p, j, notation);
        plus = " + ", minus = " - ";
    }
}

/* For code: a list of lists, each with its constant term first. */
static void write_coefficients(FILE *out, const parts *found,
                               void (*write_list)(FILE *, const bw_integers *, const char *))
{
    for (size_t j = 0; j <= found->facts.order; j++) {
        (void)fputs(j == 0 ? "[" : ", [", out);
        write_list(out, bw_recurrence_coefficient(found->recurrence, j), ", ");
        (void)fputc(']', out);
    }
}

/* ---- A recurrence as text and JSON ---- */

static void write_text(FILE *out, const parts *found)
{
    (void)fprintf(out, "order: %zu\n", found->facts.order);
    if (found->facts.kind == BW_POLYNOMIAL)
        (void)fprintf(out, "degree: %zu\n", found->facts.degree);
    (void)fputs("recurrence: ", out);
    write_equation(out, found, &BWI_PLAIN);
    (void)fprintf(out, " for n >= %" PRId64, found->valid_from);
    if (bw_integers_length(found->initial) > 0)
        (void)fprintf(out, "\ninitial terms, from a(%" PRId64 "): ", found->offset);
    bwi_write_list(out, found->initial, ", ");
    if (found->facts.kind == BW_CONSTANT) {
        (void)fputs("\ngenerating function: ", out);
        write_generating_function(out, found);
    }
    if (found->factors != NULL) {
        (void)fputs("\nfactored denominator: ", out);
        write_factors(out, found->factors, &BWI_PLAIN);
    }
    (void)fprintf(out, "\nproof: %s\n", found->proof);
}

void bwi_add_standing(bwi_string *json, bw_recurrence_facts facts)
{
    bwi_json_string(json, "kind", facts.kind == BW_CONSTANT ? "constant" : "polynomial");
    bwi_json_bool(json, "proved", facts.is_proved);
    if (!facts.is_proved) {
        bwi_json_number(json, "known_terms", (int64_t)facts.known_terms);
        bwi_json_number(json, "spare_terms", (int64_t)facts.spare_terms);
    }
}

static void add_generating_function(bwi_string *json, const parts *found)
{
    const bool is_zero = bw_integers_length(found->numerator) == 0;
    bwi_add_list(json, "numerator", is_zero ? 1 : found->offset, found->numerator);
    bwi_add_list(json, "denominator", 0, found->denominator);
    bwi_json_raw(json, "factors", "[");
    for (size_t i = 0; i < bw_factors_count(found->factors); i++) {
        bwi_json_raw(json, NULL, "{");
        bwi_add_list(json, "coefficients", 0, bw_factors_polynomial(found->factors, i));
        bwi_json_number(json, "multiplicity", (int64_t)bw_factors_multiplicity(found->factors, i));
        bwi_json_close(json, '}');
    }
    bwi_json_close(json, ']');
}

static void write_json(FILE *out, const parts *found)
{
    bwi_string json = {0};
    bwi_json_number(&json, "order", (int64_t)found->facts.order);
    if (found->facts.kind == BW_CONSTANT) {
        bwi_add_list(&json, "signature", 0, found->signature);
    } else {
        bwi_json_number(&json, "degree", (int64_t)found->facts.degree);
        bwi_json_raw(&json, "coefficients", "[");
        for (size_t j = 0; j <= found->facts.order; j++) {
            const bw_integers *p = bw_recurrence_coefficient(found->recurrence, j);
            bwi_add_list(&json, NULL, bw_integers_length(p) == 0, p);
        }
        bwi_json_close(&json, ']');
    }
    bwi_json_number(&json, "offset", found->offset);
    bwi_json_number(&json, "valid_from", found->valid_from);
    bwi_add_list(&json, "initial", 0, found->initial);
    if (found->facts.kind == BW_CONSTANT)
        add_generating_function(&json, found);
    bwi_add_standing(&json, found->facts);
    bwi_json_string(&json, "proof", found->proof);
    bwi_json_print(out, &json);
}

/* ---- PARI/GP code that defines a(n), and no other name ---- */

/* What differs between the kinds, in a language. */
typedef struct {
    const char *meaning, *list, *body;
} code;

static const code GP[] = {
    [BW_CONSTANT] = {"a(n) = sum(j = 1, #signature, signature[j] * a(n - j))", "signature",
                     "  my(d = #signature, start = #initial - d, r);\n"
                     "  if (d == 0, return(0));\n"
                     "  r = lift(Mod('x, 'x^d - Pol(signature, 'x))^(i - start));\n"
                     "  sum(j = 0, d - 1, polcoef(r, j, 'x) * initial[start + j + 1]);\n"},
    [BW_POLYNOMIAL] = {
        "The sum of p_j(n) * a(n - j) is 0, where p_j = Polrev(coefficients[j + 1], 'n),",
        "coefficients",
        "  my(d = #coefficients - 1, last = initial[#initial - d + 1 .. #initial], p);\n"
        "  for (m = offset + #initial, n,\n"
        "    p = [subst(Polrev(c, 'x), 'x, m) | c <- coefficients];\n"
        "    last = concat(last[^1], -sum(j = 1, d, p[j + 1] * last[d + 1 - j]) / p[1]));\n"
        "  last[d];\n"}};

static void write_gp(FILE *out, const parts *found)
{
    const code *kind = &GP[found->facts.kind];
    (void)fprintf(out,
                  "\\\\ %s for n >= %" PRId64 ".\n\\\\ Proof: %s.\na(n) =\n{\n"
                  "  my(offset = %" PRId64 ", i = n - offset);\n  my(%s = [",
                  kind->meaning, found->valid_from, found->proof, found->offset, kind->list);
    if (found->facts.kind == BW_CONSTANT)
        bwi_write_list(out, found->signature, ", ");
    else
        write_coefficients(out, found, bwi_write_list);
    (void)fputs("]);\n  my(initial = [", out);
    bwi_write_list(out, found->initial, ", ");
    (void)fprintf(out,
                  "]);\n"
                  "  if (i < 0, error(\"a(n) starts at n = \", offset));\n"
                  "  if (i < #initial, return(initial[i + 1]));\n%s}\n",
                  kind->body);
}

/* ---- Python code that defines a(n), and imports only for fractions ---- */

/* Python refuses decimal literals past 4300 digits, but not hexadecimal ones. */
enum { LONGEST_DECIMAL = 4000 };

static const code PYTHON[] = {
    [BW_CONSTANT] = {"a(n) = sum(c * a(n - j) for j, c in enumerate(SIGNATURE, 1))", "SIGNATURE",
                     "    d = len(SIGNATURE)\n"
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
                     "    return sum(u * v for u, v in zip(power, INITIAL[start:]))\n"},
    [BW_POLYNOMIAL] = {
        "The sum of COEFFICIENTS[j][k] * n**k * a(n - j) over all j and k is 0", "COEFFICIENTS",
        "    last = INITIAL[::-1][:len(COEFFICIENTS) - 1]\n"
        "    for m in range(OFFSET + len(INITIAL), n + 1):\n"
        "        p = [sum(c * m**k for k, c in enumerate(row)) for row in COEFFICIENTS]\n"
        "        term = Fraction(-sum(c * u for c, u in zip(p[1:], last)), p[0])\n"
        "        last = [term.numerator if term.denominator == 1 else term] + last[:-1]\n"
        "    return last[0]\n"}};

static bool has_fraction(const bw_integers *list)
{
    size_t whole = 0;
    while (whole < bw_integers_length(list) && bwi_is_whole(list, whole))
        whole++;
    return whole < bw_integers_length(list);
}

static void write_literal(FILE *out, const char *before, const mpz_t value, const char *after)
{
    const bool is_long = mpz_sizeinbase(value, 10) > LONGEST_DECIMAL;
    (void)gmp_fprintf(out, is_long ? "%s%#Zx%s" : "%s%Zd%s", before, value, after);
}

static void write_python_list(FILE *out, const bw_integers *list, const char *separator)
{
    for (size_t i = 0; i < bw_integers_length(list); i++) {
        (void)fputs(i == 0 ? "" : separator, out);
        write_literal(out, bwi_is_whole(list, i) ? "" : "Fraction(", bw_integers_at(list, i), "");
        if (!bwi_is_whole(list, i))
            write_literal(out, ", ", bw_integers_denominator(list, i), ")");
    }
}

static void write_python(FILE *out, const parts *found)
{
    const code *kind = &PYTHON[found->facts.kind];
    const bool is_constant = found->facts.kind == BW_CONSTANT;
    (void)fprintf(out, "# %s for n >= %" PRId64 ".\n# Proof: %s.\n%sOFFSET = %" PRId64 "\n%s = [",
                  kind->meaning, found->valid_from, found->proof,
                  !is_constant || has_fraction(found->signature) || has_fraction(found->initial)
                      ? "from fractions import Fraction\n\n"
                      : "",
                  found->offset, kind->list);
    if (is_constant)
        write_python_list(out, found->signature, ", ");
    else
        write_coefficients(out, found, write_python_list);
    (void)fputs("]\nINITIAL = [", out);
    write_python_list(out, found->initial, ", ");
    (void)fprintf(out,
                  "]\n\n\n"
                  "def a(n):\n"
                  "    i = n - OFFSET\n"
                  "    if i < 0:\n"
                  "        raise ValueError(f\"a(n) starts at n = {OFFSET}\")\n"
                  "    if i < len(INITIAL):\n"
                  "        return INITIAL[i]\n%s",
                  kind->body);
}

/* ---- LaTeX: one amsmath display. Long sums break into lines, so brackets are plain and not
 * \left, \right. ---- */

enum { TERMS_A_LINE = 4 };

static const bwi_sum_notation LATEX = {
    "", "^{", "}", "^{", "}", "\\frac{%Zd}{%Zd}", " \\\\\n  &\\quad{}"};

static void write_latex(FILE *out, const parts *found)
{
    (void)fprintf(out, "%% Proof: %s.\n\\begin{align*}\n", found->proof);
    const size_t count = bw_integers_length(found->initial);
    for (size_t i = 0; i < count; i++) {
        const bool ends_line = i + 1 == count || (i + 1) % TERMS_A_LINE == 0;
        (void)fprintf(out, "a(%" PRId64 ") %s= ", found->offset + (int64_t)i,
                      i % TERMS_A_LINE == 0 ? "&" : "");
        bwi_write_item(out, found->initial, i, true, &LATEX);
        (void)fputs(ends_line ? ", \\\\\n" : ",\\quad ", out);
    }
    write_equation(out, found, &LATEX);
    (void)fprintf(out, " \\qquad (n \\ge %" PRId64 ")", found->valid_from);
    if (found->facts.kind == BW_CONSTANT) {
        (void)fprintf(out,
                      ", \\\\\n\\sum_{n \\ge %" PRId64
                      "} a(n) x^n &= \\frac{P(x)}{Q(x)}, \\\\\nP(x) &= ",
                      found->offset);
        bwi_write_sum(out, found->numerator, BWI_RISING_POWERS, found->offset, &LATEX);
        (void)fputs(", \\\\\nQ(x) &= ", out);
        if (found->factors != NULL)
            write_factors(out, found->factors, &LATEX);
        else
            bwi_write_sum(out, found->denominator, BWI_RISING_POWERS, 0, &LATEX);
    }
    /* A comment would not show on the page. */
    if (!found->facts.is_proved)
        (void)fprintf(out, ", \\\\\n&\\text{a guess, with %zu terms left over to confirm it}",
                      found->facts.spare_terms);
    (void)fputs(".\n\\end{align*}\n", out);
}

/* ---- The lines of an entry, in the internal format of the OEIS ---- */

enum { DATA_LINE_WIDTH = 70 };

static const char DATA_TAGS[] = "STU";

/* Each line takes as many terms as fit, and at least one. */
static void write_data(FILE *out, const bw_integers *terms)
{
    size_t next = 0;
    BWI_SCOPED(bwi_string_clear) bwi_string term = {0};
    const size_t count = bw_integers_length(terms);
    for (const char *tag = DATA_TAGS; *tag != '\0' && next < count; tag++) {
        (void)fprintf(out, "%%%c ", *tag);
        for (size_t width = 0; next < count; next++) {
            bwi_set_item_text(&term, terms, next);
            const size_t more = term.length + 1;
            if (width > 0 && width + more > DATA_LINE_WIDTH)
                break;
            (void)fprintf(out, "%s%s", width == 0 ? "" : ",", term.text);
            width += more;
        }
        (void)fputs(tag[1] == '\0' || next == count ? "\n" : ",\n", out);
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

static void write_oeis(FILE *out, const parts *found)
{
    write_data(out, found->terms);
    const char *formula = found->facts.is_proved ? "%F " : "%F Conjecture: ";
    if (!found->facts.is_proved) {
        (void)fprintf(out,
                      "%%C The recurrence is a guess, and %zu of the %zu terms were left over to "
                      "confirm it.\n",
                      found->facts.spare_terms, found->facts.known_terms);
    } else if (found->facts.kind == BW_CONSTANT && found->facts.order > 0) {
        (void)fprintf(out,
                      "%%H <a href=\"/index/Rec#order_%02zu\">Index entries for linear recurrences "
                      "with constant coefficients</a>, signature (",
                      bw_integers_length(found->signature));
        bwi_write_list(out, found->signature, ",");
        (void)fputs(").\n", out);
    }
    if (found->facts.kind == BW_CONSTANT) {
        (void)fprintf(out, "%sG.f.: ", formula);
        write_generating_function(out, found);
        (void)fputs(".\n", out);
    }
    (void)fputs(formula, out);
    write_equation(out, found, &BWI_PLAIN);
    (void)fprintf(out, " for n >= %" PRId64 ".\n%%O %" PRId64 ",%zu\n", found->valid_from,
                  found->offset, first_large_position(found->terms, found->initial));
}

/* ---- Any format ---- */

void bwi_write_recurrence(FILE *out, const bwi_study *study, bwi_format format)
{
    static void (*const WRITERS[])(FILE *, const parts *) = {
        [BWI_FORMAT_TEXT] = write_text,   [BWI_FORMAT_JSON] = write_json,
        [BWI_FORMAT_GP] = write_gp,       [BWI_FORMAT_PYTHON] = write_python,
        [BWI_FORMAT_LATEX] = write_latex, [BWI_FORMAT_OEIS] = write_oeis};
    const bw_recurrence *recurrence = study->recurrence;
    WRITERS[format](out, &(parts){.recurrence = recurrence,
                                  .facts = study->facts,
                                  .offset = study->offset,
                                  .valid_from = bw_recurrence_valid_from(recurrence),
                                  .signature = bw_recurrence_signature(recurrence),
                                  .initial = bw_recurrence_initial(recurrence),
                                  .numerator = bw_recurrence_numerator(recurrence),
                                  .denominator = bw_recurrence_denominator(recurrence),
                                  .proof = bw_recurrence_proof(recurrence),
                                  .factors = study->factors,
                                  .terms = study->terms});
}
