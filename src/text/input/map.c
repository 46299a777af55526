/* A map is lines of cells, or an array of rows laid out over lines in any way. */
#include "text/input/reader.h"
#include "text/input/tokens.h"

/* Cells come last. */
typedef enum { OTHER, SPACE, DELIMITER, QUOTE, OPENING, CLOSING, FREE, BLOCKED } character_class;

// clang-format off
static const uint8_t CLASSES[256] = {
    [' '] = SPACE, ['\t'] = SPACE, [BWI_NO_BREAK_SPACE] = SPACE, [BWI_ZERO_WIDTH_SPACE] = SPACE,
    ['`'] = SPACE,
    [','] = DELIMITER, [';'] = DELIMITER, ['|'] = DELIMITER,
    ['"'] = QUOTE, ['\''] = QUOTE,
    ['['] = OPENING, ['{'] = OPENING, ['('] = OPENING,
    [']'] = CLOSING, ['}'] = CLOSING, [')'] = CLOSING,
    ['.'] = FREE, ['0'] = FREE,
    ['#'] = BLOCKED, ['*'] = BLOCKED, ['x'] = BLOCKED, ['X'] = BLOCKED, ['1'] = BLOCKED};
// clang-format on

static character_class class_of(char c)
{
    return CLASSES[(unsigned char)c];
}

static bool is_cell(char c)
{
    return class_of(c) >= FREE;
}

void bwi_map_clear(bwi_map *map)
{
    bwi_free(map->bits);
}

static void add_cells(bwi_map *map, bwi_span cells)
{
    size_t length = map->length;
    map->length += bwi_span_length(cells);
    if (map->length / 64 >= map->capacity)
        map->bits = bwi_reserve(map->bits, &map->capacity, map->length / 64 + 1, sizeof *map->bits);
    uint64_t word = length % 64 == 0 ? 0 : map->bits[length / 64];
    for (const char *at = cells.start; at < cells.end; at++) {
        word |= (uint64_t)(class_of(*at) == BLOCKED) << length % 64;
        if (++length % 64 == 0) {
            map->bits[length / 64 - 1] = word;
            word = 0;
        }
    }
    map->bits[length / 64] = word;
}

int64_t bwi_map_find(const bwi_map *map, int64_t x, int64_t y, bool blocked)
{
    while (x < map->width) {
        const size_t index = map->first + (size_t)(y * map->width + x);
        const uint64_t word = map->bits[index / 64], found = (blocked ? word : ~word) >> index % 64;
        x += found != 0 ? __builtin_ctzll(found) : 64 - (int64_t)(index % 64);
        if (found != 0)
            break;
    }
    return x < map->width ? x : map->width;
}

/* ---- Rows ---- */

static const char EMPTY_CELL[] = "an empty cell or row stands here; write . or 0 in each free cell";
static const char GAP[] =
    "a blank line or a rule stands inside the map; remove it, or write . or 0 in each free cell";

typedef struct {
    bwi_map *map;
    const bwi_lines *lines;

    int64_t depth;       /* of open brackets */
    bool has_wrapper;    /* text before the array was passed over, and may have opened more */
    size_t opened_at;    /* 1 + the cells before the last bracket that opened; 0 if none has */
    bool cells_touch;    /* in the first row */
    bool has_symbols;    /* some cell is not a digit */
    bool has_lone_cells; /* a row was strings of one cell, straight inside the outer array */
    uint64_t first_line; /* of the first row */
    size_t first_indent;

    int64_t cells;      /* of the row being read */
    size_t indent;      /* separators before its first cell */
    size_t marks, tabs; /* separators since its last */
    bool has_long_run;
} map_rows;

static bw_status end_row(map_rows *rows, const char *at)
{
    bwi_map *map = rows->map;
    if (rows->cells > 0 && map->height == 0) {
        map->width = rows->cells;
        rows->first_line = rows->lines->number;
        rows->first_indent = rows->indent;
        rows->cells_touch = rows->has_long_run;
    }
    if (rows->cells > 0 && rows->cells != map->width)
        return BWI_REFUSE(
            rows->lines, at,
            "this row has %" PRId64 " cell%s, but the first (line %" PRIu64 ") has %" PRId64,
            rows->cells, bwi_plural((uint64_t)rows->cells), rows->first_line, map->width);
    if (rows->cells > 0 && rows->indent != rows->first_indent)
        return BWI_REFUSE(rows->lines, NULL,
                          "this row starts in another column than the first; write . or 0 in "
                          "each free cell");
    map->height += rows->cells > 0;
    rows->cells = 0;
    rows->indent = rows->marks = rows->tabs = 0;
    rows->has_long_run = false;
    return BW_OK;
}

