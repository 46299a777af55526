/* The board's sides, and how many dimensions the question has. */
#include "text/arguments/request.h"

/* ---- Sides ---- */

/* In the order of the choices of --board. */
static const bw_point NAMED_BOARDS[] = {{{9, 10}},
                                        {{8, 8}},
                                        {{BW_SIDE_Z, BW_SIDE_Z}},
                                        {{BW_SIDE_Z, BW_SIDE_N}},
                                        {{BW_SIDE_N, BW_SIDE_N}}};

/* The x that is no part of 0x. Only 0x10 as a whole size is read as two sides. */
static const char *find_times(bwi_span text, bool is_first)
{
    for (const char *at = text.start; at < text.end; at++) {
        const bool is_hex = at > text.start && at[-1] == '0' &&
                            (at - 1 == text.start || bwi_is_one_of(at[-2], "(+-*^"));
        if (bwi_lower(*at) == 'x' &&
            !(is_hex &&
              (!is_first || bwi_span_find((bwi_span){at + 1, text.end}, "x") != text.end)))
            return at;
    }
    return text.end;
}

/* Takes Z or N off the text, or gives 0. */
static int64_t take_open_side(bwi_span *text)
{
    if (bwi_span_take(text, "z") || bwi_span_take(text, "ℤ"))
        return BW_SIDE_Z;
    return bwi_span_take(text, "n") || bwi_span_take(text, "ℕ") ? BW_SIDE_N : 0;
}

static bool starts_like_side(bwi_span text)
{
    return take_open_side(&text) == 0
               ? bwi_starts_like_number(text)
               : text.start == text.end || bwi_is_one_of(bwi_lower(*text.start), "x^* ");
}

/* A length, Z or N, or a power of one of those two. The power of a length is a length. */
static bw_status add_sides(bw_point *sides, size_t *count, bwi_span text, bw_context *context)
{
    bwi_span rest = text;
    int64_t side = take_open_side(&rest), times = 1;
    if (side == 0) {
        BWI_TRY(bwi_parse_coordinate(&side, text, context));
        if (side < 1)
            return BWI_FAIL(context, BW_INVALID, "a side must be at least 1");
        if (side > BWI_MAX_COORDINATE)
            return BWI_FAIL(context, BW_LIMIT, "a side is past the limit of 2^62 (about 4.6e18)");
    } else if (rest.start < rest.end &&
               !(bwi_span_take(&rest, "^") && bwi_parse_word(&times, rest) && times > 0)) {
        return BWI_FAIL_ON(context, BW_INVALID, text, "is not Z, N or a power such as Z^3");
    }
    if (times > BW_MAX_DIMENSION - (int64_t)*count)
        return BWI_FAIL(context, BW_INVALID, "a board has at most %d sides", BW_MAX_DIMENSION);
    while (times-- > 0)
        sides->at[(*count)++] = side;
    return BW_OK;
}

/* The × of 9×10 is folded to *, which parts sides where there is no x: if it is the only one, or if
 * none was written as a product. */
static bw_status read_sides(bwi_request *request, size_t *count, bwi_span text, bw_context *context)
{
    const char *star = bwi_span_find(text, "*");
    const bool by_stars = find_times(text, true) == text.end && star < text.end &&
                          (!bwi_span_has((bwi_span){star + 1, text.end}, '*') ||
                           strchr(request->text[BWI_OPTION_BOARD], '*') == NULL);
    for (bwi_span rest = text;;) {
        const char *end = by_stars ? bwi_span_find(rest, "*") : find_times(rest, *count == 0);
        if (*count == 0 && end == text.end && bwi_starts_like_number(text))
            return BWI_FAIL_ON(context, BW_INVALID, text,
                               "is not a size WxH, such as 9x10 or 4x4x4; a line is Z, N or 5x1");
        BWI_TRY(add_sides(&request->sides, count,
                          bwi_span_trim((bwi_span){rest.start, end}, BWI_SPACES), context));
        if (end == text.end)
            break;
        rest.start = end + 1;
    }
    if (request->given[BWI_OPTION_ROW_COLUMN])
        BWI_SWAP(int64_t, request->sides.at[0], request->sides.at[1]);
    return BW_OK;
}

static bw_status read_board(bwi_request *request, size_t *dimension, bw_context *context)
{
    BWI_SCOPED(bwi_string_clear) bwi_string folded = {0};
    const bwi_span text = bwi_fold_value(&folded, request->text[BWI_OPTION_BOARD]);
    const size_t index = bwi_find_choice(BWI_OPTION_BOARD, BWI_COMMAND_NONE, text);
    *dimension = index == SIZE_MAX ? 0 : 2;
    if (index != SIZE_MAX) {
        request->sides = NAMED_BOARDS[index];
        return BW_OK;
    }
    if (starts_like_side(text))
        return read_sides(request, dimension, text, context);
    return bwi_refuse_name(request, BWI_OPTION_BOARD, "neither a size WxH nor a board's name", text,
                           context);
}

