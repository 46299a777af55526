/* describe man|bash|zsh: prints the man page or a completion script, made from the table of
 * options. Run by the build. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/commands/help.h"
#include "base/memory.h"

/* ---- The man page ---- */

static const char CLOSING_SECTIONS[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B BOARDWALK_SIMD\nIf it is\n.BR off ,\nonly the portable kernels are used.\n"
    ".TP\n.B NO_COLOR\nIf it is set, tables have no colour on a terminal.\n"
    ".SH SEE ALSO\n"
    ".BR parallel (1),\nand the manual in the docs folder of the source.\n";

/* Spelled so that a command still works when it is copied from the page. */
static void write_escaped(FILE *out, const char *text)
{
    static const char SPECIAL[] = "\\-'`^~";
    static const char *const SPELLINGS[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ha", "\\(ti"};
    for (const char *next = text; *next != '\0'; next++) {
        if (*next == '.' && (next == text || next[-1] == '\n'))
            (void)fputs("\\&", out);
        const char *special = strchr(SPECIAL, *next);
        if (special != NULL)
            (void)fputs(SPELLINGS[special - SPECIAL], out);
        else
            (void)fputc(*next, out);
    }
}

static void write_between(FILE *out, const char *before, const char *text, const char *after)
{
    (void)fputs(before, out);
    write_escaped(out, text);
    (void)fputs(after, out);
}

/* A first word of one letter is a coordinate, and stays as it is. */
static void write_capitalised(FILE *out, const char *text)
{
    if (islower((unsigned char)text[0]) && (text[0] == 'a' || isalpha((unsigned char)text[1])))
        (void)fputc(toupper((unsigned char)*text++), out);
    write_escaped(out, text);
}

static void write_examples(FILE *out, const cli_topic *topic)
{
    (void)fputs(".PP\n.RS 4\n.EX\n", out);
    for (const cli_example *example = topic->examples; example->command != NULL; example++) {
        write_between(out, "$ ", example->command, "\n");
        write_escaped(out, example->output);
    }
    (void)fputs(".EE\n.RE\n", out);
}

static void write_command(FILE *out, bwi_command command)
{
    const bwi_command_info *info = &BWI_COMMANDS[command];
    (void)fprintf(out, ".SS \"%s", info->name);
    write_between(out, info->operands[0] == '\0' ? "" : " ", info->operands, "\"\n");
    write_capitalised(out, info->help);
    (void)fputs(".\n", out);
    write_between(out, "", CLI_TOPICS[command].details, "\n");
    write_examples(out, &CLI_TOPICS[command]);
}

static void write_takers(FILE *out, bwi_option option)
{
    const uint32_t all = (UINT32_C(1) << BWI_COMMAND_COUNT) - 1;
    if ((BWI_OPTIONS[option].commands & all) == all)
        return;
    const char *separator = ".br\nFor ";
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        if (bwi_command_takes(command, option)) {
            (void)fprintf(out, "%s%s", separator, BWI_COMMANDS[command].name);
            separator = ", ";
        }
    }
    (void)fputs(".\n", out);
}

static void write_option(FILE *out, bwi_option option)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    write_between(out, ".TP\n\\fB", info->name, "\\fR");
    if (info->value_name != NULL)
        write_between(out, " \\fI", info->value_name, "\\fR");
    (void)fputc('\n', out);
    write_capitalised(out, info->help);
    const char *choice = NULL;
    for (size_t i = 0; (choice = cli_listed_choice(option, BWI_COMMAND_NONE, i)) != NULL; i++)
        write_between(out, i == 0 ? "; names: \\fB" : ", \\fB", choice, "\\fR");
    (void)fputs(info->repeats ? ".\nIt may be repeated.\n" : ".\n", out);
    write_takers(out, option);
}

static void write_manual(FILE *out)
{
    const cli_topic *overview = &CLI_TOPICS[BWI_COMMAND_NONE];
    (void)fprintf(out, ".TH BOARDWALK 1 \"\" \"boardwalk %s\" \"User Commands\"\n.nh\n.ad l\n",
                  bw_version());
    write_between(out, ".SH NAME\nboardwalk \\- ", CLI_SUMMARY, "\n");
    (void)fputs(".SH SYNOPSIS\n.B boardwalk\n.I command\n.RI [ numbers ...]\n.RI [ options ...]\n",
                out);
    write_between(out, ".SH DESCRIPTION\n", overview->details, "\n");
    write_examples(out, overview);
    write_between(out, ".PP\n", CLI_ABOUT_NUMBERS, "\n");
    write_between(out, ".PP\n", CLI_ABOUT_SQUARES, "\n");
    (void)fputs(".SH COMMANDS\n", out);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
        write_command(out, command);
    (void)fputs(".SH OPTIONS\n", out);
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++) {
        if (option == 0 || BWI_OPTIONS[option].group != BWI_OPTIONS[option - 1].group)
            write_between(out, ".SS ", BWI_GROUP_TITLES[BWI_OPTIONS[option].group], "\n");
        write_option(out, option);
    }
    (void)fputs(".SH EXIT STATUS\n", out);
    for (int code = 0; code < CLI_EXIT_CODE_COUNT; code++) {
        (void)fprintf(out, ".TP\n.B %d\n", code);
        write_capitalised(out, CLI_EXIT_MEANINGS[code]);
        (void)fputs(".\n", out);
    }
    (void)fputs(CLOSING_SECTIONS, out);
}

