/* The rows of a map: lines of cells, or an array of rows laid out over lines in any way. */
#include "text/input/map.h"

#include <inttypes.h>

#include "base/memory.h"
#include "text/bounds.h"
#include "text/input/fold.h"

typedef enum { OTHER, FREE, BLOCKED } cell_kind;

static const uint8_t CELLS[256] = {
    ['.'] = FREE,    ['0'] = FREE,    ['#'] = BLOCKED, ['*'] = BLOCKED,
    ['x'] = BLOCKED, ['X'] = BLOCKED, ['1'] = BLOCKED};

void bwi_map_clear(bwi_map *map)
{
    bwi_free(map->bits);
    *map = (bwi_map){0};
}

static void add_cell(bwi_map *map, bool is_blocked)
{
    const size_t word = map->length / 64;
    if (map->length % 64 == 0) {
        map->bits = bwi_reserve(map->bits, &map->capacity, word + 1, sizeof *map->bits);
        map->bits[word] = 0;
    }
    map->bits[word] |= (uint64_t)is_blocked << map->length++ % 64;
}

bool bwi_map_is_blocked(const bwi_map *map, int64_t x, int64_t y)
{
    const size_t index = map->first + (size_t)(y * map->width + x);
    return (map->bits[index / 64] >> index % 64 & 1) != 0;
}

static cell_kind kind_of(char c)
{
    return CELLS[(unsigned char)c];
}

static bwi_place place_of(const bwi_map_rows *rows, const char *at)
{
    return bwi_lines_place(rows->lines, at);
}

static bw_status end_row(bwi_map_rows *rows, const char *at, bw_context *context)
{
    bwi_map *map = rows->map;
    if (rows->cells > 0 && map->height == 0) {
        map->width = rows->cells;
        rows->first_line = rows->lines->number;
        rows->first_indent = rows->indent;
        rows->cells_touch = rows->has_long_run;
    }
    if (rows->cells > 0 && rows->cells != map->width)
        return BWI_FAIL_AT(
            context, BW_INVALID, place_of(rows, at),
            "this row has %" PRId64 " cell%s, but the first (line %" PRIu64 ") has %" PRId64,
            rows->cells, bwi_plural((uint64_t)rows->cells), rows->first_line, map->width);
    if (rows->cells > 0 && rows->indent != rows->first_indent)
        return BWI_FAIL_AT(context, BW_INVALID, place_of(rows, NULL),
                           "this row starts in another column than the first; write . or 0 in "
                           "each free cell");
    map->height += rows->cells > 0;
    rows->cells = 0;
    rows->indent = rows->marks = rows->tabs = 0;
    rows->has_long_run = false;
    return BW_OK;
}

/* A spreadsheet's 0.0 or 1.00 is one cell where other cells stand apart from it. */
static bool is_decimal_cell(const bwi_map_rows *rows, bwi_span run, bwi_span text)
{
    if (bwi_span_length(run) < 3 || !bwi_is_digit(run.start[0]) || run.start[1] != '.' ||
        bwi_span_skip((bwi_span){run.start + 2, run.end}, "0") != run.end)
        return false;
    if (bwi_span_starts_with((bwi_span){run.end, text.end}, "e+00"))
        return true;
    const char *next = bwi_span_skip((bwi_span){run.end, text.end}, BWI_SPACES ",;");
    return rows->cells > 0 || (next < text.end && kind_of(*next) != OTHER);
}

static bw_status refuse_empty_cell(const bwi_map_rows *rows, const char *at, bw_context *context)
{
    return BWI_FAIL_AT(context, BW_INVALID, place_of(rows, at),
                       "an empty cell or row stands here; write . or 0 in each free cell");
}

/* Takes cells that touch. A row is one such run, or many of one cell each: anything between could
 * be several rows, or numbers that are no cells. */
