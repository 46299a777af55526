/* list = [ opening bracket ] { number [ "," | ";" ] } [ "..." ] [ closing bracket [ "." | ";" ] ]
 * A number may stand in quotes, as in JSON. */
#include "text/input/tokens.h"
#include "text/terms/terms.h"

static const char OPENING[] = "([{", CLOSING[] = ")]}";

typedef struct {
    bwi_fractions *list;
    bool is_strict;
    bw_context *context;
    bwi_span rest;
    char closing;   /* the bracket that is due, or 0 */
    char separator; /* the comma or semicolon that was met, or 0 */
    bool is_closed, has_dots, follows_number;
} scanner;

static bool take_dots(bwi_span *text)
{
    return bwi_span_take(text, "...") || bwi_span_take(text, "…");
}

/* What may be a number: it holds round brackets only as an expression does. A no-break space may
 * mark thousands, so it parts nothing. */
static bwi_span next_word(bwi_span text)
{
    const char *at = text.start;
    for (int64_t open = 0; (at = bwi_span_skip_digits((bwi_span){at, text.end})) < text.end; at++) {
        open += (*at == '(') - (*at == ')');
        if (open < 0 || bwi_is_one_of(*at, " \t,;[]{}") || take_dots(&(bwi_span){at, text.end}))
            break;
    }
    return (bwi_span){text.start, at};
}

/* As in (2^5-1)*3 or (1/2), 1, where the bracket is not the list's. */
static bool starts_number(bwi_span text)
{
    const char *end = next_word((bwi_span){text.start + 1, text.end}).end;
    return *text.start == '(' && text.end - end > 1 && *end == ')' &&
           bwi_is_one_of(end[1], "+-*/^,");
}

/* False if what stands next is no mark, or has no place there. */
static bool take_mark(scanner *in)
{
    const char mark = *in->rest.start;
    if (in->is_closed) {
        if (!bwi_is_one_of(mark, ".,;"))
            return false;
    } else if (take_dots(&in->rest)) {
        return in->has_dots = true;
    } else if (mark == in->closing) {
        in->is_closed = true;
    } else if (bwi_is_one_of(mark, ",;") && in->follows_number) {
        in->follows_number = false;
        in->separator = mark;
    } else if (in->list->count == 0 && in->closing == 0 && bwi_is_one_of(mark, OPENING) &&
               !starts_number(in->rest)) {
        in->closing = CLOSING[strchr(OPENING, mark) - OPENING];
    } else {
        return false;
    }
    in->rest.start++;
    return true;
}

static bw_status take_number(scanner *in)
{
    const bwi_span word = next_word(in->rest);
    if (in->is_closed || in->has_dots)
        return BWI_FAIL_ON(in->context, BW_INVALID, in->rest, "follows the end of the list");
    if (bwi_span_is_empty(word))
        return BWI_FAIL(in->context, BW_INVALID, "a number is missing before '%s'",
                        bwi_show(in->rest).text);
    bwi_span text = bwi_span_trim(word, BWI_SPACES);
    if (bwi_span_length(text) > 2 && text.end[-1] == *text.start &&
        bwi_is_one_of(*text.start, "\"'"))
        text = (bwi_span){text.start + 1, text.end - 1};
    BWI_TEMPORARY(fmpq, value);
    BWI_TRY(bwi_parse_printed_fraction(value, text, in->is_strict, in->context));
    in->rest.start = word.end;
    in->follows_number = true;
    return bwi_fractions_add(in->list, value, in->context);
}

/* After a failure, `rest` starts at its cause. */
static bw_status scan(scanner *in, bwi_span text)
{
    for (in->rest = text; (in->rest.start = bwi_span_skip(in->rest, BWI_SPACES)) < text.end;) {
        if (in->separator != 0 && *in->rest.start == (in->separator == ',' ? ';' : ',') &&
            !in->is_closed)
            return BWI_FAIL(in->context, BW_INVALID,
                            "both commas and semicolons part the numbers; a decimal takes a point");
        if (bwi_is_digit(*in->rest.start) || !take_mark(in))
            BWI_TRY(take_number(in));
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

bw_status bwi_parse_list(bwi_fractions *list, bwi_span text, bool is_strict, bw_context *context)
{
    scanner in = {list, is_strict, .context = context};
    BWI_TRY(scan(&in, text));
    return check_end(&in);
}

/* Whether the line that gave the items from `first` on could be the next "n a(n)" of a b-file. */
static bool continues_b_file(const scanner *in, size_t first)
{
    const fmpq *items = in->list->items;
    if (in->list->count != first + 2 || in->closing != 0 || !in->follows_number)
        return false;
    BWI_TEMPORARY(fmpq, index);
    fmpq_add_si(index, items, (slong)first / 2);
    return fmpz_is_one(fmpq_denref(index)) && fmpq_equal(index, items + first);
}

bw_status bwi_read_list(bwi_fractions *list, bwi_lines *lines)
{
    scanner in = {list, bwi_is_strict(lines), .context = lines->context};
    bool is_b_file = !in.is_strict;
    bwi_place first_place = {0};
    while (!lines->has_ended) {
        BWI_TRY(bwi_lines_next(lines));
        const size_t first = list->count;
        const bwi_span text = bwi_span_trim(bwi_without_comment(lines->text), BWI_SPACES);
        const bw_status status = bwi_span_starts_with(text, "%") ? BW_OK : scan(&in, text);
        BWI_TRY(bwi_lines_blame(status, lines, in.rest.start));
        first_place = first == 0 ? bwi_lines_place(lines, NULL) : first_place;
        is_b_file = is_b_file && (list->count == first || continues_b_file(&in, first));
    }
    if (is_b_file && list->count > 2)
        return BWI_REFUSE_AT(lines, first_place,
                             "this may be a b-file, with an index before each term; keep only the "
                             "terms, or give --strict if every number is one");
    return bwi_lines_blame(check_end(&in), lines, NULL);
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
