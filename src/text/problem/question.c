/* The `question` and `output` sections of a problem file. Which words are options is settled here,
 * before any input is read, and an input fills in nothing but integers. */
#include "text/problem/problem.h"

/* ---- Templates ---- */

static bw_status add_fill(bwi_template *into, bwi_problem *problem, bwi_fill fill,
                          bw_context *context)
{
    BWI_TRY(
        bwi_check_room(problem->fill_count, BWI_LENGTH(problem->fills), "pieces of text", context));
    problem->fills[problem->fill_count++] = fill;
    into->count++;
    into->variables |= fill.value != NULL ? fill.value->variables : 0;
    return bwi_find_list(&into->list, problem, into->variables, context);
}

static bwi_template start_template(const bwi_problem *problem)
{
    return (bwi_template){.fills = problem->fills + problem->fill_count, .list = BWI_NONE};
}

/* After the opening brace. */
static bw_status scan_fill(bwi_fill *fill, bool is_output, bwi_scanner *in)
{
    in->knows_case = is_output;
    in->divides_exactly = true;
    fill->kind = is_output && bwi_scan_word(in, "answer")  ? BWI_FILL_ANSWER
                 : is_output && bwi_scan_word(in, "moves") ? BWI_FILL_MOVES
                                                           : BWI_FILL_VALUE;
    BWI_TRY(fill->kind == BWI_FILL_VALUE ? bwi_scan_expression(&fill->value, in) : BW_OK);
    return bwi_scan_expect(in, "}");
}

/* A space after a comma parts nothing. */
static bool stops_at(const char *at, const char *stops)
{
    return bwi_is_one_of(*at, stops) && !(at[-1] == ',' && bwi_is_one_of(*at, BWI_SPACES));
}

/* Adds to the template, up to one of the `stops` outside braces. */
static bw_status scan_template(bwi_template *into, bwi_problem *problem, const char *stops,
                               bool is_output, bwi_scanner *in)
{
    bwi_span *rest = &in->rest;
    while (rest->start < rest->end && !stops_at(rest->start, stops)) {
        bwi_fill fill = {.text = {rest->start, rest->start}};
        if (bwi_span_take(rest, "{")) {
            BWI_TRY(scan_fill(&fill, is_output, in));
        } else if (is_output && bwi_span_take(rest, "\\n")) {
            fill.text = bwi_span_of("\n");
        } else {
            do
                fill.text.end = ++rest->start;
            while (rest->start < rest->end && !bwi_is_one_of(*rest->start, "{\\") &&
                   !stops_at(rest->start, stops));
        }
        if (!is_output && bwi_span_has(fill.text, '@'))
            return BWI_FAIL(in->context, BW_INVALID, "a problem file reads no @FILE");
        BWI_TRY(add_fill(into, problem, fill, in->context));
    }
    return BW_OK;
}

static bool asks_for_shortest(const bwi_problem *problem)
{
    bool does = false;
    for (const bwi_question_word *word = problem->words;
         word < problem->words + problem->word_count; word++)
        does |= word->option == BWI_OPERAND && word->value.count > 0 &&
                bwi_span_is(word->value.fills->text, "shortest");
    return does;
}

bw_status bwi_scan_output(bwi_template *output, bwi_problem *problem, bwi_scanner *in)
{
    if (output->fills != NULL)
        return BWI_FAIL(in->context, BW_INVALID,
                        "an output is written on one line, with \\n for each break");
    *output = start_template(problem);
    BWI_TRY(scan_template(output, problem, "", true, in));
    size_t answers = 0;
    for (size_t i = 0; i < output->count; i++) {
        answers += output->fills[i].kind == BWI_FILL_ANSWER;
        if (output->fills[i].kind == BWI_FILL_MOVES && !asks_for_shortest(problem))
            return BWI_FAIL(in->context, BW_INVALID, "{moves} is for a question with 'shortest'");
    }
    const bool *given = problem->given;
    if (output != &problem->output &&
        (given[BWI_OPTION_DIGITS] || given[BWI_OPTION_LEADING] || given[BWI_OPTION_VALUATION]))
        return BWI_FAIL(in->context, BW_INVALID,
                        "this section does not go with --digits, --leading or --valuation");
    if (answers > 1 || (answers == 0 && output == &problem->output))
        return BWI_FAIL(in->context, BW_INVALID, "the output must hold {answer} once");
    return output->list == BWI_NONE
               ? BW_OK
               : BWI_FAIL(in->context, BW_INVALID, "the output cannot hold a list");
}

