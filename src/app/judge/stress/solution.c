#include "app/judge/stress/solution.h"

#include "app/io/report.h"

#include <unistd.h>

static const double DEFAULT_TIMEOUT = 2;

enum { LONGEST_REPLAYED = 2000 };

bw_status judge_solution_open(judge_solution *solution, const bwi_request *request,
                              bw_context *context)
{
    *solution = (judge_solution){.program = request->program,
                                 .seconds = request->given[BWI_OPTION_TIMEOUT] ? request->timeout
                                                                               : DEFAULT_TIMEOUT};
    if (request->word_count > 0)
        BWI_TRY(judge_build(solution, request->words[0], context));
    return request->given[BWI_OPTION_FILES]
               ? judge_use_files(solution, request->text[BWI_OPTION_FILES], context)
               : BW_OK;
}

void judge_solution_close(judge_solution *solution)
{
    judge_restore_files(solution);
    judge_remove_build();
    bwi_string_clear(&solution->source);
    bwi_string_clear(&solution->text);
    bwi_string_clear(&solution->by_hand[0]);
    bwi_string_clear(&solution->by_hand[1]);
    bwi_string_clear(&solution->words);
}

bw_status judge_solution_run(cli_process_result *outcome, const judge_solution *solution,
                             const bwi_string *input, size_t most_output, bw_context *context)
{
    const cli_process_limits limits = {solution->program, solution->seconds, most_output};
    return (solution->files != NULL ? judge_run_with_files : cli_process_run)(outcome, &limits,
                                                                              input, context);
}

/* ---- Replaying ---- */

/* A word that a terminal must not be shown is spelled out for printf, so the line still runs. */
static void add_visible_word(bwi_string *line, const char *word)
{
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    bwi_escape(&text, BWI_FOR_TERMINAL, word, strlen(word), SIZE_MAX);
    if (strcmp(text.text, word) == 0) {
        cli_add_shell_word(line, word);
    } else {
        bwi_string_reset(&text);
        for (const unsigned char *c = (const unsigned char *)word; *c != '\0'; c++)
            bwi_string_printf(&text, *c < ' ' || *c > '~' || *c == '\\' ? "\\0%03o" : "%c", *c);
        bwi_string_printf(line, " \"$(printf %%b");
        cli_add_shell_word(line, text.text);
        bwi_string_printf(line, ")\"");
    }
}

static bool add_saved(bwi_string *line, const bwi_string *input)
{
    BWI_SCOPED(bwi_string_clear) bwi_string path = {0};
    judge_add_temporary_pattern(&path);
    const int descriptor = mkstemp(path.text);
    if (descriptor < 0)
        return false;
    const int error = cli_write_all(descriptor, input->text, input->length);
    if (close(descriptor) != 0 || error != 0) {
        (void)unlink(path.text);
        return false;
    }
    bwi_string_add(line, "cat");
    add_visible_word(line, path.text);
    return true;
}

static void add_input(bwi_string *line, const bwi_string *input)
{
    if (input->length > LONGEST_REPLAYED && add_saved(line, input))
        return;
    bwi_span rest = bwi_string_span(input);
    /* Some shells' echo reads a backslash, which may be a letter of a map. */
    const bool is_one_line = bwi_span_find(rest, "\n") + 1 == rest.end && !bwi_span_has(rest, '\\');
    bwi_string_add(line, is_one_line ? "echo" : "printf '%s\\n'");
    while (!bwi_span_is_empty(rest))
        cli_add_quoted_word(line, bwi_span_take_line(&rest));
}

static void add_file(bwi_string *line, const char *name, const char *suffix)
{
    BWI_SCOPED(bwi_string_clear) bwi_string path = {0};
    bwi_string_printf(&path, "%s%s%s", *name == '-' ? "./" : "", name, suffix);
    add_visible_word(line, path.text);
}

void judge_add_replay(bwi_string *line, const judge_solution *solution, const bwi_string *input)
{
    const char *files = solution->files;
    if (solution->by_hand[0].length > 0)
        bwi_string_printf(line, "%s && ", solution->by_hand[0].text);
    /* It stops short of replacing an input file of the user's. */
    bwi_string_add(line, files != NULL ? "(set -C; " : "");
    add_input(line, input);
    bwi_string_add(line, files != NULL ? " >" : " |");
    if (files != NULL) {
        add_file(line, files, ".in");
        bwi_string_add(line, ") &&");
    }
    if (solution->source.length > 0)
        bwi_string_printf(line, " %s", solution->by_hand[1].text);
    for (const char *const *word = solution->program; solution->source.length == 0 && *word != NULL;
         word++)
        add_visible_word(line, *word);
    if (files != NULL) {
        bwi_string_add(line, " && cat");
        add_file(line, files, ".out");
    }
}
