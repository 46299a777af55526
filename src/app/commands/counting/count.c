/* The counting commands: the row in the arguments, or a batch of them.
 *
 * A batch's rows are queued until the queue is full or the input would block. Then all are answered
 * and printed before any more is read, so memory stays constant and nobody waits for an answer. */
#include <ctype.h>
#include <math.h>
#include <stdatomic.h>
#include <unistd.h>

#include "app/commands/counting/answer.h"
#include "app/io/clock.h"
#include "app/io/progress.h"
#include "base/job.h"
#include "base/machine.h"
#include "base/memory.h"
#include "text/input/reader.h"

/* ---- The queue: rows that have been read and not yet printed ---- */

/* Enough of the cheapest rows to dwarf the start of a thread. */
enum { FULL_QUEUE_BYTES = 1 << 20 };

typedef enum {
    WAITING,   /* no worker has answered it */
    ANSWERED,  /* its line stands on a worker's page */
    MISMATCHED /* the cause stands in a worker's context */
} entry_state;

/* 64 bytes, a sixth of a bwi_row. */
typedef struct {
    int64_t words[BWI_MAX_FIELDS];
    uint64_t line;
    bwi_row *wide;          /* in place of the words, if the row holds anything else */
    uint32_t start, length; /* of its line on the page */
    uint16_t worker, notes;
    uint8_t remarks, state;
} queued_row;

typedef struct {
    queued_row *entries;
    size_t count, capacity;
    size_t bytes;
} row_queue;

static bwi_row *keep_row(row_queue *queue, const bwi_row *row, size_t field_count)
{
    bwi_row *copy = bwi_new(1, sizeof *copy);
    bwi_row_init(copy);
    queue->bytes += sizeof *copy;
    for (size_t i = 0; i < field_count; i++) {
        bwi_value *value = &copy->values[i];
        bwi_value_set(value, &row->values[i]);
        queue->bytes += sizeof(mp_limb_t) * (mpz_size(value->number) + mpz_size(value->base) +
                                             mpz_size(value->exponent) + mpz_size(value->step));
    }
    return copy;
}

static void enqueue(row_queue *queue, const bwi_row *row, size_t field_count)
{
    if (queue->count == queue->capacity)
        queue->entries =
            bwi_reserve(queue->entries, &queue->capacity, queue->count + 1, sizeof(queued_row));
    queued_row *entry = &queue->entries[queue->count++];
    *entry = (queued_row){.line = row->line, .state = WAITING};
    queue->bytes += sizeof *entry;
    bool all_words = true;
    for (size_t i = 0; i < field_count; i++) {
        entry->words[i] = row->values[i].word;
        all_words &= row->values[i].kind == BWI_VALUE_WORD;
    }
    if (!all_words)
        entry->wide = keep_row(queue, row, field_count);
}

static void empty_queue(row_queue *queue)
{
    for (size_t i = 0; i < queue->count; i++) {
        bwi_row *wide = queue->entries[i].wide;
        if (wide != NULL) {
            bwi_row_clear(wide);
            bwi_free(wide);
        }
    }
    queue->count = queue->bytes = 0;
}

/* The entry's own row, or `scratch` filled from its words. */
static const bwi_row *row_of(const queued_row *entry, bwi_row *scratch)
{
    if (entry->wide != NULL)
        return entry->wide;
    for (size_t i = 0; i < BWI_MAX_FIELDS; i++)
        bwi_value_set_word(&scratch->values[i], entry->words[i]);
    return scratch;
}

/* ---- Workers answer rows side by side, each with one thread and an equal share of the memory.
 * What would gain from all threads, or fails, they leave waiting for the main thread. ---- */

/* Past either, a query does better with all threads, and its answer is not held in memory. */
static const double HEAVY_SECONDS = 0.25;
static const double HEAVY_DIGITS = 1e6;
/* Heavy queries go side by side after all, if all threads would speed one up by less than this. */
static const double WORTHWHILE_SPEED_UP = 1.25;
/* Answers are printed between rounds. */
static const double ROUND_SECONDS = 0.5;
enum { ROUND_BYTES_EACH = 4 << 20 };
/* While rows take less than this on average, workers claim several at once, and ask for no plan
 * unless the answer might be long: either would cost as much as the count. A row of small numbers
 * has a short one. */
#define QUICK_SECONDS (1e5 * BWI_RATE(operation))
enum { QUICK_CLAIM = 32, SMALL_FIELD = 1000, CACHE_LINE = 64 };
/* Other rounds end after this many rows a worker, to see whether they have become quick. */
enum { PLANNED_ROWS_EACH = 64 };