/* ---- The question ---- */

static bw_status add_word(bwi_problem *problem, bwi_question_word word, bw_context *context)
{
    BWI_TRY(bwi_check_room(problem->word_count, BWI_MAX_PROBLEM_ITEMS, "words in the question",
                           context));
    problem->words[problem->word_count++] = word;
    return BW_OK;
}

/* Without its braces, n may be a side of a board, and r1 a square of chess. */
static bw_status refuse_bare_names(const bwi_template *value, bwi_option option,
                                   const bwi_scanner *in)
{
    for (const bwi_fill *fill = value->fills; fill < value->fills + value->count; fill++)
        for (const char *at = fill->text.start; fill->kind == BWI_FILL_TEXT && at < fill->text.end;
             at++) {
            bwi_span name = {at, at};
            while (at < fill->text.end && (bwi_is_letter(*at) || bwi_is_digit(*at) || *at == '_') &&
                   !(option == BWI_OPTION_BOARD && *at == 'x'))
                name.end = ++at;
            if (bwi_find_variable(in->symbols, name) < in->symbols->name_count &&
                !bwi_span_starts_with((bwi_span){at, fill->text.end}, "^"))
                return BWI_FAIL_ON(in->context, BW_INVALID, name, "needs braces, as in {n}");
        }
    return BW_OK;
}

/* One word as a shell would part them, and in parts if the option takes a list. */
static bw_status scan_value(bwi_problem *problem, bwi_option option, bwi_scanner *in)
{
    const bool has_own_names = bwi_takes_formula(option) || option == BWI_OPTION_WRAP;
    const bool takes_points = option != BWI_OPERAND && !has_own_names &&
                              option != BWI_OPTION_PIECE &&
                              (BWI_OPTIONS[option].repeats || option == BWI_OPTION_GRAPH);
    const char *joint = bwi_takes_terms(option) ? "," : takes_points ? BWI_SPACES : "";
    if (bwi_scan_is_done(in) || bwi_span_starts_with(in->rest, "--"))
        return bwi_scan_refuse(in, "a value");
    const char quote[] = {bwi_is_one_of(*in->rest.start, "\"'") ? *in->rest.start++ : '\0', '\0'};
    char stops[16];
    snprintf(stops, sizeof stops, "%s%s", *quote != '\0' ? quote : BWI_SPACES, joint);
    for (bool has_more = true; has_more;) {
        bwi_question_word word = {option, start_template(problem)};
        BWI_TRY(scan_template(&word.value, problem, stops, false, in));
        BWI_TRY(has_own_names ? BW_OK : refuse_bare_names(&word.value, option, in));
        if (word.value.list != BWI_NONE && *joint == '\0' &&
            (option == BWI_OPERAND || !BWI_OPTIONS[option].repeats))
            return BWI_FAIL(in->context, BW_INVALID,
                            "%s cannot take a list; to ask once for each line, write 'cases:'",
                            option == BWI_OPERAND ? "a number of the command"
                                                  : BWI_OPTIONS[option].name);
        has_more = !bwi_span_is_empty(in->rest) && bwi_is_one_of(*in->rest.start, joint) &&
                   (*quote != '\0' || *joint == ',');
        in->rest.start += has_more;
        BWI_TRY(word.value.count > 0 || !takes_points ? add_word(problem, word, in->context)
                                                      : BW_OK);
    }
    return *quote != '\0' ? bwi_scan_expect(in, quote) : BW_OK;
}

