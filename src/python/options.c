/* Prints boardwalk/_options.py: the keywords of each function, made from the table of options. Run
 * by the build. */
#include "text/options.h"

#include "text/message.h"
#include "text/value.h"

#include <ctype.h>

/* These are about a terminal, a stream or a layout. */
static const bool IS_FOR_PROGRAM[BWI_OPTION_COUNT] = {
    [BWI_OPTION_INPUT] = true, [BWI_OPTION_FORMAT] = true,   [BWI_OPTION_OUTPUT] = true,
    [BWI_OPTION_TIME] = true,  [BWI_OPTION_PROGRESS] = true, [BWI_OPTION_NO_PROGRESS] = true,
    [BWI_OPTION_HELP] = true,  [BWI_OPTION_VERSION] = true};

static const struct {
    const char *name, *type;
} KINDS[] = {[BWI_TAKES_NOTHING] = {"flag", "bool"},
             [BWI_TAKES_NUMBER] = {"number", "SupportsIndex | float | str"},
             [BWI_TAKES_CHOICE] = {"choice", "str"},
             [BWI_TAKES_TEXT] = {"text", "object"},
             [BWI_TAKES_FILE] = {"file", "object"}};

/* Only `solve` reads lines of fields, and before `term` --offset numbers only a b-file. */
static bool is_keyword(bwi_command command, bwi_option option)
{
    return bwi_command_takes(command, option) && !IS_FOR_PROGRAM[option] &&
           (option != BWI_OPTION_FIELDS || command == BWI_COMMAND_SOLVE) &&
           (option != BWI_OPTION_OFFSET || command >= BWI_COMMAND_TERM);
}

static bwi_shown keyword_of(const char *option)
{
    bwi_shown keyword;
    const bool is_reserved = strcmp(option, BWI_OPTIONS[BWI_OPTION_FROM].name) == 0;
    (void)snprintf(keyword.text, sizeof keyword.text, "%s%s", option + 2, is_reserved ? "_" : "");
    for (char *dash = keyword.text; (dash = strchr(dash, '-')) != NULL;)
        *dash = '_';
    return keyword;
}

/* Two keywords change the type of the result, so the overloads name them. */
static void write_types(bwi_command command)
{
    const char *name = BWI_COMMANDS[command].name;
    printf("\n\nclass %c%sOptions(TypedDict, total=False):\n", toupper(*name), name + 1);
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++)
        if (is_keyword(command, option) && option != BWI_OPTION_TABLE &&
            option != BWI_OPTION_EXPLAIN)
            printf("    %s: %s | None\n", keyword_of(BWI_OPTIONS[option].name).text,
                   KINDS[BWI_OPTIONS[option].kind].type);
}

static void write_keywords(bwi_command command)
{
    printf("    \"%s\": {\n", BWI_COMMANDS[command].name);
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++) {
        const bwi_option_info *info = &BWI_OPTIONS[option];
        if (!is_keyword(command, option))
            continue;
        BWI_SCOPED(bwi_string_clear) bwi_string help = {0};
        bwi_escape(&help, BWI_FOR_JSON, info->help, strlen(info->help), SIZE_MAX);
        printf("        \"%s\": Option(\"%s\", \"%s\", %s, %s),\n", keyword_of(info->name).text,
               info->name, KINDS[info->kind].name, info->repeats ? "True" : "False", help.text);
    }
    puts("    },");
}

/* The hint's bit, and the keyword and value that follow it. */
static void write_advice(const bwi_advice *advice)
{
    BWI_TEMPORARY(mpz, value);
    printf("    %d: (\"%s\", ", (int)advice->hint, keyword_of(advice->option).text);
    if (bwi_parse_integer(value, bwi_span_of(advice->value), &(bw_context){0}) == BW_OK)
        gmp_printf("%Zd),\n", value);
    else
        puts(strcmp(advice->preposition, "without") == 0 ? "None)," : "True),");
}

int main(void)
{
    printf("\"\"\"Made by the build from the table of options.\"\"\"\n\n"
           "from typing import NamedTuple, SupportsIndex, TypedDict\n\n"
           "VERSION = \"%s\"\n\n\n"
           "class Option(NamedTuple):\n"
           "    name: str\n    kind: str\n    repeats: bool\n    help: str\n",
           bw_version());
    for (bwi_command command = 0; command <= BWI_COMMAND_SOLVE; command++)
        write_types(command);
    puts("\n\nKEYWORDS = {");
    for (bwi_command command = 0; command <= BWI_COMMAND_SOLVE; command++)
        write_keywords(command);
    puts("}\n\nADVICE: dict[int, tuple[str, int | None]] = {");
    for (size_t i = 0; i < BWI_ADVICE_COUNT; i++)
        write_advice(&BWI_ADVICE[i]);
    puts("}");
    return !ferror(stdout) && fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
