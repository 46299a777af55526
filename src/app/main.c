#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/commands/command.h"
#include "app/commands/help.h"
#include "app/io/clock.h"
#include "app/io/signals.h"
#include "base/cost.h"
#include "os/resources.h"

#include <flint/flint.h>

/* ---- Setting up the process ---- */

/* Several threads may come here at once, and one speaks. */
static _Noreturn void give_up(int code, const char *message)
{
    static atomic_flag ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&ending))
        (void)pause();
    cli_run_cleanups();
    _exit(cli_error(code, "%s", message));
}

static void *or_give_up(void *block)
{
    if (block == NULL)
        give_up(CLI_LIMIT, "out of memory");
    return block;
}

/* No request is for zero bytes, so that NULL always means failure. */
static void *allocate(size_t size)
{
    return or_give_up(malloc(size == 0 ? 1 : size));
}

static void *allocate_zeros(size_t count, size_t size)
{
    return or_give_up(count == 0 || size == 0 ? calloc(1, 1) : calloc(count, size));
}

static void *reallocate(void *block, size_t size)
{
    return or_give_up(realloc(block, size == 0 ? 1 : size));
}

static void *reallocate_for_gmp(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    return reallocate(block, size);
}

__attribute__((noreturn)) static void on_flint_abort(void)
{
    give_up(CLI_SYSTEM, "FLINT stopped on an error; this is a bug in boardwalk");
}

/* A closed standard descriptor would go to the next file opened. Filled with one that is open the
 * wrong way round, it still fails when used. */
static void guard_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static void prepare_process(void)
{
    guard_standard_descriptors();
    cli_catch_signals();
    bwi_os_share_one_heap_if_confined();
    mp_set_memory_functions(allocate, reallocate_for_gmp, NULL);
    __flint_set_memory_functions(allocate, allocate_zeros, reallocate, free);
    flint_set_abort(on_flint_abort);
}

/* ---- Running a command ---- */

static const cli_command_fn COMMANDS[BWI_COMMAND_COUNT] = {
    [BWI_COMMAND_KNIGHT] = cli_count,
    [BWI_COMMAND_PAWN] = cli_count,
    [BWI_COMMAND_WALK] = cli_count,
    [BWI_COMMAND_PATHS] = cli_count,
    [BWI_COMMAND_TERM] = cli_count,
    [BWI_COMMAND_RECURRENCE] = cli_study,
    [BWI_COMMAND_GROWTH] = cli_study,
    [BWI_COMMAND_PERIOD] = cli_study,
    [BWI_COMMAND_SOLVE] = judge_solve,
    [BWI_COMMAND_PROBLEMS] = judge_problems,
    [BWI_COMMAND_VALIDATE_INPUT] = judge_validate_input,
    [BWI_COMMAND_VERIFY] = judge_verify,
    [BWI_COMMAND_STRESS] = judge_stress,
    [BWI_COMMAND_CASES] = judge_cases,
    [BWI_COMMAND_CHECKER] = judge_checker,
    [BWI_COMMAND_VALIDATOR] = judge_validator};

static int print_help_or_version(const cli_run *run)
{
    if (run->request->given[BWI_OPTION_HELP])
        cli_write_help(run->output->stream, run->request->command);
    else
        (void)fprintf(run->output->stream, "boardwalk %s\nGMP %s, FLINT %s, %s kernel\n",
                      bw_version(), bw_gmp_version(), bw_flint_version(), bw_kernel_name());
    return CLI_DONE;
}

static void report_time(double start_time)
{
    cli_progress_wipe();
    (void)fprintf(stderr, "boardwalk: time: %.3f s elapsed, %.3f s of CPU, %s of memory at most\n",
                  cli_now() - start_time, bwi_read_clock(CLOCK_PROCESS_CPUTIME_ID),
                  bwi_bytes_text((double)bwi_os_peak_memory()).text);
}

static int run_with_output(cli_command_fn command, const cli_run *run, const char *path)
{
    int code = cli_output_open(run->output, path, CLI_DATA_MODE);
    if (code != CLI_DONE)
        return code;
    code = command(run);
    cli_progress_wipe();
    const bool has_result = code == CLI_DONE || code == CLI_WRONG;
    const int closing = cli_output_close(run->output, has_result);
    if (has_result)
        cli_note_conventions(bw_context_take_notes(run->context));
    return closing == CLI_DONE ? code : closing;
}

/* A judge reads standard error for the verdict, so nothing else may stand there. */
static bool answers_to_judge(bwi_command command)
{
    return command == BWI_COMMAND_CHECKER || command == BWI_COMMAND_VALIDATOR;
}

static int run_request(const cli_run *run, double start_time)
{
    const bwi_request *request = run->request;
    const bool *given = request->given;
    if (given[BWI_OPTION_HELP] || given[BWI_OPTION_VERSION])
        return run_with_output(print_help_or_version, run, NULL);
    const bool silent = given[BWI_OPTION_QUIET] || answers_to_judge(request->command);
    if (silent)
        cli_report_as(CLI_QUIETLY);
    if (given[BWI_OPTION_PROGRESS] || !(silent || given[BWI_OPTION_NO_PROGRESS]))
        cli_progress_start(run->context, given[BWI_OPTION_PROGRESS]);
    /* An explanation must not replace the result of an earlier run. */
    const char *path = given[BWI_OPTION_EXPLAIN] ? NULL : request->text[BWI_OPTION_OUTPUT];
    const int code = run_with_output(COMMANDS[request->command], run, path);
    if (given[BWI_OPTION_TIME])
        report_time(start_time);
    return code;
}

/* Notes on the arguments come while they are parsed, before it is known who is listening. */
static void note_on_arguments(void *data, const char *text)
{
    const bwi_request *request = data;
    if (!answers_to_judge(request->command))
        cli_note("%s", text);
}

int main(int argc, char **argv)
{
    const double start_time = cli_now();
    prepare_process();
    if (argc < 2) {
        cli_write_help(stderr, BWI_COMMAND_NONE);
        return CLI_USAGE;
    }
    const char *const *arguments = (const char *const *)argv + 1;
    /* Memory may run out before the parser has said which command this is. */
    if (strcmp(arguments[0], BWI_COMMANDS[BWI_COMMAND_CHECKER].name) == 0)
        cli_report_as(CLI_AS_CHECKER);
    bw_context *context = bw_context_new();
    bwi_request request;
    const bwi_notes notes = {.take = note_on_arguments, .data = &request};
    const bw_status status =
        bwi_request_parse(&request, (size_t)argc - 1, arguments, notes, context);
    if (request.command == BWI_COMMAND_CHECKER)
        cli_report_as(CLI_AS_CHECKER);
    cli_output output;
    const cli_run run = {&request, context, &output, arguments};
    const int code = status == BW_OK ? run_request(&run, start_time) : cli_check(status, context);
    bwi_request_clear(&request);
    bw_context_free(context);
    bw_thread_cleanup();
    return code;
}