/* A spreadsheet's 0.0 or 1.00 is one cell where other cells stand apart from it. */
static bool is_decimal_cell(const map_rows *rows, bwi_span run, bwi_span after)
{
    if (bwi_span_length(run) < 3 || !bwi_is_digit(run.start[0]) || run.start[1] != '.' ||
        !bwi_span_has_only((bwi_span){run.start + 2, run.end}, "0"))
        return false;
    const char *next = bwi_span_skip(after, BWI_SPACES ",;");
    return rows->cells > 0 || (next < after.end && is_cell(*next)) ||
           bwi_span_starts_with(after, "e+00");
}

/* Takes cells that touch. A row is one such run, or many of one cell each: anything between could
 * be several rows, or numbers that are no cells. */
static bw_status take_run(map_rows *rows, bwi_span run, bwi_span text)
{
    const bool is_quoted = run.start > text.start && class_of(run.start[-1]) == QUOTE;
    const bwi_span after = {run.end, text.end};
    if (is_decimal_cell(rows, run, after))
        run.end = run.start + 1;
    const size_t separators = rows->marks > rows->tabs ? rows->marks : rows->tabs;
    const bool is_long = bwi_span_length(run) > 1;
    if (rows->cells > 0 && (is_long || rows->has_long_run))
        return BWI_REFUSE(rows->lines, run.start,
                          "part every cell of a row from the next, or none");
    if ((rows->cells > 0 && separators > 1) ||
        (is_quoted && rows->depth > 0 && bwi_span_skip(after, BWI_SPACES) > after.start))
        return BWI_REFUSE(rows->lines, run.start, EMPTY_CELL);
    if (rows->map->length + bwi_span_length(run) > BWI_MAX_MAP_CELLS)
        return BWI_FAIL_AT(rows->lines->context, BW_LIMIT, bwi_lines_place(rows->lines, run.start),
                           "the map passes the limit of %d cells; use --board with --block or "
                           "--blocks",
                           BWI_MAX_MAP_CELLS);
    add_cells(rows->map, run);
    for (const char *at = run.start; at < run.end && !rows->has_symbols; at++)
        rows->has_symbols = !bwi_is_digit(*at);
    if (rows->cells == 0 && rows->depth == 0)
        rows->indent = separators;
    rows->cells += (int64_t)bwi_span_length(run);
    rows->marks = rows->tabs = 0;
    rows->has_long_run = is_long;
    if (is_quoted && rows->depth == 1 && !is_long)
        rows->has_lone_cells = true;
    return is_quoted && is_long && rows->depth > 0 ? end_row(rows, run.end) : BW_OK;
}

static bw_status take_punctuation(map_rows *rows, bwi_span rest)
{
    const char *at = rest.start;
    const character_class class = class_of(*at);
    if (class == OTHER)
        return BWI_REFUSE(rows->lines, at,
                          "'%s' is no cell of a map: . or 0 is free; #, *, x or 1 is blocked",
                          bwi_show_character(rest).text);
    /* In an array, each quote has a cell on one side, and each row has a cell. */
    if (class == QUOTE && rows->depth > 0 && !(at > rows->lines->text.start && is_cell(at[-1])) &&
        !(at + 1 < rest.end && is_cell(at[1])))
        return BWI_REFUSE(rows->lines, at, EMPTY_CELL);
    if (class == CLOSING && rows->opened_at == rows->map->length + 1)
        return BWI_REFUSE(rows->lines, at, EMPTY_CELL);
    if (class == QUOTE)
        return BW_OK;
    BWI_TRY(end_row(rows, at));
    if (class == OPENING) {
        rows->opened_at = rows->map->length + 1;
        rows->depth++;
    } else if (rows->depth > 0) {
        rows->depth--;
    } else if (!rows->has_wrapper) {
        return BWI_REFUSE(rows->lines, at, "this bracket has no partner");
    }
    return BW_OK;
}

