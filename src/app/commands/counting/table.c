/* --table: a picture, or a line of JSON or CSV for each square. */
#include "app/commands/counting/answer.h"
#include "app/commands/counting/drawing.h"

typedef struct {
    cli_printer *printer;
    cli_record record;
    bwi_value x, y;
} cell_stream;

static bool take_cell(void *data, int64_t x, int64_t y, bool blocked, const bw_answer *answer)
{
    (void)blocked;
    cell_stream *stream = data;
    const int64_t origin = stream->printer->run->request->fields.origin;
    bwi_value_set_word(&stream->x, x + origin);
    bwi_value_set_word(&stream->y, y + origin);
    stream->record.answer = answer;
    return cli_printer_stream(stream->printer, &stream->record);
}

/* Each line reads as the query that ends on its square. */
static int list_table(cli_printer *printer, const bwi_row *row)
{
    const bwi_request *request = printer->run->request;
    const cli_solver *solver = &printer->solver;
    cell_stream stream = {.printer = printer, .record = cli_record_of(row, NULL)};
    bwi_value_init(&stream.x);
    bwi_value_init(&stream.y);
    if (request->family == BW_WALKS) {
        stream.record.values[BWI_KNIGHT_X] = &stream.x;
        stream.record.values[BWI_KNIGHT_Y] = &stream.y;
        stream.record.values[BWI_KNIGHT_K] = &row->values[request->fields.count - 1];
    } else {
        stream.record.values[BWI_PATHS_N] = &stream.x;
        stream.record.values[BWI_PATHS_M] = &stream.y;
    }
    const bw_status status =
        bw_count_table(take_cell, &stream, solver->counter, solver->task.query, solver->context);
    bwi_value_clear(&stream.x);
    bwi_value_clear(&stream.y);
    return cli_printer_check(printer, status);
}

static int draw_table(cli_printer *printer, const bwi_row *row)
{
    const cli_run *run = printer->run;
    const cli_solver *solver = &printer->solver;
    FILE *stream = cli_output_stream(run->output);
    if (printer->lines++ > 0)
        (void)fputc('\n', stream);
    cli_drawing drawing;
    cli_drawing_init(&drawing, run, row);
    const int code =
        (run->request->format == BWI_FORMAT_SVG ? picture_table_svg : picture_table_text)(
            stream, &drawing.style, solver->counter, solver->task.query, solver->context);
    cli_drawing_clear(&drawing);
    return code;
}

int cli_answer_table(cli_printer *printer, const bwi_row *row)
{
    const bwi_format format = printer->run->request->format;
    if (format == BWI_FORMAT_JSON || format == BWI_FORMAT_CSV)
        return list_table(printer, row);
    return draw_table(printer, row);
}
