/* What may stand around a map's rows: titles, labels, a size line, blanks, a pasted output. */
#include <inttypes.h>

#include "text/bounds.h"
#include "text/expression.h"
#include "text/input/fold.h"
#include "text/input/label.h"
#include "text/input/map.h"

#define BLANKS BWI_SPACES ",;|"

typedef struct {
    int64_t sides[2];
    size_t count; /* 0 if there is no size line */
    bwi_place place;
    int64_t cells; /* of "1 1" or "10", which could be a row too, and is kept as one; else 0 */
    uint64_t gap;  /* a line passed over between it and the rows, or 0 */
} size_line;

/* How wide a title would be as a row: with cells that touch, and with cells that are parted, less
 * and with the empty ones. */
typedef struct {
    uint64_t line;
    int64_t characters, filled, cells;
    int64_t last_cells; /* that it ends in, as "map: 0 0 1" does */
} title_width;

typedef struct {
    bwi_map_rows rows;
    bwi_lines *lines;
    size_line size;
    title_width titles[BWI_MAX_TITLE_LINES];
    uint64_t gap;   /* the first line passed over since the last row, or 0 */
    uint64_t blank; /* the last line that is blank or a rule, or has a blank at an end; or 0 */
    bool has_begun, in_output;
} map_reader;

static bw_status refuse_line(const map_reader *reader, uint64_t line, const char *cause,
                             bw_context *context)
{
    return BWI_FAIL_AT(context, BW_INVALID, ((bwi_place){reader->lines->source.name, line, 1}),
                       "%s", cause);
}

static bw_status refuse_gap(const map_reader *reader, uint64_t line, bw_context *context)
{
    return refuse_line(reader, line,
                       "a blank line or a rule stands inside the map; remove it, or write . or 0 "
                       "in each free cell",
                       context);
}

/* "3 4", "3,4", "3x4", or "4" for the number of rows. */
static bool parse_size(size_line *size, bwi_span text)
{
    size_line found = {0};
    for (text = bwi_span_trim(text, BWI_SPACES ",;\""); text.start < text.end; found.count++) {
        const bwi_span digits = {text.start, bwi_span_skip_digits(text)};
        if (found.count == 2 || !bwi_parse_word(&found.sides[found.count], digits) ||
            *digits.start == '0')
            return false;
        text.start = bwi_span_skip((bwi_span){digits.end, text.end}, BWI_SPACES ",;\"");
        if (found.count == 0 && text.end - text.start > 1 && bwi_is_one_of(*text.start, "xX*"))
            text.start = bwi_span_skip((bwi_span){text.start + 1, text.end}, BWI_SPACES);
    }
    *size = found;
    return found.count > 0;
}

static void take_size_line(map_reader *reader, bwi_span text, bw_context *context)
{
    bwi_map *map = reader->rows.map;
    bwi_map_rows trial = reader->rows;
    bw_context ignored = *context;
    reader->size.place = bwi_lines_place(reader->lines, NULL);
    if (bwi_map_rows_take(&trial, text, &ignored) == BW_OK)
        reader->size.cells = map->width;
    map->first = map->length;
    map->width = map->height = 0;
}

/* The number of columns may have a line of its own, if it cannot be a row. */
static bool take_second_side(map_reader *reader, bwi_span text)
{
    const bwi_map *map = reader->rows.map;
    size_line second;
    if (reader->size.count != 1 || map->length > map->first || !parse_size(&second, text) ||
        second.count != 1 || bwi_span_skip(text, BWI_SPACES "01,;\"") == text.end)
        return false;
    reader->size.sides[reader->size.count++] = second.sides[0];
    reader->size.cells = 0;
    return true;
}

static bool size_fits(const size_line *size, const bwi_map *map)
{
    if (size->count == 1)
        return size->sides[0] == map->height;
    return (size->sides[0] == map->height && size->sides[1] == map->width) ||
           (size->sides[0] == map->width && size->sides[1] == map->height);
}

