/* --explain: the question as read, and what answering it would take. */
#include "api/shortest.h"
#include "base/cost.h"
#include "board/question.h"
#include "text/answer/solver.h"
#include "text/json.h"

typedef struct {
    const bwi_request *request;
    bool is_json;
    bwi_string *text;
    bwi_string items; /* of the line in hand, safe for a terminal */
} explanation;

/* ---- The question as it was read, in words, with its defaults filled in ---- */

enum { MOST_LISTED = 12 };

/* An item for each use of the option. */
static void add_uses(explanation *about, bwi_option option, const char *label)
{
    size_t uses = 0;
    for (size_t i = 0; i < about->request->argument_count; i++) {
        const bwi_argument *use = &about->request->arguments[i];
        if (use->option == option && uses++ < MOST_LISTED)
            bwi_string_printf(&about->items, "%s%s%s", about->items.length > 0 ? "; " : "", label,
                              use->value != NULL ? bwi_show_name(use->value).text : "");
    }
    if (uses > MOST_LISTED)
        bwi_string_printf(&about->items, "; and %zu more", uses - MOST_LISTED);
}

/* Writes the items, or else the default, and starts anew. Text leaves out an empty line. */
static void end_line(explanation *about, const char *name, const char *by_default)
{
    const char *words = about->items.length > 0 ? about->items.text : by_default;
    if (about->is_json)
        bwi_json_string(about->text, name, words);
    else if (words[0] != '\0')
        bwi_string_printf(about->text, "%s:%*s%s\n", name, (int)(sizeof "blocked" - strlen(name)),
                          "", words);
    about->items.length = 0;
}

static void spell_value(bwi_string *text, const bwi_value *value)
{
    (void)bwi_value_write(value, 0, bwi_string_sink, text);
    if (value->kind != BWI_VALUE_RANGE)
        return;
    bwi_string_add(text, "..");
    (void)bwi_value_write(value, value->terms - 1, bwi_string_sink, text);
    if (mpz_cmp_ui(value->step, 1) > 0) {
        bwi_string_add(text, "..");
        bwi_string_add_mpz(text, value->step, 10);
    }
}

static void describe_query(explanation *about, const bwi_row *row)
{
    const bwi_fields *fields = &about->request->fields;
    for (size_t i = 0; i < fields->count; i++) {
        const bool is_last = i + 1 == fields->count;
        BWI_SCOPED(bwi_string_clear) bwi_string value = {0};
        if (is_last && about->request->shortest)
            bwi_string_add(&value, "shortest");
        else
            spell_value(&value, &row->values[i]);
        if (about->is_json)
            bwi_json_string(about->text, fields->names[i], value.text);
        else
            bwi_string_printf(about->text, "%s%s = %s%s", i == 0 ? "query:   " : "",
                              fields->names[i], bwi_show_word(value.text).text,
                              is_last ? "\n" : ", ");
    }
}

/* A side that no option gives is the query's, or else is N. */
static void add_axis(explanation *about, size_t axis)
{
    const bwi_fields *fields = &about->request->fields;
    const int64_t side = about->request->sides.at[axis];
    bwi_string_printf(&about->items, "%s%s in ", axis == 0 ? "" : ", ",
                      bwi_axis_name(axis, fields->dimension));
    if (side == BW_SIDE_Z) {
        bwi_string_add(&about->items, "Z");
        return;
    }
    bwi_string_printf(&about->items, "%" PRId64 "..", fields->origin);
    if (side > 0)
        bwi_string_printf(&about->items, "%" PRId64, side - 1 + fields->origin);
    else if (side == 0 && fields->count > 0)
        bwi_string_printf(&about->items, "%s%s", fields->dimension > 2 ? "the query's " : "",
                          fields->names[axis]);
}

/* The point with `value` on one axis, and `others` on the rest. */
static void add_point(explanation *about, size_t axis, int64_t value, int64_t others)
{
    for (size_t i = 0; i < about->request->fields.dimension; i++)
        bwi_string_printf(&about->items, "%s%" PRId64, i == 0 ? "" : ",",
                          i == axis ? value : others);
}

