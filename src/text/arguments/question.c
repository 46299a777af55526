/* The options that state the question. What they give it counts from 0 and has x first. */
#include "base/cost.h"
#include "text/arguments/request.h"
#include "text/input/reader.h"
#include "text/input/tokens.h"

/* ---- Boards, pieces, starts and ends ---- */

/* The x that is no part of 0x, or else a lone *: the × of 9×10 is folded to that. */
static const char *find_times(bwi_span text)
{
    for (const char *at = text.start; at < text.end; at++) {
        const bool is_hex = at > text.start && at[-1] == '0' &&
                            (at - 1 == text.start || bwi_is_one_of(at[-2], "(+-*^"));
        if (bwi_lower(*at) == 'x' &&
            !(is_hex && bwi_span_find((bwi_span){at + 1, text.end}, "x") != text.end))
            return at;
    }
    const char *star = bwi_span_find(text, "*");
    return star == text.end || bwi_span_has((bwi_span){star + 1, text.end}, '*') ? text.end : star;
}

static bw_status read_size(bwi_request *request, bwi_span text, bw_context *context)
{
    const char *times = find_times(text);
    if (times == text.end)
        return BWI_FAIL_ON(context, BW_INVALID, text, "is not a size WxH, such as 9x10");
    int64_t *const sides[] = {&request->width, &request->height};
    const bwi_span parts[] = {{text.start, times}, {times + 1, text.end}};
    for (size_t i = 0; i < 2; i++) {
        int64_t *side = sides[i ^ request->given[BWI_OPTION_ROW_COLUMN]];
        BWI_TRY(bwi_parse_coordinate(side, bwi_span_trim(parts[i], BWI_SPACES), context));
        if (*side < 1)
            return BWI_FAIL(context, BW_INVALID, "a side must be at least 1");
        if (*side > BWI_MAX_COORDINATE)
            return BWI_FAIL(context, BW_LIMIT, "a side is past the limit of 2^62 (about 4.6e18)");
    }
    return BW_OK;
}

/* In the order of the choices of --board. */
static const struct {
    int64_t width, height;
    bw_unbounded_board unbounded;
} NAMED_BOARDS[] = {{.width = 9, .height = 10},
                    {.width = 8, .height = 8},
                    {.unbounded = BW_PLANE},
                    {.unbounded = BW_HALF_PLANE},
                    {.unbounded = BW_QUADRANT}};

static bw_status refuse_name(const bwi_request *request, bwi_option option, const char *what,
                             bwi_span name, bw_context *context)
{
    bwi_set_message(context, "'%s' is %s", bwi_show(name).text, what);
    return bwi_suggest_choice(context, option, request->problem, name);
}

static bw_status read_board(bwi_request *request, bwi_span text, bw_context *context)
{
    const size_t index = bwi_find_choice(BWI_OPTION_BOARD, BWI_COMMAND_NONE, text);
    if (index != SIZE_MAX) {
        request->width = NAMED_BOARDS[index].width;
        request->height = NAMED_BOARDS[index].height;
    } else if (bwi_starts_like_number(text)) {
        BWI_TRY(read_size(request, text, context));
    } else {
        return refuse_name(request, BWI_OPTION_BOARD, "neither a size WxH nor a board's name", text,
                           context);
    }
    if (request->width > 0)
        bw_question_set_board(request->question, request->width, request->height);
    else
        bw_question_set_unbounded(request->question, NAMED_BOARDS[index].unbounded);
    return BW_OK;
}

static bw_status read_wrap(bwi_request *request, bwi_span text, bw_context *context)
{
    static const uint32_t rules[] = {BW_WRAP_X, BW_WRAP_Y, BW_WRAP_X | BW_WRAP_Y};
    const size_t index = bwi_find_choice(BWI_OPTION_WRAP, BWI_COMMAND_NONE, text);
    if (index == SIZE_MAX)
        return refuse_name(request, BWI_OPTION_WRAP, "no way to wrap", text, context);
    bw_question_add_rules(request->question, rules[index]);
    return BW_OK;
}

/* A plus joins two pieces, unless it is part of a leaper's numbers, as in 1e9+7,1+2,3: there the
 * last plus before the next comma starts the next leaper. */
