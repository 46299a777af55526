/* How a power of a matrix is applied to a vector. With k = q period + r, B is the matrix of one
 * period on class r, and the vector is A^r start. The low bits of q each cost a squaring, and a
 * product with the vector if set. What is left of q counts products of the last square with the
 * vector, each n times cheaper than a squaring. The stretches of a piecewise system do the same,
 * and those of one matrix share its squares. */
#include "linear/matrix/matrix.h"

#include <float.h>

#include "base/memory.h"
#include "linear/matrix/dense.h"
#include "linear/tuning.h"

/* ---- The plan ---- */

/* Squarings further than this from the longest power are always made, and taken to cost the same.
 * So what is left of an exponent fits a word. */
enum { GROWING_LEVELS = 40 };

/* The powers that are wanted of one matrix B. */
typedef struct {
    const bwi_system *system;
    uint32_t class_index;
    const bwi_arithmetic *in;
    double count;
    double log_longest, total; /* of their exponents; the sum is in units of the longest */
    double bits;               /* of the longest, if it were exact */
    double other_bits;         /* that the vector has from all other powers, on average */
    bool is_slow;              /* so that smaller powers are nearly as large */
    bool looks_symmetric, both_ends;
} problem;

/* The squares B, B^2, ..., B^(2^(levels - 1)). */
typedef struct {
    const bwi_system *system;
    uint32_t class_index;
    size_t levels; /* 0 if every step is sparse */
    size_t slots;  /* how many are held: all of them, or for a single power the last two */
    bwi_cost cost; /* on one thread, with all the products and steps */

    size_t made;
    bwi_dense *held;
    bwi_dense transposed;
    bool is_symmetric;
} squares;

/* A guess, for the cost alone: an edge and its opposite cancel in this sum. */
static bool looks_symmetric(const bwi_system *system)
{
    uint64_t sum = 0;
    for (uint64_t i = 0; i < system->states; i++) {
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++) {
            const uint64_t j = system->sources[e];
            sum += (i - j) * (i * j + 1) * (i ^ j) * (i + j);
        }
    }
    return sum == 0;
}

/* Sets the facts that follow from the system, for powers of up to k < 2^k_bits steps. */
static void measure(problem *p, double k, double k_bits)
{
    p->looks_symmetric = looks_symmetric(p->system);
    p->bits = p->in->most_bits;
    p->is_slow = true;
    if (p->in->kind == BWI_INTEGER_ENTRIES) {
        const double slow_bits = bwi_system_slow_bits(p->system, k_bits);
        p->bits = fmin(bwi_system_bits(p->system, k), slow_bits);
        p->is_slow = isfinite(slow_bits);
    }
}

static double size_of(const problem *p)
{
    return bwi_class_size(p->system, p->class_index);
}

/* The size of the entries of B to a fraction of the longest exponent. */
static double bits_at(const problem *p, double fraction)
{
    return p->is_slow ? p->bits : p->bits * fraction;
}

/* Of that power's product with a vector that has grown for `vector_fraction`. */
static double product_seconds(const problem *p, double fraction, double vector_fraction)
{
    return size_of(p) * bwi_dense_entry_seconds(p->in, size_of(p), bits_at(p, fraction),
                                                p->other_bits + bits_at(p, vector_fraction));
}

/* Its squaring, and for half of the exponents that reach it a product with the vector. */
static double level_seconds(const problem *p, double fraction)
{
    const double n = size_of(p);
    const double bits = bits_at(p, fraction);
    return (p->looks_symmetric ? n * (n + 1) / 2 : n * n) *
               bwi_dense_entry_seconds(p->in, n, bits, bits) +
           fmin(p->count, p->total / fraction) / 2 * product_seconds(p, fraction, fraction);
}

/* Of the products with that power, if it is the last square. */
static double finish_seconds(const problem *p, double fraction)
{
    const double half = bits_at(p, 0.5);
    return floor(p->total / fraction) * product_seconds(p, fraction, p->both_ends ? 0.25 : 0.5) +
           (p->both_ends ? bwi_dense_entry_seconds(p->in, size_of(p), half, half) : 0);
}

static double square_bytes(const problem *p, double fraction)
{
    return size_of(p) * size_of(p) * bwi_dense_entry_bytes(p->in, bits_at(p, fraction));
}

