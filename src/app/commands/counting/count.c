/* The counting commands: the row in the arguments, or a batch of them.
 *
 * A batch's rows are queued until the queue is full or the input would block. Then all are answered
 * and printed before any more is read, so memory stays constant and nobody waits for an answer. */
#include "app/commands/counting/printer.h"
#include "app/commands/picture/picture.h"
#include "app/io/clock.h"
#include "base/job.h"
#include "text/input/reader.h"

#include <ctype.h>
#include <unistd.h>

/* ---- One row, on the main thread, in whichever way the request asks ---- */

/* The first field that runs through a range, or else the one that could: K, or N. */
static size_t running_field(const bwi_solver *solver)
{
    const bwi_fields *fields = &solver->request->fields;
    for (size_t i = 0; i < fields->count; i++)
        if (solver->row->values[i].kind == BWI_VALUE_RANGE)
            return i;
    return solver->request->family == BW_WALKS ? fields->count - 1 : BWI_PATHS_N;
}

/* A b-file's index is K or N itself, unless --offset numbers the lines. Under `term` it numbers
 * only those of a range with a step. */
static bool is_indexed_by_query(const bwi_request *request)
{
    return request->format == BWI_FORMAT_BFILE &&
           (!request->given[BWI_OPTION_OFFSET] || request->problem == BWI_COMMAND_TERM);
}

/* Sets the printer's index, or returns why that cannot be. */
static const char *index_by_query(cli_printer *printer)
{
    const bwi_value *values = printer->solver.row->values;
    const bwi_value *running = &values[running_field(&printer->solver)];
    const bool is_term = printer->fields.problem == BWI_COMMAND_TERM;
    if (printer->fields.count == 0)
        return "these paths have no N to be the index of a b-file; give one with --offset";
    if (running->kind == BWI_VALUE_POWER)
        return is_term ? "K is too large to be an index of a b-file"
                       : "K is too large to be an index of a b-file; give the first with --offset";
    for (size_t i = 0; i < printer->fields.count; i++)
        if (values[i].kind == BWI_VALUE_RANGE && mpz_cmp_ui(values[i].step, 1) > 0)
            return is_term ? NULL
                           : "a b-file's indexes are consecutive, so a range with a step needs "
                             "--offset";
    BWI_TEMPORARY(mpz, index);
    bwi_value_get_mpz(index, running, 0);
    if (printer->lines > 0 && mpz_cmp(index, printer->next_index) != 0)
        return is_term ? "a b-file's indexes are consecutive, and these queries are not"
                       : "a b-file's indexes are consecutive, and these queries are not; "
                         "--offset numbers them in order";
    mpz_swap(printer->next_index, index);
    return NULL;
}

/* Why the solver's row cannot be shown as asked, or NULL. */
static const char *row_misfit(const cli_printer *printer)
{
    const bool table = printer->run->request->given[BWI_OPTION_TABLE];
    const bool range = printer->solver.is_range;
    if (printer->format != BWI_FORMAT_SVG)
        return NULL;
    if (!table && !range)
        return "--format svg draws a --table, or a range such as 0..100";
    return printer->lines > 0 ? "--format svg draws only one query" : NULL;
}

static bw_status draw_row(cli_printer *printer)
{
    const cli_run *run = printer->run;
    if (printer->lines++ > 0)
        (void)fputc('\n', run->output->stream);
    if (printer->solver.is_range)
        return picture_plot(run, &printer->solver, running_field(&printer->solver));
    BWI_SCOPED(picture_grid_clear) picture_grid grid = {.run = run};
    BWI_TRY(picture_grid_gather(&grid, &printer->solver));
    if (bwi_request_has_graph(run->request))
        picture_vertices(&grid);
    else
        (printer->format == BWI_FORMAT_SVG ? picture_heat_map : picture_table)(&grid);
    return BW_OK;
}