typedef struct {
    bwi_solver solver;
    cli_page page;
    bwi_row scratch;
    char apart[CACHE_LINE]; /* so that no two workers write to one cache line */
} worker;

typedef struct {
    worker *workers; /* NULL until two rows wait at once */
    uint32_t size;
    double most_digits; /* that the form lets an answer have */
    bool is_quick;
    bool is_vetted; /* the entries of this round are known to suit a worker */

    queued_row *entries;
    size_t count;
    double end_time;
    char apart[CACHE_LINE];
    atomic_size_t claimed;
    atomic_bool stopped;
} worker_pool;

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

static void open_pool(worker_pool *pool, const cli_printer *printer)
{
    const cli_run *run = printer->run;
    pool->size = bw_context_threads(run->context);
    pool->most_digits = most_digits_of(run->request);
    pool->workers = bwi_new(pool->size, sizeof *pool->workers);
    const uint64_t share = bw_context_memory_allowed(run->context) / pool->size;
    for (uint32_t i = 0; i < pool->size; i++) {
        bw_context *context = bw_context_copy(run->context);
        bw_context_set_threads(context, 1);
        bw_context_set_max_memory(context, share > 0 ? share : 1);
        bw_context_set_progress(context, NULL, NULL);
        bwi_solver_share(&pool->workers[i].solver, printer->solver, context);
        bwi_row_init(&pool->workers[i].scratch);
        pool->workers[i].page.style = &printer->style;
    }
}

static void close_pool(worker_pool *pool)
{
    for (uint32_t i = 0; i < pool->size; i++) {
        bw_context_free(pool->workers[i].solver.context);
        bwi_solver_close(&pool->workers[i].solver);
        bwi_string_clear(&pool->workers[i].page.text);
        bwi_row_clear(&pool->workers[i].scratch);
    }
    bwi_free(pool->workers);
}

/* False if the row is not one for a worker. */
static bool assign(worker *own, const queued_row *entry)
{
    return bwi_solver_set(&own->solver, row_of(entry, &own->scratch)) == BW_OK &&
           !own->solver.task.is_range;
}

/* For the solver's task. Infinite if it has no plan, or its answer is too long to hold. */
static double predicted_seconds(const worker_pool *pool, const bwi_solver *solver,
                                bw_context *context)
{
    bw_plan plan;
    if (bw_explain(&plan, solver->counter, solver->task.query, context) != BW_OK)
        return INFINITY;
    return fmin(plan.digits, pool->most_digits) <= HEAVY_DIGITS ? plan.seconds : INFINITY;
}

static bool might_be_long(const worker_pool *pool, const queued_row *entry)
{
    bool is_small = entry->wide == NULL;
    for (size_t i = 0; i < BWI_MAX_FIELDS; i++)
        is_small &= entry->words[i] <= SMALL_FIELD;
    return !is_small && pool->most_digits > HEAVY_DIGITS;
}

static bool is_light(const worker_pool *pool, const bwi_solver *solver, const queued_row *entry)
{
    return (pool->is_quick && !might_be_long(pool, entry)) ||
           predicted_seconds(pool, solver, solver->context) <= HEAVY_SECONDS;
}

static bool is_heavy_but_serial(worker_pool *pool, const queued_row *entry, bw_context *all_threads)
{
    if (!assign(&pool->workers[0], entry))
        return false;
    const bwi_solver *solver = &pool->workers[0].solver;
    const double seconds = predicted_seconds(pool, solver, solver->context);
    const bool serial =
        seconds > HEAVY_SECONDS &&
        seconds < WORTHWHILE_SPEED_UP * predicted_seconds(pool, solver, all_threads);
    /* Notes are taken when a row is answered, which these may never be. */
    (void)bw_context_take_notes(solver->context);
    (void)bw_context_take_notes(all_threads);
    return serial;
}

/* A mismatch is not tried again, since a second try that passed would hide it. */
static bool answer_entry(worker_pool *pool, uint32_t index, queued_row *entry)
{
    worker *own = &pool->workers[index];
    if (!assign(own, entry) || !(pool->is_vetted || is_light(pool, &own->solver, entry)))
        return false;
    const size_t start = own->page.whole;
    own->page.remarks = 0;
    const bw_status status = bwi_solve(&own->solver, cli_add_line, &own->page);
    entry->worker = (uint16_t)index;
    entry->notes = (uint16_t)bw_context_take_notes(own->solver.context);
    if (status == BW_MISMATCH)
        entry->state = MISMATCHED;
    if (status != BW_OK || own->page.whole > UINT32_MAX)
        return false;
    entry->state = ANSWERED;
    entry->start = (uint32_t)start;
    entry->length = (uint32_t)(own->page.whole - start);
    entry->remarks = (uint8_t)own->page.remarks;
    return true;
}

