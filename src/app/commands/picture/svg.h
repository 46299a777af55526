/* What the heat map and the plot share. Lengths are pixels, and y grows downwards. */
#ifndef BW_APP_COMMANDS_PICTURE_SVG_H
#define BW_APP_COMMANDS_PICTURE_SVG_H

#include <stdio.h>

/* The margin, a line of text, the width of a digit, and the length of a tick. */
enum { SVG_MARGIN = 20, SVG_LINE = 20, SVG_DIGIT = 8, SVG_TICK = 5 };
/* Where the space under the title starts. */
enum { SVG_TOP = 48 };

#define SVG_INK "#222222"
#define SVG_FRAME "#777777"

typedef enum { SVG_LEFT, SVG_CENTRE, SVG_RIGHT } svg_anchor;

typedef struct {
    double x, y, width, height;
} svg_box;

/* Escapes the title's words, the only text that is not our own. The caller ends with "</svg>". */
void svg_open(FILE *out, double width, double height, const char *const *words);

/* Text whose middle is at height y; and text that reads upwards, centred on x, y. */
void svg_text(FILE *out, double x, double y, svg_anchor anchor, const char *text);
void svg_upright_text(FILE *out, double x, double y, const char *text);

void svg_line(FILE *out, double x, double y, double dx, double dy, const char *colour);
/* With a frame. The fill may be "none". */
void svg_rectangle(FILE *out, svg_box box, const char *fill);

#endif