/* Takes part of the current line, to its end. */
static bw_status take_cells(map_rows *rows, bwi_span text)
{
    for (bwi_span rest = text; rest.start < rest.end;) {
        const char *start = rest.start++;
        if (class_of(*start) == SPACE) {
            rows->tabs += *start == '\t' && rows->depth == 0;
        } else if (class_of(*start) == DELIMITER) {
            rows->marks++;
        } else if (!is_cell(*start)) {
            BWI_TRY(take_punctuation(rows, (bwi_span){start, text.end}));
        } else {
            while (rest.start < rest.end && is_cell(*rest.start))
                rest.start++;
            BWI_TRY(take_run(rows, (bwi_span){start, rest.start}, text));
            /* What a spreadsheet adds to 1.00. */
            if (rows->cells > 0 && !rows->has_long_run)
                bwi_span_take(&rest, "e+00");
        }
    }
    return rows->depth < 2 ? end_row(rows, text.end) : BW_OK;
}

/* ---- Around the rows: titles, labels, a size line, blanks, a pasted output ---- */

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
    map_rows rows;
    bwi_lines *lines;
    size_line size;
    title_width titles[BWI_MAX_TITLE_LINES];
    uint64_t gap;   /* the first line passed over since the last row, or 0 */
    uint64_t blank; /* the last line that is blank or a rule, or has a blank at an end; or 0 */
    bool has_begun;
} map_reader;

static bw_status refuse_line(const map_reader *reader, uint64_t line, const char *cause)
{
    return BWI_REFUSE_AT(reader->lines, bwi_lines_place_at(reader->lines, line, 1), "%s", cause);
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

/* Its cells are kept before the map's first, in case it proves to be a row. */
static void take_size_line(map_reader *reader, bwi_span text)
{
    bwi_map *map = reader->rows.map;
    map_rows trial = reader->rows;
    reader->size.place = bwi_lines_place(reader->lines, NULL);
    if (take_cells(&trial, text) == BW_OK)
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
        second.count != 1 || bwi_span_has_only(text, BWI_SPACES "01,;\""))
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
static bw_status settle_size_line(const map_reader *reader)
{
    const size_line *size = &reader->size;
    bwi_map *map = reader->rows.map;
    const bool is_size = size_fits(size, map);
    const bool is_row = size->cells > 0 && (map->height == 0 || size->cells == map->width) &&
                        !(reader->rows.has_symbols && (is_size || size->count == 2));
    if (is_size && is_row)
        return refuse_line(
            reader, size->place.line,
            "this line may be the map's size or its first row; draw the map with . and #");
    if (!is_size && !is_row)
        return BWI_REFUSE_AT(reader->lines, size->place,
                             "this line does not fit the %" PRId64 " row%s of %" PRId64
                             " below it, as their size or as a row",
                             map->height, bwi_plural((uint64_t)map->height), map->width);
    if (is_row && size->gap != 0)
        return refuse_line(reader, size->gap, GAP);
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
        cells += is_cell(*at);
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
            width.last_cells = is_cell(*at) ? width.last_cells + 1 : 0;
    }
    /* A spreadsheet pads a title's one cell to the width of the sheet. */
    width.cells = has_delimiter && width.filled > 1 ? width.cells : width.filled;
    return width;
}

static bool is_as_wide(const title_width *title, const map_rows *rows)
{
    const int64_t width = rows->map->width;
    return (title->last_cells > 1 && title->last_cells + 1 >= width) ||
           (rows->cells_touch ? title->characters == width
                              : title->filled <= width && width <= title->cells);
}

