/* Any bytes are read, or refused with a line, a column and a printable cause. The first byte picks
 * what they are: the queries of one of the four problems, a list of squares, or a map; their
 * dimension; and whether they are read under --strict. */
#include "text/input/reader.h"

#include "tests/text/fuzz/fuzz.h"
#include "text/answer/solver.h"

static bw_status read_map(const bwi_input_options *options, bw_context *context)
{
    bwi_map map;
    const bw_status status = bwi_map_read(&map, NULL, options, context);
    require(status != BW_OK ||
            (map.width > 0 && (size_t)(map.width * map.height) == map.length - map.first));
    bwi_map_clear(&map);
    return status;
}

static bw_status read_rows(const bwi_input_options *options, bwi_command problem, size_t dimension,
                           bw_context *context)
{
    bwi_request request = {0};
    bwi_fields_init(&request.fields, problem, dimension);
    request.fields.keeps_powers = true;
    bwi_solver solver;
    bwi_solver_init(&solver, &request, NULL, context);
    bwi_reader *reader = NULL;
    require(bwi_reader_open(&reader, NULL, &request.fields, options, context) == BW_OK);
    const bwi_row *row = NULL;
    uint64_t line = 0;
    bw_status status = BW_OK;
    while ((status = bwi_reader_next(&row, reader, context)) == BW_OK && row != NULL) {
        require(row->line >= line);
        require(problem == BWI_COMMAND_NONE || bwi_solver_set(&solver, row) == BW_OK);
        line = row->line;
    }
    require(status != BW_OK || line > 0 || problem == BWI_COMMAND_NONE);
    bwi_reader_close(&reader);
    bwi_solver_close(&solver);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const bwi_command problems[] = {BWI_COMMAND_KNIGHT, BWI_COMMAND_PAWN, BWI_COMMAND_WALK,
                                           BWI_COMMAND_PATHS, BWI_COMMAND_NONE};
    static bw_context context;
    if (size == 0)
        return 0;
    put_on_standard_input(data + 1, size - 1);
    const bwi_input_options options = {.is_strict = data[0] >= 192, .notes = {take_note, NULL}};
    const size_t kind = data[0] % 6;
    /* Paths and squares have any dimension. */
    const size_t dimension = kind >= 3 ? (size_t)data[0] / 6 % BW_MAX_DIMENSION + 1 : 2;
    const bw_status status = kind == 5 ? read_map(&options, &context)
                                       : read_rows(&options, problems[kind], dimension, &context);
    if (status != BW_OK) {
        require_sound_failure(status, &context);
        require(strncmp(context.message, "line ", 5) == 0 &&
                strstr(context.message, ", column ") != NULL);
    }
    return 0;
}
