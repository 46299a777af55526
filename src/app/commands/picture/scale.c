#include "app/commands/picture/picture.h"

/* ---- Figures and labels ---- */

static const double FULL_HEAD = 1e14; /* the least head of 15 digits */
enum { UNCUT_DIGITS = 24, END_DIGITS = 8 };

/* A quotient of two heads is good to about 14 digits, and keeps one fewer. */
enum { QUOTIENT_DIGITS = 13 };

static int64_t digits_in(double head)
{
    return (int64_t)floor(log10(head)) + 1;
}

bool picture_read(void *reading, const char *text, size_t length)
{
    picture_reading *r = reading;
    for (const char *at = text, *end = text + length; at < end; at++) {
        picture_figure *part = &r->parts[r->has_bar];
        if (bwi_is_digit(*at) && part->head < FULL_HEAD) {
            part->head = 10 * part->head + (*at - '0');
            part->exponent -= r->has_point;
        } else if (bwi_is_digit(*at)) {
            const char *next = bwi_span_skip_digits((bwi_span){at, end});
            part->exponent += r->has_point ? 0 : next - at;
            at = next - 1;
        } else {
            r->is_negative |= *at == '-';
            r->has_point |= *at == '.';
            r->has_bar |= *at == '/';
            part->head = bwi_is_letter(*at) ? INFINITY : part->head;
        }
    }
    return true;
}

picture_figure picture_figure_of(const picture_reading *reading)
{
    picture_figure figure = reading->parts[0];
    if (figure.head == 0)
        return (picture_figure){0, 0};
    if (reading->has_bar) {
        const double quotient = figure.head / reading->parts[1].head;
        const int64_t shift = QUOTIENT_DIGITS - digits_in(quotient);
        figure.head = round(quotient * pow(10, (double)shift));
        figure.exponent -= reading->parts[1].exponent + shift;
    }
    figure.head *= reading->is_negative ? -1 : 1;
    return figure;
}

/* The figure divided by 10^exponent. */
static double in_units(picture_figure figure, int64_t exponent)
{
    return figure.head == 0 ? 0 : figure.head * pow(10, (double)(figure.exponent - exponent));
}

/* In the finer units, where nothing rounds to 0. */
static bool is_less(picture_figure a, picture_figure b)
{
    const int64_t units = FLINT_MIN(a.exponent, b.exponent);
    return in_units(a, units) < in_units(b, units);
}

