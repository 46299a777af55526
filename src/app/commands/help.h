/* --help, and what it and the man page say beyond the table of options. */
#ifndef BW_APP_COMMANDS_HELP_H
#define BW_APP_COMMANDS_HELP_H

#include "text/options.h"

typedef struct {
    const char *command; /* for a shell; each is run as a test, in the order given */
    const char *output;  /* lines that each end in a newline; "..." stands for any text */
} cli_example;

enum { CLI_MAX_EXAMPLES = 5 };

typedef struct {
    cli_example examples[CLI_MAX_EXAMPLES + 1]; /* until a NULL command */
    const char *details;                        /* one paragraph */
} cli_topic;

/* By command. BWI_COMMAND_NONE has the program as a whole. */
extern const cli_topic CLI_TOPICS[BWI_COMMAND_COUNT + 1];

extern const char CLI_SUMMARY[];
extern const char CLI_ABOUT_NUMBERS[];
extern const char CLI_ABOUT_SQUARES[];

enum { CLI_EXIT_CODE_COUNT = 5 };
extern const char *const CLI_EXIT_MEANINGS[CLI_EXIT_CODE_COUNT];

/* As bwi_option_choice, but none where the option's own help lists them. */
const char *cli_listed_choice(bwi_option option, bwi_command command, size_t index);

/* For BWI_COMMAND_NONE, the overview. */
void cli_write_help(FILE *out, bwi_command command);

#endif