/* The map or matrix of the input that the option takes. */
static bw_status scan_table(bwi_problem *problem, bwi_option option, bwi_scanner *in)
{
    size_t variable = problem->map == BWI_NONE ? BWI_NONE : problem->parts[problem->map].first;
    const bool is_bare = bwi_scan_is_done(in) || *in->rest.start == '-' || *in->rest.start == '{';
    if (!is_bare && bwi_scan_variable(&variable, in) != BW_OK)
        variable = BWI_NONE;
    const size_t list = variable == BWI_NONE ? BWI_NONE : problem->variables[variable].list;
    const bwi_layout_part *part = list == BWI_NONE ? NULL : &problem->parts[list];
    if (part == NULL || !bwi_is_table(part) || (part->is_map && option == BWI_OPTION_MATRIX))
        return BWI_FAIL(in->context, BW_INVALID,
                        "a problem file reads no other file: %s takes the name of a matrix in the "
                        "input%s",
                        BWI_OPTIONS[option].name,
                        option == BWI_OPTION_MAP ? ", or stands alone for its map" : "");
    const bwi_template value = {.variables = bwi_variable_bit(variable), .list = list};
    return add_word(problem, (bwi_question_word){option, value}, in->context);
}

static bool states_a_question(bwi_option option)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    return (info->group == BWI_GROUP_QUESTION && option != BWI_OPTION_BLOCKS) ||
           (info->group == BWI_GROUP_ANSWER && info->kind == BWI_TAKES_NUMBER) ||
           option == BWI_OPTION_DIGITS;
}

static bw_status scan_option(bwi_problem *problem, bwi_span name, bwi_scanner *in)
{
    const bwi_option option = bwi_find_option(name);
    if (option == BWI_OPTION_COUNT)
        return bwi_refuse_option(name, problem->command, in->context);
    if (!states_a_question(option) || !bwi_command_takes(problem->command, option))
        return BWI_FAIL_ON(in->context, BW_INVALID, name, "has no place in a question of %s",
                           BWI_COMMANDS[problem->command].name);
    if (problem->given[option] && !BWI_OPTIONS[option].repeats && option != BWI_OPTION_GRAPH)
        return BWI_FAIL_ON(in->context, BW_INVALID, name, "is given twice");
    problem->given[option] = true;
    if (BWI_OPTIONS[option].kind == BWI_TAKES_NOTHING)
        return add_word(problem, (bwi_question_word){option, {.list = BWI_NONE}}, in->context);
    (void)bwi_span_take(&in->rest, "=");
    return (option == BWI_OPTION_MAP || option == BWI_OPTION_MATRIX ? scan_table : scan_value)(
        problem, option, in);
}

static bw_status scan_word(bwi_problem *problem, bwi_scanner *in)
{
    const bwi_span name = bwi_span_until(in->rest, BWI_SPACES "=");
    if (bwi_span_starts_with(name, "–") || bwi_span_starts_with(name, "—"))
        return BWI_FAIL_ON(in->context, BW_INVALID, name,
                           "starts with a dash, where an option has two hyphens");
    if (!bwi_span_starts_with(name, "--"))
        return scan_value(problem, BWI_OPERAND, in);
    in->rest.start = name.end;
    problem->is_simple |= bwi_span_is(name, "--simple");
    if (!bwi_span_is(name, "--vertices") || problem->vertices.fills != NULL)
        return bwi_span_is(name, "--simple") ? BW_OK : scan_option(problem, name, in);
    (void)bwi_span_take(&in->rest, "=");
    BWI_TRY(scan_value(problem, BWI_OPERAND, in));
    problem->vertices = problem->words[--problem->word_count].value;
    return BW_OK;
}

