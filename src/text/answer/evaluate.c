/* bw_evaluate: a counting command as text, and its answer as text. */
#include "base/cost.h"
#include "text/answer/solver.h"

/* Options that are about a terminal, a stream or a layout. */
static const bwi_option PROGRAM_OPTIONS[] = {
    BWI_OPTION_INPUT, BWI_OPTION_OUTPUT,   BWI_OPTION_TABLE, BWI_OPTION_EXPLAIN,
    BWI_OPTION_TIME,  BWI_OPTION_PROGRESS, BWI_OPTION_HELP,  BWI_OPTION_VERSION};

typedef struct {
    bwi_string *text;
    const bwi_request *request;
    bw_context limits; /* apart, since a failed sink leaves a message of its own */
    bw_status status;
} transcript;

/* As a shell would, with quotes of either kind but no escapes. The words' letters go to `out`. */
static bw_status split_words(const char **words, size_t *count, char *out, const char *command,
                             bw_context *context)
{
    static const char spaces[] = " \t\r\n";
    for (const char *at = command; *(at += strspn(at, spaces)) != '\0'; *out++ = '\0') {
        char quote = 0;
        words[(*count)++] = out;
        for (; *at != '\0' && (quote != 0 || !bwi_is_one_of(*at, spaces)); at++) {
            if (*at == quote || (quote == 0 && bwi_is_one_of(*at, "\"'")))
                quote = (char)(quote == 0 ? *at : 0);
            else
                *out++ = *at;
        }
        if (quote != 0)
            return BWI_FAIL(context, BW_INVALID, "a quote (%c) is not closed", quote);
    }
    return BW_OK;
}

/* Before parsing, which would read it. */
static bw_status refuse_standard_input(const char *const *words, bw_context *context)
{
    for (; *words != NULL; words++) {
        const bwi_span word = bwi_span_of(*words);
        if (bwi_span_is(word, "-") || bwi_span_ends_with(word, "=-"))
            return BWI_FAIL(context, BW_INVALID, "bw_evaluate does not read standard input ('-')");
    }
    return BW_OK;
}

static bw_status check_request(const bwi_request *request, bw_status parsed, bw_context *context)
{
    if (request->command != BWI_COMMAND_NONE && BWI_COMMANDS[request->command].kind != BWI_COUNTING)
        return BWI_FAIL(
            context, BW_INVALID,
            "bw_evaluate answers knight, pawn, walk, paths and term; %s needs the program",
            BWI_COMMANDS[request->command].name);
    for (size_t i = 0; i < BWI_LENGTH(PROGRAM_OPTIONS); i++)
        if (request->given[PROGRAM_OPTIONS[i]])
            return BWI_FAIL(context, BW_INVALID, "%s needs the program; bw_evaluate gives numbers",
                            BWI_OPTIONS[PROGRAM_OPTIONS[i]].name);
    BWI_TRY(parsed);
    if (request->format != BWI_FORMAT_TEXT)
        return BWI_FAIL(context, BW_INVALID,
                        "--format needs the program; bw_evaluate gives numbers");
    return bwi_require_row(request, context);
}

static bw_status admit_text(double bytes, bw_context *context)
{
    return bwi_admit(context, (bwi_cost){0, bytes}, "the answer's text");
}

static bool write_text(void *data, const char *text, size_t length)
{
    transcript *out = data;
    const size_t needed = out->text->length + length + 1;
    if (needed > out->text->capacity)
        out->status = admit_text(2 * (double)needed, &out->limits);
    return out->status == BW_OK && bwi_string_sink(out->text, text, length);
}

static bw_status write_result(void *data, const bwi_result *result, bw_context *context)
{
    transcript *out = data;
    if (result->position > 0)
        write_text(out, "\n", 1);
    if (out->request->shortest &&
        bwi_value_write(result->values[out->request->fields.count - 1], 0, write_text, out))
        write_text(out, " ", 1);
    const bw_status status =
        out->status == BW_OK ? bw_answer_write(result->answer, write_text, out, context) : BW_OK;
    return out->status == BW_OK ? status
                                : BWI_FAIL(context, out->status, "%s", out->limits.message);
}

static bw_status answer_request(bwi_string *text, const bwi_request *request, bw_context *context)
{
    BWI_SCOPED(bwi_solver_close) bwi_solver solver;
    BWI_TRY(bwi_solver_open(&solver, request, context));
    BWI_TRY(bwi_solver_set(&solver, &request->row));
    if (solver.is_range)
        BWI_TRY(admit_text(2 * (double)solver.terms, context));
    return bwi_solve(&solver, write_result, &(transcript){text, request, *context, BW_OK});
}

static bw_status answer_command(bwi_string *text, const char *command, bw_context *context)
{
    BWI_FREED char *letters = bwi_new(strlen(command) + 1, 1);
    BWI_FREED const char **words = bwi_new(strlen(command) / 2 + 2, sizeof *words);
    size_t count = 0;
    BWI_TRY(split_words(words, &count, letters, command, context));
    BWI_TRY(refuse_standard_input(words, context));
    const size_t skipped = count > 0 && strcmp(words[0], "boardwalk") == 0;
    BWI_SCOPED(bwi_request_clear) bwi_request request;
    const bw_status parsed =
        bwi_request_parse(&request, count - skipped, words + skipped, (bwi_notes){0}, context);
    BWI_TRY(check_request(&request, parsed, context));
    return answer_request(text, &request, context);
}

bw_status bw_evaluate(char **text, const char *command)
{
    bw_context context;
    bwi_context_init(&context);
    bwi_string answer = {0};
    const bw_status status = answer_command(&answer, command == NULL ? "" : command, &context);
    if (status != BW_OK) {
        bwi_string_clear(&answer);
        bwi_word_hints(&context);
        bwi_string_add(&answer, context.message);
    }
    *text = answer.text;
    return status;
}

void bw_text_free(char *text)
{
    bwi_free(text);
}
