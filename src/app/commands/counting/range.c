/* A range: streamed a line at a time, or plotted. */
#include <inttypes.h>

#include "app/commands/counting/answer.h"
#include "app/commands/counting/drawing.h"
#include "app/io/progress.h"

/* A plot shows nothing until its last term, so unlike a stream it cannot be left early. */
enum { MOST_PLOTTED_TERMS = 100000000 };

typedef struct {
    cli_printer *printer;
    cli_record record;
    picture_plot *plot; /* NULL if lines are printed */
} term_stream;

static bool take_term(void *data, uint64_t position, const bw_answer *answer)
{
    term_stream *stream = data;
    const double terms = (double)stream->printer->solver.task.terms;
    cli_progress_of_whole("terms of the range", (double)position / terms);
    if (stream->plot != NULL) {
        cli_printer *printer = stream->printer;
        printer->stream_status =
            picture_plot_take(stream->plot, position, answer, printer->stream_context);
        return printer->stream_status == BW_OK;
    }
    stream->record.position = position;
    stream->record.answer = answer;
    return cli_printer_stream(stream->printer, &stream->record);
}

int cli_answer_range(cli_printer *printer, const bwi_row *row)
{
    const cli_run *run = printer->run;
    const bwi_task *task = &printer->solver.task;
    const bool is_plotted = run->request->format == BWI_FORMAT_SVG;
    if (is_plotted && task->terms > MOST_PLOTTED_TERMS)
        return cli_error(CLI_LIMIT,
                         "the plot needs %" PRIu64 " terms, and the limit is %d; a STEP would "
                         "work, as in A..B..STEP",
                         task->terms, MOST_PLOTTED_TERMS);
    term_stream stream = {.printer = printer, .record = cli_record_of(row, NULL)};
    cli_drawing drawing;
    cli_drawing_init(&drawing, run, row);
    if (is_plotted) {
        const size_t field = cli_running_field(row, run->request);
        stream.plot =
            picture_plot_new(&drawing.style, run->request->fields.names[field],
                             row->values[field].number, row->values[field].step, task->terms);
        printer->lines++;
    }
    const bw_status status = bw_count_range(take_term, &stream, printer->solver.counter,
                                            task->query, task->stride, task->terms, run->context);
    if (stream.plot != NULL && status == BW_OK)
        picture_plot_write(cli_output_stream(run->output), stream.plot);
    picture_plot_free(stream.plot);
    cli_drawing_clear(&drawing);
    return cli_printer_check(printer, status);
}
