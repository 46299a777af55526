/* How a power of a matrix is applied to a vector. With k = q period + r, B is the matrix of one
 * period on class r, and the vector is A^r start. The low bits of q each cost a squaring, and a
 * product with the vector if set. What is left of q counts products of the last square with the
 * vector, each n times cheaper than a squaring. The stretches of a piecewise system do the same,
 * and those of one matrix share its squares. */
#include "linear/matrix/matrix.h"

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
    bool needs_every_square;
    size_t last_stretch;

    /* They are made of the squares B, B^2, ..., B^(2^(levels - 1)). */
    size_t levels; /* 0 if every step is sparse */
    size_t slots;  /* how many are held: all of them, or for a single power the last two */
    bwi_cost cost; /* on one thread, with all the products and steps */

    /* While the plan is run. */
    size_t made;
    bwi_dense *held; /* the slots, and then room for a transpose */
    bool is_symmetric;
} powers;

struct bwi_matrix_plan {
    bwi_arithmetic in;
    const bwi_piecewise *piecewise; /* or NULL, for one matrix and `k` */
    mpz_srcptr k;
    uint32_t size; /* of the live class */
    uint32_t largest_class;
    double bits;    /* of the largest number */
    double seconds; /* on one thread */
    powers matrices[];
};

/* A guess, for the cost alone: an edge and its opposite cancel in this sum. */
static bool looks_symmetric(const bwi_system *system)
{
    uint64_t sum = 0;
    for (uint64_t i = 0; i < system->states; i++) {
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++) {
            const uint64_t j = system->sources[e];
            const uint64_t weight = system->weights == NULL ? 0 : system->edge_weights[e];
            sum += (i - j) * (i * j + 1) * (i ^ j) * (i + j) * (2 * weight + 1);
        }
    }
    return sum == 0;
}

/* Sets the facts that follow from the system, for powers of up to k < 2^k_bits steps. */
static void measure(powers *p, double k, double k_bits)
{
    const bwi_weights *weights = p->system->weights;
    const bool has_balls = weights != NULL && p->in->cells.kind == BWI_BALL_CELLS;
    p->looks_symmetric = !(has_balls && weights->has_fraction) && looks_symmetric(p->system);
    /* Where terms cancel, each product of balls loses bits, so they must be few. */
    p->needs_every_square = has_balls && weights->has_negative;
    p->bits = p->in->most_bits;
    p->is_slow = true;
    /* The residue of a weight may be as long as the modulus. */
    if (p->in->cells.kind == BWI_INTEGER_CELLS && (weights == NULL || isinf(p->bits))) {
        const double slow_bits = bwi_system_slow_bits(p->system, k_bits);
        p->bits = fmin(bwi_system_bits(p->system, k), slow_bits);
        p->is_slow = isfinite(slow_bits);
    }
}

static double size_of(const powers *p)
{
    return bwi_class_size(p->system, p->class_index);
}

/* The size of the entries of B to a fraction of the longest exponent. */
static double bits_at(const powers *p, double fraction)
{
    return p->is_slow ? p->bits : p->bits * fraction;
}

/* Of that power's product with a vector that has grown for `vector_fraction`. */
static double product_seconds(const powers *p, double fraction, double vector_fraction)
{
    return size_of(p) * bwi_dense_entry_seconds(p->in, size_of(p), bits_at(p, fraction),
                                                p->other_bits + bits_at(p, vector_fraction));
}

/* Its squaring, and for half of the exponents that reach it a product with the vector. */
static double level_seconds(const powers *p, double fraction)
{
    const double n = size_of(p);
    const double bits = bits_at(p, fraction);
    return (p->looks_symmetric ? n * (n + 1) / 2 : n * n) *
               bwi_dense_entry_seconds(p->in, n, bits, bits) +
           fmin(p->count, p->total / fraction) / 2 * product_seconds(p, fraction, fraction);
}

