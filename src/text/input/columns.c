/* Headers, and the rows under one that has more columns than a query has fields. */
#include "text/input/label.h"
#include "text/input/state.h"

static bw_status read_cell(bwi_token *number, bwi_reader *reader, bwi_span cell, size_t field,
                           bw_context *context)
{
    bwi_tokens_split(&reader->tokens, bwi_without_comment(cell));
    bwi_tokens_join(&reader->tokens, 1);
    if (reader->tokens.count != 1 || reader->tokens.open_brackets != 0)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(&reader->lines, cell.start),
                           "the column of %s must hold one number, not '%s'",
                           reader->fields.names[field], bwi_show_span(cell).text);
    *number = reader->tokens.items[0];
    return BW_OK;
}

/* Under a header with further columns, which may be empty or hold any text. */
static bw_status take_cells(bwi_reader *reader, bwi_span text, bw_context *context)
{
    const bwi_header *header = &reader->header;
    bwi_token cells[BWI_MAX_FIELDS];
    const bwi_token *numbers[BWI_MAX_FIELDS] = {NULL};
    bwi_span cell, rest = text;
    for (size_t column = 0; bwi_take_cell(&cell, &rest, header->delimiter); column++) {
        if (column >= header->columns && bwi_span_skip(cell, BWI_SPACES "\"") != cell.end)
            return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(&reader->lines, cell.start),
                               "this row has more columns than the header's %zu", header->columns);
        for (size_t field = 0; field < reader->fields.count; field++) {
            if (header->column_of[field] == column) {
                BWI_TRY(read_cell(&cells[field], reader, cell, field, context));
                numbers[field] = &cells[field];
            }
        }
    }
    for (size_t field = 0; field < reader->fields.count; field++)
        if (numbers[field] == NULL)
            return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(&reader->lines, text.end),
                               "this row ends before the column of %s",
                               reader->fields.names[field]);
    return bwi_gather_query(reader, numbers, context);
}

bw_status bwi_take_wide_row(bool *is_taken, bwi_reader *reader, bwi_span text, bw_context *context)
{
    const bwi_header *header = &reader->header;
    const bwi_tokens *tokens = &reader->tokens;
    const uint64_t header_line = reader->header_line;
    reader->header_line = 0;
    *is_taken = true;
    if (header->delimiter != 0 && bwi_span_has(text, header->delimiter))
        return take_cells(reader, text, context);
    const bwi_comma_use commas = bwi_tokens_join(&reader->tokens, header->columns);
    if (tokens->count == header->columns && !bwi_commas_are_doubtful(commas) &&
        !tokens->has_names) {
        const bwi_token *numbers[BWI_MAX_FIELDS] = {NULL};
        for (size_t field = 0; field < reader->fields.count; field++)
            numbers[field] = &tokens->items[header->column_of[field]];
        return bwi_gather_query(reader, numbers, context);
    }
    if (header_line == 0 || reader->queries > 0 || bwi_header_reorders(header, &reader->fields))
        return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(&reader->lines, NULL),
                           "the header has %zu columns, but this row has %zu", header->columns,
                           tokens->count);
    bwi_note_at(reader->notes, (bwi_place){reader->lines.source.name, header_line, 1},
                "the rows do not fit it, so it is skipped as a title");
    reader->header = (bwi_header){0};
    bwi_tokens_split(&reader->tokens, tokens->line);
    *is_taken = false;
    return BW_OK;
}

bw_status bwi_take_header(bool *is_taken, bwi_reader *reader, bw_context *context)
{
    const bwi_place place = bwi_lines_place(&reader->lines, NULL);
    bwi_header header;
    if (bwi_read_header(&header, &reader->tokens, &reader->fields, context) != BW_OK)
        return bwi_fail_at(BW_INVALID, place, context);
    /* After data, only the same shape again is a header, as where two files were joined. */
    const bool is_plain = header.columns == reader->fields.count;
    *is_taken = header.columns > 0 && reader->sample.held <= 1 &&
                (is_plain || reader->queries == 0 || header.columns == reader->header.columns);
    if (!*is_taken)
        return BW_OK;
    if (reader->header.columns == 0)
        bwi_note_at(reader->notes, place, "'%s' is taken as a header%s",
                    bwi_lines_show(&reader->lines).text,
                    is_plain ? "" : "; columns that name no field are skipped");
    /* A sentence that holds the names does not displace a header proper. */
    if (is_plain || header.delimiter != 0 || reader->header.columns != reader->fields.count) {
        reader->header = header;
        reader->header_line = place.line;
    }
    return BW_OK;
}
