#include "text/arguments/stages.h"

#include <stdio.h>

#include "base/memory.h"
#include "text/input/source.h"

/* At most one of each row may be given. */
static const struct {
    size_t count;
    bwi_option options[5];
} RIVALS[] = {
    {5,
     {BWI_OPTION_MOD, BWI_OPTION_DIGITS, BWI_OPTION_LEADING, BWI_OPTION_TRAILING,
      BWI_OPTION_VALUATION}},
    {2, {BWI_OPTION_BOARD, BWI_OPTION_MAP}},
    {2, {BWI_OPTION_PROGRESS, BWI_OPTION_NO_PROGRESS}},
    {3, {BWI_OPTION_CLAIM, BWI_OPTION_ANSWERS, BWI_OPTION_DIR}},
    {3, {BWI_OPTION_CLAIM, BWI_OPTION_INPUT, BWI_OPTION_DIR}},
};

static bw_status refuse_usage(const bwi_request *request, const char *fault, bw_context *context)
{
    const bwi_command_info *info = &BWI_COMMANDS[request->command];
    return BWI_FAIL(context, BW_INVALID, "%s; the usage is: %s%s%s", fault, info->name,
                    *info->operands == '\0' ? "" : " ", info->operands);
}

static bw_status take_problem(bwi_request *request, bw_context *context)
{
    const char *names[BWI_COMMAND_COUNT];
    size_t count = 0;
    while ((names[count] = bwi_command_problem(request->command, count)) != NULL)
        count++;
    const char *word = request->word_count > 0 ? request->words[0] : "";
    for (size_t problem = 0; problem < count; problem++) {
        if (strcmp(word, names[problem]) == 0) {
            request->problem = (bwi_command)problem;
            request->word_count--;
            memmove(request->words, request->words + 1, request->word_count * sizeof word);
            return BW_OK;
        }
    }
    const char *command = BWI_COMMANDS[request->command].name;
    if (request->word_count == 0)
        bwi_set_message(context, "%s needs a problem", command);
    else
        bwi_set_message(context, "%s has no problem '%s'", command,
                        bwi_show_span(bwi_span_of(word)).text);
    bwi_suggest(context, bwi_span_of(word), names, count);
    return BW_INVALID;
}

static bw_status check_applies(const bwi_request *request, bwi_option option, bw_context *context)
{
    const bool is_question = BWI_OPTIONS[option].group == BWI_GROUP_QUESTION;
    const bwi_command taker = is_question ? request->problem : request->command;
    if (bwi_command_takes(taker, option))
        return BW_OK;
    bwi_set_message(context, "%s does not apply to %s", BWI_OPTIONS[option].name,
                    BWI_COMMANDS[taker].name);
    if (option == BWI_OPTION_TO)
        bwi_extend_message(context, ", which ends at X,Y; use walk K --to SQUARES");
    else if (is_question)
        bwi_extend_message(context, ": paths have any length");
    return BW_INVALID;
}

static bw_status check_rivals(const bwi_request *request, bw_context *context)
{
    for (size_t row = 0; row < BWI_LENGTH(RIVALS); row++) {
        const char *earlier = NULL;
        for (size_t i = 0; i < RIVALS[row].count; i++) {
            const bwi_option option = RIVALS[row].options[i];
            if (request->given[option] && earlier != NULL)
                return BWI_FAIL(context, BW_INVALID, "%s and %s contradict each other; give one",
                                earlier, BWI_OPTIONS[option].name);
            if (request->given[option])
                earlier = BWI_OPTIONS[option].name;
        }
    }
    return BW_OK;
}

static bw_status check_verify(const bwi_request *request, bw_context *context)
{
    const bool *given = request->given;
    if (given[BWI_OPTION_CLAIM] ||
        (request->word_count == 0 && (given[BWI_OPTION_ANSWERS] || given[BWI_OPTION_DIR])))
        return BW_OK;
    return BWI_FAIL(context, BW_INVALID,
                    "verify needs one of: NUMBERS... --claim VALUE, --input FILE --answers FILE, "
                    "or --dir DIR");
}

