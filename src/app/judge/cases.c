/* `cases`: writes test data in a judge's layout. */
#include "app/commands/command.h"
#include "app/io/process.h"
#include "app/judge/generate.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

/* ---- Which queries lead the tests ---- */

enum {
    FEWEST_BY_DEFAULT = 20,
    MOST_TESTS = 100000,
    ANSWERS_PER_ZERO = 5, /* at least 80% are not 0 */
    DRAWS_FOR_NEW = 20,
    MOST_KEPT_DISTINCT = 2000 /* since each is compared with all before it */
};

typedef struct {
    const bwi_request *request;
    bw_context *context;
    judge_space space;
    judge_queries wanted; /* the most needed first */
    size_t needed;        /* of those, for the largest size, the mistakes and the edges */
    uint64_t tests, zeros_left;
    judge_queries leads; /* those chosen: the first query of each test */
    bwi_string path;
    int save_code; /* of the latest file, whose failure has been reported already */
} data_set;

static void data_set_clear(data_set *data)
{
    judge_queries_clear(&data->wanted);
    judge_queries_clear(&data->leads);
    bwi_string_clear(&data->path);
    judge_space_close(&data->space);
}

static bw_status settle_number_of_tests(data_set *data, const bwi_request *request)
{
    uint64_t zeros = 0;
    for (size_t i = 0; i < data->needed; i++) {
        BWI_TRY(judge_ask(&data->space, data->wanted.items[i]));
        zeros += data->space.is_zero ? 1 : 0;
    }
    const uint64_t enough = FLINT_MAX(data->needed, ANSWERS_PER_ZERO * zeros);
    data->tests =
        request->given[BWI_OPTION_TESTS] ? request->tests : FLINT_MAX(enough, FEWEST_BY_DEFAULT);
    /* The other queries of an input add at most one zero in 16, and none before the 16th. */
    const uint64_t queries = request->given[BWI_OPTION_QUERIES] ? request->queries : 1;
    data->zeros_left =
        queries >= ANSWERS_PER_ZERO ? data->tests : data->tests * queries / ANSWERS_PER_ZERO;
    if (data->needed > data->tests || zeros > data->zeros_left)
        cli_note("%" PRIu64 " tests cannot cover every edge and known mistake; %" PRIu64 " can",
                 data->tests, enough);
    return BW_OK;
}

/* Whether the latest answer may stand in the data. If so, and it is 0, it is counted. */
static bool admit_answer(data_set *data)
{
    if (data->space.is_zero && data->zeros_left == 0)
        return false;
    data->zeros_left -= data->space.is_zero ? 1 : 0;
    return true;
}

/* Repeats a query only where the limits leave few, or the tests are very many. */
static bw_status add_random(data_set *data)
{
    judge_query query;
    uint32_t draws = 0;
    do
        BWI_TRY(judge_draw(&query, &data->space, false));
    while (++draws < DRAWS_FOR_NEW && data->leads.count < MOST_KEPT_DISTINCT &&
           judge_queries_hold(&data->leads, query));
    if (!admit_answer(data))
        cli_note("nearly every answer within these limits is 0, so over 20%% of the data's are");
    judge_queries_add(&data->leads, query);
    return BW_OK;
}

/* As many as --tests asks for, or by default as many as it takes. Notes what could not be met. */
static bw_status choose(data_set *data, bw_context *context)
{
    const bwi_request *request = data->request;
    if (request->given[BWI_OPTION_TESTS] && request->tests > MOST_TESTS)
        return BWI_FAIL(context, BW_LIMIT, "--tests is past the limit of %d", MOST_TESTS);
    BWI_TRY(judge_add_by_need(&data->wanted, &data->needed, &data->space));
    BWI_TRY(settle_number_of_tests(data, request));
    for (size_t i = 0; i < data->wanted.count; i++) {
        /* What is not needed leaves room for random tests. */
        if (data->leads.count >= (i < data->needed ? data->tests : data->tests * 3 / 4))
            break;
        BWI_TRY(judge_ask(&data->space, data->wanted.items[i]));
        if (admit_answer(data))
            judge_queries_add(&data->leads, data->wanted.items[i]);
    }
    while (data->leads.count < data->tests) {
        BWI_TRY(bwi_progress(context, "choosing", (double)data->leads.count / (double)data->tests));
        BWI_TRY(add_random(data));
    }
    return BW_OK;
}

