/* A judge's input, read by its problem's layout. */
#include "base/cost.h"
#include "text/input/tokens.h"
#include "text/problem/reading.h"

static void input_reader_clear(bwi_input_reader *in)
{
    bwi_free(in->item_lines);
}

static bw_status admit_more(bwi_input_reader *in, size_t bytes)
{
    in->bytes += (double)bytes;
    if (in->bytes < in->admitted_bytes + BWI_INPUT_ADMITTED_AT_ONCE)
        return BW_OK;
    in->admitted_bytes = in->bytes;
    return bwi_admit(in->context, (bwi_cost){0, 2 * in->bytes}, "keeping the input");
}

/* ---- Lists ---- */

typedef struct {
    const bwi_layout_part *part;
    bwi_items *items;
    size_t count, capacity; /* in items */
} growing_list;

static bw_status add_item(int64_t **values, growing_list *list, bwi_input_reader *in)
{
    const size_t size = list->part->arity * sizeof(int64_t);
    BWI_TRY(admit_more(in, size + sizeof(uint64_t)));
    list->items->values = bwi_reserve(list->items->values, &list->capacity, list->count + 1, size);
    in->item_lines =
        bwi_reserve(in->item_lines, &in->item_capacity, list->count + 1, sizeof(uint64_t));
    bwi_input_pass_blanks(in);
    in->item_lines[list->count] = in->how.place.line;
    *values = list->items->values + list->count++ * list->part->arity;
    return BW_OK;
}

static bw_status read_item(growing_list *list, bwi_input_reader *in, bool is_named)
{
    const bwi_layout_part *part = list->part;
    const bool has_brackets = is_named && part->arity > 1;
    int64_t *values = NULL;
    BWI_TRY(add_item(&values, list, in));
    BWI_TRY(has_brackets ? bwi_input_take_bracket(in, "[") : BW_OK);
    for (size_t i = 0; i < part->arity; i++) {
        BWI_TRY(is_named && i > 0 ? bwi_input_take_gap(in, ",") : BW_OK);
        BWI_TRY(bwi_input_take_number(&values[i], in, part->first + i, is_named));
        BWI_TRY(bwi_input_check_fixed_limits(in, part->first + i, values[i]));
    }
    return has_brackets ? bwi_input_take_bracket(in, "]") : BW_OK;
}

static bw_status read_bracketed(size_t *found, growing_list *list, bwi_input_reader *in,
                                bool has_rows)
{
    BWI_TRY(bwi_input_take_bracket(in, "["));
    for (*found = 0; !bwi_input_takes_bracket(in, "]"); ++*found) {
        BWI_TRY(*found > 0 ? bwi_input_take_gap(in, ",") : BW_OK);
        BWI_TRY(has_rows ? read_bracketed(&list->items->width, list, in, false)
                         : read_item(list, in, true));
    }
    return bwi_input_settle_length(in, has_rows ? list->part->height : list->part->width, *found);
}

static bw_status read_named_list(growing_list *list, bwi_input_reader *in)
{
    const bwi_layout_part *part = list->part;
    bwi_items *items = list->items;
    const bool has_rows = part->height != NULL;
    items->height = 1;
    BWI_TRY(read_bracketed(has_rows ? &items->height : &items->width, list, in, has_rows));
    return (part->width->variables & ~in->known) != 0 ? bwi_input_settle_length(in, part->width, 0)
                                                      : BW_OK;
}

static bw_status take_character(int64_t *value, const bwi_layout_part *part, bwi_input_reader *in)
{
    const char found = *in->rest.start;
    *value = !part->is_map && bwi_is_digit(found) ? found - '0' : -1;
    for (int64_t kind = 0; kind < BWI_MAP_KINDS; kind++) {
        const bwi_span letters = part->letters[kind];
        const char *letter =
            letters.start == NULL ? NULL : memchr(letters.start, found, bwi_span_length(letters));
        *value = letter != NULL ? kind + BWI_MAP_KINDS * (letter - letters.start) : *value;
    }
    if (*value < 0)
        return BWI_FAIL(in->context, BW_INVALID, "'%s' is no %s", bwi_show_character(in->rest).text,
                        part->is_map ? "letter of the map" : "digit");
    in->rest.start++;
    in->token_line = in->how.place.line;
    return bwi_input_check_fixed_limits(in, part->first, *value);
}

