#include "linear/piecewise.h"

#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>
#include <flint/nmod_mat.h>
#include <flint/ulong_extras.h>

#include "base/job.h"
#include "base/memory.h"

#if __FLINT_RELEASE >= 30000
#include <flint/arb_mat.h>
#else
#include <arb_mat.h>
#endif

/* FLINT's product of long integers holds about this many copies of its result. */
enum { PRODUCT_COPIES = 4 };

void bwi_piecewise_clear(bwi_piecewise *piecewise)
{
    for (size_t m = 0; m < piecewise->matrix_count; m++)
        bwi_system_clear(&piecewise->matrices[m]);
    bwi_free(piecewise->matrices);
    bwi_free(piecewise->stretches);
    bwi_free(piecewise->start);
    bwi_free(piecewise->end);
    *piecewise = (bwi_piecewise){0};
}

bwi_matrix_use *bwi_piecewise_uses(const bwi_piecewise *piecewise)
{
    bwi_matrix_use *uses = bwi_new(piecewise->matrix_count, sizeof *uses);
    for (size_t s = 0; s < piecewise->stretch_count; s++) {
        const double steps = (double)piecewise->stretches[s].steps;
        bwi_matrix_use *use = &uses[piecewise->stretches[s].matrix];
        *use = (bwi_matrix_use){use->count + 1, use->steps + steps, fmax(use->longest, steps), s};
    }
    return uses;
}

double bwi_piecewise_bits(const bwi_piecewise *piecewise)
{
    bwi_matrix_use *uses = bwi_piecewise_uses(piecewise);
    double bits = 1;
    for (size_t m = 0; m < piecewise->matrix_count; m++)
        if (uses[m].count > 0)
            bits += uses[m].count *
                    bwi_system_bits(&piecewise->matrices[m], uses[m].steps / uses[m].count);
    bwi_free(uses);
    return bits;
}

/* ---- Dense matrices in three kinds of arithmetic. A vector is a matrix of one row. ---- */

typedef struct {
    enum { WORDS, INTEGERS, BALLS } kind;
    mpz_srcptr modulus; /* or NULL */
    double bits;        /* of the modulus, the working precision, or the largest number */
} arithmetic;

typedef union {
    nmod_mat_t words;
    fmpz_mat_t integers;
    arb_mat_t balls;
} dense;

static arithmetic integer_arithmetic(const bwi_piecewise *piecewise, mpz_srcptr modulus)
{
    if (modulus == NULL)
        return (arithmetic){INTEGERS, NULL, bwi_piecewise_bits(piecewise)};
    const bool is_word = mpz_fits_ulong_p(modulus) && mpz_cmp_ui(modulus, 1) > 0;
    return (arithmetic){is_word ? WORDS : INTEGERS, modulus, (double)mpz_sizeinbase(modulus, 2)};
}

/* Nothing is negative, so a sum's relative error is at most its terms' greatest, and a product's
 * about the sum of its factors'. An entry takes under 2^32 roundings. So by induction a power of s
 * steps is off by under s 2^32 units in the last place, however it was grouped. */
static arithmetic ball_arithmetic(const bwi_piecewise *piecewise, slong precision)
{
    double steps = 2;
    for (size_t s = 0; s < piecewise->stretch_count; s++)
        steps += (double)piecewise->stretches[s].steps;
    return (arithmetic){BALLS, NULL, (double)precision + ceil(log2(steps)) + 34};
}

static void dense_init(dense *matrix, slong rows, slong columns, const arithmetic *in)
{
    if (in->kind == WORDS)
        nmod_mat_init(matrix->words, rows, columns, mpz_get_ui(in->modulus));
    else if (in->kind == INTEGERS)
        fmpz_mat_init(matrix->integers, rows, columns);
    else
        arb_mat_init(matrix->balls, rows, columns);
}

static void dense_clear(dense *matrix, const arithmetic *in)
{
    if (in->kind == WORDS)
        nmod_mat_clear(matrix->words);
    else if (in->kind == INTEGERS)
        fmpz_mat_clear(matrix->integers);
    else
        arb_mat_clear(matrix->balls);
}

