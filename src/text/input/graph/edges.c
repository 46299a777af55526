/* Lists of edges: FROM TO [WEIGHT] on each line, or CSV under a header. */
#include "text/input/graph/draft.h"
#include "text/input/tokens.h"

typedef enum { FROM, TO, WEIGHT, TYPE, SOURCE, TARGET, COLUMN_KINDS } column_kind;

enum { NO_COLUMN = -1 };

typedef struct {
    bwi_draft *draft;
    int64_t columns[COLUMN_KINDS], width; /* the width is 0 if there is no header */
    bool has_directions, has_other_types; /* in the column `type` */
} edge_reader;

static bool is_empty(const bwi_word *word)
{
    return bwi_span_is_empty(word->text);
}

/* ---- One edge ---- */

/* Takes the text up to a character that stands outside all quotes and brackets, and that too. */
static bwi_span take_until(bwi_span *text, char stop)
{
    bwi_span taken = *text;
    while (text->start < text->end && *text->start != stop)
        (void)bwi_take_group(text);
    taken.end = text->start;
    text->start += text->start < text->end;
    return bwi_trim_blanks(taken);
}

/* A number, or the `weight` of a Python dict, if there is one. */
static bw_status read_weight(uint32_t *weight, bwi_draft *draft, const bwi_word *word)
{
    if (is_empty(word) || bwi_draft_has(draft, BW_READ_UNWEIGHTED))
        return BW_OK;
    if (*word->text.start != '{' || word->text.end[-1] != '}')
        return bwi_draft_weight(weight, draft, word->text, word->at);
    bwi_span rest = bwi_trim_blanks((bwi_span){word->text.start + 1, word->text.end - 1});
    while (rest.start < rest.end) {
        bwi_span item = take_until(&rest, ',');
        const bwi_span key = bwi_span_trim(take_until(&item, ':'), "'\"");
        if (item.start == item.end)
            return BWI_REFUSE(&draft->lines, word->at, "'%s' is not a dict such as {'weight': 2}",
                              bwi_show(word->text).text);
        if (bwi_span_is(key, "weight") && *key.start == 'w')
            BWI_TRY(bwi_draft_weight(weight, draft, bwi_span_trim(item, " '\""), word->at));
    }
    return BW_OK;
}

/* `direction` is the line's own, or 0. */
static bw_status add_edge(bwi_draft *draft, const bwi_word *fields, uint32_t direction)
{
    uint32_t weight = BWI_WEIGHT_ONE;
    BWI_TRY(read_weight(&weight, draft, &fields[WEIGHT]));
    if (is_empty(&fields[FROM]) || is_empty(&fields[TO]))
        return BWI_REFUSE(&draft->lines, fields[is_empty(&fields[FROM]) ? FROM : TO].at,
                          "an edge needs two vertices, and '%s' lacks one%s",
                          bwi_lines_show(&draft->lines).text,
                          bwi_span_skip_digits(draft->lines.text) == draft->lines.text.end
                              ? "; if it is a size line, remove it"
                              : "");
    if (direction == 0)
        direction = draft->declared | draft->options;
    if ((direction & (BW_READ_DIRECTED | BW_READ_UNDIRECTED | BWI_READ_DIRECTED_BY_DEFAULT)) == 0)
        return BWI_REFUSE(&draft->lines, NULL,
                          "the file does not say whether edges go one way or both; give "
                          "--directed or --undirected");
    const uint32_t from = bwi_draft_vertex(draft, fields[FROM].text);
    bwi_draft_add(draft, (bwi_edge){from, bwi_draft_vertex(draft, fields[TO].text)}, weight,
                  (direction & BW_READ_UNDIRECTED) != 0);
    return BW_OK;
}

/* ---- The quick path ---- */

/* Letters, digits and - . / _ */
static inline const char *skip_simple(const char *at)
{
    static const uint64_t SIMPLE[4] = {UINT64_C(0x03ffe00000000000), UINT64_C(0x07fffffe87fffffe)};
    while (bwi_is_digit(*at) ||
           (SIMPLE[(unsigned char)*at / 64] >> (unsigned char)*at % 64 & 1) != 0)
        at++;
    return at;
}

/* Takes the next line if it has been read already, and is two simple names and perhaps a number,
 * with one separator between, as most lines are. */
