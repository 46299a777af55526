/* Square matrices: rows of numbers, with or without brackets, or a table with labels. */
#include "text/input/graph/draft.h"
#include "text/input/tokens.h"

enum { MAX_DEPTH = 2 };

typedef struct {
    bwi_draft *draft;
    uint32_t rows, column, width; /* the rows that have ended, and the width of the first */
    char closers[MAX_DEPTH];      /* of the brackets that are open */
    uint32_t depth, entry_depth;
    bool is_in_call, has_begun, has_closed;
    bool needs_entry;       /* a comma here would leave a cell empty */
    const char *empty_cell; /* on this line; harmless if no entry follows */
} matrix_reader;

static bw_status refuse_shape(const bwi_draft *draft, uint64_t rows, uint64_t columns)
{
    return BWI_REFUSE(&draft->lines, NULL,
                      "the matrix has %" PRIu64 " row%s of %" PRIu64 ", and must be square", rows,
                      bwi_plural(rows), columns);
}

static bw_status add_entry(bwi_draft *draft, bwi_edge place, bwi_span text, const char *at)
{
    uint32_t weight = BWI_NO_EDGE;
    BWI_TRY(bwi_draft_entry(&weight, draft, text, at));
    if (weight != BWI_NO_EDGE)
        bwi_draft_add(draft, place, weight, false);
    return bwi_draft_advance(draft, 1);
}

/* ---- Rows of numbers ---- */

static bw_status refuse_character(const matrix_reader *in, const char *at)
{
    const bwi_lines *lines = &in->draft->lines;
    return BWI_REFUSE(lines, at, "unexpected '%s' %s the matrix",
                      bwi_show_character((bwi_span){at, lines->text.end}).text,
                      in->has_closed ? "after" : "in");
}

static bw_status end_row(matrix_reader *in, const char *at)
{
    in->needs_entry = true;
    in->empty_cell = NULL;
    if (in->column == 0)
        return BW_OK;
    if (in->rows++ == 0)
        in->width = in->column;
    if (in->column != in->width)
        return BWI_REFUSE(&in->draft->lines, at,
                          "the matrix is ragged: row %" PRIu32 " has %" PRIu32
                          " entr%s, and the first has %" PRIu32,
                          in->rows, in->column, in->column == 1 ? "y" : "ies", in->width);
    in->column = 0;
    return BW_OK;
}

static bw_status read_entry(matrix_reader *in, bwi_span text)
{
    const bwi_lines *lines = &in->draft->lines;
    if (bwi_span_starts_with(text, "..."))
        return BWI_REFUSE(lines, text.start,
                          "'...' stands for entries that were left out; save the whole matrix, as "
                          "NumPy's savetxt does");
    if (in->has_closed || (in->has_begun && in->depth != in->entry_depth))
        return BWI_REFUSE(lines, text.start, "'%s' stands outside the rows of the matrix",
                          bwi_show(text).text);
    if (in->empty_cell != NULL)
        return BWI_REFUSE(lines, in->empty_cell, "a cell is empty; write 0 for no edge");
    in->has_begun = true;
    in->entry_depth = in->depth;
    in->needs_entry = false;
    return add_entry(in->draft, (bwi_edge){in->rows, in->column++}, text, text.start);
}

/* Passes over NAME =, NAME( and a ring of Sage before the entries, and dtype=NAME after them. */
static bw_status read_token(matrix_reader *in, bwi_span *rest)
{
    const bwi_span token = bwi_scan_token(in->draft->lines.text, rest->start);
    if (token.start != rest->start || token.start == token.end)
        return refuse_character(in, rest->start);
    rest->start = token.end;
    if (!bwi_is_letter(*token.start) || in->depth > 0)
        return read_entry(in, token);
    bwi_span after = {bwi_span_skip(*rest, BWI_SPACES), rest->end};
    if (in->has_begun && in->is_in_call && bwi_span_is(token, "dtype") &&
        bwi_span_take(&after, "=")) {
        rest->start = bwi_scan_token(after, after.start).end;
    } else if (in->has_begun || in->is_in_call) {
        return bwi_span_is(token, "zz") || bwi_span_is(token, "qq") ? BW_OK : read_entry(in, token);
    } else if (bwi_span_has(token, '(')) {
        in->is_in_call = true;
        rest->start = bwi_span_find(token, "(") + 1;
    } else {
        if (bwi_span_take(&after, "[")) /* Out[1]= */
            after.start = bwi_span_skip(after, "0123456789] ");
        if (!bwi_span_take(&after, "=") && !bwi_span_take(&after, ":="))
            return read_entry(in, token);
        *rest = after;
    }
    return BW_OK;
}

