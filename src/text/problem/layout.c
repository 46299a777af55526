/* The `input` section of a problem file. */
#include "text/problem/problem.h"
#include "text/value.h"

static bwi_level *last_level(bwi_problem *problem)
{
    return &problem->levels[problem->level_count - 1];
}

bw_status bwi_find_list(size_t *list, const bwi_problem *problem, uint64_t variables,
                        bw_context *context)
{
    *list = BWI_NONE;
    for (size_t i = 0; i < bwi_variable_count(problem); i++) {
        const size_t own = problem->variables[i].list;
        if ((variables & bwi_variable_bit(i)) == 0 || own == BWI_NONE)
            continue;
        if (*list != BWI_NONE && *list != own)
            return BWI_FAIL(context, BW_INVALID,
                            "%s and %s are of two lists, and only one fits here",
                            bwi_show_variable(problem, problem->parts[*list].first).text,
                            bwi_show_variable(problem, i).text);
        *list = own;
    }
    return BW_OK;
}

static bw_status add_variable(bwi_problem *problem, bwi_span name, size_t list, bwi_scanner *in)
{
    static const char *const reserved[] = {"answer", "moves", "case", "or", "min", "max", "any"};
    bwi_symbols *symbols = &problem->symbols;
    if (bwi_span_is_empty(name))
        return bwi_scan_refuse(in, "a name");
    for (size_t i = 0; i < BWI_LENGTH(reserved); i++)
        if (bwi_span_is(name, reserved[i]))
            return BWI_FAIL_ON(in->context, BW_INVALID, name,
                               "has a meaning of its own; choose another name");
    if (bwi_find_variable(symbols, name) < symbols->name_count)
        return BWI_FAIL_ON(in->context, BW_INVALID, name, "is the name of an earlier number");
    BWI_TRY(bwi_check_room(symbols->name_count, BWI_MAX_VARIABLES, "names", in->context));
    problem->variables[symbols->name_count] = (bwi_variable){
        .level = problem->level_count - 1, .list = list, .least = -INT64_MAX, .most = INT64_MAX};
    symbols->list_variables |= list != BWI_NONE ? bwi_variable_bit(symbols->name_count) : 0;
    symbols->names[symbols->name_count++] = name;
    return BW_OK;
}

static bw_status imply_length(const bwi_expression **length, bwi_problem *problem, bwi_span name,
                              bwi_scanner *in)
{
    const size_t variable = bwi_variable_count(problem);
    BWI_TRY(add_variable(problem, name, BWI_NONE, in));
    problem->variables[variable].is_implied = true;
    problem->variables[variable].least = 0;
    return bwi_add_node(length, (bwi_expression){.kind = BWI_IS_VARIABLE, .variable = variable},
                        in);
}

static bw_status scan_length(const bwi_expression **length, const bwi_problem *problem,
                             bwi_scanner *in)
{
    /* Past the latest part's variables stands only a height that this part implies. */
    const bwi_layout_part *latest =
        problem->part_count > 0 ? &problem->parts[problem->part_count - 1] : NULL;
    const size_t first_new = latest == NULL ? 0 : latest->first + latest->arity;
    size_t list = BWI_NONE;
    BWI_TRY(bwi_scan_expression(length, in));
    BWI_TRY(bwi_find_list(&list, problem, (*length)->variables, in->context));
    for (size_t i = 0; i < bwi_variable_count(problem); i++) {
        const bool is_being_read = (i >= first_new && (*length)->kind != BWI_IS_VARIABLE) ||
                                   bwi_span_is(in->symbols->names[i], "cases");
        if (((*length)->variables >> i & 1) != 0 && problem->variables[i].is_implied &&
            is_being_read)
            return BWI_FAIL(in->context, BW_INVALID,
                            "%s is not known until this has been read; give this length a new "
                            "name, and relate the two in the limits",
                            bwi_show_variable(problem, i).text);
    }
    return list == BWI_NONE ? BW_OK
                            : BWI_FAIL(in->context, BW_INVALID, "a length cannot come from a list");
}

