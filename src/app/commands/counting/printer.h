/* The main thread's side of a counting command: lines go out whole and in order, with a header or
 * an index where the format has one. */
#ifndef BW_APP_COMMANDS_COUNTING_PRINTER_H
#define BW_APP_COMMANDS_COUNTING_PRINTER_H

#include "app/commands/counting/solver.h"

typedef struct {
    const cli_run *run;
    cli_style style;
    cli_solver solver; /* its page holds the lines that wait to be written */
    mpz_t next_index;  /* of a b-file */
    uint64_t lines;    /* begun so far; a picture or an explanation counts as one */
    uint32_t notes;    /* bw_note bits of lines that other solvers made */
    double flush_time;
    bw_status stream_status;    /* why a stream was stopped */
    bw_context *stream_context; /* the cause, apart from the context of the call that streams */
} cli_printer;

void cli_printer_init(cli_printer *printer, const cli_run *run, bw_counter *counter);
void cli_printer_clear(cli_printer *printer);

/* Call before each line is added to the page. */
void cli_printer_begin_line(cli_printer *printer);

/* Begins a line, and ends it with text that another solver made. False if a write has failed. */
bool cli_printer_copy_line(cli_printer *printer, const char *text, size_t length);

/* Prints the record as one of a stream, which is flushed when it is slow or has filled a block.
 * After false, cli_printer_check gives this failure and not the cancellation that it leads to. */
bool cli_printer_stream(cli_printer *printer, const cli_record *record);

/* Writes the whole lines that wait, then any notes on them. False if a write has failed. */
bool cli_printer_flush(cli_printer *printer);

/* Flushes, so that the earlier answers come first, then reports the failure as cli_error does. */
int cli_printer_fail(cli_printer *printer, int code, const char *message);

/* CLI_DONE for BW_OK, and else the same with the solver's cause. */
int cli_printer_check(cli_printer *printer, bw_status status);

#endif
