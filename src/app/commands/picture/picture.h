/* Pictures of answers: a table as text or as a heat map, and a range as a plot. Each is gathered
 * first and drawn whole. Errors in writing are left on the stream, for its owner to find. */
#ifndef BW_APP_COMMANDS_PICTURE_PICTURE_H
#define BW_APP_COMMANDS_PICTURE_PICTURE_H

#include <stdio.h>

#include "boardwalk.h"
#include "text/arguments/request.h"

/* What its pointers refer to must outlive the picture. */
typedef struct {
    const char *title; /* the command as typed, for SVG; any bytes */
    bw_form form;
    mpz_srcptr parameter; /* the form's, or NULL */
    bool one_based, row_column;
    bool terminal;            /* the text goes to one: abbreviate, and colour unless NO_COLOR */
    const bwi_vector *horses; /* in the library's coordinates, the query's own horse too */
    size_t horse_count;
} picture_style;

/* Counts the query's table and draws it. Returns an exit code: a failure is reported, and nothing
 * is drawn. */
int picture_table_text(FILE *out, const picture_style *style, bw_counter *counter,
                       const bw_query *query, bw_context *context);
int picture_table_svg(FILE *out, const picture_style *style, bw_counter *counter,
                      const bw_query *query, bw_context *context);

typedef struct picture_plot picture_plot;

/* For `terms` >= 1 answers at the indexes first, first + stride, ..., on an axis called `axis`
 * ("k", "n"). Its memory is bounded, however many terms there are. */
picture_plot *picture_plot_new(const picture_style *style, const char *axis, const mpz_t first,
                               const mpz_t stride, uint64_t terms);
void picture_plot_free(picture_plot *plot);

bw_status picture_plot_take(picture_plot *plot, uint64_t position, const bw_answer *answer,
                            bw_context *context);
void picture_plot_write(FILE *out, const picture_plot *plot);

#endif
