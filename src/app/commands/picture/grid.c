#include "app/commands/picture/grid.h"

#include <stdlib.h>
#include <string.h>

#include "app/io/report.h"
#include "base/amount.h"
#include "base/memory.h"

const picture_mark_look PICTURE_MARK_LOOKS[PICTURE_MARKS] = {
    [PICTURE_BLOCKED] = {"#", "blocked", "33", "#8a8a8a"},
    [PICTURE_ATTACKED] = {"x", "attacked by a horse", "31", "#f2a48c"},
    [PICTURE_HORSE] = {"H", "horse", "1;31", "#c4372b"},
};

/* On a terminal, a longer count is cut to its first few digits. */
enum { WHOLE_DIGITS = 12, KEPT_DIGITS = 3 };

/* Memory is asked about each time the grid has grown by this much. */
enum { CHECKED_BYTES = 1 << 20 };

typedef struct {
    picture_grid *grid;
    picture_text_kind kind;
    bw_context *context; /* a copy, so that its message outlives the stop of the table */
    bw_status status;
    size_t count, cell_capacity, text_length, text_capacity;
    size_t checked_bytes;
    uint64_t allowed_bytes;
    bool is_too_large;
} gathering;

/* Takes an answer's digits. */
static bool take_digits(void *data, const char *text, size_t length)
{
    gathering *g = data;
    (void)picture_figure_append(&g->grid->cells[g->count].figure, text, length);
    if (g->kind == PICTURE_NO_TEXT)
        return true;
    g->grid->text = bwi_reserve(g->grid->text, &g->text_capacity, g->text_length + length, 1);
    memcpy(g->grid->text + g->text_length, text, length);
    g->text_length += length;
    return true;
}

/* A count is known by its size, and any other answer by its two ends. */
static void shorten(gathering *g, size_t text_start)
{
    char *text = g->grid->text + text_start;
    const size_t length = g->text_length - text_start;
    const picture_label label =
        g->grid->style->form == BW_FORM_EXACT
            ? picture_figure_label(g->grid->cells[g->count].figure, WHOLE_DIGITS, KEPT_DIGITS)
            : picture_ends_label(text, length);
    const size_t short_length = strlen(label.text);
    if (short_length >= length)
        return;
    memcpy(text, label.text, short_length);
    g->text_length = text_start + short_length;
    g->grid->is_shortened = true;
}

/* Arrays grow by doubling, so they need as much again as they hold. */
static bool has_room(gathering *g)
{
    const size_t bytes = g->count * sizeof(picture_cell) + g->text_length;
    if (bytes < g->checked_bytes + CHECKED_BYTES)
        return true;
    g->checked_bytes = bytes;
    g->allowed_bytes = bw_context_memory_allowed(g->context);
    g->is_too_large = 2 * bytes > g->allowed_bytes;
    return !g->is_too_large;
}

static bool take_cell(void *data, int64_t x, int64_t y, bool blocked, const bw_answer *answer)
{
    gathering *g = data;
    picture_grid *grid = g->grid;
    if (g->count == 0) {
        grid->first_x = x;
        grid->first_y = y;
    }
    grid->columns += y == grid->first_y;
    grid->cells = bwi_reserve(grid->cells, &g->cell_capacity, g->count + 1, sizeof *grid->cells);
    grid->cells[g->count] = (picture_cell){.mark = blocked ? PICTURE_BLOCKED : PICTURE_FREE};
    const size_t text_start = g->text_length;
    g->status = bw_answer_write(answer, take_digits, g, g->context);
    if (g->status != BW_OK)
        return false;
    if (g->kind == PICTURE_SHORT_TEXT)
        shorten(g, text_start);
    grid->cells[g->count++].text_end = g->text_length;
    return has_room(g);
}

/* The differences wrap for a horse far away; a square that is not blocked is never marked. */
static void mark_square(picture_grid *grid, bwi_vector horse, int dx, int dy, picture_mark mark)
{
    const uint64_t column = (uint64_t)horse.x + (uint64_t)dx - (uint64_t)grid->first_x;
    const uint64_t row = (uint64_t)horse.y + (uint64_t)dy - (uint64_t)grid->first_y;
    if (column >= grid->columns || row >= grid->rows)
        return;
    picture_cell *cell = &grid->cells[row * grid->columns + column];
    if (cell->mark != PICTURE_FREE && cell->mark < mark)
        cell->mark = mark;
}

static void mark_horses(picture_grid *grid)
{
    for (size_t i = 0; i < grid->style->horse_count; i++) {
        mark_square(grid, grid->style->horses[i], 0, 0, PICTURE_HORSE);
        for (int dx = -2; dx <= 2; dx++)
            for (int dy = -2; dy <= 2; dy++)
                if (abs(dx * dy) == 2)
                    mark_square(grid, grid->style->horses[i], dx, dy, PICTURE_ATTACKED);
    }
}

int picture_grid_gather(picture_grid *grid, const picture_style *style, picture_text_kind kind,
                        bw_counter *counter, const bw_query *query, bw_context *context)
{
    *grid = (picture_grid){.style = style};
    gathering g = {.grid = grid, .kind = kind, .context = bw_context_copy(context)};
    const bw_status status = bw_count_table(take_cell, &g, counter, query, context);
    const int code = cli_check(g.status, g.context);
    bw_context_free(g.context);
    if (code != CLI_DONE)
        return code;
    if (g.is_too_large)
        return cli_error(CLI_LIMIT,
                         "drawing the table needs over %s of memory, and %s is allowed; "
                         "--format csv streams it",
                         bwi_bytes_text(2 * (double)g.checked_bytes).text,
                         bwi_bytes_text((double)g.allowed_bytes).text);
    if (status != BW_OK)
        return cli_check(status, context);
    grid->rows = grid->columns == 0 ? 0 : g.count / grid->columns;
    mark_horses(grid);
    for (size_t i = 0; i < g.count; i++)
        grid->has_mark[grid->cells[i].mark] = true;
    grid->first_x += style->one_based;
    grid->first_y += style->one_based;
    return CLI_DONE;
}

void picture_grid_clear(picture_grid *grid)
{
    bwi_free(grid->cells);
    bwi_free(grid->text);
}
