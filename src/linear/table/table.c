#include "linear/table/table.h"

#include "base/memory.h"
#include "linear/table/state_vector.h"
#include "linear/tuning.h"

static const char WORK[] = "the table";
static const char PHASE[] = "stepping the table";

/* ---- Costs ---- */

/* Times at which the work of a step is sampled. */
enum { SAMPLES = 8 };

/* What the smallest vector takes besides its blocks. */
static const double SMALL_BYTES = 512;

typedef struct {
    const bwi_system *system;
    bwi_profile profile;
    bwi_layout layout;
    double steps;
    double limbs; /* that a number reaches */
} forecast;

static forecast forecast_with(const bwi_system *system, bwi_profile profile, bwi_layout layout,
                              double steps)
{
    return (forecast){system, profile, layout, steps, layout.blocks * (double)layout.width};
}

static forecast forecast_for(const bwi_system *system, bwi_profile profile, double steps,
                             mpz_srcptr modulus)
{
    const double bits = bwi_layout_bits(system, steps, modulus);
    return forecast_with(system, profile, bwi_layout_choose(system, &profile, bits, modulus),
                         steps);
}

/* From the plan that a vector has made. */
static forecast forecast_of(const bwi_state_vector *vector)
{
    return forecast_with(vector->stepper.system, vector->stepper.profile, vector->layout,
                         vector->horizon);
}

/* How many positions a window holds `time` steps after it began as `first`. */
static double spread(const forecast *f, bwi_window first, double time)
{
    const double size = (double)f->system->states / f->system->period;
    const double low = fmax(0, first.low + time * (double)f->profile.least_shift);
    const double high = fmin(size, first.high + time * (double)f->profile.most_shift);
    return fmax(1, high - low);
}

/* A step on a block also pays its share of the reductions by a modulus of many words. */
static double position_seconds(const forecast *f)
{
    if (f->layout.blocks < (double)f->layout.most_blocks)
        return f->layout.position_seconds;
    const double bits = f->limbs * f->layout.radix;
    const double slack = bits - (double)mpz_sizeinbase(f->layout.modulus, 2);
    const double reduction = 3 * BWI_READ_SECONDS + 2 * f->limbs * BWI_READ_LIMB_SECONDS +
                             2 * bwi_gmp_seconds(slack, bits);
    return f->layout.position_seconds +
           reduction * f->layout.bits / slack / (f->steps + 1) / f->layout.blocks;
}

/* One vector's steps, in rounds of at most `round_steps`. */
static double stepping_seconds(const forecast *f, uint32_t threads, double round_steps)
{
    const bwi_window start = bwi_window_of(f->system->start, bwi_class_size(f->system, 0));
    const double block_bits = (double)(f->layout.width * f->layout.radix);
    const double per_position = position_seconds(f);
    double seconds = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const double part = (i + 0.5) / SAMPLES;
        const double blocks = fmin(f->layout.blocks, 1 + floor(part * f->layout.bits / block_bits));
        const double step =
            blocks * (f->layout.block_seconds + spread(f, start, part * f->steps) * per_position);
        const double round = step * fmin(round_steps, f->layout.headroom);
        const double groups = fmin(blocks, bwi_useful_workers(threads, round));
        seconds += step * ceil(blocks / groups) / blocks * f->steps / SAMPLES;
    }
    return seconds;
}

static double read_seconds(const forecast *f)
{
    return BWI_READ_SECONDS + f->limbs * BWI_READ_LIMB_SECONDS;
}