/* Such a row is one line. Unless the reading is strict, spaces may part its characters. */
static bw_status read_packed_row(growing_list *list, bwi_input_reader *in)
{
    const size_t due = list->items->width;
    size_t found = 0;
    for (bwi_input_pass_blanks(in);
         due > 0 && in->rest.start < in->rest.end && !bwi_is_one_of(*in->rest.start, "\r\n");
         found++) {
        int64_t *cell = NULL;
        BWI_TRY(add_item(&cell, list, in));
        BWI_TRY(take_character(cell, list->part, in));
        if (!in->how.is_strict)
            in->rest.start = bwi_span_skip(in->rest, BWI_SPACES);
    }
    if (found == 0 && due > 0)
        return bwi_input_refuse(in, "a row");
    return found == due
               ? BW_OK
               : BWI_FAIL(in->context, BW_INVALID, "this row has %zu %s%s, and not %zu", found,
                          list->part->is_map ? "letter" : "digit", bwi_plural(found), due);
}

static bw_status check_start_and_end(const growing_list *list, bwi_input_reader *in)
{
    for (bwi_map_cell kind = BWI_MAP_START; kind <= BWI_MAP_END; kind++) {
        size_t found = 0;
        for (size_t i = 0; i < list->count; i++)
            found += bwi_cell_of(list->part, list->items->values[i]) == kind;
        if (found != 1 && list->part->letters[kind].start != NULL) {
            in->how.place.line = in->token_line;
            return BWI_FAIL(in->context, BW_INVALID,
                            "the map must have '%s' once, and not %zu times",
                            bwi_show(list->part->letters[kind]).text, found);
        }
    }
    return BW_OK;
}

static bw_status read_plain_list(growing_list *list, bwi_input_reader *in)
{
    const bwi_layout_part *part = list->part;
    bwi_items *items = list->items;
    BWI_TRY(bwi_find_length(&items->height, part->height, &in->scope, in->context));
    BWI_TRY(bwi_find_length(&items->width, part->width, &in->scope, in->context));
    for (size_t line = 0; line < items->height; line++) {
        BWI_TRY(part->is_packed ? read_packed_row(list, in) : BW_OK);
        for (size_t i = 0; !part->is_packed && i < items->width; i++)
            BWI_TRY(read_item(list, in, false));
        BWI_TRY(part->height != NULL ? bwi_input_take_line_end(in) : BW_OK);
    }
    return part->is_map ? check_start_and_end(list, in) : BW_OK;
}

/* ---- Records ---- */

static bw_status read_part(bwi_input_reader *in, bwi_record *record, size_t index)
{
    const bwi_layout_part *part = &in->problem->parts[index];
    const bool is_named = !bwi_span_is_empty(part->label);
    BWI_TRY(is_named ? bwi_input_take_label(in, part->label) : BW_OK);
    if (bwi_is_list(part)) {
        growing_list list = {.part = part, .items = &record->lists[index]};
        BWI_TRY((is_named ? read_named_list : read_plain_list)(&list, in));
        BWI_TRY(bwi_input_complete(
            in, (UINT64_MAX >> (BWI_MAX_VARIABLES - part->arity)) << part->first, index));
    } else {
        int64_t value = 0;
        BWI_TRY(bwi_input_take_number(&value, in, part->first, is_named));
        BWI_TRY(bwi_input_set_number(in, part->first, value));
    }
    return part->ends_line && (is_named || part->height == NULL) ? bwi_input_take_line_end(in)
                                                                 : BW_OK;
}

/* A paste from a problem's page may go on to its output. */
static bool is_at_end(bwi_input_reader *in)
{
    bwi_input_pass_blanks(in);
    const bwi_span line = bwi_span_until(in->rest, "\n");
    if (!in->how.is_strict && !bwi_span_is_empty(line) && !bwi_is_digit(*line.start) &&
        bwi_read_label(line).kind == BWI_LABEL_OUTPUT) {
        bwi_note_at(in->how.notes, in->how.place, "skipped the pasted output");
        in->rest.start = in->rest.end;
    }
    return bwi_span_is_empty(in->rest);
}

/* Takes the numbers that end the cases, if they stand here. So no case starts with them. */
static bool takes_terminators(bwi_input_reader *in, const bwi_level *level)
{
    const bwi_span rest = in->rest;
    const bwi_place place = in->how.place;
    size_t matched = 0;
    int64_t number = 0;
    while (matched < level->terminator_count &&
           bwi_input_take_number(&number, in, 0, false) == BW_OK &&
           number == level->terminators[matched])
        matched++;
    if (matched == level->terminator_count)
        return true;
    in->rest = rest;
    in->how.place = place;
    in->is_within_line = false;
    return false;
}

