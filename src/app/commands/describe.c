/* describe man|bash|zsh: prints the man page or a completion script, made from the table of
 * options. Run by the build. */
#include <ctype.h>
#include <stdlib.h>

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
static void write_escaped(const char *text)
{
    static const char SPECIAL[] = "\\-'`^~";
    static const char *const SPELLINGS[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ha", "\\(ti"};
    for (const char *next = text; *next != '\0'; next++) {
        if (*next == '.' && (next == text || next[-1] == '\n'))
            (void)fputs("\\&", stdout);
        const char *special = strchr(SPECIAL, *next);
        if (special != NULL)
            (void)fputs(SPELLINGS[special - SPECIAL], stdout);
        else
            (void)putchar(*next);
    }
}

static void write_between(const char *before, const char *text, const char *after)
{
    (void)fputs(before, stdout);
    write_escaped(text);
    (void)fputs(after, stdout);
}

/* A first word of one letter is a coordinate, and stays as it is. */
static void write_capitalised(const char *text)
{
    if (islower((unsigned char)text[0]) && (text[0] == 'a' || isalpha((unsigned char)text[1])))
        (void)putchar(toupper((unsigned char)*text++));
    write_escaped(text);
}

static void write_examples(const cli_topic *topic)
{
    (void)fputs(".PP\n.RS 4\n.EX\n", stdout);
    for (const cli_example *example = topic->examples; example->command != NULL; example++) {
        write_between("$ ", example->command, "\n");
        write_escaped(example->output);
    }
    (void)fputs(".EE\n.RE\n", stdout);
}

static void write_command(bwi_command command)
{
    const bwi_command_info *info = &BWI_COMMANDS[command];
    (void)printf(".SS \"%s", info->name);
    write_between(info->operands[0] == '\0' ? "" : " ", info->operands, "\"\n");
    write_capitalised(info->help);
    (void)fputs(".\n", stdout);
    write_between("", CLI_TOPICS[command].details, "\n");
    write_examples(&CLI_TOPICS[command]);
}

static void write_takers(bwi_option option)
{
    const uint32_t all = (UINT32_C(1) << BWI_COMMAND_COUNT) - 1;
    if ((BWI_OPTIONS[option].commands & all) == all)
        return;
    const char *separator = ".br\nFor ";
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        if (bwi_command_takes(command, option)) {
            (void)printf("%s%s", separator, BWI_COMMANDS[command].name);
            separator = ", ";
        }
    }
    (void)fputs(".\n", stdout);
}

static void write_option(bwi_option option)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    write_between(".TP\n\\fB", info->name, "\\fR");
    if (info->value_name != NULL)
        write_between(" \\fI", info->value_name, "\\fR");
    (void)putchar('\n');
    write_capitalised(info->help);
    const char *choice = NULL;
    for (size_t i = 0; (choice = cli_listed_choice(option, BWI_COMMAND_NONE, i)) != NULL; i++)
        write_between(i == 0 ? "; names: \\fB" : ", \\fB", choice, "\\fR");
    (void)fputs(info->repeats ? ".\nIt may be repeated.\n" : ".\n", stdout);
    write_takers(option);
}

static void write_manual(void)
{
    const cli_topic *overview = &CLI_TOPICS[BWI_COMMAND_NONE];
    (void)printf(".TH BOARDWALK 1 \"\" \"boardwalk %s\" \"User Commands\"\n.nh\n.ad l\n",
                 bw_version());
    write_between(".SH NAME\nboardwalk \\- ", CLI_SUMMARY, "\n");
    (void)fputs(".SH SYNOPSIS\n.B boardwalk\n.I command\n.RI [ numbers ...]\n.RI [ options ...]\n",
                stdout);
    write_between(".SH DESCRIPTION\n", overview->details, "\n");
    write_examples(overview);
    write_between(".PP\n", CLI_ABOUT_NUMBERS, "\n");
    write_between(".PP\n", CLI_ABOUT_SQUARES, "\n");
    (void)fputs(".SH COMMANDS\n", stdout);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
        write_command(command);
    (void)fputs(".SH OPTIONS\n", stdout);
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++) {
        if (option == 0 || BWI_OPTIONS[option].group != BWI_OPTIONS[option - 1].group)
            write_between(".SS ", BWI_GROUP_TITLES[BWI_OPTIONS[option].group], "\n");
        write_option(option);
    }
    (void)fputs(".SH EXIT STATUS\n", stdout);
    for (int code = 0; code < CLI_EXIT_CODE_COUNT; code++) {
        (void)printf(".TP\n.B %d\n", code);
        write_capitalised(CLI_EXIT_MEANINGS[code]);
        (void)fputs(".\n", stdout);
    }
    (void)fputs(CLOSING_SECTIONS, stdout);
}

/* ---- Completion ---- */

/* In place of an option: a judging command's first operand. */
static const bwi_option PROBLEM = BWI_OPTION_COUNT;

/* The names that it may be, with spaces between them. They last until the next call. */
static const char *choices_of(bwi_option option, bwi_command command)
{
    static bwi_string names;
    bwi_string_reset(&names);
    for (size_t i = 0;; i++) {
        const char *name = option == PROBLEM ? bwi_command_problem(command, i)
                                             : bwi_option_choice(option, command, i);
        if (name == NULL)
            return names.text;
        bwi_string_printf(&names, "%s%s", i == 0 ? "" : " ", name);
    }
}