/* ---- The files ---- */

enum { FOLDER_MODE = 0777, LEAST_NAME_DIGITS = 2 };

/* Names of one width, so that their order is the tests'. The first ICPC test is the sample. */
static const char *path_of(data_set *data, size_t test, bool is_answer)
{
    const bool is_icpc = data->request->layout == BWI_LAYOUT_ICPC;
    const char *icpc_folder = test == 0 ? "data/sample/" : "data/secret/";
    const char *answer_suffix = is_icpc ? "ans" : "out";
    const int digits = snprintf(NULL, 0, "%zu", data->leads.count);
    bwi_string_reset(&data->path);
    bwi_string_printf(&data->path, "%s/%s%0*zu.%s", data->request->text[BWI_OPTION_OUT],
                      is_icpc ? icpc_folder : "", FLINT_MAX(digits, LEAST_NAME_DIGITS), test + 1,
                      is_answer ? answer_suffix : "in");
    return data->path.text;
}

static bw_status refuse_to_overwrite(const data_set *data, const char *path)
{
    struct stat status;
    if (data->request->given[BWI_OPTION_OVERWRITE] || path == NULL || lstat(path, &status) != 0)
        return BW_OK;
    return BWI_FAIL(data->context, BW_INVALID,
                    "%s already exists, so nothing was written; --overwrite replaces it",
                    bwi_show_name(path).text);
}

/* Makes the folders above it too. */
static bw_status write_file(data_set *data, const char *path, mode_t mode, const char *text)
{
    BWI_SCOPED(bwi_string_clear) bwi_string folder = {0};
    for (const char *at = path; *at != '\0'; at++) {
        if (*at == '/' && at > path && mkdir(folder.text, FOLDER_MODE) != 0 && errno != EEXIST) {
            const char *cause = strerror(errno);
            return BWI_FAIL(data->context, BW_SYSTEM, "cannot make %s: %s",
                            bwi_show_name(folder.text).text, cause);
        }
        bwi_string_add_bytes(&folder, at, 1);
    }
    data->save_code = cli_output_save(path, mode, text);
    return data->save_code == CLI_DONE ? BW_OK : BW_SYSTEM;
}

static bw_status write_test(data_set *data, size_t test)
{
    BWI_TRY(bwi_progress(data->context, "writing", (double)test / (double)data->leads.count));
    BWI_SCOPED(judge_queries_clear) judge_queries queries = {0};
    BWI_SCOPED(bwi_string_clear) bwi_string input = {0};
    BWI_SCOPED(bwi_string_clear) bwi_string answers = {0};
    BWI_TRY(judge_fill_input(&queries, &data->space, data->leads.items[test]));
    BWI_TRY(judge_write_test(&input, &answers, &data->space, &queries));
    BWI_TRY(write_file(data, path_of(data, test, true), CLI_DATA_MODE, answers.text));
    return write_file(data, path_of(data, test, false), CLI_DATA_MODE, input.text);
}

static bool is_own_name(data_set *data, const char *name)
{
    const uint64_t number = strtoull(name, NULL, 10);
    return number >= 1 && number <= data->leads.count &&
           (strcmp(name, strrchr(path_of(data, number - 1, false), '/') + 1) == 0 ||
            strcmp(name, strrchr(path_of(data, number - 1, true), '/') + 1) == 0);
}

/* A judge would take tests left from an earlier run, and some stop at any other file. */
static void note_other_files(data_set *data)
{
    BWI_SCOPED(bwi_string_clear) bwi_string folder = {0};
    const char *last = path_of(data, data->leads.count - 1, false);
    bwi_string_printf(&folder, "%.*s", (int)(strrchr(last, '/') - last), last);
    DIR *listing = opendir(folder.text);
    const struct dirent *entry = listing == NULL ? NULL : readdir(listing);
    while (entry != NULL && (entry->d_name[0] == '.' || is_own_name(data, entry->d_name)))
        entry = readdir(listing);
    if (entry != NULL)
        cli_note("%s holds other files, such as %s; a judge may take them for tests",
                 bwi_show_name(folder.text).text, bwi_show_name(entry->d_name).text);
    if (listing != NULL)
        (void)closedir(listing);
}