static picture_figure negated(picture_figure figure)
{
    return (picture_figure){-figure.head, figure.exponent};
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

/* "-1.23e45", by the figure's first digits. */
static picture_label scientific(picture_figure figure, int kept)
{
    const picture_label head = picture_label_of("%.0f", fabs(figure.head));
    const int length = (int)strlen(head.text);
    return picture_label_of("%s%c%s%.*se%" PRId64, figure.head < 0 ? "-" : "", head.text[0],
                            kept > 1 && length > 1 ? "." : "", kept - 1, head.text + 1,
                            figure.exponent + length - 1);
}

picture_label picture_figure_label(picture_figure figure, int most, int kept)
{
    if (isinf(figure.head) || (figure.exponent == 0 && fabs(figure.head) < pow(10, most)))
        return picture_label_of("%.0f", figure.head);
    return picture_label_of("~%s", scientific(figure, kept).text);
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
    static const char *const PHRASES[] = {[BW_FORM_EXACT] = "@, on a logarithmic scale",
                                          [BW_FORM_RESIDUE] = "@ modulo #",
                                          [BW_FORM_DIGITS] = "number of digits in the @",
                                          [BW_FORM_LEADING] = "leading digits of the @ (up to #)",
                                          [BW_FORM_TRAILING] = "trailing digits of the @ (up to #)",
                                          [BW_FORM_VALUATION] = "exponent of # in the @",
                                          [BW_FORM_DECIMAL] = "@, rounded to # places"};
    BWI_SCOPED(bwi_string_clear) bwi_string words = {0};
    bwi_word_form(&words, PHRASES[request->form], request,
                  picture_number_label(request->parameter).text);
    return picture_label_of("%s", words.text);
}

/* ---- Scales ---- */

/* A tick is written out up to so many digits, or more if it is the only one, or if an exponent
 * would save too few zeros. */
enum { WHOLE_DIGITS = 5, LONE_DIGITS = 12, ZEROS_SAVED = 3 };

/* Where a logarithmic scale changes its kind of ticks. */
static const double FEW_DECADES = 0.7;
static const double MANY_DECADES = 2.5;

/* On a mirrored scale, the least magnitude stands this share of all the decades away from 0. */
static const double ZERO_GAP = 0.15;

bool picture_scale_takes(const picture_scale *scale, picture_figure figure)
{
    return !isinf(figure.head) &&
           (figure.head != 0 || !scale->is_logarithmic || picture_scale_is_mirrored(scale));
}

static void widen(picture_figure *low, picture_figure *high, picture_figure figure, bool is_first)
{
    if (is_first || is_less(figure, *low))
        *low = figure;
    if (is_first || is_less(*high, figure))
        *high = figure;
}

void picture_scale_include(picture_scale *scale, picture_figure figure)
{
    if (!picture_scale_takes(scale, figure)) {
        scale->has_zero = true;
        return;
    }
    widen(&scale->low, &scale->high, figure, !scale->has_figures);
    if (figure.head != 0)
        widen(&scale->least, &scale->most, figure.head < 0 ? negated(figure) : figure,
              scale->most.head == 0);
    scale->has_figures = true;
}

/* Of a figure that is not 0, from the units of the greatest magnitude, so that nothing overflows.
 */
static double decades_of(const picture_scale *scale, picture_figure figure)
{
    return log10(fabs(figure.head)) + (double)(figure.exponent - scale->most.exponent);
}

static double height_of(const picture_scale *scale, picture_figure figure)
{
    if (!scale->is_logarithmic || figure.head == 0)
        return in_units(figure, scale->most.exponent);
    if (!picture_scale_is_mirrored(scale))
        return decades_of(scale, figure);
    const double least = decades_of(scale, scale->least);
    const double gap = ZERO_GAP * fmax(1, decades_of(scale, scale->most) - least);
    return copysign(gap + decades_of(scale, figure) - least, figure.head);
}

double picture_scale_place(const picture_scale *scale, picture_figure figure)
{
    const double low = height_of(scale, scale->low);
    const double high = height_of(scale, scale->high);
    const double span = (picture_scale_is_mirrored(scale) ? fmax(0, high) : high) - low;
    return span > 0 ? (height_of(scale, figure) - low) / span : 0.5;
}

double picture_round_step(double least)
{
    double power = 1;
    while (5 * power < least)
        power *= 10;
    return power >= least ? power : 2 * power >= least ? 2 * power : 5 * power;
}

/* A round number, exactly: "2500", "-0.25", "2.5e9". */
static picture_label round_label(picture_figure figure)
{
    if (figure.head == 0)
        return (picture_label){"0"};
    const picture_label digits = picture_label_of("%.0f", fabs(figure.head));
    int length = (int)strlen(digits.text);
    const int64_t exponent = figure.exponent + length - 1;
    while (digits.text[length - 1] == '0')
        length--;
    if (exponent < -ZEROS_SAVED || (exponent >= WHOLE_DIGITS && exponent >= length + ZEROS_SAVED))
        return scientific(figure, length);
    const char *sign = figure.head < 0 ? "-" : "";
    const int whole = (int)exponent + 1;
    if (whole >= length)
        return picture_label_of("%s%.*s%.*s", sign, length, digits.text, whole - length, "0000");
    if (whole > 0)
        return picture_label_of("%s%.*s.%.*s", sign, whole, digits.text, length - whole,
                                digits.text + whole);
    return picture_label_of("%s0.%.*s%.*s", sign, -whole, "0000", length, digits.text);
}

/* At the multiples of a round step: of the figures in some units, or of their exponents. */
static size_t even_marks(picture_figure *marks, double low, double high, int gaps, int64_t units,
                         bool by_decades)
{
    const double step = picture_round_step((high - low) / gaps);
    size_t count = 0;
    for (; count < PICTURE_MOST_TICKS; count++) {
        const double value = (ceil(low / step) + (double)count) * step;
        if (value > high)
            break;
        marks[count] =
            by_decades ? (picture_figure){1, (int64_t)value} : (picture_figure){value, units};
    }
    return count;
}

/* At 1, 2 and 5 times each power of ten. */
static size_t uneven_marks(picture_figure *marks, double low, double high, int64_t units)
{
    size_t count = 0;
    double value = picture_round_step(low);
    while (value <= high && count < PICTURE_MOST_TICKS) {
        marks[count++] = (picture_figure){value, units};
        value = picture_round_step(value + 1);
    }
    return count;
}

/* Round figures from the least magnitude to the greatest. */
static size_t logarithmic_marks(picture_figure *marks, const picture_scale *scale, int gaps)
{
    const double low = decades_of(scale, scale->least), high = decades_of(scale, scale->most);
    int64_t units = scale->most.exponent;
    if (high - low >= MANY_DECADES)
        return even_marks(marks, low + (double)units, high + (double)units, gaps, units, true);
    units = FLINT_MIN(units, scale->least.exponent < 0 ? scale->least.exponent : units);
    const double least = in_units(scale->least, units), most = in_units(scale->most, units);
    return high - low >= FEW_DECADES ? uneven_marks(marks, least, most, units)
                                     : even_marks(marks, least, most, gaps, units, false);
}

static picture_tick tick_at(const picture_scale *scale, picture_figure figure)
{
    return (picture_tick){picture_scale_place(scale, figure), round_label(figure)};
}

/* Every mark on both sides of 0, where that is on the scale and clear of the tick before. */
static size_t mirrored_ticks(picture_tick *ticks, const picture_scale *scale, int gaps)
{
    picture_figure marks[PICTURE_MOST_TICKS];
    const size_t mark_count =
        logarithmic_marks(marks, scale, scale->high.head > 0 ? (gaps + 1) / 2 : gaps);
    size_t count = 0;
    ticks[count++] = tick_at(scale, (picture_figure){0, 0});
    for (int side = 0; side < 2; side++) {
        double last = ticks[0].place;
        for (size_t i = 0; i < mark_count && count < PICTURE_MOST_TICKS; i++) {
            const picture_tick tick = tick_at(scale, side == 0 ? marks[i] : negated(marks[i]));
            if (tick.place < 0 || tick.place > 1 || fabs(tick.place - last) * 2 * gaps < 1)
                continue;
            ticks[count++] = tick;
            last = tick.place;
        }
    }
    return count;
}

size_t picture_scale_ticks(picture_tick *ticks, const picture_scale *scale, int gaps)
{
    if (!scale->has_figures)
        return 0;
    if (picture_scale_is_mirrored(scale))
        return mirrored_ticks(ticks, scale, gaps);
    if (!is_less(scale->low, scale->high)) {
        ticks[0] =
            (picture_tick){0.5, picture_figure_label(scale->high, LONE_DIGITS, WHOLE_DIGITS)};
        return 1;
    }
    picture_figure marks[PICTURE_MOST_TICKS];
    const int64_t units = scale->most.exponent;
    const size_t count = scale->is_logarithmic
                             ? logarithmic_marks(marks, scale, gaps)
                             : even_marks(marks, in_units(scale->low, units),
                                          in_units(scale->high, units), gaps, units, false);
    for (size_t i = 0; i < count; i++)
        ticks[i] = tick_at(scale, marks[i]);
    return count;
}
