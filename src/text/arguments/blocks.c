/* --blocks FILE: one square a line, through the reader of queries. */
#include "text/arguments/stages.h"
#include "text/bounds.h"
#include "text/input/map.h"
#include "text/reader.h"

enum { ADMITTED_AT_ONCE = 1 << 16 };

/* Coordinates as they were given. */
typedef struct {
    uint64_t count;
    bwi_place first_place;
    bwi_point first, largest; /* the largest are among the others */
} block_list;

static bool is_pair(bwi_point point, int64_t a, int64_t b)
{
    return (point.x == a && point.y == b) || (point.x == b && point.y == a);
}

/* Judges' files often start with the board's size, or with a side and the number of squares. */
static bool first_looks_like_size(const bwi_request *request, const block_list *list)
{
    const bwi_point first = list->first, largest = list->largest;
    const int64_t origin = request->fields.origin, others = (int64_t)list->count - 1;
    const bool bounds_others = others > 0 && first.x >= largest.x && first.y >= largest.y;
    if (others > 1 && first.y == others && first.x >= largest.x && first.x >= largest.y)
        return true;
    if (request->family == BW_PATHS && request->has_row) {
        const int64_t n = bwi_coordinate(&request->row.values[BWI_PATHS_N], 0);
        const int64_t m = bwi_coordinate(&request->row.values[BWI_PATHS_M], 0);
        if (is_pair(first, n, m) || is_pair(first, n + 1 - origin, m + 1 - origin))
            return true;
    }
    if (request->width > 0 && is_pair(first, request->width, request->height))
        return true;
    /* By chance, one list in others^2 starts with a square that bounds the rest. */
    return bounds_others && (others > 1 || (request->width == 0 && !request->has_row));
}

static bw_status add_square(block_list *list, bwi_request *request, const bwi_row *row,
                            bw_context *context)
{
    const bwi_point given = {bwi_coordinate(&row->values[0], 0),
                             bwi_coordinate(&row->values[1], 0)};
    if (list->count == BWI_MAX_LISTED_BLOCKS)
        return BWI_FAIL_AT(context, BW_LIMIT, ((bwi_place){list->first_place.name, row->line, 1}),
                           "the list passes the limit of %d squares; use --map, or --block with "
                           "rectangles",
                           BWI_MAX_LISTED_BLOCKS);
    if (list->count++ == 0) {
        list->first = given;
        list->first_place.line = row->line;
    } else {
        list->largest.x = given.x > list->largest.x ? given.x : list->largest.x;
        list->largest.y = given.y > list->largest.y ? given.y : list->largest.y;
    }
    if (list->count % ADMITTED_AT_ONCE == 0)
        BWI_TRY(bwi_admit_rectangles(list->count + ADMITTED_AT_ONCE, context));
    const int64_t x = given.x - request->fields.origin, y = given.y - request->fields.origin;
    bw_question_block(request->question, (bw_rectangle){x, x, y, y});
    return BW_OK;
}

bw_status bwi_read_blocks(bwi_request *request, const char *path, bw_context *context)
{
    bwi_fields fields;
    bwi_fields_init(&fields, BWI_COMMAND_NONE);
    if (request->given[BWI_OPTION_ROW_COLUMN])
        bwi_fields_put_rows_first(&fields);
    bwi_reader *reader = NULL;
    BWI_TRY(bwi_reader_open(&reader, path, &fields, request->notes, context));
    block_list list = {.first_place = {.name = path, .line = 1}, .largest = {INT64_MIN, INT64_MIN}};
    const bwi_row *row = NULL;
    bw_status status = BW_OK;
    while (status == BW_OK && (status = bwi_reader_next(&row, reader, context)) == BW_OK &&
           row != NULL)
        status = add_square(&list, request, row, context);
    bwi_reader_free(reader);
    if (status == BW_OK && list.count == 0)
        bwi_note_at(request->notes, list.first_place, "the list is empty, so it blocks nothing");
    if (status == BW_OK && list.count > 0 && first_looks_like_size(request, &list))
        bwi_note_at(request->notes, list.first_place,
                    "this looks like a size line, but is taken as a blocked square; if it is "
                    "none, remove it");
    return status;
}
