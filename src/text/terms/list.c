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

/* How far the lines of a file look like those of a b-file, each of which is "n a(n)". */
typedef struct {
    size_t lines;      /* that hold numbers */
    bool follows_pair; /* the last of them has two, outside any bracket */
    /* So have the first two, or any two in a row whose first numbers rise by 1; and no comma goes
     * on to the next line. */
    bool resembles;
    bwi_place first_place, fault_place;
    const char *fault; /* of the first line that a b-file could not have, or NULL */
} b_file;

/* Takes the line that gave the items from `first` on. */
static void judge_line(b_file *file, const bwi_fractions *list, size_t first,
                       const bwi_cell_scanner *in, bwi_place place)
{
    const fmpq *index = list->items + first;
    const bool is_pair = list->count == first + 2 && in->deepest == 0;
    BWI_TEMPORARY(fmpq, due);
    if (file->follows_pair)
        fmpq_add_si(due, index - 2, 1);
    const bool rises = file->follows_pair && fmpq_equal(index, due);
    file->resembles |=
        is_pair && in->marks == 0 && (rises || (file->follows_pair && file->lines == 1));
    if (file->lines == 0)
        file->first_place = place;
    if (file->fault == NULL) {
        file->fault_place = place;
        file->fault = !is_pair                           ? "each line holds an index and a term"
                      : !fmpz_is_one(fmpq_denref(index)) ? "an index is a whole number"
                      : file->lines > 0 && !rises        ? "each index is 1 more than the last"
                                                         : NULL;
    }
    file->follows_pair = is_pair;
    file->lines++;
}

static bw_status read_numbers(bwi_fractions *list, b_file *file, bwi_lines *lines)
{
    bwi_cell_scanner in = {.is_list = true, .context = lines->context};
    while (!lines->has_ended) {
        BWI_TRY(bwi_lines_next(lines));
        const size_t first = list->count;
        bwi_span cell = in.rest = bwi_span_trim(bwi_without_comment(lines->text), BWI_SPACES);
        if (bwi_span_starts_with(in.rest, "%"))
            continue;
        const bw_status status = add_cells(list, &cell, &in, bwi_is_strict(lines));
        BWI_TRY(bwi_lines_blame(status, lines, cell.start));
        if (list->count > first)
            judge_line(file, list, first, &in, bwi_lines_place(lines, NULL));
    }
    return bwi_lines_blame(bwi_finish_cells(&in), lines, NULL);
}

bw_status bwi_read_list(bwi_fractions *list, bwi_lines *lines)
{
    b_file file = {0};
    BWI_TRY(read_numbers(list, &file, lines));
    if (file.resembles && file.fault == NULL && !bwi_is_strict(lines))
        return BWI_REFUSE_AT(lines, file.first_place,
                             "this may be a b-file, with an index before each term; keep only the "
                             "terms, or give --strict if every number is one");
    return BW_OK;
}

bw_status bwi_read_terms(bwi_fractions *terms, mpz_t offset, bwi_lines *lines)
{
    b_file file = {0};
    BWI_TRY(read_numbers(terms, &file, lines));
    if (!file.resembles && (file.fault != NULL || file.lines <= 2))
        return BW_OK;
    if (file.fault != NULL)
        return BWI_REFUSE_AT(lines, file.fault_place,
                             "in a b-file, %s; if every number is a term, put the list in brackets",
                             file.fault);
    fmpz_get_mpz(offset, fmpq_numref(terms->items));
    for (size_t i = 0; i < file.lines; i++)
        fmpq_swap(terms->items + i, terms->items + 2 * i + 1);
    while (terms->count > file.lines)
        fmpq_clear(terms->items + --terms->count);
    return BW_OK;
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