/* Adds what every vector needs to the rest of a cost. */
static bwi_cost with_vectors(const forecast *f, double vectors, double threads_each, bwi_cost rest)
{
    /* Residues are reduced just after they spill into one block too many. */
    const double blocks = f->layout.blocks + (f->layout.blocks >= (double)f->layout.most_blocks);
    const double bytes = bwi_state_vector_bytes(&f->profile, &f->layout, blocks, threads_each) +
                         bwi_stepper_bytes(f->system, &f->profile) + 32 * f->limbs + SMALL_BYTES;
    const double size = (double)f->profile.edges + f->system->states;
    const bool fits =
        f->profile.edges <= BWI_MAX_TABLE_EDGES && vectors * 64 * f->limbs < BWI_MAX_BITS;
    return (bwi_cost){fits ? rest.seconds + vectors * size * BWI_PREPARE_SECONDS : INFINITY,
                      BWI_MEMORY_MARGIN * (rest.bytes + vectors * bytes)};
}

static bwi_cost term_cost(forecast f, uint32_t threads)
{
    const uint32_t threads_each = threads > 1 ? threads / 2 : 1;
    const double bits = f.limbs * f.layout.radix;
    const double seconds = 2 * stepping_seconds(&f, threads_each, INFINITY) +
                           (double)f.profile.largest_class / threads_each *
                               (2 * read_seconds(&f) + bwi_gmp_seconds(bits, bits));
    const bool shared = bwi_useful_workers(threads, seconds / 4) > 1;
    const double reversed_bytes = 4 * (double)f.profile.edges + 20.0 * f.system->states;
    return with_vectors(&f, 2, threads_each,
                        (bwi_cost){shared ? seconds / 2 : seconds, reversed_bytes});
}

static bwi_cost stream_cost(forecast f, bwi_progression indexes, uint32_t threads)
{
    const bwi_system *system = f.system;
    double ends = 0;
    for (uint32_t state = 0; state < system->states; state++)
        ends += system->end[state] != 0;
    const double mean_limbs = f.layout.modulus != NULL
                                  ? f.limbs
                                  : f.limbs * (1 + (double)indexes.first / (f.steps + 1)) / 2;
    const double term =
        3 * BWI_READ_SECONDS +
        mean_limbs * (BWI_READ_LIMB_SECONDS + ends / system->period * BWI_WORD_TERM_SECONDS);
    const double stepping = stepping_seconds(&f, threads, f.steps / (double)indexes.count);
    return with_vectors(&f, 1, threads, (bwi_cost){stepping + (double)indexes.count * term, 0});
}

static bwi_cost vector_cost(forecast f, uint64_t k, uint32_t threads)
{
    mpz_srcptr modulus = f.layout.modulus;
    const double count = bwi_class_size(f.system, (uint32_t)(k % f.system->period));
    const double bits =
        modulus == NULL ? f.layout.bits : fmin(f.layout.bits, (double)mpz_sizeinbase(modulus, 2));
    const bwi_cost rest = {
        stepping_seconds(&f, threads, INFINITY) + count * 2 * read_seconds(&f),
        bits <= FLINT_BITS - 2 ? 0 : count * (BWI_MPZ_BYTES + bits / 8),
    };
    return with_vectors(&f, 1, threads, rest);
}

bwi_cost bwi_table_term_cost(const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                             uint32_t threads)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    return term_cost(forecast_for(system, bwi_profile_of(system), ceil((double)k / 2), modulus),
                     threads);
}

bwi_cost bwi_table_stream_cost(const bwi_system *system, bwi_progression indexes,
                               mpz_srcptr modulus, uint32_t threads)
{
    if (system->states == 0 || indexes.count == 0)
        return (bwi_cost){(double)indexes.count * BWI_MPZ_CALL_SECONDS, 0};
    const double steps = bwi_progression_last(indexes);
    return stream_cost(forecast_for(system, bwi_profile_of(system), steps, modulus), indexes,
                       threads);
}

bwi_cost bwi_table_vector_cost(const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                               uint32_t threads)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    return vector_cost(forecast_for(system, bwi_profile_of(system), (double)k, modulus), k,
                       threads);
}

/* ---- Counts. Each plans its vector, admits that plan, and only then makes any numbers. ---- */

