/* Solutions that read NAME.in and write NAME.out. The user's own files of those names wait in the
 * folder NAME.saved, which also keeps a second run from using the same names. */
#include "app/io/signals.h"
#include "app/judge/stress/solution.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { INPUT, OUTPUT, FILES, LONGEST_NAME = 200 };

/* A signal handler reads them. */
static char folder[NAME_MAX], paths[FILES][NAME_MAX], saved[FILES][2 * NAME_MAX];
static atomic_bool has_folder, is_ours[FILES];

static void restore(void)
{
    cli_process_abort();
    if (!atomic_exchange(&has_folder, false))
        return;
    for (size_t i = 0; i < FILES; i++) {
        if (atomic_exchange(&is_ours[i], false))
            (void)unlink(paths[i]);
        (void)rename(saved[i], paths[i]);
    }
    (void)rmdir(folder);
}

void judge_restore_files(judge_solution *solution)
{
    solution->files = NULL;
    restore();
}

bw_status judge_use_files(judge_solution *solution, const char *name, bw_context *context)
{
    const bwi_span whole = bwi_span_of(name);
    if (bwi_span_has(whole, '/') || bwi_span_length(whole) > LONGEST_NAME ||
        bwi_span_ends_with(whole, ".in") || bwi_span_ends_with(whole, ".out"))
        return BWI_FAIL(context, BW_INVALID,
                        "--files takes the short NAME of NAME.in and NAME.out, with no folder");
    snprintf(folder, sizeof folder, "%s.saved", name);
    cli_on_abrupt_end(restore);
    if (mkdir(folder, S_IRWXU) != 0)
        return errno != EEXIST ? bwi_fail_to("make", folder, context)
                               : BWI_FAIL(context, BW_INVALID,
                                          "%s exists: another run uses these files, or one was "
                                          "killed; move back what it holds, and remove it",
                                          bwi_show_name(folder).text);
    for (size_t i = 0; i < FILES; i++) {
        snprintf(paths[i], sizeof paths[i], "%s.%s", name, i == INPUT ? "in" : "out");
        snprintf(saved[i], sizeof saved[i], "%s/%s", folder, paths[i]);
    }
    atomic_store(&has_folder, true);
    solution->files = name;
    for (size_t i = 0; i < FILES; i++) {
        if (rename(paths[i], saved[i]) != 0 && errno != ENOENT)
            return bwi_fail_to("set aside", paths[i], context);
        atomic_store(&is_ours[i], true);
    }
    return BW_OK;
}

bw_status judge_run_with_files(cli_process_result *outcome, const cli_process_limits *limits,
                               const bwi_string *input, bw_context *context)
{
    (void)unlink(paths[OUTPUT]);
    (void)unlink(paths[INPUT]);
    FILE *file = fopen(paths[INPUT], "wx");
    const bool is_written =
        file != NULL && fwrite(input->text, 1, input->length, file) == input->length;
    if (file == NULL || fclose(file) != 0 || !is_written)
        return bwi_fail_to("write", paths[INPUT], context);
    BWI_TRY(cli_process_run(outcome, limits, &(bwi_string){0}, context));
    bwi_string_reset(&outcome->output);
    (void)judge_read_start(&outcome->output, paths[OUTPUT], limits->most_output);
    if (outcome->output.length > limits->most_output)
        outcome->end = CLI_OUTPUT_LIMIT;
    return BW_OK;
}

bool judge_read_start(bwi_string *text, const char *path, size_t most)
{
    enum { CHUNK = 1 << 14 };
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
    if (file == NULL)
        return false;
    char bytes[CHUNK];
    for (size_t length = CHUNK; length == CHUNK && text->length <= most;) {
        length = fread(bytes, 1, sizeof bytes, file);
        bwi_string_add_bytes(text, bytes, length);
    }
    (void)fclose(file);
    return true;
}