static const char *end_of_piece(bwi_span text)
{
    if (!bwi_starts_like_number(text))
        return bwi_span_find(text, "+");
    const char *last_plus = text.end;
    for (const char *at = bwi_span_find(text, ","), *comma = at; at < text.end; at++) {
        const char *next = bwi_span_skip((bwi_span){at + 1, text.end}, BWI_SPACES);
        if (*at == '+' && (next == text.end || bwi_is_letter(*next)))
            return at;
        if (*at == ',' && at > comma)
            return last_plus;
        if (*at == '+' && at > comma + 1)
            last_plus = at;
    }
    return text.end;
}

static bw_status read_pieces(bwi_request *request, bwi_span text, bw_context *context)
{
    for (;;) {
        const char *end = end_of_piece(bwi_span_trim(text, BWI_SPACES));
        const bwi_span piece = bwi_span_trim((bwi_span){text.start, end}, BWI_SPACES);
        const size_t index = bwi_find_choice(BWI_OPTION_PIECE, BWI_COMMAND_NONE, piece);
        if (index != SIZE_MAX)
            BWI_TRY(bw_question_add_piece(request->question, bw_piece_name(index)));
        else if (bwi_starts_like_number(piece))
            BWI_TRY(bwi_read_pairs(request, BWI_OPTION_PIECE, piece, context));
        else
            return refuse_name(request, BWI_OPTION_PIECE, "neither a leaper A,B nor a piece's name",
                               piece, context);
        if (end >= text.end || *end != '+')
            return BW_OK;
        text.start = end + 1;
    }
}

static bw_status read_starts_or_ends(bwi_request *request, bwi_option option, bwi_span text,
                                     bw_context *context)
{
    const size_t index = bwi_find_choice(option, BWI_COMMAND_NONE, text);
    const bool is_ends = option == BWI_OPTION_TO;
    if (is_ends && request->family == BW_PATHS && index != BW_END_OFF && index != SIZE_MAX)
        return BWI_FAIL(context, BW_INVALID, "paths end at N,M, on squares, or 'off'");
    if (index == SIZE_MAX && bwi_span_length(text) > 1 && bwi_is_letter(text.start[0]) &&
        bwi_is_letter(text.start[1]))
        return refuse_name(request, option, "neither a square nor a known word", text, context);
    if (index == SIZE_MAX)
        return bwi_read_pairs(request, option, text, context);
    if (is_ends)
        bw_question_set_end_rule(request->question, (bw_end_rule)index);
    else
        bw_question_add_rules(request->question, BW_FROM_ANY);
    return bwi_check_alone(request, option, bwi_option_choice(option, BWI_COMMAND_NONE, index),
                           context);
}

static bw_status read_part(bwi_request *request, bwi_argument argument, bw_context *context)
{
    BWI_SCOPED(bwi_string_clear) bwi_string folded = {0};
    bwi_fold(&folded, bwi_span_of(argument.value));
    /* A list may come from $(cat FILE). */
    for (char *end = folded.text; (end = strpbrk(end, "\r\n")) != NULL;)
        *end = ' ';
    const bwi_span text = bwi_span_trim(bwi_string_span(&folded), BWI_SPACES);
    switch (argument.option) {
    case BWI_OPTION_BOARD:
        return read_board(request, text, context);
    case BWI_OPTION_WRAP:
        return read_wrap(request, text, context);
    case BWI_OPTION_PIECE:
        return read_pieces(request, text, context);
    case BWI_OPTION_FROM:
    case BWI_OPTION_TO:
        return read_starts_or_ends(request, argument.option, text, context);
    default:
        return bwi_read_pairs(request, argument.option, text, context);
    }
}

/* ---- Blocked squares from files: a map, or a list of one square or rectangle a line ---- */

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

static bw_status read_map(bwi_request *request, const char *path, bw_context *context)
{
    BWI_SCOPED(bwi_map_clear) bwi_map map;
    BWI_TRY(bwi_map_read(&map, path, &request->input, context));
    BWI_TRY(admit_rectangles(visit_rectangles(NULL, &map), context));
    request->width = map.width;
    request->height = map.height;
    bw_question_set_board(request->question, map.width, map.height);
    visit_rectangles(request->question, &map);
    return BW_OK;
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
        list->largest.x = FLINT_MAX(list->largest.x, x->word);
        list->largest.y = FLINT_MAX(list->largest.y, y->word);
    }
    if (list->count % ADMITTED_AT_ONCE == 0)
        BWI_TRY(admit_rectangles(list->count + ADMITTED_AT_ONCE, context));
    bw_question_block(request->question,
                      bwi_rectangle_of(side_of(x), side_of(y), request->fields.origin));
    return BW_OK;
}