static void describe_board(explanation *about)
{
    const bwi_request *request = about->request;
    const size_t dimension = request->fields.dimension;
    const char *name = request->text[BWI_OPTION_BOARD];
    if (name != NULL && !bwi_request_is_bounded(request) &&
        bwi_find_choice(BWI_OPTION_BOARD, BWI_COMMAND_NONE, bwi_span_of(name)) != SIZE_MAX)
        add_uses(about, BWI_OPTION_BOARD, "the ");
    else if (request->sides.at[0] == 0 && request->fields.count == 0 && dimension == 2)
        bwi_string_add(&about->items, "the quadrant");
    else
        for (size_t axis = 0; axis < dimension; axis++)
            add_axis(about, axis);
    add_uses(about, BWI_OPTION_WRAP, "wrapped in ");
    end_line(about, "board", "");

    add_uses(about, BWI_OPTION_PIECE, "");
    add_uses(about, BWI_OPTION_MOVES, "steps ");
    add_uses(about, BWI_OPTION_SLIDES, "slides ");
    const bool has_unit_steps = about->items.length == 0 && request->family == BW_PATHS;
    for (size_t axis = 0; has_unit_steps && axis < dimension; axis++) {
        bwi_string_add(&about->items, axis == 0 ? "steps " : " ");
        add_point(about, axis, 1, 0);
    }
    end_line(about, "moves", "knight");
}

static void describe_graph(explanation *about)
{
    const bw_graph *graph = about->request->question->graph;
    bwi_string_printf(&about->items, "%" PRIu64 " %s, %zu one-way edge%s", graph->vertices,
                      graph->vertices == 1 ? "vertex" : "vertices", graph->edge_count,
                      bwi_plural(graph->edge_count));
    add_uses(about, BWI_OPTION_GRAPH, "as listed in ");
    add_uses(about, BWI_OPTION_MATRIX, "as the matrix in ");
    add_uses(about, BWI_OPTION_UNDIRECTED, "each listed edge goes both ways");
    add_uses(about, BWI_OPTION_UNWEIGHTED, "each counts 1");
    end_line(about, "graph", "");
}

static void add_fractions(explanation *about, const fmpq *values, size_t count)
{
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        BWI_FREED char *value = fmpq_get_str(NULL, 10, values + i);
        bwi_string_printf(&about->items, "%s%s", i > 0 ? ", " : "", bwi_show_word(value).text);
    }
    if (count > MOST_LISTED)
        bwi_string_printf(&about->items, ", and %zu more", count - MOST_LISTED);
}

/* A generating function, or an equation with constant coefficients, has become a signature. */
static void describe_sequence(explanation *about)
{
    const bwi_given_recurrence *given = about->request->question->given;
    if (given->equation != NULL)
        bwi_string_printf(&about->items, "a recurrence of order %ld, with polynomial coefficients",
                          given->equation->order);
    else
        bwi_string_printf(&about->items, "a recurrence of order %zu%s", given->order,
                          given->order > 0 ? ", with the signature " : "");
    add_fractions(about, given->signature, given->order);
    end_line(about, "given", "");
    add_fractions(about, given->initial, given->count);
    bwi_string_printf(&about->items, "%sthe first term is a(%" PRId64 ")",
                      given->count > 0 ? "; " : "",
                      about->request->fields.least_k - about->request->hidden_terms);
    end_line(about, "initial", "");
}

static const char *default_end(const bwi_request *request)
{
    if (request->given[BWI_OPTION_TABLE])
        return bwi_request_has_graph(request) ? "each vertex in turn" : "each square in turn";
    if (request->problem == BWI_COMMAND_WALK || request->fields.count == 0)
        return "any";
    if (request->fields.dimension != 2)
        return "the query's square";
    return request->family == BW_WALKS ? "x,y" : "n,m";
}

static const char *weighing_of(const bw_question *question)
{
    if (bwi_question_has(question, BW_RANDOM_ALL))
        return "moves are drawn from all, by weight, and one that is not legal ends the walk";
    if (bwi_question_draws_legal(question))
        return "moves are drawn from the legal ones, by weight, and with none the walk ends";
    return question->weights != NULL ? "a route counts as the product of its moves' weights" : "";
}