static void dense_set(dense *matrix, slong i, slong j, ulong value, const arithmetic *in)
{
    if (in->kind == WORDS)
        nmod_mat_entry(matrix->words, i, j) = value % matrix->words->mod.n;
    else if (in->kind == INTEGERS)
        fmpz_set_ui(fmpz_mat_entry(matrix->integers, i, j), value);
    else
        arb_set_ui(arb_mat_entry(matrix->balls, i, j), value);
}

/* Adds entry j of one row of `from` to entry i of that row of `to`. */
static void dense_add(dense *to, slong i, const dense *from, slong j, slong row,
                      const arithmetic *in)
{
    if (in->kind == WORDS) {
        ulong *sum = &nmod_mat_entry(to->words, row, i);
        *sum = n_addmod(*sum, nmod_mat_entry(from->words, row, j), to->words->mod.n);
    } else if (in->kind == INTEGERS) {
        fmpz *sum = fmpz_mat_entry(to->integers, row, i);
        fmpz_add(sum, sum, fmpz_mat_entry(from->integers, row, j));
    } else {
        arb_ptr sum = arb_mat_entry(to->balls, row, i);
        arb_add(sum, sum, arb_mat_entry(from->balls, row, j), (slong)in->bits);
    }
}

static void dense_reduce(dense *matrix, const arithmetic *in)
{
    if (in->kind != INTEGERS || in->modulus == NULL)
        return;
    fmpz_t modulus;
    fmpz_init_set_readonly(modulus, in->modulus);
    fmpz_mat_scalar_mod_fmpz(matrix->integers, matrix->integers, modulus);
    fmpz_clear_readonly(modulus);
}

/* The classical product of balls keeps each entry accurate, and so keeps zeros exact. */
static void dense_multiply(dense *product, const dense *a, const dense *b, const arithmetic *in)
{
    if (in->kind == WORDS)
        nmod_mat_mul(product->words, a->words, b->words);
    else if (in->kind == INTEGERS)
        fmpz_mat_mul(product->integers, a->integers, b->integers);
    else
        arb_mat_mul_classical(product->balls, a->balls, b->balls, (slong)in->bits);
    dense_reduce(product, in);
}

/* Each row of `next` becomes a sparse step from that row of `now`. */
static void dense_step(dense *next, const dense *now, slong rows, const bwi_system *matrix,
                       const arithmetic *in)
{
    for (slong row = 0; row < rows; row++)
        for (uint32_t i = 0; i < matrix->states; i++) {
            dense_set(next, row, i, 0, in);
            for (size_t e = matrix->row_first[i]; e < matrix->row_first[i + 1]; e++)
                dense_add(next, i, now, matrix->sources[e], row, in);
        }
    dense_reduce(next, in);
}

/* ---- The plan ---- */

static bool is_exact(const arithmetic *in)
{
    return in->kind == INTEGERS && in->modulus == NULL;
}

static double entry_bytes(const arithmetic *in, double bits)
{
    if (in->kind == WORDS)
        return sizeof(ulong);
    const double limbs = (in->modulus != NULL ? 2 : 1) * bits / 8 + BWI_HEAP_BLOCK_BYTES;
    return limbs + (double)(in->kind == BALLS ? sizeof(arb_struct) : sizeof(mpz_t));
}

/* Of one row times a matrix of n rows. */
static double row_seconds(const arithmetic *in, double n, double a_bits, double b_bits)
{
    if (in->kind == WORDS)
        return n * n * BWI_RATE(word_product) + (n + 1) * BWI_RATE(integer_call);
    const double reductions = is_exact(in) ? 0 : 3 * n;
    return (n * n + reductions) * bwi_gmp_seconds(a_bits, b_bits) + n * BWI_RATE(ball_call);
}

static double step_seconds(const arithmetic *in, const bwi_system *matrix)
{
    const double sum = in->kind == WORDS ? 3 * BWI_RATE(operation)
                                         : (in->kind == BALLS ? 3 : 1) * BWI_RATE(integer_call) +
                                               in->bits / FLINT_BITS * BWI_RATE(limb_sum);
    return (double)(bwi_system_edges(matrix) + matrix->states) * sum;
}

/* A matrix A has the squares A, A^2, ..., A^(2^(levels - 1)). A stretch takes the last as often as
 * it fits, and then one for each binary digit of what is left. */
typedef struct {
    uint32_t levels; /* 0 if every step is sparse */
    bwi_cost cost;   /* of the squares and all its stretches */
    size_t last;
    dense *squares; /* held from its first stretch to its last */
} matrix_plan;

