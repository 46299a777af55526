/* A table as aligned text. One that is wider than the terminal is cut into panels of columns. */
#include "app/commands/picture/picture.h"
#include "os/files.h"

#include <unistd.h>

enum { GAP = 2 }; /* spaces before each column */

static const char AXIS_COLOUR[] = "36";
static const char ZERO_COLOUR[] = "2";

typedef struct {
    FILE *out;
    const picture_grid *grid;
    bool has_colour;
    const char *corner;
    size_t label_width;
    size_t *widths;
} page;

typedef struct {
    const char *text;
    size_t length;
    const char *colour; /* or NULL */
} entry;

static entry entry_of_mark(picture_mark mark)
{
    return (entry){PICTURE_MARK_LOOKS[mark].symbol, 1, PICTURE_MARK_LOOKS[mark].terminal_colour};
}

/* A marked square is blocked, so its count is 0. */
static entry entry_at(const picture_grid *grid, size_t index)
{
    const picture_cell *cell = &grid->cells[index];
    if (cell->mark != PICTURE_FREE)
        return entry_of_mark(cell->mark);
    const bwi_span text = picture_cell_text(grid, index);
    const bool is_zero = grid->run->request->form == BW_FORM_VALUATION ? isinf(cell->figure.head)
                                                                       : cell->figure.head == 0;
    return (entry){text.start, bwi_span_length(text), is_zero ? ZERO_COLOUR : NULL};
}

static picture_label coordinate(int64_t first, size_t offset)
{
    return picture_label_of("%" PRId64, first + (int64_t)offset);
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static void measure(page *p)
{
    const picture_grid *grid = p->grid;
    p->label_width = strlen(p->corner);
    for (size_t column = 0; column < grid->columns; column++)
        p->widths[column] = strlen(coordinate(grid->first_x, column).text);
    for (size_t row = 0; row < grid->rows; row++) {
        p->label_width = larger(p->label_width, strlen(coordinate(grid->first_y, row).text));
        for (size_t column = 0; column < grid->columns; column++)
            p->widths[column] =
                larger(p->widths[column], entry_at(grid, row * grid->columns + column).length);
    }
}

static void repeat(FILE *out, char character, size_t count)
{
    char piece[256];
    memset(piece, character, count < sizeof piece ? count : sizeof piece);
    for (size_t done = 0; done < count; done += sizeof piece)
        (void)fwrite(piece, 1, count - done < sizeof piece ? count - done : sizeof piece, out);
}

static void write_entry(const page *p, entry e, size_t width)
{
    const bool has_colour = p->has_colour && e.colour != NULL;
    repeat(p->out, ' ', width - e.length);
    if (has_colour)
        (void)fprintf(p->out, "\033[%sm", e.colour);
    (void)fwrite(e.text, 1, e.length, p->out);
    if (has_colour)
        (void)fputs("\033[0m", p->out);
}

static void write_label(const page *p, const char *text, size_t width)
{
    write_entry(p, (entry){text, strlen(text), AXIS_COLOUR}, width);
}

static void write_panel(const page *p, size_t first, size_t end)
{
    const picture_grid *grid = p->grid;
    write_label(p, p->corner, p->label_width);
    (void)fputs(" |", p->out);
    for (size_t column = first; column < end; column++)
        write_label(p, coordinate(grid->first_x, column).text, GAP + p->widths[column]);
    (void)fputc('\n', p->out);
    repeat(p->out, '-', p->label_width + 1);
    (void)fputc('+', p->out);
    for (size_t column = first; column < end; column++)
        repeat(p->out, '-', GAP + p->widths[column]);
    (void)fputc('\n', p->out);
    for (size_t row = 0; row < grid->rows; row++) {
        write_label(p, coordinate(grid->first_y, row).text, p->label_width);
        (void)fputs(" |", p->out);
        for (size_t column = first; column < end; column++)
            write_entry(p, entry_at(grid, row * grid->columns + column), GAP + p->widths[column]);
        (void)fputc('\n', p->out);
    }
}

static void write_legend(const page *p)
{
    const picture_grid *grid = p->grid;
    const char *before = "\n";
    for (int mark = PICTURE_HORSE; mark != PICTURE_FREE; mark--) {
        if (!grid->has_mark[mark])
            continue;
        (void)fputs(before, p->out);
        write_entry(p, entry_of_mark((picture_mark)mark), 1);
        (void)fprintf(p->out, " = %s\n", PICTURE_MARK_LOOKS[mark].meaning);
        before = "";
    }
    if (grid->run->request->form != BW_FORM_EXACT) {
        (void)fprintf(p->out, "%sEach number is the %s.\n", before,
                      picture_caption(grid->run->request).text);
        before = "";
    }
    if (grid->is_shortened)
        (void)fprintf(p->out, "%s%s = digits left out; a pipe or --output FILE gets them all\n",
                      before, grid->run->request->form == BW_FORM_EXACT ? "~" : "...");
}

void picture_table(const picture_grid *grid)
{
    const bool is_terminal = grid->run->output->is_terminal;
    const char *no_colour = getenv("NO_COLOR");
    BWI_FREED size_t *widths = bwi_new(grid->columns, sizeof *widths);
    page p = {
        .out = grid->run->output->stream,
        .grid = grid,
        .has_colour =
            is_terminal && (no_colour == NULL || *no_colour == '\0') && cli_terminal_has_escapes(),
        .corner = grid->run->request->given[BWI_OPTION_ROW_COLUMN] ? "row\\col" : "y\\x",
        .widths = widths,
    };
    measure(&p);
    const size_t most = is_terminal ? bwi_os_terminal_columns(STDOUT_FILENO) : SIZE_MAX;
    for (size_t first = 0, end = 0; first < grid->columns; first = end) {
        size_t width = p.label_width + strlen(" |");
        while (end < grid->columns && (end == first || width + GAP + p.widths[end] <= most))
            width += GAP + p.widths[end++];
        if (first > 0)
            (void)fputc('\n', p.out);
        write_panel(&p, first, end);
    }
    write_legend(&p);
}
