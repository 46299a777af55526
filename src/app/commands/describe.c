/* describe man|bash|zsh: prints the man page or a completion script, made from the table of
 * options. Run by the build. */
#include "app/commands/help.h"

#include <ctype.h>

/* ---- Templates ---- */

/* Spelled so that a command still works when it is copied from the page. */
static void write_roff(const char *text)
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

/* A first word of one letter is a coordinate, and stays as it is. */
static void write_capitalised(const char *text)
{
    if (islower((unsigned char)text[0]) && (text[0] == 'a' || isalpha((unsigned char)text[1])))
        (void)putchar(toupper((unsigned char)*text++));
    write_roff(text);
}

/* For single quotes, and with a backslash before what zsh's completion system would act on. */
static void write_quoted(const char *text)
{
    for (; *text != '\0'; text++) {
        if (*text == '\'')
            (void)fputs("'\\''", stdout);
        else
            (void)printf("%s%c", strchr("[]:\\", *text) != NULL ? "\\" : "", *text);
    }
}

/* Each directive takes the next string: %s as it is, %r for roff, %R capitalised too, %q quoted. */
static void emit(const char *template, ...)
{
    va_list strings;
    va_start(strings, template);
    for (const char *next = template; *next != '\0'; next++) {
        if (*next != '%') {
            (void)putchar(*next);
            continue;
        }
        const char *text = va_arg(strings, const char *);
        const char directive = *++next;
        if (directive == 'r')
            write_roff(text);
        else if (directive == 'R')
            write_capitalised(text);
        else if (directive == 'q')
            write_quoted(text);
        else
            (void)fputs(text, stdout);
    }
    va_end(strings);
}

/* ---- The man page ---- */

static void write_topic(const cli_topic *topic)
{
    emit("%r\n.PP\n.RS 4\n.EX\n", topic->details);
    for (const cli_example *example = topic->examples; example->command != NULL; example++)
        emit("$ %r\n%r", example->command, example->output);
    emit(".EE\n.RE\n");
}

static void write_takers(bwi_option option)
{
    const uint32_t all = (UINT32_C(1) << BWI_COMMAND_COUNT) - 1;
    if ((BWI_OPTIONS[option].commands & all) == all)
        return;
    const char *separator = ".br\nFor ";
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        if (bwi_command_takes(command, option)) {
            emit("%s%s", separator, BWI_COMMANDS[command].name);
            separator = ", ";
        }
    }
    emit(".\n");
}

static void write_option(bwi_option option)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    emit(".TP\n\\fB%r\\fR", info->name);
    if (info->value_name != NULL)
        emit(" \\fI%r\\fR", info->value_name);
    emit("\n%R", info->help);
    const char *choice = NULL;
    for (size_t i = 0; (choice = cli_listed_choice(option, BWI_COMMAND_NONE, i)) != NULL; i++)
        emit("%s\\fB%r\\fR", i == 0 ? "; names: " : ", ", choice);
    emit(info->repeats ? ".\nIt may be repeated.\n" : ".\n");
    write_takers(option);
}

static void write_manual(void)
{
    emit(".TH BOARDWALK 1 \"\" \"boardwalk %s\" \"User Commands\"\n.nh\n.ad l\n"
         ".SH NAME\nboardwalk \\- %r\n"
         ".SH SYNOPSIS\n.B boardwalk\n.I command\n.RI [ numbers ...]\n.RI [ options ...]\n"
         ".SH DESCRIPTION\n",
         bw_version(), CLI_SUMMARY);
    write_topic(&CLI_TOPICS[BWI_COMMAND_NONE]);
    emit(".PP\n%r\n.PP\n%r\n.SH COMMANDS\n", CLI_ABOUT_NUMBERS, CLI_ABOUT_SQUARES);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++) {
        const bwi_command_info *info = &BWI_COMMANDS[command];
        emit(".SS \"%s%s%r\"\n%R.\n", info->name, info->operands[0] == '\0' ? "" : " ",
             info->operands, info->help);
        write_topic(&CLI_TOPICS[command]);
    }
    emit(".SH OPTIONS\n");
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++) {
        if (option == 0 || BWI_OPTIONS[option].group != BWI_OPTIONS[option - 1].group)
            emit(".SS %r\n", BWI_GROUP_TITLES[BWI_OPTIONS[option].group]);
        write_option(option);
    }
    emit(".SH EXIT STATUS\n");
    for (int code = 0; code < CLI_EXIT_CODE_COUNT; code++) {
        (void)printf(".TP\n.B %d\n", code);
        emit("%R.\n", CLI_EXIT_MEANINGS[code]);
    }
    emit(".SH ENVIRONMENT\n"
         ".TP\n.B BOARDWALK_SIMD\nIf it is\n.BR off ,\nonly the portable kernels are used.\n"
         ".RB \"If it is \" avx2 ,\nAVX-512 is not used.\n"
         ".TP\n.B NO_COLOR\nIf it is set, tables have no colour on a terminal.\n"
         ".SH SEE ALSO\n"
         ".BR parallel (1),\nand the manual in the docs folder of the source.\n");
}

/* ---- What both shells complete ---- */

static void write_choices(bwi_option option, bwi_command command)
{
    for (size_t i = 0; bwi_option_choice(option, command, i) != NULL; i++)
        emit(i == 0 ? "%s" : " %s", bwi_option_choice(option, command, i));
}

