/* Matrix Market: a banner, the sizes, and one entry a line. A coordinate file gives each entry's
 * row and column. An array goes down each column. With a symmetry, half the matrix is left out. */
#include "text/input/graph/draft.h"

typedef enum { GENERAL, SYMMETRIC, SKEW } symmetry;

typedef struct {
    bool is_array, is_pattern;
    symmetry symmetry;
    int64_t order, entries;
} banner;

static bw_status read_choice(size_t *index, bwi_draft *draft, const char *const *names,
                             size_t count)
{
    bwi_word word;
    BWI_TRY(bwi_draft_word(&word, draft));
    for (*index = 0; *index < count; ++*index)
        if (bwi_span_is(word.text, names[*index]))
            return BW_OK;
    bw_context *context = draft->lines.context;
    bwi_set_message(context, "a graph's Matrix Market banner cannot have '%s' here",
                    bwi_show(word.text).text);
    return bwi_lines_blame(bwi_suggest(context, word.text, names, count), &draft->lines, word.at);
}

static bw_status read_banner(banner *file, bwi_draft *draft)
{
    static const char *const objects[] = {"matrix"}, *const formats[] = {"coordinate", "array"};
    static const char *const fields[] = {"integer", "real", "double", "unsigned-integer",
                                         "pattern"};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric"};
    bwi_span line = bwi_trim_blanks(draft->lines.text);
    line.start = bwi_span_skip(line, "% \t") + strlen("MatrixMarket");
    bwi_words_start(&draft->words, line);
    size_t index = 0;
    BWI_TRY(read_choice(&index, draft, objects, BWI_LENGTH(objects)));
    BWI_TRY(read_choice(&index, draft, formats, BWI_LENGTH(formats)));
    file->is_array = index == 1;
    BWI_TRY(read_choice(&index, draft, fields, BWI_LENGTH(fields) - file->is_array));
    file->is_pattern = index == BWI_LENGTH(fields) - 1;
    BWI_TRY(read_choice(&index, draft, symmetries, BWI_LENGTH(symmetries) - file->is_pattern));
    file->symmetry = (symmetry)index;
    return bwi_draft_declare(draft, index == SYMMETRIC ? BW_READ_UNDIRECTED : BW_READ_DIRECTED);
}

/* A number too long for a word is given as the largest, and so is past every limit. */
static bw_status read_count(int64_t *count, bwi_draft *draft, const char *what)
{
    bwi_word word;
    BWI_TRY(bwi_draft_word(&word, draft));
    if (bwi_span_is_empty(word.text) || bwi_span_skip_digits(word.text) != word.text.end)
        return BWI_REFUSE(&draft->lines, word.at, "%s belongs here, as a whole number", what);
    if (!bwi_parse_word(count, word.text))
        *count = INT64_MAX;
    return BW_OK;
}

static bw_status finish_line(bwi_draft *draft)
{
    bwi_word word;
    BWI_TRY(bwi_draft_extra_word(&word, draft));
    if (!bwi_span_is_empty(word.text))
        return BWI_REFUSE(&draft->lines, word.at, "'%s' is more than the banner allows on the line",
                          bwi_show(word.text).text);
    return bwi_draft_next_line(draft);
}

static bw_status read_sizes(banner *file, bwi_draft *draft)
{
    int64_t columns = 0;
    BWI_TRY(read_count(&file->order, draft, "the number of rows"));
    BWI_TRY(read_count(&columns, draft, "the number of columns"));
    if (!file->is_array)
        BWI_TRY(read_count(&file->entries, draft, "the number of entries"));
    if (columns != file->order || columns == 0)
        return BWI_REFUSE(&draft->lines, NULL,
                          "the matrix is %" PRId64 " by %" PRId64
                          ", and must be square and not empty",
                          file->order, columns);
    BWI_TRY(bwi_draft_admit(draft, (double)columns, (double)file->entries));
    if (file->is_array)
        file->entries = file->symmetry == GENERAL
                            ? columns * columns
                            : columns * (columns + (file->symmetry == SKEW ? -1 : 1)) / 2;
    return finish_line(draft);
}

static bw_status read_place(bwi_edge *place, const banner *file, bwi_draft *draft)
{
    int64_t row = 0, column = 0;
    BWI_TRY(read_count(&row, draft, "a row"));
    BWI_TRY(read_count(&column, draft, "a column"));
    if (row < 1 || row > file->order || column < 1 || column > file->order)
        return BWI_REFUSE(&draft->lines, NULL,
                          "the entry is outside the matrix, whose rows and columns count from 1 to "
                          "%" PRId64,
                          file->order);
    *place = (bwi_edge){(uint32_t)row - 1, (uint32_t)column - 1};
    return BW_OK;
}

static bw_status read_entry(bwi_edge place, const banner *file, bwi_draft *draft)
{
    bwi_word word = {.text = bwi_span_of("1")};
    if (!file->is_pattern)
        BWI_TRY(bwi_draft_word(&word, draft));
    BWI_TRY(bwi_draft_entry(draft, place, word.text, word.at, file->symmetry == SYMMETRIC));
    if (file->symmetry != SKEW || fmpq_is_zero(draft->weight))
        return BW_OK;
    if (place.from == place.to)
        return BWI_REFUSE(&draft->lines, NULL, "a skew-symmetric matrix has 0 on its diagonal");
    uint32_t weight = BWI_WEIGHT_ONE;
    fmpq_neg(draft->weight, draft->weight);
    BWI_TRY(bwi_draft_number_weight(&weight, draft));
    bwi_draft_add(draft, (bwi_edge){place.to, place.from}, weight, false);
    return BW_OK;
}

bw_status bwi_read_matrix_market(bwi_draft *draft)
{
    banner file = {0};
    BWI_TRY(read_banner(&file, draft));
    BWI_TRY(finish_line(draft));
    const uint64_t size_line = draft->lines.number;
    BWI_TRY(read_sizes(&file, draft));
    const uint32_t below = file.symmetry == SKEW;
    bwi_edge place = {below, 0};
    int64_t count = 0;
    for (; count < file.entries && !draft->lines.has_ended; count++) {
        if (!file.is_array)
            BWI_TRY(read_place(&place, &file, draft));
        BWI_TRY(read_entry(place, &file, draft));
        BWI_TRY(finish_line(draft));
        if (++place.from == file.order) {
            place.to++;
            place.from = file.symmetry == GENERAL ? 0 : place.to + below;
        }
    }
    if (count < file.entries || !draft->lines.has_ended)
        return BWI_REFUSE_LINE(draft, size_line,
                               "this calls for %" PRId64 " entries, and the file has %s",
                               file.entries, count < file.entries ? "fewer" : "more");
    return bwi_draft_number_vertices(draft, (uint64_t)file.order, 1);
}
