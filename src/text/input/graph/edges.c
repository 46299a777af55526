/* Lists of edges: FROM TO [WEIGHT] on each line, or CSV under a header. */
#include "text/input/graph/draft.h"
#include "text/input/tokens.h"

typedef enum { FROM, TO, WEIGHT, TYPE, SOURCE, TARGET, COLUMN_KINDS } column_kind;

/* Edges wait in a queue while the slots of their names are fetched from memory. */
enum { QUEUE_LENGTH = 32, NO_COLUMN = -1 };

typedef struct {
    uint64_t keys[2];
    size_t lengths[2];
    uint32_t weight;
    bool is_undirected;
} queued_edge;

typedef struct {
    bwi_draft *draft;
    int64_t columns[COLUMN_KINDS], width; /* the width is 0 if there is no header */
    bool has_directions, has_other_types; /* in the column `type` */
    queued_edge queue[QUEUE_LENGTH];
    size_t queued;
    bwi_string names; /* of the queue, end to end */
} edge_reader;

static void clear_reader(edge_reader *in)
{
    bwi_string_clear(&in->names);
}

static bool is_empty(const bwi_word *word)
{
    return word->text.start == word->text.end;
}

/* ---- The queue ---- */

static void flush(edge_reader *in)
{
    bwi_names *names = &in->draft->graph->names;
    const char *name = in->names.text;
    for (const queued_edge *edge = in->queue; edge < in->queue + in->queued; edge++) {
        uint32_t ends[2];
        for (size_t i = 0; i < 2; name += edge->lengths[i++])
            ends[i] = bwi_names_number(names, edge->keys[i], name, edge->lengths[i]);
        bwi_draft_add(in->draft, (bwi_edge){ends[0], ends[1]}, edge->weight, edge->is_undirected);
    }
    in->queued = in->names.length = 0;
}

static inline void enqueue(edge_reader *in, const bwi_span *ends, uint32_t weight,
                           bool is_undirected)
{
    queued_edge *edge = &in->queue[in->queued++];
    edge->weight = weight;
    edge->is_undirected = is_undirected;
    for (size_t i = 0; i < 2; i++) {
        edge->lengths[i] = bwi_span_length(ends[i]);
        edge->keys[i] = bwi_names_expect(&in->draft->graph->names, ends[i].start, edge->lengths[i]);
        bwi_string_append(&in->names, ends[i]);
    }
    if (in->queued == QUEUE_LENGTH)
        flush(in);
}

