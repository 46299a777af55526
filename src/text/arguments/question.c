#include "base/memory.h"
#include "text/arguments/pairs.h"
#include "text/arguments/stages.h"
#include "text/input/tokens.h"

/* In the order of the choices of --board. */
static const struct {
    int64_t width, height;
    bw_unbounded_board unbounded;
} NAMED_BOARDS[] = {{.width = 9, .height = 10},
                    {.width = 8, .height = 8},
                    {.unbounded = BW_PLANE},
                    {.unbounded = BW_HALF_PLANE},
                    {.unbounded = BW_QUADRANT}};

static const struct {
    bwi_option option;
    bw_rule rule;
} RULES[] = {{BWI_OPTION_BELOW_DIAGONAL, BW_BELOW_DIAGONAL},
             {BWI_OPTION_AT_MOST, BW_AT_MOST},
             {BWI_OPTION_FIRST_ARRIVAL, BW_FIRST_ARRIVAL},
             {BWI_OPTION_FREE_START, BW_FREE_START}};

static void add_leaper(bwi_request *request, bw_rectangle step)
{
    bw_question_add_leaper(request->question, step.x_min, step.y_min);
}

static void add_step(bwi_request *request, bw_rectangle step)
{
    bw_question_add_step(request->question, step.x_min, step.y_min);
}

static void add_slide(bwi_request *request, bw_rectangle step)
{
    bw_question_add_slide(request->question, step.x_min, step.y_min);
}

static void add_block(bwi_request *request, bw_rectangle squares)
{
    bw_question_block(request->question, squares);
}

static void add_horse(bwi_request *request, bw_rectangle square)
{
    bw_question_add_horse(request->question, square.x_min, square.y_min);
    request->horses = bwi_resize(request->horses, request->horse_count + 1, sizeof(bwi_vector));
    request->horses[request->horse_count++] = (bwi_vector){square.x_min, square.y_min};
}

static void add_starts(bwi_request *request, bw_rectangle squares)
{
    bw_question_add_starts(request->question, squares);
}

static void add_ends(bwi_request *request, bw_rectangle squares)
{
    bw_question_add_ends(request->question, squares);
}

static bw_status refuse_name(const bwi_request *request, bwi_option option, const char *what,
                             bwi_span name, bw_context *context)
{
    bwi_set_message(context, "'%s' is %s", bwi_show_span(name).text, what);
    bwi_suggest_choice(context, option, request->problem, name);
    return BW_INVALID;
}

static bw_status read_board(bwi_request *request, bwi_span text, bw_context *context)
{
    const size_t index = bwi_find_choice(BWI_OPTION_BOARD, text);
    if (index != SIZE_MAX) {
        request->width = NAMED_BOARDS[index].width;
        request->height = NAMED_BOARDS[index].height;
    } else if (bwi_starts_like_number(text)) {
        BWI_TRY(bwi_read_sides(request, text, context));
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
    const size_t index = bwi_find_choice(BWI_OPTION_WRAP, text);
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
        const size_t index = bwi_find_choice(BWI_OPTION_PIECE, piece);
        if (index != SIZE_MAX)
            BWI_TRY(bw_question_add_piece(request->question, bw_piece_name(index)));
        else if (bwi_starts_like_number(piece))
            BWI_TRY(bwi_read_pairs(add_leaper, request, BWI_PAIR_STEP, piece, context));
        else
            return refuse_name(request, BWI_OPTION_PIECE, "neither a leaper A,B nor a piece's name",
                               piece, context);
        if (end >= text.end || *end != '+')
            return BW_OK;
        text.start = end + 1;
    }
}

/* `any`, `start` and `off` each stand alone. */
static bw_status check_alone(const bwi_request *request, bwi_option option, const char *name,
                             bw_context *context)
{
    for (size_t i = 0; i < request->argument_count; i++) {
        const bwi_argument *other = &request->arguments[i];
        if (other->option == option && !bwi_span_is(bwi_span_of(other->value), name))
            return BWI_FAIL(context, BW_INVALID, "'%s' does not mix with '%s'", name,
                            bwi_show_span(bwi_span_of(other->value)).text);
    }
    return BW_OK;
}

