/* A command line, sorted into a command, options and operands, and checked as a whole. */
#include "text/arguments/request.h"
#include "text/input/tokens.h"

#include <unistd.h>

enum { DEFAULT_PRECISION = 30 };

/* ---- Sorting the arguments ---- */

typedef struct {
    bwi_request *request;
    const char *const *next; /* the arguments left, then NULL */
    bool has_command_word;
} scanner;

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0' &&
           (word[1] == '-' || !bwi_starts_like_number(bwi_span_of(word)));
}

static bw_status take_option(scanner *scan, const char *word, bw_context *context)
{
    bwi_request *request = scan->request;
    const bwi_span name = {word, word + strcspn(word, "=")};
    const bwi_option option = bwi_find_option(name);
    if (option == BWI_OPTION_COUNT)
        return bwi_refuse_option(name, request->command, context);
    const bwi_option_info *info = &BWI_OPTIONS[option];
    const char *value = *name.end == '=' ? name.end + 1 : NULL;
    if (info->kind == BWI_TAKES_NOTHING && value != NULL)
        return BWI_FAIL(context, BW_INVALID, "%s takes no value", info->name);
    if (info->kind != BWI_TAKES_NOTHING) {
        if (value == NULL && *scan->next != NULL && strncmp(*scan->next, "--", 2) != 0)
            value = *scan->next++;
        const bool may_be_empty = option == BWI_OPTION_CLAIM || option == BWI_OPTION_GROUP;
        if (value == NULL || (*value == '\0' && !may_be_empty))
            return BWI_FAIL(context, BW_INVALID, "%s needs a value: %s %s", info->name, info->name,
                            info->value_name);
        const char *earlier = request->text[option];
        if (earlier != NULL && !info->repeats && strcmp(earlier, value) != 0)
            return BWI_FAIL(context, BW_INVALID, "%s is given twice, as '%s' and as '%s'",
                            info->name, bwi_show_word(earlier).text, bwi_show_word(value).text);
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
    bwi_set_message(context, "unknown command '%s'", bwi_show_word(word).text);
    return bwi_suggest(context, bwi_span_of(word), names, BWI_COMMAND_COUNT);
}

/* Goes on past a fault, so as to find the command and --help, and then reports the first. */
static bw_status scan_arguments(bwi_request *request, size_t count, const char *const *arguments,
                                bw_context *context)
{
    scanner scan = {request, arguments, false};
    bw_context after_fault = *context;
    bw_status status = BW_OK;
    request->arguments = bwi_new(count, sizeof *request->arguments);
    request->words = bwi_new(count, sizeof *request->words);
    for (bool takes_options = true; *scan.next != NULL;) {
        const char *word = *scan.next++;
        bw_context *listener = status == BW_OK ? context : &after_fault;
        bw_status taken = BW_OK;
        if (!takes_options || !is_option(word)) {
            taken = take_word(&scan, word, listener);
        } else if (strcmp(word, "--") != 0) {
            taken = take_option(&scan, word, listener);
        } else if (request->command == BWI_COMMAND_STRESS) {
            request->program = scan.next;
            request->program_count = (size_t)(arguments + count - scan.next);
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

/* ---- Options that clash or do not apply ---- */

/* At most one of each row may be given. */
static const struct {
    size_t count;
    bwi_option options[7];
} RIVALS[] = {
    {6,
     {BWI_OPTION_MOD, BWI_OPTION_DIGITS, BWI_OPTION_LEADING, BWI_OPTION_TRAILING,
      BWI_OPTION_VALUATION, BWI_OPTION_DECIMAL}},
    {2, {BWI_OPTION_BOARD, BWI_OPTION_MAP}},
    {7,
     {BWI_OPTION_GRAPH, BWI_OPTION_MATRIX, BWI_OPTION_SIGNATURE, BWI_OPTION_EQUATION, BWI_OPTION_GF,
      BWI_OPTION_TERMS, BWI_OPTION_ALONG}},
    {2, {BWI_OPTION_DIRECTED, BWI_OPTION_UNDIRECTED}},
    {2, {BWI_OPTION_GF, BWI_OPTION_INITIAL}},
    {2, {BWI_OPTION_PROGRESS, BWI_OPTION_NO_PROGRESS}},
    {3, {BWI_OPTION_CLAIM, BWI_OPTION_ANSWERS, BWI_OPTION_DIR}},
    {3, {BWI_OPTION_CLAIM, BWI_OPTION_INPUT, BWI_OPTION_DIR}},
};

/* Each of these means nothing without one of two others, which may be the same. */
static const struct {
    bwi_option option, needed[2];
} DEPENDENTS[] = {{BWI_OPTION_DIRECTED, {BWI_OPTION_GRAPH, BWI_OPTION_GRAPH}},
                  {BWI_OPTION_UNDIRECTED, {BWI_OPTION_GRAPH, BWI_OPTION_GRAPH}},
                  {BWI_OPTION_UNWEIGHTED, {BWI_OPTION_GRAPH, BWI_OPTION_MATRIX}},
                  {BWI_OPTION_INITIAL, {BWI_OPTION_SIGNATURE, BWI_OPTION_EQUATION}}};

static const bool NEEDS_BOARD[BWI_OPTION_COUNT] = {
    [BWI_OPTION_BOARD] = true,      [BWI_OPTION_MAP] = true,
    [BWI_OPTION_WRAP] = true,       [BWI_OPTION_PIECE] = true,
    [BWI_OPTION_MOVES] = true,      [BWI_OPTION_SLIDES] = true,
    [BWI_OPTION_HORSE] = true,      [BWI_OPTION_BELOW_DIAGONAL] = true,
    [BWI_OPTION_ROW_COLUMN] = true, [BWI_OPTION_WITHIN] = true};

static bw_status refuse_usage(const bwi_request *request, const char *fault, bw_context *context)
{
    const bwi_command_info *info = &BWI_COMMANDS[request->command];
    return BWI_FAIL(context, BW_INVALID, "%s; the usage is: %s%s%s", fault, info->name,
                    *info->operands == '\0' ? "" : " ", info->operands);
}

static bw_status refuse_problem(const bwi_request *request, const char *word, bw_context *context)
{
    const char *command = BWI_COMMANDS[request->command].name;
    size_t count = 0;
    while (bwi_command_problem(request->command, count) != NULL)
        count++;
    BWI_FREED const char **names = bwi_new(count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = bwi_command_problem(request->command, i);
    if (request->word_count == 0)
        bwi_set_message(context, "%s needs a problem", command);
    else
        bwi_set_message(context, "%s has no problem '%s'", command, bwi_show_word(word).text);
    if (bwi_nearest(bwi_span_of(word), names, count) != NULL)
        return bwi_suggest(context, bwi_span_of(word), names, count);
    bwi_extend_message(context,
                       "; use knight, pawn, %sa name that `boardwalk problems` lists, or the path "
                       "of a problem file",
                       request->command == BWI_COMMAND_VERIFY ? "walk, paths, term, " : "");
    return BW_INVALID;
}

/* Takes PROBLEM off the operands. A name wins over a file of that name. */
static bw_status take_problem(bwi_request *request, bw_context *context)
{
    const char *word = request->word_count > 0 ? request->words[0] : "";
    bwi_command counting = BWI_COMMAND_WALK;
    while (counting <= BWI_COMMAND_TERM && strcmp(word, BWI_COMMANDS[counting].name) != 0)
        counting++;
    if (request->command == BWI_COMMAND_VERIFY && counting <= BWI_COMMAND_TERM) {
        request->problem = counting;
    } else if (bw_problem_text(word) != NULL || strchr(word, '/') != NULL ||
               (!bwi_is_standard_stream(word) && access(word, F_OK) == 0)) {
        BWI_TRY(bwi_problem_open(&request->file, word, &request->input, context));
        request->problem = request->file->command;
    } else {
        return refuse_problem(request, word, context);
    }
    request->word_count--;
    memmove((void *)request->words, (const void *)(request->words + 1),
            request->word_count * sizeof word);
    return BW_OK;
}

/* Only its modulus may be replaced. */
static bw_status check_own_question(const bwi_request *request, bwi_option option,
                                    bw_context *context)
{
    if (BWI_OPTIONS[option].group != BWI_GROUP_QUESTION && option != BWI_OPTION_FIELDS &&
        option != BWI_OPTION_QUERIES && option != BWI_OPTION_DECIMAL && option != BWI_OPTION_OFFSET)
        return BW_OK;
    return BWI_FAIL(context, BW_INVALID,
                    "%s does not apply to %s, which states its own input and question; to vary "
                    "them, edit a copy of its problem file",
                    BWI_OPTIONS[option].name, bwi_show_name(request->file->name).text);
}

static bw_status check_applies(const bwi_request *request, bwi_option option, bw_context *context)
{
    const bool is_question = BWI_OPTIONS[option].group == BWI_GROUP_QUESTION;
    if (bwi_request_has_own_question(request))
        BWI_TRY(check_own_question(request, option, context));
    const bool has_problem =
        (BWI_COMMANDS[request->command].kind == BWI_JUDGING &&
         request->command != BWI_COMMAND_PROBLEMS) ||
        (request->given[BWI_OPTION_ALONG] && !bwi_command_takes(BWI_COMMAND_TERM, option));
    const bwi_command taker = is_question && has_problem ? request->problem : request->command;
    if (bwi_command_takes(taker, option))
        return BW_OK;
    bwi_set_message(context, "%s does not apply to %s", BWI_OPTIONS[option].name,
                    BWI_COMMANDS[taker].name);
    if (!is_question || taker == BWI_COMMAND_PROBLEMS)
        return BW_INVALID;
    if (bwi_command_takes(BWI_COMMAND_TERM, option))
        bwi_extend_message(context, "; use term K");
    else if (taker == BWI_COMMAND_TERM)
        bwi_extend_message(context, ", whose sequence is given; use walk K");
    else if (option == BWI_OPTION_TO)
        bwi_extend_message(context, ", which ends at X,Y; use walk K --to SQUARES");
    else if (bwi_command_takes(BWI_COMMAND_KNIGHT, option))
        bwi_extend_message(context, ": paths have any length");
    else
        bwi_extend_message(context, ", which is on a board; use walk K or paths");
    return BW_INVALID;
}

/* A question is about a board, a graph or a given sequence. */
static bw_status check_subject(const bwi_request *request, bw_context *context)
{
    const bool *given = request->given;
    const bool has_sequence = bwi_request_has_sequence(request);
    if (request->problem == BWI_COMMAND_TERM && !has_sequence && request->file == NULL)
        return BWI_FAIL(context, BW_INVALID,
                        "term needs --signature, --equation or --gf, as in: term 10 --signature "
                        "1,1 --initial 0,1");
    for (size_t i = 0; i < request->argument_count; i++) {
        const bwi_option option = request->arguments[i].option;
        const bwi_option_info *info = &BWI_OPTIONS[option];
        if (given[BWI_OPTION_TERMS] && info->group == BWI_GROUP_QUESTION)
            return BWI_FAIL(context, BW_INVALID, "%s does not apply to a list of --terms",
                            info->name);
        if (has_sequence
                ? info->group == BWI_GROUP_QUESTION && !bwi_command_takes(BWI_COMMAND_TERM, option)
                : bwi_request_has_graph(request) && NEEDS_BOARD[option])
            return BWI_FAIL(context, BW_INVALID, "%s does not apply to %s", info->name,
                            has_sequence
                                ? "a given sequence"
                                : "a graph, which takes the place of the board and its moves");
    }
    for (size_t i = 0; i < BWI_LENGTH(DEPENDENTS); i++) {
        const bwi_option first = DEPENDENTS[i].needed[0], second = DEPENDENTS[i].needed[1];
        if (given[DEPENDENTS[i].option] && !given[first] && !given[second])
            return BWI_FAIL(context, BW_INVALID, "%s applies only with %s%s%s",
                            BWI_OPTIONS[DEPENDENTS[i].option].name, BWI_OPTIONS[first].name,
                            first == second ? "" : " or ",
                            first == second ? "" : BWI_OPTIONS[second].name);
    }
    return BW_OK;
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

static bw_status check_operands(const bwi_request *request, bw_context *context)
{
    const bwi_command command = request->command;
    const bool *given = request->given;
    if (command == BWI_COMMAND_VERIFY && !given[BWI_OPTION_CLAIM] &&
        (request->word_count > 0 || !(given[BWI_OPTION_ANSWERS] || given[BWI_OPTION_DIR])))
        return BWI_FAIL(
            context, BW_INVALID,
            "verify needs one of: NUMBERS... --claim VALUE, --input FILE --answers FILE, "
            "or --dir DIR");
    if (command == BWI_COMMAND_VERIFY || BWI_COMMANDS[command].kind == BWI_COUNTING)
        return BW_OK;
    /* A package may pass flags of its own after the validator's three files. */
    static const size_t files[BWI_COMMAND_COUNT][2] = {[BWI_COMMAND_STRESS] = {0, 1},
                                                       [BWI_COMMAND_CHECKER] = {2, 4},
                                                       [BWI_COMMAND_VALIDATOR] = {3, SIZE_MAX}};
    const size_t least = files[command][0], most = files[command][1];
    if (request->word_count > most) {
        char fault[sizeof(bwi_shown) + 32];
        snprintf(fault, sizeof fault, "unexpected argument '%s'",
                 bwi_show_word(request->words[most]).text);
        return refuse_usage(request, fault, context);
    }
    if (request->word_count < least)
        return refuse_usage(request, "a file is missing", context);
    if (command == BWI_COMMAND_STRESS && (request->program_count > 0) == (request->word_count > 0))
        return refuse_usage(request,
                            request->word_count > 0 ? "give a source or a command, and not both"
                                                    : "the solution to run is missing",
                            context);
    if (command == BWI_COMMAND_CASES && !given[BWI_OPTION_OUT])
        return refuse_usage(request, "--out is missing", context);
    if (given[BWI_OPTION_CHECKER] &&
        (given[BWI_OPTION_ENCODING] || (given[BWI_OPTION_STRICT] && given[BWI_OPTION_QUERIES])))
        return BWI_FAIL(
            context, BW_INVALID,
            "the checker must read the tests, so --checker takes neither --encoding "
            "nor --strict with --queries; save files as UTF-8, with a header x,y on a list");
    if (command == BWI_COMMAND_PERIOD && !given[BWI_OPTION_MOD])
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
            : given[BWI_OPTION_ANSWERS] || request->command == BWI_COMMAND_SOLVE ||
                  request->command == BWI_COMMAND_VALIDATE_INPUT;
    size_t readers = request->command == BWI_COMMAND_VALIDATOR ||
                     (needs_queries && !given[BWI_OPTION_INPUT] && !bwi_has_own_ends(request));
    for (size_t i = 0; i < request->argument_count; i++)
        readers += reads_standard_input(request->arguments[i]);
    if (readers > 1)
        return BWI_FAIL(context, BW_INVALID,
                        "standard input can be read only once; put the rest in files or arguments");
    return BW_OK;
}

static bw_status check_usage(bwi_request *request, bw_context *context)
{
    if (request->command == BWI_COMMAND_NONE)
        return BWI_FAIL(context, BW_INVALID, "a command is missing, as in: knight 7 7 10");
    const bwi_command_kind kind = BWI_COMMANDS[request->command].kind;
    if (request->given[BWI_OPTION_ALONG])
        BWI_TRY(check_applies(request, BWI_OPTION_ALONG, context));
    request->problem = kind == BWI_COUNTING               ? request->command
                       : request->given[BWI_OPTION_ALONG] ? BWI_COMMAND_PATHS
                                                          : BWI_COMMAND_WALK;
    if (kind == BWI_JUDGING &&
        (request->command != BWI_COMMAND_PROBLEMS || request->word_count > 0))
        BWI_TRY(take_problem(request, context));
    request->family = request->problem == BWI_COMMAND_PAWN || request->problem == BWI_COMMAND_PATHS
                          ? BW_PATHS
                          : BW_WALKS;
    for (size_t i = 0; i < request->argument_count; i++)
        BWI_TRY(check_applies(request, request->arguments[i].option, context));
    BWI_TRY(check_rivals(request, context));
    BWI_TRY(check_subject(request, context));
    BWI_TRY(check_standard_input(request, context));
    return check_operands(request, context);
}

/* ---- The request ---- */

static const char *file_written(const bwi_request *request)
{
    /* PROBLEM is still the first of the words. */
    if (request->command == BWI_COMMAND_CHECKER)
        return request->word_count > 4 ? request->words[4] : NULL;
    const bool is_cases = request->command == BWI_COMMAND_CASES;
    return request->text[is_cases ? BWI_OPTION_CHECKER : BWI_OPTION_OUTPUT];
}

/* The library knows nothing of commands and formats. */
uint32_t bwi_barred_hints(const bwi_request *request)
{
    const bool is_hex = request->format == BWI_FORMAT_HEX;
    return (is_hex || !bwi_command_takes(request->command, BWI_OPTION_DIGITS) ? BW_HINT_DIGITS
                                                                              : 0) |
           (is_hex || !bwi_command_takes(request->command, BWI_OPTION_DECIMAL) ? BW_HINT_DECIMAL
                                                                               : 0) |
           (request->format == BWI_FORMAT_SVG ? BW_HINT_ONE_END : 0);
}

bw_status bwi_request_pose(bwi_request *request, size_t count, const char *const *arguments,
                           bwi_held held, bwi_notes notes, bw_context *context)
{
    *request = (bwi_request){
        .command = BWI_COMMAND_NONE, .problem = BWI_COMMAND_NONE, .precision = DEFAULT_PRECISION};
    mpz_inits(request->parameter, request->offset, request->first, NULL);
    mpz_init_set_ui(request->every, 1);
    bwi_row_init(&request->row);
    const bw_status scanned = scan_arguments(request, count, arguments, context);
    if (request->given[BWI_OPTION_HELP] || request->given[BWI_OPTION_VERSION])
        return request->command == BWI_COMMAND_NONE ? scanned : BW_OK;
    BWI_TRY(scanned);
    request->input =
        (bwi_input_options){.encoding = request->text[BWI_OPTION_ENCODING],
                            .output = file_written(request),
                            .text = held.text,
                            .is_unseen = held.is_unseen,
                            .is_strict = request->given[BWI_OPTION_STRICT],
                            .notes = request->given[BWI_OPTION_QUIET] ? (bwi_notes){0} : notes};
    BWI_TRY(check_usage(request, context));
    request->held = held;
    const bw_status status = bwi_read_values(request, context);
    request->held = (bwi_held){0};
    return status;
}

bw_status bwi_request_parse(bwi_request *request, size_t count, const char *const *arguments,
                            bwi_notes notes, bw_context *context)
{
    BWI_TRY(bwi_request_pose(request, count, arguments, (bwi_held){0}, notes, context));
    context->barred_hints = bwi_barred_hints(request);
    return BW_OK;
}

void bwi_request_clear(bwi_request *request)
{
    bwi_free(request->arguments);
    bwi_free(request->words);
    bwi_free(request->horses);
    bw_question_free(request->question);
    bwi_problem_close(&request->file);
    mpz_clears(request->parameter, request->offset, request->first, request->every, NULL);
    bwi_row_clear(&request->row);
}
