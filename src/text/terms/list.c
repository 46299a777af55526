/* Lists of terms or coefficients, from an argument or a file. */
#include "text/input/cells.h"
#include "text/input/tokens.h"
#include "text/terms/terms.h"

/* Adds the numbers of in->rest. After a failure, `cell` starts at its cause. */
static bw_status add_cells(bwi_fractions *list, bwi_span *cell, bwi_cell_scanner *in,
                           bool is_strict)
{
    BWI_TEMPORARY(fmpq, value);
    for (;;) {
        BWI_TRY(bwi_next_cell(cell, in));
        if (bwi_span_is_empty(*cell))
            return BW_OK;
        BWI_TRY(bwi_parse_printed_fraction(value, *cell, is_strict, in->context));
        BWI_TRY(bwi_fractions_add(list, value, in->context));
    }
}

bw_status bwi_parse_list(bwi_fractions *list, bwi_span text, bool is_strict, bw_context *context)
{
    bwi_cell_scanner in = {.is_list = true, .context = context, .rest = text};
    BWI_TRY(add_cells(list, &text, &in, is_strict));
    return bwi_finish_cells(&in);
}

/* Whether the line that gave the items from `first` on could be the next "n a(n)" of a b-file. */
static bool continues_b_file(const bwi_fractions *list, size_t first, const bwi_cell_scanner *in)
{
    const fmpq *items = list->items;
    if (list->count != first + 2 || in->deepest > 0 || in->marks > 0)
        return false;
    BWI_TEMPORARY(fmpq, index);
    fmpq_add_si(index, items, (slong)first / 2);
    return fmpz_is_one(fmpq_denref(index)) && fmpq_equal(index, items + first);
}

bw_status bwi_read_list(bwi_fractions *list, bwi_lines *lines)
{
    bwi_cell_scanner in = {.is_list = true, .context = lines->context};
    bool is_b_file = !bwi_is_strict(lines);
    bwi_place first_place = {0};
    while (!lines->has_ended) {
        BWI_TRY(bwi_lines_next(lines));
        const size_t first = list->count;
        bwi_span cell = in.rest = bwi_span_trim(bwi_without_comment(lines->text), BWI_SPACES);
        if (bwi_span_starts_with(in.rest, "%"))
            continue;
        const bw_status status = add_cells(list, &cell, &in, bwi_is_strict(lines));
        BWI_TRY(bwi_lines_blame(status, lines, cell.start));
        first_place = first == 0 ? bwi_lines_place(lines, NULL) : first_place;
        is_b_file = is_b_file && (list->count == first || continues_b_file(list, first, &in));
    }
    if (is_b_file && list->count > 2)
        return BWI_REFUSE_AT(lines, first_place,
                             "this may be a b-file, with an index before each term; keep only the "
                             "terms, or give --strict if every number is one");
    return bwi_lines_blame(bwi_finish_cells(&in), lines, NULL);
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
