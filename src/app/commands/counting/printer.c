#include "app/commands/counting/printer.h"

#include "app/io/clock.h"

/* A line of a stream waits no longer than this for the next. */
static const double FLUSH_SECONDS = 0.02;

void cli_printer_init(cli_printer *printer, const cli_run *run, bw_counter *counter)
{
    *printer = (cli_printer){.run = run};
    cli_style_init(&printer->style, run);
    cli_solver_init(&printer->solver, counter, &printer->style, run->context);
    printer->solver.page.spill = run->output;
    printer->stream_context = bw_context_copy(run->context);
    mpz_init_set(printer->next_index, run->request->offset);
}

void cli_printer_clear(cli_printer *printer)
{
    mpz_clear(printer->next_index);
    bw_context_free(printer->stream_context);
    cli_solver_clear(&printer->solver);
    cli_style_clear(&printer->style);
}

void cli_printer_begin_line(cli_printer *printer)
{
    bwi_string *text = &printer->solver.page.text;
    if (printer->lines++ == 0)
        cli_add_header(text, &printer->style);
    if (printer->style.format == BWI_FORMAT_BFILE) {
        bwi_string_add_mpz(text, printer->next_index, 10);
        bwi_string_add(text, " ");
        mpz_add_ui(printer->next_index, printer->next_index, 1);
    }
}

bool cli_printer_copy_line(cli_printer *printer, const char *text, size_t length)
{
    cli_page *page = &printer->solver.page;
    cli_printer_begin_line(printer);
    bwi_string_add_bytes(&page->text, text, length);
    page->whole = page->text.length;
    return page->whole < CLI_BLOCK_SIZE || cli_printer_flush(printer);
}

bool cli_printer_stream(cli_printer *printer, const cli_record *record)
{
    cli_page *page = &printer->solver.page;
    cli_printer_begin_line(printer);
    printer->stream_status = cli_add_record(page, &printer->style, record, printer->stream_context);
    if (printer->stream_status != BW_OK)
        return false;
    const bool due = page->whole >= CLI_BLOCK_SIZE || cli_roughly_now() >= printer->flush_time;
    return !due || cli_printer_flush(printer);
}

static void note_remarks(uint32_t remarks)
{
    if (remarks & CLI_SHORTENED)
        cli_note("shortened for a terminal; a pipe or --output FILE gets it all");
    if (remarks & CLI_LONG_FOR_BFILE)
        cli_note("some terms have over %d digits, which OEIS advises against in a b-file",
                 CLI_BFILE_DIGITS);
}

bool cli_printer_flush(cli_printer *printer)
{
    cli_page *page = &printer->solver.page;
    const bool written = cli_output_write(printer->run->output, page->text.text, page->whole);
    page->text.length = page->whole = 0;
    printer->flush_time = cli_roughly_now() + FLUSH_SECONDS;
    if (written) {
        cli_note_conventions(printer->notes | bw_context_take_notes(printer->run->context));
        note_remarks(page->remarks);
    }
    printer->notes = page->remarks = 0;
    return written;
}

int cli_printer_fail(cli_printer *printer, int code, const char *message)
{
    return cli_printer_flush(printer) ? cli_error(code, "%s", message) : CLI_SYSTEM;
}

int cli_printer_check(cli_printer *printer, bw_status status)
{
    if (status == BW_OK)
        return CLI_DONE;
    if (printer->solver.page.remarks & CLI_INFINITE_IN_BFILE)
        return cli_printer_fail(printer, CLI_USAGE,
                                "a count of 0 has the valuation inf, which a b-file cannot hold");
    if (printer->stream_status != BW_OK)
        return cli_printer_fail(printer, cli_exit_code(printer->stream_status),
                                cli_failure_text(printer->stream_context));
    return cli_printer_fail(printer, cli_exit_code(status),
                            cli_failure_text(printer->run->context));
}