static bw_status read_starts_or_ends(bwi_request *request, bwi_option option, bwi_span text,
                                     bw_context *context)
{
    const size_t index = bwi_find_choice(option, text);
    const bool is_ends = option == BWI_OPTION_TO;
    if (is_ends && request->family == BW_PATHS && index != BW_END_OFF)
        return BWI_FAIL(context, BW_INVALID, "paths end at N,M; their only other end is 'off'");
    if (index == SIZE_MAX && bwi_span_length(text) > 1 && bwi_is_letter(text.start[0]) &&
        bwi_is_letter(text.start[1]))
        return refuse_name(request, option, "neither a square nor a known word", text, context);
    if (index == SIZE_MAX)
        return bwi_read_pairs(is_ends ? add_ends : add_starts, request, BWI_PAIR_RECTANGLE, text,
                              context);
    if (is_ends)
        bw_question_set_end_rule(request->question, (bw_end_rule)index);
    else
        bw_question_add_rules(request->question, BW_FROM_ANY);
    return check_alone(request, option, bwi_option_choice(option, BWI_COMMAND_NONE, index),
                       context);
}

static bw_status read_part(bwi_request *request, bwi_option option, bwi_span text,
                           bw_context *context)
{
    switch (option) {
    case BWI_OPTION_BOARD:
        return read_board(request, text, context);
    case BWI_OPTION_WRAP:
        return read_wrap(request, text, context);
    case BWI_OPTION_PIECE:
        return read_pieces(request, text, context);
    case BWI_OPTION_MOVES:
        return bwi_read_pairs(add_step, request, BWI_PAIR_STEP, text, context);
    case BWI_OPTION_SLIDES:
        return bwi_read_pairs(add_slide, request, BWI_PAIR_STEP, text, context);
    case BWI_OPTION_BLOCK:
        return bwi_read_pairs(add_block, request, BWI_PAIR_RECTANGLE, text, context);
    case BWI_OPTION_HORSE:
        return bwi_read_pairs(add_horse, request, BWI_PAIR_SQUARE, text, context);
    default:
        return read_starts_or_ends(request, option, text, context);
    }
}

static bw_status read_parts(bwi_request *request, bw_context *context)
{
    bwi_string folded = {0};
    bw_status status = BW_OK;
    for (size_t i = 0; i < request->argument_count && status == BW_OK; i++) {
        const bwi_argument argument = request->arguments[i];
        const bwi_option_info *info = &BWI_OPTIONS[argument.option];
        if (info->group != BWI_GROUP_QUESTION || argument.value == NULL ||
            info->kind == BWI_TAKES_FILE)
            continue;
        const bwi_span text = bwi_fold(&folded, bwi_span_of(argument.value));
        /* A list may come from $(cat FILE). */
        for (char *end = folded.text; (end = strpbrk(end, "\r\n")) != NULL;)
            *end = ' ';
        status = read_part(request, argument.option, bwi_span_trim(text, BWI_SPACES), context);
        if (status != BW_OK)
            bwi_blame(context, info->name);
    }
    bwi_string_clear(&folded);
    return status;
}

bw_status bwi_read_question(bwi_request *request, bw_context *context)
{
    if (request->family == BW_WALKS && !request->given[BWI_OPTION_BOARD]) {
        request->width = NAMED_BOARDS[0].width;
        request->height = NAMED_BOARDS[0].height;
    }
    for (size_t i = 0; i < BWI_LENGTH(RULES); i++)
        if (request->given[RULES[i].option])
            bw_question_add_rules(request->question, RULES[i].rule);
    BWI_TRY(read_parts(request, context));
    if (request->given[BWI_OPTION_MAP])
        BWI_TRY(bwi_read_map(request, request->text[BWI_OPTION_MAP], context));
    for (size_t i = 0; i < request->argument_count; i++)
        if (request->arguments[i].option == BWI_OPTION_BLOCKS)
            BWI_TRY(bwi_read_blocks(request, request->arguments[i].value, context));
    return BW_OK;
}
