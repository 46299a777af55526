/* Completion for bash. It needs no helper from the bash-completion package. */
#include "app/commands/help/describe.h"
#include "text/options.h"

static const char SCRIPT[] =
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

static void write_commands(FILE *out)
{
    (void)fputs("_boardwalk_commands() {\n    words='", out);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
        (void)fprintf(out, "%s ", BWI_COMMANDS[command].name);
    (void)fprintf(out, "%s %s'\n}\n\n", BWI_OPTIONS[BWI_OPTION_HELP].name,
                  BWI_OPTIONS[BWI_OPTION_VERSION].name);
}

static void write_options(FILE *out)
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

static void write_choices(FILE *out, bwi_option option)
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

static void write_values(FILE *out)
{
    (void)fputs("_boardwalk_values() {\n    case $1:$2 in\n", out);
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++) {
        const bwi_option_info *info = &BWI_OPTIONS[option];
        if (info->kind == BWI_TAKES_FILE || info->kind == BWI_TAKES_FOLDER)
            (void)fprintf(out, "    *:%s) action='%s' ;;\n", info->name,
                          info->kind == BWI_TAKES_FILE ? "file" : "directory");
        else if (bwi_option_choice(option, BWI_COMMAND_NONE, 0) != NULL)
            write_choices(out, option);
        else if (info->kind != BWI_TAKES_NOTHING)
            (void)fprintf(out, "    *:%s) ;;\n", info->name);
    }
    (void)fputs("    *) return 1 ;;\n    esac\n}\n\n", out);
}

static void write_operands(FILE *out)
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

void cli_write_bash_completion(FILE *out)
{
    (void)fputs("# shellcheck shell=bash\n"
                "# bash completion for boardwalk, made from its table of options.\n\n",
                out);
    write_commands(out);
    write_options(out);
    write_values(out);
    write_operands(out);
    (void)fputs(SCRIPT, out);
}
