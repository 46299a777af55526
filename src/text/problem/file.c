/* A problem file as a whole: its version, and its sections. */
#include "text/bundled.h"
#include "text/problem/problem.h"
#include "text/value.h"

/* In the order in which they are read, whatever that of the file. */
typedef enum {
    TITLE,
    ABOUT,
    INPUT,
    LIMITS,
    QUESTION,
    OUTPUT,
    IF_ZERO,
    IF_ONE,
    TOLERANCE,
    TRY,
    MAX,
    BATCH,
    SAMPLE,
    ANSWER,
    SECTION_KINDS
} section_kind;

static const char *const SECTION_NAMES[SECTION_KINDS] = {
    "title",  "about",     "input", "limits", "question", "output", "if zero",
    "if one", "tolerance", "try",   "max",    "batch",    "sample", "answer"};

/* The same lines twice, since users' own words are not folded. */
typedef struct {
    bwi_span written, folded;
    uint64_t line;
} passage;

typedef struct {
    section_kind kind;
    passage body;
} section;

typedef struct {
    bwi_problem *problem;
    bw_context *context;
    section sections[BWI_MAX_PROBLEM_ITEMS];
    size_t count;
    uint64_t line; /* that a failure is blamed on */
} problem_reader;

static bool take_line(passage *line, passage *rest)
{
    if (bwi_span_is_empty(rest->folded))
        return false;
    *line = (passage){bwi_span_take_line(&rest->written), bwi_span_take_line(&rest->folded),
                      rest->line++};
    return true;
}

static bool is_blank_or_comment(bwi_span line)
{
    line = bwi_span_trim(line, BWI_SPACES);
    return bwi_span_is_empty(line) || *line.start == '#';
}

/* ---- Finding the sections ---- */

static bw_status read_version(problem_reader *reader, passage *rest)
{
    passage line = {.folded = bwi_span_of("")};
    while (is_blank_or_comment(line.folded) && take_line(&line, rest))
        reader->line = line.line;
    bwi_scanner in = {.rest = line.folded, .context = reader->context};
    const bool has_words = bwi_scan_word(&in, "boardwalk") && bwi_scan_word(&in, "problem");
    const bwi_span version = bwi_span_trim(in.rest, BWI_SPACES);
    int64_t number = 0;
    if (!has_words || bwi_span_is_empty(version))
        return BWI_FAIL(in.context, BW_INVALID,
                        "this is no problem file: one starts with the line 'boardwalk problem %d'",
                        BWI_PROBLEM_VERSION);
    if (!bwi_parse_word(&number, version) || number < 1 || number > BWI_PROBLEM_VERSION)
        return BWI_FAIL(in.context, BW_INVALID,
                        "this problem file is of version %s, and boardwalk %s reads only up to "
                        "version %d; it needs a newer boardwalk",
                        bwi_show(version).text, bw_version(), BWI_PROBLEM_VERSION);
    return BW_OK;
}

/* SECTION_KINDS if the line starts none. Within the input, a line with a colon has two words, and
 * free text may hold anything; elsewhere an unknown name is a slip. */
static bw_status read_heading(section_kind *kind, bwi_span line, section_kind current,
                              bw_context *context)
{
    const bwi_span before = {line.start, bwi_span_find(line, ":")};
    const bwi_span name = bwi_span_trim(before, BWI_SPACES);
    const bool is_free_text = current == ABOUT || current == SAMPLE || current == ANSWER;
    *kind = SECTION_KINDS;
    if (before.end == line.end || bwi_span_is_empty(name) ||
        (is_free_text && name.start > line.start))
        return BW_OK;
    for (*kind = 0; *kind < SECTION_KINDS; ++*kind)
        if (bwi_span_is(name, SECTION_NAMES[*kind]) && (*kind != current || *kind != ANSWER))
            return BW_OK;
    bwi_span word = name;
    (void)bwi_span_take(&word, "if ");
    if (bwi_span_letters(word).end < word.end || name.start > line.start ||
        bwi_span_is(name, "answer") ||
        (is_free_text && bwi_nearest(name, SECTION_NAMES, SECTION_KINDS) == NULL))
        return BW_OK;
    bwi_set_message(context, "there is no section '%s'", bwi_show(name).text);
    return bwi_suggest(context, name, SECTION_NAMES, SECTION_KINDS);
}

/* Folding keeps each character as one. */
static passage after_colon(passage line)
{
    const char *colon = bwi_span_find(line.folded, ":");
    for (size_t left = bwi_span_characters((bwi_span){line.folded.start, colon + 1}); left > 0;
         left--)
        (void)bwi_span_take_character(&line.written);
    line.folded.start = colon + 1;
    return line;
}

