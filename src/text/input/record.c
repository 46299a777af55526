/* What one line is: numbers in order, pairs such as x=7, a row under a header, a header, or a
 * title. */
#include "text/input/state.h"

/* ---- Headers, and the rows under one that has more columns than a query has fields ---- */

enum { MOST_COLUMNS = 256, LONGEST_PAIR = 32 };

/* What each column's name means: as a whole, and by any one word of it. */
typedef struct {
    bwi_role exact[MOST_COLUMNS], hinted[MOST_COLUMNS];
    size_t count;
    uint32_t exact_roles, hinted_roles;
    char delimiter;
    const bwi_fields *fields;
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

static bwi_role hinted_role(bwi_span name, const bwi_fields *fields)
{
    bwi_role role = bwi_role_named(name, fields);
    while (role == BWI_ROLE_NONE && name.start < name.end) {
        const bwi_span word = bwi_span_letters(name);
        if (word.end > word.start)
            role = bwi_role_named(word, fields);
        name.start = word.end < name.end ? word.end + 1 : name.end;
    }
    return role;
}

static void add_column(naming *names, bwi_span name)
{
    if (names->count == MOST_COLUMNS)
        return;
    const bwi_role exact = bwi_role_named(name, names->fields);
    const bwi_role hinted = names->delimiter != 0 ? hinted_role(name, names->fields) : exact;
    names->exact_roles |= 1U << exact;
    names->hinted_roles |= 1U << hinted;
    names->exact[names->count] = exact;
    names->hinted[names->count++] = hinted;
}

/* Empty cells at the end are no columns. */
static void name_cells(naming *names, bwi_span line, const bwi_fields *fields)
{
    const char *delimiter = "\t;|,";
    while (*delimiter != '\0' && !bwi_span_has(bwi_span_trim(line, BWI_SPACES), *delimiter))
        delimiter++;
    *names = (naming){.delimiter = *delimiter, .fields = fields};
    size_t filled = 0;
    for (bwi_span cell; *delimiter != '\0' && take_cell(&cell, &line, *delimiter);) {
        add_column(names, cell);
        if (!bwi_span_has_only(cell, BWI_SPACES "\""))
            filled = names->count;
    }
    names->count = filled;
}

/* No header, unless each field is named once. */
static bwi_header header_of(const naming *names, const bwi_fields *fields)
{
    bwi_header header = {.columns = names->count, .delimiter = names->delimiter};
    size_t named = 0;
    bool is_named[BWI_MAX_FIELDS] = {false};
    for (size_t column = 0; column < names->count; column++) {
        const size_t field = bwi_field_of_role(fields, names->exact[column], names->exact_roles);
        if (field == fields->count)
            continue;
        if (is_named[field])
            return (bwi_header){0};
        is_named[field] = true;
        header.column_of[field] = column;
        header.order[named++] = field;
    }
    return named == fields->count ? header : (bwi_header){0};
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
static bw_status read_header(bwi_header *header, const bwi_reader *reader)
{
    const bwi_tokens *tokens = &reader->tokens;
    const bwi_fields *fields = &reader->fields;
    naming cells, words = {.fields = fields};
    name_cells(&cells, tokens->line, fields);
    for (size_t i = 0; i < tokens->count; i++)
        add_column(&words, tokens->items[i].text);
    *header = header_of(&cells, fields);
    if (header->columns == 0)
        *header = header_of(&words, fields);
    const size_t axes = bwi_count_axes(fields);
    if (header->columns > 0 && axes != 0 && axes != 2 &&
        ((cells.exact_roles | words.exact_roles) & ((1U << BW_MAX_DIMENSION) - 1)) >> axes != 0)
        return BWI_REFUSE(&reader->lines, NULL, "this header names more axes than a %s has: %s",
                          reader->noun, bwi_show_fields(fields).text);
    if (header->columns > 0 ||
        !(contradicts_order(&cells, fields) || contradicts_order(&words, fields) ||
          has_joined_names(tokens, fields)))
        return BW_OK;
    return BWI_REFUSE(&reader->lines, NULL,
                      "this header suggests another order, but does not name each of the %s once; "
                      "use those names",
                      bwi_show_fields(fields).text);
}

static bool agrees_with_order(const bwi_header *header, const bwi_fields *fields)
{
    return memcmp(header->order, fields->order, fields->count * sizeof *fields->order) == 0;
}

/* Whether it is little but the names, in another order than the fields'. */
static bool only_reorders(const bwi_header *header, const bwi_fields *fields)
{
    const size_t first = header->column_of[header->order[0]];
    const size_t last = header->column_of[header->order[fields->count - 1]];
    return !agrees_with_order(header, fields) &&
           (last - first < fields->count || header->columns <= fields->count + 1);
}

/* Under a header with further columns, which may be empty or hold any text. */
static bw_status take_cells(bwi_reader *reader, bwi_span text)
{
    const bwi_header *header = &reader->header;
    bwi_token cells[BWI_MAX_FIELDS];
    const bwi_token *numbers[BWI_MAX_FIELDS] = {NULL};
    bwi_span cell, rest = text;
    for (size_t column = 0, taken = 0; take_cell(&cell, &rest, header->delimiter); column++) {
        if (column >= header->columns && !bwi_span_has_only(cell, BWI_SPACES "\""))
            return BWI_REFUSE(&reader->lines, cell.start,
                              "this row has more columns than the header's %zu", header->columns);
        if (taken == reader->fields.count || column != header->column_of[header->order[taken]])
            continue;
        const size_t field = header->order[taken++];
        bwi_tokens_split(&reader->tokens, bwi_without_comment(cell));
        bwi_tokens_join(&reader->tokens, 1);
        if (reader->tokens.count != 1 || reader->tokens.open_brackets != 0)
            return BWI_REFUSE(&reader->lines, cell.start,
                              "the column of %s must hold one number, not '%s'",
                              reader->fields.names[field], bwi_show(cell).text);
        cells[field] = reader->tokens.items[0];
        numbers[field] = &cells[field];
    }
    for (size_t field = 0; field < reader->fields.count; field++)
        if (numbers[field] == NULL)
            return BWI_REFUSE(&reader->lines, text.end, "this row ends before the column of %s",
                              reader->fields.names[field]);
    return bwi_gather_query(reader, numbers);
}

/* After data, only the same shape again is a header, as where two files were joined. */
static bool may_stand_here(const bwi_header *header, const bwi_reader *reader)
{
    return header->columns > 0 && reader->sample.held <= 1 &&
           ((header->columns == reader->fields.count && header->columns > 1) ||
            reader->queries == 0 || header->columns == reader->header.columns);
}

static bw_status take_header(bwi_reader *reader, const bwi_header *header)
{
    const bool is_plain = header->columns == reader->fields.count;
    const bool is_strict = bwi_is_strict(&reader->lines);
    if (is_strict && reader->fields.is_ordered && !agrees_with_order(header, &reader->fields))
        return BWI_REFUSE(&reader->lines, NULL,
                          "this header has another order than --fields, which --strict forbids");
    if (reader->header.columns == 0)
        BWI_NOTE(&reader->lines, "'%s' is taken as a header%s", bwi_lines_show(&reader->lines).text,
                 is_plain ? "" : "; columns that name no field are skipped");
    /* A sentence that holds the names does not displace a header proper. */
    if (is_plain || header->delimiter != 0 || reader->header.columns != reader->fields.count) {
        reader->header = *header;
        reader->header_line = is_strict || bwi_could_be_data(reader) ? 0 : reader->lines.number;
    }
    return BW_OK;
}

/* ---- Other records ---- */

/* A header may have a column "Run 2", but has no x=7 and no two numbers in a row. */
static bool has_values(const bwi_tokens *tokens)
{
    for (size_t i = 1; i < tokens->count; i++)
        if (bwi_token_is_number(&tokens->items[i]) &&
            (tokens->items[i - 1].is_name || bwi_token_is_number(&tokens->items[i - 1])))
            return true;
    return false;
}

bool bwi_is_data(const bwi_reader *reader)
{
    const bwi_tokens *tokens = &reader->tokens;
    for (size_t i = 0; i + 1 < tokens->count && tokens->items[i].is_name; i += 2)
        if ((tokens->count == 2 || bwi_token_is_number(&tokens->items[i + 1])) &&
            bwi_names_a_field(tokens->items[i].text, &reader->fields))
            return true;
    return bwi_token_is_number(&tokens->items[0]);
}

/* Names that our own JSON and most test data have beside the query. */
static bool is_ignored_name(bwi_span name)
{
    return bwi_span_is(name, "count") || bwi_span_is(name, "id") || bwi_span_is(name, "answer") ||
           bwi_span_is(name, "expected");
}

static bw_status take_pair(const bwi_token **numbers, const bwi_reader *reader, size_t index,
                           uint32_t roles)
{
    const bwi_fields *fields = &reader->fields;
    const bwi_token *name = &reader->tokens.items[index];
    const size_t field = bwi_field_of_role(fields, bwi_role_named(name->text, fields), roles);
    if (field == fields->count && !is_ignored_name(name->text))
        return bwi_lines_blame(bwi_refuse_field_name(name->text, fields, reader->lines.context),
                               &reader->lines, name->text.start);
    if (index + 1 == reader->tokens.count || name[1].is_name)
        return BWI_REFUSE(&reader->lines, name->text.start, "'%s' has no value",
                          bwi_show(name->text).text);
    if (field == fields->count)
        return BW_OK;
    if (numbers[field] != NULL)
        return BWI_REFUSE(&reader->lines, name->text.start, "%s is given twice",
                          fields->names[field]);
    numbers[field] = name + 1;
    return BW_OK;
}

/* Numbers with no name fill the fields that are left, and must fill them all. */
static bw_status take_pairs(bwi_reader *reader)
{
    const bwi_fields *fields = &reader->fields;
    const bwi_tokens *tokens = &reader->tokens;
    const bwi_comma_use commas = bwi_tokens_join(&reader->tokens, 0);
    const bwi_token *numbers[BWI_MAX_FIELDS] = {NULL}, *unnamed = NULL;
    uint32_t roles = 0;
    for (size_t i = 0; i < tokens->count; i++)
        roles |= tokens->items[i].is_name ? 1U << bwi_role_named(tokens->items[i].text, fields) : 0;
    for (size_t i = 0; i < tokens->count; i++)
        if (tokens->items[i].is_name)
            BWI_TRY(take_pair(numbers, reader, i, roles));
    size_t position = 0, filled = 0;
    for (size_t i = 0; i < tokens->count; i += tokens->items[i].is_name ? 2 : 1) {
        if (tokens->items[i].is_name)
            continue;
        unnamed = &tokens->items[i];
        while (position < fields->count && numbers[fields->order[position]] != NULL)
            position++;
        if (!bwi_token_is_number(unnamed))
            return bwi_refuse_word(reader, unnamed);
        if (position == fields->count)
            return BWI_REFUSE(&reader->lines, unnamed->text.start, "no field is left for '%s'",
                              bwi_show(unnamed->text).text);
        numbers[fields->order[position]] = unnamed;
    }
    for (size_t field = 0; field < fields->count; field++)
        filled += numbers[field] != NULL;
    if (unnamed != NULL && bwi_commas_are_doubtful(commas))
        return bwi_refuse_commas(reader, bwi_lines_place(&reader->lines, commas.joined));
    if (unnamed != NULL && filled < fields->count)
        return BWI_REFUSE(&reader->lines, unnamed->text.start,
                          "'%s' needs a name, since the line is not a whole query",
                          bwi_show(unnamed->text).text);
    return filled == fields->count ? bwi_gather_query(reader, numbers)
                                   : bwi_gather_named(reader, numbers);
}

/* Comments are gone, so what starts with # is a spreadsheet's error. */
static bool is_missing_value(bwi_span word)
{
    static const char *const words[] = {"nan", "na", "n/a", "null", "none", "inf", "infinity"};
    for (size_t i = 0; i < BWI_LENGTH(words); i++)
        if (bwi_span_is(bwi_span_trim(word, "+-"), words[i]))
            return true;
    return *word.start == '#';
}

/* 128MB, $7 and lO are words in a sentence, but spoilt numbers in a line as short as a row. */
static size_t count_numbers(const bwi_tokens *tokens, size_t row)
{
    size_t numbers = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        const bwi_span text = tokens->items[i].text;
        if (tokens->count <= row)
            numbers += bwi_starts_like_number(
                           (bwi_span){bwi_span_skip(text, "!$%&*/?@\\^_~"), text.end}) ||
                       bwi_span_has_only(text, "0123456789OolI");
        else if (bwi_starts_like_number(text))
            numbers +=
                bwi_span_starts_with(text, "0x") || bwi_span_has_only(text, "0123456789+-*^()._eE");
    }
    return numbers;
}

bool bwi_could_be_data(const bwi_reader *reader)
{
    const bwi_tokens *tokens = &reader->tokens;
    const bwi_span first = tokens->items[0].text;
    const size_t row = reader->fields.count;
    if (row == 1)
        return tokens->count == 1 || bwi_span_has_any(tokens->line, "0123456789");
    /* One name is what is left of a header. In a list, a1 is more likely a square than a title. */
    if (tokens->count == 1 && bwi_names_a_field(first, &reader->fields))
        return true;
    if (bwi_reads_squares(reader) && tokens->count == 1 && bwi_span_length(first) > 1 &&
        bwi_is_digit(first.start[1]))
        return true;
    return count_numbers(tokens, row) + 1 >= row ||
           (tokens->count == row && is_missing_value(first));
}

static bw_status take_title(bwi_reader *reader)
{
    const bwi_token *first = &reader->tokens.items[0];
    const bwi_sample *sample = &reader->sample;
    if (bwi_is_strict(&reader->lines) || !reader->allows_title || sample->queries > 0 ||
        sample->held > 0 || sample->has_count)
        return bwi_refuse_word(reader, first);
    if (!bwi_could_be_data(reader))
        return bwi_skip_title(&reader->lines);
    bwi_refuse_word(reader, first);
    bwi_extend_message(
        reader->lines.context,
        ", so this line may be a title or a %s gone wrong; mend it, or put # before it",
        reader->noun);
    return BW_INVALID;
}

/* Drops the output from "Input: 7 7 10 Output: 515813". */
static void drop_inline_output(bwi_reader *reader)
{
    bwi_tokens *tokens = &reader->tokens;
    for (size_t i = 1; i < tokens->count && i <= 4 * BWI_MAX_FIELDS; i++) {
        const bwi_span text = tokens->items[i].text;
        if (bwi_token_is_number(&tokens->items[i]) || !bwi_token_is_number(&tokens->items[i - 1]))
            continue;
        const bwi_label label = bwi_read_label((bwi_span){text.start, tokens->line.end});
        if (label.kind != BWI_LABEL_OUTPUT)
            continue;
        const bwi_span answer = bwi_span_trim(label.rest, BWI_SPACES);
        if (answer.start < answer.end && bwi_span_skip_digits(answer) == answer.end) {
            bwi_note_output(&reader->lines);
            bwi_tokens_split(tokens, (bwi_span){tokens->line.start, text.start});
        }
        return;
    }
}

static bw_status take_data(bwi_reader *reader)
{
    const bwi_tokens *tokens = &reader->tokens;
    if (!bwi_is_strict(&reader->lines))
        drop_inline_output(reader);
    if (reader->queries == 0 && (tokens->has_names || bwi_span_has_any(tokens->line, "([{<")))
        reader->is_first_row_marked = true;
    if (tokens->has_names)
        return take_pairs(reader);
    for (size_t i = 1; i < tokens->count; i++)
        if (!bwi_token_is_number(&tokens->items[i]) &&
            tokens->items[i].joint != BWI_ZERO_WIDTH_SPACE)
            return bwi_refuse_word(reader, &tokens->items[i]);
    return bwi_gather_numbers(reader);
}

/* The row may show that its header was only a title with names in it. */
static bw_status take_wide_row(bwi_reader *reader, bwi_span text)
{
    const bwi_header *header = &reader->header;
    const bwi_tokens *tokens = &reader->tokens;
    const uint64_t header_line = reader->header_line;
    reader->header_line = 0;
    if (header->delimiter != 0 && bwi_span_has(text, header->delimiter))
        return take_cells(reader, text);
    const bwi_comma_use commas = bwi_tokens_join(&reader->tokens, header->columns);
    if (tokens->count == header->columns && !bwi_commas_are_doubtful(commas) &&
        !tokens->has_names) {
        const bwi_token *numbers[BWI_MAX_FIELDS] = {NULL};
        for (size_t field = 0; field < reader->fields.count; field++)
            numbers[field] = &tokens->items[header->column_of[field]];
        return bwi_gather_query(reader, numbers);
    }
    if (header_line == 0 || reader->queries > 0 || only_reorders(header, &reader->fields))
        return BWI_REFUSE(&reader->lines, NULL, "the header has %zu columns, but this row has %zu",
                          header->columns, tokens->count);
    bwi_note_at(reader->lines.source.options.notes,
                (bwi_place){reader->lines.source.name, header_line, 1},
                "the rows do not fit it, so it is skipped as a title");
    reader->header = (bwi_header){0};
    bwi_tokens_split(&reader->tokens, tokens->line);
    return bwi_is_data(reader) ? take_data(reader) : take_title(reader);
}

bw_status bwi_take_record(bwi_reader *reader, bwi_span text)
{
    const bwi_tokens *tokens = &reader->tokens;
    bwi_tokens_split(&reader->tokens, bwi_without_comment(text));
    if (tokens->count == 0)
        return BW_OK;
    const bool starts_with_data = bwi_is_data(reader);
    if (starts_with_data && tokens->is_cut_short)
        return BWI_REFUSE(&reader->lines, NULL,
                          "this line has over %d numbers; put each query on its own line",
                          BWI_MAX_LINE_TOKENS);
    bwi_header header = {0};
    if (!starts_with_data && !has_values(tokens))
        BWI_TRY(read_header(&header, reader));
    if (may_stand_here(&header, reader))
        return take_header(reader, &header);
    /* Words under a sentence that holds the names are one more title. */
    if (reader->header.columns > reader->fields.count &&
        (starts_with_data || reader->header.delimiter != 0 || reader->header_line == 0 ||
         bwi_token_is_number(&tokens->items[tokens->count - 1])))
        return take_wide_row(reader, text);
    return starts_with_data ? take_data(reader) : take_title(reader);
}
