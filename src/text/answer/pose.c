/* A problem file's question, filled in from one case and parsed as the command line would be. */
#include "base/cost.h"
#include "linear/edge_list.h"
#include "text/answer/asker.h"

/* So that the text beside a number does not change it, as in 2{a}, -3^2, 1--3 and 0x5. */
static bool needs_brackets(int64_t value, const bwi_string *before, bwi_span after,
                           bwi_option option)
{
    if (before->length > 0 && bwi_is_digit(before->text[before->length - 1]))
        return true;
    if (value >= 0)
        return value == 0 && bwi_span_starts_with(after, "x");
    return bwi_takes_formula(option) || bwi_span_starts_with(after, "^") ||
           bwi_span_starts_with(after, "**") || bwi_span_ends_with(bwi_string_span(before), "-") ||
           bwi_span_ends_with(bwi_string_span(before), "+");
}

bw_status bwi_fill_in(bwi_string *text, const bwi_template *pattern, bwi_option option,
                      bwi_asker *asker)
{
    for (size_t i = 0; i < pattern->count; i++) {
        const bwi_fill *fill = &pattern->fills[i];
        const bwi_span texts[] = {[BWI_FILL_TEXT] = fill->text,
                                  [BWI_FILL_ANSWER] = bwi_string_span(&asker->answer),
                                  [BWI_FILL_MOVES] = bwi_string_span(&asker->moves)};
        int64_t value = 0;
        if (fill->kind == BWI_FILL_ANSWER)
            asker->answer_at = text->length;
        if (fill->kind != BWI_FILL_VALUE) {
            bwi_string_append(text, texts[fill->kind]);
            continue;
        }
        if (!bwi_evaluate_in(&value, fill->value, &asker->scope))
            return BWI_FAIL(
                asker->context, BW_INVALID,
                "an expression in braces divides by 0, passes 2^63, or leaves a remainder; "
                "a fraction is written {p}/100, and // rounds down");
        const bool has_brackets =
            option != BWI_OPTION_OUTPUT &&
            needs_brackets(value, text, i + 1 < pattern->count ? fill[1].text : bwi_span_of(""),
                           option);
        bwi_string_add(text, has_brackets ? "(" : "");
        bwi_string_add_word(text, value);
        bwi_string_add(text, has_brackets ? ")" : "");
    }
    return BW_OK;
}

/* One empty item, for a template that names no list. */
static const bwi_items *items_of(const bwi_asker *asker, size_t list)
{
    static const bwi_items ONE_ITEM = {NULL, 1, 1};
    return list == BWI_NONE ? &ONE_ITEM : bwi_items_in(asker->records, list);
}

static bw_status fill_in_item(bwi_string *text, const bwi_question_word *word, size_t item,
                              bwi_asker *asker)
{
    const size_t list = word->value.list;
    if (list != BWI_NONE)
        bwi_scope_set_item(&asker->scope, &asker->problem->parts[list], items_of(asker, list),
                           item);
    return bwi_fill_in(text, &word->value, word->option, asker);
}

/* What the input holds in place of files. */
typedef struct {
    bwi_map map;
    bw_graph *graph;
    int64_t first_vertex;
    bwi_names edges;   /* under --simple, those so far */
    bwi_option latest; /* among the arguments */
    bwi_string scratch;
} held_data;

static void held_data_clear(held_data *held)
{
    bwi_map_clear(&held->map);
    bw_graph_free(held->graph);
    bwi_names_clear(&held->edges);
    bwi_string_clear(&held->scratch);
}

/* The arguments stand one after another, each with its terminator. */
static void start_argument(bwi_asker *asker, const char *text)
{
    bwi_string_add_bytes(&asker->words, "", 1);
    bwi_string_add(&asker->words, text);
}

/* ---- Maps ---- */

