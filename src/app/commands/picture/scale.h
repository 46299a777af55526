/* Numbers as pictures show them: cut to figures, put into labels, and placed on scales. */
#ifndef BW_APP_COMMANDS_PICTURE_SCALE_H
#define BW_APP_COMMANDS_PICTURE_SCALE_H

#include "text/arguments/request.h"

/* ---- A figure is as much of a natural number as a picture can show ---- */

/* The number is `head` followed by `dropped` more digits. The head has at most 15 digits, so it is
 * exact; it is INFINITY for the valuation of zero. All zeros is 0. */
typedef struct {
    double head;
    uint64_t dropped;
} picture_figure;

typedef struct {
    char text[128];
} picture_label;

picture_label picture_label_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A bw_sink_fn that appends digits to a figure. */
bool picture_figure_append(void *figure, const char *text, size_t length);

/* All of a figure of up to `most` digits, or else "~1.23e45", cut to `kept`. Neither is over 15. */
picture_label picture_figure_label(picture_figure figure, int most, int kept);

/* All of up to 24 digits, and otherwise their two ends. */
picture_label picture_ends_label(const char *digits, size_t length);
picture_label picture_number_label(const mpz_t value);

/* What the numbers are: "count modulo 7". Only exact counts go on a logarithmic scale. */
picture_label picture_caption(const bwi_request *request);

/* ---- A scale places figures between 0 and 1, and has ticks at round numbers ---- */

/* Starts as zeros, with its kind set, and grows to hold figures. */
typedef struct {
    bool is_logarithmic;
    bool has_figures;
    bool has_zero; /* it was given a zero count that it has no room for */
    picture_figure low, high;
} picture_scale;

typedef struct {
    double place;
    picture_label label;
} picture_tick;

enum { PICTURE_MOST_TICKS = 16 };

/* No scale has room for an infinite figure, nor a logarithmic one for 0. */
bool picture_scale_takes(const picture_scale *scale, picture_figure figure);
void picture_scale_include(picture_scale *scale, picture_figure figure);

/* For a figure within the scale; a half if the scale is a single point. */
double picture_scale_place(const picture_scale *scale, picture_figure figure);

/* Gives how many it wrote: with at most `gaps` < PICTURE_MOST_TICKS gaps between them. */
size_t picture_scale_ticks(picture_tick *ticks, const picture_scale *scale, int gaps);

/* The least of 1, 2, 5, 10, 20, ... that is at least `least`. */
double picture_round_step(double least);

#endif