/* Of the products with that power, if it is the last square. */
static double finish_seconds(const powers *p, double fraction)
{
    const double half = bits_at(p, 0.5);
    return floor(p->total / fraction) * product_seconds(p, fraction, p->both_ends ? 0.25 : 0.5) +
           (p->both_ends ? bwi_dense_entry_seconds(p->in, size_of(p), half, half) : 0);
}

static double square_bytes(const powers *p, double fraction)
{
    return size_of(p) * size_of(p) * bwi_dense_entry_bytes(p->in, bits_at(p, fraction));
}

/* Each column of B is a period of sparse steps, and so at most is the vector. */
static bwi_cost building_cost(const powers *p)
{
    const bwi_system *system = p->system;
    const double bits = system->weights != NULL
                            ? bits_at(p, exp2(-p->log_longest))
                            : system->period * log2(2 + (double)bwi_system_longest_row(system));
    return (bwi_cost){(size_of(p) + 1) * system->period *
                          bwi_dense_step_seconds(p->in, system, bits / 2),
                      2 * bwi_system_largest_class(system) * bwi_dense_entry_bytes(p->in, bits)};
}

/* Tries each square as the last. */
static void plan_squares(powers *p)
{
    const bool keeps_all = p->count > 1;
    const double first = fmax(0, floor(p->log_longest) - GROWING_LEVELS);
    double fraction = exp2(first - p->log_longest);
    bwi_cost below = building_cost(p);
    if (first > 0)
        below = bwi_cost_sum(below, (bwi_cost){first * level_seconds(p, fraction),
                                               keeps_all ? first * square_bytes(p, fraction) : 0});
    p->cost = BWI_OUT_OF_REACH;
    for (size_t level = (size_t)first; fraction <= 1; level++) {
        /* With it go the one before, and a transpose that is small if it is never used. */
        const double bytes = (keeps_all ? 1 : 2) * square_bytes(p, fraction) +
                             square_bytes(p, p->looks_symmetric ? DBL_MIN : fraction);
        const bwi_cost cost = bwi_cost_sum(below, (bwi_cost){finish_seconds(p, fraction), bytes});
        if (cost.seconds < p->cost.seconds || p->needs_every_square) {
            p->levels = level + 1;
            p->cost = cost;
        }
        below.seconds += level_seconds(p, fraction);
        below.bytes += keeps_all ? square_bytes(p, fraction) : 0;
        fraction *= 2;
    }
    p->slots = keeps_all || p->levels < 2 ? p->levels : 2;
}

/* Adds three vectors of such numbers, and the scratch of GMP's products, which is several numbers.
 */
static bwi_cost with_vectors(bwi_cost cost, const bwi_matrix_plan *plan, double bits)
{
    const double bytes = (3.0 * plan->size + 12) * bwi_dense_entry_bytes(&plan->in, bits);
    const bool fits = fmin(plan->bits, plan->in.most_bits) <= BWI_MAX_BITS;
    return (bwi_cost){fits ? cost.seconds : INFINITY, BWI_MEMORY_MARGIN * (cost.bytes + bytes)};
}