/* The question is the prepared one. */
static void describe_routes(explanation *about, const bw_question *question)
{
    const bwi_request *request = about->request;
    (question->graph != NULL ? describe_graph : describe_board)(about);
    if (request->problem == BWI_COMMAND_PAWN)
        bwi_string_add(&about->items, "the query's horse and its attacks");
    add_uses(about, BWI_OPTION_MAP, "as drawn in ");
    add_uses(about, BWI_OPTION_BLOCK, "");
    add_uses(about, BWI_OPTION_BLOCKS, "as listed in ");
    add_uses(about, BWI_OPTION_HORSE, "a horse and its attacks at ");
    add_uses(about, BWI_OPTION_BELOW_DIAGONAL, "all with y > x");
    add_uses(about, BWI_OPTION_WITHIN, "all but those with ");
    end_line(about, "blocked", "nothing");

    add_uses(about, BWI_OPTION_FROM, "");
    if (about->items.length == 0)
        add_point(about, 0, request->fields.origin, request->fields.origin);
    end_line(about, "from", "");

    add_uses(about, BWI_OPTION_TO, "");
    end_line(about, "to", default_end(request));

    bwi_string_add(&about->items, weighing_of(question));
    add_uses(about, BWI_OPTION_AT_MOST, "at most k moves");
    add_uses(about, BWI_OPTION_FIRST_ARRIVAL, "only the last move lands on an end");
    add_uses(about, BWI_OPTION_FREE_START, "a blocked start may be left");
    add_uses(about, BWI_OPTION_ROW_COLUMN, "options give pairs as y,x");
    end_line(about, "rules", "");
}

static void describe_form(explanation *about)
{
    static const char *const PHRASES[] = {[BW_FORM_EXACT] = "the exact @",
                                          [BW_FORM_RESIDUE] = "the @ modulo #",
                                          [BW_FORM_DIGITS] = "how many digits the @ has",
                                          [BW_FORM_LEADING] = "the @'s first # digits",
                                          [BW_FORM_TRAILING] = "the @'s last # digits",
                                          [BW_FORM_VALUATION] = "the exponent of # in the @",
                                          [BW_FORM_DECIMAL] = "the @ rounded to # places"};
    const bwi_request *request = about->request;
    BWI_SCOPED(bwi_string_clear) bwi_string number = {0};
    bwi_string_add_mpz(&number, request->parameter, 10);
    bwi_word_form(&about->items, PHRASES[request->form], request, bwi_show_word(number.text).text);
    end_line(about, "answer", "");
}

/* ---- The plan ---- */

static const char *const ALGORITHM_NAMES[] = BWI_ALGORITHM_NAMES;

static void add_plan(bwi_string *text, const bw_plan *plan, const bwi_request *request,
                     const bw_context *context)
{
    const uint32_t threads = bw_context_threads(context);
    bwi_string_printf(text, "method:  %s (%s)\nsize:    the %s%s has ",
                      ALGORITHM_NAMES[plan->algorithm], plan->method,
                      request->form == BW_FORM_DECIMAL ? "exact " : "", bwi_request_noun(request));
    if (!isfinite(plan->digits))
        bwi_string_add(text, "over 1e300 digits\n");
    else if (plan->digits < 1.5)
        bwi_string_add(text, "about 1 digit\n");
    else
        bwi_string_printf(text,
                          plan->digits < BWI_MOST_DIGITS_IN_FULL ? "about %.0f digits\n"
                                                                 : "about %.3g digits\n",
                          plan->digits);
    if (isfinite(plan->seconds))
        bwi_string_printf(text, "time:    about %s, with %" PRIu32 " thread%s\n",
                          bwi_seconds_text(plan->seconds).text, threads, bwi_plural(threads));
    else
        bwi_string_add(text, "time:    out of reach\n");
    const double allowed = (double)bw_context_memory_allowed(context);
    bwi_string_printf(text, "memory:  %s, %s the %s allowed\n", bwi_bytes_text(plan->bytes).text,
                      plan->bytes > allowed ? "which is more than" : "of",
                      bwi_bytes_text(allowed).text);
}