static bw_status find_sections(problem_reader *reader, passage rest)
{
    section *current = NULL;
    uint32_t seen = 0;
    for (passage line; take_line(&line, &rest);) {
        section_kind kind = SECTION_KINDS;
        reader->line = line.line;
        BWI_TRY(read_heading(&kind, line.folded, current == NULL ? TITLE : current->kind,
                             reader->context));
        if (kind != SECTION_KINDS) {
            if ((seen >> kind & 1) != 0 && kind != TRY && kind != SAMPLE && kind != ANSWER)
                return BWI_FAIL(reader->context, BW_INVALID, "the section '%s' is given twice",
                                SECTION_NAMES[kind]);
            BWI_TRY(
                bwi_check_room(reader->count, BWI_MAX_PROBLEM_ITEMS, "sections", reader->context));
            seen |= 1U << kind;
            current = &reader->sections[reader->count++];
            *current = (section){kind, after_colon(line)};
        } else if (current != NULL) {
            current->body.written.end = line.written.end;
            current->body.folded.end = line.folded.end;
        } else if (!is_blank_or_comment(line.folded)) {
            return BWI_FAIL(reader->context, BW_INVALID,
                            "expected a section such as 'input:', not '%s'",
                            bwi_show(line.written).text);
        }
    }
    return BW_OK;
}

/* ---- The small sections ---- */

static bw_status scan_tolerance(bwi_problem *problem, bwi_scanner *in)
{
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    bwi_string_add(&text, bwi_scan_sign(in, "10^-") ? "1e-" : "");
    bwi_string_append(&text, in->rest);
    BWI_TRY(bwi_parse_fraction(problem->tolerance, bwi_string_span(&text), in->context));
    if (fmpq_sgn(problem->tolerance) <= 0 || !problem->given[BWI_OPTION_DECIMAL])
        return BWI_FAIL(in->context, BW_INVALID,
                        "a tolerance is above 0, and needs --decimal in the question");
    return BW_OK;
}

bool bwi_is_within_tolerance(const bwi_problem *problem, const fmpq_t claim, const fmpq_t truth)
{
    BWI_TEMPORARY(fmpq, error);
    BWI_TEMPORARY(fmpq, size);
    fmpq_sub(error, claim, truth);
    fmpq_abs(error, error);
    fmpq_abs(size, truth);
    if (fmpq_cmp_ui(size, 1) > 0)
        fmpq_div(error, error, size);
    return fmpq_cmp(error, problem->tolerance) <= 0;
}

static bw_status scan_number_name(size_t *variable, const bwi_problem *problem, bwi_scanner *in)
{
    BWI_TRY(bwi_scan_variable(variable, in));
    if (problem->variables[*variable].list != BWI_NONE)
        return BWI_FAIL(in->context, BW_INVALID, "%s is a list, and only single numbers fit here",
                        bwi_show_variable(problem, *variable).text);
    return BW_OK;
}

static bw_status scan_tried_range(bwi_tried_range *range, const bwi_problem *problem,
                                  bwi_scanner *in)
{
    if (bwi_scan_word(in, "any")) {
        BWI_TRY(bwi_add_node(&range->first, (bwi_expression){.kind = BWI_IS_LEAST}, in));
        return bwi_add_node(&range->last, (bwi_expression){.kind = BWI_IS_MOST}, in);
    }
    BWI_TRY(bwi_scan_expression(&range->first, in));
    range->last = range->first;
    if (bwi_scan_sign(in, ".."))
        BWI_TRY(bwi_scan_expression(&range->last, in));
    if ((range->first->variables | range->last->variables) >> range->variable != 0)
        return BWI_FAIL(in->context, BW_INVALID, "%s can depend only on what is read before it",
                        bwi_show_variable(problem, range->variable).text);
    return BW_OK;
}

static bw_status scan_try(bwi_problem *problem, bwi_scanner *in)
{
    in->knows_bounds = true;
    do {
        bwi_tried_range range = {.line = problem->try_lines};
        BWI_TRY(scan_number_name(&range.variable, problem, in));
        BWI_TRY(bwi_scan_expect(in, "="));
        do {
            BWI_TRY(bwi_check_room(problem->tried_count, BWI_MAX_PROBLEM_ITEMS, "values to try",
                                   in->context));
            BWI_TRY(scan_tried_range(&range, problem, in));
            problem->tried[problem->tried_count++] = range;
        } while (bwi_scan_word(in, "or"));
    } while (bwi_scan_sign(in, ","));
    problem->try_lines++;
    return bwi_scan_end(in);
}