static bwi_matrix_plan *plan_power(bwi_cost *cost, const bwi_system *system, const mpz_t k,
                                   bwi_arithmetic in, bool is_term, uint32_t threads)
{
    bwi_matrix_plan *plan = bwi_new(1, sizeof *plan + sizeof(powers));
    plan->in = in;
    plan->k = k;
    long k_bits = 0;
    const double mantissa = mpz_get_d_2exp(&k_bits, k);
    powers *p = plan->matrices;
    *p = (powers){.system = system,
                  .class_index = (uint32_t)mpz_fdiv_ui(k, system->period),
                  .in = &plan->in,
                  .count = 1,
                  .log_longest = fmax(0, log2(mantissa / system->period) + (double)k_bits),
                  .total = 1,
                  .both_ends = is_term};
    *cost = (bwi_cost){0, 0};
    if (system->states == 0 || size_of(p) == 0)
        return plan;
    measure(p, k_bits < DBL_MAX_EXP ? mpz_get_d(k) : INFINITY, (double)k_bits);
    plan_squares(p);
    plan->size = bwi_class_size(system, p->class_index);
    plan->largest_class = bwi_system_largest_class(system);
    plan->bits = p->bits;
    plan->seconds = p->cost.seconds;
    *cost = with_vectors(p->cost, plan, bits_at(p, is_term ? 0.6 : 1));
    if (system->weights != NULL)
        cost->bytes += (double)(system->weights->count + system->states) *
                       bwi_dense_entry_bytes(&in, bits_at(p, exp2(-p->log_longest)));
    cost->seconds /= fmin(bwi_useful_workers(threads, level_seconds(p, 1.0 / 16)), plan->size);
    return plan;
}

bwi_matrix_plan *bwi_matrix_plan_new(bwi_cost *cost, const bwi_system *system, const mpz_t k,
                                     mpz_srcptr modulus, bool is_term, uint32_t threads)
{
    return plan_power(cost, system, k, bwi_arithmetic_modulo(modulus), is_term, threads);
}

/* If nothing is negative, a sum's relative error is at most its terms' greatest, and a product's
 * about the sum of its factors'. An entry takes under 2^32 roundings. So by induction a power of s
 * steps is off by under s 2^32 units in the last place, however it was grouped. */
static bwi_arithmetic ball_arithmetic(slong precision, double step_bits)
{
    precision += (slong)ceil(step_bits) + 34;
    return (bwi_arithmetic){{.kind = BWI_BALL_CELLS, .precision = precision},
                            .most_bits = (double)precision};
}

/* A sum of n terms with random signs is about sqrt(n) times smaller than that of their sizes, and
 * each squaring loses that much more. This is only a guess: the ball shows what was really lost. */
bwi_matrix_plan *bwi_matrix_plan_ball(bwi_cost *cost, const bwi_system *system, const mpz_t k,
                                      slong precision, bool is_term, uint32_t threads)
{
    const bool cancels = system->weights != NULL && system->weights->has_negative;
    const double lost = cancels ? 2 + log2(system->states + 1.0) / 2 : 1;
    const bwi_arithmetic in = ball_arithmetic(precision, lost * (double)mpz_sizeinbase(k, 2));
    return plan_power(cost, system, k, in, is_term, threads);
}

static bwi_arithmetic piecewise_arithmetic(const bwi_piecewise *piecewise, mpz_srcptr modulus,
                                           slong precision)
{
    if (precision == 0)
        return bwi_arithmetic_modulo(modulus);
    double steps = 2;
    for (size_t s = 0; s < piecewise->stretch_count; s++)
        steps += (double)piecewise->stretches[s].steps;
    return ball_arithmetic(precision, log2(steps));
}

static void plan_stretches(bwi_matrix_plan *plan, size_t matrix, bwi_matrix_use use)
{
    const double longest = fmax(1, use.longest);
    powers *p = &plan->matrices[matrix];
    *p = (powers){.system = &plan->piecewise->matrices[matrix],
                  .in = &plan->in,
                  .count = use.count,
                  .log_longest = log2(longest),
                  .total = use.steps / longest,
                  .last_stretch = use.last};
    measure(p, longest, p->log_longest + 1);
    p->other_bits = fmax(0, plan->bits - p->bits) / 2;
    plan_squares(p);
    const double sparse = use.steps * bwi_dense_step_seconds(p->in, p->system, plan->bits);
    if (sparse <= p->cost.seconds) {
        p->levels = 0;
        p->cost = (bwi_cost){sparse, 0};
    }
}