static void hold_map(held_data *held, size_t list, bwi_asker *asker)
{
    enum { WORD_BITS = 64 };
    const bwi_problem *problem = asker->problem;
    const bwi_items *cells = items_of(asker, list);
    const size_t count = bwi_item_count(cells), origin = problem->given[BWI_OPTION_ONE_BASED];
    const bool rows_first = problem->given[BWI_OPTION_ROW_COLUMN];
    held->map = (bwi_map){.width = (int64_t)cells->width,
                          .height = (int64_t)cells->height,
                          .bits = bwi_new(count / WORD_BITS + 1, sizeof(uint64_t)),
                          .length = count};
    for (size_t i = 0; i < count; i++) {
        const bwi_map_cell cell = bwi_cell_of(&problem->parts[list], cells->values[i]);
        held->map.bits[i / WORD_BITS] |= (uint64_t)(cell == BWI_MAP_BLOCKED) << i % WORD_BITS;
        if (cell < BWI_MAP_START)
            continue;
        const size_t square[] = {i % cells->width + origin, i / cells->width + origin};
        start_argument(asker, cell == BWI_MAP_START ? "--from=" : "--to=");
        bwi_string_printf(&asker->words, "%zu,%zu", square[rows_first], square[!rows_first]);
    }
}

/* ---- Graphs ---- */

static bw_status start_graph(held_data *held, bwi_side vertices, bw_context *context)
{
    enum { BYTES_PER_VERTEX = 64 };
    const uint64_t count = (uint64_t)vertices.most - (uint64_t)vertices.least + 1;
    if (count == 0 || count > BWI_MAX_VERTICES)
        return BWI_FAIL(context, count == 0 ? BW_INVALID : BW_LIMIT,
                        "a graph has from 1 to %d vertices", BWI_MAX_VERTICES);
    BWI_TRY(bwi_admit(context, (bwi_cost){0, BYTES_PER_VERTEX * (double)count}, "the graph"));
    held->graph = bw_graph_new((uint32_t)count);
    held->first_vertex = vertices.least;
    bwi_names *names = &held->graph->names;
    for (int64_t vertex = vertices.least; vertex <= vertices.most; vertex++) {
        bwi_string_reset(&held->scratch);
        bwi_string_add_word(&held->scratch, vertex);
        (void)bwi_names_add(names, held->scratch.text, held->scratch.length);
    }
    return BW_OK;
}

static void add_edge(held_data *held, const uint32_t ends[2], mpq_srcptr weight,
                     const bwi_problem *problem)
{
    if (weight != NULL && mpq_sgn(weight) == 0 && problem->given[BWI_OPTION_MATRIX])
        return;
    if (problem->is_simple) {
        const bool is_turned = problem->given[BWI_OPTION_UNDIRECTED] && ends[0] > ends[1];
        char key[32];
        const int length =
            snprintf(key, sizeof key, "%" PRIu32 ",%" PRIu32, ends[is_turned], ends[!is_turned]);
        if (!bwi_names_add(&held->edges, key, (size_t)length))
            return;
    }
    weight = problem->given[BWI_OPTION_UNWEIGHTED] ? NULL : weight;
    bw_graph_add_edge(held->graph, ends[0], ends[1], weight);
    if (problem->given[BWI_OPTION_UNDIRECTED] && ends[0] != ends[1])
        bw_graph_add_edge(held->graph, ends[1], ends[0], weight);
}

static bw_status hold_matrix(held_data *held, size_t list, bwi_asker *asker)
{
    const bwi_items *entries = items_of(asker, list);
    const int64_t origin = asker->problem->given[BWI_OPTION_ONE_BASED];
    if (entries->height != entries->width)
        return BWI_FAIL(asker->context, BW_INVALID, "--matrix: the matrix is not square");
    BWI_TRY(start_graph(held, (bwi_side){origin, origin + (int64_t)entries->width - 1},
                        asker->context));
    BWI_TEMPORARY(mpq, weight);
    for (size_t i = 0; i < bwi_item_count(entries); i++) {
        const uint32_t ends[] = {(uint32_t)(i / entries->width), (uint32_t)(i % entries->width)};
        mpq_set_si(weight, entries->values[i], 1);
        add_edge(held, ends, weight, asker->problem);
    }
    return BW_OK;
}

