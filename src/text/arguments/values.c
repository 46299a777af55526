/* The values of the settings, and the query among the operands. */
#include "text/arguments/request.h"
#include "text/input/tokens.h"

enum { MICROSECONDS = 1000000 };

/* Anything but one number in groups is left as it is, for the parser to judge. */
static void append_number(bwi_string *text, bwi_span given)
{
    BWI_SCOPED(bwi_tokens_clear) bwi_tokens tokens = {0};
    given = bwi_span_trim(given, BWI_SPACES);
    bwi_tokens_split(&tokens, given);
    bwi_tokens_join(&tokens, 0);
    if (tokens.count == 1 && tokens.items[0].has_joints &&
        bwi_span_length(tokens.items[0].text) == bwi_span_length(given))
        bwi_string_append_without(text, given, BWI_JOINTS);
    else
        bwi_string_append(text, given);
}

/* Gives an empty text the expression that an argument stands for: folded, without thousands
 * separators, and read from the file if it is @FILE. */
static bw_status expand(bwi_string *text, const char *argument, const bwi_request *request,
                        bw_context *context)
{
    if (argument[0] != '@' || argument[1] == '\0') {
        BWI_SCOPED(bwi_string_clear) bwi_string folded = {0};
        append_number(text, bwi_fold(&folded, bwi_span_of(argument)));
        return BW_OK;
    }
    BWI_SCOPED(bwi_lines_close) bwi_lines lines;
    BWI_TRY(bwi_open_argument(&lines, argument, &request->input, context));
    for (;;) {
        BWI_TRY(bwi_lines_next(&lines));
        if (lines.has_ended)
            return text->length > 0 ? BW_OK : BWI_REFUSE(&lines, NULL, "the file holds no number");
        const bwi_span line = bwi_span_trim(bwi_without_comment(lines.text), BWI_SPACES);
        if (line.start == line.end)
            continue;
        if (text->length > 0)
            return BWI_REFUSE(&lines, line.start, "the file must hold one number, on one line");
        BWI_TRY(bwi_lines_blame(bwi_refuse_rounded(line, context), &lines, line.start));
        append_number(text, line);
    }
}

/* ---- Settings ---- */

static bw_status read_at_least(mpz_t number, bwi_span text, uint32_t least, bw_context *context)
{
    BWI_TRY(bwi_parse_integer(number, text, context));
    if (mpz_cmp_ui(number, least) < 0)
        return BWI_FAIL_ON(context, BW_INVALID, text, "is too small; the least is %" PRIu32, least);
    return BW_OK;
}

static bw_status read_word(uint64_t *word, bwi_span text, uint32_t least, uint32_t bits,
                           bw_context *context)
{
    BWI_TEMPORARY(mpz, number);
    BWI_TRY(read_at_least(number, text, least, context));
    if (mpz_sizeinbase(number, 2) > bits)
        return BWI_FAIL_ON(context, BW_LIMIT, text, "is past the limit of 2^%" PRIu32 " - 1", bits);
    *word = mpz_get_ui(number);
    return BW_OK;
}

static bw_status read_threads(bwi_span text, bw_context *context)
{
    BWI_TEMPORARY(mpz, number);
    BWI_TRY(read_at_least(number, text, 1, context));
    bw_context_set_threads(context, (uint32_t)fmin(mpz_get_d(number), BWI_MAX_THREADS_ASKED));
    return BW_OK;
}

/* A measure such as 0.5 or 1e3, times `scale`, rounded down to a word that is not 0. */
static bw_status read_measure(uint64_t *measure, bwi_span text, uint64_t scale, bw_context *context)
{
    BWI_TEMPORARY(mpz, number);
    BWI_TRY(bwi_parse_measure(number, text, scale, context));
    if (mpz_sgn(number) <= 0)
        return BWI_FAIL_ON(context, BW_INVALID, text, "is too small; it must be above 0");
    *measure = mpz_fits_slong_p(number) ? mpz_get_ui(number) : INT64_MAX;
    return BW_OK;
}

static bw_status read_timeout(double *seconds, bwi_span text, bw_context *context)
{
    uint64_t microseconds = 0;
    BWI_TRY(read_measure(&microseconds, text, MICROSECONDS, context));
    *seconds = (double)microseconds / MICROSECONDS;
    return BW_OK;
}

