/* What the pictures of a table and of a range share. */
#ifndef BW_APP_COMMANDS_PICTURE_PICTURE_H
#define BW_APP_COMMANDS_PICTURE_PICTURE_H

#include "app/commands/command.h"
#include "text/answer/solver.h"
#include "text/arguments/request.h"

#include <stdio.h>

/* ---- A figure is as much of a number as a picture can show ---- */

/* The number is about head * 10^exponent. The head is an integer of at most 15 digits, so it is
 * exact; it is INFINITY for the valuation of zero. Only what is written as a fraction or a decimal
 * has an exponent below 0. All zeros is 0. */
typedef struct {
    double head;
    int64_t exponent;
} picture_figure;

typedef struct {
    char text[128];
} picture_label;

picture_label picture_label_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Takes a number's text piece by piece. It starts as zeros. */
typedef struct {
    picture_figure parts[2]; /* the numerator, and any denominator */
    bool is_negative, has_point, has_bar;
} picture_reading;

/* A bw_sink_fn whose data is a reading. */
bool picture_read(void *reading, const char *text, size_t length);
picture_figure picture_figure_of(const picture_reading *reading);

/* All of an integer of up to `most` digits, or else "~1.23e45", cut to `kept`. Neither is over 12.
 */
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
    picture_figure least, most; /* of the magnitudes that are not 0 */
} picture_scale;

/* Then it has 0 among its figures, with a logarithmic scale on either side. */
static inline bool picture_scale_is_mirrored(const picture_scale *scale)
{
    return scale->is_logarithmic && scale->low.head < 0;
}

typedef struct {
    double place;
    picture_label label;
} picture_tick;

enum { PICTURE_MOST_TICKS = 16 };

/* No scale has room for an infinite figure, nor a logarithmic one for 0 until it is mirrored. */
bool picture_scale_takes(const picture_scale *scale, picture_figure figure);
void picture_scale_include(picture_scale *scale, picture_figure figure);

/* For a figure within the scale; a half if the scale is a single point. */
double picture_scale_place(const picture_scale *scale, picture_figure figure);

/* Gives how many it wrote: with at most `gaps` < PICTURE_MOST_TICKS gaps between them. */
size_t picture_scale_ticks(picture_tick *ticks, const picture_scale *scale, int gaps);

/* The least of 1, 2, 5, 10, 20, ... that is at least `least`. */
double picture_round_step(double least);

/* ---- SVG ----
 * What the heat map and the plot share. Lengths are pixels, and y grows downwards. */

/* The margin, a line of text, the width of a digit, and the length of a tick. */
enum { SVG_MARGIN = 20, SVG_LINE = 20, SVG_DIGIT = 8, SVG_TICK = 5 };
/* Where the space under the title starts. */
enum { SVG_TOP = 48 };

#define SVG_INK "#222222"
#define SVG_FRAME "#777777"
#define SVG_GRID "#e4e4e4"
#define SVG_CURVE "#286eac"

typedef enum { SVG_LEFT, SVG_CENTRE, SVG_RIGHT } svg_anchor;

typedef struct {
    double x, y, width, height;
} svg_box;

/* Escapes the title's words, which are not our own. The caller ends with "</svg>". */
void svg_open(FILE *out, double width, double height, const char *const *words);

/* Users' text, cut to `most` characters. */
void svg_write_escaped(FILE *out, bwi_span text, size_t most);

/* Text whose middle is at height y; and text that reads upwards, centred on x, y. */
void svg_text(FILE *out, double x, double y, svg_anchor anchor, const char *text);
void svg_upright_text(FILE *out, double x, double y, const char *text);

void svg_line(FILE *out, double x, double y, double dx, double dy, const char *colour);
/* With a frame. The fill may be "none". */
void svg_rectangle(FILE *out, svg_box box, const char *fill);

/* ---- The pictures ----
 * Pictures of the solver's row, on the run's output. Each is gathered first and drawn whole, so a
 * failure draws nothing. */

/* Its range, along that field. Memory is bounded, however many terms there are. */
bw_status picture_plot(const cli_run *run, bwi_solver *solver, size_t field);

/* In rising order of what a picture should show first. */
typedef enum { PICTURE_FREE, PICTURE_BLOCKED, PICTURE_ATTACKED, PICTURE_HORSE } picture_mark;
enum { PICTURE_MARKS = PICTURE_HORSE + 1 };

typedef struct {
    const char *symbol;
    const char *meaning;
    const char *terminal_colour; /* parameters of an ANSI escape */
    const char *fill;
} picture_mark_look;

extern const picture_mark_look PICTURE_MARK_LOOKS[PICTURE_MARKS];

typedef struct {
    picture_figure figure;
    size_t text_end; /* its text starts where that of the cell before ends */
    picture_mark mark;
} picture_cell;

/* The cells of its table, gathered so that they can be measured before they are drawn. */
typedef struct {
    const cli_run *run;
    picture_cell *cells; /* row by row */
    size_t count, capacity, columns, rows;
    int64_t first_x, first_y; /* as the user counts */
    bwi_string text; /* shortened for a terminal; in SVG, only of what is short and no integer */
    picture_reading reading; /* of the cell in hand */
    size_t checked_bytes;    /* its size when memory was last asked about */
    bool has_mark[PICTURE_MARKS];
    bool is_shortened; /* some text is */
} picture_grid;

/* The grid starts as zeros, with its run set. */
bw_status picture_grid_gather(picture_grid *grid, bwi_solver *solver);
void picture_grid_clear(picture_grid *grid);

bwi_span picture_cell_text(const picture_grid *grid, size_t index);
/* For SVG: the text if there is one of up to `most` characters, or else the figure's label. */
picture_label picture_cell_label(const picture_grid *grid, size_t index, int most, int kept);

/* A board's as text, or in SVG; and a graph's in SVG. */
void picture_table(const picture_grid *grid);
void picture_heat_map(const picture_grid *grid);
void picture_vertices(const picture_grid *grid);

#endif