/* FROM,TO or FROM,TO:WEIGHT. */
static bw_status read_edge(held_data *held, bwi_span text, bwi_asker *asker)
{
    const bwi_span pair = {text.start, bwi_span_find(text, ":")};
    const char *comma = bwi_span_find(pair, ",");
    uint32_t ends[2];
    for (size_t i = 0; i < 2; i++) {
        int64_t vertex = 0;
        if (comma == pair.end || !bwi_parse_word(&vertex, i == 0 ? (bwi_span){pair.start, comma}
                                                                 : (bwi_span){comma + 1, pair.end}))
            return BWI_FAIL_ON(asker->context, BW_INVALID, text, "is no edge U,V or U,V:WEIGHT");
        if ((uint64_t)vertex - (uint64_t)held->first_vertex >= held->graph->vertices)
            return BWI_FAIL_ON(asker->context, BW_INVALID, text,
                               "has an end that is not among the --vertices");
        ends[i] = (uint32_t)(vertex - held->first_vertex);
    }
    if (pair.end == text.end) {
        add_edge(held, ends, NULL, asker->problem);
        return BW_OK;
    }
    BWI_TEMPORARY(mpq, weight);
    BWI_TRY(bwi_parse_mpq(weight, (bwi_span){pair.end + 1, text.end}, asker->context));
    add_edge(held, ends, weight, asker->problem);
    return BW_OK;
}

static bw_status hold_edges(held_data *held, const bwi_question_word *word, bwi_asker *asker)
{
    bwi_string *text = &held->scratch;
    if (held->graph == NULL) {
        bwi_side vertices;
        bwi_string_reset(text);
        BWI_TRY(bwi_fill_in(text, &asker->problem->vertices, BWI_OPERAND, asker));
        BWI_TRY(bwi_blame(bwi_parse_side(&vertices, bwi_string_span(text), asker->context),
                          "--vertices", asker->context));
        BWI_TRY(start_graph(held, vertices, asker->context));
    }
    for (size_t i = 0; i < bwi_item_count(items_of(asker, word->value.list)); i++) {
        bwi_string_reset(text);
        BWI_TRY(fill_in_item(text, word, i, asker));
        BWI_TRY(
            bwi_blame(read_edge(held, bwi_string_span(text), asker), "--graph", asker->context));
    }
    return BW_OK;
}

/* ---- The arguments ---- */

static bw_status add_option(held_data *held, const bwi_question_word *word, bwi_asker *asker)
{
    const bwi_option option = word->option;
    const bwi_option_info *info = &BWI_OPTIONS[option];
    if (info->kind == BWI_TAKES_FILE) {
        start_argument(asker, info->name);
        bwi_string_add(&asker->words, "=input");
        if (option != BWI_OPTION_MAP)
            return option == BWI_OPTION_GRAPH ? hold_edges(held, word, asker)
                                              : hold_matrix(held, word->value.list, asker);
        hold_map(held, word->value.list, asker);
        return held->map.length > 0 ? BW_OK
                                    : BWI_FAIL(asker->context, BW_INVALID, "the map is empty");
    }
    for (size_t i = 0; i < bwi_item_count(items_of(asker, word->value.list)); i++) {
        const bool is_joined = bwi_takes_terms(option) && held->latest == option;
        if (!is_joined)
            start_argument(asker, info->name);
        if (info->kind != BWI_TAKES_NOTHING)
            bwi_string_add(&asker->words, is_joined ? ", " : "=");
        held->latest = option;
        BWI_TRY(fill_in_item(&asker->words, word, i, asker));
    }
    return BW_OK;
}

static bw_status add_arguments(held_data *held, bwi_asker *asker)
{
    const bwi_problem *problem = asker->problem;
    const bool has_own_modulus = asker->request->given[BWI_OPTION_MOD];
    bwi_string_reset(&asker->words);
    bwi_string_add(&asker->words, BWI_COMMANDS[problem->command].name);
    /* What an input holds is exact: no number of it was rounded, and no vertex is named `any`. */
    start_argument(asker, "--strict");
    for (const bwi_question_word *word = problem->words;
         word < problem->words + problem->word_count; word++)
        if (word->option != BWI_OPERAND && !(word->option == BWI_OPTION_MOD && has_own_modulus))
            BWI_TRY(add_option(held, word, asker));
    if (has_own_modulus) {
        start_argument(asker, "--mod=");
        bwi_string_add_mpz(&asker->words, asker->request->parameter, 10);
    }
    start_argument(asker, "--");
    for (size_t i = 0; i < problem->word_count; i++)
        if (problem->words[i].option == BWI_OPERAND) {
            start_argument(asker, "");
            BWI_TRY(bwi_fill_in(&asker->words, &problem->words[i].value, BWI_OPERAND, asker));
        }
    return BW_OK;
}