/* Only the rows below it can tell whether a line of ones and zeros gives their size. */
static bw_status settle_size_line(const map_reader *reader, bw_context *context)
{
    const size_line *size = &reader->size;
    bwi_map *map = reader->rows.map;
    const bool is_size = size_fits(size, map);
    const bool is_row = size->cells > 0 && (map->height == 0 || size->cells == map->width) &&
                        !(reader->rows.has_symbols && (is_size || size->count == 2));
    if (is_size && is_row)
        return refuse_line(
            reader, size->place.line,
            "this line may be the map's size or its first row; draw the map with . and #", context);
    if (!is_size && !is_row)
        return BWI_FAIL_AT(context, BW_INVALID, size->place,
                           "this line does not fit the %" PRId64 " row%s of %" PRId64
                           " below it, as their size or as a row",
                           map->height, bwi_plural((uint64_t)map->height), map->width);
    if (is_row && size->gap != 0)
        return refuse_gap(reader, size->gap, context);
    if (is_row) {
        map->first = 0;
        map->width = size->cells;
        map->height++;
    }
    return BW_OK;
}

/* A row with a stray letter, such as S..#, must not pass for a title. Two letters past ASCII make
 * a word, like three within it. */
static bool is_title(bwi_span text)
{
    text = bwi_span_trim(text, BWI_SPACES "\",;");
    if (bwi_is_one_of(*text.start, ".#*[0123456789"))
        return false;
    size_t letters = 0, cells = 0;
    for (const char *at = text.start; at < text.end; at++) {
        cells += bwi_is_one_of(*at, ".#*xX01");
        letters += (unsigned char)*at >= 0xc0 ? 2 : bwi_is_letter(*at) && bwi_lower(*at) != 'x';
    }
    return letters >= 3 && 2 * letters > cells && bwi_span_find(text, "..") == text.end;
}

static title_width measure_title(bwi_span text, uint64_t line)
{
    const bool has_delimiter = bwi_span_has_any(text, ",;|\t");
    const char *separators = has_delimiter ? ",;|\t" : BWI_SPACES;
    title_width width = {line, (int64_t)bwi_span_characters(bwi_span_trim(text, BLANKS "\"")), 0, 1,
                         0};
    for (const char *at = text.start; at < text.end; at++) {
        const bool parts = bwi_is_one_of(*at, separators);
        width.cells += parts;
        width.filled += !parts && (at == text.start || bwi_is_one_of(at[-1], separators));
        if (!bwi_is_one_of(*at, BLANKS "\""))
            width.last_cells = bwi_is_one_of(*at, ".#*xX01") ? width.last_cells + 1 : 0;
    }
    /* A spreadsheet pads a title's one cell to the width of the sheet. */
    width.cells = has_delimiter && width.filled > 1 ? width.cells : width.filled;
    return width;
}

static bool is_as_wide(const title_width *title, const bwi_map_rows *rows)
{
    const int64_t width = rows->map->width;
    return (title->last_cells > 1 && title->last_cells + 1 >= width) ||
           (rows->cells_touch ? title->characters == width
                              : title->filled <= width && width <= title->cells);
}

/* Only the rows can tell whether what was passed over around them could be part of the map. */
static bw_status check_surroundings(const map_reader *reader, bw_context *context)
{
    const bwi_map *map = reader->rows.map;
    for (size_t i = 0; i < reader->lines->titles; i++) {
        if (is_as_wide(&reader->titles[i], &reader->rows))
            return refuse_line(reader, reader->titles[i].line,
                               "this line has as many cells as a row, so it may be a title or a "
                               "row gone wrong; remove it, or draw it with . and #",
                               context);
    }
    bool is_doubtful = reader->blank != 0 && reader->rows.opened_at == 0;
    for (int64_t i = 0; is_doubtful && i < map->width * map->height; i++)
        is_doubtful = bwi_map_is_blocked(map, i % map->width, i / map->width);
    if (is_doubtful)
        return refuse_line(reader, reader->blank,
                           "the map has no free cell, so the blanks here may be its free cells; "
                           "write . or 0 in each, or remove them",
                           context);
    return BW_OK;
}

/* Passes the name in `grid = [[0,1],[0,0]]` or {"map": [...]}. */
static bwi_span without_wrapper(map_reader *reader, bwi_span text)
{
    if (bwi_span_is(bwi_span_trim(text, BWI_SPACES), "{")) {
        reader->rows.has_wrapper = true;
        return (bwi_span){text.end, text.end};
    }
    const char *array = bwi_span_find(text, "[");
    const bwi_span before = bwi_span_trim((bwi_span){text.start, array}, BWI_SPACES);
    if (array == text.end || before.start == before.end || !bwi_is_one_of(before.end[-1], "=:"))
        return text;
    reader->rows.has_wrapper = true;
    return (bwi_span){array, text.end};
}

