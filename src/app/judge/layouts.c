/* Where each judge looks for each file, and the writing of them all. */
#include "app/judge/parts.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

/* ---- The layouts ---- */

static void add_icpc_settings(bwi_string *text, const judge_material *material)
{
    bwi_string_add(text, "name: ");
    judge_add_quoted_title(text, material);
    bwi_string_add(text, "\nvalidation: custom\n");
}

/* A folder is a program only if it has this. */
static void add_build(bwi_string *text, const judge_material *material)
{
    (void)material;
    bwi_string_add(text, "#!/bin/sh\n# There is nothing to build: run is a script.\n");
}

static void add_hydro_settings(bwi_string *text, const judge_material *material)
{
    bwi_string_add(text, "title: ");
    judge_add_quoted_title(text, material);
    bwi_string_add(text, "\n");
}

/* The checker's extension names its language. Its sandbox gets only the files that are listed. */
static void add_hydro_judging(bwi_string *text, const judge_material *material)
{
    bwi_string_add(text, "checker_type: testlib\nchecker: check.bash\njudge_extra_files:\n");
    for (size_t i = 0; i < material->copies.count; i++)
        bwi_string_printf(text, "  - %s\n", material->copies.items[i].path.text);
}

static const struct {
    const char *sample_folder, *folder, *answer_suffix;
} TEST_PLACES[] = {[BWI_LAYOUT_FLAT] = {"", "", "out"},
                   [BWI_LAYOUT_ICPC] = {"data/sample/", "data/secret/", "ans"},
                   [BWI_LAYOUT_HYDRO] = {"testdata/", "testdata/", "out"}};

/* A judge takes each program's folder away by itself, so each has its own copies. */
typedef enum { TEXT, SCRIPT, SCRIPT_WITH_COPIES } part_kind;

static const struct {
    bwi_data_layout layout;
    part_kind kind;
    const char *path;
    judge_part_fn *add;
} PARTS[] = {
    {BWI_LAYOUT_ICPC, TEXT, "problem.yaml", add_icpc_settings},
    {BWI_LAYOUT_ICPC, TEXT, "problem_statement/problem.en.tex", judge_add_latex_statement},
    {BWI_LAYOUT_ICPC, TEXT, "problem.txt", judge_add_plain_statement}, /* DOMjudge reads no LaTeX */
    {BWI_LAYOUT_ICPC, SCRIPT, "input_validators/boardwalk/build", add_build},
    {BWI_LAYOUT_ICPC, SCRIPT_WITH_COPIES, "input_validators/boardwalk/run",
     judge_add_input_validator},
    {BWI_LAYOUT_ICPC, SCRIPT, "output_validators/boardwalk/build", add_build},
    {BWI_LAYOUT_ICPC, SCRIPT_WITH_COPIES, "output_validators/boardwalk/run",
     judge_add_output_validator},
    {BWI_LAYOUT_ICPC, SCRIPT, "submissions/accepted/boardwalk/build", add_build},
    {BWI_LAYOUT_ICPC, SCRIPT_WITH_COPIES, "submissions/accepted/boardwalk/run", judge_add_solution},
    {BWI_LAYOUT_HYDRO, TEXT, "problem.yaml", add_hydro_settings},
    {BWI_LAYOUT_HYDRO, TEXT, "problem.md", judge_add_markdown_statement},
    {BWI_LAYOUT_HYDRO, TEXT, "testdata/config.yaml", add_hydro_judging},
    {BWI_LAYOUT_HYDRO, SCRIPT_WITH_COPIES, "testdata/check.bash", judge_add_checker}};

/* ---- What is to be written ---- */

enum { FOLDER_MODE = 0777, LEAST_NAME_DIGITS = 2 };

typedef struct {
    const judge_package *package;
    const bwi_request *request;
    bw_context *context;
    judge_material material;
    judge_files parts; /* all but the tests, which are made one at a time */
    bwi_string path;
    int save_code; /* of the latest file, whose failure has been reported already */
} writer;

static void writer_clear(writer *out)
{
    bwi_string_clear(&out->material.sample_input);
    bwi_string_clear(&out->material.sample_output);
    judge_files_clear(&out->material.copies);
    judge_files_clear(&out->parts);
    bwi_string_clear(&out->path);
}

