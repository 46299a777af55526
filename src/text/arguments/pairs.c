/* Pairs in an option's value: squares, rectangles, leapers, and moves with their weights. */
#include "board/question.h"
#include "text/arguments/request.h"
#include "text/input/tokens.h"

typedef enum { RECTANGLE, SQUARE, LEAPER, MOVES } pair_kind;

/* What each option's pairs are, and what takes them. */
static const struct {
    pair_kind kind;
    void (*add_rectangle)(bw_question *question, bw_rectangle squares);
    void (*add_point)(bw_question *question, int64_t x, int64_t y);
    void (*add_moves)(bw_question *question, bw_rectangle displacements, const mpq_t weight);
} PAIRS[] = {[BWI_OPTION_PIECE] = {LEAPER, .add_point = bw_question_add_leaper},
             [BWI_OPTION_ALONG] = {LEAPER},
             [BWI_OPTION_MOVES] = {MOVES, .add_moves = bw_question_add_steps},
             [BWI_OPTION_SLIDES] = {MOVES, .add_moves = bw_question_add_slides},
             [BWI_OPTION_HORSE] = {SQUARE, .add_point = bw_question_add_horse},
             [BWI_OPTION_BLOCK] = {RECTANGLE, .add_rectangle = bw_question_block},
             [BWI_OPTION_FROM] = {RECTANGLE, .add_rectangle = bw_question_add_starts},
             [BWI_OPTION_TO] = {RECTANGLE, .add_rectangle = bw_question_add_ends}};

/* A square or a leaper is in x_min and y_min. */
static void add_pair(bwi_request *request, bwi_option option, bw_rectangle pair, const mpq_t weight)
{
    if (option == BWI_OPTION_ALONG)
        request->along = (bw_point){{pair.x_min, pair.y_min}};
    else if (PAIRS[option].kind == RECTANGLE)
        PAIRS[option].add_rectangle(request->question, pair);
    else if (PAIRS[option].kind == MOVES)
        PAIRS[option].add_moves(request->question, pair, weight);
    else
        PAIRS[option].add_point(request->question, pair.x_min, pair.y_min);
    if (option == BWI_OPTION_HORSE) {
        request->horses = bwi_resize(request->horses, request->horse_count + 1, sizeof(bwi_vector));
        request->horses[request->horse_count++] = (bwi_vector){pair.x_min, pair.y_min};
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
static bool read_chess_names(bw_rectangle *squares, bwi_span text, pair_kind kind)
{
    const char *dots = kind == RECTANGLE ? bwi_span_find(text, "..") : text.end;
    bwi_vector first, last;
    if (kind >= LEAPER || !read_chess_name(&first, (bwi_span){text.start, dots}) ||
        !read_chess_name(&last, dots == text.end ? text : (bwi_span){dots + 2, text.end}))
        return false;
    *squares = bwi_hull(bwi_square(first.x, first.y), bwi_square(last.x, last.y));
    return true;
}

static bw_status read_pair(bw_rectangle *pair, const bwi_request *request, pair_kind kind,
                           const bwi_token tokens[2], bw_context *context)
{
    bwi_side sides[2];
    for (size_t i = 0; i < 2; i++) {
        const bwi_span text = tokens[i].text;
        const char *dots = bwi_span_find(text, "..");
        if (kind != RECTANGLE && kind != MOVES && dots != text.end)
            return BWI_FAIL_ON(context, BW_INVALID, text, "must be one number, not a range");
        if (kind == MOVES && (dots == text.start || dots + 2 == text.end))
            return BWI_FAIL_ON(context, BW_INVALID, text,
                               "is open: a range of moves needs both ends");
        BWI_TRY(bwi_parse_side(&sides[i ^ request->given[BWI_OPTION_ROW_COLUMN]], text, context));
    }
    *pair = bwi_rectangle_of(sides[0], sides[1], kind >= LEAPER ? 0 : request->fields.origin);
    return BW_OK;
}

static bool is_followed_by(const bwi_token *token, const char *sign, const char *padding)
{
    return bwi_span_is(bwi_span_trim((bwi_span){token[0].text.end, token[1].text.start}, padding),
                       sign);
}

/* How many tokens the pair has that starts here, or 0: two with one comma between them, perhaps a
 * weight after a colon, and no other tied on by a comma. */
static size_t pair_length(const bwi_tokens *tokens, size_t index, pair_kind kind)
{
    const bwi_token *first = &tokens->items[index];
    const size_t left = tokens->count - index;
    if (left < 2 || first->is_name || !is_followed_by(first, ",", BWI_SPACES))
        return 0;
    const size_t length =
        kind == MOVES && left > 2 && is_followed_by(first + 1, ":", BWI_SPACES ")]") ? 3 : 2;
    return !first[length - 1].is_name && (left == length || first[length].joint != ',') ? length
                                                                                        : 0;
}

static bw_status read_weight(mpq_t weight, bwi_span text, bw_context *context)
{
    BWI_TEMPORARY(fmpq, value);
    BWI_TRY(bwi_parse_fraction(value, text, context));
    fmpq_get_mpq(weight, value);
    return BW_OK;
}

bw_status bwi_read_pairs(bwi_request *request, bwi_option option, bwi_span text,
                         bw_context *context)
{
    static const char *const forms[] = {
        [RECTANGLE] = "X,Y, a chess name such as a1, or a rectangle X1..X2,Y1..Y2",
        [SQUARE] = "X,Y or a chess name such as a1",
        [LEAPER] = "steps DX,DY with spaces between them",
        [MOVES] = "steps DX,DY or DX,DY:WEIGHT with spaces between them"};
    const pair_kind kind = PAIRS[option].kind;
    BWI_SCOPED(bwi_tokens_clear) bwi_tokens tokens = {0};
    bwi_tokens_split(&tokens, text);
    if (tokens.is_cut_short)
        return BWI_FAIL(context, BW_LIMIT,
                        "one value is limited to %d numbers; repeat the option for more",
                        BWI_MAX_LINE_TOKENS);
    BWI_TEMPORARY(mpq, weight);
    size_t index = 0;
    while (tokens.open_brackets == 0 && index < tokens.count) {
        const bwi_token *first = &tokens.items[index];
        bw_rectangle pair;
        const size_t length =
            read_chess_names(&pair, first->text, kind) ? 1 : pair_length(&tokens, index, kind);
        if (length == 0)
            break;
        if (length > 1)
            BWI_TRY(read_pair(&pair, request, kind, first, context));
        if (length > 2)
            BWI_TRY(read_weight(weight, first[2].text, context));
        add_pair(request, option, pair, length > 2 ? weight : NULL);
        index += length;
    }
    if (index == 0 || index < tokens.count)
        return BWI_FAIL_ON(context, BW_INVALID, text, "is not %s", forms[kind]);
    return BW_OK;
}

bw_status bwi_refuse_repeated_step(const bwi_request *request, bw_context *context)
{
    bwi_vector step;
    if (!bwi_question_find_repeat(&step, request->question, false))
        return BW_OK;
    if (request->given[BWI_OPTION_ROW_COLUMN])
        step = (bwi_vector){step.y, step.x};
    return BWI_FAIL(context, BW_INVALID,
                    "the step %" PRId64 ",%" PRId64
                    " is written twice; write it once, or as %" PRId64 ",%" PRId64
                    ":2 to count it twice",
                    step.x, step.y, step.x, step.y);
}