/* Each column of B is a period of sparse steps, and so at most is the vector. */
static bwi_cost building_cost(const problem *p)
{
    const bwi_system *system = p->system;
    const double bits = system->period * log2(2 + (double)bwi_system_longest_row(system));
    return (bwi_cost){(size_of(p) + 1) * system->period *
                          bwi_dense_step_seconds(p->in, system, bits / 2),
                      2 * bwi_system_largest_class(system) * bwi_dense_entry_bytes(p->in, bits)};
}

/* Tries each square as the last. */
static squares plan_squares(const problem *p)
{
    const bool keeps_all = p->count > 1;
    const double first = fmax(0, floor(p->log_longest) - GROWING_LEVELS);
    double fraction = exp2(first - p->log_longest);
    bwi_cost below = building_cost(p);
    if (first > 0)
        below = bwi_cost_sum(below, (bwi_cost){first * level_seconds(p, fraction),
                                               keeps_all ? first * square_bytes(p, fraction) : 0});
    squares best = {.system = p->system, .class_index = p->class_index, .cost = BWI_OUT_OF_REACH};
    for (size_t level = (size_t)first; fraction <= 1; level++) {
        /* Besides it there are the one before, and a transpose that is small if it is never used.
         */
        const double bytes = (keeps_all ? 1 : 2) * square_bytes(p, fraction) +
                             square_bytes(p, p->looks_symmetric ? DBL_MIN : fraction);
        const bwi_cost cost = bwi_cost_sum(below, (bwi_cost){finish_seconds(p, fraction), bytes});
        if (cost.seconds < best.cost.seconds) {
            best.levels = level + 1;
            best.cost = cost;
        }
        below.seconds += level_seconds(p, fraction);
        below.bytes += keeps_all ? square_bytes(p, fraction) : 0;
        fraction *= 2;
    }
    best.slots = keeps_all || best.levels < 2 ? best.levels : 2;
    return best;
}

/* Adds three vectors of n numbers, and the scratch of GMP's products, which is several numbers. */
static bwi_cost with_vectors(bwi_cost cost, const bwi_arithmetic *in, double n, double bits)
{
    if (fmin(bits, in->most_bits) > BWI_MAX_BITS)
        cost.seconds = INFINITY;
    return (bwi_cost){cost.seconds,
                      BWI_MEMORY_MARGIN *
                          (cost.bytes + (3 * n + 12) * bwi_dense_entry_bytes(in, bits))};
}

/* ---- The products. After a failure they make nothing more. ---- */

typedef struct {
    const bwi_arithmetic *in;
    bwi_dense vector, ends, spare;
    bwi_dense wide[2]; /* with room for any class */
    bwi_dense_work work;
} evaluation;

static evaluation evaluation_new(const bwi_arithmetic *in, const uint32_t *ends, size_t size,
                                 size_t room, double seconds, bw_context *context)
{
    evaluation run = {.in = in,
                      .vector = bwi_dense_new(1, size, in),
                      .ends = bwi_dense_new(1, size, in),
                      .spare = bwi_dense_new(1, size, in),
                      .wide = {bwi_dense_new(1, room, in), bwi_dense_new(1, room, in)},
                      .work = {bwi_job_of(context, "raising the matrix to a power"), seconds}};
    bwi_dense_set_weights(&run.ends, ends, size);
    return run;
}

static bool goes_on(const evaluation *run)
{
    return run->work.job.status == BW_OK;
}

static bw_status evaluation_clear(evaluation *run)
{
    bwi_dense_clear(&run->vector);
    bwi_dense_clear(&run->ends);
    bwi_dense_clear(&run->spare);
    bwi_dense_clear(&run->wide[0]);
    bwi_dense_clear(&run->wide[1]);
    return run->work.job.status;
}

/* Sparse steps from a class, on numbers of about so many bits. */
static void step(evaluation *run, bwi_dense *vector, bwi_dense *spare, const bwi_system *system,
                 uint32_t from, bwi_u128 steps, double bits)
{
    const double seconds = bwi_dense_step_seconds(run->in, system, bits);
    for (; steps > 0 && goes_on(run); steps--, from = bwi_class_after(system, from)) {
        bwi_dense_step(spare, vector, system, from);
        bwi_dense_swap(vector, spare);
        bwi_dense_work_advance(&run->work, seconds);
    }
}

/* Sets a row to what the weights of a class become in so many steps. */
static void step_into_row(evaluation *run, bwi_dense *matrix, size_t row, const bwi_system *system,
                          uint32_t from, const uint32_t *weights, uint32_t steps)
{
    bwi_dense_set_weights(&run->wide[0], weights, bwi_class_size(system, from));
    step(run, &run->wide[0], &run->wide[1], system, from, steps, FLINT_BITS);
    bwi_dense_set_row(matrix, row, &run->wide[0]);
}