/* Only the rows can tell whether what was passed over around them could be part of the map. */
static bw_status check_surroundings(const map_reader *reader)
{
    const bwi_map *map = reader->rows.map;
    for (size_t i = 0; i < reader->lines->titles; i++) {
        if (is_as_wide(&reader->titles[i], &reader->rows))
            return refuse_line(reader, reader->titles[i].line,
                               "this line has as many cells as a row, so it may be a title or a "
                               "row gone wrong; remove it, or draw it with . and #");
    }
    bool is_doubtful = reader->blank != 0 && reader->rows.opened_at == 0;
    for (int64_t y = 0; is_doubtful && y < map->height; y++)
        is_doubtful = bwi_map_find(map, 0, y, false) == map->width;
    if (is_doubtful)
        return refuse_line(reader, reader->blank,
                           "the map has no free cell, so the blanks here may be its free cells; "
                           "write . or 0 in each, or remove them");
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

static bw_status take_rows(map_reader *reader, bwi_span text)
{
    const bwi_map *map = reader->rows.map;
    const size_t before = map->length;
    note_blank_ends(reader, text);
    BWI_TRY(take_cells(&reader->rows, text));
    if (reader->gap == 0 || map->length == before)
        return BW_OK;
    if (before > map->first)
        return refuse_line(reader, reader->gap, GAP);
    reader->size.gap = reader->gap;
    reader->gap = 0;
    return BW_OK;
}

static bw_status take_opening_line(map_reader *reader, bwi_span text)
{
    const bool is_strict = bwi_is_strict(reader->lines);
    text = without_wrapper(reader, text);
    if (bwi_span_has_only(text, BLANKS "\""))
        return BW_OK;
    if (!is_strict && is_title(text)) {
        BWI_TRY(bwi_skip_title(reader->lines));
        reader->titles[reader->lines->titles - 1] = measure_title(text, reader->lines->number);
        return BW_OK;
    }
    reader->has_begun = true;
    if (is_strict || !parse_size(&reader->size, text))
        return take_rows(reader, text);
    note_blank_ends(reader, text);
    take_size_line(reader, text);
    return BW_OK;
}

/* Inside brackets, the layout of lines means nothing. */
static bool passes_over(map_reader *reader)
{
    const bwi_lines *lines = reader->lines;
    const bool is_blank = bwi_span_has_only(lines->text, BLANKS "\"");
    const bool is_fence = bwi_is_code_fence(lines->text);
    if (reader->rows.depth > 0 ||
        !(is_blank || (!bwi_is_strict(lines) && (is_fence || bwi_is_rule(lines->text)))))
        return false;
    if (reader->has_begun && reader->gap == 0)
        reader->gap = lines->number;
    if (!is_fence && !lines->follows_ctrl_z && !lines->has_output)
        reader->blank = lines->number;
    return true;
}

static bw_status take_line(map_reader *reader)
{
    const bwi_lines *lines = reader->lines;
    if (passes_over(reader))
        return BW_OK;
    bwi_span text = lines->text;
    const bwi_label label = bwi_is_strict(lines) ? (bwi_label){0} : bwi_read_label(text);
    if (label.kind == BWI_LABEL_INPUT && reader->has_begun)
        return refuse_line(reader, lines->number,
                           "a second input starts here, but a file holds one map");
    if (label.kind == BWI_LABEL_OUTPUT && reader->has_begun)
        bwi_note_output(reader->lines);
    if (lines->has_output || take_second_side(reader, text))
        return BW_OK;
    if (reader->has_begun)
        return take_rows(reader, text);
    if (label.kind != BWI_LABEL_NONE && label.kind != BWI_LABEL_REMARK)
        text = label.rest;
    return take_opening_line(reader, text);
}

bw_status bwi_map_read(bwi_map *map, const char *path, const bwi_input_options *options,
                       bw_context *context)
{
    *map = (bwi_map){0};
    BWI_SCOPED(bwi_lines_close) bwi_lines lines;
    BWI_TRY(bwi_lines_open(&lines, path, options, context));
    map_reader reader = {.rows = {.map = map, .lines = &lines}, .lines = &lines};
    BWI_TRY(bwi_lines_next(&lines));
    while (!lines.has_ended) {
        BWI_TRY(take_line(&reader));
        BWI_TRY(bwi_lines_next(&lines));
    }
    if (reader.rows.depth > 0)
        return BWI_REFUSE(&lines, NULL, "the map ends before its brackets close");
    /* [".", "#", "."] on its own is an array of three rows. */
    if (reader.rows.has_lone_cells && map->height == 1) {
        map->height = map->width;
        map->width = 1;
    }
    if (reader.size.count > 0)
        BWI_TRY(settle_size_line(&reader));
    if (map->height == 0)
        return BWI_REFUSE(&lines, NULL, "the map has no rows");
    return check_surroundings(&reader);
}
