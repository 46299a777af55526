/* Rows are queued until the queue is full or the input would block. Then all are answered and
 * printed before any more is read, so memory stays constant and nobody waits for an answer. */
#include "app/commands/counting/batch.h"

#include <unistd.h>

#include "app/commands/counting/answer.h"
#include "app/commands/counting/crew.h"
#include "app/io/progress.h"

typedef struct {
    cli_printer *printer;
    bwi_reader *reader;
    cli_queue queue;
    cli_crew *crew; /* NULL until two rows wait at once */
    bwi_row scratch;
    double fraction_done; /* of the input, before the queue */
    int code;
} batch;

/* Whether each row gives one line that owes nothing to the lines before it. */
static bool suits_crew(const bwi_request *request)
{
    const bool indexed_by_query =
        request->format == BWI_FORMAT_BFILE && !request->given[BWI_OPTION_OFFSET];
    return !request->given[BWI_OPTION_TABLE] && !request->given[BWI_OPTION_EXPLAIN] &&
           request->format != BWI_FORMAT_SVG && !indexed_by_query;
}

static int settle_entry(batch *work, const cli_entry *entry)
{
    if (!cli_printer_flush(work->printer))
        return CLI_SYSTEM;
    cli_report_line(work->printer->run->request->text[BWI_OPTION_INPUT], entry->line);
    const int code = entry->state == CLI_MISMATCHED
                         ? cli_error(CLI_SYSTEM, "%s", cli_crew_result(work->crew, entry))
                         : cli_answer_row(work->printer, cli_entry_row(entry, &work->scratch));
    cli_report_line(NULL, 0);
    return code;
}

static int print_entry(batch *work, const cli_entry *entry)
{
    if (entry->state != CLI_ANSWERED)
        return settle_entry(work, entry);
    cli_printer *printer = work->printer;
    printer->notes |= entry->notes;
    printer->solver.page.remarks |= entry->remarks;
    const char *line = cli_crew_result(work->crew, entry);
    return cli_printer_copy_line(printer, line, entry->length) ? CLI_DONE : CLI_SYSTEM;
}

/* Returns how many entries from `first` on are ready for print_entry. */
static size_t prepare_entries(batch *work, size_t first)
{
    const size_t left = work->queue.count - first;
    if (left == 1 || !suits_crew(work->printer->run->request))
        return 1;
    if (work->crew == NULL)
        work->crew = cli_crew_new(work->printer);
    return cli_crew_work(work->crew, work->queue.entries + first, left);
}

/* False once the batch has failed. */
static bool answer_queue(batch *work)
{
    const size_t count = work->queue.count;
    const double fraction_read = bwi_reader_fraction(work->reader);
    for (size_t next = 0; work->code == CLI_DONE && next < count;) {
        const size_t end = next + prepare_entries(work, next);
        for (; work->code == CLI_DONE && next < end; next++)
            work->code = print_entry(work, &work->queue.entries[next]);
        if (work->code == CLI_DONE && !cli_printer_flush(work->printer))
            work->code = CLI_SYSTEM;
        const double gained = (fraction_read - work->fraction_done) * (double)next / (double)count;
        if (work->code == CLI_DONE && work->printer->lines > 1)
            cli_progress_of_whole("queries", fraction_read < 0 ? -1 : work->fraction_done + gained);
    }
    work->fraction_done = fraction_read;
    cli_queue_empty(&work->queue);
    return work->code == CLI_DONE;
}

static bool before_waiting(void *data)
{
    const bool goes_on = answer_queue(data);
    if (isatty(STDIN_FILENO))
        cli_progress_rest();
    return goes_on;
}

int cli_answer_batch(cli_printer *printer)
{
    const cli_run *run = printer->run;
    batch work = {.printer = printer};
    const int code = cli_open_queries(&work.reader, run->request->text[BWI_OPTION_INPUT], run);
    if (code != CLI_DONE)
        return code;
    bwi_reader_on_wait(work.reader, before_waiting, &work);
    bwi_row_init(&work.scratch);
    /* Of its own, since a bad line is reported only after the earlier ones have been counted. */
    bw_context *reading = bw_context_copy(run->context);
    const bwi_row *row = NULL;
    bw_status status = BW_OK;
    while ((status = bwi_reader_next(&row, work.reader, reading)) == BW_OK && row != NULL) {
        cli_queue_add(&work.queue, row, run->request->fields.count);
        if (cli_queue_is_full(&work.queue) && !answer_queue(&work))
            break;
    }
    if (answer_queue(&work))
        work.code = cli_check(status, reading);
    bw_context_free(reading);
    bwi_row_clear(&work.scratch);
    cli_crew_free(work.crew);
    bwi_free(work.queue.entries);
    bwi_reader_free(work.reader);
    return work.code;
}
