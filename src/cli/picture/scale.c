#include "cli/picture/scale.h"

#include <math.h>

/* Ticks are written out up to this many digits. Figures of fewer decades get ordinary ticks. */
enum { WHOLE_DIGITS = 6, LEAST_DECADES = 2 };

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
    if (figure.head == 0 || exponent < WHOLE_DIGITS || exponent < length + 3)
        (void)snprintf(tick.label.text, sizeof tick.label.text, "%.0f",
                       picture_figure_in_units(figure, 0));
    else
        (void)snprintf(tick.label.text, sizeof tick.label.text, "%c%s%.*se%.0f", digits.text[0],
                       length > 1 ? "." : "", length - 1, digits.text + 1, exponent);
    return tick;
}

size_t picture_scale_ticks(picture_tick *ticks, const picture_scale *scale, int gaps)
{
    if (!scale->has_figures)
        return 0;
    const uint64_t units = scale->high.dropped;
    double low = height_of(scale, scale->low);
    double high = height_of(scale, scale->high);
    const bool by_decades = scale->is_logarithmic && high - low >= LEAST_DECADES;
    if (by_decades) {
        low += (double)units;
        high += (double)units;
    } else {
        low = picture_figure_in_units(scale->low, units);
        high = scale->high.head;
    }
    const double step = picture_round_step((high - low) / gaps);
    const double first = ceil(low / step);
    size_t count = 0;
    for (; low < high && (first + (double)count) * step <= high && count < PICTURE_MOST_TICKS;
         count++) {
        const double value = (first + (double)count) * step;
        ticks[count] = tick_at(scale, by_decades ? (picture_figure){1, (uint64_t)value}
                                                 : (picture_figure){value, units});
    }
    if (count == 0)
        ticks[count++] = (picture_tick){picture_scale_place(scale, scale->high),
                                        picture_figure_label(scale->high, 15, 6)};
    return count;
}