/* Makes B from its columns. */
static void build(evaluation *run, squares *s)
{
    const size_t size = run->vector.columns;
    s->held = bwi_new(s->slots, sizeof *s->held);
    for (size_t slot = 0; slot < s->slots; slot++)
        s->held[slot] = bwi_dense_new(size, size, run->in);
    s->transposed = bwi_dense_new(size, size, run->in);
    uint32_t *unit = bwi_new(size, sizeof *unit);
    for (size_t column = 0; column < size && goes_on(run); column++) {
        unit[column] = 1;
        step_into_row(run, &s->transposed, column, s->system, s->class_index, unit,
                      s->system->period);
        unit[column] = 0;
    }
    bwi_free(unit);
    s->is_symmetric = bwi_dense_transpose(&s->held[0], &s->transposed);
    s->made = 1;
}

static void squares_clear(squares *s)
{
    for (size_t slot = 0; s->held != NULL && slot < s->slots; slot++)
        bwi_dense_clear(&s->held[slot]);
    bwi_dense_clear(&s->transposed);
    bwi_free(s->held);
}

/* Every power of a symmetric matrix is symmetric. */
static const bwi_dense *transpose_of(squares *s, const bwi_dense *square)
{
    return s->is_symmetric || bwi_dense_transpose(&s->transposed, square) ? square : &s->transposed;
}

static const bwi_dense *square_at(evaluation *run, squares *s, size_t level)
{
    if (s->made == 0)
        build(run, s);
    for (; s->made <= level && goes_on(run); s->made++) {
        const bwi_dense *last = &s->held[(s->made - 1) % s->slots];
        bwi_dense_multiply(&s->held[s->made % s->slots], last, transpose_of(s, last),
                           s->is_symmetric, &run->work);
    }
    return &s->held[level < s->slots ? level : level % s->slots];
}

static void apply(evaluation *run, bwi_dense *vector, const bwi_dense *matrix, uint64_t times)
{
    for (; times > 0 && goes_on(run); times--) {
        bwi_dense_multiply(&run->spare, vector, matrix, false, &run->work);
        bwi_dense_swap(vector, &run->spare);
    }
}

/* Applies B^q. With `both_ends`, half of the last square's products go to the end weights, so that
 * numbers reach half their size. */
static void apply_power(evaluation *run, squares *s, const mpz_t q, bool both_ends)
{
    const size_t last = s->levels - 1;
    for (size_t bit = mpz_scan1(q, 0); bit < last; bit = mpz_scan1(q, bit + 1))
        apply(run, &run->vector, square_at(run, s, bit), 1);
    uint64_t products = 0;
    for (size_t bit = mpz_sizeinbase(q, 2); bit-- > last;)
        products = 2 * products + (uint64_t)mpz_tstbit(q, bit);
    if (products == 0)
        return;
    const bwi_dense *square = square_at(run, s, last);
    const uint64_t backward = both_ends ? products - products / 2 : 0;
    apply(run, &run->vector, square, products - backward);
    if (backward > 0)
        apply(run, &run->ends, transpose_of(s, square), backward);
}

/* ---- One matrix ---- */

static uint32_t class_at(const bwi_system *system, const mpz_t k)
{
    return (uint32_t)mpz_fdiv_ui(k, system->period);
}

static bool is_empty_at(const bwi_system *system, const mpz_t k)
{
    return system->states == 0 || bwi_class_size(system, class_at(system, k)) == 0;
}

/* In *cost, that of the whole on so many threads. */
static squares plan_power(bwi_cost *cost, const bwi_system *system, const mpz_t k,
                          const bwi_arithmetic *in, bool both_ends, uint32_t threads)
{
    long k_bits = 0;
    const double mantissa = mpz_get_d_2exp(&k_bits, k);
    problem p = {.system = system,
                 .class_index = class_at(system, k),
                 .in = in,
                 .count = 1,
                 .log_longest = fmax(0, log2(mantissa / system->period) + (double)k_bits),
                 .total = 1,
                 .both_ends = both_ends};
    measure(&p, k_bits < DBL_MAX_EXP ? mpz_get_d(k) : INFINITY, (double)k_bits);
    const squares plan = plan_squares(&p);
    *cost = with_vectors(plan.cost, in, size_of(&p), bits_at(&p, both_ends ? 0.6 : 1));
    cost->seconds /= fmin(bwi_useful_workers(threads, level_seconds(&p, 1.0 / 16)), size_of(&p));
    if (fmin(p.bits, in->most_bits) > BWI_MAX_BITS)
        cost->seconds = INFINITY;
    return plan;
}

