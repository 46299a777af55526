/* Lists of terms or coefficients, from an argument or a file. */
#ifndef BW_TEXT_TERMS_LIST_H
#define BW_TEXT_TERMS_LIST_H

#include "text/input/lines.h"
#include "text/value.h"

typedef struct {
    fmpq *items;
    size_t count, capacity;
} bwi_fractions;

static inline void bwi_fractions_init(bwi_fractions *list)
{
    *list = (bwi_fractions){0};
}

void bwi_fractions_clear(bwi_fractions *list);
/* The new last item, which is 0. */
fmpq *bwi_fractions_append(bwi_fractions *list);

/* Fills an empty list from a folded line such as "1, -2, 3/4, ...". */
bw_status bwi_parse_list(bwi_fractions *list, bwi_span text, bw_context *context);
/* The same from an argument, which may be @FILE. */
bw_status bwi_read_list(bwi_fractions *list, const char *argument, const bwi_input_options *options,
                        bw_context *context);

/* As bwi_fold, with a plain space for every kind of space or line end, but for one between digits
 * that may mark thousands. */
bwi_span bwi_fold_line(bwi_string *folded, bwi_span text);

/* Opens the file that @FILE names. The lines are fit to close even if this fails. */
bw_status bwi_open_argument(bwi_lines *lines, const char *argument,
                            const bwi_input_options *options, bw_context *context);

#endif
