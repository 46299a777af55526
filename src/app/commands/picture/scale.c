#include "app/commands/picture/scale.h"

#include <math.h>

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
    if (!picture_scale_takes(scale, figure))
        return;
    if (!scale->has_figures || picture_figure_is_less(figure, scale->low))
        scale->low = figure;
    if (!scale->has_figures || picture_figure_is_less(scale->high, figure))
        scale->high = figure;
    scale->has_figures = true;
}

/* Measured in the units of the highest figure's head, so that nothing overflows. */
static double height_of(const picture_scale *scale, picture_figure figure)
{
    if (scale->is_logarithmic)
        return log10(figure.head) + ((double)figure.dropped - (double)scale->high.dropped);
    return picture_figure_in_units(figure, scale->high.dropped);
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
    picture_label digits;
    int length = snprintf(digits.text, sizeof digits.text, "%.0f", figure.head);
    const double exponent = (double)figure.dropped + length - 1;
    picture_tick tick = {.place = picture_scale_place(scale, figure)};
    while (length > 1 && digits.text[length - 1] == '0')
        length--;
    if (figure.head == 0)
        tick.label = digits;
    else if (exponent < WHOLE_DIGITS || exponent < length + ZEROS_SAVED)
        (void)snprintf(tick.label.text, sizeof tick.label.text, "%.*s%.*s", length, digits.text,
                       (int)exponent + 1 - length, "0000");
    else
        (void)snprintf(tick.label.text, sizeof tick.label.text, "%c%s%.*se%.0f", digits.text[0],
                       length > 1 ? "." : "", length - 1, digits.text + 1, exponent);
    return tick;
}

/* At the multiples of a round step: of the figures in some units, or of their exponents. */
static size_t even_ticks(picture_tick *ticks, const picture_scale *scale, int gaps, bool by_decades)
{
    const uint64_t units = scale->high.dropped;
    const double low = by_decades ? height_of(scale, scale->low) + (double)units
                                  : picture_figure_in_units(scale->low, units);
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
    double value = picture_round_step(picture_figure_in_units(scale->low, units));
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
    if (!picture_figure_is_less(scale->low, scale->high)) {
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