bwi_cost bwi_matrix_cost(const bwi_system *system, const mpz_t k, mpz_srcptr modulus, bool is_term,
                         uint32_t threads)
{
    const bwi_arithmetic in = bwi_arithmetic_modulo(modulus);
    bwi_cost cost = {0, 0};
    if (!is_empty_at(system, k))
        plan_power(&cost, system, k, &in, is_term, threads);
    return cost;
}

/* Sets `term` if there is one, and else the live class of `vector`. */
static bw_status raise_matrix(mpz_ptr term, fmpz *vector, const bwi_system *system, const mpz_t k,
                              mpz_srcptr modulus, bw_context *context)
{
    if (is_empty_at(system, k))
        return BW_OK;
    const bwi_arithmetic in = bwi_arithmetic_modulo(modulus);
    bwi_cost cost;
    squares s = plan_power(&cost, system, k, &in, term != NULL, context->threads);
    BWI_TRY(bwi_admit(context, cost, "the matrix power"));
    const uint32_t first = system->class_first[s.class_index];
    const uint32_t size = bwi_class_size(system, s.class_index);
    evaluation run = evaluation_new(&in, system->end + first, size,
                                    bwi_system_largest_class(system), s.cost.seconds, context);
    step_into_row(&run, &run.vector, 0, system, 0, system->start, s.class_index);
    mpz_t number;
    mpz_init(number);
    mpz_fdiv_q_ui(number, k, system->period);
    apply_power(&run, &s, number, term != NULL);
    squares_clear(&s);
    if (term != NULL) {
        apply(&run, &run.vector, &run.ends, 1);
        bwi_dense_get(term, &run.vector, 0);
    }
    for (size_t i = 0; term == NULL && i < size; i++) {
        bwi_dense_get(number, &run.vector, i);
        fmpz_set_mpz(vector + first + i, number);
    }
    mpz_clear(number);
    return evaluation_clear(&run);
}

bw_status bwi_matrix_term(mpz_t term, const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                          bw_context *context)
{
    mpz_set_ui(term, 0);
    return raise_matrix(term, NULL, system, k, modulus, context);
}

bw_status bwi_matrix_vector(fmpz *vector, const bwi_system *system, const mpz_t k,
                            mpz_srcptr modulus, bw_context *context)
{
    for (uint32_t state = 0; state < system->states; state++)
        fmpz_zero(vector + state);
    return raise_matrix(NULL, vector, system, k, modulus, context);
}

/* ---- A matrix for each stretch ---- */

/* Nothing is negative, so a sum's relative error is at most its terms' greatest, and a product's
 * about the sum of its factors'. An entry takes under 2^32 roundings. So by induction a power of s
 * steps is off by under s 2^32 units in the last place, however it was grouped. */
static bwi_arithmetic piecewise_arithmetic(const bwi_piecewise *piecewise, mpz_srcptr modulus,
                                           slong precision)
{
    if (precision == 0)
        return bwi_arithmetic_modulo(modulus);
    double steps = 2;
    for (size_t s = 0; s < piecewise->stretch_count; s++)
        steps += (double)piecewise->stretches[s].steps;
    return (bwi_arithmetic){.kind = BWI_BALL_ENTRIES,
                            .most_bits = (double)precision + ceil(log2(steps)) + 34};
}

typedef struct {
    bwi_matrix_use *uses;
    squares *matrices; /* each is held from its first stretch to its last */
    double bits;       /* of the largest number */
    bwi_cost cost;
} piecewise_plan;

static squares plan_stretches(const bwi_system *matrix, bwi_matrix_use use,
                              const bwi_arithmetic *in, double bits)
{
    const double longest = fmax(1, use.longest);
    problem p = {.system = matrix,
                 .in = in,
                 .count = use.count,
                 .log_longest = log2(longest),
                 .total = use.steps / longest};
    measure(&p, longest, p.log_longest + 1);
    p.other_bits = fmax(0, bits - p.bits) / 2;
    const squares dense = plan_squares(&p);
    const double sparse = use.steps * bwi_dense_step_seconds(in, matrix, bits);
    return dense.cost.seconds < sparse ? dense : (squares){.system = matrix, .cost = {sparse, 0}};
}