/* ---- The dimension of paths that have no board ---- */

/* 1 000 000 and 1,000,000 are one number gone wrong, and no point. */
static bool is_padded_group(bwi_span text)
{
    return bwi_span_length(text) == 3 && *text.start == '0' &&
           bwi_span_skip_digits(text) == text.end;
}

/* What the option's value shows, or 0. A lone number is more often half a square than a square of a
 * line, so only a move shows one dimension. */
static size_t dimension_shown(bwi_argument argument)
{
    const bwi_option option = argument.option;
    const bool is_move = option == BWI_OPTION_MOVES || option == BWI_OPTION_SLIDES;
    if (!is_move && option != BWI_OPTION_TO && option != BWI_OPTION_ALONG &&
        option != BWI_OPTION_FIELDS)
        return 0;
    BWI_SCOPED(bwi_string_clear) bwi_string folded = {0};
    BWI_SCOPED(bwi_tokens_clear) bwi_tokens tokens = {0};
    bwi_tokens_split(&tokens, bwi_fold_value(&folded, argument.value));
    if (tokens.count == 0)
        return 0;
    const size_t count =
        option == BWI_OPTION_FIELDS ? tokens.count : bwi_first_point_length(&tokens);
    for (size_t i = 1; i < count; i++)
        if (is_padded_group(tokens.items[i].text))
            return 0;
    return count > 1 || is_move ? count : 0;
}

static size_t infer_dimension(bwi_request *request)
{
    size_t shown = request->word_count > 1 ? request->word_count : 0;
    for (size_t i = 1; i < shown; i++)
        if (is_padded_group(bwi_span_of(request->words[i])))
            shown = 0;
    const char *cause = "the numbers of paths";
    for (size_t i = 0; shown == 0 && i < request->argument_count; i++) {
        shown = dimension_shown(request->arguments[i]);
        cause = BWI_OPTIONS[request->arguments[i].option].name;
    }
    if (shown == 0)
        return 2;
    request->dimension_cause = cause;
    if (shown == 4 && request->word_count == 4 && !request->given[BWI_OPTION_MOVES] &&
        !request->given[BWI_OPTION_SLIDES])
        bwi_note(request->input.notes, "these are paths in 4 dimensions; for N M HX HY, use pawn");
    return shown;
}

/* ---- The whole ---- */

static bw_status check_dimension(const bwi_request *request, bw_context *context)
{
    static const bwi_option of_plane[] = {BWI_OPTION_ROW_COLUMN, BWI_OPTION_HORSE};
    const bwi_command problem = request->problem;
    if (problem == BWI_COMMAND_KNIGHT || problem == BWI_COMMAND_PAWN)
        BWI_TRY(bwi_require_plane(
            request, problem == BWI_COMMAND_PAWN ? "pawn, unlike paths," : "knight, unlike walk,",
            context));
    for (size_t i = 0; i < BWI_LENGTH(of_plane); i++)
        if (request->given[of_plane[i]])
            BWI_TRY(bwi_require_plane(request, BWI_OPTIONS[of_plane[i]].name, context));
    if (request->given[BWI_OPTION_BELOW_DIAGONAL])
        return bwi_blame(bwi_check_axis(request, 1, context), "--below-diagonal", context);
    return BW_OK;
}

bw_status bwi_read_dimension(bwi_request *request, bw_context *context)
{
    const bool *given = request->given;
    const bool is_board = !bwi_request_has_graph(request) && !bwi_request_has_sequence(request);
    size_t dimension = 2;
    if (given[BWI_OPTION_BOARD]) {
        request->dimension_cause = "--board";
        BWI_TRY(bwi_blame(read_board(request, &dimension, context), "--board", context));
    } else if (given[BWI_OPTION_MAP]) {
        request->dimension_cause = "--map";
    } else if (is_board && request->family == BW_WALKS) {
        request->sides = NAMED_BOARDS[0];
    } else if (is_board && request->problem == BWI_COMMAND_PATHS) {
        dimension = infer_dimension(request);
    }
    if (dimension > BW_MAX_DIMENSION)
        return BWI_FAIL(context, BW_INVALID,
                        "there would be %zu dimensions, by %s, and %d is the most", dimension,
                        request->dimension_cause, BW_MAX_DIMENSION);
    bwi_fields_init(&request->fields, request->problem, dimension);
    request->question = bw_question_new_in((uint32_t)dimension);
    if (given[BWI_OPTION_BOARD])
        bw_question_set_sides(request->question, request->sides);
    return check_dimension(request, context);
}
