/* Completion for zsh. */
#include <string.h>

#include "app/commands/help/describe.h"
#include "text/options.h"

static const char OPENING[] = "#compdef boardwalk\n"
                              "# zsh completion for boardwalk, made from its table of options.\n\n"
                              "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
                              "    local -a subcommands=(\n";

static const char MIDDLE[] = "    )\n"
                             "    _describe command subcommands\n"
                             "    return\n"
                             "fi\n"
                             "shift words\n"
                             "((CURRENT--))\n"
                             "if ((${words[(i)--]} < CURRENT)); then\n"
                             "    local -i dashes=${words[(i)--]}\n"
                             "    shift $dashes words\n"
                             "    ((CURRENT -= dashes))\n"
                             "    _normal\n"
                             "    return\n"
                             "fi\n\n"
                             "case $words[1] in\n";

/* Inside single quotes. Each of `special` is kept from the completion system by a backslash. */
static void write_quoted(FILE *out, const char *text, const char *special)
{
    for (; *text != '\0'; text++) {
        if (*text == '\'')
            (void)fputs("'\\''", out);
        else
            (void)fprintf(out, "%s%c", strchr(special, *text) != NULL ? "\\" : "", *text);
    }
}

static void write_value(FILE *out, bwi_option option, bwi_command command)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    (void)fputc(':', out);
    write_quoted(out, info->value_name, ":\\");
    if (info->kind == BWI_TAKES_FILE || info->kind == BWI_TAKES_FOLDER) {
        (void)fputs(info->kind == BWI_TAKES_FILE ? ":_files" : ":_files -/", out);
    } else if (bwi_option_choice(option, command, 0) == NULL) {
        (void)fputs(": ", out);
    } else {
        for (size_t i = 0; bwi_option_choice(option, command, i) != NULL; i++)
            (void)fprintf(out, "%s%s", i == 0 ? ":(" : " ", bwi_option_choice(option, command, i));
        (void)fputc(')', out);
    }
}

static void write_option(FILE *out, bwi_option option, bwi_command command)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    const bool has_value = info->kind != BWI_TAKES_NOTHING;
    (void)fprintf(out, "        '%s%s%s[", info->repeats ? "*" : "", info->name,
                  has_value ? "=" : "");
    write_quoted(out, info->help, "[]:\\");
    (void)fputc(']', out);
    if (has_value)
        write_value(out, option, command);
    (void)fputs("' \\\n", out);
}

static void write_operands(FILE *out, bwi_command command)
{
    (void)fputs("        ", out);
    if (BWI_COMMANDS[command].kind == BWI_JUDGING) {
        for (size_t i = 0; bwi_command_problem(command, i) != NULL; i++)
            (void)fprintf(out, "%s%s", i == 0 ? "'1:problem:(" : " ",
                          bwi_command_problem(command, i));
        (void)fputs(")' ", out);
    }
    if (command == BWI_COMMAND_CHECKER || command == BWI_COMMAND_VALIDATOR)
        (void)fputs("'*:file:_files'\n", out);
    else
        (void)fputs(command == BWI_COMMAND_WALK ? "'1:moves:(shortest)'\n" : "'*:number: '\n", out);
}

void cli_write_zsh_completion(FILE *out)
{
    (void)fputs(OPENING, out);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        (void)fprintf(out, "        '%s:", BWI_COMMANDS[command].name);
        write_quoted(out, BWI_COMMANDS[command].help, "\\");
        (void)fputs("'\n", out);
    }
    (void)fputs(MIDDLE, out);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        (void)fprintf(out, "%s)\n    _arguments \\\n", BWI_COMMANDS[command].name);
        for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++)
            if (bwi_command_takes(command, option))
                write_option(out, option, command);
        write_operands(out, command);
        (void)fputs("    ;;\n", out);
    }
    (void)fputs("esac\n", out);
}
