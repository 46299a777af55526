/* A scale places figures between 0 and 1, and has ticks at round numbers. */
#ifndef BW_APP_COMMANDS_PICTURE_SCALE_H
#define BW_APP_COMMANDS_PICTURE_SCALE_H

#include "app/commands/picture/figure.h"

/* Starts as zeros, with its kind set, and grows to hold figures. */
typedef struct {
    bool is_logarithmic;
    bool has_figures;
    picture_figure low, high;
} picture_scale;

typedef struct {
    double place;
    picture_label label;
} picture_tick;

enum { PICTURE_MOST_TICKS = 16 };

/* No scale has room for an infinite figure, nor a logarithmic one for 0. */
bool picture_scale_takes(const picture_scale *scale, picture_figure figure);
/* Ignores a figure that it does not take. */
void picture_scale_include(picture_scale *scale, picture_figure figure);

/* For a figure within the scale; a half if the scale is a single point. */
double picture_scale_place(const picture_scale *scale, picture_figure figure);

/* Gives how many it wrote: with at most `gaps` < PICTURE_MOST_TICKS gaps between them. */
size_t picture_scale_ticks(picture_tick *ticks, const picture_scale *scale, int gaps);

/* The least of 1, 2, 5, 10, 20, ... that is at least `least`. */
double picture_round_step(double least);

#endif