/* 512M, 512MB and 512MiB are all 512 * 2^20 bytes. */
static bw_status read_memory(bwi_span text, const char *value, bw_context *context)
{
    static const char units[] = "kmgt";
    uint64_t scale = 1, bytes = 0;
    if (!bwi_span_starts_with(text, "0x"))
        text.end -= bwi_span_ends_with(text, "ib") ? 2 : bwi_span_ends_with(text, "b");
    if (text.start < text.end && bwi_is_one_of(bwi_lower(text.end[-1]), units))
        scale <<= 10 * (strchr(units, bwi_lower(*--text.end)) - units + 1);
    if (read_measure(&bytes, bwi_span_trim(text, " "), scale, context) != BW_OK)
        return BWI_FAIL(context, BW_INVALID, "'%s' is not a size such as 512M or 8G",
                        bwi_show_word(value).text);
    bw_context_set_max_memory(context, bytes);
    return BW_OK;
}

static bw_status read_choice(bwi_request *request, bwi_option option, bw_context *context)
{
    const bwi_span name = bwi_span_of(request->text[option]);
    if (bwi_find_choice(option, request->command, name) == SIZE_MAX) {
        bwi_set_message(context, "'%s' is not a choice for %s", bwi_show(name).text,
                        BWI_COMMANDS[request->command].name);
        return bwi_suggest_choice(context, option, request->command, name);
    }
    const size_t index = bwi_find_choice(option, BWI_COMMAND_NONE, name);
    if (option == BWI_OPTION_FORMAT)
        request->format = (bwi_format)index;
    else if (option == BWI_OPTION_LAYOUT)
        request->layout = (bwi_data_layout)index;
    else
        bw_context_set_algorithm(context, (bw_algorithm)index);
    return BW_OK;
}

static bw_status read_fields(bwi_fields *fields, const char *value, bw_context *context)
{
    BWI_SCOPED(bwi_string_clear) bwi_string folded = {0};
    BWI_SCOPED(bwi_tokens_clear) bwi_tokens names = {0};
    bwi_tokens_split(&names, bwi_fold(&folded, bwi_span_of(value)));
    uint32_t roles = 0, seen = 0;
    for (size_t i = 0; i < names.count; i++)
        roles |= 1U << bwi_role_named(names.items[i].text, fields);
    for (size_t i = 0; i < names.count; i++) {
        const bwi_span name = names.items[i].text;
        const size_t field = bwi_field_of_role(fields, bwi_role_named(name, fields), roles);
        if (field == fields->count)
            return bwi_refuse_field_name(name, fields, context);
        if ((seen >> field & 1) != 0)
            return BWI_FAIL(context, BW_INVALID, "%s is named twice", fields->names[field]);
        seen |= 1U << field;
        fields->order[i] = field;
    }
    if (names.count < fields->count)
        return BWI_FAIL(context, BW_INVALID, "%s is missing; name each field once",
                        fields->names[__builtin_ctz(~seen)]);
    fields->is_ordered = true;
    return BW_OK;
}

static bw_status read_setting(bwi_request *request, bwi_option option, bw_context *context)
{
    const char *value = request->text[option];
    BWI_SCOPED(bwi_string_clear) bwi_string expanded = {0};
    if (BWI_OPTIONS[option].kind == BWI_TAKES_NUMBER || option == BWI_OPTION_MAX_MEMORY)
        BWI_TRY(expand(&expanded, value, request, context));
    const bwi_span text = bwi_string_span(&expanded);
    switch (option) {
    case BWI_OPTION_FIELDS:
        return read_fields(&request->fields, value, context);
    case BWI_OPTION_ENCODING:
        return bwi_check_encoding(value, context);
    case BWI_OPTION_MOD:
    case BWI_OPTION_LEADING:
    case BWI_OPTION_TRAILING:
    case BWI_OPTION_VALUATION:
        return read_at_least(request->parameter, text, option == BWI_OPTION_VALUATION ? 2 : 1,
                             context);
    case BWI_OPTION_DECIMAL:
        return read_at_least(request->parameter, text, 0, context);
    case BWI_OPTION_FORMAT:
    case BWI_OPTION_LAYOUT:
    case BWI_OPTION_ALGORITHM:
        return read_choice(request, option, context);
    case BWI_OPTION_OFFSET:
        return bwi_parse_integer(request->offset, text, context);
    case BWI_OPTION_EVERY:
        return read_at_least(request->every, text, 1, context);
    case BWI_OPTION_FIRST:
        return read_at_least(request->first, text, 0, context);
    case BWI_OPTION_PRECISION:
        return read_word(&request->precision, text, 1, 63, context);
    case BWI_OPTION_TESTS:
        return read_word(&request->tests, text, 1, 63, context);
    case BWI_OPTION_QUERIES:
        return read_word(&request->queries, text, 1, 63, context);
    case BWI_OPTION_MAX:
        return read_word(&request->max, text, 0, 63, context);
    case BWI_OPTION_SEED:
        return read_word(&request->seed, text, 0, 64, context);
    case BWI_OPTION_TIMEOUT:
        return read_timeout(&request->timeout, text, context);
    case BWI_OPTION_THREADS:
        return read_threads(text, context);
    case BWI_OPTION_MAX_MEMORY:
        return read_memory(text, value, context);
    default:
        return BW_OK;
    }
}

