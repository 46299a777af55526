#include "text/input/header.h"

#include "text/input/fold.h"
#include "text/message.h"
#include "text/names.h"

enum { MOST_COLUMNS = 256 };

/* What each column's name means: as a whole, and by any one word of it. */
typedef struct {
    bwi_role exact[MOST_COLUMNS], hinted[MOST_COLUMNS];
    size_t count;
    uint32_t exact_roles, hinted_roles;
    char delimiter;
} naming;

bool bwi_take_cell(bwi_span *cell, bwi_span *rest, char delimiter)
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
    for (bwi_span cell; *delimiter != '\0' && bwi_take_cell(&cell, &line, *delimiter);) {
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

/* One word proves little: "Knight moves data" is a title. */
static bool contradicts_order(const naming *names, const bwi_fields *fields)
{
    size_t evidence = 0;
    bool is_misplaced = false;
    for (size_t column = 0; names->count == fields->count && column < names->count; column++) {
        const size_t field = bwi_field_of_role(fields, names->hinted[column], names->hinted_roles);
        if (field == fields->count)
            continue;
        evidence += names->delimiter != 0 && names->exact[column] != BWI_ROLE_NONE ? 2 : 1;
        is_misplaced = is_misplaced || field != fields->order[column];
    }
    return is_misplaced && evidence >= 2;
}

bw_status bwi_read_header(bwi_header *header, const bwi_tokens *tokens, const bwi_fields *fields,
                          bw_context *context)
{
    naming cells, words;
    name_cells(&cells, tokens->line);
    name_words(&words, tokens);
    *header = (bwi_header){0};
    if (names_each_once(header, &cells, fields) || names_each_once(header, &words, fields))
        return BW_OK;
    if (!contradicts_order(&cells, fields) && !contradicts_order(&words, fields))
        return BW_OK;
    bwi_set_message(context, "this header suggests another order, but does not name each of the ");
    bwi_fields_describe(context, fields);
    bwi_extend_message(context, " once; use those names");
    return BW_INVALID;
}

bool bwi_header_reorders(const bwi_header *header, const bwi_fields *fields)
{
    size_t least = SIZE_MAX, most = 0;
    bool is_in_order = true;
    for (size_t i = 0; i < fields->count; i++) {
        const size_t column = header->column_of[fields->order[i]];
        is_in_order = is_in_order && column >= most;
        least = column < least ? column : least;
        most = column > most ? column : most;
    }
    return !is_in_order && most - least < fields->count;
}
