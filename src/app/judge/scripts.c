/* The scripts by which a judge calls this program, and copies of the files that they name. */
#include "app/io/process.h"
#include "app/judge/parts.h"
#include "os/files.h"

#include <sys/stat.h>

/* ---- The copies ---- */

const char *judge_file_named(bwi_argument argument)
{
    if (!bwi_option_shapes_answer(argument.option) || argument.value == NULL)
        return NULL;
    if (BWI_OPTIONS[argument.option].kind == BWI_TAKES_FILE)
        return argument.value;
    return argument.value[0] == '@' ? argument.value + 1 : NULL;
}

const char *judge_script_obstacle(const bwi_request *request)
{
    if (request->given[BWI_OPTION_STRICT] && request->given[BWI_OPTION_QUERIES])
        return "under --strict a checker cannot read the count line of --queries";
    for (size_t i = 0; i < request->argument_count; i++) {
        const char *path = judge_file_named(request->arguments[i]);
        struct stat status;
        if (path != NULL &&
            (bwi_is_standard_stream(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode)))
            return "an option reads a stream, which cannot be read again for a copy";
    }
    return NULL;
}

/* As UTF-8, so that the scripts need no --encoding, which would apply to the tests too. */
static bw_status add_file(bwi_string *text, const char *path, const bwi_request *request,
                          bw_context *context)
{
    BWI_SCOPED(bwi_source_close) bwi_source source = {0};
    BWI_TRY(bwi_source_open(&source, path, &request->input, context));
    return bwi_source_read_all(text, &source, context);
}

/* The names are our own: judges restrict them, and take some for tests or for source code. */
bw_status judge_make_copies(judge_material *material, bw_context *context)
{
    const bwi_request *request = material->request;
    judge_file *copy = judge_files_add(&material->copies, CLI_DATA_MODE);
    bwi_string_add(&copy->path, "task.problem");
    bwi_string_append(&copy->text, bwi_string_span(&material->problem->text));
    for (size_t i = 0; i < request->argument_count; i++) {
        const char *path = judge_file_named(request->arguments[i]);
        if (path == NULL)
            continue;
        const char *option = BWI_OPTIONS[request->arguments[i].option].name + strlen("--");
        copy = judge_files_add(&material->copies, CLI_DATA_MODE);
        bwi_string_printf(&copy->path, "%s-%zu.data", option, material->copies.count - 1);
        BWI_TRY(add_file(&copy->text, path, request, context));
    }
    return BW_OK;
}

/* ---- The arguments ---- */

/* A judge runs a script from a folder of its own, so a relative path would not do. */
typedef enum { BY_FULL_PATH, BESIDE_SCRIPT, BY_BARE_NAME } file_naming;

static void add_full_path(bwi_string *script, const char *prefix, const char *path)
{
    char *absolute = realpath(path, NULL);
    BWI_SCOPED(bwi_string_clear) bwi_string word = {0};
    bwi_string_printf(&word, "%s%s", prefix, absolute != NULL ? absolute : path);
    cli_add_shell_word(script, word.text);
    free(absolute);
}

static void add_options(bwi_string *script, const judge_material *material, file_naming naming)
{
    size_t copy = 0;
    for (size_t i = 0; i < material->request->argument_count; i++) {
        const bwi_argument argument = material->request->arguments[i];
        if (!bwi_option_shapes_answer(argument.option))
            continue;
        cli_add_shell_word(script, BWI_OPTIONS[argument.option].name);
        const char *path = judge_file_named(argument), *prefix = path == argument.value ? "" : "@";
        if (path != NULL && naming == BY_FULL_PATH)
            add_full_path(script, prefix, path);
        else if (path != NULL)
            bwi_string_printf(script, " %s%s%s", prefix,
                              naming == BESIDE_SCRIPT ? "\"$here\"/" : "",
                              material->copies.items[++copy].path.text);
        else if (argument.value != NULL)
            cli_add_shell_word(script, argument.value);
    }
}

static void add_limits(bwi_string *script, const bwi_request *request)
{
    if (request->given[BWI_OPTION_MAX])
        bwi_string_printf(script, " --max %" PRIu64, request->max);
    if (request->given[BWI_OPTION_QUERIES])
        bwi_string_printf(script, " --queries %" PRIu64, request->queries);
}

void judge_add_variant(bwi_string *text, const judge_material *material)
{
    add_options(text, material, BY_BARE_NAME);
    add_limits(text, material->request);
}

/* ---- The scripts ---- */

/* Starts a script, and sets $program. `fallback`, if not NULL, is tried before the PATH. */
static void add_search(bwi_string *script, const char *purpose, const char *fallback)
{
    bwi_string_printf(script, "#!/bin/sh\n# %s\nfor program in \"${BOARDWALK-}\"", purpose);
    if (fallback != NULL)
        cli_add_shell_word(script, fallback);
    bwi_string_add(script, " \"$(command -v boardwalk)\"; do\n"
                           "    [ -x \"$program\" ] && break\n"
                           "done\n"
                           "if [ ! -x \"$program\" ]; then\n"
                           "    echo 'FAIL boardwalk is not on the PATH; set BOARDWALK to it' >&2\n"
                           "    exit 3\n"
                           "fi\n");
}

/* Leaves the last line open for more arguments. */
static void add_call(bwi_string *script, const judge_material *material, const char *command,
                     const char *purpose)
{
    add_search(script, purpose, NULL);
    /* A sandbox may lack dirname. */
    bwi_string_add(script, "case $0 in\n*/*) here=${0%/*} ;;\n*) here=. ;;\nesac\n");
    bwi_string_printf(script, "\"$program\" %s \"$here\"/%s", command,
                      material->copies.items[0].path.text);
    add_options(script, material, BESIDE_SCRIPT);
}

void judge_add_checker(bwi_string *text, const judge_material *material)
{
    add_call(text, material, "checker", "A testlib checker.");
    bwi_string_add(text, " \"$@\"\n");
}

void judge_add_output_validator(bwi_string *text, const judge_material *material)
{
    add_call(text, material, "validator", "An ICPC output validator.");
    bwi_string_add(text, " \"$@\"\n");
}

void judge_add_input_validator(bwi_string *text, const judge_material *material)
{
    add_call(text, material, "validate-input", "An ICPC input validator.");
    add_limits(text, material->request);
    bwi_string_add(text, "\ncase $? in\n0) exit 42 ;;\n1) exit 43 ;;\n*) exit 3 ;;\nesac\n");
}

void judge_add_solution(bwi_string *text, const judge_material *material)
{
    add_call(text, material, "solve", "An accepted solution.");
    bwi_string_add(text, "\n");
}

void judge_add_lone_checker(bwi_string *text, const judge_material *material)
{
    char *self = bwi_os_program_path();
    add_search(
        text,
        "A testlib checker; or, when its third argument is a folder, an ICPC output validator.",
        self);
    free(self);
    bwi_string_add(text, "role=checker\n"
                         "[ -d \"${3-}\" ] && role=validator\n"
                         "exec \"$program\" \"$role\"");
    if (!material->problem->is_bundled)
        add_full_path(text, "", material->problem->name);
    else
        cli_add_shell_word(text, material->problem->name);
    add_options(text, material, BY_FULL_PATH);
    bwi_string_add(text, " \"$@\"\n");
}