static void work(void *data, size_t task, uint32_t index)
{
    (void)task;
    worker_pool *pool = data;
    const size_t claim = pool->is_quick ? QUICK_CLAIM : 1;
    while (!atomic_load(&pool->stopped)) {
        const size_t first = atomic_fetch_add(&pool->claimed, claim);
        bool goes_on = first + claim < pool->count;
        bool all_answered = true;
        for (size_t i = first; all_answered && i < first + claim && i < pool->count; i++)
            all_answered = answer_entry(pool, index, &pool->entries[i]);
        goes_on &= all_answered && pool->workers[index].page.whole < ROUND_BYTES_EACH;
        if (!goes_on || cli_roughly_now() >= pool->end_time)
            atomic_store(&pool->stopped, true);
    }
}

/* Works from the first entry on, for a round of bounded time and text, or until an entry is left
 * waiting. Returns how many it came to, at least 1. Their lines last until the next round. */
static size_t run_round(worker_pool *pool, queued_row *entries, size_t count,
                        bw_context *all_threads)
{
    for (uint32_t i = 0; i < pool->size; i++)
        pool->workers[i].page.text.length = pool->workers[i].page.whole = 0;
    size_t serial = 0;
    while (serial < count && serial < pool->size &&
           is_heavy_but_serial(pool, &entries[serial], all_threads))
        serial++;
    if (serial == 1)
        return 1;
    pool->is_vetted = serial > 1;
    if (pool->is_vetted) {
        count = serial;
        pool->is_quick = false;
    }
    if (!pool->is_quick && count > (size_t)PLANNED_ROWS_EACH * pool->size)
        count = (size_t)PLANNED_ROWS_EACH * pool->size;
    pool->entries = entries;
    pool->count = count;
    pool->end_time = cli_roughly_now() + ROUND_SECONDS;
    atomic_store(&pool->claimed, 0);
    atomic_store(&pool->stopped, false);
    const double start_time = cli_now();
    bwi_parallel_for(pool->size, count < pool->size ? count : pool->size, work, pool);
    const size_t claimed = atomic_load(&pool->claimed);
    const size_t reached = claimed < count ? claimed : count;
    size_t answered = 0;
    for (size_t i = 0; i < reached; i++)
        answered += entries[i].state == ANSWERED;
    pool->is_quick = (cli_now() - start_time) * pool->size < QUICK_SECONDS * (double)answered;
    return reached;
}

/* ---- The batch ---- */

typedef struct {
    cli_printer *printer;
    bwi_reader *reader;
    row_queue queue;
    worker_pool pool;
    bwi_row scratch;
    double fraction_done; /* of the input, before the queue */
    int code;
} batch;

/* Whether each row gives one line that owes nothing to the lines before it. */
static bool suits_workers(const bwi_request *request)
{
    const bool indexed_by_query =
        request->format == BWI_FORMAT_BFILE && !request->given[BWI_OPTION_OFFSET];
    return !request->given[BWI_OPTION_TABLE] && !request->given[BWI_OPTION_EXPLAIN] &&
           request->format != BWI_FORMAT_SVG && !indexed_by_query;
}

static int print_entry(batch *rows, const queued_row *entry)
{
    cli_printer *printer = rows->printer;
    if (entry->state == ANSWERED) {
        printer->notes |= entry->notes;
        printer->page.remarks |= entry->remarks;
        const char *line = rows->pool.workers[entry->worker].page.text.text + entry->start;
        return cli_printer_copy_line(printer, line, entry->length) ? CLI_DONE : CLI_SYSTEM;
    }
    if (!cli_printer_flush(printer))
        return CLI_SYSTEM;
    cli_report_line(printer->run->request->text[BWI_OPTION_INPUT], entry->line);
    const int code = entry->state == MISMATCHED
                         ? cli_check(BW_MISMATCH, rows->pool.workers[entry->worker].solver.context)
                         : cli_answer_row(printer, row_of(entry, &rows->scratch));
    cli_report_line(NULL, 0);
    return code;
}

/* Returns how many entries from `first` on are ready for print_entry. */
static size_t prepare_entries(batch *rows, size_t first)
{
    const cli_run *run = rows->printer->run;
    const size_t left = rows->queue.count - first;
    if (left == 1 || !suits_workers(run->request))
        return 1;
    if (rows->pool.workers == NULL)
        open_pool(&rows->pool, rows->printer);
    return run_round(&rows->pool, rows->queue.entries + first, left, run->context);
}