/* ---- Completion for bash, which needs no helper from the bash-completion package ---- */

static const char BASH_SCRIPT[] =
    "_boardwalk() {\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local command=${COMP_WORDS[1]} words='' action='' word\n"
    "    # bash splits --name=value into three words.\n"
    "    [[ $current == = ]] && current=''\n"
    "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    if [[ $previous == -- ]]; then\n"
    "        action='command'\n"
    "    elif [[ \" ${COMP_WORDS[*]:0:COMP_CWORD} \" == *' -- '* ]]; then\n"
    "        action='file'\n"
    "    elif ((COMP_CWORD == 1)) || [[ $command == help ]]; then\n"
    "        _boardwalk_commands\n"
    "    elif ! _boardwalk_values \"$command\" \"$previous\"; then\n"
    "        if [[ $current == -* ]]; then\n"
    "            _boardwalk_options \"$command\"\n"
    "        else\n"
    "            _boardwalk_operands \"$command\" \"$COMP_CWORD\"\n"
    "        fi\n"
    "    fi\n"
    "    [[ -z $action ]] || compopt -o filenames 2>/dev/null\n"
    "    COMPREPLY=()\n"
    "    while IFS= read -r word; do\n"
    "        COMPREPLY+=(\"$word\")\n"
    "    done < <(compgen -W \"$words\" ${action:+-A \"$action\"} -- \"$current\")\n"
    "}\n\n"
    "complete -F _boardwalk boardwalk\n";

static void write_bash_commands(FILE *out)
{
    (void)fputs("_boardwalk_commands() {\n    words='", out);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
        (void)fprintf(out, "%s ", BWI_COMMANDS[command].name);
    (void)fprintf(out, "%s %s'\n}\n\n", BWI_OPTIONS[BWI_OPTION_HELP].name,
                  BWI_OPTIONS[BWI_OPTION_VERSION].name);
}

static void write_bash_options(FILE *out)
{
    (void)fputs("_boardwalk_options() {\n    case $1 in\n", out);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        (void)fprintf(out, "    %s) words='", BWI_COMMANDS[command].name);
        for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++)
            if (bwi_command_takes(command, option))
                (void)fprintf(out, " %s", BWI_OPTIONS[option].name);
        (void)fputs("' ;;\n", out);
    }
    (void)fputs("    esac\n}\n\n", out);
}

static void write_bash_choices(FILE *out, bwi_option option)
{
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        if (!bwi_command_takes(command, option))
            continue;
        (void)fprintf(out, "    %s:%s) words='", BWI_COMMANDS[command].name,
                      BWI_OPTIONS[option].name);
        for (size_t i = 0; bwi_option_choice(option, command, i) != NULL; i++)
            (void)fprintf(out, " %s", bwi_option_choice(option, command, i));
        (void)fputs("' ;;\n", out);
    }
}

