/* A line that names the columns, and the rows under one that has more than a query has fields. */
#include "text/input/label.h"
#include "text/input/state.h"
#include "text/names.h"

enum { MOST_COLUMNS = 256, LONGEST_PAIR = 32 };

/* What each column's name means: as a whole, and by any one word of it. */
typedef struct {
    bwi_role exact[MOST_COLUMNS], hinted[MOST_COLUMNS];
    size_t count;
    uint32_t exact_roles, hinted_roles;
    char delimiter;
} naming;

/* Takes the next cell, quotes and all, and the delimiter after it. False after the last. */
static bool take_cell(bwi_span *cell, bwi_span *rest, char delimiter)
{
    if (rest->start == NULL)
        return false;
    const char *at = rest->start;
    for (bool is_quoted = false; at < rest->end && (is_quoted || *at != delimiter); at++)
        is_quoted ^= *at == '"';
    *cell = (bwi_span){rest->start, at};
    rest->start = at < rest->end ? at + 1 : NULL;
    return true;
}

static bwi_role hinted_role(bwi_span name)
{
    bwi_role role = bwi_role_named(name);
    while (role == BWI_ROLE_NONE && name.start < name.end) {
        bwi_span word = {name.start, name.start};
        while (word.end < name.end && bwi_is_letter(*word.end))
            word.end++;
        if (word.end > word.start)
            role = bwi_role_named(word);
        name.start = word.end < name.end ? word.end + 1 : name.end;
    }
    return role;
}

static void add_column(naming *names, bwi_span name)
{
    if (names->count == MOST_COLUMNS)
        return;
    names->exact[names->count] = bwi_role_named(name);
    names->hinted[names->count] =
        names->delimiter != 0 ? hinted_role(name) : names->exact[names->count];
    names->exact_roles |= 1U << names->exact[names->count];
    names->hinted_roles |= 1U << names->hinted[names->count];
    names->count++;
}

/* Empty cells at the end are no columns. */
static void name_cells(naming *names, bwi_span line)
{
    const char *delimiter = "\t;|,";
    while (*delimiter != '\0' && !bwi_span_has(bwi_span_trim(line, BWI_SPACES), *delimiter))
        delimiter++;
    *names = (naming){.delimiter = *delimiter};
    size_t filled = 0;
    for (bwi_span cell; *delimiter != '\0' && take_cell(&cell, &line, *delimiter);) {
        add_column(names, cell);
        if (bwi_span_skip(cell, BWI_SPACES "\"") != cell.end)
            filled = names->count;
    }
    names->count = filled;
}

static void name_words(naming *names, const bwi_tokens *tokens)
{
    *names = (naming){0};
    for (size_t i = 0; i < tokens->count; i++)
        add_column(names, tokens->items[i].text);
}

static bool names_each_once(bwi_header *header, const naming *names, const bwi_fields *fields)
{
    bwi_header found = {.columns = names->count, .delimiter = names->delimiter};
    size_t uses[BWI_MAX_FIELDS + 1] = {0};
    for (size_t column = 0; column < names->count; column++) {
        const size_t field = bwi_field_of_role(fields, names->exact[column], names->exact_roles);
        uses[field]++;
        if (field < fields->count)
            found.column_of[field] = column;
    }
    for (size_t field = 0; field < fields->count; field++)
        if (uses[field] != 1)
            return false;
    *header = found;
    return true;
}

/* One word of three proves little: "Knight moves data" is a title. */
static bool contradicts_order(const naming *names, const bwi_fields *fields)
{
    const bool is_wide = names->delimiter != 0 && names->count > fields->count;
    const bwi_role *roles = is_wide ? names->exact : names->hinted;
    size_t evidence = 0;
    bool is_misplaced = false;
    for (size_t column = 0; (is_wide || names->count == fields->count) && column < names->count;
         column++) {
        const size_t field = bwi_field_of_role(fields, roles[column], names->hinted_roles);
        if (field == fields->count)
            continue;
        evidence += names->delimiter != 0 && names->exact[column] != BWI_ROLE_NONE ? 2 : 1;
        is_misplaced = is_misplaced || column >= fields->count || field != fields->order[column];
    }
    return is_misplaced && (evidence >= 2 || fields->count == 2);
}

