#include "app/commands/counting/explain.h"

#include <inttypes.h>
#include <math.h>

#include "app/io/json.h"
#include "base/amount.h"
#include "base/memory.h"
#include "text/escape.h"

/* ---- The question as it was read, in words, with its defaults filled in ---- */

enum { MOST_LISTED = 12 };

static void add_item(bwi_string *text, const char *label, const char *value)
{
    bwi_string_printf(text, "%s%s%s", text->length > 0 ? "; " : "", label,
                      value != NULL ? bwi_show_name(value).text : "");
}

/* An item for each use of the option. */
static void add_uses(bwi_string *text, const bwi_request *request, bwi_option option,
                     const char *label)
{
    size_t uses = 0;
    for (size_t i = 0; i < request->argument_count; i++)
        if (request->arguments[i].option == option && uses++ < MOST_LISTED)
            add_item(text, label, request->arguments[i].value);
    if (uses > MOST_LISTED)
        bwi_string_printf(text, "; and %zu more", uses - MOST_LISTED);
}

static void describe_board(bwi_string *text, const bwi_request *request)
{
    const int64_t origin = request->fields.origin;
    if (request->width > 0)
        bwi_string_printf(text, "x in %" PRId64 "..%" PRId64 ", y in %" PRId64 "..%" PRId64, origin,
                          request->width - 1 + origin, origin, request->height - 1 + origin);
    else if (request->given[BWI_OPTION_BOARD])
        add_uses(text, request, BWI_OPTION_BOARD, "the ");
    else
        bwi_string_add(text, origin == 0 ? "x in 0..n, y in 0..m" : "x in 1..n, y in 1..m");
    add_uses(text, request, BWI_OPTION_WRAP, "wrapped in ");
}

static void describe_moves(bwi_string *text, const bwi_request *request)
{
    add_uses(text, request, BWI_OPTION_PIECE, "");
    add_uses(text, request, BWI_OPTION_MOVES, "steps ");
    add_uses(text, request, BWI_OPTION_SLIDES, "slides ");
    if (text->length == 0)
        add_item(text, request->family == BW_WALKS ? "knight" : "steps 1,0 0,1", NULL);
}

static void describe_blocked(bwi_string *text, const bwi_request *request)
{
    if (request->problem == BWI_COMMAND_PAWN)
        add_item(text, "the query's horse and its attacks", NULL);
    add_uses(text, request, BWI_OPTION_MAP, "as drawn in ");
    add_uses(text, request, BWI_OPTION_BLOCK, "");
    add_uses(text, request, BWI_OPTION_BLOCKS, "as listed in ");
    add_uses(text, request, BWI_OPTION_HORSE, "a horse and its attacks at ");
    add_uses(text, request, BWI_OPTION_BELOW_DIAGONAL, "all with y > x");
    if (text->length == 0)
        add_item(text, "nothing", NULL);
}

static void describe_starts(bwi_string *text, const bwi_request *request)
{
    add_uses(text, request, BWI_OPTION_FROM, "");
    if (text->length == 0)
        add_item(text, request->fields.origin == 0 ? "0,0" : "1,1", NULL);
}

static void describe_ends(bwi_string *text, const bwi_request *request)
{
    add_uses(text, request, BWI_OPTION_TO, "");
    if (text->length > 0)
        return;
    if (request->given[BWI_OPTION_TABLE])
        add_item(text, "each square in turn", NULL);
    else if (request->problem == BWI_COMMAND_WALK)
        add_item(text, "any", NULL);
    else
        add_item(text, request->family == BW_WALKS ? "x,y" : "n,m", NULL);
}

static void describe_rules(bwi_string *text, const bwi_request *request)
{
    add_uses(text, request, BWI_OPTION_AT_MOST, "at most k moves");
    add_uses(text, request, BWI_OPTION_FIRST_ARRIVAL, "only the last move lands on an end");
    add_uses(text, request, BWI_OPTION_FREE_START, "a blocked start may be left");
    add_uses(text, request, BWI_OPTION_ROW_COLUMN, "options give pairs as y,x");
}

static void describe_form(bwi_string *text, const bwi_request *request)
{
    static const char *const PHRASES[][2] = {
        [BW_FORM_EXACT] = {"the exact count", ""},
        [BW_FORM_RESIDUE] = {"the count modulo ", ""},
        [BW_FORM_DIGITS] = {"how many digits the count has", ""},
        [BW_FORM_LEADING] = {"the count's first ", " digits"},
        [BW_FORM_TRAILING] = {"the count's last ", " digits"},
        [BW_FORM_VALUATION] = {"the exponent of ", " in the count"}};
    bwi_string_add(text, PHRASES[request->form][0]);
    if (bwi_request_parameter(request) != NULL) {
        bwi_string number = {0};
        bwi_string_add_mpz(&number, request->parameter, 10);
        bwi_string_add(text, bwi_show(number.text, number.length).text);
        bwi_string_clear(&number);
    }
    bwi_string_add(text, PHRASES[request->form][1]);
}

