/* A figure: as much of a natural number as a picture can show. */
#ifndef BW_APP_COMMANDS_PICTURE_FIGURE_H
#define BW_APP_COMMANDS_PICTURE_FIGURE_H

#include <stdio.h>

#include "app/commands/picture/picture.h"

/* The number is `head` followed by `dropped` more digits. The head has at most 15 digits, so it is
 * exact; it is INFINITY for the valuation of zero. All zeros is 0. */
typedef struct {
    double head;
    uint64_t dropped;
} picture_figure;

typedef struct {
    char text[64];
} picture_label;

/* A bw_sink_fn that appends digits to a figure. */
bool picture_figure_append(void *figure, const char *text, size_t length);
picture_figure picture_figure_of(const mpz_t value);

bool picture_figure_is_less(picture_figure a, picture_figure b);
/* The figure divided by 10^exponent. */
double picture_figure_in_units(picture_figure figure, uint64_t exponent);

/* All of a figure of up to `most` <= 15 digits. Otherwise "~1.23e45", cut to `kept` <= 15 digits.
 */
picture_label picture_figure_label(picture_figure figure, int most, int kept);

/* All of up to 24 digits, and otherwise their two ends. */
picture_label picture_ends_label(const char *digits, size_t length);
picture_label picture_number_label(const mpz_t value);

/* What the numbers are: "count", "count modulo 7". */
picture_label picture_caption(const picture_style *style);

#endif