/* A matrix's squares are held from its first stretch to its last. */
bwi_matrix_plan *bwi_matrix_plan_piecewise(bwi_cost *cost, const bwi_piecewise *piecewise,
                                           mpz_srcptr modulus, slong precision)
{
    const size_t bytes = sizeof(bwi_matrix_plan) + piecewise->matrix_count * sizeof(powers);
    bwi_matrix_plan *plan = bwi_new(1, bytes);
    plan->in = piecewise_arithmetic(piecewise, modulus, precision);
    plan->piecewise = piecewise;
    plan->size = plan->largest_class = piecewise->states;
    const bool grows = plan->in.cells.kind == BWI_INTEGER_CELLS;
    plan->bits = grows ? bwi_piecewise_bits(piecewise) : plan->in.most_bits;
    BWI_FREED bwi_matrix_use *uses = bwi_piecewise_uses(piecewise);
    bwi_cost all = {0, 0};
    double held = (double)(bytes + piecewise->matrix_count * sizeof *uses);
    for (size_t s = 0; s < piecewise->stretch_count && plan->size > 0; s++) {
        const size_t m = piecewise->stretches[s].matrix;
        const powers *p = &plan->matrices[m];
        if (p->system == NULL) {
            plan_stretches(plan, m, uses[m]);
            held += p->cost.bytes;
            all = bwi_cost_then(all, (bwi_cost){p->cost.seconds, held});
        }
        if (s == p->last_stretch)
            held -= p->cost.bytes;
    }
    plan->seconds = all.seconds;
    *cost = with_vectors(all, plan, plan->bits);
    return plan;
}

/* ---- The products. After a failure they make nothing more. ---- */

typedef struct {
    bwi_dense vector, ends, spare;
    bwi_dense wide[2]; /* with room for any class */
    bwi_cell_array weights;
    bwi_dense_work work;
} evaluation;

static bool goes_on(const evaluation *run)
{
    return run->work.job.status == BW_OK;
}

/* Sparse steps from a class, on numbers of about so many bits. */
static void step(evaluation *run, bwi_dense *vector, bwi_dense *spare, const bwi_system *system,
                 uint32_t from, bwi_u128 steps, double bits)
{
    const double seconds = bwi_dense_step_seconds(vector->in, system, bits);
    for (; steps > 0 && goes_on(run); steps--, from = bwi_class_after(system, from)) {
        bwi_dense_step(spare, vector, system, run->weights.items, from);
        BWI_SWAP(bwi_dense, *vector, *spare);
        bwi_dense_work_advance(&run->work, seconds);
    }
}

/* Sets a row to what the first wide vector, on a class, becomes in so many steps. */
static void step_into_row(evaluation *run, bwi_dense *matrix, size_t row, const bwi_system *system,
                          uint32_t from, uint32_t steps)
{
    step(run, &run->wide[0], &run->wide[1], system, from, steps, FLINT_BITS);
    bwi_dense_set_row(matrix, row, &run->wide[0]);
}

/* Makes B from its columns. */
static void build(evaluation *run, powers *p)
{
    const size_t size = run->vector.columns;
    p->held = bwi_new(p->slots + 1, sizeof *p->held);
    for (size_t slot = 0; slot <= p->slots; slot++)
        p->held[slot] = bwi_dense_new(size, size, p->in);
    bwi_dense *columns = &p->held[p->slots];
    BWI_FREED uint32_t *unit = bwi_new(size, sizeof *unit);
    for (size_t column = 0; column < size && goes_on(run); column++) {
        unit[column] = 1;
        bwi_dense_set_weights(&run->wide[0], unit, size);
        step_into_row(run, columns, column, p->system, p->class_index, p->system->period);
        unit[column] = 0;
    }
    bwi_dense_transpose(&p->held[0], columns);
    p->is_symmetric = bwi_dense_equal(&p->held[0], columns);
    p->made = 1;
}

static void drop_squares(powers *p)
{
    for (size_t slot = 0; p->made > 0 && slot <= p->slots; slot++)
        bwi_dense_clear(&p->held[slot]);
    bwi_free(p->held);
    p->held = NULL;
    p->made = 0;
}

