/* --explain: the question as read, and what answering it would take. */
#include <inttypes.h>
#include <math.h>

#include "app/commands/counting/answer.h"
#include "app/commands/counting/reading.h"
#include "app/io/json.h"
#include "base/amount.h"
#include "text/escape.h"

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
} explanation;

static bw_status plan_last_term(bw_plan *plan, cli_solver *solver, const bwi_row *row,
                                const bwi_fields *fields)
{
    bwi_row last;
    bwi_row_init(&last);
    mpz_t number;
    mpz_init(number);
    for (size_t i = 0; i < fields->count; i++) {
        bwi_value_get_mpz(number, &row->values[i], solver->task.terms - 1);
        bwi_value_set_mpz(&last.values[i], number);
    }
    bw_status status = bwi_task_set(&solver->task, &last, fields, solver->context);
    if (status == BW_OK)
        status = bw_explain(plan, solver->counter, solver->task.query, solver->context);
    mpz_clear(number);
    bwi_row_clear(&last);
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

static void write_text(FILE *out, const explanation *about, bwi_string *text)
{
    const bwi_fields *fields = &about->request->fields;
    (void)fputs("query:  ", out);
    for (size_t i = 0; i < fields->count; i++) {
        spell_field(text, about, i);
        (void)fprintf(out, " %s = %s%s", fields->names[i], bwi_show(text->text, text->length).text,
                      i + 1 < fields->count ? "," : "\n");
    }
    for (size_t i = 0; i < CLI_ASPECT_COUNT; i++) {
        const char *name = CLI_ASPECTS[i].name;
        text->length = 0;
        CLI_ASPECTS[i].describe(text, about->request);
        if (text->length > 0)
            (void)fprintf(out, "%s:%*s%.*s\n", name, (int)(sizeof "blocked" - strlen(name)), "",
                          (int)text->length, text->text);
    }
    write_plan(out, about);
    if (about->scope != NULL)
        (void)fprintf(out, "scope:   the last four lines are for %s\n", about->scope);
}

static void put_estimate(cli_json *json, const char *key, double estimate)
{
    cli_json_key(json, key);
    if (isfinite(estimate))
        (void)fprintf(json->stream, "%.10g", estimate);
    else
        (void)fputs("null", json->stream);
}

static void write_json(FILE *out, const explanation *about, bwi_string *text)
{
    const bwi_fields *fields = &about->request->fields;
    cli_json json = cli_json_begin(out);
    for (size_t i = 0; i < fields->count; i++) {
        spell_field(text, about, i);
        cli_json_excerpt(&json, fields->names[i], text->text, text->length, SIZE_MAX);
    }
    for (size_t i = 0; i < CLI_ASPECT_COUNT; i++) {
        text->length = 0;
        CLI_ASPECTS[i].describe(text, about->request);
        cli_json_excerpt(&json, CLI_ASPECTS[i].name, text->text, text->length, SIZE_MAX);
    }
    cli_json_string(&json, "algorithm", ALGORITHM_NAMES[about->plan.algorithm]);
    cli_json_string(&json, "method", about->plan.method);
    put_estimate(&json, "digits", ceil(about->plan.digits));
    put_estimate(&json, "seconds", about->plan.seconds);
    put_estimate(&json, "bytes", ceil(about->plan.bytes));
    if (about->scope != NULL)
        cli_json_string(&json, "scope", about->scope);
    cli_json_end(&json);
}

static const char *scope_of(const bwi_request *request, const bwi_task *task)
{
    if (task->is_range)
        return "the last term alone";
    if (request->given[BWI_OPTION_TABLE])
        return "one count, not the whole table";
    return request->shortest ? "k = 0, since the fewest moves are not known yet" : NULL;
}

int cli_answer_explanation(cli_printer *printer, const bwi_row *row)
{
    const bwi_request *request = printer->run->request;
    cli_solver *solver = &printer->solver;
    explanation about = {.request = request,
                         .row = row,
                         .context = solver->context,
                         .scope = scope_of(request, &solver->task)};
    const bw_status status =
        solver->task.is_range
            ? plan_last_term(&about.plan, solver, row, &request->fields)
            : bw_explain(&about.plan, solver->counter, solver->task.query, solver->context);
    if (status != BW_OK)
        return cli_printer_check(printer, status);
    FILE *out = cli_output_stream(printer->run->output);
    bwi_string text = {0};
    if (request->format == BWI_FORMAT_JSON) {
        write_json(out, &about, &text);
    } else {
        if (printer->lines++ > 0)
            (void)fputc('\n', out);
        write_text(out, &about, &text);
    }
    bwi_string_clear(&text);
    return CLI_DONE;
}
