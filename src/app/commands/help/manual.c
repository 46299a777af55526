/* The man page. */
#include <ctype.h>
#include <string.h>

#include "app/commands/help/describe.h"
#include "app/commands/help/topics.h"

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

void cli_write_manual(FILE *out)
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