/* Every power of a symmetric matrix is symmetric. */
static const bwi_dense *transpose_of(powers *p, const bwi_dense *square)
{
    if (p->is_symmetric)
        return square;
    bwi_dense_transpose(&p->held[p->slots], square);
    return &p->held[p->slots];
}

static const bwi_dense *square_at(evaluation *run, powers *p, size_t level)
{
    if (p->made == 0)
        build(run, p);
    for (; p->made <= level && goes_on(run); p->made++) {
        const bwi_dense *last = &p->held[(p->made - 1) % p->slots];
        bwi_dense_multiply(&p->held[p->made % p->slots], last, transpose_of(p, last),
                           p->is_symmetric, &run->work);
    }
    return &p->held[level < p->slots ? level : level % p->slots];
}

static void apply(evaluation *run, bwi_dense *vector, const bwi_dense *matrix, uint64_t times)
{
    for (; times > 0 && goes_on(run); times--) {
        bwi_dense_multiply(&run->spare, vector, matrix, false, &run->work);
        BWI_SWAP(bwi_dense, *vector, run->spare);
    }
}

/* Applies B^q. With `both_ends`, half of the last square's products go to the end weights, so that
 * numbers reach half their size. */
static void apply_power(evaluation *run, powers *p, const mpz_t q)
{
    const size_t last = p->levels - 1;
    for (size_t bit = mpz_scan1(q, 0); bit < last; bit = mpz_scan1(q, bit + 1))
        apply(run, &run->vector, square_at(run, p, bit), 1);
    uint64_t products = 0;
    for (size_t bit = mpz_sizeinbase(q, 2); bit-- > last;)
        products = 2 * products + (uint64_t)mpz_tstbit(q, bit);
    if (products == 0)
        return;
    const bwi_dense *square = square_at(run, p, last);
    const uint64_t backward = p->both_ends ? products - products / 2 : 0;
    apply(run, &run->vector, square, products - backward);
    if (backward > 0)
        apply(run, &run->ends, transpose_of(p, square), backward);
}

static void apply_one_matrix(evaluation *run, powers *p, const mpz_t k)
{
    const bwi_system *system = p->system;
    bwi_dense_set_weights(&run->ends, system->end + system->class_first[p->class_index],
                          run->ends.columns);
    const bwi_cells cells = p->in->cells;
    if (system->weights != NULL)
        run->weights =
            bwi_cells_of_fractions(cells, system->weights->values, system->weights->count);
    BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array start = bwi_system_start_cells(system, cells);
    for (uint32_t i = 0; i < bwi_class_size(system, 0); i++)
        bwi_cell_set(cells, bwi_dense_at(&run->wide[0], i), bwi_cell_at(cells, start.items, i));
    step_into_row(run, &run->vector, 0, system, 0, p->class_index);
    BWI_TEMPORARY(mpz, q);
    mpz_fdiv_q_ui(q, k, system->period);
    apply_power(run, p, q);
    drop_squares(p);
}

/* A short stretch takes sparse steps even if its matrix has squares. */
static void apply_stretch(evaluation *run, powers *p, bwi_u128 steps, double bits)
{
    const double n = size_of(p);
    const double entry_bits = isinf(p->in->most_bits) ? FLINT_BITS : bits;
    mpz_t view;
    if (p->levels == 0 || (double)steps * bwi_dense_step_seconds(p->in, p->system, bits) <=
                              n * bwi_dense_entry_seconds(p->in, n, bits, entry_bits))
        step(run, &run->vector, &run->spare, p->system, 0, steps, bits);
    else
        apply_power(run, p, mpz_roinit_n(view, (ulong[]){(ulong)steps, (ulong)(steps >> 64)}, 2));
}