/* The caller frees its arrays. */
static piecewise_plan plan_piecewise(const bwi_piecewise *piecewise, const bwi_arithmetic *in)
{
    piecewise_plan plan = {.uses = bwi_piecewise_uses(piecewise),
                           .matrices = bwi_new(piecewise->matrix_count, sizeof(squares)),
                           .bits = in->kind == BWI_INTEGER_ENTRIES ? bwi_piecewise_bits(piecewise)
                                                                   : in->most_bits};
    double held = (double)(piecewise->matrix_count * (sizeof(squares) + sizeof(bwi_matrix_use)));
    for (size_t s = 0; s < piecewise->stretch_count && piecewise->states > 0; s++) {
        const size_t m = piecewise->stretches[s].matrix;
        squares *own = &plan.matrices[m];
        if (own->system == NULL) {
            *own = plan_stretches(&piecewise->matrices[m], plan.uses[m], in, plan.bits);
            held += own->cost.bytes;
            plan.cost = bwi_cost_then(plan.cost, (bwi_cost){own->cost.seconds, held});
        }
        if (s == plan.uses[m].last)
            held -= own->cost.bytes;
    }
    plan.cost = with_vectors(plan.cost, in, piecewise->states, plan.bits);
    return plan;
}

bwi_cost bwi_piecewise_cost(const bwi_piecewise *piecewise, mpz_srcptr modulus, slong precision)
{
    const bwi_arithmetic in = piecewise_arithmetic(piecewise, modulus, precision);
    const piecewise_plan plan = plan_piecewise(piecewise, &in);
    bwi_free(plan.uses);
    bwi_free(plan.matrices);
    return plan.cost;
}

/* A short stretch takes sparse steps even if its matrix has squares. */
static void take_stretch(evaluation *run, squares *s, bwi_u128 steps, double bits)
{
    const double n = s->system->states;
    const double entry_bits = isinf(run->in->most_bits) ? FLINT_BITS : bits;
    mpz_t view;
    if (s->levels == 0 || (double)steps * bwi_dense_step_seconds(run->in, s->system, bits) <=
                              n * bwi_dense_entry_seconds(run->in, n, bits, entry_bits))
        step(run, &run->vector, &run->spare, s->system, 0, steps, bits);
    else
        apply_power(run, s, mpz_roinit_n(view, (ulong[]){(ulong)steps, (ulong)(steps >> 64)}, 2),
                    false);
}

/* For a system that has states. The value is the first entry of the vector. */
static evaluation evaluate(const bwi_piecewise *piecewise, const bwi_arithmetic *in,
                           bw_context *context)
{
    const piecewise_plan plan = plan_piecewise(piecewise, in);
    evaluation run = evaluation_new(in, piecewise->end, piecewise->states, piecewise->states,
                                    plan.cost.seconds, context);
    bwi_dense_set_weights(&run.vector, piecewise->start, piecewise->states);
    for (size_t s = 0; s < piecewise->stretch_count; s++) {
        const bwi_stretch stretch = piecewise->stretches[s];
        if (goes_on(&run))
            take_stretch(&run, &plan.matrices[stretch.matrix], stretch.steps, plan.bits);
        if (s == plan.uses[stretch.matrix].last)
            squares_clear(&plan.matrices[stretch.matrix]);
    }
    apply(&run, &run.vector, &run.ends, 1);
    bwi_free(plan.uses);
    bwi_free(plan.matrices);
    return run;
}

bw_status bwi_piecewise_term(mpz_t term, const bwi_piecewise *piecewise, mpz_srcptr modulus,
                             bw_context *context)
{
    mpz_set_ui(term, 0);
    if (piecewise->states == 0)
        return BW_OK;
    const bwi_arithmetic in = bwi_arithmetic_modulo(modulus);
    evaluation run = evaluate(piecewise, &in, context);
    bwi_dense_get(term, &run.vector, 0);
    return evaluation_clear(&run);
}

bw_status bwi_piecewise_ball(arb_t ball, const bwi_piecewise *piecewise, slong precision,
                             bw_context *context)
{
    arb_zero(ball);
    if (piecewise->states == 0)
        return BW_OK;
    const bwi_arithmetic in = piecewise_arithmetic(piecewise, NULL, precision);
    evaluation run = evaluate(piecewise, &in, context);
    arb_swap(ball, run.vector.balls);
    return evaluation_clear(&run);
}
