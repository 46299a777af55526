#include "app/judge/wrapper.h"

#include <stdlib.h>

#include "app/io/output.h"
#include "app/io/report.h"
#include "app/judge/compose.h"

/* A judge runs its checker from a folder of its own. */
static void add_absolute(bwi_string *script, const char *prefix, const char *path)
{
    char *absolute = realpath(path, NULL);
    bwi_string word = {0};
    bwi_string_printf(&word, "%s%s", prefix, absolute != NULL ? absolute : path);
    judge_append_shell_word(script, word.text);
    bwi_string_clear(&word);
    free(absolute);
}

static void add_options(bwi_string *script, const bwi_request *request)
{
    for (size_t i = 0; i < request->argument_count; i++) {
        const bwi_argument *argument = &request->arguments[i];
        const bwi_option_info *option = &BWI_OPTIONS[argument->option];
        if (!bwi_option_shapes_answer(argument->option))
            continue;
        judge_append_shell_word(script, option->name);
        if (option->kind == BWI_TAKES_FILE)
            add_absolute(script, "", argument->value);
        else if (argument->value != NULL && argument->value[0] == '@')
            add_absolute(script, "@", argument->value + 1);
        else if (argument->value != NULL)
            judge_append_shell_word(script, argument->value);
    }
}

static void compose(bwi_string *script, const bwi_request *request)
{
    bwi_string_printf(script,
                      "#!/bin/sh\n"
                      "# A testlib checker; or, when its third argument is a folder, an ICPC "
                      "output validator.\n"
                      "role=checker\n"
                      "[ -d \"${3-}\" ] && role=validator\n"
                      "for program in \"${BOARDWALK-}\"");
    char *self = realpath("/proc/self/exe", NULL);
    if (self != NULL)
        judge_append_shell_word(script, self);
    free(self);
    bwi_string_printf(script,
                      " \"$(command -v boardwalk)\"; do\n"
                      "    [ -x \"$program\" ] && exec \"$program\" \"$role\" %s",
                      BWI_COMMANDS[request->problem].name);
    add_options(script, request);
    bwi_string_printf(script, " \"$@\"\n"
                              "done\n"
                              "echo 'FAIL boardwalk is not on the PATH; set BOARDWALK to it' >&2\n"
                              "exit 3\n");
}

int judge_write_wrapper(const char *path, const bwi_request *request)
{
    cli_output *output = NULL;
    const int code = cli_output_open(&output, path, CLI_SCRIPT_MODE);
    if (code != CLI_DONE)
        return code;
    bwi_string script = {0};
    compose(&script, request);
    (void)fputs(script.text, cli_output_stream(output));
    bwi_string_clear(&script);
    return cli_output_close(output, true);
}