static bw_status read_record(bwi_input_reader *in, bwi_record *record);

static bw_status read_cases(bwi_input_reader *in, bwi_record *record)
{
    const bwi_problem *problem = in->problem;
    const bwi_level *level = &problem->levels[record->level + 1];
    const uint64_t known = in->known;
    size_t count = 0;
    BWI_TRY(level->is_counted ? bwi_find_length(&count, level->count, &in->scope, in->context)
                              : BW_OK);
    while (level->is_counted             ? record->case_count < count
           : level->terminator_count > 0 ? !takes_terminators(in, level)
                                         : !is_at_end(in)) {
        const char *start = in->rest.start;
        if (level->terminator_count > 0 && is_at_end(in))
            return bwi_input_refuse(in, "a case, or the line that ends the cases");
        BWI_TRY(admit_more(in, sizeof *record + bwi_variable_count(problem) * sizeof(int64_t) +
                                   problem->part_count * sizeof(bwi_items)));
        BWI_TRY(read_record(in, bwi_record_add_case(record)));
        in->known = known;
        if (in->rest.start == start)
            return BWI_FAIL(in->context, BW_INVALID, "this case holds nothing");
    }
    BWI_TRY(level->terminator_count > 0 ? bwi_input_take_line_end(in) : BW_OK);
    if (level->is_counted || level->count == NULL)
        return BW_OK;
    return record->case_count > 0 || level->terminator_count > 0
               ? bwi_input_settle_length(in, level->count, record->case_count)
               : bwi_input_refuse(in, "a case");
}

static bw_status read_record(bwi_input_reader *in, bwi_record *record)
{
    const bwi_level *level = &in->problem->levels[record->level];
    bwi_input_pass_blanks(in);
    record->line = in->how.place.line;
    in->records[record->level] = record;
    for (size_t i = level->first_part; i < level->end_part; i++)
        BWI_TRY(read_part(in, record, i));
    return bwi_record_is_leaf(record) ? BW_OK : read_cases(in, record);
}

/* "Sample Input 1", or the "Input:" before the numbers. */
static void pass_labels(bwi_input_reader *in)
{
    for (bwi_input_pass_blanks(in); !in->how.is_strict && !bwi_span_is_empty(in->rest);
         bwi_input_pass_blanks(in)) {
        const bwi_label label = bwi_read_label(bwi_span_until(in->rest, "\n"));
        if (label.kind == BWI_LABEL_NONE || label.kind > BWI_LABEL_INPUT || label.number != NULL)
            return;
        in->rest.start = label.rest.start;
    }
}

static bw_status read_all(bwi_input_reader *in, bwi_record *input)
{
    pass_labels(in);
    BWI_TRY(read_record(in, input));
    return is_at_end(in) ? BW_OK : bwi_input_refuse(in, "the end of the input");
}

bw_status bwi_record_read(bwi_record *input, const bwi_problem *problem, bwi_span text,
                          bwi_reading how, bw_context *context)
{
    BWI_SCOPED(input_reader_clear)
    bwi_input_reader in = {.problem = problem,
                           .how = how,
                           .context = context,
                           .rest = text,
                           .token_line = how.place.line};
    BWI_SCOPED(bwi_record_clear) bwi_record record = bwi_record_new(problem, 0);
    const bw_status status = read_all(&in, &record);
    BWI_TRY(bwi_blame_place(status, in.how.place, context));
    BWI_SWAP(bwi_record, *input, record);
    return BW_OK;
}

bw_status bwi_record_load(bwi_record *input, const bwi_problem *problem, const char *path,
                          bool is_strict, const bwi_input_options *options, bw_context *context)
{
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    BWI_SCOPED(bwi_lines_close) bwi_lines lines;
    BWI_TRY(bwi_lines_open(&lines, path, options, context));
    BWI_TRY(is_strict ? bwi_source_read_all(&text, &lines.source, context)
                      : bwi_lines_join(&text, &lines, SIZE_MAX));
    const bwi_reading how = {is_strict, {lines.source.name, 1, 0}, options->notes};
    return bwi_record_read(input, problem, bwi_string_span(&text), how, context);
}