static bw_status read_settings(bwi_request *request, bw_context *context)
{
    const bwi_command_kind kind = BWI_COMMANDS[request->command].kind;
    const bool *given = request->given;
    bwi_fields *fields = &request->fields;
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++)
        if (given[option])
            BWI_TRY(bwi_blame(read_setting(request, option, context), BWI_OPTIONS[option].name,
                              context));
    request->form = given[BWI_OPTION_MOD]         ? BW_FORM_RESIDUE
                    : given[BWI_OPTION_DIGITS]    ? BW_FORM_DIGITS
                    : given[BWI_OPTION_LEADING]   ? BW_FORM_LEADING
                    : given[BWI_OPTION_TRAILING]  ? BW_FORM_TRAILING
                    : given[BWI_OPTION_VALUATION] ? BW_FORM_VALUATION
                    : given[BWI_OPTION_DECIMAL]   ? BW_FORM_DECIMAL
                                                  : BW_FORM_EXACT;
    if (given[BWI_OPTION_OFFSET] && kind != BWI_SEQUENCES && request->problem != BWI_COMMAND_TERM &&
        request->format != BWI_FORMAT_BFILE)
        return BWI_FAIL(context, BW_INVALID, "%s",
                        kind == BWI_COUNTING ? "--offset numbers a b-file; add --format bfile"
                                             : "--offset applies only to verify term");
    fields->origin = given[BWI_OPTION_ONE_BASED];
    fields->allows_ranges = kind != BWI_JUDGING;
    fields->keeps_powers = request->form == BW_FORM_RESIDUE || request->form == BW_FORM_TRAILING;
    if (given[BWI_OPTION_ROW_COLUMN])
        bwi_fields_put_rows_first(fields);
    if (given[BWI_OPTION_CROSS_CHECK])
        bw_context_set_cross_check(context, true);
    if (given[BWI_OPTION_FORCE])
        bw_context_set_max_seconds(context, INFINITY);
    return BW_OK;
}

void bwi_word_form(bwi_string *text, const char *phrase, const bwi_request *request,
                   const char *parameter)
{
    for (; *phrase != '\0'; phrase++)
        if (*phrase == '@' || *phrase == '#')
            bwi_string_add(text, *phrase == '@' ? bwi_request_noun(request) : parameter);
        else
            bwi_string_add_bytes(text, phrase, 1);
}

/* ---- Operands ---- */

static bw_status read_operand(bwi_request *request, size_t position, bw_context *context)
{
    const char *const shortest = "shortest", *word = request->words[position];
    const size_t field = request->fields.order[position];
    const bool may_be_shortest = request->fields.roles[field] == BWI_ROLE_K &&
                                 request->command != BWI_COMMAND_VERIFY &&
                                 request->command != BWI_COMMAND_TERM;
    if (may_be_shortest && strcmp(word, shortest) == 0) {
        const bwi_option rival =
            request->given[BWI_OPTION_TABLE] ? BWI_OPTION_TABLE : BWI_OPTION_AT_MOST;
        if (request->given[rival])
            return BWI_FAIL(context, BW_INVALID, "shortest and %s contradict each other; give one",
                            BWI_OPTIONS[rival].name);
        request->shortest = true;
        return BW_OK;
    }
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    BWI_TRY(expand(&text, word, request, context));
    const bw_status status = bwi_row_parse_field(&request->row, field, bwi_string_span(&text),
                                                 &request->fields, context);
    if (status != BW_OK && may_be_shortest && bwi_nearest(bwi_span_of(word), &shortest, 1) != NULL)
        bwi_suggest(context, bwi_span_of(word), &shortest, 1);
    return *word == '@' ? bwi_blame(status, bwi_show_name(word).text, context) : status;
}

static bw_status refuse_amount(const bwi_request *request, bw_context *context)
{
    bwi_set_message(context, "%s takes %s, but %zu %s given", BWI_COMMANDS[request->problem].name,
                    bwi_show_fields(&request->fields).text, request->word_count,
                    request->word_count == 1 ? "was" : "were");
    for (size_t i = 0; i < request->word_count; i++) {
        const bwi_span word = bwi_span_of(request->words[i]);
        if (bwi_span_starts_with(word, "–") || bwi_span_starts_with(word, "—")) {
            bwi_extend_message(context,
                               "; '%s' starts with a dash, where an option has two hyphens",
                               bwi_show(word).text);
            return BW_INVALID;
        }
    }
    if (request->problem == BWI_COMMAND_PATHS && request->word_count > 0)
        bwi_extend_message(context, "; %s", bwi_show_dimension(request).text);
    return BW_INVALID;
}