/* After the opening bracket. */
static bw_status scan_bracketed_length(const bwi_expression **length, bwi_problem *problem,
                                       bool may_be_new, bwi_scanner *in)
{
    const bwi_span name = bwi_scan_name(in);
    if (may_be_new && !bwi_span_is_empty(name) &&
        bwi_find_variable(in->symbols, name) == bwi_variable_count(problem)) {
        BWI_TRY(imply_length(length, problem, name, in));
    } else {
        in->rest.start = name.start;
        BWI_TRY(scan_length(length, problem, in));
    }
    return bwi_scan_expect(in, "]");
}

/* The names come after any lengths that they imply. A part has a variable, so there is room. */
static bw_status add_part(bwi_problem *problem, bwi_layout_part part, bwi_span names,
                          bw_context *context)
{
    bwi_scanner in = {.rest = names, .symbols = &problem->symbols, .context = context};
    part.first = bwi_variable_count(problem);
    do {
        BWI_TRY(add_variable(problem, bwi_scan_name(&in),
                             bwi_is_list(&part) ? problem->part_count : BWI_NONE, &in));
        part.arity++;
        (void)bwi_scan_sign(&in, ",");
    } while (!bwi_scan_is_done(&in));
    problem->parts[problem->part_count++] = part;
    last_level(problem)->end_part = problem->part_count;
    return BW_OK;
}

/* NAME, NAME[LENGTH] or (NAMES)[LENGTH]. A named one may have LABEL= in front, and two lengths. */
static bw_status scan_part(bwi_problem *problem, bwi_layout_part part, bool is_named,
                           bwi_scanner *in)
{
    bwi_span names = bwi_scan_name(in);
    if (is_named) {
        part.label = names;
        if (bwi_scan_sign(in, "="))
            names = bwi_scan_name(in);
    }
    const bool is_tuple = bwi_span_is_empty(names);
    if (is_tuple) {
        if (!bwi_scan_sign(in, "(") || (is_named && bwi_span_is_empty(part.label)))
            return bwi_scan_refuse(in, is_named ? "a name, or NAME=(u v)[n]" : "a name");
        names = (bwi_span){in->rest.start, bwi_span_find(in->rest, ")")};
        in->rest.start = names.end;
        BWI_TRY(bwi_scan_expect(in, ")"));
    }
    if (bwi_scan_sign(in, "["))
        BWI_TRY(scan_bracketed_length(&part.width, problem, is_named, in));
    else if (is_tuple)
        return bwi_scan_refuse(in, "a length, as in (x y)[n]");
    if (is_named && part.width != NULL && bwi_scan_sign(in, "[")) {
        part.height = part.width;
        BWI_TRY(scan_bracketed_length(&part.width, problem, true, in));
    }
    (void)bwi_scan_sign(in, ",");
    part.ends_line = bwi_scan_is_done(in);
    return add_part(problem, part, names, in->context);
}

/* What follows "N lines:". */
static bw_status scan_lines(bwi_problem *problem, const bwi_expression *height, bwi_scanner *in)
{
    bwi_layout_part part = {.height = height, .ends_line = true};
    if (!bwi_span_has(in->rest, '['))
        return add_part(problem, part, in->rest, in->context);
    part.is_packed = bwi_scan_word(in, "digits");
    BWI_TRY(scan_part(problem, part, false, in));
    bwi_variable *entry = &problem->variables[bwi_variable_count(problem) - 1];
    if (part.is_packed) {
        entry->least = 0;
        entry->most = 9;
    }
    if (!bwi_scan_is_done(in) ||
        (part.is_packed && !bwi_is_table(&problem->parts[problem->part_count - 1])))
        return BWI_FAIL(in->context, BW_INVALID,
                        "lines hold either numbers, as in 'u v', or one row, as in 'a[w]'");
    return BW_OK;
}

static bw_status scan_letters(bwi_layout_part *part, bwi_scanner *in)
{
    static const char *const kinds[BWI_MAP_KINDS] = {"free", "blocked", "start", "end"};
    size_t kind = 0;
    while (kind < BWI_MAP_KINDS &&
           (part->letters[kind].start != NULL || !bwi_scan_word(in, kinds[kind])))
        kind++;
    if (kind == BWI_MAP_KINDS)
        return bwi_scan_refuse(in, "'free', 'blocked', 'start' or 'end', each once");
    if (bwi_scan_is_done(in))
        return bwi_scan_refuse(in, "a letter");
    const bwi_span letters = bwi_span_until(in->rest, BWI_SPACES);
    for (const char *at = letters.start; at < letters.end; at++) {
        bool is_taken = *at < '!' || *at > '~';
        for (size_t i = 0; i < BWI_MAP_KINDS; i++)
            is_taken |= part->letters[i].start != NULL && bwi_span_has(part->letters[i], *at);
        if (is_taken)
            return BWI_FAIL(in->context, BW_INVALID,
                            "each letter of a map must be ASCII, and have one meaning");
    }
    in->rest.start = letters.end;
    part->letters[kind] = letters;
    return BW_OK;
}