static void note_blank_ends(map_reader *reader, bwi_span text)
{
    text = bwi_span_trim(text, "\"");
    if (bwi_span_length(bwi_span_trim(text, BLANKS)) < bwi_span_length(text))
        reader->blank = reader->lines->number;
}

static bw_status take_rows(map_reader *reader, bwi_span text, bw_context *context)
{
    const bwi_map *map = reader->rows.map;
    const size_t before = map->length;
    note_blank_ends(reader, text);
    BWI_TRY(bwi_map_rows_take(&reader->rows, text, context));
    if (reader->gap == 0 || map->length == before)
        return BW_OK;
    if (before > map->first)
        return refuse_gap(reader, reader->gap, context);
    reader->size.gap = reader->gap;
    reader->gap = 0;
    return BW_OK;
}

static bw_status take_opening_line(map_reader *reader, bwi_span text, bw_context *context)
{
    const bool is_strict = bwi_is_strict(reader->lines);
    text = without_wrapper(reader, text);
    if (bwi_span_skip(text, BLANKS "\"") == text.end)
        return BW_OK;
    if (!is_strict && is_title(text)) {
        BWI_TRY(bwi_skip_title(reader->lines, context));
        reader->titles[reader->lines->titles - 1] = measure_title(text, reader->lines->number);
        return BW_OK;
    }
    reader->has_begun = true;
    if (is_strict || !parse_size(&reader->size, text))
        return take_rows(reader, text, context);
    note_blank_ends(reader, text);
    take_size_line(reader, text, context);
    return BW_OK;
}

/* Inside brackets, the layout of lines means nothing. */
static bool passes_over(map_reader *reader)
{
    const bwi_lines *lines = reader->lines;
    const bool is_blank = bwi_span_skip(lines->text, BLANKS "\"") == lines->text.end;
    const bool is_fence = bwi_is_code_fence(lines->text);
    if (reader->rows.depth > 0 ||
        !(is_blank || (!bwi_is_strict(lines) && (is_fence || bwi_is_rule(lines->text)))))
        return false;
    if (reader->has_begun && reader->gap == 0)
        reader->gap = lines->number;
    if (!is_fence && !lines->follows_ctrl_z && !reader->in_output)
        reader->blank = lines->number;
    return true;
}

static bw_status take_line(map_reader *reader, bw_context *context)
{
    const bwi_lines *lines = reader->lines;
    if (passes_over(reader))
        return BW_OK;
    bwi_span text = lines->text;
    const bwi_label label = bwi_is_strict(lines) ? (bwi_label){0} : bwi_read_label(text);
    if (label.kind == BWI_LABEL_INPUT && reader->has_begun)
        return refuse_line(reader, lines->number,
                           "a second input starts here, but a file holds one map", context);
    if (label.kind == BWI_LABEL_OUTPUT && reader->has_begun && !reader->in_output) {
        bwi_note_at(bwi_notes_of(lines), bwi_lines_place(lines, NULL), "skipped the pasted output");
        reader->in_output = true;
    }
    if (reader->in_output || take_second_side(reader, text))
        return BW_OK;
    if (reader->has_begun)
        return take_rows(reader, text, context);
    if (label.kind != BWI_LABEL_NONE && label.kind != BWI_LABEL_REMARK)
        text = label.rest;
    return take_opening_line(reader, text, context);
}

bw_status bwi_map_read(bwi_map *map, bwi_lines *lines, bw_context *context)
{
    map_reader reader = {.rows = {.map = map, .lines = lines}, .lines = lines};
    for (;;) {
        bool found = false;
        BWI_TRY(bwi_lines_next(&found, lines, context));
        if (!found)
            break;
        BWI_TRY(take_line(&reader, context));
    }
    BWI_TRY(bwi_map_rows_finish(&reader.rows, context));
    if (reader.size.count > 0)
        BWI_TRY(settle_size_line(&reader, context));
    if (map->height == 0)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(lines, NULL),
                           "the map has no rows");
    return check_surroundings(&reader, context);
}
