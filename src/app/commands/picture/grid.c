/* Gathering a table's cells, and marking its horses. */
#include "app/commands/picture/picture.h"
#include "base/cost.h"
#include "board/question.h"

const picture_mark_look PICTURE_MARK_LOOKS[PICTURE_MARKS] = {
    [PICTURE_FREE] = {.meaning = "count is 0", .fill = "#f6f6f6"}, /* where a scale has no room */
    [PICTURE_BLOCKED] = {"#", "blocked", "33", "#8a8a8a"},
    [PICTURE_ATTACKED] = {"x", "attacked by a horse", "31", "#f2a48c"},
    [PICTURE_HORSE] = {"H", "horse", "1;31", "#c4372b"},
};

/* On a terminal, a longer count is cut to its first few digits. */
enum { WHOLE_DIGITS = 12, KEPT_DIGITS = 3 };

/* Memory is asked about each time the grid has grown by this much. */
enum { CHECKED_BYTES = 1 << 20 };

static bool keeps_text(const picture_grid *grid)
{
    return grid->run->request->format != BWI_FORMAT_SVG;
}

static bool take_digits(void *data, const char *text, size_t length)
{
    picture_grid *grid = data;
    (void)picture_figure_append(&grid->cells[grid->count].figure, text, length);
    return !keeps_text(grid) || bwi_string_sink(&grid->text, text, length);
}

/* A count is known by its size, and any other answer by its two ends. */
static void shorten(picture_grid *grid, size_t text_start)
{
    const size_t length = grid->text.length - text_start;
    const picture_label label =
        grid->run->request->form == BW_FORM_EXACT
            ? picture_figure_label(grid->cells[grid->count].figure, WHOLE_DIGITS, KEPT_DIGITS)
            : picture_ends_label(grid->text.text + text_start, length);
    if (strlen(label.text) >= length)
        return;
    grid->text.length = text_start;
    bwi_string_add(&grid->text, label.text);
    grid->is_shortened = true;
}

/* Arrays grow by doubling, so they need as much again as they hold. */
static bw_status check_room(picture_grid *grid, bw_context *context)
{
    const size_t bytes = grid->count * sizeof(picture_cell) + grid->text.length;
    if (bytes < grid->checked_bytes + CHECKED_BYTES)
        return BW_OK;
    grid->checked_bytes = bytes;
    const uint64_t allowed = bw_context_memory_allowed(context);
    if (2 * bytes <= allowed)
        return BW_OK;
    return BWI_FAIL(context, BW_LIMIT,
                    "drawing the table needs over %s of memory, and %s is allowed",
                    bwi_bytes_text(2 * (double)bytes).text, bwi_bytes_text((double)allowed).text);
}

static bw_status take_cell(void *data, const bwi_result *square, bw_context *context)
{
    picture_grid *grid = data;
    const int64_t y = square->values[BWI_KNIGHT_Y]->word;
    if (grid->count == 0) {
        grid->first_x = square->values[BWI_KNIGHT_X]->word;
        grid->first_y = y;
    }
    grid->columns += y == grid->first_y;
    grid->cells = bwi_reserve(grid->cells, &grid->capacity, grid->count + 1, sizeof *grid->cells);
    grid->cells[grid->count] =
        (picture_cell){.mark = square->blocked ? PICTURE_BLOCKED : PICTURE_FREE};
    const size_t text_start = grid->text.length;
    BWI_TRY(bw_answer_write(square->answer, take_digits, grid, context));
    if (keeps_text(grid) && grid->run->output->is_terminal)
        shorten(grid, text_start);
    grid->cells[grid->count++].text_end = grid->text.length;
    return check_room(grid, context);
}

/* At x, y counting from 0. The differences wrap for a horse far away. */
static void mark_horse(picture_grid *grid, int64_t x, int64_t y)
{
    const uint64_t origin = (uint64_t)grid->run->request->fields.origin;
    for (size_t i = 0; i < BWI_HORSE_SQUARES; i++) {
        const int8_t *offset = BWI_HORSE_OFFSETS[i];
        const uint64_t column =
            (uint64_t)x + (uint64_t)offset[0] + origin - (uint64_t)grid->first_x;
        const uint64_t row = (uint64_t)y + (uint64_t)offset[1] + origin - (uint64_t)grid->first_y;
        if (column >= grid->columns || row >= grid->rows)
            continue;
        const picture_mark mark = offset[0] == 0 ? PICTURE_HORSE : PICTURE_ATTACKED;
        picture_cell *cell = &grid->cells[row * grid->columns + column];
        /* A square that is not blocked is never marked. */
        if (cell->mark != PICTURE_FREE && cell->mark < mark)
            cell->mark = mark;
    }
}

bw_status picture_grid_gather(picture_grid *grid, bwi_solver *solver)
{
    const bwi_request *request = solver->request;
    const bwi_value *values = solver->row->values;
    BWI_TRY(bwi_solve(solver, take_cell, grid));
    grid->rows = grid->columns == 0 ? 0 : grid->count / grid->columns;
    for (size_t i = 0; i < request->horse_count; i++)
        mark_horse(grid, request->horses[i].x, request->horses[i].y);
    if (request->problem == BWI_COMMAND_PAWN)
        mark_horse(grid, bwi_coordinate(&values[BWI_PAWN_HORSE_X], request->fields.origin),
                   bwi_coordinate(&values[BWI_PAWN_HORSE_Y], request->fields.origin));
    for (size_t i = 0; i < grid->count; i++)
        grid->has_mark[grid->cells[i].mark] = true;
    return BW_OK;
}

void picture_grid_clear(picture_grid *grid)
{
    bwi_free(grid->cells);
    bwi_string_clear(&grid->text);
}