static void write_problems(bwi_command command)
{
    for (size_t i = 0; bwi_command_problem(command, i) != NULL; i++)
        emit(i == 0 ? "%s" : " %s", bwi_command_problem(command, i));
}

/* ---- bash, with no helper from the bash-completion package ---- */

static const char BASH_SCRIPT[] =
    "# shellcheck shell=bash\n"
    "# bash completion for boardwalk, made from its table of options.\n\n"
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
    "        _boardwalk_offer commands\n"
    "    elif ! _boardwalk_offer \"value:$command:$previous\"; then\n"
    "        if [[ $current == -* ]]; then\n"
    "            _boardwalk_offer \"options:$command\"\n"
    "        else\n"
    "            _boardwalk_offer \"operand:$command:$COMP_CWORD\"\n"
    "        fi\n"
    "    fi\n"
    "    [[ -z $action ]] || compopt -o filenames 2>/dev/null\n"
    "    COMPREPLY=()\n"
    "    while IFS= read -r word; do\n"
    "        COMPREPLY+=(\"$word\")\n"
    "    done < <(compgen -W \"$words\" ${action:+-A \"$action\"} -- \"$current\")\n"
    "}\n\n"
    "complete -F _boardwalk boardwalk\n\n"
    "_boardwalk_offer() {\n    case $1 in\n";

static bool has_choices(bwi_option option)
{
    return bwi_option_choice(option, BWI_COMMAND_NONE, 0) != NULL;
}

/* The cases of _boardwalk_offer that are one command's. */
static void write_bash_command(bwi_command command)
{
    const char *name = BWI_COMMANDS[command].name;
    emit("    options:%s) words='", name);
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++)
        if (bwi_command_takes(command, option))
            emit(" %s", BWI_OPTIONS[option].name);
    emit("' ;;\n");
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++) {
        if (bwi_command_takes(command, option) && has_choices(option)) {
            emit("    value:%s:%s) words='", name, BWI_OPTIONS[option].name);
            write_choices(option, command);
            emit("' ;;\n");
        }
    }
    if (BWI_COMMANDS[command].kind == BWI_JUDGING) {
        emit("    operand:%s:2) words='", name);
        write_problems(command);
        emit("' action='file' ;;\n");
    }
}

static void write_bash_completion(void)
{
    emit("%s    commands) words='", BASH_SCRIPT);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
        emit("%s ", BWI_COMMANDS[command].name);
    emit("%s %s' ;;\n", BWI_OPTIONS[BWI_OPTION_HELP].name, BWI_OPTIONS[BWI_OPTION_VERSION].name);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
        write_bash_command(command);
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++) {
        const bwi_option_info *info = &BWI_OPTIONS[option];
        if (info->kind == BWI_TAKES_FILE || info->kind == BWI_TAKES_FOLDER)
            emit("    value:*:%s) action='%s' ;;\n", info->name,
                 info->kind == BWI_TAKES_FILE ? "file" : "directory");
        else if (info->kind != BWI_TAKES_NOTHING && !has_choices(option))
            emit("    value:*:%s) ;;\n", info->name);
    }
    emit("    operand:walk:2) words=shortest ;;\n"
         "    operand:stress:3 | operand:checker:* | operand:validator:*) action='file' ;;\n"
         "    *) return 1 ;;\n    esac\n}\n");
}

/* ---- zsh ---- */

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

static void write_zsh_value(bwi_option option, bwi_command command)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    if (info->kind == BWI_TAKES_FILE || info->kind == BWI_TAKES_FOLDER) {
        emit(":%q:_files%s", info->value_name, info->kind == BWI_TAKES_FILE ? "" : " -/");
    } else if (bwi_option_choice(option, command, 0) != NULL) {
        emit(":%q:(", info->value_name);
        write_choices(option, command);
        emit(")");
    } else {
        emit(":%q: ", info->value_name);
    }
}

static void write_zsh_command(bwi_command command)
{
    emit("%s)\n    _arguments \\\n        ", BWI_COMMANDS[command].name);
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++) {
        if (!bwi_command_takes(command, option))
            continue;
        const bwi_option_info *info = &BWI_OPTIONS[option];
        const bool has_value = info->kind != BWI_TAKES_NOTHING;
        emit("'%s%s%s[%q]", info->repeats ? "*" : "", info->name, has_value ? "=" : "", info->help);
        if (has_value)
            write_zsh_value(option, command);
        emit("' \\\n        ");
    }
    if (BWI_COMMANDS[command].kind == BWI_JUDGING) {
        emit("'1:problem:{_files; compadd ");
        write_problems(command);
        emit("}' ");
    }
    if (command == BWI_COMMAND_CHECKER || command == BWI_COMMAND_VALIDATOR ||
        command == BWI_COMMAND_STRESS)
        emit("'*:file:_files'");
    else
        emit(command == BWI_COMMAND_WALK ? "'1:moves:(shortest)'" : "'*:number: '");
    emit("\n    ;;\n");
}

static void write_zsh_completion(void)
{
    emit(ZSH_OPENING);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
        emit("        '%s:%q'\n", BWI_COMMANDS[command].name, BWI_COMMANDS[command].help);
    emit(ZSH_MIDDLE);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
        write_zsh_command(command);
    emit("esac\n");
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
