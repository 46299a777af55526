/* Square matrices: rows of numbers, with or without brackets, or a table with labels. */
#include "text/input/cells.h"
#include "text/input/graph/draft.h"

static bw_status refuse_shape(const bwi_draft *draft, uint64_t rows, uint64_t columns)
{
    return BWI_REFUSE(&draft->lines, NULL,
                      "the matrix has %" PRIu64 " row%s of %" PRIu64 ", and must be square", rows,
                      bwi_plural(rows), columns);
}

/* ---- Rows of numbers ---- */

typedef struct {
    bwi_cell_scanner cells;
    uint32_t rows, width; /* the rows that have begun, and the width of the first */
    uint32_t columns;     /* of the last, so far */
    uint64_t line;        /* of its last entry */
} matrix_reader;

static bw_status check_row(const matrix_reader *in, const bwi_draft *draft)
{
    if (in->columns == in->width)
        return BW_OK;
    return BWI_REFUSE_LINE(draft, in->line,
                           "the matrix is ragged: row %" PRIu32 " has %" PRIu32
                           " entr%s, and the first has %" PRIu32,
                           in->rows, in->columns, in->columns == 1 ? "y" : "ies", in->width);
}

static bw_status read_line(matrix_reader *in, bwi_draft *draft)
{
    in->cells.rest = draft->lines.text;
    for (bwi_span cell;;) {
        const bw_status status = bwi_next_cell(&cell, &in->cells);
        if (status != BW_OK || bwi_span_is_empty(cell))
            return bwi_lines_blame(status, &draft->lines, cell.start);
        if (in->cells.column == 1) {
            BWI_TRY(check_row(in, draft));
            in->rows++;
        }
        in->columns = in->cells.column;
        in->width = in->rows == 1 ? in->columns : in->width;
        in->line = draft->lines.number;
        BWI_TRY(bwi_draft_entry(draft, (bwi_edge){in->rows - 1, in->columns - 1}, cell, cell.start,
                                false));
    }
}

/* The first line was kept, and the current one follows it. */
static bw_status read_rows(bwi_draft *draft, bwi_span first, uint64_t first_number)
{
    bwi_lines *lines = &draft->lines;
    matrix_reader in = {.cells = {.context = lines->context}};
    const uint64_t number = lines->number;
    lines->has_names = false;
    lines->text = bwi_fold(&lines->folded, first);
    lines->number = first_number;
    BWI_TRY(read_line(&in, draft));
    lines->text = bwi_fold(&lines->folded, lines->written);
    lines->number = number;
    while (!lines->has_ended) {
        BWI_TRY(read_line(&in, draft));
        BWI_TRY(bwi_draft_next_line(draft));
    }
    BWI_TRY(bwi_lines_blame(bwi_finish_cells(&in.cells), lines, NULL));
    BWI_TRY(check_row(&in, draft));
    if (in.rows != in.width)
        return refuse_shape(draft, in.rows, in.width);
    return bwi_draft_number_vertices(draft, in.rows, bwi_draft_has(draft, BW_READ_ONE_BASED));
}

/* ---- A table with labels ---- */

/* Up to the last that is not empty. */
static size_t count_words(bwi_words *words, bwi_span line)
{
    size_t count = 0, seen = 0;
    bwi_words_start(words, line);
    for (bwi_word word; bwi_words_remain(words) && bwi_words_next(&word, words); seen++)
        count = bwi_span_is_empty(word.text) ? count : seen + 1;
    return count;
}

/* Whether the first cell is empty. If so it is taken off, and the separator is set. A line that
 * starts with blanks may be only indented: it has labels if the next line has one more word. */
