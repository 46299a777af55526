/* Any bytes are read, or refused with a line, a column and a printable cause. The first byte picks
 * what they are: the queries of one of the four problems, a list of squares, or a map. */
#include "text/reader.h"
#include "tests/text/fuzz/fuzz.h"
#include "text/input/map.h"

static void take_note(void *data, const char *text)
{
    (void)data;
    require_printable(text);
}

static bw_status read_map(bwi_span text, bw_context *context)
{
    bwi_lines lines = {0};
    bwi_map map = {0};
    bwi_source_from_memory(&lines.source, text, NULL);
    const bw_status status = bwi_map_read(&map, &lines, (bwi_notes){take_note, NULL}, context);
    require(status != BW_OK ||
            (map.width > 0 && (size_t)(map.width * map.height) == map.length - map.first));
    bwi_map_clear(&map);
    bwi_lines_close(&lines);
    return status;
}

static bw_status read_rows(bwi_span text, bwi_command problem, bw_context *context)
{
    bwi_fields fields;
    bwi_task task;
    bwi_fields_init(&fields, problem);
    fields.keeps_powers = true;
    bwi_task_init(&task);
    bwi_reader *reader = bwi_reader_from_memory(text.start, bwi_span_length(text), NULL, &fields,
                                                (bwi_notes){take_note, NULL});
    const bwi_row *row = NULL;
    uint64_t line = 0;
    bw_status status = BW_OK;
    while ((status = bwi_reader_next(&row, reader, context)) == BW_OK && row != NULL) {
        require(row->line >= line && bwi_task_set(&task, row, &fields, context) == BW_OK);
        line = row->line;
    }
    require(status != BW_OK || line > 0 || problem == BWI_COMMAND_NONE);
    bwi_reader_free(reader);
    bwi_task_clear(&task);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const bwi_command problems[] = {BWI_COMMAND_KNIGHT, BWI_COMMAND_PAWN, BWI_COMMAND_WALK,
                                           BWI_COMMAND_PATHS, BWI_COMMAND_NONE};
    static bw_context context;
    if (size == 0)
        return 0;
    const bwi_span text = {(const char *)data + 1, (const char *)data + size};
    const size_t kind = data[0] % 6;
    const bw_status status =
        kind == 5 ? read_map(text, &context) : read_rows(text, problems[kind], &context);
    if (status != BW_OK) {
        require_sound_failure(status, &context);
        require(strncmp(context.message, "line ", 5) == 0 &&
                strstr(context.message, ", column ") != NULL);
    }
    return 0;
}