static bw_status read_operands(bwi_request *request, bw_context *context)
{
    const bool is_counting = BWI_COMMANDS[request->command].kind == BWI_COUNTING;
    if (request->word_count == 0 || !(is_counting || request->command == BWI_COMMAND_VERIFY))
        return BW_OK;
    if (request->word_count != request->fields.count)
        return refuse_amount(request, context);
    if (request->given[BWI_OPTION_INPUT])
        return BWI_FAIL(context, BW_INVALID, "numbers and --input contradict each other; give one");
    for (size_t i = 0; i < request->word_count; i++)
        BWI_TRY(read_operand(request, i, context));
    request->has_row = true;
    return bwi_row_check_ranges(&request->row, &request->fields, context);
}

/* Paths on a map, or off a finite board, need no N and M. */
static bool defaults_to_far_corner(const bwi_request *request)
{
    const bool *given = request->given;
    return request->problem == BWI_COMMAND_PATHS && !given[BWI_OPTION_INPUT] &&
           !given[BWI_OPTION_DIR] && !given[BWI_OPTION_ANSWERS] &&
           bwi_request_is_bounded(request) &&
           (given[BWI_OPTION_MAP] || given[BWI_OPTION_TO] || given[BWI_OPTION_CLAIM]);
}

bool bwi_has_own_ends(const bwi_request *request)
{
    if (request->family != BW_PATHS || !request->given[BWI_OPTION_TO] ||
        bwi_request_has_graph(request))
        return request->family == BW_PATHS && bwi_request_has_graph(request);
    BWI_SCOPED(bwi_string_clear) bwi_string folded = {0};
    return !bwi_span_is(bwi_fold_value(&folded, request->text[BWI_OPTION_TO]), "off");
}

/* Such paths have one query, of no numbers. */
static bw_status take_own_ends(bwi_request *request, bw_context *context)
{
    static const bwi_option of_queries[] = {BWI_OPTION_INPUT, BWI_OPTION_FIELDS, BWI_OPTION_ANSWERS,
                                            BWI_OPTION_DIR};
    const char *subject = bwi_request_has_graph(request) ? "on a graph" : "with --to SQUARES";
    if (request->given[BWI_OPTION_ALONG])
        return BWI_FAIL(context, BW_INVALID,
                        "--along and --to SQUARES both give the ends; give one");
    if (request->problem == BWI_COMMAND_PAWN)
        return BWI_FAIL(
            context, BW_INVALID,
            "--to: a pawn ends at N,M, and its only other end is 'off'; use paths --to SQUARES");
    if (request->word_count > 0)
        return BWI_FAIL(context, BW_INVALID, "paths %s take no N and M: they end where --to says",
                        subject);
    for (size_t i = 0; i < BWI_LENGTH(of_queries); i++)
        if (request->given[of_queries[i]])
            return BWI_FAIL(context, BW_INVALID, "paths %s read no queries, so %s does not apply",
                            subject, BWI_OPTIONS[of_queries[i]].name);
    request->fields.count = 0;
    request->has_row = true;
    return BW_OK;
}

/* The question comes first, since an equation may say where K starts. */
static bw_status read_term(bwi_request *request, bw_context *context)
{
    BWI_TRY(bwi_read_question(request, context));
    if (!mpz_fits_slong_p(request->offset))
        return BWI_FAIL(context, BW_LIMIT, "--offset is past the limit of 2^63 - 1");
    request->fields.least_k = mpz_get_si(request->offset);
    return read_operands(request, context);
}

bw_status bwi_read_values(bwi_request *request, bw_context *context)
{
    if (bwi_request_has_own_question(request) || request->command == BWI_COMMAND_PROBLEMS)
        return read_settings(request, context);
    BWI_TRY(bwi_read_dimension(request, context));
    BWI_TRY(read_settings(request, context));
    if (request->problem == BWI_COMMAND_TERM) {
        BWI_TRY(read_term(request, context));
    } else {
        BWI_TRY(bwi_has_own_ends(request) ? take_own_ends(request, context)
                                          : read_operands(request, context));
        BWI_TRY(bwi_read_question(request, context));
    }
    if (!request->has_row && defaults_to_far_corner(request)) {
        for (size_t axis = 0; axis < request->fields.dimension; axis++)
            bwi_value_set_word(&request->row.values[axis],
                               request->sides.at[axis] - 1 + request->fields.origin);
        request->has_row = true;
    }
    if (!request->has_row && request->given[BWI_OPTION_CLAIM])
        return refuse_amount(request, context);
    return BW_OK;
}
