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

static bool is_drawn(const picture_grid *grid)
{
    return grid->run->request->format == BWI_FORMAT_SVG;
}

bwi_span picture_cell_text(const picture_grid *grid, size_t index)
{
    const char *text = bwi_string_span(&grid->text).start;
    return (bwi_span){text + (index == 0 ? 0 : grid->cells[index - 1].text_end),
                      text + grid->cells[index].text_end};
}

picture_label picture_cell_label(const picture_grid *grid, size_t index, int most, int kept)
{
    const bwi_span text = picture_cell_text(grid, index);
    const int length = (int)bwi_span_length(text);
    return length > 0 && length <= most
               ? picture_label_of("%.*s", length, text.start)
               : picture_figure_label(grid->cells[index].figure, most, kept);
}

static bool take_digits(void *data, const char *text, size_t length)
{
    picture_grid *grid = data;
    const size_t kept = is_drawn(grid) && length > WHOLE_DIGITS ? WHOLE_DIGITS + 1 : length;
    return picture_read(&grid->reading, text, length) && bwi_string_sink(&grid->text, text, kept);
}

/* A count is known by its size, and any other answer by its two ends. */
static void shorten(picture_grid *grid, size_t text_start)
{
    const size_t length = grid->text.length - text_start;
    const picture_label label =
        grid->run->request->form == BW_FORM_EXACT
            ? picture_figure_label(grid->cells[grid->count].figure, WHOLE_DIGITS, KEPT_DIGITS)
            : picture_ends_label(grid->text.text + text_start, length);
    if (strlen(label.text) >= length || length <= WHOLE_DIGITS)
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
    const int64_t y = square->vertex != NULL ? 0 : square->values[BWI_KNIGHT_Y]->word;
    if (grid->count == 0 && square->vertex == NULL) {
        grid->first_x = square->values[BWI_KNIGHT_X]->word;
        grid->first_y = y;
    }
    grid->columns += y == grid->first_y;
    grid->cells = bwi_reserve(grid->cells, &grid->capacity, grid->count + 1, sizeof *grid->cells);
    grid->cells[grid->count] =
        (picture_cell){.mark = square->blocked ? PICTURE_BLOCKED : PICTURE_FREE};
    const size_t text_start = grid->text.length;
    grid->reading = (picture_reading){0};
    BWI_TRY(bw_answer_write(square->answer, take_digits, grid, context));
    grid->cells[grid->count].figure = picture_figure_of(&grid->reading);
    const bool is_integer = !grid->reading.has_bar && !grid->reading.has_point;
    if (is_drawn(grid) && (is_integer || grid->text.length - text_start > WHOLE_DIGITS))
        grid->text.length = text_start;
    if (!is_drawn(grid) && grid->run->output->is_terminal)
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