/* ---- For bash, which needs no helper from the bash-completion package ---- */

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

static void write_bash_values(bwi_option option)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    if (info->kind == BWI_TAKES_FILE || info->kind == BWI_TAKES_FOLDER) {
        (void)printf("    *:%s) action='%s' ;;\n", info->name,
                     info->kind == BWI_TAKES_FILE ? "file" : "directory");
    } else if (bwi_option_choice(option, BWI_COMMAND_NONE, 0) != NULL) {
        for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
            if (bwi_command_takes(command, option))
                (void)printf("    %s:%s) words='%s' ;;\n", BWI_COMMANDS[command].name, info->name,
                             choices_of(option, command));
    } else if (info->kind != BWI_TAKES_NOTHING) {
        (void)printf("    *:%s) ;;\n", info->name);
    }
}

static void write_bash_completion(void)
{
    (void)fputs("# shellcheck shell=bash\n"
                "# bash completion for boardwalk, made from its table of options.\n\n"
                "_boardwalk_commands() {\n    words='",
                stdout);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
        (void)printf("%s ", BWI_COMMANDS[command].name);
    (void)printf("%s %s'\n}\n\n", BWI_OPTIONS[BWI_OPTION_HELP].name,
                 BWI_OPTIONS[BWI_OPTION_VERSION].name);

    (void)fputs("_boardwalk_options() {\n    case $1 in\n", stdout);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        (void)printf("    %s) words='", BWI_COMMANDS[command].name);
        for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++)
            if (bwi_command_takes(command, option))
                (void)printf(" %s", BWI_OPTIONS[option].name);
        (void)fputs("' ;;\n", stdout);
    }
    (void)fputs("    esac\n}\n\n_boardwalk_values() {\n    case $1:$2 in\n", stdout);
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++)
        write_bash_values(option);
    (void)fputs("    *) return 1 ;;\n    esac\n}\n\n", stdout);

    (void)fputs("_boardwalk_operands() {\n    case $1:$2 in\n    walk:2) words=shortest ;;\n",
                stdout);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
        if (BWI_COMMANDS[command].kind == BWI_JUDGING)
            (void)printf("    %s:2) words='%s' ;;\n", BWI_COMMANDS[command].name,
                         choices_of(PROBLEM, command));
    (void)printf("    checker:* | validator:*) action='file' ;;\n    esac\n}\n\n%s", BASH_SCRIPT);
}

/* ---- For zsh ---- */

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
static void write_quoted(const char *text, const char *special)
{
    for (; *text != '\0'; text++) {
        if (*text == '\'')
            (void)fputs("'\\''", stdout);
        else
            (void)printf("%s%c", strchr(special, *text) != NULL ? "\\" : "", *text);
    }
}

static void write_zsh_value(bwi_option option, bwi_command command)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    const char *choices = choices_of(option, command);
    (void)fputs(":", stdout);
    write_quoted(info->value_name, ":\\");
    if (info->kind == BWI_TAKES_FILE || info->kind == BWI_TAKES_FOLDER)
        (void)fputs(info->kind == BWI_TAKES_FILE ? ":_files" : ":_files -/", stdout);
    else if (choices[0] == '\0')
        (void)fputs(": ", stdout);
    else
        (void)printf(":(%s)", choices);
}

static void write_zsh_option(bwi_option option, bwi_command command)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    const bool has_value = info->kind != BWI_TAKES_NOTHING;
    (void)printf("        '%s%s%s[", info->repeats ? "*" : "", info->name, has_value ? "=" : "");
    write_quoted(info->help, "[]:\\");
    (void)putchar(']');
    if (has_value)
        write_zsh_value(option, command);
    (void)fputs("' \\\n", stdout);
}

static void write_zsh_operands(bwi_command command)
{
    (void)fputs("        ", stdout);
    if (BWI_COMMANDS[command].kind == BWI_JUDGING)
        (void)printf("'1:problem:(%s)' ", choices_of(PROBLEM, command));
    if (command == BWI_COMMAND_CHECKER || command == BWI_COMMAND_VALIDATOR)
        (void)fputs("'*:file:_files'\n", stdout);
    else
        (void)fputs(command == BWI_COMMAND_WALK ? "'1:moves:(shortest)'\n" : "'*:number: '\n",
                    stdout);
}

static void write_zsh_completion(void)
{
    (void)fputs(ZSH_OPENING, stdout);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        (void)printf("        '%s:", BWI_COMMANDS[command].name);
        write_quoted(BWI_COMMANDS[command].help, "\\");
        (void)fputs("'\n", stdout);
    }
    (void)fputs(ZSH_MIDDLE, stdout);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        (void)printf("%s)\n    _arguments \\\n", BWI_COMMANDS[command].name);
        for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++)
            if (bwi_command_takes(command, option))
                write_zsh_option(option, command);
        write_zsh_operands(command);
        (void)fputs("    ;;\n", stdout);
    }
    (void)fputs("esac\n", stdout);
}

static const struct {
    const char *name;
    void (*write)(void);
} FILES[] = {{"man", write_manual}, {"bash", write_bash_completion}, {"zsh", write_zsh_completion}};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < BWI_LENGTH(FILES); i++) {
        if (strcmp(argv[1], FILES[i].name) == 0) {
            FILES[i].write();
            return !ferror(stdout) && fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    (void)fputs("usage: describe man|bash|zsh\n", stderr);
    return EXIT_FAILURE;
}