static bw_status scan_max(bwi_problem *problem, bwi_scanner *in)
{
    const bwi_expression *usual = NULL;
    do {
        size_t variable = 0;
        BWI_TRY(bwi_scan_variable(&variable, in));
        problem->variables[variable].follows_max = problem->has_max = true;
    } while (bwi_scan_sign(in, ","));
    BWI_TRY(bwi_scan_expect(in, "="));
    BWI_TRY(bwi_scan_expression(&usual, in));
    if (usual->variables != 0 || !bwi_evaluate_in(&problem->usual_max, usual, &(bwi_scope){0}) ||
        problem->usual_max < 0)
        return BWI_FAIL(in->context, BW_INVALID, "the default of --max is a constant, 0 or more");
    return bwi_scan_end(in);
}

/* Its variables are then the fields of the command's rows. */
static bw_status scan_batch(bwi_problem *problem, bwi_scanner *in)
{
    if (bwi_scan_word(in, "no"))
        return bwi_scan_end(in);
    if (!bwi_scan_word(in, "yes"))
        return bwi_scan_refuse(in, "yes or no");
    const size_t fields = problem->command == BWI_COMMAND_KNIGHT ? 3 : 4;
    problem->is_batch =
        problem->command <= BWI_COMMAND_PAWN && problem->level_count == 1 &&
        problem->part_count == fields && problem->word_count == fields &&
        (problem->output.variables | problem->if_zero.variables | problem->if_one.variables) == 0;
    for (size_t i = 0; problem->is_batch && i < fields; i++) {
        const bwi_template *word = &problem->words[i].value;
        problem->is_batch = problem->words[i].option == BWI_OPERAND && word->count == 1 &&
                            word->variables == bwi_variable_bit(i) &&
                            word->fills->value->kind == BWI_IS_VARIABLE &&
                            bwi_span_is_empty(problem->parts[i].label) &&
                            problem->parts[i].ends_line == (i + 1 == fields);
    }
    if (!problem->is_batch)
        return BWI_FAIL(
            in->context, BW_INVALID,
            "a batch is just one line with the numbers of knight or pawn, which its output does "
            "not repeat, and its question has no options; remove this line");
    return bwi_scan_end(in);
}

/* ---- The whole ---- */

/* An output may hold a hash, and start with one. So may the letters of a map. */
static bw_status read_line(bwi_problem *problem, section_kind kind, passage line, bool is_first,
                           bw_context *context)
{
    static bw_status (*const scanners[SECTION_KINDS])(bwi_problem *, bwi_scanner *) = {
        [INPUT] = bwi_scan_layout,    [LIMITS] = bwi_scan_limit, [QUESTION] = bwi_scan_question,
        [TOLERANCE] = scan_tolerance, [TRY] = scan_try,          [MAX] = scan_max,
        [BATCH] = scan_batch};
    bwi_template *const outputs[SECTION_KINDS] = {
        [OUTPUT] = &problem->output, [IF_ZERO] = &problem->if_zero, [IF_ONE] = &problem->if_one};
    bwi_scanner in = {.rest = bwi_span_trim(line.written, " \t"),
                      .symbols = &problem->symbols,
                      .context = context};
    if (outputs[kind] != NULL &&
        (!is_blank_or_comment(line.folded) || bwi_span_has(in.rest, is_first ? '#' : '{')))
        return bwi_scan_output(outputs[kind], problem, &in);
    in.rest = bwi_span_trim(line.folded, BWI_SPACES);
    const bwi_span before_comment = {in.rest.start, bwi_span_find(in.rest, "#")};
    if (kind != INPUT || bwi_span_find(before_comment, " by ") == before_comment.end)
        in.rest = bwi_span_trim(before_comment, BWI_SPACES);
    return scanners[kind] == NULL || is_blank_or_comment(in.rest) ? BW_OK
                                                                  : scanners[kind](problem, &in);
}

/* Without the comments that may follow it. */
static bwi_span free_text(passage body)
{
    bwi_span text = {body.written.start, body.written.start};
    for (passage line; take_line(&line, &body);)
        text.end = is_blank_or_comment(line.folded) ? text.end : line.written.end;
    return bwi_span_trim(text, " \t\n");
}

