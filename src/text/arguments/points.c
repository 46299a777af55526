/* Points in an option's value: squares, boxes, leapers, and moves with their weights. */
#include "board/question.h"
#include "text/arguments/request.h"
#include "text/input/tokens.h"

/* ---- What does not fit the dimension ---- */

bwi_shown bwi_show_dimension(const bwi_request *request)
{
    const size_t dimension = request->fields.dimension;
    const char *cause = request->dimension_cause;
    bwi_shown shown;
    snprintf(shown.text, sizeof shown.text, "the question has %zu dimension%s, by %s", dimension,
             bwi_plural(dimension), cause != NULL ? cause : "default (see --board)");
    return shown;
}

bw_status bwi_require_plane(const bwi_request *request, const char *what, bw_context *context)
{
    if (request->fields.dimension == 2)
        return BW_OK;
    return BWI_FAIL(context, BW_INVALID, "%s is for 2 dimensions, and %s", what,
                    bwi_show_dimension(request).text);
}

bw_status bwi_check_axis(const bwi_request *request, size_t axis, bw_context *context)
{
    if (axis < request->fields.dimension)
        return BW_OK;
    return BWI_FAIL(context, BW_INVALID, "there is no axis %s: %s", bwi_axis_name(axis, axis + 1),
                    bwi_show_dimension(request).text);
}

/* ---- Points ---- */

typedef enum { BOX, SQUARE, LEAPER, DIRECTION, MOVES } point_kind;

/* What each option's points are, and where boxes of them go. */
static const struct {
    point_kind kind;
    bw_part part;
} POINTS[] = {[BWI_OPTION_PIECE] = {.kind = LEAPER},    [BWI_OPTION_MOVES] = {MOVES, BW_STEPS},
              [BWI_OPTION_SLIDES] = {MOVES, BW_SLIDES}, [BWI_OPTION_HORSE] = {.kind = SQUARE},
              [BWI_OPTION_BLOCK] = {BOX, BW_BLOCKED},   [BWI_OPTION_FROM] = {BOX, BW_STARTS},
              [BWI_OPTION_TO] = {BOX, BW_ENDS},         [BWI_OPTION_ALONG] = {.kind = DIRECTION}};

/* A single point is the box's low corner. */
static void add_point(bwi_request *request, bwi_option option, bw_box box, const mpq_t weight)
{
    const int64_t x = box.low.at[0], y = box.low.at[1];
    if (option == BWI_OPTION_PIECE) {
        bw_question_add_leaper(request->question, x, y);
    } else if (option == BWI_OPTION_ALONG) {
        request->along = box.low;
    } else if (option == BWI_OPTION_HORSE) {
        bw_question_add_horse(request->question, x, y);
        request->horses = bwi_resize(request->horses, request->horse_count + 1, sizeof(bwi_vector));
        request->horses[request->horse_count++] = (bwi_vector){x, y};
    } else {
        bw_question_add_box(request->question, POINTS[option].part, box, weight);
    }
}

static bool read_chess_name(bwi_vector *square, bwi_span text)
{
    int64_t rank = 0;
    if (text.start == text.end || !bwi_is_letter(*text.start) ||
        !bwi_parse_word(&rank, (bwi_span){text.start + 1, text.end}) || rank < 1)
        return false;
    *square = (bwi_vector){bwi_lower(*text.start) - 'a', rank - 1};
    return true;
}

/* A chess name means the same square whatever --one-based and --row-column say. */
static bool read_chess_names(bw_box *squares, bwi_span text, point_kind kind)
{
    const char *dots = kind == BOX ? bwi_span_find(text, "..") : text.end;
    bwi_vector first, last;
    if (kind >= LEAPER || !read_chess_name(&first, (bwi_span){text.start, dots}) ||
        !read_chess_name(&last, dots == text.end ? text : (bwi_span){dots + 2, text.end}))
        return false;
    *squares = bwi_box_of(bwi_hull(bwi_square(first.x, first.y), bwi_square(last.x, last.y)));
    return true;
}

static bw_status read_box(bw_box *box, const bwi_request *request, point_kind kind,
                          const bwi_token *tokens, size_t count, bw_context *context)
{
    for (size_t i = 0; i < count; i++) {
        const bwi_span text = tokens[i].text;
        const char *dots = bwi_span_find(text, "..");
        if (kind != BOX && kind != MOVES && dots != text.end)
            return BWI_FAIL_ON(context, BW_INVALID, text, "must be one number, not a range");
        if (kind == MOVES && (dots == text.start || dots + 2 == text.end))
            return BWI_FAIL_ON(context, BW_INVALID, text,
                               "is open: a range of moves needs both ends");
        bwi_side side;
        BWI_TRY(bwi_parse_side(&side, text, context));
        bwi_box_set_side(box, i ^ request->given[BWI_OPTION_ROW_COLUMN], side,
                         kind >= LEAPER ? 0 : request->fields.origin);
    }
    return BW_OK;
}

static bool is_followed_by(const bwi_token *token, const char *sign, const char *padding)
{
    return bwi_span_is(bwi_span_trim((bwi_span){token[0].text.end, token[1].text.start}, padding),
                       sign);
}

