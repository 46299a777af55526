/* Writes test data in a judge's layout. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/judge/commands.h"
#include "app/judge/generate.h"
#include "app/judge/selection.h"
#include "app/judge/wrapper.h"
#include "base/context.h"
#include "text/escape.h"

enum { FOLDER_MODE = 0777, LEAST_NAME_DIGITS = 2 };

typedef struct {
    const bwi_request *request;
    judge_space space;
    judge_queries leads, input;
    bwi_string path, text;
} data_set;

/* Names of one width, so that their order is the tests'. The first ICPC test is the sample. */
static const char *path_of(data_set *data, size_t test, bool is_answer)
{
    const bool is_icpc = data->request->layout == BWI_LAYOUT_ICPC;
    const char *icpc_folder = test == 0 ? "data/sample/" : "data/secret/";
    const char *answer_suffix = is_icpc ? "ans" : "out";
    const int digits = snprintf(NULL, 0, "%zu", data->leads.count);
    bwi_string_reset(&data->path);
    bwi_string_printf(&data->path, "%s/%s%0*zu.%s", data->request->text[BWI_OPTION_OUT],
                      is_icpc ? icpc_folder : "",
                      digits > LEAST_NAME_DIGITS ? digits : LEAST_NAME_DIGITS, test + 1,
                      is_answer ? answer_suffix : "in");
    return data->path.text;
}

static int refuse_to_overwrite(const char *path)
{
    struct stat status;
    if (path == NULL || lstat(path, &status) != 0)
        return CLI_DONE;
    return cli_error(CLI_USAGE,
                     "%s already exists, so nothing was written; --overwrite replaces it",
                     bwi_show_name(path).text);
}

static int check_room(data_set *data)
{
    if (data->request->given[BWI_OPTION_OVERWRITE])
        return CLI_DONE;
    int code = refuse_to_overwrite(data->request->text[BWI_OPTION_CHECKER]);
    for (size_t file = 0; code == CLI_DONE && file < 2 * data->leads.count; file++)
        code = refuse_to_overwrite(path_of(data, file / 2, file % 2 == 1));
    return code;
}

static int make_folders_above(bwi_string *path)
{
    int code = CLI_DONE;
    for (char *slash = strchr(path->text + 1, '/'); code == CLI_DONE && slash != NULL;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path->text, FOLDER_MODE) != 0 && errno != EEXIST) {
            const char *cause = strerror(errno);
            code =
                cli_error(CLI_SYSTEM, "cannot make %s: %s", bwi_show_name(path->text).text, cause);
        }
        *slash = '/';
    }
    return code;
}

static int write_file(data_set *data, size_t test, bool is_answer)
{
    cli_output *output = NULL;
    const char *path = path_of(data, test, is_answer);
    int code = make_folders_above(&data->path);
    if (code == CLI_DONE)
        code = cli_output_open(&output, path, CLI_DATA_MODE);
    if (code != CLI_DONE)
        return code;
    (void)fputs(data->text.text, cli_output_stream(output));
    return cli_output_close(output, true);
}

static bw_status make_answers(data_set *data, size_t test)
{
    judge_oracle *oracle = data->space.oracle;
    BWI_TRY(bwi_progress(oracle->context, "writing", (double)test / (double)data->leads.count));
    BWI_TRY(judge_fill_input(&data->input, &data->space, data->leads.items[test]));
    bwi_string_reset(&data->text);
    for (size_t i = 0; i < data->input.count; i++) {
        BWI_TRY(judge_oracle_ask(oracle, judge_row_of(&data->space, data->input.items[i])));
        bwi_string_add_bytes(&data->text, oracle->expected.text, oracle->expected.length);
        bwi_string_printf(&data->text, "\n");
    }
    return BW_OK;
}

static int write_test(data_set *data, size_t test)
{
    int code = cli_check(make_answers(data, test), data->space.oracle->context);
    if (code == CLI_DONE)
        code = write_file(data, test, true);
    if (code != CLI_DONE)
        return code;
    judge_write_input(&data->text, &data->space, &data->input);
    return write_file(data, test, false);
}

static int write_checker(data_set *data, const char *path)
{
    bwi_string_reset(&data->path);
    bwi_string_printf(&data->path, "%s", path);
    const int code = make_folders_above(&data->path);
    return code == CLI_DONE ? judge_write_wrapper(path, data->request) : code;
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
    bwi_string folder = {0};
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
    bwi_string_clear(&folder);
}

static int write_data(data_set *data, const cli_run *run)
{
    const char *const *text = data->request->text;
    if (text[BWI_OPTION_OUT][0] == '\0')
        return cli_error(CLI_USAGE, "--out needs the name of a folder");
    int code = cli_check(judge_select(&data->leads, &data->space), run->context);
    if (code == CLI_DONE)
        code = check_room(data);
    for (size_t test = 0; code == CLI_DONE && test < data->leads.count; test++)
        code = write_test(data, test);
    if (code == CLI_DONE && text[BWI_OPTION_CHECKER] != NULL)
        code = write_checker(data, text[BWI_OPTION_CHECKER]);
    if (code != CLI_DONE)
        return code;
    note_other_files(data);
    (void)fprintf(cli_output_stream(run->output), "%zu %s in %s\n", data->leads.count,
                  data->leads.count == 1 ? "test" : "tests",
                  bwi_show_name(text[BWI_OPTION_OUT]).text);
    return CLI_DONE;
}

int judge_cases(const cli_run *run)
{
    judge_oracle oracle;
    data_set data = {.request = run->request};
    int code = cli_check(judge_oracle_open(&oracle, run->request, run->context), run->context);
    if (code == CLI_DONE) {
        code = cli_check(judge_space_open(&data.space, &oracle), run->context);
        if (code == CLI_DONE)
            code = write_data(&data, run);
        judge_space_close(&data.space);
    }
    /* The tests block ends on purpose. */
    (void)bw_context_take_notes(run->context);
    judge_queries_clear(&data.leads);
    judge_queries_clear(&data.input);
    bwi_string_clear(&data.path);
    bwi_string_clear(&data.text);
    judge_oracle_close(&oracle);
    return code;
}
