/* list = [ opening bracket ] { number [ "," | ";" ] } [ "..." ] [ closing bracket [ "." | ";" ] ]
 * A number may stand in quotes, as in JSON. */
#include "text/terms/list.h"

#include "base/cost.h"
#include "recurrence/given.h"
#include "text/input/tokens.h"

void bwi_fractions_clear(bwi_fractions *list)
{
    for (size_t i = 0; i < list->count; i++)
        fmpq_clear(list->items + i);
    bwi_free(list->items);
}

fmpq *bwi_fractions_append(bwi_fractions *list)
{
    fmpq *item = &BWI_APPEND(list->items, list->count, list->capacity);
    fmpq_init(item);
    return item;
}

static const char OPENING[] = "([{", CLOSING[] = ")]}";

/* The list with its room to grow, the question's copy and the counter's. */
enum { COPIES = 4, ADMITTED_AT_ONCE = 1 << 20 };

typedef struct {
    bwi_fractions *list;
    bw_context *context;
    const bwi_input_options *file; /* NULL for an argument */
    bwi_span rest;
    char closing;   /* the bracket that is due, or 0 */
    char separator; /* the comma or semicolon that was met, or 0 */
    bool is_closed, has_dots, follows_number;
    double bytes, admitted_bytes;
} scanner;

/* What may be a number: it holds round brackets only as an expression does. A no-break space may
 * mark thousands, so it parts nothing. */
static bwi_span next_word(bwi_span text)
{
    const char *at = text.start;
    for (int64_t open = 0; at < text.end; at++) {
        if (bwi_is_digit(*at))
            continue;
        open += (*at == '(') - (*at == ')');
        const bwi_span rest = {at, text.end};
        if (open < 0 || bwi_is_one_of(*at, " \t,;[]{}") || bwi_span_starts_with(rest, "...") ||
            bwi_span_starts_with(rest, "…"))
            break;
    }
    return (bwi_span){text.start, at};
}

static bw_status add_number(scanner *in, bwi_span text)
{
    if (in->list->count == BWI_MAX_ORDER)
        return BWI_FAIL(in->context, BW_LIMIT, "a list is limited to %d numbers", BWI_MAX_ORDER);
    fmpq *value = bwi_fractions_append(in->list);
    text = bwi_span_trim(text, BWI_SPACES);
    if (bwi_span_length(text) > 2 && bwi_is_one_of(*text.start, "\"'") &&
        text.end[-1] == *text.start)
        text = (bwi_span){text.start + 1, text.end - 1};
    if (bwi_span_starts_with(text, "(") && bwi_span_has_only(text, "(0123456789.)"))
        return BWI_FAIL_ON(in->context, BW_INVALID, text,
                           "is negative in accounts; write it with its sign, and no brackets");
    BWI_TRY(in->file == NULL
                ? bwi_parse_fraction(value, text, in->context)
                : bwi_parse_printed_fraction(value, text, in->file->is_strict, in->context));
    in->bytes += sizeof *value + (double)fmpq_height_bits(value) / 4;
    if (in->bytes < in->admitted_bytes + ADMITTED_AT_ONCE)
        return BW_OK;
    in->admitted_bytes = in->bytes;
    BWI_TRY(bwi_admit(in->context, (bwi_cost){0, COPIES * in->bytes}, "keeping the list"));
    return bwi_progress(in->context, "reading the list", 0);
}

/* As in (2^5-1)*3, where the bracket is not the list's. */
static bool starts_expression(bwi_span text)
{
    const char *end = next_word((bwi_span){text.start + 1, text.end}).end;
    return *text.start == '(' && text.end - end > 1 && *end == ')' &&
           bwi_is_one_of(end[1], "+-*/^");
}

/* False if what stands next is no mark, or has no place there. */
static bool take_mark(scanner *in)
{
    const char mark = *in->rest.start;
    if (in->is_closed) {
        if (!bwi_is_one_of(mark, ".,;"))
            return false;
    } else if (bwi_span_take(&in->rest, "...") || bwi_span_take(&in->rest, "…")) {
        return in->has_dots = true;
    } else if (mark == in->closing) {
        in->is_closed = true;
    } else if (bwi_is_one_of(mark, ",;") && in->follows_number) {
        in->follows_number = false;
        in->separator = mark;
    } else if (in->list->count == 0 && in->closing == 0 && bwi_is_one_of(mark, OPENING) &&
               !starts_expression(in->rest)) {
        in->closing = CLOSING[strchr(OPENING, mark) - OPENING];
    } else {
        return false;
    }
    in->rest.start++;
    return true;
}