/* ---- The script of --checker ---- */

/* A judge runs its checker from a folder of its own. */
static void add_absolute(bwi_string *script, const char *prefix, const char *path)
{
    char *absolute = realpath(path, NULL);
    BWI_SCOPED(bwi_string_clear) bwi_string word = {0};
    bwi_string_printf(&word, "%s%s", prefix, absolute != NULL ? absolute : path);
    cli_add_shell_word(script, word.text);
    free(absolute);
}

static void add_options(bwi_string *script, const bwi_request *request)
{
    for (size_t i = 0; i < request->argument_count; i++) {
        const bwi_argument *argument = &request->arguments[i];
        const bwi_option_info *option = &BWI_OPTIONS[argument->option];
        if (!bwi_option_shapes_answer(argument->option))
            continue;
        cli_add_shell_word(script, option->name);
        if (option->kind == BWI_TAKES_FILE)
            add_absolute(script, "", argument->value);
        else if (argument->value != NULL && argument->value[0] == '@')
            add_absolute(script, "@", argument->value + 1);
        else if (argument->value != NULL)
            cli_add_shell_word(script, argument->value);
    }
}

static bw_status write_checker(data_set *data, const char *path)
{
    BWI_SCOPED(bwi_string_clear) bwi_string script = {0};
    bwi_string_printf(&script,
                      "#!/bin/sh\n"
                      "# A testlib checker; or, when its third argument is a folder, an ICPC "
                      "output validator.\n"
                      "role=checker\n"
                      "[ -d \"${3-}\" ] && role=validator\n"
                      "for program in \"${BOARDWALK-}\"");
    char *self = realpath("/proc/self/exe", NULL);
    if (self != NULL)
        cli_add_shell_word(&script, self);
    free(self);
    bwi_string_printf(&script,
                      " \"$(command -v boardwalk)\"; do\n"
                      "    [ -x \"$program\" ] && exec \"$program\" \"$role\" %s",
                      BWI_COMMANDS[data->request->problem].name);
    add_options(&script, data->request);
    bwi_string_printf(&script, " \"$@\"\n"
                               "done\n"
                               "echo 'FAIL boardwalk is not on the PATH; set BOARDWALK to it' >&2\n"
                               "exit 3\n");
    return write_file(data, path, CLI_SCRIPT_MODE, script.text);
}

/* ---- The command ---- */

static bw_status write_data(data_set *data)
{
    const char *const *text = data->request->text;
    BWI_TRY(judge_space_open(&data->space, data->request, data->context));
    BWI_TRY(choose(data, data->context));
    BWI_TRY(refuse_to_overwrite(data, text[BWI_OPTION_CHECKER]));
    for (size_t file = 0; file < 2 * data->leads.count; file++)
        BWI_TRY(refuse_to_overwrite(data, path_of(data, file / 2, file % 2 == 1)));
    for (size_t test = 0; test < data->leads.count; test++)
        BWI_TRY(write_test(data, test));
    return text[BWI_OPTION_CHECKER] == NULL ? BW_OK : write_checker(data, text[BWI_OPTION_CHECKER]);
}

int judge_cases(const cli_run *run)
{
    BWI_SCOPED(data_set_clear) data_set data = {run->request, .context = run->context};
    const bw_status status = write_data(&data);
    if (status != BW_OK)
        return data.save_code != CLI_DONE ? data.save_code : cli_check(status, run->context);
    note_other_files(&data);
    (void)fprintf(run->output->stream, "%zu test%s in %s\n", data.leads.count,
                  bwi_plural(data.leads.count),
                  bwi_show_name(run->request->text[BWI_OPTION_OUT]).text);
    return CLI_DONE;
}