static void plan(bwi_state_vector *vector, const bwi_system *system, double steps,
                 mpz_srcptr modulus)
{
    bwi_state_vector_init(vector, system, bwi_layout_bits(system, steps, modulus), modulus);
    vector->horizon = steps;
}

typedef struct {
    const bwi_state_vector *vectors;
    size_t low, count, tasks;
    mpz_ptr sums; /* one a worker */
    bwi_job job;
} dot_product;

static void multiply_part(void *data, size_t task, uint32_t worker)
{
    dot_product *dot = data;
    mpz_t sum, forward, backward;
    mpz_inits(sum, forward, backward, NULL);
    for (size_t i = dot->count * task / dot->tasks; i < dot->count * (task + 1) / dot->tasks; i++) {
        bwi_state_vector_get(forward, &dot->vectors[0], (uint32_t)(dot->low + i));
        bwi_state_vector_get(backward, &dot->vectors[1], (uint32_t)(dot->low + i));
        mpz_addmul(sum, forward, backward);
    }
    mpz_add(dot->sums + worker, dot->sums + worker, sum);
    mpz_clears(sum, forward, backward, NULL);
    if (worker == 0)
        dot->job.fraction = (double)task / (double)dot->tasks;
}

/* Adds the dot product of two vectors that stand on one class. */
static bw_status meet(mpz_t term, const bwi_state_vector vectors[2], bw_context *context)
{
    const uint32_t low = FLINT_MAX(vectors[0].window.low, vectors[1].window.low);
    const uint32_t high = FLINT_MIN(vectors[0].window.high, vectors[1].window.high);
    if (low >= high)
        return BW_OK;
    const double limbs = (double)(vectors[0].block_count * vectors[0].layout.width);
    const double bits = limbs * vectors[0].layout.radix;
    const double seconds =
        (high - low) * (bwi_gmp_seconds(bits, bits) + 2 * limbs * BWI_READ_LIMB_SECONDS);
    const uint32_t workers = bwi_useful_workers(context->threads, seconds);
    dot_product dot = {
        .vectors = vectors,
        .low = low,
        .count = high - low,
        .tasks = (size_t)fmin(high - low, workers * ceil(seconds / workers / BWI_REPORT_SECONDS)),
        .sums = bwi_new(workers, sizeof(mpz_t)),
        .job = {.context = seconds > BWI_REPORT_SECONDS ? context : NULL,
                .phase = "joining the two halves"},
    };
    for (size_t i = 0; i < workers; i++)
        mpz_init(dot.sums + i);
    bwi_job_run(&dot.job, workers, dot.tasks, multiply_part, &dot);
    for (size_t i = 0; i < workers; i++) {
        mpz_add(term, term, dot.sums + i);
        mpz_clear(dot.sums + i);
    }
    bwi_free(dot.sums);
    return dot.job.status;
}

/* a(k) is the dot product of A^(k - h) start and the transpose's h-th power on the end. With h half
 * of k, numbers reach only half their size, and each end can have a thread. */
static bw_status step_from_both_ends(mpz_t term, bwi_state_vector vectors[2], uint64_t k,
                                     bw_context *context)
{
    const bwi_system *system = vectors[0].stepper.system;
    bwi_system reversed = bwi_system_reverse(system, (uint32_t)(k % system->period));
    bwi_state_vector_init(&vectors[1], &reversed, vectors[0].layout.bits,
                          vectors[0].layout.modulus);
    vectors[1].horizon = vectors[0].horizon;
    bwi_state_vector_start(&vectors[0], 0, system->start);
    bwi_state_vector_start(&vectors[1], 0, reversed.start);
    for (size_t i = 0; i < 2; i++) {
        vectors[i].has_goal = true;
        vectors[i].goal = vectors[1 - i].window;
        vectors[i].deadline = k;
    }
    bwi_job job = bwi_job_of(context, PHASE);
    bw_status status = bwi_state_vector_advance_pair(vectors, (uint64_t[]){k - k / 2, k / 2}, &job);
    if (status == BW_OK)
        status = meet(term, vectors, context);
    bwi_state_vector_clear(&vectors[1]);
    bwi_system_clear(&reversed);
    return status;
}

