#include "app/commands/picture/picture.h"

/* ---- Figures and labels ---- */

static const double FULL_HEAD = 1e14; /* the least head of 15 digits */
enum { UNCUT_DIGITS = 24, END_DIGITS = 8 };

bool picture_figure_append(void *figure, const char *text, size_t length)
{
    picture_figure *f = figure;
    size_t i = 0;
    for (; i < length && f->head < FULL_HEAD; i++)
        f->head = text[i] >= '0' && text[i] <= '9' ? 10 * f->head + (text[i] - '0') : INFINITY;
    f->dropped = isinf(f->head) ? 0 : f->dropped + (length - i);
    return true;
}

static bool is_less(picture_figure a, picture_figure b)
{
    return a.dropped != b.dropped ? a.dropped < b.dropped : a.head < b.head;
}

/* The figure divided by 10^exponent. */
static double in_units(picture_figure figure, uint64_t exponent)
{
    return figure.head == 0 ? 0 : figure.head * pow(10, (double)figure.dropped - (double)exponent);
}

picture_label picture_label_of(const char *format, ...)
{
    picture_label label;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

picture_label picture_figure_label(picture_figure figure, int most, int kept)
{
    const picture_label head = picture_label_of("%.0f", figure.head);
    const int length = (int)strlen(head.text);
    if (isinf(figure.head) || (length <= most && figure.dropped == 0))
        return head;
    return picture_label_of("~%c%s%.*se%" PRIu64, head.text[0], kept > 1 ? "." : "", kept - 1,
                            head.text + 1, figure.dropped + (uint64_t)length - 1);
}

picture_label picture_ends_label(const char *digits, size_t length)
{
    if (length <= UNCUT_DIGITS)
        return picture_label_of("%.*s", (int)length, digits);
    return picture_label_of("%.*s...%.*s", END_DIGITS, digits, END_DIGITS,
                            digits + length - END_DIGITS);
}

picture_label picture_number_label(const mpz_t value)
{
    BWI_SCOPED(bwi_string_clear) bwi_string digits = {0};
    bwi_string_add_mpz(&digits, value, 10);
    return picture_ends_label(digits.text, digits.length);
}

picture_label picture_caption(const bwi_request *request)
{
    static const char *const WORDS[][2] = {
        [BW_FORM_EXACT] = {"count, on a logarithmic scale", ""},
        [BW_FORM_RESIDUE] = {"count modulo ", ""},
        [BW_FORM_DIGITS] = {"number of digits in the count", ""},
        [BW_FORM_LEADING] = {"leading digits of the count (up to ", ")"},
        [BW_FORM_TRAILING] = {"trailing digits of the count (up to ", ")"},
        [BW_FORM_VALUATION] = {"exponent of ", " in the count"},
    };
    mpz_srcptr parameter = request->parameter;
    return picture_label_of("%s%s%s", WORDS[request->form][0],
                            mpz_sgn(parameter) == 0 ? "" : picture_number_label(parameter).text,
                            WORDS[request->form][1]);
}

/* ---- Scales ---- */

/* A tick is written out up to so many digits, or more if it is the only one, or if an exponent
 * would save too few zeros. */
enum { WHOLE_DIGITS = 5, LONE_DIGITS = 12, ZEROS_SAVED = 3 };

/* Where a logarithmic scale changes its kind of ticks. */
static const double FEW_DECADES = 0.7;
static const double MANY_DECADES = 2.5;

bool picture_scale_takes(const picture_scale *scale, picture_figure figure)
{
    return !isinf(figure.head) && (figure.head > 0 || !scale->is_logarithmic);
}

void picture_scale_include(picture_scale *scale, picture_figure figure)
{
    if (!picture_scale_takes(scale, figure)) {
        scale->has_zero = true;
        return;
    }
    if (!scale->has_figures || is_less(figure, scale->low))
        scale->low = figure;
    if (!scale->has_figures || is_less(scale->high, figure))
        scale->high = figure;
    scale->has_figures = true;
}

/* Measured in the units of the highest figure's head, so that nothing overflows. */
static double height_of(const picture_scale *scale, picture_figure figure)
{
    if (scale->is_logarithmic)
        return log10(figure.head) + ((double)figure.dropped - (double)scale->high.dropped);
    return in_units(figure, scale->high.dropped);
}

double picture_scale_place(const picture_scale *scale, picture_figure figure)
{
    const double low = height_of(scale, scale->low);
    const double span = height_of(scale, scale->high) - low;
    return span > 0 ? (height_of(scale, figure) - low) / span : 0.5;
}

double picture_round_step(double least)
{
    double power = 1;
    while (5 * power < least)
        power *= 10;
    return power >= least ? power : 2 * power >= least ? 2 * power : 5 * power;
}

/* A round number, exactly: "2500", "2.5e9". */
static picture_tick tick_at(const picture_scale *scale, picture_figure figure)
{
    const picture_label digits = picture_label_of("%.0f", figure.head);
    int length = (int)strlen(digits.text);
    const double exponent = (double)figure.dropped + length - 1;
    picture_tick tick = {.place = picture_scale_place(scale, figure)};
    while (length > 1 && digits.text[length - 1] == '0')
        length--;
    if (figure.head == 0)
        tick.label = digits;
    else if (exponent < WHOLE_DIGITS || exponent < length + ZEROS_SAVED)
        tick.label =
            picture_label_of("%.*s%.*s", length, digits.text, (int)exponent + 1 - length, "0000");
    else
        tick.label = picture_label_of("%c%s%.*se%.0f", digits.text[0], length > 1 ? "." : "",
                                      length - 1, digits.text + 1, exponent);
    return tick;
}

/* At the multiples of a round step: of the figures in some units, or of their exponents. */
static size_t even_ticks(picture_tick *ticks, const picture_scale *scale, int gaps, bool by_decades)
{
    const uint64_t units = scale->high.dropped;
    const double low =
        by_decades ? height_of(scale, scale->low) + (double)units : in_units(scale->low, units);
    const double high =
        by_decades ? height_of(scale, scale->high) + (double)units : scale->high.head;
    const double step = picture_round_step((high - low) / gaps);
    size_t count = 0;
    for (; count < PICTURE_MOST_TICKS; count++) {
        const double value = (ceil(low / step) + (double)count) * step;
        if (value > high)
            break;
        ticks[count] = tick_at(scale, by_decades ? (picture_figure){1, (uint64_t)value}
                                                 : (picture_figure){value, units});
    }
    return count;
}

/* At 1, 2 and 5 times each power of ten. */
static size_t uneven_ticks(picture_tick *ticks, const picture_scale *scale)
{
    const uint64_t units = scale->high.dropped;
    size_t count = 0;
    double value = picture_round_step(in_units(scale->low, units));
    while (value <= scale->high.head && count < PICTURE_MOST_TICKS) {
        ticks[count++] = tick_at(scale, (picture_figure){value, units});
        value = picture_round_step(value + 1);
    }
    return count;
}

size_t picture_scale_ticks(picture_tick *ticks, const picture_scale *scale, int gaps)
{
    if (!scale->has_figures)
        return 0;
    if (!is_less(scale->low, scale->high)) {
        ticks[0] =
            (picture_tick){0.5, picture_figure_label(scale->high, LONE_DIGITS, WHOLE_DIGITS)};
        return 1;
    }
    const double decades =
        scale->is_logarithmic ? height_of(scale, scale->high) - height_of(scale, scale->low) : 0;
    if (decades >= FEW_DECADES && decades < MANY_DECADES)
        return uneven_ticks(ticks, scale);
    return even_ticks(ticks, scale, gaps, decades >= MANY_DECADES);
}
