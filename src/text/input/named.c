/* Numbers with names: x=7, or "x": 7. */
#include "text/input/state.h"
#include "text/names.h"

/* Names that our own JSON and most test data have beside the query. */
static bool is_ignored_name(bwi_span name)
{
    return bwi_span_is(name, "count") || bwi_span_is(name, "id") || bwi_span_is(name, "answer") ||
           bwi_span_is(name, "expected");
}

static bw_status take_pair(const bwi_token **numbers, const bwi_reader *reader, size_t index,
                           uint32_t roles, bw_context *context)
{
    const bwi_fields *fields = &reader->fields;
    const bwi_token *name = &reader->tokens.items[index];
    const size_t field = bwi_field_of_role(fields, bwi_role_named(name->text), roles);
    if (field == fields->count && !is_ignored_name(name->text)) {
        bwi_set_message(context, "'%s' names no field", bwi_show_span(name->text).text);
        bwi_suggest(context, name->text, fields->names, fields->count);
        return bwi_fail_at(BW_INVALID, bwi_token_place(reader, name), context);
    }
    if (index + 1 == reader->tokens.count || name[1].is_name)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_token_place(reader, name), "'%s' has no value",
                           bwi_show_span(name->text).text);
    if (field == fields->count)
        return BW_OK;
    if (numbers[field] != NULL)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_token_place(reader, name), "%s is given twice",
                           fields->names[field]);
    numbers[field] = name + 1;
    return BW_OK;
}

bw_status bwi_take_pairs(bwi_reader *reader, bw_context *context)
{
    const bwi_fields *fields = &reader->fields;
    const bwi_tokens *tokens = &reader->tokens;
    const bwi_comma_use commas = bwi_tokens_join(&reader->tokens, 0);
    const bwi_token *numbers[BWI_MAX_FIELDS] = {NULL}, *unnamed = NULL;
    uint32_t roles = 0;
    for (size_t i = 0; i < tokens->count; i++)
        roles |= tokens->items[i].is_name ? 1U << bwi_role_named(tokens->items[i].text) : 0;
    for (size_t i = 0; i < tokens->count; i++)
        if (tokens->items[i].is_name)
            BWI_TRY(take_pair(numbers, reader, i, roles, context));
    size_t position = 0, filled = 0;
    for (size_t i = 0; i < tokens->count; i += tokens->items[i].is_name ? 2 : 1) {
        if (tokens->items[i].is_name)
            continue;
        unnamed = &tokens->items[i];
        while (position < fields->count && numbers[fields->order[position]] != NULL)
            position++;
        if (!bwi_token_is_number(unnamed))
            return bwi_refuse_word(reader, unnamed, context);
        if (position == fields->count)
            return BWI_FAIL_AT(context, BW_INVALID, bwi_token_place(reader, unnamed),
                               "no field is left for '%s'", bwi_show_span(unnamed->text).text);
        numbers[fields->order[position]] = unnamed;
    }
    for (size_t field = 0; field < fields->count; field++)
        filled += numbers[field] != NULL;
    if (unnamed != NULL && bwi_commas_are_doubtful(commas))
        return bwi_refuse_commas(reader, commas.joined, context);
    if (unnamed != NULL && filled < fields->count)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_token_place(reader, unnamed),
                           "'%s' needs a name, since the line is not a whole query",
                           bwi_show_span(unnamed->text).text);
    return filled == fields->count ? bwi_gather_query(reader, numbers, context)
                                   : bwi_gather_named(reader, numbers, context);
}