/* Names of one width, so that their order is the tests'. */
static const char *path_of(writer *out, size_t test, bool is_answer)
{
    const bwi_data_layout layout = out->request->layout;
    const int digits = snprintf(NULL, 0, "%zu", out->package->tests);
    bwi_string_reset(&out->path);
    bwi_string_printf(&out->path, "%s/%s%0*zu.%s", out->request->text[BWI_OPTION_OUT],
                      test == 0 ? TEST_PLACES[layout].sample_folder : TEST_PLACES[layout].folder,
                      FLINT_MAX(digits, LEAST_NAME_DIGITS), test + 1,
                      is_answer ? TEST_PLACES[layout].answer_suffix : "in");
    return out->path.text;
}

static void add_part(writer *out, size_t part)
{
    const char *root = out->request->text[BWI_OPTION_OUT], *path = PARTS[part].path;
    const part_kind kind = PARTS[part].kind;
    judge_file *file = judge_files_add(&out->parts, kind == TEXT ? CLI_DATA_MODE : CLI_SCRIPT_MODE);
    bwi_string_printf(&file->path, "%s/%s", root, path);
    PARTS[part].add(&file->text, &out->material);
    for (size_t i = 0; kind == SCRIPT_WITH_COPIES && i < out->material.copies.count; i++) {
        const judge_file *copy = &out->material.copies.items[i];
        file = judge_files_add(&out->parts, copy->mode);
        bwi_string_printf(&file->path, "%s/%.*s/%s", root, (int)(strrchr(path, '/') - path), path,
                          copy->path.text);
        bwi_string_add(&file->text, copy->text.text);
    }
}

static bw_status add_parts(writer *out)
{
    const bwi_request *request = out->request;
    const char *obstacle = judge_script_obstacle(request);
    if (request->layout != BWI_LAYOUT_FLAT && obstacle != NULL) {
        cli_note("the package gets only its tests, since %s", obstacle);
    } else if (request->layout != BWI_LAYOUT_FLAT) {
        BWI_TRY(judge_make_copies(&out->material, out->context));
        for (size_t part = 0; part < BWI_LENGTH(PARTS); part++)
            if (PARTS[part].layout == request->layout)
                add_part(out, part);
    }
    if (request->given[BWI_OPTION_CHECKER]) {
        judge_file *file = judge_files_add(&out->parts, CLI_SCRIPT_MODE);
        bwi_string_add(&file->path, request->text[BWI_OPTION_CHECKER]);
        judge_add_lone_checker(&file->text, &out->material);
    }
    return BW_OK;
}

/* ---- Writing ---- */

/* Even --overwrite spares the files that state the question. */
static bw_status check_target(const writer *out, const char *path)
{
    const bwi_request *request = out->request;
    struct stat status;
    if (lstat(path, &status) != 0)
        return BW_OK;
    if (!request->given[BWI_OPTION_OVERWRITE])
        return BWI_FAIL(out->context, BW_INVALID,
                        "%s already exists, so nothing was written; --overwrite replaces it",
                        bwi_show_name(path).text);
    for (size_t i = 0; i < request->argument_count; i++) {
        const char *source = judge_file_named(request->arguments[i]);
        if (source != NULL)
            BWI_TRY(bwi_check_not_output(source, path, out->context));
    }
    return request->file->is_bundled
               ? BW_OK
               : bwi_check_not_output(request->file->name, path, out->context);
}

/* Makes the folders above it too. */
static bw_status write_file(writer *out, const char *path, mode_t mode, const bwi_string *text)
{
    BWI_SCOPED(bwi_string_clear) bwi_string folder = {0};
    for (const char *at = path; *at != '\0'; at++) {
        if (*at == '/' && at > path && mkdir(folder.text, FOLDER_MODE) != 0 && errno != EEXIST)
            return bwi_fail_to("make", folder.text, out->context);
        bwi_string_add_bytes(&folder, at, 1);
    }
    out->save_code = cli_output_save(path, mode, bwi_string_span(text).start);
    return out->save_code == CLI_DONE ? BW_OK : BW_SYSTEM;
}