static bool take_simple_line(bwi_span fields[3], const edge_reader *in)
{
    const char *start = bwi_lines_ahead(&in->draft->lines), *gap = skip_simple(start);
    if (gap == start || (in->width > 0 ? (unsigned char)*gap != in->draft->words.separator
                                       : *gap != ' ' && *gap != '\t' && *gap != ','))
        return false;
    const char *end = skip_simple(gap + 1);
    const bool has_weight = *end == *gap && (in->width == 0 || in->columns[WEIGHT] == WEIGHT);
    fields[FROM] = (bwi_span){start, gap};
    fields[TO] = (bwi_span){gap + 1, end};
    fields[WEIGHT] = (bwi_span){end + has_weight, has_weight ? skip_simple(end + 1) : end};
    const bwi_span line = {start, fields[WEIGHT].end};
    /* A TO such as -- may be an arrow. */
    if (end == gap + 1 || end[-1] == '-' || line.end[*line.end == '\r'] != '\n')
        return false;
    bwi_lines_take(&in->draft->lines, line);
    return true;
}

/* Reads such lines, and moves to the next that needs the general rules. They go in batches, so that
 * the slots of many names are fetched from memory at once. */
static bw_status read_simple_lines(const edge_reader *in)
{
    enum { BATCH = 32 };
    bwi_draft *draft = in->draft;
    bwi_names *names = &draft->graph->names;
    const bool is_undirected = ((draft->declared | draft->options) & BW_READ_UNDIRECTED) != 0;
    if (in->width > 0 && (in->columns[FROM] != FROM || in->columns[TO] != TO ||
                          in->columns[TYPE] != NO_COLUMN || draft->words.separator == 0))
        return bwi_draft_next_line(draft);
    for (size_t count = BATCH; count == BATCH;) {
        bwi_keyed_name ends[BATCH][2];
        uint32_t weights[BATCH] = {BWI_WEIGHT_ONE};
        bwi_span fields[3];
        for (count = 0; count < BATCH && take_simple_line(fields, in); count++) {
            for (size_t i = FROM; i <= TO; i++)
                ends[count][i] =
                    bwi_names_expect(names, fields[i].start, bwi_span_length(fields[i]));
            if (!bwi_span_is_empty(fields[WEIGHT]) && !bwi_draft_has(draft, BW_READ_UNWEIGHTED))
                BWI_TRY(
                    bwi_draft_weight(&weights[count], draft, fields[WEIGHT], fields[WEIGHT].start));
        }
        for (size_t i = 0; i < count; i++) {
            const uint32_t from = bwi_names_number(names, ends[i][FROM]);
            bwi_draft_add(draft, (bwi_edge){from, bwi_names_number(names, ends[i][TO])}, weights[i],
                          is_undirected);
        }
        BWI_TRY(bwi_draft_advance(draft, count * (1 + bwi_span_length(draft->lines.text) / 8)));
    }
    return bwi_draft_next_line(draft);
}

/* ---- Lines with no header ---- */

static bool is_comment(const bwi_word *word)
{
    return !word->is_quoted && bwi_span_is(word->text, "#");
}

static bool is_blank(char gap)
{
    return gap == ' ' || gap == '\t';
}

/* Refuses three words that may be two: 1 -> 2, or Ford,Gate 2. */
static bw_status check_three_words(const bwi_draft *draft, const bwi_word *words)
{
    const bwi_span from = words[FROM].text, to = words[TO].text, third = words[WEIGHT].text;
    if (is_empty(&words[FROM]) || is_empty(&words[TO]) || is_empty(&words[WEIGHT]) ||
        *third.start == '{')
        return BW_OK;
    if ((!words[TO].is_quoted && (bwi_span_has_only(to, "-<>=:") || bwi_span_is(to, "→"))) ||
        (!words[FROM].is_quoted && from.end[-1] == ':'))
        return BWI_REFUSE(&draft->lines, NULL,
                          "'%s' is not FROM TO [WEIGHT]; if its arrow or colon is part of a name, "
                          "put that in quotes",
                          bwi_lines_show(&draft->lines).text);
    const char first = words[FROM].gap, second = words[TO].gap;
    if (first != second && !(is_blank(first) && is_blank(second) && bwi_starts_like_number(third)))
        return BWI_REFUSE(&draft->lines, NULL,
                          "'%s' mixes separators; put a name that holds one in quotes, or start "
                          "the file with a header such as source,target",
                          bwi_lines_show(&draft->lines).text);
    return BW_OK;
}

