#include "app/commands/help/help.h"

#include <string.h>

#include "app/commands/help/topics.h"

enum { COLUMNS = 80, OPTION_COLUMN = 24, COMMAND_COLUMN = 14, EXIT_COLUMN = 5 };

/* A paragraph being filled, whose lines after the first are indented. */
typedef struct {
    FILE *out;
    int column, indent;
} paragraph;

/* Goes on from a label of `used` columns, below it if that leaves no gap. */
static paragraph begin_beside(FILE *out, int used, int indent)
{
    if (used + 2 > indent) {
        (void)fputc('\n', out);
        used = 0;
    }
    (void)fprintf(out, "%*s", indent - used, "");
    return (paragraph){.out = out, .column = indent, .indent = indent};
}

/* `suffix` stays with the last word. */
static void fill(paragraph *text, const char *words, const char *suffix)
{
    while (*words != '\0') {
        const int length = (int)strcspn(words, " ");
        const char *next = words + length + strspn(words + length, " ");
        const char *tail = *next == '\0' ? suffix : "";
        if (text->column > text->indent && text->column + 1 + length + (int)strlen(tail) >= COLUMNS)
            *text = begin_beside(text->out, text->column, text->indent);
        text->column += fprintf(text->out, "%s%.*s%s", text->column > text->indent ? " " : "",
                                length, words, tail);
        words = next;
    }
}

static void write_beside(FILE *out, int used, int indent, const char *words)
{
    paragraph text = begin_beside(out, used, indent);
    fill(&text, words, "");
    (void)fputc('\n', out);
}

static void write_paragraph(FILE *out, const char *words)
{
    write_beside(out, 0, 0, words);
}

static void write_examples(FILE *out, const cli_topic *topic)
{
    (void)fputs("Examples:\n", out);
    for (const cli_example *example = topic->examples; example->command != NULL; example++) {
        (void)fprintf(out, "    $ %s\n", example->command);
        for (const char *line = example->output; *line != '\0'; line = strchr(line, '\n') + 1)
            (void)fprintf(out, "    %.*s\n", (int)strcspn(line, "\n"), line);
    }
}

static void write_option(FILE *out, bwi_option option, bwi_command command)
{
    const bwi_option_info *info = &BWI_OPTIONS[option];
    int used = fprintf(out, "  %s", info->name);
    if (info->value_name != NULL)
        used += fprintf(out, " %s", info->value_name);
    paragraph text = begin_beside(out, used, OPTION_COLUMN);
    const char *choice = cli_listed_choice(option, command, 0);
    fill(&text, info->help, choice != NULL ? ";" : "");
    if (choice != NULL)
        fill(&text, "names:", "");
    for (size_t i = 1; choice != NULL; i++) {
        const char *next = cli_listed_choice(option, command, i);
        fill(&text, choice, next != NULL ? "," : "");
        choice = next;
    }
    if (info->repeats)
        fill(&text, "(repeatable)", "");
    (void)fputc('\n', out);
}

static void write_options(FILE *out, bwi_command command)
{
    bwi_option_group group = BWI_GROUP_COUNT;
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++) {
        if (!bwi_command_takes(command, option))
            continue;
        if (BWI_OPTIONS[option].group != group) {
            group = BWI_OPTIONS[option].group;
            (void)fprintf(out, "\n%s:\n", BWI_GROUP_TITLES[group]);
        }
        write_option(out, option, command);
    }
}

static void write_overview(FILE *out)
{
    (void)fprintf(out, "\nUsage: boardwalk COMMAND [NUMBERS...] [OPTIONS...]\nCommands to %s:\n",
                  CLI_SUMMARY);
    for (bwi_command command = 0; command < BWI_COMMAND_COUNT; command++)
        write_beside(out, fprintf(out, "  %s", BWI_COMMANDS[command].name), COMMAND_COLUMN,
                     BWI_COMMANDS[command].help);
    write_paragraph(out, CLI_TOPICS[BWI_COMMAND_NONE].details);
    write_paragraph(out, CLI_ABOUT_NUMBERS);
    (void)fputs("\nExit codes:\n", out);
    for (int code = 0; code < CLI_EXIT_CODE_COUNT; code++)
        write_beside(out, fprintf(out, "  %d", code), EXIT_COLUMN, CLI_EXIT_MEANINGS[code]);
    write_paragraph(out, "For a command's options, run: boardwalk COMMAND --help");
}

static void write_command(FILE *out, bwi_command command)
{
    const bwi_command_info *info = &BWI_COMMANDS[command];
    (void)fprintf(out, "\nUsage: boardwalk %s [OPTIONS...]%s%s", info->name,
                  info->operands[0] == '\0' ? "" : " ", info->operands);
    write_beside(out, COLUMNS, 2, info->help);
    write_paragraph(out, CLI_TOPICS[command].details);
    write_options(out, command);
    write_paragraph(out, CLI_ABOUT_SQUARES);
    write_paragraph(out, CLI_ABOUT_NUMBERS);
}

void cli_write_help(FILE *out, bwi_command command)
{
    write_examples(out, &CLI_TOPICS[command]);
    if (command == BWI_COMMAND_NONE)
        write_overview(out);
    else
        write_command(out, command);
}
