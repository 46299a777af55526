/* One answer as one line of text, JSON, CSV, hexadecimal or a b-file. */
#ifndef BW_APP_COMMANDS_COUNTING_RECORD_H
#define BW_APP_COMMANDS_COUNTING_RECORD_H

#include "app/commands/command.h"
#include "base/memory.h"

/* What is the same for every line of a run. */
typedef struct {
    bwi_format format;
    bwi_fields fields;
    const char *answer_name;
    bwi_string modulus; /* in decimal; empty unless the format shows one */
    int radix;          /* if the answer is to be spelled from its value; 0 for its own digits */
    bool shows_moves;   /* K is part of the answer, as for `shortest` */
    bool shortens;
} cli_style;

void cli_style_init(cli_style *style, const cli_run *run);
void cli_style_clear(cli_style *style);

/* Adds the line that comes before all others, if the format has one. */
void cli_add_header(bwi_string *text, const cli_style *style);

typedef struct {
    const bwi_value *values[BWI_MAX_FIELDS]; /* by field */
    uint64_t position;                       /* in those that are ranges */
    const bw_answer *answer;
} cli_record;

cli_record cli_record_of(const bwi_row *row, const bw_answer *answer);

/* What writing a line brought to light, as bits. */
enum { CLI_SHORTENED = 1, CLI_LONG_FOR_BFILE = 2, CLI_INFINITE_IN_BFILE = 4 };

enum { CLI_TERMINAL_DIGITS = 10000, CLI_BFILE_DIGITS = 1000 };

/* Text is written in blocks of about this many bytes. */
enum { CLI_BLOCK_SIZE = 1 << 16 };

typedef struct {
    bwi_string text;
    size_t whole;      /* how much of the text is whole lines; the rest begins the next */
    cli_output *spill; /* takes the text when a long answer starts; if NULL, all is gathered */
    uint32_t remarks;
} cli_page;

/* Ends the line that has been begun; a b-file's index is the caller's to add first. On failure the
 * line is dropped. BW_INVALID is CLI_INFINITE_IN_BFILE, and leaves no message in the context. */
bw_status cli_add_record(cli_page *page, const cli_style *style, const cli_record *record,
                         bw_context *context);

#endif