static bw_status read_plain_line(bwi_draft *draft)
{
    bwi_word words[3] = {0}, extra = {0};
    for (size_t i = 0; i < BWI_LENGTH(words); i++) {
        BWI_TRY(bwi_draft_word(&words[i], draft));
        if (is_comment(&words[i]))
            words[i].text = draft->words.rest = (bwi_span){words[i].at, words[i].at};
    }
    BWI_TRY(check_three_words(draft, words));
    if (!bwi_draft_has(draft, BW_READ_UNWEIGHTED))
        BWI_TRY(bwi_draft_extra_word(&extra, draft));
    if (!is_empty(&extra) && !is_comment(&extra))
        return BWI_REFUSE(&draft->lines, extra.at,
                          "'%s' has more fields than FROM TO WEIGHT; put a name with a space in "
                          "quotes, remove a size line, or give --unweighted to skip all after TO",
                          bwi_lines_show(&draft->lines).text);
    return add_edge(draft, words, 0);
}

/* ---- A first line that may be no edge ---- */

static bool is_number(bwi_span name)
{
    return bwi_starts_like_number(name) && bwi_span_has_only(name, "0123456789+-.eE");
}

/* What is true of every vertex in the later lines. */
typedef struct {
    bool are_new, are_numbers, are_within_size;
} later_vertices;

/* Their edges start at `first`. */
static later_vertices survey(const bw_graph *graph, size_t first, int64_t size)
{
    later_vertices all = {true, true, size >= 0};
    for (size_t i = 2 * first; i < 2 * graph->edge_count; i++) {
        const uint32_t vertex = i % 2 ? graph->edges[i / 2].to : graph->edges[i / 2].from;
        all.are_new &= vertex > graph->edges[0].to;
        if (!all.are_numbers && !all.are_within_size)
            continue;
        const bwi_span name = bwi_span_of(bwi_name(&graph->names, vertex));
        int64_t number = 0;
        all.are_numbers &= is_number(name);
        all.are_within_size &= !bwi_parse_word(&number, name) || number <= size;
    }
    return all;
}

static bw_status check_first_line(bwi_draft *draft, bwi_span text, uint64_t line, size_t first)
{
    const uint64_t later = draft->directed + draft->undirected - 1;
    int64_t size = 0;
    size_t count = 0, words = 0;
    bool has_only_counts = draft->declared == 0, counts_lines = false;
    bwi_word word;
    bwi_words_start(&draft->words, text);
    for (; bwi_words_next(&word, &draft->words) && !is_empty(&word) && !is_comment(&word);
         count++) {
        int64_t number = 0;
        has_only_counts = has_only_counts && bwi_parse_word(&number, word.text) && number >= 0;
        counts_lines = counts_lines || (count > 0 && (uint64_t)number == later);
        size = count == 0 ? number : size;
        words += count < 2 && !is_number(word.text);
    }
    const bool is_size = has_only_counts && counts_lines && (size > 0 || later > 0);
    if (bwi_is_strict(&draft->lines) || !(is_size || (words == 2 && later > 0)))
        return BW_OK;
    const later_vertices all = survey(draft->graph, first, is_size ? size : -1);
    if (is_size ? all.are_within_size : all.are_numbers)
        return BWI_REFUSE_LINE(draft, line,
                               "'%s' could be %s or an edge; remove it%s, or give --strict to take "
                               "it as an edge",
                               bwi_show(text).text, is_size ? "a size line" : "a header",
                               is_size ? "" : ", name its columns source and target");
    if (!is_size && all.are_new)
        bwi_note_at(draft->lines.source.options.notes, bwi_lines_place_at(&draft->lines, line, 0),
                    "'%s' is read as an edge, though it meets no other; a header must name source "
                    "and target",
                    bwi_show(text).text);
    return BW_OK;
}

static bw_status read_plain_lines(const edge_reader *in)
{
    bwi_draft *draft = in->draft;
    const uint64_t line = draft->lines.number;
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    bwi_string_append(&text, draft->lines.text);
    size_t first = 0;
    while (!draft->lines.has_ended) {
        BWI_TRY(read_plain_line(draft));
        first = first == 0 ? draft->graph->edge_count : first;
        BWI_TRY(read_simple_lines(in));
    }
    return check_first_line(draft, bwi_string_span(&text), line, first);
}

/* ---- CSV ---- */

