#include "app/commands/counting/crew.h"

#include <math.h>
#include <stdatomic.h>

#include "app/io/clock.h"
#include "base/job.h"

/* Past either, a query does better with all threads, and its answer is not held in memory. */
static const double HEAVY_SECONDS = 0.25;
static const double HEAVY_DIGITS = 1e6;
/* Heavy queries go side by side after all, if all threads would speed one up by less than this. */
static const double WORTHWHILE_SPEED_UP = 1.25;
/* Answers are printed between shifts. */
static const double SHIFT_SECONDS = 0.5;
enum { SHIFT_BYTES_EACH = 4 << 20 };
/* While rows take less than this on average, workers claim several at once, and ask for no plan
 * unless the answer might be long: either would cost as much as the count. */
static const double SWIFT_SECONDS = 100e-6;
enum { SWIFT_CLAIM = 32, CACHE_LINE = 64 };
/* Other shifts end after this many rows a worker, to see whether they have become swift. */
enum { PLANNED_ROWS_EACH = 64 };

typedef struct {
    cli_solver solver;
    bwi_row scratch;
    char apart[CACHE_LINE]; /* so that no two workers write to one cache line */
} worker;

struct cli_crew {
    const bwi_request *request;
    bw_context *alone; /* the main thread's */
    worker *workers;
    uint32_t size;
    double most_digits; /* that the form lets an answer have */
    bool swift;
    bool vetted; /* the entries of this shift are known to suit a worker */

    cli_entry *entries;
    size_t count;
    double end_time;
    char apart[CACHE_LINE];
    atomic_size_t claimed;
    atomic_bool stopped;
};

static double most_digits_of(const bwi_request *request)
{
    switch (request->form) {
    case BW_FORM_EXACT:
        return INFINITY;
    case BW_FORM_RESIDUE:
        return (double)mpz_sizeinbase(request->parameter, 10);
    case BW_FORM_LEADING:
    case BW_FORM_TRAILING:
        return mpz_get_d(request->parameter);
    default:
        return 0; /* about as many as the query has */
    }
}

cli_crew *cli_crew_new(const cli_printer *printer)
{
    const cli_run *run = printer->run;
    cli_crew *crew = bwi_new(1, sizeof *crew);
    crew->request = run->request;
    crew->alone = run->context;
    crew->size = bw_context_threads(run->context);
    crew->most_digits = most_digits_of(run->request);
    crew->workers = bwi_new(crew->size, sizeof *crew->workers);
    const uint64_t share = bw_context_memory_allowed(run->context) / crew->size;
    for (uint32_t i = 0; i < crew->size; i++) {
        bw_context *context = bw_context_copy(run->context);
        bw_context_set_threads(context, 1);
        bw_context_set_max_memory(context, share > 0 ? share : 1);
        bw_context_set_progress(context, NULL, NULL);
        cli_solver_init(&crew->workers[i].solver, printer->solver.counter, &printer->style,
                        context);
        bwi_row_init(&crew->workers[i].scratch);
    }
    return crew;
}

void cli_crew_free(cli_crew *crew)
{
    if (crew == NULL)
        return;
    for (uint32_t i = 0; i < crew->size; i++) {
        bw_context_free(crew->workers[i].solver.context);
        cli_solver_clear(&crew->workers[i].solver);
        bwi_row_clear(&crew->workers[i].scratch);
    }
    bwi_free(crew->workers);
    bwi_free(crew);
}

/* False if the row is not one for a worker. */
static bool set_task(const cli_crew *crew, cli_solver *solver, const bwi_row *row)
{
    return bwi_task_set(&solver->task, row, &crew->request->fields, solver->context) == BW_OK &&
           !solver->task.is_range;
}

/* For the solver's task. Infinite if it has no plan, or its answer is too long to hold. */
static double predicted_seconds(const cli_crew *crew, const cli_solver *solver, bw_context *context)
{
    bw_plan plan;
    if (bw_explain(&plan, solver->counter, solver->task.query, context) != BW_OK)
        return INFINITY;
    return fmin(plan.digits, crew->most_digits) <= HEAVY_DIGITS ? plan.seconds : INFINITY;
}

static bool is_light(const cli_crew *crew, const cli_solver *solver)
{
    return (crew->swift && crew->most_digits <= HEAVY_DIGITS) ||
           predicted_seconds(crew, solver, solver->context) <= HEAVY_SECONDS;
}