static bw_status read_blocks(bwi_request *request, const char *path, bw_context *context)
{
    bwi_fields fields;
    bwi_fields_init(&fields, BWI_COMMAND_NONE);
    if (request->given[BWI_OPTION_ROW_COLUMN])
        bwi_fields_put_rows_first(&fields);
    BWI_SCOPED(bwi_reader_close) bwi_reader *reader = NULL;
    BWI_TRY(bwi_reader_open(&reader, path, &fields, &request->input, context));
    block_list list = {.first_place = {bwi_is_standard_stream(path) ? NULL : path, 1, 1},
                       .largest = {INT64_MIN, INT64_MIN}};
    const bwi_row *row = NULL;
    BWI_TRY(bwi_reader_next(&row, reader, context));
    while (row != NULL) {
        BWI_TRY(add_row(&list, request, reader, row, context));
        BWI_TRY(bwi_reader_next(&row, reader, context));
    }
    if (list.count == 0)
        bwi_note_at(request->input.notes, list.first_place,
                    "the list is empty, so it blocks nothing");
    return list.may_have_size_line ? check_first_line(request, &list, context) : BW_OK;
}

/* ---- The whole question ---- */

static bw_status read_chance(bwi_request *request, bw_context *context)
{
    const bwi_span text = bwi_span_of(request->text[BWI_OPTION_RANDOM]);
    const size_t index = bwi_find_choice(BWI_OPTION_RANDOM, BWI_COMMAND_NONE, text);
    if (index == SIZE_MAX)
        return refuse_name(request, BWI_OPTION_RANDOM, "no way to draw moves", text, context);
    bw_question_add_rules(request->question, index == 0 ? BW_RANDOM_ALL : BW_RANDOM_LEGAL);
    return BW_OK;
}

/* Those of --moves, which alone may not repeat a step; or the others that take no file. */
static bw_status read_parts(bwi_request *request, bool of_moves, bw_context *context)
{
    for (size_t i = 0; i < request->argument_count; i++) {
        const bwi_argument argument = request->arguments[i];
        const bwi_option_info *info = &BWI_OPTIONS[argument.option];
        if ((info->group == BWI_GROUP_QUESTION || argument.option == BWI_OPTION_ALONG) &&
            argument.value != NULL && info->kind != BWI_TAKES_FILE &&
            argument.option != BWI_OPTION_RANDOM &&
            (argument.option == BWI_OPTION_MOVES) == of_moves)
            BWI_TRY(bwi_blame(read_part(request, argument, context), info->name, context));
    }
    return BW_OK;
}

bw_status bwi_read_question(bwi_request *request, bw_context *context)
{
    static const bw_rule rules[BWI_OPTION_COUNT] = {[BWI_OPTION_BELOW_DIAGONAL] = BW_BELOW_DIAGONAL,
                                                    [BWI_OPTION_AT_MOST] = BW_AT_MOST,
                                                    [BWI_OPTION_FIRST_ARRIVAL] = BW_FIRST_ARRIVAL,
                                                    [BWI_OPTION_FREE_START] = BW_FREE_START};
    const bool *given = request->given;
    for (size_t i = 0; i < request->argument_count; i++)
        bw_question_add_rules(request->question, rules[request->arguments[i].option]);
    if (given[BWI_OPTION_RANDOM])
        BWI_TRY(bwi_blame(read_chance(request, context), "--random", context));
    if (bwi_request_has_graph(request))
        return bwi_read_graph_question(request, context);
    if (bwi_request_has_sequence(request))
        return bwi_read_given_question(request, context);
    if (request->family == BW_WALKS && !given[BWI_OPTION_BOARD]) {
        request->width = NAMED_BOARDS[0].width;
        request->height = NAMED_BOARDS[0].height;
    }
    BWI_TRY(read_parts(request, true, context));
    BWI_TRY(bwi_blame(bwi_refuse_repeated_step(request, context), "--moves", context));
    BWI_TRY(read_parts(request, false, context));
    if (request->given[BWI_OPTION_MAP])
        BWI_TRY(read_map(request, request->text[BWI_OPTION_MAP], context));
    for (size_t i = 0; i < request->argument_count; i++)
        if (request->arguments[i].option == BWI_OPTION_BLOCKS)
            BWI_TRY(read_blocks(request, request->arguments[i].value, context));
    return BW_OK;
}
