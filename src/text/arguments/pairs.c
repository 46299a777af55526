#include "text/arguments/pairs.h"

#include "text/bounds.h"
#include "text/expression.h"
#include "text/input/tokens.h"
#include "text/message.h"

typedef struct {
    int64_t least, most;
} interval;

static bw_status read_extent(bwi_value *extent, bwi_span text, bwi_pair_kind kind,
                             bw_context *context)
{
    if (kind != BWI_PAIR_RECTANGLE && bwi_span_find(text, "..") != text.end)
        return BWI_FAIL(context, BW_INVALID, "'%s' must be one number, not a range",
                        bwi_show_span(text).text);
    return bwi_parse_side(extent, text, context);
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

static interval between(int64_t a, int64_t b)
{
    return a < b ? (interval){a, b} : (interval){b, a};
}

/* A chess name means the same square whatever --one-based and --row-column say. */
static bool read_chess_names(bw_rectangle *squares, bwi_span text, bwi_pair_kind kind)
{
    const char *dots = kind == BWI_PAIR_RECTANGLE ? bwi_span_find(text, "..") : text.end;
    bwi_vector first, last;
    if (kind == BWI_PAIR_STEP || !read_chess_name(&first, (bwi_span){text.start, dots}) ||
        !read_chess_name(&last, dots == text.end ? text : (bwi_span){dots + 2, text.end}))
        return false;
    const interval x = between(first.x, last.x), y = between(first.y, last.y);
    *squares = (bw_rectangle){x.least, x.most, y.least, y.most};
    return true;
}

static bw_status read_pair(bw_rectangle *pair, const bwi_request *request, bwi_pair_kind kind,
                           const bwi_token tokens[2], bw_context *context)
{
    const int64_t origin = kind == BWI_PAIR_STEP ? 0 : request->fields.origin;
    const bool is_swapped = request->given[BWI_OPTION_ROW_COLUMN];
    bwi_row row;
    bwi_row_init(&row);
    bw_status status = BW_OK;
    for (size_t i = 0; i < 2 && status == BW_OK; i++)
        status = read_extent(&row.values[is_swapped ? 1 - i : i], tokens[i].text, kind, context);
    *pair = bwi_rectangle_of(&row.values[0], &row.values[1], origin);
    bwi_row_clear(&row);
    return status;
}

/* Two tokens with one comma between them, and no third tied on by another. */
static bool starts_pair(const bwi_tokens *tokens, size_t index)
{
    const bwi_token *first = &tokens->items[index];
    if (index + 1 == tokens->count || first[0].is_name || first[1].is_name)
        return false;
    const bwi_span gap = {first[0].text.end, first[1].text.start};
    return bwi_span_is(bwi_span_trim(gap, BWI_SPACES), ",") &&
           (index + 2 == tokens->count || first[2].joint != ',');
}

static bw_status take_pairs(bwi_pair_fn take, bwi_request *request, bwi_pair_kind kind,
                            const bwi_tokens *tokens, bw_context *context)
{
    static const char *const forms[] = {
        [BWI_PAIR_RECTANGLE] = "X,Y, a chess name such as a1, or a rectangle X1..X2,Y1..Y2",
        [BWI_PAIR_SQUARE] = "X,Y or a chess name such as a1",
        [BWI_PAIR_STEP] = "steps DX,DY with spaces between them"};
    if (tokens->is_cut_short)
        return BWI_FAIL(context, BW_LIMIT,
                        "one value is limited to %d numbers; repeat the option for more",
                        BWI_MAX_LINE_TOKENS);
    size_t index = 0;
    while (tokens->open_brackets == 0 && index < tokens->count) {
        bw_rectangle pair;
        if (read_chess_names(&pair, tokens->items[index].text, kind)) {
            index++;
        } else if (starts_pair(tokens, index)) {
            BWI_TRY(read_pair(&pair, request, kind, &tokens->items[index], context));
            index += 2;
        } else {
            break;
        }
        take(request, pair);
    }
    if (index == 0 || index < tokens->count)
        return BWI_FAIL(context, BW_INVALID, "'%s' is not %s", bwi_show_span(tokens->line).text,
                        forms[kind]);
    return BW_OK;
}

bw_status bwi_read_pairs(bwi_pair_fn take, bwi_request *request, bwi_pair_kind kind, bwi_span text,
                         bw_context *context)
{
    bwi_tokens tokens = {0};
    bwi_tokens_split(&tokens, text);
    const bw_status status = take_pairs(take, request, kind, &tokens, context);
    bwi_tokens_clear(&tokens);
    return status;
}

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

static bw_status read_side(int64_t *side, bwi_span text, bw_context *context)
{
    BWI_TRY(bwi_parse_coordinate(side, bwi_span_trim(text, BWI_SPACES), context));
    if (*side < 1)
        return BWI_FAIL(context, BW_INVALID, "a side must be at least 1");
    if (*side > BWI_MAX_DISTANCE)
        return BWI_FAIL(context, BW_LIMIT,
                        "a side is past the limit of 2^62 (about 4.6e18); quadrant has none");
    return BW_OK;
}

bw_status bwi_read_sides(bwi_request *request, bwi_span text, bw_context *context)
{
    const bool is_swapped = request->given[BWI_OPTION_ROW_COLUMN];
    const char *times = find_times(text);
    if (times == text.end)
        return BWI_FAIL(context, BW_INVALID, "'%s' is not a size WxH, such as 9x10",
                        bwi_show_span(text).text);
    BWI_TRY(read_side(is_swapped ? &request->height : &request->width,
                      (bwi_span){text.start, times}, context));
    return read_side(is_swapped ? &request->width : &request->height,
                     (bwi_span){times + 1, text.end}, context);
}