static bool has_labels(bwi_draft *draft, bwi_span *first)
{
    bwi_words *words = &draft->words;
    bwi_span rest = *first;
    (void)bwi_span_take(&rest, "\"\"");
    const bwi_span trimmed = bwi_trim_blanks(rest);
    if (trimmed.start == trimmed.end || bwi_is_one_of(*trimmed.start, "[{"))
        return false;
    if (bwi_is_one_of(*trimmed.start, ",;")) {
        words->separator = (uint32_t)*trimmed.start;
        first->start = trimmed.start + 1;
        return true;
    }
    if (trimmed.start == first->start)
        return false;
    words->separator = *rest.start == '\t' ? '\t' : 0;
    rest.start += *rest.start == '\t';
    const bwi_span next = draft->lines.text;
    if (bwi_trim_blanks(next).start != next.start ||
        count_words(words, rest) + 1 != count_words(words, next))
        return false;
    *first = rest;
    return true;
}

static bw_status read_labels(bwi_draft *draft, bwi_span line, uint64_t number)
{
    const size_t count = count_words(&draft->words, line);
    BWI_TRY(bwi_draft_admit(draft, (double)count, 0));
    bwi_words_start(&draft->words, line);
    for (size_t i = 0; i < count; i++) {
        bwi_word word;
        (void)bwi_words_next(&word, &draft->words);
        const bool is_empty = bwi_span_is_empty(word.text);
        if (is_empty || bwi_draft_vertex(draft, word.text) != i)
            return BWI_REFUSE_LINE(draft, number,
                                   "the first cell is empty, so this row names the vertices, but "
                                   "the name '%s' is %s",
                                   bwi_show(word.text).text, is_empty ? "empty" : "repeated");
    }
    return BW_OK;
}

/* Rows may come in any order. */
static bw_status read_labelled_row(bwi_draft *draft, bool *has_row)
{
    const bwi_names *names = &draft->graph->names;
    bwi_word word;
    BWI_TRY(bwi_draft_word(&word, draft));
    const int64_t row = bwi_names_find(names, word.text.start, bwi_span_length(word.text));
    if (row < 0 || has_row[row])
        return BWI_REFUSE(&draft->lines, word.at, "the row's label '%s' %s",
                          bwi_show(word.text).text,
                          row < 0 ? "is not among the labels of the columns" : "is repeated");
    has_row[row] = true;
    for (uint32_t column = 0; column < names->count; column++) {
        BWI_TRY(bwi_draft_word(&word, draft));
        if (bwi_span_is_empty(word.text))
            return BWI_REFUSE(&draft->lines, word.at,
                              "the entry for '%s' is missing; write 0 for no edge",
                              bwi_show_word(bwi_name(names, column)).text);
        BWI_TRY(
            bwi_draft_entry(draft, (bwi_edge){(uint32_t)row, column}, word.text, word.at, false));
    }
    BWI_TRY(bwi_draft_extra_word(&word, draft));
    if (!bwi_span_is_empty(word.text))
        return BWI_REFUSE(&draft->lines, word.at,
                          "the matrix is ragged: the row has more entries than there are labels");
    return BW_OK;
}

static bw_status read_table(bwi_draft *draft, bwi_span labels, uint64_t number)
{
    BWI_TRY(read_labels(draft, labels, number));
    const size_t count = draft->graph->names.count;
    BWI_FREED bool *has_row = bwi_new(count, sizeof *has_row);
    size_t rows = 0;
    BWI_TRY(bwi_draft_find_line(draft));
    for (; !draft->lines.has_ended; rows++) {
        BWI_TRY(read_labelled_row(draft, has_row));
        BWI_TRY(bwi_draft_next_line(draft));
    }
    return rows == count && rows > 0 ? BW_OK : refuse_shape(draft, rows, count);
}

bw_status bwi_read_matrix(bwi_draft *draft)
{
    BWI_TRY(bwi_draft_declare(draft, BW_READ_DIRECTED));
    BWI_TRY(bwi_draft_find_line(draft));
    const uint64_t number = draft->lines.number;
    BWI_SCOPED(bwi_string_clear) bwi_string kept = {0};
    bwi_string_append(&kept, draft->lines.text);
    bwi_span first = bwi_string_span(&kept);
    BWI_TRY(bwi_draft_next_line(draft));
    return has_labels(draft, &first) ? read_table(draft, first, number)
                                     : read_rows(draft, first, number);
}