/* `direction` is the line's own, or 0. */
static bw_status add_edge(edge_reader *in, const bwi_word *ends, uint32_t weight,
                          uint32_t direction)
{
    bwi_draft *draft = in->draft;
    if (is_empty(&ends[FROM]) || is_empty(&ends[TO]))
        return BWI_REFUSE(&draft->lines, ends[is_empty(&ends[FROM]) ? FROM : TO].at,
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
    enqueue(in, (bwi_span[]){ends[FROM].text, ends[TO].text}, weight,
            (direction & BW_READ_UNDIRECTED) != 0);
    return BW_OK;
}

/* ---- Weights ---- */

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

/* A number, or the `weight` of a Python dict; 1 if there is none. */
static bw_status read_weight(uint32_t *weight, bwi_draft *draft, const bwi_word *word)
{
    *weight = BWI_WEIGHT_ONE;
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
        if (bwi_span_is(key, "weight"))
            BWI_TRY(bwi_draft_weight(weight, draft, bwi_span_trim(item, " '\""), word->at));
    }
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

/* Moves to the next line that needs the general rules. On the way it reads those that are two
 * simple names and perhaps a number, with one separator between, as most lines are. */
static bw_status read_simple_lines(edge_reader *in)
{
    bwi_draft *draft = in->draft;
    const int64_t *columns = in->columns;
    const bool may_weigh = in->width == 0 || columns[WEIGHT] == WEIGHT;
    const uint32_t separator = draft->words.separator;
    const bool is_undirected = ((draft->declared | draft->options) & BW_READ_UNDIRECTED) != 0;
    if (in->width > 0 && (columns[FROM] != FROM || columns[TO] != TO ||
                          columns[TYPE] != NO_COLUMN || separator == 0))
        return bwi_draft_next_line(draft);
    for (;;) {
        const char *start = bwi_lines_ahead(&draft->lines), *gap = skip_simple(start);
        if (gap == start || (in->width > 0 ? (unsigned char)*gap != separator
                                           : *gap != ' ' && *gap != '\t' && *gap != ','))
            break;
        const bwi_span ends[] = {{start, gap}, {gap + 1, skip_simple(gap + 1)}};
        bwi_span third = {ends[TO].end, ends[TO].end};
        if (*third.start == *gap && may_weigh)
            third = (bwi_span){third.start + 1, skip_simple(third.start + 1)};
        /* A TO such as -- may be an arrow. */
        if (ends[TO].start == ends[TO].end || ends[TO].end[-1] == '-' ||
            third.end[*third.end == '\r'] != '\n')
            break;
        bwi_lines_take(&draft->lines, (bwi_span){start, third.end});
        uint32_t weight = BWI_WEIGHT_ONE;
        if (third.start < third.end && !bwi_draft_has(draft, BW_READ_UNWEIGHTED))
            BWI_TRY(bwi_draft_weight(&weight, draft, third, third.start));
        enqueue(in, ends, weight, is_undirected);
        BWI_TRY(bwi_draft_advance(draft, 1 + (size_t)(third.end - start) / sizeof(uint64_t)));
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
    if (is_empty(&words[FROM]) || is_empty(&words[TO]) || *third.start == '{')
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

static bw_status read_plain_line(edge_reader *in)
{
    bwi_draft *draft = in->draft;
    bwi_word words[3], extra;
    uint32_t weight = BWI_WEIGHT_ONE;
    BWI_TRY(bwi_draft_word(&words[FROM], draft));
    BWI_TRY(bwi_draft_word(&words[TO], draft));
    if (is_comment(&words[TO]))
        words[TO].text.end = words[TO].text.start;
    if (!bwi_words_remain(&draft->words) || is_empty(&words[TO]))
        return add_edge(in, words, weight, 0);
    BWI_TRY(bwi_draft_word(&words[WEIGHT], draft));
    if (is_comment(&words[WEIGHT]))
        return add_edge(in, words, weight, 0);
    if (!is_empty(&words[WEIGHT]))
        BWI_TRY(check_three_words(draft, words));
    if (bwi_draft_has(draft, BW_READ_UNWEIGHTED))
        return add_edge(in, words, weight, 0);
    BWI_TRY(bwi_draft_extra_word(&extra, draft));
    if (!is_empty(&extra) && !is_comment(&extra))
        return BWI_REFUSE(&draft->lines, extra.at,
                          "'%s' has more fields than FROM TO WEIGHT; put a name with a space in "
                          "quotes, remove a size line, or give --unweighted to skip all after TO",
                          bwi_lines_show(&draft->lines).text);
    BWI_TRY(read_weight(&weight, draft, &words[WEIGHT]));
    return add_edge(in, words, weight, 0);
}

/* ---- A first line that may be no edge ---- */

static bool is_number(bwi_span name)
{
    return bwi_starts_like_number(name) && bwi_span_has_only(name, "0123456789+-.eE");
}

/* Whether, in the edges from `first` on, every vertex is a number; or else none is above *most. */
static bool later_vertices_are(const bw_graph *graph, size_t first, const int64_t *most)
{
    for (size_t i = 2 * first; i < 2 * graph->edge_count; i++) {
        const bwi_edge edge = graph->edges[i / 2];
        const bwi_span name = bwi_span_of(bwi_name(&graph->names, i % 2 ? edge.to : edge.from));
        int64_t number = 0;
        if (most == NULL ? !is_number(name) : bwi_parse_word(&number, name) && number > *most)
            return false;
    }
    return true;
}

/* The edges of the later lines start at `first`. */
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
    const bool may_be_size = has_only_counts && counts_lines && (size > 0 || later > 0) &&
                             later_vertices_are(draft->graph, first, &size);
    if (may_be_size || (words == 2 && later > 0 && later_vertices_are(draft->graph, first, NULL)))
        return BWI_REFUSE_LINE(draft, line,
                               "'%s' could be %s or an edge; %s, or give --strict to take it as an "
                               "edge",
                               bwi_show(text).text, may_be_size ? "a size line" : "a header",
                               may_be_size ? "remove it"
                                           : "remove it, name its columns source and target");
    return BW_OK;
}

static bw_status read_plain_lines(edge_reader *in)
{
    bwi_draft *draft = in->draft;
    const uint64_t line = draft->lines.number;
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    bwi_string_append(&text, draft->lines.text);
    BWI_TRY(read_plain_line(in));
    flush(in);
    const size_t first = draft->graph->edge_count;
    BWI_TRY(bwi_draft_next_line(draft));
    while (!draft->lines.has_ended) {
        BWI_TRY(read_plain_line(in));
        BWI_TRY(read_simple_lines(in));
    }
    flush(in);
    return bwi_is_strict(&draft->lines)
               ? BW_OK
               : check_first_line(draft, bwi_string_span(&text), line, first);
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
    bool is_short = false;
    for (int64_t column = 0; column < in->width; column++) {
        is_short = !bwi_words_remain(&draft->words);
        if (is_short) {
            /* Blanks cannot show which field is empty. */
            is_short = draft->words.separator == 0 && (column != 2 || in->width != 3);
            break;
        }
        BWI_TRY(bwi_draft_word(&word, draft));
        for (size_t i = 0; i < BWI_LENGTH(fields); i++)
            if (in->columns[i] == column)
                fields[i] = word;
    }
    BWI_TRY(bwi_draft_extra_word(&word, draft));
    if (is_short || !is_empty(&word))
        return BWI_REFUSE(&draft->lines, word.at,
                          "the line has %s fields than the header's %" PRId64,
                          is_short ? "fewer" : "more", in->width);
    uint32_t weight = BWI_WEIGHT_ONE, direction = 0;
    BWI_TRY(read_weight(&weight, draft, &fields[WEIGHT]));
    BWI_TRY(read_type(&direction, in, &fields[TYPE]));
    return add_edge(in, fields, weight, direction);
}

bw_status bwi_read_edges(bwi_draft *draft)
{
    static const uint32_t separators[] = {',', ';', '\t', '|', L'，', 0};
    BWI_SCOPED(clear_reader) edge_reader in = {.draft = draft};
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
    flush(&in);
    return BW_OK;
}