static bool add_candidate(void *text, const bw_candidate *candidate)
{
    const bw_plan *plan = &candidate->plan;
    bwi_string_printf(text, "%c %-17s %-10s  %s", candidate->is_chosen ? '*' : ' ', candidate->name,
                      ALGORITHM_NAMES[plan->algorithm],
                      candidate->by_exact_count ? "by the exact count: " : "");
    if (candidate->obstacle != NULL)
        bwi_string_printf(text, "does not apply: %s\n", candidate->obstacle);
    else if (isfinite(plan->seconds))
        bwi_string_printf(text, "about %s, %s\n", bwi_seconds_text(plan->seconds).text,
                          bwi_bytes_text(plan->bytes).text);
    else
        bwi_string_add(text, "out of reach\n");
    return true;
}

static void put_estimate(bwi_string *json, const char *key, double estimate)
{
    bwi_json_key(json, key);
    if (isfinite(estimate))
        bwi_string_printf(json, "%.10g", estimate);
    else
        bwi_string_add(json, "null");
}

/* No key repeats one of the outer object, which a script may find by its name alone. */
static bool put_candidate(void *json, const bw_candidate *candidate)
{
    bwi_json_raw(json, NULL, "{");
    bwi_json_string(json, "name", candidate->name);
    bwi_json_string(json, "under_algorithm", ALGORITHM_NAMES[candidate->plan.algorithm]);
    bwi_json_bool(json, "chosen", candidate->is_chosen);
    bwi_json_bool(json, "by_exact_count", candidate->by_exact_count);
    if (candidate->obstacle != NULL) {
        bwi_json_string(json, "obstacle", candidate->obstacle);
    } else {
        put_estimate(json, "predicted_seconds", candidate->plan.seconds);
        put_estimate(json, "predicted_bytes", ceil(candidate->plan.bytes));
    }
    bwi_json_close(json, '}');
    return true;
}

/* What the plan is for, if not all that was asked. */
static const char *scope_of(const bwi_request *request, const bwi_solver *solver)
{
    if (solver->is_range)
        return "the last term alone";
    return request->given[BWI_OPTION_TABLE] ? "one count, not the whole table" : NULL;
}

/* `search` is what it took to learn the query's length. */
static bw_status describe_plan(explanation *about, bwi_solver *solver, const bw_query *query,
                               bwi_cost search)
{
    bwi_string *text = about->text;
    const char *scope = scope_of(about->request, solver);
    /* The last term has been checked, so this cannot overflow. */
    if (solver->is_range)
        (void)bwi_query_advance(solver->query, solver->stride, solver->terms - 1);
    bw_plan plan;
    BWI_TRY(bw_explain(&plan, solver->counter, query, solver->context));
    plan.seconds += search.seconds;
    plan.bytes += search.bytes;
    if (about->is_json) {
        bwi_json_string(text, "algorithm", ALGORITHM_NAMES[plan.algorithm]);
        bwi_json_string(text, "method", plan.method);
        put_estimate(text, "digits", ceil(plan.digits));
        put_estimate(text, "seconds", plan.seconds);
        put_estimate(text, "bytes", ceil(plan.bytes));
        if (scope != NULL)
            bwi_json_string(text, "scope", scope);
        bwi_json_raw(text, "considered", "[");
    } else {
        add_plan(text, &plan, about->request, solver->context);
        if (scope != NULL)
            bwi_string_printf(text, "scope:   the last four lines are for %s\n", scope);
        bwi_string_add(text, "considered:\n");
    }
    return bw_explain_methods(about->is_json ? put_candidate : add_candidate, text, solver->counter,
                              query, solver->context);
}

static bw_status describe_shortest(explanation *about, bwi_solver *solver)
{
    BWI_TRY_LOCAL(bwi_shortest_query, fewest, solver->counter, solver->query, solver->context);
    return describe_plan(about, solver, &fewest.query, fewest.found.cost);
}

bw_status bwi_explain_row(bwi_string *text, bwi_solver *solver)
{
    explanation about = {solver->request, solver->request->format == BWI_FORMAT_JSON, text, {0}};
    describe_query(&about, solver->row);
    if (bwi_request_has_sequence(solver->request))
        describe_sequence(&about);
    else
        describe_routes(&about, solver->counter->prepared.question);
    describe_form(&about);
    bwi_string_clear(&about.items);
    BWI_TRY(solver->request->shortest
                ? describe_shortest(&about, solver)
                : describe_plan(&about, solver, solver->query, (bwi_cost){0, 0}));
    bwi_string_add(text, about.is_json ? "]}\n" : "");
    return BW_OK;
}
