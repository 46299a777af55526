/* Results as lines of text, JSON, CSV, hexadecimal or a b-file. Any thread may make lines on a page
 * of its own. The main thread's printer sends them out whole and in order, with a header or an
 * index where the format has one. */
#ifndef BW_APP_COMMANDS_COUNTING_PRINTER_H
#define BW_APP_COMMANDS_COUNTING_PRINTER_H

#include "app/commands/command.h"
#include "text/answer/solver.h"

typedef struct cli_printer cli_printer;

typedef struct {
    const cli_printer *printer; /* whose style it follows */
    bwi_string text;
    size_t whole;      /* how much of the text is whole lines; the rest begins the next */
    cli_output *spill; /* takes the text when a long answer starts; if NULL, all is gathered */
    uint32_t remarks;  /* bits, for notes on what writing the lines brought to light */
} cli_page;

struct cli_printer {
    const cli_run *run;
    bwi_format format;
    bwi_fields fields;
    bwi_string ending; /* all that follows an answer on its line */
    int radix;         /* if the answer is to be spelled from its value; 0 for its own digits */

    /* The rest is the main thread's alone. */
    bwi_solver solver; /* with all cores and all memory */
    cli_page page;     /* the lines that wait to be written */
    mpz_t next_index;  /* of a b-file */
    uint64_t lines;    /* begun so far; a picture or an explanation counts as one */
    uint32_t notes;    /* bw_note bits of lines that other threads made */
    double flush_time;
};

/* Close it whether or not this fails. */
bw_status cli_printer_open(cli_printer *printer, const cli_run *run);
void cli_printer_close(cli_printer *printer);

/* A bwi_result_fn whose data is a page. It adds no header or index, and drops a line that fails. */
bw_status cli_add_line(void *data, const bwi_result *result, bw_context *context);

/* A bwi_result_fn whose data is a printer, which is flushed when lines are slow or fill a block. */
bw_status cli_print_line(void *data, const bwi_result *result, bw_context *context);

/* Prints a line from another page. */
bw_status cli_printer_copy_line(cli_printer *printer, const char *text, size_t length);

/* Writes the whole lines that wait, then any notes on them. Once a write has failed it is always
 * BW_SYSTEM, with no message, since closing the output reports that. */
bw_status cli_printer_flush(cli_printer *printer);

#endif