static const struct {
    const char *name;
    /* Adds one line's worth, safe for a terminal, or nothing where there is nothing to say. */
    void (*describe)(bwi_string *text, const bwi_request *request);
} ASPECTS[] = {{"board", describe_board}, {"moves", describe_moves}, {"blocked", describe_blocked},
               {"from", describe_starts}, {"to", describe_ends},     {"rules", describe_rules},
               {"answer", describe_form}};

/* ---- The plan ---- */

static const double MOST_DIGITS_IN_FULL = 1e15;

static const char *const ALGORITHM_NAMES[] = {[BW_ALGORITHM_AUTO] = "auto",
                                              [BW_ALGORITHM_DP] = "dp",
                                              [BW_ALGORITHM_MATRIX] = "matrix",
                                              [BW_ALGORITHM_RECURRENCE] = "recurrence",
                                              [BW_ALGORITHM_FORMULA] = "formula"};

typedef struct {
    const bwi_request *request;
    const bwi_row *row;
    const bw_context *context;
    bw_plan plan;
    const char *scope; /* what the plan is for, if not all that was asked */
    bw_candidate *candidates;
    size_t candidate_count, candidate_capacity;
} explanation;

static bool keep_candidate(void *data, const bw_candidate *candidate)
{
    explanation *about = data;
    about->candidates = bwi_reserve(about->candidates, &about->candidate_capacity,
                                    about->candidate_count + 1, sizeof *candidate);
    about->candidates[about->candidate_count++] = *candidate;
    return true;
}

/* The plan for a range is that for its last term. */
static bw_status make_plan(explanation *about, bwi_solver *solver)
{
    const bwi_fields *fields = &solver->request->fields;
    bw_status status = BW_OK;
    if (solver->task.is_range) {
        bwi_row last;
        bwi_row_init(&last);
        for (size_t i = 0; i < fields->count; i++) {
            bwi_value *value = &last.values[i];
            bwi_value_get_mpz(value->number, &solver->row->values[i], solver->task.terms - 1);
            bwi_value_set_mpz(value, value->number);
        }
        status = bwi_task_set(&solver->task, &last, fields, solver->context);
        bwi_row_clear(&last);
    }
    if (status == BW_OK)
        status = bw_explain(&about->plan, solver->counter, solver->task.query, solver->context);
    if (status == BW_OK)
        status = bw_explain_methods(keep_candidate, about, solver->counter, solver->task.query,
                                    solver->context);
    return status;
}