/* With none of these, the question would fall back on its defaults. */
static bw_status refuse_emptied_options(const bwi_asker *asker)
{
    const bool *wanted = asker->problem->given, *given = asker->posed.given;
    const bool has_moves =
        given[BWI_OPTION_PIECE] || given[BWI_OPTION_MOVES] || given[BWI_OPTION_SLIDES];
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++) {
        const bool is_move =
            option == BWI_OPTION_PIECE || option == BWI_OPTION_MOVES || option == BWI_OPTION_SLIDES;
        if (wanted[option] && !given[option] &&
            (is_move ? !has_moves : option == BWI_OPTION_FROM || option == BWI_OPTION_TO))
            return BWI_FAIL(asker->context, BW_INVALID, "the list for %s is empty",
                            BWI_OPTIONS[option].name);
    }
    return BW_OK;
}

static bw_status make_request(bwi_asker *asker)
{
    bw_context *context = asker->context;
    bwi_solver_close(&asker->solver);
    bwi_solver_init(&asker->solver, asker->request, NULL, context);
    if (asker->has_posed)
        bwi_request_clear(&asker->posed);
    asker->has_posed = false;
    BWI_SCOPED(held_data_clear) held_data held = {0};
    BWI_TRY(add_arguments(&held, asker));
    size_t count = 0, capacity = 0;
    bwi_free((void *)asker->arguments);
    asker->arguments = NULL;
    for (size_t at = 0; at <= asker->words.length; at += strlen(asker->words.text + at) + 1)
        BWI_APPEND(asker->arguments, count, capacity) = asker->words.text + at;
    BWI_APPEND(asker->arguments, count, capacity) = NULL;
    asker->has_posed = true;
    BWI_TRY(bwi_request_pose(&asker->posed, count - 1, asker->arguments,
                             (bwi_held){.map = &held.map, .graph = held.graph}, (bwi_notes){0},
                             context));
    BWI_TRY(refuse_emptied_options(asker));
    BWI_TRY(bwi_require_row(&asker->posed, context));
    asker->posed.fields.allows_ranges = false;
    bwi_solver_close(&asker->solver);
    return bwi_solver_open(&asker->solver, &asker->posed, context);
}

/* The counter stays, with all that it has prepared. */
static bw_status replace_operands(bwi_asker *asker)
{
    const bwi_problem *problem = asker->problem;
    bwi_request *posed = &asker->posed;
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    for (size_t i = 0, position = 0; i < problem->word_count; i++) {
        const bwi_question_word *word = &problem->words[i];
        if (word->option != BWI_OPERAND)
            continue;
        const size_t field = posed->fields.order[position++];
        bwi_string_reset(&text);
        BWI_TRY(bwi_fill_in(&text, &word->value, BWI_OPERAND, asker));
        if (word->value.variables != 0)
            BWI_TRY(bwi_row_parse_field(&posed->row, field, bwi_string_span(&text), &posed->fields,
                                        asker->context));
    }
    return BW_OK;
}

bw_status bwi_pose(bwi_asker *asker)
{
    const bwi_problem *problem = asker->problem;
    bw_status status = asker->is_posed ? replace_operands(asker) : make_request(asker);
    asker->is_posed = status == BW_OK;
    status = asker->is_posed ? bwi_solver_set(&asker->solver, &asker->posed.row) : status;
    if (status == BW_OK)
        return BW_OK;
    char subject[sizeof(bwi_shown) + 64];
    snprintf(subject, sizeof subject, "the question in line %" PRIu64 " of %s",
             problem->question_line, bwi_show_name(problem->name).text);
    return bwi_blame(status, subject, asker->context);
}