bw_status bwi_table_term(mpz_t term, const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                         bw_context *context)
{
    mpz_set_ui(term, 0);
    if (system->states == 0)
        return BW_OK;
    bwi_state_vector vectors[2];
    plan(&vectors[0], system, ceil((double)k / 2), modulus);
    bw_status status =
        bwi_admit(context, term_cost(forecast_of(&vectors[0]), context->threads), WORK);
    if (status == BW_OK)
        status = step_from_both_ends(term, vectors, k, context);
    if (modulus != NULL)
        mpz_mod(term, term, modulus);
    bwi_state_vector_clear(&vectors[0]);
    return status;
}

static bw_status stream_zeros(bwi_term_fn take, void *data, uint64_t count)
{
    mpz_t zero;
    mpz_init(zero);
    bw_status status = BW_OK;
    for (uint64_t i = 0; i < count && status == BW_OK; i++)
        status = take(data, zero);
    mpz_clear(zero);
    return status;
}

bw_status bwi_table_stream(bwi_term_fn take, void *data, const bwi_system *system,
                           bwi_progression indexes, mpz_srcptr modulus, bw_context *context)
{
    if (system->states == 0 || indexes.count == 0)
        return stream_zeros(take, data, indexes.count);
    bwi_state_vector vector;
    plan(&vector, system, bwi_progression_last(indexes), modulus);
    /* The second term too, or a huge stride would be a hang. */
    const bwi_progression opening = {indexes.first, indexes.stride, indexes.count > 1 ? 2 : 1};
    const forecast f =
        forecast_for(system, vector.stepper.profile, bwi_progression_last(opening), modulus);
    const bwi_cost cost = stream_cost(f, opening, context->threads);
    vector.admitted_bytes = cost.bytes;
    bw_status status = bwi_admit(context, cost, WORK);
    if (status == BW_OK)
        bwi_state_vector_start(&vector, 0, system->start);
    bwi_job job = bwi_job_of(context, PHASE);
    mpz_t term;
    mpz_init(term);
    for (uint64_t i = 0; i < indexes.count && status == BW_OK; i++) {
        /* A time past 2^64 never comes, but must not wrap round to one that has. */
        uint64_t until = indexes.first;
        if (i > 0 && __builtin_add_overflow(vector.time, indexes.stride, &until))
            until = UINT64_MAX;
        status = bwi_state_vector_advance(&vector, until, &job);
        if (status == BW_OK) {
            bwi_state_vector_term(term, &vector);
            status = take(data, term);
        }
    }
    mpz_clear(term);
    bwi_state_vector_clear(&vector);
    return status;
}

bw_status bwi_table_vector(fmpz *entries, const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                           bw_context *context)
{
    if (system->states == 0)
        return BW_OK;
    bwi_state_vector vector;
    plan(&vector, system, (double)k, modulus);
    bw_status status =
        bwi_admit(context, vector_cost(forecast_of(&vector), k, context->threads), WORK);
    if (status == BW_OK) {
        bwi_job job = bwi_job_of(context, PHASE);
        bwi_state_vector_start(&vector, 0, system->start);
        status = bwi_state_vector_advance(&vector, k, &job);
    }
    for (uint32_t state = 0; state < system->states; state++)
        fmpz_zero(entries + state);
    mpz_t value;
    mpz_init(value);
    for (uint32_t i = vector.window.low; i < vector.window.high && status == BW_OK; i++) {
        bwi_state_vector_get(value, &vector, i);
        if (modulus != NULL)
            mpz_mod(value, value, modulus);
        fmpz_set_mpz(entries + system->class_first[vector.class_index] + i, value);
    }
    mpz_clear(value);
    bwi_state_vector_clear(&vector);
    return status;
}
