/* The one table of commands and options. Parsing, help, the man page and completion all read it. */
#ifndef BW_TEXT_OPTIONS_H
#define BW_TEXT_OPTIONS_H

#include "text/span.h"

typedef enum {
    BWI_COMMAND_KNIGHT,
    BWI_COMMAND_PAWN,
    BWI_COMMAND_WALK,
    BWI_COMMAND_PATHS,
    BWI_COMMAND_RECURRENCE,
    BWI_COMMAND_GROWTH,
    BWI_COMMAND_PERIOD,
    BWI_COMMAND_VERIFY,
    BWI_COMMAND_STRESS,
    BWI_COMMAND_CASES,
    BWI_COMMAND_CHECKER,
    BWI_COMMAND_VALIDATOR,
    BWI_COMMAND_COUNT,
    BWI_COMMAND_NONE = BWI_COMMAND_COUNT
} bwi_command;

typedef enum { BWI_COUNTING, BWI_SEQUENCES, BWI_JUDGING } bwi_command_kind;

typedef struct {
    const char *name;
    const char *operands; /* what follows the name in a usage line; may be empty */
    const char *help;     /* lower case, no full stop */
    bwi_command_kind kind;
} bwi_command_info;

extern const bwi_command_info BWI_COMMANDS[BWI_COMMAND_COUNT];

/* In the order of the manual, so each group is one run. */
typedef enum {
    BWI_OPTION_BOARD,
    BWI_OPTION_MAP,
    BWI_OPTION_WRAP,
    BWI_OPTION_PIECE,
    BWI_OPTION_MOVES,
    BWI_OPTION_SLIDES,
    BWI_OPTION_BLOCK,
    BWI_OPTION_BLOCKS,
    BWI_OPTION_HORSE,
    BWI_OPTION_BELOW_DIAGONAL,
    BWI_OPTION_FROM,
    BWI_OPTION_TO,
    BWI_OPTION_AT_MOST,
    BWI_OPTION_FIRST_ARRIVAL,
    BWI_OPTION_FREE_START,
    BWI_OPTION_ONE_BASED,
    BWI_OPTION_ROW_COLUMN,

    BWI_OPTION_INPUT,
    BWI_OPTION_FIELDS,
    BWI_OPTION_STRICT,
    BWI_OPTION_ENCODING,

    BWI_OPTION_MOD,
    BWI_OPTION_DIGITS,
    BWI_OPTION_LEADING,
    BWI_OPTION_TRAILING,
    BWI_OPTION_VALUATION,
    BWI_OPTION_TABLE,
    BWI_OPTION_FORMAT,
    BWI_OPTION_OFFSET,
    BWI_OPTION_OUTPUT,

    BWI_OPTION_EVERY,
    BWI_OPTION_FIRST,
    BWI_OPTION_PRECISION,

    BWI_OPTION_CLAIM,
    BWI_OPTION_ANSWERS,
    BWI_OPTION_DIR,
    BWI_OPTION_TESTS,
    BWI_OPTION_SEED,
    BWI_OPTION_TIMEOUT,
    BWI_OPTION_MAX,
    BWI_OPTION_QUERIES,
    BWI_OPTION_OUT,
    BWI_OPTION_LAYOUT,
    BWI_OPTION_CHECKER,
    BWI_OPTION_OVERWRITE,

    BWI_OPTION_ALGORITHM,
    BWI_OPTION_CROSS_CHECK,
    BWI_OPTION_EXPLAIN,
    BWI_OPTION_THREADS,
    BWI_OPTION_MAX_MEMORY,
    BWI_OPTION_FORCE,
    BWI_OPTION_TIME,
    BWI_OPTION_PROGRESS,
    BWI_OPTION_NO_PROGRESS,
    BWI_OPTION_QUIET,
    BWI_OPTION_HELP,
    BWI_OPTION_VERSION,
    BWI_OPTION_COUNT
} bwi_option;

typedef enum {
    BWI_GROUP_QUESTION,
    BWI_GROUP_INPUT,
    BWI_GROUP_ANSWER,
    BWI_GROUP_SEQUENCE,
    BWI_GROUP_JUDGING,
    BWI_GROUP_RUNNING,
    BWI_GROUP_COUNT
} bwi_option_group;

/* Headings, such as "The question". */
extern const char *const BWI_GROUP_TITLES[BWI_GROUP_COUNT];

typedef enum {
    BWI_TAKES_NOTHING,
    BWI_TAKES_NUMBER, /* an expression, or @FILE */
    BWI_TAKES_CHOICE, /* exactly one of bwi_option_choice */
    BWI_TAKES_TEXT,   /* of a form of its own; bwi_option_choice lists any names it may hold */
    BWI_TAKES_FILE,
    BWI_TAKES_FOLDER
} bwi_option_kind;

typedef struct {
    const char *name;       /* with its dashes */
    const char *value_name; /* NULL if it takes nothing */
    const char *help;       /* lower case, no full stop */
    bwi_option_group group;
    bwi_option_kind kind;
    uint32_t commands; /* bit c is set if command c takes it */
    bool repeats;      /* each use adds to a set */
} bwi_option_info;

extern const bwi_option_info BWI_OPTIONS[BWI_OPTION_COUNT];

typedef enum {
    BWI_FORMAT_TEXT,
    BWI_FORMAT_JSON,
    BWI_FORMAT_CSV,
    BWI_FORMAT_BFILE,
    BWI_FORMAT_HEX,
    BWI_FORMAT_SVG,
    BWI_FORMAT_GP,
    BWI_FORMAT_PYTHON,
    BWI_FORMAT_LATEX,
    BWI_FORMAT_OEIS
} bwi_format;

/* BWI_COMMAND_NONE takes every option. */
bool bwi_command_takes(bwi_command command, bwi_option option);

/* The PROBLEM names that a judging command takes, from index 0 until NULL. */
const char *bwi_command_problem(bwi_command command, size_t index);

/* The names an option's value may be under a command (under any, for BWI_COMMAND_NONE), from index
 * 0 until NULL. */
const char *bwi_option_choice(bwi_option option, bwi_command command, size_t index);

/* The index of a name among those, or SIZE_MAX. Case does not matter. */
size_t bwi_find_choice(bwi_option option, bwi_command command, bwi_span name);

/* BW_INVALID. Extends the message with the nearest of those names, or else with all. */
bw_status bwi_suggest_choice(bw_context *context, bwi_option option, bwi_command command,
                             bwi_span name);

/* Whether it changes what an input means or what its answer is: the question, --fields,
 * --strict, --mod. */
bool bwi_option_shapes_answer(bwi_option option);

#endif