/* After a failure, `rest` starts at its cause. */
static bw_status scan(scanner *in, bwi_span text)
{
    for (in->rest = text; (in->rest.start = bwi_span_skip(in->rest, BWI_SPACES)) < text.end;) {
        const bwi_span word = next_word(in->rest);
        if (in->separator != 0 && *word.start == (in->separator == ',' ? ';' : ',') &&
            !in->is_closed)
            return BWI_FAIL(in->context, BW_INVALID,
                            "both commas and semicolons part the numbers; a decimal takes a point");
        if (take_mark(in))
            continue;
        if (in->is_closed || in->has_dots)
            return BWI_FAIL_ON(in->context, BW_INVALID, in->rest, "follows the end of the list");
        if (word.start == word.end)
            return BWI_FAIL(in->context, BW_INVALID, "a number is missing before '%s'",
                            bwi_show(in->rest).text);
        BWI_TRY(add_number(in, word));
        in->rest.start = word.end;
        in->follows_number = true;
    }
    return BW_OK;
}

static bw_status check_end(const scanner *in)
{
    if (in->closing != 0 && !in->is_closed)
        return BWI_FAIL(in->context, BW_INVALID, "the list lacks its closing '%c'", in->closing);
    if (in->closing == 0 && in->list->count == 0)
        return BWI_FAIL(in->context, BW_INVALID, "the list holds no number; an empty one is []");
    return BW_OK;
}

/* Whether the line that gave the items from `first` on could be the next "n a(n)" of a b-file. */
static bool continues_b_file(const scanner *in, size_t first)
{
    const fmpq *items = in->list->items;
    if (in->list->count != first + 2 || in->closing != 0 || !in->follows_number)
        return false;
    if (first == 0)
        return fmpz_is_one(fmpq_denref(items));
    BWI_TEMPORARY(fmpq, index);
    fmpq_add_si(index, items + first - 2, 1);
    return fmpq_equal(index, items + first);
}

bw_status bwi_open_argument(bwi_lines *lines, const char *argument,
                            const bwi_input_options *options, bw_context *context)
{
    BWI_TRY(bwi_lines_open(lines, argument + 1, options, context));
    if (bwi_is_standard_stream(argument + 1))
        return BWI_FAIL(context, BW_INVALID, "@ needs a file's name, and '-' is none");
    return BW_OK;
}

static bw_status read_file(scanner *in, const char *argument)
{
    BWI_SCOPED(bwi_lines_close) bwi_lines lines;
    BWI_TRY(bwi_open_argument(&lines, argument, in->file, in->context));
    bool is_b_file = !in->file->is_strict;
    bwi_place first_place = {0};
    BWI_TRY(bwi_lines_next(&lines));
    while (!lines.has_ended) {
        const size_t first = in->list->count;
        const bwi_span text = bwi_span_trim(bwi_without_comment(lines.text), BWI_SPACES);
        const bw_status status = bwi_span_starts_with(text, "%") ? BW_OK : scan(in, text);
        BWI_TRY(bwi_lines_blame(status, &lines, in->rest.start));
        if (first == 0)
            first_place = bwi_lines_place(&lines, NULL);
        is_b_file = is_b_file && (in->list->count == first || continues_b_file(in, first));
        BWI_TRY(bwi_lines_next(&lines));
    }
    if (is_b_file && in->list->count > 2)
        return BWI_REFUSE_AT(&lines, first_place,
                             "this may be a b-file, with an index before each term; keep only the "
                             "terms, or give --strict if every number is one");
    return bwi_lines_blame(check_end(in), &lines, NULL);
}

bwi_span bwi_fold_line(bwi_string *folded, bwi_span text)
{
    bwi_fold(folded, text);
    for (char *at = folded->text; (at = strpbrk(at, "\r\n" BWI_SPACES)) != NULL; at++)
        if (*at < BWI_ZERO_WIDTH_SPACE || at == folded->text || !bwi_is_digit(at[-1]) ||
            !bwi_is_digit(at[1]))
            *at = ' ';
    return bwi_string_span(folded);
}

bw_status bwi_parse_list(bwi_fractions *list, bwi_span text, bw_context *context)
{
    scanner in = {.list = list, .context = context};
    BWI_TRY(scan(&in, text));
    return check_end(&in);
}

bw_status bwi_read_list(bwi_fractions *list, const char *argument, const bwi_input_options *options,
                        bw_context *context)
{
    if (*argument == '@')
        return read_file(&(scanner){.list = list, .context = context, .file = options}, argument);
    BWI_SCOPED(bwi_string_clear) bwi_string folded = {0};
    return bwi_parse_list(list, bwi_fold_line(&folded, bwi_span_of(argument)), context);
}