static bw_status scan_map(bwi_problem *problem, bwi_scanner *in)
{
    bwi_layout_part part = {.ends_line = true, .is_map = true, .is_packed = true};
    if (problem->map != BWI_NONE)
        return BWI_FAIL(in->context, BW_INVALID, "an input has at most one map");
    BWI_TRY(scan_length(&part.height, problem, in));
    if (!bwi_scan_word(in, "by"))
        return bwi_scan_refuse(in, "'by', as in: map h by w free . blocked #");
    BWI_TRY(scan_length(&part.width, problem, in));
    do
        BWI_TRY(scan_letters(&part, in));
    while (!bwi_scan_is_done(in) || bwi_span_is_empty(part.letters[BWI_MAP_FREE]));
    problem->map = problem->part_count;
    return add_part(problem, part, bwi_span_of("map"), in->context);
}

/* What follows "cases until". */
static bw_status scan_ending(bwi_level *level, bwi_problem *problem, bwi_scanner *in)
{
    if (bwi_scan_word(in, "end") || bwi_scan_word(in, "eof")) {
        if (problem->level_count > 1)
            return BWI_FAIL(in->context, BW_INVALID, "only the outer cases can last until the end");
    } else {
        do {
            const bool is_negative = bwi_scan_sign(in, "-");
            const bwi_span digits = {in->rest.start, bwi_span_skip_digits(in->rest)};
            int64_t number = 0;
            if (level->terminator_count == BWI_MAX_TERMINATORS || !bwi_parse_word(&number, digits))
                return bwi_scan_refuse(in, "'end:', or up to 8 numbers and ':'");
            in->rest.start = digits.end;
            level->terminators[level->terminator_count++] = is_negative ? -number : number;
        } while (!bwi_scan_is_done(in) && *in->rest.start != ':');
    }
    return problem->level_count > 1
               ? BW_OK
               : imply_length(&level->count, problem, bwi_span_of("cases"), in);
}

/* The colon has been taken, and the first line of a case may follow it. */
static bw_status add_level(bwi_problem *problem, bwi_level level, bwi_scanner *in)
{
    BWI_TRY(bwi_check_room(problem->level_count - 1, BWI_MAX_LEVELS - 1, "levels of cases",
                           in->context));
    level.first_part = level.end_part = problem->part_count;
    problem->levels[problem->level_count++] = level;
    return bwi_scan_is_done(in) ? BW_OK : bwi_scan_layout(problem, in);
}

bw_status bwi_scan_layout(bwi_problem *problem, bwi_scanner *in)
{
    bwi_level level = {0};
    if (bwi_scan_word(in, "map"))
        return scan_map(problem, in);
    const bool is_named = bwi_scan_word(in, "named");
    if (is_named || !bwi_span_has(in->rest, ':')) {
        do
            BWI_TRY(scan_part(problem, (bwi_layout_part){0}, is_named, in));
        while (!bwi_scan_is_done(in));
        return BW_OK;
    }
    const bwi_span whole = in->rest;
    if (bwi_scan_word(in, "cases") && bwi_scan_word(in, "until")) {
        BWI_TRY(scan_ending(&level, problem, in));
        BWI_TRY(bwi_scan_expect(in, ":"));
        return add_level(problem, level, in);
    }
    in->rest = whole;
    BWI_TRY(scan_length(&level.count, problem, in));
    level.is_counted = bwi_scan_word(in, "cases");
    if (!level.is_counted && !bwi_scan_word(in, "lines"))
        return bwi_scan_refuse(in, "'lines:' or 'cases:'");
    BWI_TRY(bwi_scan_expect(in, ":"));
    return level.is_counted ? add_level(problem, level, in) : scan_lines(problem, level.count, in);
}