static bw_status read_bracket(matrix_reader *in, const char *at)
{
    const bool opens = *at == '[' || *at == '{';
    if (opens && in->depth < MAX_DEPTH && in->column == 0 && !in->has_closed) {
        in->closers[in->depth++] = *at == '[' ? ']' : '}';
        return end_row(in, at);
    }
    if (*at == ')' && in->depth == 0 && in->is_in_call) {
        in->is_in_call = false;
        in->has_closed = true;
        return end_row(in, at);
    }
    if (in->depth == 0 || *at != in->closers[in->depth - 1])
        return refuse_character(in, at);
    if (in->column == 0 && in->depth == MAX_DEPTH)
        return BWI_REFUSE(&in->draft->lines, at, "a row of the matrix is empty");
    in->has_closed = --in->depth == 0 && in->entry_depth == MAX_DEPTH;
    return end_row(in, at);
}

static bw_status read_line(matrix_reader *in)
{
    for (bwi_span rest = in->draft->lines.text; rest.start < rest.end;) {
        const char c = *rest.start;
        if (bwi_is_one_of(c, BWI_SPACES "\"|")) {
            rest.start++;
        } else if (!bwi_is_one_of(c, "[]{}),;")) {
            BWI_TRY(read_token(in, &rest));
        } else if (c == ';' && in->depth > 0) {
            BWI_TRY(end_row(in, rest.start++));
        } else if (c == ',' || c == ';') {
            in->empty_cell = in->needs_entry ? rest.start : NULL;
            in->needs_entry = true;
            rest.start++;
        } else {
            BWI_TRY(read_bracket(in, rest.start++));
        }
    }
    /* An inner row may be wrapped. */
    if (in->depth < MAX_DEPTH)
        return end_row(in, NULL);
    return in->empty_cell == NULL ? BW_OK
                                  : BWI_REFUSE(&in->draft->lines, in->empty_cell,
                                               "a cell is empty; write 0 for no edge");
}

/* Reads a line that was kept, as if it were the current one. */
static bw_status read_kept_line(matrix_reader *in, bwi_span text, uint64_t number)
{
    bwi_lines *lines = &in->draft->lines;
    BWI_SWAP(bwi_span, lines->text, text);
    BWI_SWAP(uint64_t, lines->number, number);
    lines->text = bwi_fold(&lines->folded, lines->text);
    BWI_TRY(read_line(in));
    lines->text = bwi_fold(&lines->folded, text);
    lines->number = number;
    return BW_OK;
}

static bw_status read_rows(bwi_draft *draft, bwi_span first, uint64_t first_number)
{
    matrix_reader in = {.draft = draft, .needs_entry = true};
    draft->lines.has_names = false;
    BWI_TRY(read_kept_line(&in, first, first_number));
    while (!draft->lines.has_ended) {
        BWI_TRY(read_line(&in));
        BWI_TRY(bwi_draft_next_line(draft));
    }
    if (in.depth > 0 || in.is_in_call)
        return BWI_REFUSE(&draft->lines, NULL, "the file ends before a bracket is closed");
    if (in.rows == 0)
        return BWI_REFUSE(&draft->lines, NULL, "the file holds no matrix");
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
        BWI_TRY(add_entry(draft, (bwi_edge){(uint32_t)row, column}, word.text, word.at));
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