static void write_bash_values(FILE *out)
{
    (void)fputs("_boardwalk_values() {\n    case $1:$2 in\n", out);
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++) {
        const bwi_option_info *info = &BWI_OPTIONS[option];
        if (info->kind == BWI_TAKES_FILE || info->kind == BWI_TAKES_FOLDER)
            (void)fprintf(out, "    *:%s) action='%s' ;;\n", info->name,
                          info->kind == BWI_TAKES_FILE ? "file" : "directory");
        else if (bwi_option_choice(option, BWI_COMMAND_NONE, 0) != NULL)
            write_bash_choices(out, option);
        else if (info->kind != BWI_TAKES_NOTHING)
            (void)fprintf(out, "    *:%s) ;;\n", info->name);
    }
    (void)fputs("    *) return 1 ;;\n    esac\n}\n\n", out);
}

static void write_bash_operands(FILE *out)
{
    (void)fputs("_boardwalk_operands() {\n    case $1:$2 in\n    walk:2) words=shortest ;;\n", out);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        if (BWI_COMMANDS[command].kind != BWI_JUDGING)
            continue;
        (void)fprintf(out, "    %s:2) words='", BWI_COMMANDS[command].name);
        for (size_t i = 0; bwi_command_problem(command, i) != NULL; i++)
            (void)fprintf(out, " %s", bwi_command_problem(command, i));
        (void)fputs("' ;;\n", out);
    }
    (void)fputs("    checker:* | validator:*) action='file' ;;\n    esac\n}\n\n", out);
}

static void write_bash_completion(FILE *out)
{
    (void)fputs("# shellcheck shell=bash\n"
                "# bash completion for boardwalk, made from its table of options.\n\n",
                out);
    write_bash_commands(out);
    write_bash_options(out);
    write_bash_values(out);
    write_bash_operands(out);
    (void)fputs(BASH_SCRIPT, out);
}

/* ---- Completion for zsh ---- */

static const char ZSH_OPENING[] =
    "#compdef boardwalk\n"
    "# zsh completion for boardwalk, made from its table of options.\n\n"
    "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
    "    local -a subcommands=(\n";

static const char ZSH_MIDDLE[] = "    )\n"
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

static void write_zsh_value(FILE *out, bwi_option option, bwi_command command)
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

static void write_zsh_option(FILE *out, bwi_option option, bwi_command command)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    const bool has_value = info->kind != BWI_TAKES_NOTHING;
    (void)fprintf(out, "        '%s%s%s[", info->repeats ? "*" : "", info->name,
                  has_value ? "=" : "");
    write_quoted(out, info->help, "[]:\\");
    (void)fputc(']', out);
    if (has_value)
        write_zsh_value(out, option, command);
    (void)fputs("' \\\n", out);
}

static void write_zsh_operands(FILE *out, bwi_command command)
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

static void write_zsh_completion(FILE *out)
{
    (void)fputs(ZSH_OPENING, out);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        (void)fprintf(out, "        '%s:", BWI_COMMANDS[command].name);
        write_quoted(out, BWI_COMMANDS[command].help, "\\");
        (void)fputs("'\n", out);
    }
    (void)fputs(ZSH_MIDDLE, out);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        (void)fprintf(out, "%s)\n    _arguments \\\n", BWI_COMMANDS[command].name);
        for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++)
            if (bwi_command_takes(command, option))
                write_zsh_option(out, option, command);
        write_zsh_operands(out, command);
        (void)fputs("    ;;\n", out);
    }
    (void)fputs("esac\n", out);
}

static const struct {
    const char *name;
    void (*write)(FILE *out);
} FILES[] = {{"man", write_manual}, {"bash", write_bash_completion}, {"zsh", write_zsh_completion}};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < BWI_LENGTH(FILES); i++) {
        if (strcmp(argv[1], FILES[i].name) == 0) {
            FILES[i].write(stdout);
            return !ferror(stdout) && fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    (void)fputs("usage: describe man|bash|zsh\n", stderr);
    return EXIT_FAILURE;
}
