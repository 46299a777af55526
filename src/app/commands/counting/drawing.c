#include "app/commands/counting/drawing.h"

#include "base/memory.h"

/* A horse that does not fit a word is too far off to be seen. */
static bool is_in_sight(const bwi_value *coordinate)
{
    return coordinate->kind == BWI_VALUE_WORD && coordinate->word > INT64_MIN / 2 &&
           coordinate->word < INT64_MAX / 2;
}

void cli_drawing_init(cli_drawing *drawing, const cli_run *run, const bwi_row *row)
{
    const bwi_request *request = run->request;
    size_t count = request->horse_count;
    drawing->horses = bwi_new(count + 1, sizeof *drawing->horses);
    for (size_t i = 0; i < count; i++)
        drawing->horses[i] = request->horses[i];
    const bwi_value *x = &row->values[BWI_PAWN_HORSE_X];
    const bwi_value *y = &row->values[BWI_PAWN_HORSE_Y];
    const int64_t origin = request->fields.origin;
    if (request->problem == BWI_COMMAND_PAWN && is_in_sight(x) && is_in_sight(y))
        drawing->horses[count++] = (bwi_vector){x->word - origin, y->word - origin};
    drawing->style = (picture_style){.title = run->command_line,
                                     .form = request->form,
                                     .parameter = bwi_request_parameter(request),
                                     .one_based = request->given[BWI_OPTION_ONE_BASED],
                                     .row_column = request->given[BWI_OPTION_ROW_COLUMN],
                                     .terminal = cli_output_is_terminal(run->output),
                                     .horses = drawing->horses,
                                     .horse_count = count};
}

void cli_drawing_clear(cli_drawing *drawing)
{
    bwi_free(drawing->horses);
}