static void apply_stretches(evaluation *run, bwi_matrix_plan *plan)
{
    const bwi_piecewise *piecewise = plan->piecewise;
    bwi_dense_set_weights(&run->ends, piecewise->end, plan->size);
    bwi_dense_set_weights(&run->vector, piecewise->start, plan->size);
    const bwi_weights *weights = piecewise->matrices[0].weights;
    if (weights != NULL)
        run->weights = bwi_cells_of_fractions(plan->in.cells, weights->values, weights->count);
    for (size_t s = 0; s < piecewise->stretch_count; s++) {
        powers *p = &plan->matrices[piecewise->stretches[s].matrix];
        if (goes_on(run))
            apply_stretch(run, p, piecewise->stretches[s].steps, plan->bits);
        if (s == p->last_stretch)
            drop_squares(p);
    }
}

/* Sets a fresh vector, of at least one entry. A term is its first. */
static bw_status evaluate(bwi_dense *vector, bwi_matrix_plan *plan, bw_context *context)
{
    if (plan->size == 0) {
        *vector = bwi_dense_new(1, 1, &plan->in);
        return BW_OK;
    }
    evaluation run = {
        .vector = bwi_dense_new(1, plan->size, &plan->in),
        .ends = bwi_dense_new(1, plan->size, &plan->in),
        .spare = bwi_dense_new(1, plan->size, &plan->in),
        .wide = {bwi_dense_new(1, plan->largest_class, &plan->in),
                 bwi_dense_new(1, plan->largest_class, &plan->in)},
        .work = {bwi_job_of(context, "raising the matrix to a power"), plan->seconds}};
    if (plan->piecewise != NULL)
        apply_stretches(&run, plan);
    else
        apply_one_matrix(&run, plan->matrices, plan->k);
    if (plan->piecewise != NULL || plan->matrices[0].both_ends)
        apply(&run, &run.vector, &run.ends, 1);
    bwi_cell_array_clear(&run.weights);
    bwi_dense_clear(&run.ends);
    bwi_dense_clear(&run.spare);
    bwi_dense_clear(&run.wide[0]);
    bwi_dense_clear(&run.wide[1]);
    *vector = run.vector;
    return run.work.job.status;
}

bw_status bwi_matrix_term(mpz_t term, bwi_matrix_plan *plan, bw_context *context)
{
    BWI_SCOPED(bwi_dense_clear) bwi_dense vector = {0};
    BWI_TRY(evaluate(&vector, plan, context));
    bwi_cell_get_mpz(plan->in.cells, term, vector.entries.items);
    return BW_OK;
}

bw_status bwi_matrix_ball(arb_t ball, bwi_matrix_plan *plan, bw_context *context)
{
    BWI_SCOPED(bwi_dense_clear) bwi_dense vector = {0};
    BWI_TRY(evaluate(&vector, plan, context));
    arb_swap(ball, vector.entries.items);
    return BW_OK;
}

bw_status bwi_matrix_balls(arb_ptr balls, bwi_matrix_plan *plan, bw_context *context)
{
    BWI_SCOPED(bwi_dense_clear) bwi_dense vector = {0};
    BWI_TRY(evaluate(&vector, plan, context));
    const powers *p = plan->matrices;
    _arb_vec_set(balls + p->system->class_first[p->class_index], vector.entries.items, plan->size);
    return BW_OK;
}

bw_status bwi_matrix_vector(fmpz *entries, bwi_matrix_plan *plan, bw_context *context)
{
    BWI_SCOPED(bwi_dense_clear) bwi_dense vector = {0};
    BWI_TRY(evaluate(&vector, plan, context));
    const powers *p = plan->matrices;
    _fmpz_vec_zero(entries, p->system->states);
    BWI_TEMPORARY(mpz, value);
    for (size_t i = 0; i < plan->size; i++) {
        bwi_cell_get_mpz(plan->in.cells, value, bwi_dense_at(&vector, i));
        fmpz_set_mpz(entries + p->system->class_first[p->class_index] + i, value);
    }
    return BW_OK;
}