static bw_status explain_row(cli_printer *printer)
{
    cli_page *page = &printer->page;
    if (printer->lines++ > 0 && printer->format != BWI_FORMAT_JSON)
        bwi_string_add(&page->text, "\n");
    BWI_TRY(bwi_explain_row(&page->text, &printer->solver));
    page->whole = page->text.length;
    return BW_OK;
}

static bw_status answer_row(cli_printer *printer, const bwi_row *row)
{
    const bwi_request *request = printer->run->request;
    bwi_solver *solver = &printer->solver;
    BWI_TRY(bwi_solver_set(solver, row));
    if (request->given[BWI_OPTION_EXPLAIN])
        return explain_row(printer);
    const char *objection = row_misfit(printer);
    if (objection == NULL && is_indexed_by_query(request))
        objection = index_by_query(printer);
    if (objection != NULL)
        return BWI_FAIL(solver->context, BW_INVALID, "%s", objection);
    const bool is_text_table =
        request->format == BWI_FORMAT_TEXT && request->given[BWI_OPTION_TABLE];
    if (request->format == BWI_FORMAT_SVG ||
        (is_text_table && request->fields.dimension == 2 && !bwi_request_has_graph(request)))
        return draw_row(printer);
    if (is_text_table && printer->lines > 0)
        bwi_string_add(&printer->page.text, "\n");
    return bwi_solve(solver, cli_print_line, printer);
}

/* ---- The queue: rows that have been read and not yet printed ---- */

/* Enough of the cheapest rows to dwarf the start of a thread. */
enum { FULL_QUEUE_BYTES = 1 << 20 };

typedef enum {
    WAITING,   /* no worker has answered it */
    ANSWERED,  /* its line stands on a worker's page */
    MISMATCHED /* the cause stands in a worker's context */
} entry_state;

enum { QUEUED_WORDS = 4 };

/* 64 bytes, a tenth of a bwi_row. */
typedef struct {
    int64_t words[QUEUED_WORDS];
    uint64_t line;
    bwi_row *wide;          /* in place of the words, if the row holds more, or anything else */
    uint32_t start, length; /* of its line on the page */
    uint16_t worker, notes;
    uint8_t remarks, state;
} queued_row;

typedef struct {
    queued_row *entries;
    size_t count, capacity;
    size_t bytes;
} row_queue;

