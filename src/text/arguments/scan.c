#include "text/arguments/stages.h"

#include "base/memory.h"
#include "text/input/tokens.h"

typedef struct {
    bwi_request *request;
    const char *const *next, *const *end;
    bool has_command_word;
} scanner;

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0' &&
           (word[1] == '-' || !bwi_starts_like_number(bwi_span_of(word)));
}

static bool is_exactly(bwi_span span, const char *name)
{
    return bwi_span_length(span) == strlen(name) && memcmp(span.start, name, strlen(name)) == 0;
}

static bwi_option find_option(bwi_span name)
{
    if (is_exactly(name, "-h"))
        return BWI_OPTION_HELP;
    if (is_exactly(name, "-V"))
        return BWI_OPTION_VERSION;
    size_t option = 0;
    while (option < BWI_OPTION_COUNT && !is_exactly(name, BWI_OPTIONS[option].name))
        option++;
    return (bwi_option)option;
}

static const char *nearest_option(bwi_span name, bwi_command command)
{
    const char *names[BWI_OPTION_COUNT];
    size_t count = 0;
    for (size_t option = 0; option < BWI_OPTION_COUNT; option++)
        if (bwi_command_takes(command, (bwi_option)option))
            names[count++] = BWI_OPTIONS[option].name;
    return bwi_nearest(name, names, count);
}

static bw_status refuse_option(bwi_span name, bwi_command command, bw_context *context)
{
    const char *nearest = nearest_option(name, command);
    if (nearest == NULL)
        nearest = nearest_option(name, BWI_COMMAND_NONE);
    bwi_set_message(context, "unknown option '%s'; ", bwi_show_span(name).text);
    if (nearest == NULL)
        bwi_extend_message(context, "--help lists the options");
    else
        bwi_extend_message(context, "did you mean '%s'?", nearest);
    return BW_INVALID;
}

static bw_status take_option(scanner *scan, const char *word, bw_context *context)
{
    bwi_request *request = scan->request;
    const bwi_span name = {word, word + strcspn(word, "=")};
    const bwi_option option = find_option(name);
    if (option == BWI_OPTION_COUNT)
        return refuse_option(name, request->command, context);
    const bwi_option_info *info = &BWI_OPTIONS[option];
    const char *value = *name.end == '=' ? name.end + 1 : NULL;
    if (info->kind == BWI_TAKES_NOTHING && value != NULL)
        return BWI_FAIL(context, BW_INVALID, "%s takes no value", info->name);
    if (info->kind != BWI_TAKES_NOTHING) {
        if (value == NULL && scan->next < scan->end && strncmp(*scan->next, "--", 2) != 0)
            value = *scan->next++;
        if (value == NULL || (*value == '\0' && option != BWI_OPTION_CLAIM))
            return BWI_FAIL(context, BW_INVALID, "%s needs a value: %s %s", info->name, info->name,
                            info->value_name);
        const char *earlier = request->text[option];
        if (earlier != NULL && !info->repeats && strcmp(earlier, value) != 0)
            return BWI_FAIL(context, BW_INVALID, "%s is given twice, as '%s' and as '%s'",
                            info->name, bwi_show_span(bwi_span_of(earlier)).text,
                            bwi_show_span(bwi_span_of(value)).text);
    }
    request->given[option] = true;
    request->text[option] = value;
    request->arguments[request->argument_count++] = (bwi_argument){option, value};
    return BW_OK;
}

static bw_status take_word(scanner *scan, const char *word, bw_context *context)
{
    bwi_request *request = scan->request;
    if (scan->has_command_word) {
        request->words[request->word_count++] = word;
        return BW_OK;
    }
    if (strcmp(word, "help") == 0) {
        request->given[BWI_OPTION_HELP] = true;
        return BW_OK;
    }
    const char *names[BWI_COMMAND_COUNT];
    for (size_t command = 0; command < BWI_COMMAND_COUNT; command++) {
        names[command] = BWI_COMMANDS[command].name;
        if (strcmp(word, names[command]) == 0)
            request->command = (bwi_command)command;
    }
    scan->has_command_word = true;
    if (request->command != BWI_COMMAND_NONE)
        return BW_OK;
    bwi_set_message(context, "unknown command '%s'", bwi_show_span(bwi_span_of(word)).text);
    bwi_suggest(context, bwi_span_of(word), names, BWI_COMMAND_COUNT);
    return BW_INVALID;
}

bw_status bwi_scan_arguments(bwi_request *request, size_t count, const char *const *arguments,
                             bw_context *context)
{
    scanner scan = {request, arguments, arguments + count, false};
    bw_context after_fault = *context;
    bw_status status = BW_OK;
    request->arguments = bwi_new(count, sizeof *request->arguments);
    request->words = bwi_new(count, sizeof *request->words);
    for (bool takes_options = true; scan.next < scan.end;) {
        const char *word = *scan.next++;
        bw_context *listener = status == BW_OK ? context : &after_fault;
        bw_status taken = BW_OK;
        if (!takes_options || !is_option(word)) {
            taken = take_word(&scan, word, listener);
        } else if (strcmp(word, "--") != 0) {
            taken = take_option(&scan, word, listener);
        } else if (request->command == BWI_COMMAND_STRESS) {
            request->program = scan.next;
            request->program_count = (size_t)(scan.end - scan.next);
            break;
        } else {
            takes_options = false;
        }
        /* The command may yet follow an unknown option's value. */
        if (status != BW_OK && request->command == BWI_COMMAND_NONE)
            scan.has_command_word = false;
        status = status == BW_OK ? taken : status;
    }
    return status;
}