static bw_status check_operands(const bwi_request *request, bw_context *context)
{
    const bwi_command command = request->command;
    if (command == BWI_COMMAND_VERIFY)
        return check_verify(request, context);
    if (BWI_COMMANDS[command].kind == BWI_COUNTING)
        return BW_OK;
    const size_t least = command == BWI_COMMAND_CHECKER     ? 2
                         : command == BWI_COMMAND_VALIDATOR ? 3
                                                            : 0;
    /* A package may pass flags of its own after the validator's three files. */
    const size_t most = command == BWI_COMMAND_CHECKER     ? 4
                        : command == BWI_COMMAND_VALIDATOR ? SIZE_MAX
                                                           : 0;
    if (request->word_count > most) {
        char fault[sizeof(bwi_shown) + 32];
        snprintf(fault, sizeof fault, "unexpected argument '%s'",
                 bwi_show_span(bwi_span_of(request->words[most])).text);
        return refuse_usage(request, fault, context);
    }
    if (request->word_count < least)
        return refuse_usage(request, "a file is missing", context);
    if (command == BWI_COMMAND_STRESS && request->program_count == 0)
        return refuse_usage(request, "the solution to run is missing", context);
    if (command == BWI_COMMAND_CASES && !request->given[BWI_OPTION_OUT])
        return refuse_usage(request, "--out is missing", context);
    if (request->given[BWI_OPTION_CHECKER] &&
        (request->given[BWI_OPTION_ENCODING] ||
         (request->given[BWI_OPTION_STRICT] && request->given[BWI_OPTION_QUERIES])))
        return BWI_FAIL(
            context, BW_INVALID,
            "the checker must read the tests, so --checker takes neither --encoding "
            "nor --strict with --queries; save files as UTF-8, with a header x,y on a list");
    if (command == BWI_COMMAND_PERIOD && !request->given[BWI_OPTION_MOD])
        return refuse_usage(request, "--mod is missing", context);
    return BW_OK;
}

static bool reads_standard_input(bwi_argument argument)
{
    return BWI_OPTIONS[argument.option].kind == BWI_TAKES_FILE &&
           argument.option != BWI_OPTION_OUTPUT && argument.option != BWI_OPTION_CHECKER &&
           bwi_is_standard_stream(argument.value);
}

static bw_status check_standard_input(const bwi_request *request, bw_context *context)
{
    const bool *given = request->given;
    const bool needs_queries =
        BWI_COMMANDS[request->command].kind == BWI_COUNTING
            ? request->word_count == 0 &&
                  !(request->command == BWI_COMMAND_PATHS && given[BWI_OPTION_MAP])
            : given[BWI_OPTION_ANSWERS];
    size_t readers =
        request->command == BWI_COMMAND_VALIDATOR || (needs_queries && !given[BWI_OPTION_INPUT]);
    for (size_t i = 0; i < request->argument_count; i++)
        readers += reads_standard_input(request->arguments[i]);
    if (readers > 1)
        return BWI_FAIL(context, BW_INVALID,
                        "standard input can be read only once; put the rest in files or arguments");
    return BW_OK;
}

bw_status bwi_check_usage(bwi_request *request, bw_context *context)
{
    if (request->command == BWI_COMMAND_NONE)
        return BWI_FAIL(context, BW_INVALID, "a command is missing, as in: knight 7 7 10");
    const bwi_command_kind kind = BWI_COMMANDS[request->command].kind;
    request->problem = kind == BWI_COUNTING ? request->command : BWI_COMMAND_WALK;
    if (kind == BWI_JUDGING)
        BWI_TRY(take_problem(request, context));
    request->family = request->problem == BWI_COMMAND_PAWN || request->problem == BWI_COMMAND_PATHS
                          ? BW_PATHS
                          : BW_WALKS;
    for (size_t i = 0; i < request->argument_count; i++)
        BWI_TRY(check_applies(request, request->arguments[i].option, context));
    BWI_TRY(check_rivals(request, context));
    BWI_TRY(check_standard_input(request, context));
    return check_operands(request, context);
}