static void enqueue(row_queue *queue, const bwi_row *row, size_t field_count)
{
    queued_row *entry = &BWI_APPEND(queue->entries, queue->count, queue->capacity);
    *entry = (queued_row){.line = row->line, .state = WAITING};
    queue->bytes += sizeof *entry;
    bool all_words = field_count <= QUEUED_WORDS;
    for (size_t i = 0; all_words && i < field_count; i++) {
        entry->words[i] = row->values[i].word;
        all_words &= row->values[i].kind == BWI_VALUE_WORD;
    }
    if (all_words)
        return;
    entry->wide = bwi_new(1, sizeof *row);
    bwi_row_init(entry->wide);
    queue->bytes += sizeof *row;
    for (size_t i = 0; i < field_count; i++) {
        bwi_value *value = &entry->wide->values[i];
        bwi_value_set(value, &row->values[i]);
        queue->bytes += sizeof(mp_limb_t) * (mpz_size(value->number) + mpz_size(value->base) +
                                             mpz_size(value->exponent) + mpz_size(value->step));
    }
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

/* The entry's own row, or `scratch` filled from its words, which need no setting up or clearing. */
static const bwi_row *row_of(const queued_row *entry, bwi_row *scratch)
{
    if (entry->wide != NULL)
        return entry->wide;
    for (size_t i = 0; i < QUEUED_WORDS; i++)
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
    bw_context context;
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
    if (request->form == BW_FORM_RESIDUE)
        return (double)mpz_sizeinbase(request->parameter, 10);
    if (request->form == BW_FORM_LEADING || request->form == BW_FORM_TRAILING)
        return mpz_get_d(request->parameter);
    /* The other forms have about as many as the query has. */
    return request->form == BW_FORM_EXACT || request->form == BW_FORM_DECIMAL ? INFINITY : 0;
}

static void open_pool(worker_pool *pool, const cli_printer *printer)
{
    const cli_run *run = printer->run;
    pool->size = bw_context_threads(run->context);
    pool->most_digits = most_digits_of(run->request);
    pool->workers = bwi_new(pool->size, sizeof *pool->workers);
    const uint64_t share = bw_context_memory_allowed(run->context) / pool->size;
    for (uint32_t i = 0; i < pool->size; i++) {
        bw_context *context = &pool->workers[i].context;
        *context = *run->context;
        context->notes = 0;
        bw_context_set_threads(context, 1);
        bw_context_set_max_memory(context, share > 0 ? share : 1);
        context->fellows = pool->size - 1;
        bw_context_set_progress(context, NULL, NULL);
        bwi_solver_init(&pool->workers[i].solver, run->request, printer->solver.counter, context);
        pool->workers[i].page.printer = printer;
    }
}

static void close_pool(worker_pool *pool)
{
    for (uint32_t i = 0; i < pool->size; i++) {
        bwi_solver_close(&pool->workers[i].solver);
        bwi_string_clear(&pool->workers[i].page.text);
    }
    bwi_free(pool->workers);
}

/* False if the row is not one for a worker. */
static bool assign(worker *own, const queued_row *entry)
{
    return bwi_solver_set(&own->solver, row_of(entry, &own->scratch)) == BW_OK &&
           !own->solver.is_range;
}

/* For the solver's query. Infinite if it has no plan, or its answer is too long to hold. */
static double predicted_seconds(const worker_pool *pool, const bwi_solver *solver,
                                bw_context *context)
{
    bw_plan plan;
    if (bw_explain(&plan, solver->counter, solver->query, context) != BW_OK)
        return INFINITY;
    return fmin(plan.digits, pool->most_digits) <= HEAVY_DIGITS ? plan.seconds : INFINITY;
}

static bool might_be_long(const worker_pool *pool, const queued_row *entry)
{
    bool is_small = entry->wide == NULL;
    for (size_t i = 0; i < QUEUED_WORDS; i++)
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
    /* A count's look-ups in its tables push the queue out of the cache. */
    __builtin_prefetch(entry + 1);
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
    bw_status status;     /* of the first row that failed */
} batch;

/* Whether each row gives one line that owes nothing to the lines before it. */
static bool suits_workers(const bwi_request *request)
{
    return !request->given[BWI_OPTION_TABLE] && !request->given[BWI_OPTION_EXPLAIN] &&
           request->format != BWI_FORMAT_SVG && !is_indexed_by_query(request);
}

static bw_status blame_line(bw_status status, const cli_run *run, uint64_t line)
{
    const char *path = run->request->text[BWI_OPTION_INPUT];
    const bwi_place place = {.name = bwi_is_standard_stream(path) ? NULL : path, .line = line};
    return bwi_blame_place(status, place, run->context);
}

static bw_status print_entry(batch *rows, const queued_row *entry)
{
    cli_printer *printer = rows->printer;
    const worker *workers = rows->pool.workers;
    if (entry->state == ANSWERED) {
        printer->notes |= entry->notes;
        printer->page.remarks |= entry->remarks;
        const char *line = workers[entry->worker].page.text.text + entry->start;
        return cli_printer_copy_line(printer, line, entry->length);
    }
    BWI_TRY(cli_printer_flush(printer));
    const bw_status status = entry->state == MISMATCHED
                                 ? BWI_FAIL(printer->run->context, BW_MISMATCH, "%s",
                                            workers[entry->worker].solver.context->message)
                                 : answer_row(printer, row_of(entry, &rows->scratch));
    return blame_line(status, printer->run, entry->line);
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

static bw_status answer_queue(batch *rows)
{
    const size_t count = rows->queue.count;
    const double fraction_read = bwi_reader_fraction(rows->reader);
    for (size_t next = 0; next < count;) {
        for (const size_t end = next + prepare_entries(rows, next); next < end; next++)
            BWI_TRY(print_entry(rows, &rows->queue.entries[next]));
        BWI_TRY(cli_printer_flush(rows->printer));
        const double gained = (fraction_read - rows->fraction_done) * (double)next / (double)count;
        if (rows->printer->lines > 1)
            cli_progress_of_whole("queries", fraction_read < 0 ? -1 : rows->fraction_done + gained);
    }
    rows->fraction_done = fraction_read;
    return BW_OK;
}

/* False once the batch has failed. */
static bool drain_queue(batch *rows)
{
    if (rows->status == BW_OK)
        rows->status = answer_queue(rows);
    empty_queue(&rows->queue);
    return rows->status == BW_OK;
}

static bool before_waiting(void *data)
{
    const bool goes_on = drain_queue(data);
    if (isatty(STDIN_FILENO))
        cli_progress_rest();
    return goes_on;
}

static void say_what_is_awaited(const bwi_fields *fields)
{
    BWI_SCOPED(bwi_string_clear) bwi_string names = {0};
    for (size_t i = 0; i < fields->count; i++)
        bwi_string_printf(&names, " %s", fields->names[fields->order[i]]);
    for (size_t i = 0; i < names.length; i++)
        names.text[i] = (char)toupper((unsigned char)names.text[i]);
    cli_note("waiting for%s, one query a line (Ctrl-D ends)", names.text);
}

/* Answers the queries of the input in order, up to the first that fails. */
static bw_status answer_batch(cli_printer *printer)
{
    const bwi_request *request = printer->run->request;
    bw_context *context = printer->run->context;
    const char *path = request->text[BWI_OPTION_INPUT];
    if (bwi_is_standard_stream(path) && isatty(STDIN_FILENO))
        say_what_is_awaited(&request->fields);
    batch rows = {.printer = printer};
    BWI_TRY(bwi_reader_open(&rows.reader, path, &request->fields, &request->input, context));
    bwi_reader_on_wait(rows.reader, before_waiting, &rows);
    /* Of its own, since a bad line is reported only after the earlier ones have been counted. */
    bw_context reading = *context;
    const bwi_row *row = NULL;
    bw_status status = BW_OK;
    while ((status = bwi_reader_next(&row, rows.reader, &reading)) == BW_OK && row != NULL) {
        enqueue(&rows.queue, row, request->fields.count);
        if (rows.queue.bytes >= FULL_QUEUE_BYTES && !drain_queue(&rows))
            break;
    }
    if (drain_queue(&rows) && status != BW_OK)
        rows.status = BWI_FAIL(context, status, "%s", reading.message);
    close_pool(&rows.pool);
    bwi_free(rows.queue.entries);
    bwi_reader_close(&rows.reader);
    return rows.status;
}

/* ---- The command ---- */

/* Why the format cannot show what is asked, or NULL. */
static const char *misfit(const bwi_request *request)
{
    const bool table = request->given[BWI_OPTION_TABLE];
    const bool of_count = request->form == BW_FORM_EXACT || request->form == BW_FORM_RESIDUE;
    if (request->format == BWI_FORMAT_HEX && !of_count)
        return "--format hex spells a count or a residue, so it does not go with --digits, "
               "--leading, --trailing, --valuation or --decimal";
    if (table && (request->format == BWI_FORMAT_HEX || request->format == BWI_FORMAT_BFILE))
        return "the formats of --table are text, json, csv and svg";
    if (table && request->format == BWI_FORMAT_SVG && request->fields.dimension != 2)
        return "--format svg draws a --table only in 2 dimensions; use text, json or csv";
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
    BWI_SCOPED(cli_printer_close) cli_printer printer;
    bw_status status = cli_printer_open(&printer, run);
    if (status == BW_OK)
        status = request->has_row ? answer_row(&printer, &request->row) : answer_batch(&printer);
    /* The answers before a failure come before its message. */
    return cli_printer_flush(&printer) == BW_OK ? cli_check(status, run->context) : CLI_SYSTEM;
}