bw_status bwi_scan_question(bwi_problem *problem, bwi_scanner *in)
{
    /* A command that is pasted from a shell may have both of these. */
    in->rest.end -= bwi_span_ends_with(in->rest, "\\");
    (void)bwi_scan_word(in, "boardwalk");
    for (bwi_command command = 0; problem->command == BWI_COMMAND_NONE; command++) {
        if (BWI_COMMANDS[command].kind != BWI_COUNTING)
            return bwi_scan_refuse(in, "knight, pawn, walk, paths or term");
        if (bwi_scan_word(in, BWI_COMMANDS[command].name))
            problem->command = command;
    }
    while (!bwi_scan_is_done(in))
        BWI_TRY(scan_word(problem, in));
    return BW_OK;
}

/* ---- The question as a whole ---- */

/* Whether the expression names the map's side, or a number which that bounds. */
static bool runs_along(const bwi_problem *problem, const bwi_expression *value,
                       const bwi_expression *side)
{
    if (value->variables == 0)
        return false;
    const uint64_t bounds = bwi_bounding_variables(problem, bwi_last_variable(value->variables));
    return ((value->variables | bounds) & side->variables) != 0;
}

/* Statements give a row and then a column, and commands take x and then y. A slip would count the
 * mirror image of each square. */
static bw_status check_axes(const bwi_problem *problem, const bwi_layout_part *map,
                            bw_context *context)
{
    const bool rows_first = problem->given[BWI_OPTION_ROW_COLUMN];
    const bwi_expression *first_side = rows_first ? map->height : map->width;
    const bwi_expression *second_side = rows_first ? map->width : map->height;
    size_t operands = 0;
    for (const bwi_question_word *word = problem->words;
         word < problem->words + problem->word_count; word++) {
        const bwi_option option = word->option;
        const bool is_square = option == BWI_OPERAND
                                   ? operands++ == 0 && problem->command != BWI_COMMAND_WALK
                                   : option == BWI_OPTION_FROM || option == BWI_OPTION_TO ||
                                         option == BWI_OPTION_BLOCK || option == BWI_OPTION_HORSE;
        const bwi_expression *first =
            is_square && word->value.count > 0 ? word->value.fills->value : NULL;
        if (first != NULL && runs_along(problem, first, second_side) &&
            !runs_along(problem, first, first_side))
            return BWI_FAIL(context, BW_INVALID,
                            "a square on the map starts with its %s here, so %s --row-column",
                            rows_first ? "column" : "row",
                            rows_first ? "leave out" : "the question needs");
    }
    return BW_OK;
}

static bw_status check_map(const bwi_problem *problem, const bwi_layout_part *map,
                           bw_context *context)
{
    if ((map->letters[BWI_MAP_START].start != NULL && problem->given[BWI_OPTION_FROM]) ||
        (map->letters[BWI_MAP_END].start != NULL && problem->given[BWI_OPTION_TO]))
        return BWI_FAIL(context, BW_INVALID,
                        "the map's letters give the start or the end, so leave out --from or --to");
    return check_axes(problem, map, context);
}

bw_status bwi_check_question(bwi_problem *problem, bw_context *context)
{
    const bool *given = problem->given;
    if (given[BWI_OPTION_GRAPH] != (problem->vertices.fills != NULL))
        return BWI_FAIL(
            context, BW_INVALID,
            "--graph and --vertices go together, as in --graph {u},{v} --vertices 1..{n}");
    if (given[BWI_OPTION_GRAPH] && problem->command == BWI_COMMAND_WALK &&
        !given[BWI_OPTION_DIRECTED] && !given[BWI_OPTION_UNDIRECTED])
        return BWI_FAIL(context, BW_INVALID, "--graph needs --directed or --undirected");
    if (problem->map != BWI_NONE && !given[BWI_OPTION_MAP])
        return BWI_FAIL(context, BW_INVALID, "the input has a map, so the question needs --map");
    if (problem->is_simple && !given[BWI_OPTION_GRAPH])
        return BWI_FAIL(context, BW_INVALID, "--simple applies only with --graph");
    for (size_t i = 0; i < problem->word_count; i++)
        if (problem->words[i].option == BWI_OPTION_MAP)
            problem->map = problem->words[i].value.list;
    return problem->map != BWI_NONE ? check_map(problem, &problem->parts[problem->map], context)
                                    : BW_OK;
}
