/* What may stand around a map's rows: titles, labels, a size line, a pasted output. */
#include <inttypes.h>

#include "text/bounds.h"
#include "text/expression.h"
#include "text/input/fold.h"
#include "text/input/label.h"
#include "text/input/map_rows.h"

typedef struct {
    int64_t sides[2];
    size_t count; /* 0 if there is no size line */
    bwi_place place;
    int64_t cells; /* of "1 1" or "10", which could be a row too, and is kept as one; else 0 */
} size_line;

typedef struct {
    bwi_map_rows rows;
    bwi_notes notes;
    size_line size;
    uint64_t titles;
    bool has_begun, in_output;
} map_reader;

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
    reader->size.place = bwi_lines_place(reader->rows.lines, NULL);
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
        return BWI_FAIL_AT(context, BW_INVALID, size->place,
                           "this line may be the map's size or its first row; draw the map with . "
                           "and #");
    if (!is_size && !is_row)
        return BWI_FAIL_AT(context, BW_INVALID, size->place,
                           "this line does not fit the %" PRId64 " row%s of %" PRId64
                           " below it, as their size or as a row",
                           map->height, bwi_plural((uint64_t)map->height), map->width);
    if (is_row) {
        map->first = 0;
        map->width = size->cells;
        map->height++;
    }
    return BW_OK;
}

/* As in "NaN,0" and "NaN 0 0", but not "Map 1". */
static bool ends_with_cells(bwi_span text)
{
    size_t cells = 0;
    for (; bwi_span_length(text) >= 2 && bwi_is_one_of(text.end[-1], ".#*01"); cells++) {
        if (bwi_is_one_of(text.end[-2], ",;\t\""))
            return true;
        if (text.end[-2] != ' ')
            break;
        text.end = bwi_span_trim((bwi_span){text.start, text.end - 1}, " ,").end;
    }
    return cells >= 2;
}

/* A row with a stray letter, such as S..#, must not pass for a title. */
static bool is_title(bwi_span text)
{
    text = bwi_span_trim(text, BWI_SPACES "\",;");
    if (text.start == text.end || bwi_is_one_of(*text.start, ".#*[") || !bwi_could_be_title(text))
        return false;
    size_t letters = 0, cells = 0;
    for (const char *at = text.start; at < text.end; at++) {
        cells += bwi_is_one_of(*at, ".#*xX01");
        letters += (bwi_is_letter(*at) && bwi_lower(*at) != 'x') || (unsigned char)*at >= 0x80;
    }
    return letters >= 3 && 2 * letters > cells && bwi_span_find(text, "..") == text.end &&
           !ends_with_cells(text);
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

static bw_status take_opening_line(map_reader *reader, bwi_span text, bw_context *context)
{
    const bwi_lines *lines = reader->rows.lines;
    text = without_wrapper(reader, text);
    if (bwi_span_skip(text, BWI_SPACES ",;\"") == text.end)
        return BW_OK;
    if (is_title(text) && reader->titles++ < BWI_MAX_TITLE_LINES) {
        bwi_note_title(reader->notes, lines);
        return BW_OK;
    }
    reader->has_begun = true;
    if (!parse_size(&reader->size, text))
        return bwi_map_rows_take(&reader->rows, text, context);
    take_size_line(reader, text, context);
    return BW_OK;
}

static bw_status take_line(map_reader *reader, bw_context *context)
{
    const bwi_lines *lines = reader->rows.lines;
    bwi_span text = lines->text;
    if (bwi_is_code_fence(text) || bwi_is_rule(text))
        return BW_OK;
    const bwi_label label = bwi_read_label(text);
    if (label.kind == BWI_LABEL_INPUT && reader->has_begun)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(lines, NULL),
                           "a second input starts here, but a file holds one map");
    if (label.kind == BWI_LABEL_OUTPUT && reader->has_begun && !reader->in_output) {
        bwi_note_at(reader->notes, bwi_lines_place(lines, NULL), "skipped the pasted output");
        reader->in_output = true;
    }
    if (reader->in_output || take_second_side(reader, text))
        return BW_OK;
    if (reader->has_begun)
        return bwi_map_rows_take(&reader->rows, text, context);
    if (label.kind == BWI_LABEL_BUTTON ||
        (label.kind == BWI_LABEL_INPUT && (!label.is_title || label.rest.start < label.rest.end)))
        text = label.rest;
    return take_opening_line(reader, text, context);
}

bw_status bwi_map_read(bwi_map *map, bwi_lines *lines, bwi_notes notes, bw_context *context)
{
    map_reader reader = {.rows = {.map = map, .lines = lines}, .notes = notes};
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
    return BW_OK;
}