/* As in "kzx,y", where a letter stands in place of a separator. */
static bool has_joined_names(const bwi_tokens *tokens, const bwi_fields *fields)
{
    size_t names = 0;
    bool is_joined = false;
    for (size_t i = 0; i < tokens->count; i++) {
        const bwi_span word = tokens->items[i].text;
        names += bwi_names_a_field(word, fields);
        for (bwi_span rest = word; rest.start < rest.end && bwi_span_length(word) < LONGEST_PAIR;) {
            const bwi_span head = {word.start, rest.start};
            bwi_span_take_character(&rest);
            is_joined =
                is_joined || (bwi_names_a_field(head, fields) && bwi_names_a_field(rest, fields));
        }
    }
    return is_joined && names + 2 == fields->count &&
           (tokens->has_joints || tokens->count < fields->count);
}

/* Sets a header if the line names every field once. One that names only some is refused if they
 * stand in other places than they would be read from. */
static bw_status read_header(bwi_header *header, const bwi_tokens *tokens, const bwi_fields *fields,
                             bw_context *context)
{
    naming cells, words;
    name_cells(&cells, tokens->line);
    name_words(&words, tokens);
    *header = (bwi_header){0};
    if (names_each_once(header, &cells, fields) || names_each_once(header, &words, fields))
        return BW_OK;
    if (!contradicts_order(&cells, fields) && !contradicts_order(&words, fields) &&
        !has_joined_names(tokens, fields))
        return BW_OK;
    bwi_set_message(context, "this header suggests another order, but does not name each of the ");
    bwi_fields_describe(context, fields);
    bwi_extend_message(context, " once; use those names");
    return BW_INVALID;
}

static bool agrees_with_order(const bwi_header *header, const bwi_fields *fields)
{
    for (size_t i = 1; i < fields->count; i++)
        if (header->column_of[fields->order[i]] < header->column_of[fields->order[i - 1]])
            return false;
    return true;
}

/* Whether it is little but the names, in another order than the fields'. */
static bool only_reorders(const bwi_header *header, const bwi_fields *fields)
{
    size_t least = SIZE_MAX, most = 0;
    for (size_t field = 0; field < fields->count; field++) {
        least = header->column_of[field] < least ? header->column_of[field] : least;
        most = header->column_of[field] > most ? header->column_of[field] : most;
    }
    return !agrees_with_order(header, fields) &&
           (most - least < fields->count || header->columns <= fields->count + 1);
}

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
    for (size_t column = 0; take_cell(&cell, &rest, header->delimiter); column++) {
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
    if (header_line == 0 || reader->queries > 0 || only_reorders(header, &reader->fields))
        return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(&reader->lines, NULL),
                           "the header has %zu columns, but this row has %zu", header->columns,
                           tokens->count);
    bwi_note_at(bwi_notes_of(&reader->lines),
                (bwi_place){reader->lines.source.name, header_line, 1},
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
    if (read_header(&header, &reader->tokens, &reader->fields, context) != BW_OK)
        return bwi_fail_at(BW_INVALID, place, context);
    /* After data, only the same shape again is a header, as where two files were joined. */
    const bool is_plain = header.columns == reader->fields.count;
    const bool is_strict = bwi_is_strict(&reader->lines);
    *is_taken = header.columns > 0 && reader->sample.held <= 1 &&
                ((is_plain && header.columns > 1) || reader->queries == 0 ||
                 header.columns == reader->header.columns);
    if (!*is_taken)
        return BW_OK;
    if (is_strict && reader->fields.is_ordered && !agrees_with_order(&header, &reader->fields))
        return BWI_FAIL_AT(context, BW_INVALID, place,
                           "this header has another order than --fields, which --strict forbids");
    if (reader->header.columns == 0)
        bwi_note_at(bwi_notes_of(&reader->lines), place, "'%s' is taken as a header%s",
                    bwi_lines_show(&reader->lines).text,
                    is_plain ? "" : "; columns that name no field are skipped");
    /* A sentence that holds the names does not displace a header proper. */
    if (is_plain || header.delimiter != 0 || reader->header.columns != reader->fields.count) {
        reader->header = header;
        reader->header_line = is_strict || bwi_could_be_data(reader) ? 0 : place.line;
    }
    return BW_OK;
}
