/* Blocked squares from files: a map, or a list of one square or rectangle a line. */
#include "base/cost.h"
#include "text/arguments/stages.h"
#include "text/bounds.h"
#include "text/input/map.h"
#include "text/input/reader.h"
#include "text/input/source.h"

enum { ADMITTED_AT_ONCE = 1 << 16 };

/* The question's list with its room to grow, the counter's copy, and the tidied list. */
enum { COPIES_OF_RECTANGLES = 4 };

static bw_status admit_rectangles(uint64_t count, bw_context *context)
{
    const bwi_cost cost = {0, (double)count * sizeof(bw_rectangle) * COPIES_OF_RECTANGLES};
    return bwi_admit(context, cost, "keeping the blocked squares");
}

static bool are_equal_rows(const bwi_map *map, int64_t y, int64_t other)
{
    int64_t x = 0;
    for (bool blocked = true; x < map->width; blocked = !blocked) {
        const int64_t next = bwi_map_find(map, x, y, blocked);
        if (next != bwi_map_find(map, x, other, blocked))
            return false;
        x = next;
    }
    return true;
}

/* Counts the runs of blocked cells, which equal rows share, and blocks them if there is a question.
 */
static uint64_t visit_rectangles(bw_question *question, const bwi_map *map)
{
    uint64_t count = 0;
    for (int64_t y = 0, last = 0; y < map->height; y = ++last) {
        while (last + 1 < map->height && are_equal_rows(map, y, last + 1))
            last++;
        for (int64_t x = 0, end = 0; (x = bwi_map_find(map, end, y, true)) < map->width; count++) {
            end = bwi_map_find(map, x, y, false);
            if (question != NULL)
                bw_question_block(question, (bw_rectangle){x, end - 1, y, last});
        }
    }
    return count;
}

bw_status bwi_read_map(bwi_request *request, const char *path, bw_context *context)
{
    bwi_map map;
    bw_status status = bwi_map_read(&map, path, &request->input, context);
    if (status == BW_OK)
        status = admit_rectangles(visit_rectangles(NULL, &map), context);
    if (status == BW_OK) {
        request->width = map.width;
        request->height = map.height;
        bw_question_set_board(request->question, map.width, map.height);
        visit_rectangles(request->question, &map);
    }
    bwi_map_clear(&map);
    return status;
}

/* Coordinates as they were given. */
typedef struct {
    uint64_t count;
    bwi_place first_place;
    bool may_have_size_line;
    bwi_vector first, largest; /* the largest are among the others */
} block_list;

static bool has_one_end(const bwi_request *request)
{
    const bwi_value *values = request->row.values;
    return request->family == BW_PATHS && request->has_row &&
           values[BWI_PATHS_N].kind != BWI_VALUE_RANGE &&
           values[BWI_PATHS_M].kind != BWI_VALUE_RANGE;
}

/* A judge may give the side of 0..N as N or as N + 1. Where each query brings its own board, any
 * side will do that holds the other squares. */
static bool is_side(int64_t side, const bwi_request *request, const block_list *list)
{
    if (request->width > 0 && (side == request->width || side == request->height))
        return true;
    if (!has_one_end(request))
        return request->family == BW_PATHS && request->width == 0 && list->count > 1 &&
               side >= list->largest.x && side >= list->largest.y;
    for (size_t field = BWI_PATHS_N; field <= BWI_PATHS_M; field++) {
        const int64_t end = bwi_coordinate(&request->row.values[field], 0);
        if (side == end || side == end + 1 - request->fields.origin)
            return true;
    }
    return false;
}

/* Judges' files often start with a side and the number of squares, or with both sides. */
static bw_status check_first_line(const bwi_request *request, const block_list *list,
                                  bw_context *context)
{
    const bwi_vector first = list->first;
    const int64_t others = (int64_t)list->count - 1;
    const bool x_is_side = is_side(first.x, request, list);
    const bool y_is_side = is_side(first.y, request, list);
    if ((x_is_side && first.y == others) || (y_is_side && first.x == others))
        return BWI_FAIL_AT(context, BW_INVALID, list->first_place,
                           "this may be a square, or a size line with the board's side and the "
                           "number of squares; remove it, or give --strict if it is a square");
    /* By chance, one list in others^2 starts with a square that bounds the rest. */
    if ((x_is_side && y_is_side) ||
        (others > 1 && first.x >= list->largest.x && first.y >= list->largest.y))
        bwi_note_at(request->input.notes, list->first_place,
                    "this looks like a size line, but is taken as a blocked square; if it is "
                    "none, remove it");
    return BW_OK;
}

static bwi_side side_of(const bwi_value *value)
{
    return value->kind == BWI_VALUE_WORD ? (bwi_side){value->word, value->word} : value->side;
}

static bw_status add_row(block_list *list, bwi_request *request, const bwi_reader *reader,
                         const bwi_row *row, bw_context *context)
{
    const bwi_value *x = &row->values[0], *y = &row->values[1];
    if (list->count == BWI_MAX_LISTED_BLOCKS)
        return BWI_FAIL_AT(context, BW_LIMIT, ((bwi_place){list->first_place.name, row->line, 1}),
                           "the list passes the limit of %d lines; use --map, or rectangles",
                           BWI_MAX_LISTED_BLOCKS);
    if (list->count++ == 0) {
        list->first = (bwi_vector){x->word, y->word};
        list->first_place.line = row->line;
        list->may_have_size_line = !request->input.is_strict && bwi_reader_starts_bare(reader) &&
                                   x->kind == BWI_VALUE_WORD && y->kind == BWI_VALUE_WORD;
    } else {
        list->largest.x = x->word > list->largest.x ? x->word : list->largest.x;
        list->largest.y = y->word > list->largest.y ? y->word : list->largest.y;
    }
    if (list->count % ADMITTED_AT_ONCE == 0)
        BWI_TRY(admit_rectangles(list->count + ADMITTED_AT_ONCE, context));
    bw_question_block(request->question,
                      bwi_rectangle_of(side_of(x), side_of(y), request->fields.origin));
    return BW_OK;
}

bw_status bwi_read_blocks(bwi_request *request, const char *path, bw_context *context)
{
    bwi_fields fields;
    bwi_fields_init(&fields, BWI_COMMAND_NONE);
    if (request->given[BWI_OPTION_ROW_COLUMN])
        bwi_fields_put_rows_first(&fields);
    bwi_reader *reader = NULL;
    BWI_TRY(bwi_reader_open(&reader, path, &fields, &request->input, context));
    block_list list = {.first_place = {bwi_is_standard_stream(path) ? NULL : path, 1, 1},
                       .largest = {INT64_MIN, INT64_MIN}};
    const bwi_row *row = NULL;
    bw_status status = BW_OK;
    while (status == BW_OK && (status = bwi_reader_next(&row, reader, context)) == BW_OK &&
           row != NULL)
        status = add_row(&list, request, reader, row, context);
    bwi_reader_free(reader);
    BWI_TRY(status);
    if (list.count == 0)
        bwi_note_at(request->input.notes, list.first_place,
                    "the list is empty, so it blocks nothing");
    return list.may_have_size_line ? check_first_line(request, &list, context) : BW_OK;
}