static matrix_plan plan_matrix(const bwi_system *matrix, bwi_matrix_use use, const arithmetic *in)
{
    const double n = matrix->states;
    const double longest_bits = is_exact(in) ? bwi_system_bits(matrix, use.longest) : in->bits;
    const double vector_bits = is_exact(in) ? in->bits / 2 : in->bits;
    matrix_plan best = {.cost = {use.steps * step_seconds(in, matrix), 0}, .last = use.last};
    bwi_cost lower = {n * step_seconds(in, matrix), 0}; /* of making this square, and those below */
    double steps = 1;
    for (uint32_t level = 0; steps <= use.longest && level < 128; level++) {
        /* Exact entries grow with the steps, or if by a polynomial, with their logarithm. */
        const double grown = fmax(longest_bits * steps / use.longest, n * level);
        const double bits = is_exact(in) ? fmin(grown, longest_bits) : in->bits;
        const double product = row_seconds(in, n, vector_bits, bits);
        const double bytes = n * n * entry_bytes(in, bits);
        const bwi_cost cost = {lower.seconds + use.steps / steps * product,
                               lower.bytes + PRODUCT_COPIES * bytes};
        if (cost.seconds < best.cost.seconds) {
            best.levels = level + 1;
            best.cost = cost;
        }
        lower.seconds +=
            fmin(use.count, use.steps / steps) / 2 * product + n * row_seconds(in, n, bits, bits);
        lower.bytes += bytes;
        steps *= 2;
    }
    return best;
}

/* One for each matrix, and in *cost that of them all. The caller frees. */
static matrix_plan *plan_all(bwi_cost *cost, const bwi_piecewise *piecewise, const arithmetic *in)
{
    bwi_matrix_use *uses = bwi_piecewise_uses(piecewise);
    matrix_plan *plans = bwi_new(piecewise->matrix_count, sizeof *plans);
    double held = 0;
    *cost = (bwi_cost){0, 0};
    for (size_t s = 0; s < piecewise->stretch_count; s++) {
        const size_t m = piecewise->stretches[s].matrix;
        if (uses[m].count > 0) {
            plans[m] = plan_matrix(&piecewise->matrices[m], uses[m], in);
            held += plans[m].cost.bytes;
            *cost = bwi_cost_then(*cost, (bwi_cost){plans[m].cost.seconds, held});
            uses[m].count = 0;
        }
        if (s == plans[m].last)
            held -= plans[m].cost.bytes;
    }
    cost->bytes += (2.0 * piecewise->states + 2 * PRODUCT_COPIES) * entry_bytes(in, in->bits) +
                   (double)(piecewise->matrix_count * (sizeof *plans + sizeof *uses));
    bwi_free(uses);
    return plans;
}

static bwi_cost cost_in(const bwi_piecewise *piecewise, arithmetic in)
{
    bwi_cost cost;
    bwi_free(plan_all(&cost, piecewise, &in));
    return in.bits <= BWI_MAX_BITS ? cost : BWI_OUT_OF_REACH;
}

bwi_cost bwi_piecewise_term_cost(const bwi_piecewise *piecewise, mpz_srcptr modulus)
{
    return cost_in(piecewise, integer_arithmetic(piecewise, modulus));
}

bwi_cost bwi_piecewise_ball_cost(const bwi_piecewise *piecewise, slong precision)
{
    return cost_in(piecewise, ball_arithmetic(piecewise, precision));
}

/* ---- The value ---- */

typedef struct {
    const arithmetic *in;
    dense *now, *spare;
    bwi_job job;
} evaluation;

/* A step from each row of the identity gives the transpose of A, as row vectors need it. */
static void make_squares(matrix_plan *plan, const bwi_system *matrix, evaluation *run)
{
    const slong n = matrix->states;
    plan->squares = bwi_new(plan->levels, sizeof *plan->squares);
    for (uint32_t level = 0; level < plan->levels; level++)
        dense_init(&plan->squares[level], n, n, run->in);
    dense identity;
    dense_init(&identity, n, n, run->in);
    for (slong i = 0; i < n; i++)
        dense_set(&identity, i, i, 1, run->in);
    dense_step(plan->squares, &identity, n, matrix, run->in);
    dense_clear(&identity, run->in);
    const double seconds = plan->cost.seconds / plan->levels;
    for (dense *square = plan->squares; square + 1 < plan->squares + plan->levels; square++)
        if (bwi_job_advance(&run->job, seconds, run->job.fraction) == BW_OK)
            dense_multiply(square + 1, square, square, run->in);
}

