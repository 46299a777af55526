/* One argument as a choice, or as the text of a number. */
#include "text/arguments/stages.h"
#include "text/input/fold.h"
#include "text/input/label.h"
#include "text/input/lines.h"
#include "text/input/tokens.h"
#include "text/literal.h"

enum { MOST_CHOICES = 32 };

size_t bwi_find_choice(bwi_option option, bwi_span name)
{
    const char *choice = NULL;
    for (size_t i = 0; (choice = bwi_option_choice(option, BWI_COMMAND_NONE, i)) != NULL; i++)
        if (bwi_span_is(name, choice))
            return i;
    return SIZE_MAX;
}

void bwi_suggest_choice(bw_context *context, bwi_option option, bwi_command command, bwi_span name)
{
    const char *choices[MOST_CHOICES];
    size_t count = 0;
    while (count < MOST_CHOICES &&
           (choices[count] = bwi_option_choice(option, command, count)) != NULL)
        count++;
    bwi_suggest(context, name, choices, count);
}

/* Anything but one number in groups is left as it is, for the parser to judge. */
static void append_number(bwi_string *text, bwi_span given)
{
    bwi_tokens tokens = {0};
    given = bwi_span_trim(given, BWI_SPACES);
    bwi_tokens_split(&tokens, given);
    bwi_tokens_join(&tokens, 0);
    if (tokens.count == 1 && tokens.items[0].has_joints &&
        bwi_span_length(tokens.items[0].text) == bwi_span_length(given))
        bwi_string_append_without(text, given, BWI_JOINTS);
    else
        bwi_string_append(text, given);
    bwi_tokens_clear(&tokens);
}

static bw_status read_only_line(bwi_string *text, bwi_lines *lines, bw_context *context)
{
    for (;;) {
        bool found = false;
        BWI_TRY(bwi_lines_next(&found, lines, context));
        if (!found)
            break;
        const bwi_span line = bwi_span_trim(bwi_without_comment(lines->text), BWI_SPACES);
        if (line.start == line.end)
            continue;
        if (text->length > 0)
            return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(lines, line.start),
                               "the file must hold one number, on one line");
        if (bwi_refuse_rounded(line, context) != BW_OK)
            return bwi_fail_at(BW_INVALID, bwi_lines_place(lines, line.start), context);
        append_number(text, line);
    }
    if (text->length == 0)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(lines, NULL),
                           "the file holds no number");
    return BW_OK;
}

bw_status bwi_expand_argument(bwi_string *text, const char *argument,
                              const bwi_input_options *options, bw_context *context)
{
    text->length = 0;
    if (argument[0] != '@' || argument[1] == '\0') {
        bwi_string folded = {0};
        append_number(text, bwi_fold(&folded, bwi_span_of(argument)));
        bwi_string_clear(&folded);
        return BW_OK;
    }
    if (strcmp(argument, "@-") == 0)
        return BWI_FAIL(context, BW_INVALID, "@ needs a file's name, and '-' is none");
    bwi_lines lines = {0};
    BWI_TRY(bwi_source_open(&lines.source, argument + 1, options, context));
    const bw_status status = read_only_line(text, &lines, context);
    bwi_lines_close(&lines);
    return status;
}