static bw_status read_section(problem_reader *reader, const section *part)
{
    bwi_problem *problem = reader->problem;
    bwi_span *const kept[SECTION_KINDS] = {[TITLE] = &problem->title,
                                           [ABOUT] = &problem->about,
                                           [INPUT] = &problem->layout_text,
                                           [LIMITS] = &problem->limits_text,
                                           [OUTPUT] = &problem->output_text};
    reader->line = part->body.line;
    if (kept[part->kind] != NULL)
        *kept[part->kind] = free_text(part->body);
    if (part->kind == ANSWER && (part == reader->sections || part[-1].kind != SAMPLE))
        return BWI_FAIL(reader->context, BW_INVALID, "an answer must follow its sample");
    if (part->kind == SAMPLE) {
        const bool has_answer =
            part + 1 < reader->sections + reader->count && part[1].kind == ANSWER;
        problem->samples[problem->sample_count++] = (bwi_problem_sample){
            part->body.folded, has_answer ? part[1].body.written : (bwi_span){0}, part->body.line};
    }
    passage rest = part->body;
    for (passage line; take_line(&line, &rest);) {
        reader->line = line.line;
        BWI_TRY(
            read_line(problem, part->kind, line, line.line == part->body.line, reader->context));
    }
    reader->line = part->body.line;
    if (part->kind != QUESTION)
        return BW_OK;
    problem->question_line = part->body.line;
    return bwi_check_question(problem, reader->context);
}

static bw_status check_required(const bwi_problem *problem, section_kind kind, bw_context *context)
{
    const bwi_level *last = &problem->levels[problem->level_count - 1];
    if (kind == INPUT && last->first_part == last->end_part)
        return BWI_FAIL(context, BW_INVALID, "%s",
                        problem->level_count > 1 ? "'cases' must be followed by what a case holds"
                                                 : "the section 'input' is missing or empty");
    if (kind == QUESTION && problem->command == BWI_COMMAND_NONE)
        return BWI_FAIL(context, BW_INVALID, "the section 'question' is missing or empty");
    return BW_OK;
}

static bw_status read_sections(problem_reader *reader)
{
    bwi_problem *problem = reader->problem;
    passage rest = {bwi_string_span(&problem->text),
                    bwi_fold(&problem->folded, bwi_string_span(&problem->text)), 1};
    BWI_TRY(read_version(reader, &rest));
    BWI_TRY(find_sections(reader, rest));
    for (section_kind kind = 0; kind < SECTION_KINDS; kind++) {
        for (size_t i = 0; i < reader->count; i++)
            if (reader->sections[i].kind == kind)
                BWI_TRY(read_section(reader, &reader->sections[i]));
        BWI_TRY(check_required(problem, kind, reader->context));
    }
    return BW_OK;
}

static bw_status read_text(bwi_problem *problem, const bwi_input_options *options,
                           bw_context *context)
{
    const char *bundled = bw_problem_text(problem->name);
    problem->is_bundled = bundled != NULL;
    if (problem->is_bundled) {
        bwi_string_add(&problem->text, bundled);
        return BW_OK;
    }
    BWI_SCOPED(bwi_lines_close) bwi_lines lines;
    BWI_TRY(bwi_lines_open(&lines, problem->name, options, context));
    lines.has_names = true;
    return bwi_lines_join(&problem->text, &lines, BWI_MAX_PROBLEM_BYTES);
}

bw_status bwi_problem_open(bwi_problem **problem, const char *name,
                           const bwi_input_options *options, bw_context *context)
{
    enum { USUAL_MAX = 12 };
    BWI_SCOPED(bwi_problem_close) bwi_problem *made = bwi_new(1, sizeof *made);
    fmpq_init(made->tolerance);
    made->name = name;
    made->title = made->about = made->limits_text = made->output_text = bwi_span_of("");
    made->map = BWI_NONE;
    made->level_count = 1;
    made->command = BWI_COMMAND_NONE;
    made->usual_max = USUAL_MAX;
    BWI_TRY(read_text(made, options, context));
    problem_reader reader = {.problem = made, .context = context, .line = 1};
    const bw_status status = read_sections(&reader);
    BWI_TRY(bwi_blame_place(status, (bwi_place){name, reader.line, 0}, context));
    BWI_SWAP(bwi_problem *, *problem, made);
    return BW_OK;
}

void bwi_problem_close(bwi_problem **problem)
{
    if (*problem != NULL) {
        bwi_string_clear(&(*problem)->text);
        bwi_string_clear(&(*problem)->folded);
        fmpq_clear((*problem)->tolerance);
    }
    bwi_free(*problem);
    *problem = NULL;
}

const char *bw_problem_name(size_t index)
{
    return index < BWI_BUNDLED_COUNT ? BWI_BUNDLED_PROBLEMS[index].name : NULL;
}

const char *bw_problem_text(const char *name)
{
    for (size_t i = 0; i < BWI_BUNDLED_COUNT; i++)
        if (strcmp(name, BWI_BUNDLED_PROBLEMS[i].name) == 0)
            return BWI_BUNDLED_PROBLEMS[i].text;
    return NULL;
}