static void free_squares(matrix_plan *plan, const arithmetic *in)
{
    for (uint32_t level = 0; plan->squares != NULL && level < plan->levels; level++)
        dense_clear(&plan->squares[level], in);
    bwi_free(plan->squares);
}

static void take_steps(evaluation *run, const bwi_system *matrix, matrix_plan *plan, bwi_u128 steps)
{
    const double n = matrix->states;
    const double sparse = step_seconds(run->in, matrix);
    const double product = row_seconds(run->in, n, run->in->bits, run->in->bits);
    const double first_bits = is_exact(run->in) ? FLINT_BITS : run->in->bits;
    const bool is_sparse =
        plan->levels == 0 ||
        (double)steps * sparse <= row_seconds(run->in, n, run->in->bits, first_bits);
    if (!is_sparse && plan->squares == NULL)
        make_squares(plan, matrix, run);
    uint32_t level = is_sparse ? 0 : plan->levels - 1;
    while (steps > 0 && run->job.status == BW_OK) {
        while (steps >> level == 0)
            level--;
        dense *next = run->spare;
        if (is_sparse)
            dense_step(next, run->now, 1, matrix, run->in);
        else
            dense_multiply(next, run->now, &plan->squares[level], run->in);
        run->spare = run->now;
        run->now = next;
        steps -= (bwi_u128)1 << level;
        (void)bwi_job_advance(&run->job, is_sparse ? sparse : product, run->job.fraction);
    }
}

/* `value` becomes a matrix of one entry. Clear it even after a failure. */
static bw_status evaluate(dense *value, const bwi_piecewise *piecewise, const arithmetic *in,
                          bw_context *context)
{
    const slong n = piecewise->states;
    dense_init(value, 1, 1, in);
    if (n == 0)
        return BW_OK;
    dense vectors[2];
    dense end;
    dense_init(&vectors[0], 1, n, in);
    dense_init(&vectors[1], 1, n, in);
    dense_init(&end, n, 1, in);
    for (slong i = 0; i < n; i++) {
        dense_set(&vectors[0], 0, i, piecewise->start[i], in);
        dense_set(&end, i, 0, piecewise->end[i], in);
    }
    evaluation run = {in, &vectors[0], &vectors[1], bwi_job_of(context, "multiplying matrices")};
    bwi_cost cost;
    matrix_plan *plans = plan_all(&cost, piecewise, in);
    for (size_t s = 0; s < piecewise->stretch_count; s++) {
        const bwi_stretch stretch = piecewise->stretches[s];
        matrix_plan *plan = &plans[stretch.matrix];
        run.job.fraction = (double)s / (double)piecewise->stretch_count;
        if (run.job.status == BW_OK)
            take_steps(&run, &piecewise->matrices[stretch.matrix], plan, stretch.steps);
        if (s == plan->last)
            free_squares(plan, in);
    }
    dense_multiply(value, run.now, &end, in);
    bwi_free(plans);
    dense_clear(&vectors[0], in);
    dense_clear(&vectors[1], in);
    dense_clear(&end, in);
    return run.job.status;
}

bw_status bwi_piecewise_term(mpz_t term, const bwi_piecewise *piecewise, mpz_srcptr modulus,
                             bw_context *context)
{
    const arithmetic in = integer_arithmetic(piecewise, modulus);
    dense value;
    const bw_status status = evaluate(&value, piecewise, &in, context);
    if (in.kind == WORDS)
        mpz_set_ui(term, nmod_mat_entry(value.words, 0, 0));
    else
        fmpz_get_mpz(term, fmpz_mat_entry(value.integers, 0, 0));
    dense_clear(&value, &in);
    return status;
}

bw_status bwi_piecewise_ball(arb_t ball, const bwi_piecewise *piecewise, slong precision,
                             bw_context *context)
{
    const arithmetic in = ball_arithmetic(piecewise, precision);
    dense value;
    const bw_status status = evaluate(&value, piecewise, &in, context);
    arb_swap(ball, arb_mat_entry(value.balls, 0, 0));
    dense_clear(&value, &in);
    return status;
}