/* How many of the tokens from here on are tied by commas. In 1,0,0, 0,1,0 the one with a space by
 * it parts two points, and in a plane so does every second one of 1, 0, 0, 1. */
static size_t count_coordinates(const bwi_token *first, size_t left, bool is_plane)
{
    const bool is_tight = left > 1 && first[1].joint == ',';
    size_t count = 1;
    while (count < left && !first[count - 1].is_name &&
           (first[count].joint == ',' || (!is_tight && !(is_plane && count == 2) &&
                                          is_followed_by(first + count - 1, ",", BWI_SPACES))))
        count++;
    return count;
}

size_t bwi_first_point_length(const bwi_tokens *tokens)
{
    const size_t count = count_coordinates(tokens->items, tokens->count, false);
    return count % 2 == 0 ? count_coordinates(tokens->items, tokens->count, true) : count;
}

/* How many tokens the point has that starts here, or 0: its coordinates, perhaps a weight after a
 * colon, and no other tied on by a comma. */
static size_t point_length(const bwi_token *first, size_t left, size_t count, point_kind kind)
{
    const size_t length = count + (kind == MOVES && left > count &&
                                   is_followed_by(first + count - 1, ":", BWI_SPACES ")]"));
    return !first[length - 1].is_name && (left == length || first[length].joint != ',') ? length
                                                                                        : 0;
}

/* BW_INVALID. `found` is the number of coordinates, if that is the fault; else 0. */
static bw_status refuse_points(const bwi_request *request, point_kind kind, bwi_span text,
                               size_t found, bw_context *context)
{
    static const char *const forms[] = {
        [BOX] = "X,Y, a chess name such as a1, or a rectangle X1..X2,Y1..Y2",
        [SQUARE] = "X,Y or a chess name such as a1",
        [LEAPER] = "steps DX,DY with spaces between them",
        [DIRECTION] = "one point X,Y",
        [MOVES] = "steps DX,DY or DX,DY:WEIGHT with spaces between them"};
    const size_t dimension = request->fields.dimension;
    if (dimension == 2 || kind == LEAPER)
        bwi_set_message(context, "'%s' is not %s", bwi_show(text).text, forms[kind]);
    else
        bwi_set_message(context, "'%s' is not %s of %zu coordinate%s", bwi_show(text).text,
                        kind == DIRECTION ? "one point" : "a list, parted by spaces, of points",
                        dimension, bwi_plural(dimension));
    if (found > 0 && kind != LEAPER) {
        bwi_extend_message(context, "; a point here has %zu", found);
        bwi_extend_message(context, "%s, and %s",
                           dimension != 2 ? ""
                           : found == 1   ? " coordinate"
                                          : " coordinates",
                           bwi_show_dimension(request).text);
    }
    return BW_INVALID;
}

bw_status bwi_read_points(bwi_request *request, bwi_option option, bwi_span text,
                          bw_context *context)
{
    const point_kind kind = POINTS[option].kind;
    const size_t wanted = kind == LEAPER ? 2 : request->fields.dimension;
    BWI_SCOPED(bwi_tokens_clear) bwi_tokens tokens = {0};
    bwi_tokens_split(&tokens, text);
    if (tokens.is_cut_short)
        return BWI_FAIL(context, BW_LIMIT,
                        "one value is limited to %d numbers; repeat the option for more",
                        BWI_MAX_LINE_TOKENS);
    if (tokens.count == 0 || tokens.open_brackets != 0)
        return refuse_points(request, kind, text, 0, context);
    BWI_TEMPORARY(mpq, weight);
    for (size_t index = 0, length = 0; index < tokens.count; index += length) {
        const bwi_token *first = &tokens.items[index];
        const size_t left = tokens.count - index;
        const size_t count = count_coordinates(first, left, wanted == 2);
        bw_box box = {0};
        if (read_chess_names(&box, first->text, kind)) {
            BWI_TRY(bwi_require_plane(request, "a chess name", context));
            length = 1;
        } else {
            length = count == wanted ? point_length(first, left, count, kind) : 0;
            if (length == 0 || (kind == DIRECTION && length < left))
                return refuse_points(request, kind, text, count == wanted ? 0 : count, context);
            BWI_TRY(read_box(&box, request, kind, first, count, context));
        }
        if (length > wanted)
            BWI_TRY(bwi_parse_mpq(weight, first[wanted].text, context));
        add_point(request, option, box, length > wanted ? weight : NULL);
    }
    return BW_OK;
}

bw_status bwi_refuse_repeated_step(const bwi_request *request, bw_context *context)
{
    bw_point step;
    if (!bwi_question_repeats(&step, request->question))
        return BW_OK;
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    for (size_t i = 0; i < request->fields.dimension; i++)
        bwi_string_printf(&text, "%s%" PRId64, i == 0 ? "" : ",",
                          step.at[i ^ request->given[BWI_OPTION_ROW_COLUMN]]);
    return BWI_FAIL(context, BW_INVALID,
                    "the step %s is written twice; write it once, or as %s:2 to count it twice",
                    text.text, text.text);
}