/* Sets the width if the current line, with that separator, is a header. */
static bw_status try_header(edge_reader *in, uint32_t separator)
{
    static const char *const names[] = {"from", "to", "weight", "type", "source", "target"};
    bwi_words *words = &in->draft->words;
    int64_t *columns = in->columns, width = 0;
    const char *repeated = NULL;
    for (size_t i = 0; i < COLUMN_KINDS; i++)
        columns[i] = NO_COLUMN;
    words->separator = separator;
    bwi_words_start(words, in->draft->lines.text);
    for (bwi_word word; bwi_words_remain(words) && bwi_words_next(&word, words); width++) {
        /* An edge of a flow network, with its weight. */
        if (separator == 0 && (is_number(word.text) || bwi_span_starts_with(word.text, "{")))
            return BW_OK;
        for (size_t i = 0; i < COLUMN_KINDS; i++)
            if (bwi_span_is(word.text, names[i])) {
                repeated = columns[i] == NO_COLUMN ? repeated : names[i];
                columns[i] = width;
            }
    }
    if (columns[SOURCE] != NO_COLUMN && columns[TARGET] != NO_COLUMN) {
        columns[FROM] = columns[SOURCE];
        columns[TO] = columns[TARGET];
    }
    if (columns[FROM] == NO_COLUMN || columns[TO] == NO_COLUMN || bwi_words_remain(words))
        return BW_OK;
    in->width = width;
    if (repeated != NULL)
        return BWI_REFUSE(&in->draft->lines, NULL, "the header names '%s' twice", repeated);
    return BW_OK;
}

/* A column of other types, such as kinds of road, is not Gephi's, and is skipped. */
static bw_status read_type(uint32_t *direction, edge_reader *in, const bwi_word *type)
{
    *direction = bwi_span_is(type->text, "directed")     ? BW_READ_DIRECTED
                 : bwi_span_is(type->text, "undirected") ? BW_READ_UNDIRECTED
                                                         : 0;
    in->has_directions |=
        *direction != 0 || bwi_span_is(type->text, "mixed") || bwi_span_is(type->text, "mutual");
    in->has_other_types |= *direction == 0 && !is_empty(type);
    if (in->has_directions && in->has_other_types)
        return BWI_REFUSE(&in->draft->lines, type->at,
                          "the type of every edge must be Directed or Undirected");
    return *direction == 0 ? BW_OK : bwi_draft_declare(in->draft, *direction);
}

static bw_status read_record(edge_reader *in)
{
    bwi_draft *draft = in->draft;
    bwi_word fields[TYPE + 1] = {0}, word;
    int64_t column = 0;
    for (; column < in->width && bwi_words_remain(&draft->words); column++) {
        BWI_TRY(bwi_draft_word(&word, draft));
        for (size_t i = 0; i < BWI_LENGTH(fields); i++)
            if (in->columns[i] == column)
                fields[i] = word;
    }
    /* Blanks cannot show which field is empty. */
    const bool is_short =
        draft->words.separator == 0 && column < in->width && (column != 2 || in->width != 3);
    BWI_TRY(bwi_draft_extra_word(&word, draft));
    if (is_short || !is_empty(&word))
        return BWI_REFUSE(&draft->lines, word.at,
                          "the line has %s fields than the header's %" PRId64,
                          is_short ? "fewer" : "more", in->width);
    uint32_t direction = 0;
    BWI_TRY(read_type(&direction, in, &fields[TYPE]));
    return add_edge(draft, fields, direction);
}

bw_status bwi_read_edges(bwi_draft *draft)
{
    static const uint32_t separators[] = {',', ';', '\t', '|', L'，', 0};
    edge_reader in = {.draft = draft};
    BWI_TRY(bwi_draft_find_line(draft));
    for (size_t i = 0; i < BWI_LENGTH(separators) && in.width == 0; i++)
        BWI_TRY(try_header(&in, separators[i]));
    BWI_TRY(in.width == 0 ? bwi_draft_find_line(draft) : bwi_draft_next_line(draft));
    if (draft->lines.has_ended)
        return BWI_REFUSE(&draft->lines, NULL, "the file lists no edge");
    if (in.width == 0)
        return read_plain_lines(&in);
    while (!draft->lines.has_ended) {
        BWI_TRY(read_record(&in));
        BWI_TRY(read_simple_lines(&in));
    }
    return BW_OK;
}