static void spell_field(bwi_string *text, const explanation *about, size_t field)
{
    const bwi_value *value = &about->row->values[field];
    text->length = 0;
    if (about->request->shortest && field == about->request->fields.count - 1) {
        bwi_string_add(text, "shortest");
        return;
    }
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

static void write_plan(FILE *out, const explanation *about)
{
    const bw_plan *plan = &about->plan;
    const uint32_t threads = bw_context_threads(about->context);
    (void)fprintf(out, "method:  %s (%s)\n", ALGORITHM_NAMES[plan->algorithm], plan->method);
    if (!isfinite(plan->digits))
        (void)fputs("size:    the count has over 1e300 digits\n", out);
    else if (plan->digits < 1.5)
        (void)fputs("size:    the count has about 1 digit\n", out);
    else
        (void)fprintf(out,
                      plan->digits < MOST_DIGITS_IN_FULL
                          ? "size:    the count has about %.0f digits\n"
                          : "size:    the count has about %.3g digits\n",
                      plan->digits);
    if (isfinite(plan->seconds))
        (void)fprintf(out, "time:    about %s, with %" PRIu32 " thread%s\n",
                      bwi_seconds_text(plan->seconds).text, threads, threads == 1 ? "" : "s");
    else
        (void)fputs("time:    out of reach\n", out);
    const double allowed = (double)bw_context_memory_allowed(about->context);
    (void)fprintf(out, "memory:  %s, %s the %s allowed\n", bwi_bytes_text(plan->bytes).text,
                  plan->bytes > allowed ? "which is more than" : "of",
                  bwi_bytes_text(allowed).text);
}

static void write_candidate(FILE *out, const bw_candidate *candidate)
{
    const bw_plan *plan = &candidate->plan;
    (void)fprintf(out, "%c %-17s %-10s  %s", candidate->is_chosen ? '*' : ' ', candidate->name,
                  ALGORITHM_NAMES[plan->algorithm],
                  candidate->by_exact_count ? "by the exact count: " : "");
    if (candidate->obstacle != NULL)
        (void)fprintf(out, "does not apply: %s\n", candidate->obstacle);
    else if (isfinite(plan->seconds))
        (void)fprintf(out, "about %s, %s\n", bwi_seconds_text(plan->seconds).text,
                      bwi_bytes_text(plan->bytes).text);
    else
        (void)fputs("out of reach\n", out);
}

static void write_text(FILE *out, const explanation *about, bwi_string *text)
{
    const bwi_fields *fields = &about->request->fields;
    (void)fputs("query:  ", out);
    for (size_t i = 0; i < fields->count; i++) {
        spell_field(text, about, i);
        (void)fprintf(out, " %s = %s%s", fields->names[i], bwi_show(text->text, text->length).text,
                      i + 1 < fields->count ? "," : "\n");
    }
    for (size_t i = 0; i < BWI_LENGTH(ASPECTS); i++) {
        const char *name = ASPECTS[i].name;
        text->length = 0;
        ASPECTS[i].describe(text, about->request);
        if (text->length > 0)
            (void)fprintf(out, "%s:%*s%.*s\n", name, (int)(sizeof "blocked" - strlen(name)), "",
                          (int)text->length, text->text);
    }
    write_plan(out, about);
    if (about->scope != NULL)
        (void)fprintf(out, "scope:   the last four lines are for %s\n", about->scope);
    (void)fputs("considered:\n", out);
    for (size_t i = 0; i < about->candidate_count; i++)
        write_candidate(out, &about->candidates[i]);
}

static void put_estimate(bwi_string *json, const char *key, double estimate)
{
    cli_json_key(json, key);
    if (isfinite(estimate))
        bwi_string_printf(json, "%.10g", estimate);
    else
        bwi_string_add(json, "null");
}

/* No key repeats one of the outer object, which a script may find by its name alone. */
static void put_candidate(bwi_string *json, const bw_candidate *candidate)
{
    cli_json_raw(json, NULL, "{");
    cli_json_string(json, "name", candidate->name);
    cli_json_string(json, "under_algorithm", ALGORITHM_NAMES[candidate->plan.algorithm]);
    cli_json_raw(json, "chosen", candidate->is_chosen ? "true" : "false");
    cli_json_raw(json, "by_exact_count", candidate->by_exact_count ? "true" : "false");
    if (candidate->obstacle != NULL) {
        cli_json_string(json, "obstacle", candidate->obstacle);
    } else {
        put_estimate(json, "predicted_seconds", candidate->plan.seconds);
        put_estimate(json, "predicted_bytes", ceil(candidate->plan.bytes));
    }
    cli_json_close(json, '}');
}

static void write_json(FILE *out, const explanation *about, bwi_string *text)
{
    const bwi_fields *fields = &about->request->fields;
    bwi_string json = {0};
    for (size_t i = 0; i < fields->count; i++) {
        spell_field(text, about, i);
        cli_json_excerpt(&json, fields->names[i], text, SIZE_MAX);
    }
    for (size_t i = 0; i < BWI_LENGTH(ASPECTS); i++) {
        text->length = 0;
        ASPECTS[i].describe(text, about->request);
        cli_json_excerpt(&json, ASPECTS[i].name, text, SIZE_MAX);
    }
    cli_json_string(&json, "algorithm", ALGORITHM_NAMES[about->plan.algorithm]);
    cli_json_string(&json, "method", about->plan.method);
    put_estimate(&json, "digits", ceil(about->plan.digits));
    put_estimate(&json, "seconds", about->plan.seconds);
    put_estimate(&json, "bytes", ceil(about->plan.bytes));
    if (about->scope != NULL)
        cli_json_string(&json, "scope", about->scope);
    cli_json_raw(&json, "considered", "[");
    for (size_t i = 0; i < about->candidate_count; i++)
        put_candidate(&json, &about->candidates[i]);
    cli_json_close(&json, ']');
    cli_json_print(out, &json);
}

static const char *scope_of(const bwi_request *request, const bwi_task *task)
{
    if (task->is_range)
        return "the last term alone";
    if (request->given[BWI_OPTION_TABLE])
        return "one count, not the whole table";
    return request->shortest ? "k = 0, since the fewest moves are not known yet" : NULL;
}

bw_status cli_explain(FILE *out, bwi_solver *solver, bool is_first)
{
    const bwi_request *request = solver->request;
    explanation about = {.request = request,
                         .row = solver->row,
                         .context = solver->context,
                         .scope = scope_of(request, &solver->task)};
    const bw_status status = make_plan(&about, solver);
    const bool is_json = request->format == BWI_FORMAT_JSON;
    if (status == BW_OK && !is_json && !is_first)
        (void)fputc('\n', out);
    bwi_string text = {0};
    if (status == BW_OK)
        (is_json ? write_json : write_text)(out, &about, &text);
    bwi_string_clear(&text);
    bwi_free(about.candidates);
    return status;
}