static bw_status write_test(writer *out, size_t test, const bwi_string *input,
                            const bwi_string *output)
{
    BWI_TRY(write_file(out, path_of(out, test, true), CLI_DATA_MODE, output));
    return write_file(out, path_of(out, test, false), CLI_DATA_MODE, input);
}

static bw_status write_tests(writer *out)
{
    const judge_package *package = out->package;
    BWI_TRY(write_test(out, 0, &out->material.sample_input, &out->material.sample_output));
    BWI_SCOPED(bwi_string_clear) bwi_string input = {0};
    BWI_SCOPED(bwi_string_clear) bwi_string output = {0};
    for (size_t test = 1; test < package->tests; test++) {
        BWI_TRY(bwi_progress(out->context, "writing", (double)test / (double)package->tests));
        BWI_TRY(package->make_test(&input, &output, package->data, test));
        BWI_TRY(write_test(out, test, &input, &output));
    }
    return BW_OK;
}

static bw_status write_all(writer *out)
{
    const judge_package *package = out->package;
    judge_material *material = &out->material;
    BWI_TRY(
        package->make_test(&material->sample_input, &material->sample_output, package->data, 0));
    BWI_TRY(add_parts(out));
    for (size_t i = 0; i < out->parts.count; i++)
        BWI_TRY(check_target(out, out->parts.items[i].path.text));
    for (size_t file = 0; file < 2 * package->tests; file++)
        BWI_TRY(check_target(out, path_of(out, file / 2, file % 2 == 1)));
    BWI_TRY(write_tests(out));
    for (size_t i = 0; i < out->parts.count; i++) {
        const judge_file *part = &out->parts.items[i];
        BWI_TRY(write_file(out, part->path.text, part->mode, &part->text));
    }
    return BW_OK;
}

static bool is_own_file(writer *out, const char *folder, const char *name)
{
    BWI_SCOPED(bwi_string_clear) bwi_string path = {0};
    bwi_string_printf(&path, "%s/%s", folder, name);
    /* The script of --checker comes last, and has no place among the tests. */
    const size_t parts = out->parts.count - (out->request->given[BWI_OPTION_CHECKER] ? 1 : 0);
    for (size_t i = 0; i < parts; i++)
        if (strcmp(path.text, out->parts.items[i].path.text) == 0)
            return true;
    const uint64_t number = strtoull(name, NULL, 10);
    return number >= 1 && number <= out->package->tests &&
           (strcmp(path.text, path_of(out, number - 1, false)) == 0 ||
            strcmp(path.text, path_of(out, number - 1, true)) == 0);
}

/* A judge would take tests left from an earlier run, and some stop at any other file. */
static void note_other_files(writer *out)
{
    BWI_SCOPED(bwi_string_clear) bwi_string folder = {0};
    const char *last = path_of(out, out->package->tests - 1, false);
    bwi_string_printf(&folder, "%.*s", (int)(strrchr(last, '/') - last), last);
    DIR *listing = opendir(folder.text);
    const struct dirent *entry = listing == NULL ? NULL : readdir(listing);
    while (entry != NULL &&
           (entry->d_name[0] == '.' || is_own_file(out, folder.text, entry->d_name)))
        entry = readdir(listing);
    if (entry != NULL)
        cli_note("%s holds other files, such as %s; a judge may take them for tests",
                 bwi_show_name(folder.text).text, bwi_show_name(entry->d_name).text);
    if (listing != NULL)
        (void)closedir(listing);
}

int judge_write_package(const judge_package *package, const cli_run *run)
{
    BWI_SCOPED(writer_clear)
    writer out = {package, run->request, run->context,
                  .material = {.problem = run->request->file, .request = run->request}};
    const bw_status status = write_all(&out);
    if (status != BW_OK)
        return out.save_code != CLI_DONE ? out.save_code : cli_check(status, run->context);
    note_other_files(&out);
    (void)fprintf(run->output->stream, "%zu test%s in %s\n", package->tests,
                  bwi_plural(package->tests),
                  bwi_show_name(run->request->text[BWI_OPTION_OUT]).text);
    return CLI_DONE;
}