/* False once the batch has failed. */
static bool answer_queue(batch *rows)
{
    const size_t count = rows->queue.count;
    const double fraction_read = bwi_reader_fraction(rows->reader);
    for (size_t next = 0; rows->code == CLI_DONE && next < count;) {
        const size_t end = next + prepare_entries(rows, next);
        for (; rows->code == CLI_DONE && next < end; next++)
            rows->code = print_entry(rows, &rows->queue.entries[next]);
        if (rows->code == CLI_DONE && !cli_printer_flush(rows->printer))
            rows->code = CLI_SYSTEM;
        const double gained = (fraction_read - rows->fraction_done) * (double)next / (double)count;
        if (rows->code == CLI_DONE && rows->printer->lines > 1)
            cli_progress_of_whole("queries", fraction_read < 0 ? -1 : rows->fraction_done + gained);
    }
    rows->fraction_done = fraction_read;
    empty_queue(&rows->queue);
    return rows->code == CLI_DONE;
}

static bool before_waiting(void *data)
{
    const bool goes_on = answer_queue(data);
    if (isatty(STDIN_FILENO))
        cli_progress_rest();
    return goes_on;
}

static void say_what_is_awaited(const bwi_fields *fields)
{
    bwi_string names = {0};
    for (size_t i = 0; i < fields->count; i++)
        bwi_string_printf(&names, " %s", fields->names[fields->order[i]]);
    for (size_t i = 0; i < names.length; i++)
        names.text[i] = (char)toupper((unsigned char)names.text[i]);
    cli_note("waiting for%s, one query a line (Ctrl-D ends)", names.text);
    bwi_string_clear(&names);
}

/* Answers the queries of the input in order, up to the first that fails. */
static int answer_batch(cli_printer *printer)
{
    const cli_run *run = printer->run;
    const bwi_request *request = run->request;
    const char *path = request->text[BWI_OPTION_INPUT];
    if (bwi_is_standard_stream(path) && isatty(STDIN_FILENO))
        say_what_is_awaited(&request->fields);
    batch rows = {.printer = printer};
    bw_status status =
        bwi_reader_open(&rows.reader, path, &request->fields, &request->input, run->context);
    if (status != BW_OK)
        return cli_check(status, run->context);
    bwi_reader_on_wait(rows.reader, before_waiting, &rows);
    bwi_row_init(&rows.scratch);
    /* Of its own, since a bad line is reported only after the earlier ones have been counted. */
    bw_context reading = *run->context;
    const bwi_row *row = NULL;
    while ((status = bwi_reader_next(&row, rows.reader, &reading)) == BW_OK && row != NULL) {
        enqueue(&rows.queue, row, request->fields.count);
        if (rows.queue.bytes >= FULL_QUEUE_BYTES && !answer_queue(&rows))
            break;
    }
    if (answer_queue(&rows))
        rows.code = cli_check(status, &reading);
    bwi_row_clear(&rows.scratch);
    close_pool(&rows.pool);
    bwi_free(rows.queue.entries);
    bwi_reader_free(rows.reader);
    return rows.code;
}

/* ---- The command ---- */

/* Why the format cannot show what is asked, or NULL. */
static const char *misfit(const bwi_request *request)
{
    const bool table = request->given[BWI_OPTION_TABLE];
    const bool of_count = request->form == BW_FORM_EXACT || request->form == BW_FORM_RESIDUE;
    if (request->format == BWI_FORMAT_HEX && !of_count)
        return "--format hex spells a count or a residue, so it does not go with --digits, "
               "--leading, --trailing or --valuation";
    if (table && (request->format == BWI_FORMAT_HEX || request->format == BWI_FORMAT_BFILE))
        return "the formats of --table are text, json, csv and svg";
    if (request->shortest && table)
        return "--table needs a number of moves, not 'shortest'";
    if (request->shortest && request->format != BWI_FORMAT_TEXT &&
        request->format != BWI_FORMAT_JSON && request->format != BWI_FORMAT_CSV)
        return "the formats of 'shortest' are text, json and csv";
    return NULL;
}

int cli_count(const cli_run *run)
{
    const bwi_request *request = run->request;
    const char *objection = misfit(request);
    if (objection != NULL)
        return cli_error(CLI_USAGE, "%s", objection);
    bwi_solver solver;
    int code = cli_check(bwi_solver_open(&solver, request, run->context), run->context);
    cli_printer printer;
    cli_printer_init(&printer, run, &solver);
    if (code == CLI_DONE)
        code = request->has_row ? cli_answer_row(&printer, &request->row) : answer_batch(&printer);
    if (code == CLI_DONE && !cli_printer_flush(&printer))
        code = CLI_SYSTEM;
    cli_printer_clear(&printer);
    bwi_solver_close(&solver);
    return code;
}