static bw_status take_run(bwi_map_rows *rows, bwi_span run, bwi_span text, bw_context *context)
{
    const bool is_quoted = run.start > text.start && bwi_is_one_of(run.start[-1], "\"'");
    const char *after = run.end;
    if (is_decimal_cell(rows, run, text))
        run.end = run.start + 1;
    const size_t separators = rows->marks > rows->tabs ? rows->marks : rows->tabs;
    const bool is_long = bwi_span_length(run) > 1;
    if (rows->cells > 0 && (is_long || rows->has_long_run))
        return BWI_FAIL_AT(context, BW_INVALID, place_of(rows, run.start),
                           "part every cell of a row from the next, or none");
    if ((rows->cells > 0 && separators > 1) ||
        (is_quoted && rows->depth > 0 && after < text.end && bwi_is_one_of(*after, BWI_SPACES)))
        return refuse_empty_cell(rows, run.start, context);
    if (rows->map->length + bwi_span_length(run) > BWI_MAX_MAP_CELLS)
        return BWI_FAIL_AT(context, BW_LIMIT, place_of(rows, run.start),
                           "the map passes the limit of %d cells; use --board with --block or "
                           "--blocks",
                           BWI_MAX_MAP_CELLS);
    for (const char *at = run.start; at < run.end; at++) {
        add_cell(rows->map, kind_of(*at) == BLOCKED);
        rows->has_symbols = rows->has_symbols || !bwi_is_digit(*at);
    }
    if (rows->cells == 0 && rows->depth == 0)
        rows->indent = separators;
    rows->cells += (int64_t)bwi_span_length(run);
    rows->marks = rows->tabs = 0;
    rows->has_long_run = is_long;
    if (is_quoted && rows->depth == 1 && !is_long)
        rows->has_lone_cells = true;
    return is_quoted && is_long && rows->depth > 0 ? end_row(rows, run.end, context) : BW_OK;
}

static bw_status refuse_character(const bwi_map_rows *rows, bwi_span rest, bw_context *context)
{
    const char *at = rest.start;
    bwi_span_take_character(&rest);
    return BWI_FAIL_AT(context, BW_INVALID, place_of(rows, at),
                       "'%s' is no cell of a map: . or 0 is free; #, *, x or 1 is blocked",
                       bwi_show_span((bwi_span){at, rest.start}).text);
}

static bw_status take_punctuation(bwi_map_rows *rows, bwi_span rest, bw_context *context)
{
    const char c = *rest.start;
    /* In an array, each quote has a cell on one side, and each row has a cell. */
    const bool follows_cell =
        rest.start > rows->lines->text.start && kind_of(rest.start[-1]) != OTHER;
    const bool leads_cell = rest.end - rest.start > 1 && kind_of(rest.start[1]) != OTHER;
    if ((rows->depth > 0 && bwi_is_one_of(c, "\"'") && !follows_cell && !leads_cell) ||
        (bwi_is_one_of(c, "]})") && rows->opened_at == rows->map->length + 1))
        return refuse_empty_cell(rows, rest.start, context);
    rows->marks += bwi_is_one_of(c, ",;|");
    rows->tabs += c == '\t' && rows->depth == 0;
    if (bwi_is_one_of(c, BWI_SPACES ",;|\"'`"))
        return BW_OK;
    if (!bwi_is_one_of(c, "[{(]})"))
        return refuse_character(rows, rest, context);
    BWI_TRY(end_row(rows, rest.start, context));
    rows->opened_at = bwi_is_one_of(c, "[{(") ? rows->map->length + 1 : rows->opened_at;
    if (bwi_is_one_of(c, "[{("))
        rows->depth++;
    else if (rows->depth > 0)
        rows->depth--;
    else if (!rows->has_wrapper)
        return BWI_FAIL_AT(context, BW_INVALID, place_of(rows, rest.start),
                           "this bracket has no partner");
    return BW_OK;
}

bw_status bwi_map_rows_take(bwi_map_rows *rows, bwi_span text, bw_context *context)
{
    for (const char *at = text.start; at < text.end;) {
        bwi_span run = {at, at};
        while (run.end < text.end && kind_of(*run.end) != OTHER)
            run.end++;
        if (run.end == at) {
            BWI_TRY(take_punctuation(rows, (bwi_span){at++, text.end}, context));
            continue;
        }
        BWI_TRY(take_run(rows, run, text, context));
        at = run.end;
        /* What a spreadsheet adds to 1.00. */
        if (rows->cells > 0 && !rows->has_long_run &&
            bwi_span_starts_with((bwi_span){at, text.end}, "e+00"))
            at += strlen("e+00");
    }
    return rows->depth < 2 ? end_row(rows, text.end, context) : BW_OK;
}

bw_status bwi_map_rows_finish(bwi_map_rows *rows, bw_context *context)
{
    bwi_map *map = rows->map;
    if (rows->depth > 0)
        return BWI_FAIL_AT(context, BW_INVALID, place_of(rows, NULL),
                           "the map ends before its brackets close");
    /* [".", "#", "."] on its own is an array of three rows. */
    if (rows->has_lone_cells && map->height == 1) {
        map->height = map->width;
        map->width = 1;
    }
    return BW_OK;
}