static bool is_heavy_but_serial(cli_crew *crew, const cli_entry *entry)
{
    cli_solver *solver = &crew->workers[0].solver;
    if (!set_task(crew, solver, cli_entry_row(entry, &crew->workers[0].scratch)))
        return false;
    const double seconds = predicted_seconds(crew, solver, solver->context);
    const bool serial =
        seconds > HEAVY_SECONDS &&
        seconds < WORTHWHILE_SPEED_UP * predicted_seconds(crew, solver, crew->alone);
    /* Notes are taken when a row is answered, which these may never be. */
    (void)bw_context_take_notes(solver->context);
    (void)bw_context_take_notes(crew->alone);
    return serial;
}

/* A mismatch is not tried again, since a second try that passed would hide it. */
static bool answer_entry(cli_crew *crew, uint32_t index, cli_entry *entry)
{
    cli_solver *solver = &crew->workers[index].solver;
    const bwi_row *row = cli_entry_row(entry, &crew->workers[index].scratch);
    if (!set_task(crew, solver, row) || !(crew->vetted || is_light(crew, solver)))
        return false;
    const size_t start = solver->page.whole;
    solver->page.remarks = 0;
    const bw_status status = cli_solve(solver, row);
    entry->worker = (uint16_t)index;
    entry->notes = (uint16_t)bw_context_take_notes(solver->context);
    if (status == BW_MISMATCH)
        entry->state = CLI_MISMATCHED;
    if (status != BW_OK || solver->page.whole > UINT32_MAX)
        return false;
    entry->state = CLI_ANSWERED;
    entry->start = (uint32_t)start;
    entry->length = (uint32_t)(solver->page.whole - start);
    entry->remarks = (uint8_t)solver->page.remarks;
    return true;
}

static void work_shift(void *data, size_t task, uint32_t index)
{
    (void)task;
    cli_crew *crew = data;
    const cli_page *page = &crew->workers[index].solver.page;
    const size_t claim = crew->swift ? SWIFT_CLAIM : 1;
    while (!atomic_load(&crew->stopped)) {
        const size_t first = atomic_fetch_add(&crew->claimed, claim);
        bool goes_on = first + claim < crew->count;
        bool all_answered = true;
        for (size_t i = first; all_answered && i < first + claim && i < crew->count; i++)
            all_answered = answer_entry(crew, index, &crew->entries[i]);
        goes_on &= all_answered && page->whole < SHIFT_BYTES_EACH;
        if (!goes_on || cli_roughly_now() >= crew->end_time)
            atomic_store(&crew->stopped, true);
    }
}

size_t cli_crew_work(cli_crew *crew, cli_entry *entries, size_t count)
{
    for (uint32_t i = 0; i < crew->size; i++) {
        cli_page *page = &crew->workers[i].solver.page;
        page->text.length = page->whole = 0;
    }
    size_t serial = 0;
    while (serial < count && serial < crew->size && is_heavy_but_serial(crew, &entries[serial]))
        serial++;
    if (serial == 1)
        return 1;
    crew->vetted = serial > 1;
    if (crew->vetted) {
        count = serial;
        crew->swift = false;
    }
    if (!crew->swift && count > (size_t)PLANNED_ROWS_EACH * crew->size)
        count = (size_t)PLANNED_ROWS_EACH * crew->size;
    crew->entries = entries;
    crew->count = count;
    crew->end_time = cli_roughly_now() + SHIFT_SECONDS;
    atomic_store(&crew->claimed, 0);
    atomic_store(&crew->stopped, false);
    const double start_time = cli_now();
    bwi_parallel_for(crew->size, count < crew->size ? count : crew->size, work_shift, crew);
    const size_t claimed = atomic_load(&crew->claimed);
    const size_t reached = claimed < count ? claimed : count;
    size_t answered = 0;
    for (size_t i = 0; i < reached; i++)
        answered += entries[i].state == CLI_ANSWERED;
    crew->swift = (cli_now() - start_time) * crew->size < SWIFT_SECONDS * (double)answered;
    return reached;
}

const char *cli_crew_result(const cli_crew *crew, const cli_entry *entry)
{
    const cli_solver *solver = &crew->workers[entry->worker].solver;
    return entry->state == CLI_ANSWERED ? solver->page.text.text + entry->start
                                        : cli_failure_text(solver->context);
}
