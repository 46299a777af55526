/* The count is the constant term of A F^n. For walks F = P and n = k; for paths F = Q and n = -1;
 * and A is the sum of e_m x^-m over the ends. Write n = p q + r, S = F(x^p) and D = F^p - S, which
 * p divides. Modulo p^e, with J = e - 1, the binomial theorem gives
 *
 *     F^n = H S^(q - J),  where H = F^r times the sum of C(q, j) D^j S^(J - j) over j <= J.
 *
 * S has only powers of x^p, so only such terms of A H matter. With x for x^p they are the next A,
 * and n becomes q - J. This is the step of Rowland and Zeilberger, but the degree of H grows like
 * p e and not like p^e. Nothing in it needs n to be positive. */
#include "lattice/digit_by_digit.h"

#include "lattice/dense_laurent.h"

enum { RECENT_CLUSTERS = 64, CHUNK_BITS = 4096 };

/* Of F. Its terms then stay within 2^60 of 0. */
#define LARGEST_POWER (UINT64_C(1) << 40)

#define CALL_SECONDS (250 * BWI_RATE(operation))
#define CELL_SECONDS (10 * BWI_RATE(operation))
#define TERM_SECONDS (150 * BWI_RATE(operation))

static const bw_box ORIGIN = {{{0}}, {{0}}};

/* ---- The problem ---- */

/* On a summed axis A F^n is also divided by 1 - 1/x, so that its constant term is the sum of the
 * terms from 0 on. That is (1 + ... + x^(1 - p)) / (1 - x^-p), and the numerator joins H. */
typedef struct {
    bwi_laurent a, f;
    uint32_t summed;
    bool is_series; /* n = -1 */
    double height;  /* then no term of A has a height below minus this */
    uint64_t base;  /* p, or 0 if it is too large or unknown */
    uint64_t spare; /* J */
    mpz_t modulus;
} problem;

static void problem_clear(problem *x)
{
    bwi_laurent_clear(&x->a);
    bwi_laurent_clear(&x->f);
    mpz_clear(x->modulus);
}

const char *bwi_digit_by_digit_obstacle(const bwi_free_count *count, const bwi_term_index *k)
{
    const bool fits = count->dimension < BW_MAX_DIMENSION && bwi_index_word(k) <= INT64_MAX / 2;
    return count->at_most && !fits ? "the walks of all lengths up to k are too many to sum" : NULL;
}

/* The walks of up to k moves are a tail of 1 / (1 - P / t), on one more axis. */
static void sum_over_lengths(problem *x, size_t axis, uint64_t k)
{
    for (bwi_monomial *term = x->f.terms; term < x->f.terms + x->f.count; term++) {
        term->power.at[axis] = -1;
        fmpz_neg(&term->coefficient, &term->coefficient);
    }
    bwi_laurent_add(&x->f, (bw_point){{0}}, &(fmpz){1});
    for (size_t i = 0; i < x->a.count; i++)
        x->a.terms[i].power.at[axis] = (int64_t)k;
    x->summed |= 1U << axis;
    x->is_series = true;
    x->height = (double)k;
}

/* The tails that take in the whole line are a problem apart, `is_total`, in which x is 1. */
static void problem_init(problem *x, const bwi_free_count *count, bool is_total,
                         const bwi_term_index *k, const bwi_factors *modulus, slong part)
{
    *x = (problem){.summed = count->tail_count > 0 && !is_total ? 1 : 0,
                   .is_series = count->is_paths};
    mpz_init(x->modulus);
    bwi_factors_part(x->modulus, modulus, part);
    if (part < modulus->primes->num &&
        fmpz_cmp_ui(modulus->primes->p + part, LARGEST_POWER / modulus->primes->exp[part]) < 0) {
        x->base = fmpz_get_ui(modulus->primes->p + part);
        x->spare = modulus->primes->exp[part] - 1;
    }
    const bwi_laurent *ends = &count->ends, *steps = &count->steps;
    BWI_TEMPORARY(fmpz, value);
    for (const bwi_monomial *end = ends->terms; end < ends->terms + ends->count && !is_total;
         end++) {
        const bw_point power = bwi_opposite(end->power);
        bwi_laurent_add(&x->a, power, &end->coefficient);
        fmpz_neg(value, &end->coefficient);
        if (x->summed != 0) /* one end is the difference of two tails */
            bwi_laurent_add(&x->a, bwi_point_add(power, -1, (bw_point){{1}}), value);
        if (count->is_paths)
            x->height = fmax(x->height, (double)bwi_point_dot(&count->height, &end->power));
    }
    for (const bwi_tail *tail = count->tails; tail < count->tails + count->tail_count; tail++)
        if ((tail->from == INT64_MIN) == is_total)
            bwi_laurent_add(&x->a, (bw_point){{is_total ? 0 : -tail->from}}, &tail->coefficient);
    BWI_TEMPORARY(fmpz, inverse);
    fmpz_set_mpz(inverse, x->modulus);
    (void)fmpz_invmod(inverse, count->is_paths ? &(fmpz){1} : &count->divisor, inverse);
    for (size_t i = 0; i < steps->count; i++) {
        fmpz_mul(value, inverse, &steps->terms[i].coefficient);
        bwi_laurent_add(&x->f, is_total ? ORIGIN.low : steps->terms[i].power, value);
    }
    if (count->at_most)
        sum_over_lengths(x, count->dimension, bwi_index_word(k));
}

/* A walk goes on by digits while q is at least 1 and at least J. What is left is powered. */
static uint64_t least_long_walk(const problem *x)
{
    return x->base == 0 ? LARGEST_POWER : x->base * FLINT_MAX(x->spare, 1);
}

/* ---- Boxes of powers ---- */

/* The size of H, or of any power of F, for prices and choices alone. */
typedef struct {
    double width[BW_MAX_DIMENSION];
} extent;

static extent extent_of(const problem *x, double power, double summed_width)
{
    const bw_box box = bwi_laurent_box(&x->f);
    extent made;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        made.width[axis] = power * (double)(box.high.at[axis] - box.low.at[axis]) +
                           ((x->summed >> axis & 1) != 0 ? summed_width : 0);
    return made;
}

static double product_cells(const bw_box *box, const extent *other)
{
    double cells = 1;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        cells *=
            (double)((bwi_i128)box->high.at[axis] - box->low.at[axis]) + other->width[axis] + 1;
    return cells;
}

/* Terms of A that lie far apart are multiplied apart. Sets the cluster of each if asked to. */
static bwi_boxes clusters_of(size_t *cluster_of, const bwi_laurent *a, const extent *multiplier)
{
    bwi_boxes clusters = {0};
    const double alone = product_cells(&ORIGIN, multiplier);
    for (size_t i = 0; i < a->count; i++) {
        const bw_point *power = &a->terms[i].power;
        size_t chosen = clusters.count;
        for (size_t c = clusters.count; c-- > 0 && c + RECENT_CLUSTERS >= clusters.count;) {
            const bw_box wider = bwi_box_widened(clusters.at[c], power);
            if (product_cells(&wider, multiplier) <=
                product_cells(clusters.at + c, multiplier) + 2 * alone) {
                clusters.at[chosen = c] = wider;
                break;
            }
        }
        if (chosen == clusters.count)
            bwi_boxes_add(&clusters, (bw_box){*power, *power});
        if (cluster_of != NULL)
            cluster_of[i] = chosen;
    }
    return clusters;
}

/* ---- The steps ---- */

typedef struct {
    problem *x;
    const bwi_ring *ring;
    bwi_dense_laurent f;
    bwi_dense_laurent
        *basis; /* the D^j S^(J - j), which all have one box; NULL until it is needed */
    bwi_job *job;
} stepper;

static void stepper_clear(stepper *s)
{
    for (size_t j = 0; s->basis != NULL && j <= s->x->spare; j++)
        bwi_dense_laurent_clear(s->basis + j);
    bwi_free(s->basis);
    bwi_dense_laurent_clear(&s->f);
}

/* Once the job is cancelled, f is left as it is. */
static void multiply_in_job(bwi_dense_laurent *f, const bwi_dense_laurent *other, const stepper *s)
{
    const double seconds = CALL_SECONDS + (double)(f->cells + other->cells) * TERM_SECONDS;
    if (s->job->status == BW_OK && bwi_job_advance(s->job, seconds, s->job->fraction) == BW_OK)
        bwi_dense_laurent_multiply(f, other, s->ring);
}

static bwi_dense_laurent dense_one(const bwi_ring *ring)
{
    bwi_dense_laurent one = bwi_dense_laurent_zero(ORIGIN, ring);
    bwi_ring_set_word(one.at, 1, ring);
    return one;
}

static bwi_dense_laurent power_of(const stepper *s, uint64_t exponent)
{
    bwi_dense_laurent power = dense_one(s->ring);
    for (uint64_t bit = FLINT_BIT_COUNT(exponent); bit-- > 0;) {
        multiply_in_job(&power, &power, s);
        if ((exponent >> bit & 1) != 0)
            multiply_in_job(&power, &s->f, s);
    }
    return power;
}

static void make_basis(stepper *s)
{
    const problem *x = s->x;
    bwi_dense_laurent *basis = s->basis = bwi_new(x->spare + 1, sizeof *basis);
    basis[x->spare] = dense_one(s->ring);
    if (x->spare == 0)
        return;
    BWI_SCOPED(bwi_dense_laurent_clear)
    bwi_dense_laurent stretched = bwi_dense_laurent_of(&x->f, (int64_t)x->base, s->ring);
    BWI_SCOPED(bwi_dense_laurent_clear) bwi_dense_laurent difference = power_of(s, x->base);
    BWI_FREED ulong *negated = bwi_ring_negated(stretched.at, stretched.cells, s->ring);
    if (s->job->status == BW_OK)
        bwi_ring_add(difference.at, negated, difference.cells, s->ring);
    for (size_t j = x->spare; j-- > 0;) {
        basis[j] = basis[j + 1];
        basis[j].at = bwi_duplicate(basis[j].at, basis[j].cells * s->ring->width, sizeof(ulong));
        multiply_in_job(basis + j, &stretched, s);
    }
    BWI_SCOPED(bwi_dense_laurent_clear) bwi_dense_laurent power = dense_one(s->ring);
    for (size_t j = 1; j <= x->spare; j++) {
        multiply_in_job(&power, &difference, s);
        multiply_in_job(basis + j, &power, s);
    }
}

/* H. Since j! has fewer than e factors p, q is needed only modulo p^2e. */
static bwi_dense_laurent multiplier_of(const stepper *s, const mpz_t q, uint64_t r)
{
    const bwi_ring *ring = s->ring;
    bwi_dense_laurent sum = bwi_dense_laurent_zero(s->basis[0].box, ring);
    BWI_FREED ulong *element = bwi_ring_vector(1, ring);
    BWI_TEMPORARY(mpz, binomial);
    BWI_TEMPORARY(mpz, top);
    mpz_mul(top, ring->modulus, ring->modulus);
    mpz_mod(top, q, top);
    mpz_set_ui(binomial, 1);
    for (size_t j = 0; j <= s->x->spare; j++, mpz_sub_ui(top, top, 1)) {
        bwi_ring_set(element, binomial, ring);
        ring->kernel->add_scaled(sum.at, s->basis[j].at, element, sum.cells, ring);
        mpz_mul(binomial, binomial, top);
        mpz_divexact_ui(binomial, binomial, j + 1);
    }
    BWI_SCOPED(bwi_dense_laurent_clear) bwi_dense_laurent power = power_of(s, r);
    if (s->x->summed != 0) {
        bw_box box = ORIGIN;
        for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
            box.low.at[axis] = (s->x->summed >> axis & 1) != 0 ? 1 - (int64_t)s->x->base : 0;
        BWI_SCOPED(bwi_dense_laurent_clear)
        bwi_dense_laurent ones = bwi_dense_laurent_zero(box, ring);
        for (size_t i = 0; i < ones.cells; i++)
            ones.at[i * ring->width] = 1;
        multiply_in_job(&power, &ones, s);
    }
    multiply_in_job(&sum, &power, s);
    return sum;
}

static void advance(stepper *s, const bwi_dense_laurent *multiplier)
{
    bwi_laurent *a = &s->x->a;
    extent size;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        size.width[axis] = (double)(multiplier->box.high.at[axis] - multiplier->box.low.at[axis]);
    BWI_FREED size_t *cluster_of = bwi_new(a->count + 1, sizeof *cluster_of);
    const bwi_boxes clusters = clusters_of(cluster_of, a, &size);
    BWI_FREED bwi_dense_laurent *parts = bwi_new(clusters.count + 1, sizeof *parts);
    for (size_t c = 0; c < clusters.count; c++)
        parts[c] = bwi_dense_laurent_zero(clusters.at[c], s->ring);
    for (size_t i = 0; i < a->count; i++)
        bwi_dense_laurent_add(parts + cluster_of[i], a->terms[i].power, &a->terms[i].coefficient,
                              s->ring);
    bwi_laurent_clear(a);
    for (size_t c = 0; c < clusters.count; c++) {
        multiply_in_job(parts + c, multiplier, s);
        bwi_dense_laurent_section(a, parts + c, (int64_t)s->x->base, s->ring);
        bwi_dense_laurent_clear(parts + c);
    }
    if (clusters.count > 1)
        bwi_laurent_tidy(a);
    bwi_free(clusters.at);
}

/* ---- The digits of n ----
 * n is low + high p^places, so that a step on a long n touches only a short number. */

typedef struct {
    mpz_t low, high;
    uint64_t places;
} exponent;

static void exponent_clear(exponent *n)
{
    mpz_clears(n->low, n->high, NULL);
}

/* Afterwards `low` is n itself, or else n is long and `low` gives q modulo p^2e. */
static void refill(exponent *n, const problem *x)
{
    const uint64_t needed = 2 * (x->spare + 1) + 1;
    if (mpz_sgn(n->high) == 0 || n->places >= needed)
        return;
    const uint64_t more = needed + CHUNK_BITS / FLINT_BIT_COUNT(x->base);
    BWI_TEMPORARY(mpz, power);
    BWI_TEMPORARY(mpz, chunk);
    mpz_ui_pow_ui(power, x->base, more);
    mpz_fdiv_qr(n->high, chunk, n->high, power);
    mpz_ui_pow_ui(power, x->base, n->places);
    mpz_addmul(n->low, chunk, power);
    n->places += more;
}

static bw_status take_digits(stepper *s, exponent *n, double digits)
{
    const problem *x = s->x;
    for (uint64_t done = 0; x->a.count > 0; done++, n->places -= n->places > 0 ? 1 : 0) {
        refill(n, x);
        if (x->is_series ? (double)done >= digits
                         : mpz_sgn(n->high) == 0 && mpz_cmp_ui(n->low, least_long_walk(x)) < 0)
            break;
        if (s->basis == NULL)
            make_basis(s);
        BWI_TRY(s->job->status);
        s->job->fraction = fmin(1, (double)done / digits);
        const uint64_t r = mpz_fdiv_q_ui(n->low, n->low, x->base);
        BWI_SCOPED(bwi_dense_laurent_clear)
        bwi_dense_laurent multiplier = multiplier_of(s, n->low, r);
        mpz_sub_ui(n->low, n->low, x->spare);
        advance(s, &multiplier);
    }
    return s->job->status;
}

/* Adds the constant term of A times a polynomial, which it spoils. */
static void add_constant(mpz_t residue, bwi_dense_laurent *f, const problem *x,
                         const bwi_ring *ring)
{
    if (x->summed != 0) /* f is 1, or there is one axis */
        for (size_t i = f->cells - 1; i > 0; i--)
            bwi_ring_add(f->at + (i - 1) * ring->width, f->at + i * ring->width, 1, ring);
    BWI_TEMPORARY(mpz, coefficient);
    for (const bwi_monomial *term = x->a.terms; term < x->a.terms + x->a.count; term++) {
        bw_point power = bwi_opposite(term->power);
        for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
            if ((x->summed >> axis & 1) != 0)
                power.at[axis] = FLINT_MAX(power.at[axis], f->box.low.at[axis]);
        fmpz_get_mpz(coefficient, &term->coefficient);
        if (bwi_box_contains(&f->box, &power))
            mpz_addmul(residue, coefficient,
                       BWI_RING_VIEW(bwi_dense_laurent_at(f, &power, ring), ring));
    }
}

/* ---- Prices ---- */

static double digits_of(const problem *x, const bwi_term_index *k)
{
    if (!x->is_series && bwi_index_word(k) < least_long_walk(x))
        return 0;
    if (x->base == 0)
        return INFINITY;
    /* Each digit divides the heights in a series by p. Once none is negative, only A's own constant
     * term counts. The margin covers the rounding. */
    const double bits = x->is_series ? log2(1.001 * x->height + 1) : bwi_index_bits(k);
    return floor(bits / log2((double)x->base)) + 1;
}

/* A bound on r. Only for J = 0 are those simply the digits of k. */
static double largest_digit(const problem *x, const bwi_term_index *k)
{
    uint64_t n = bwi_index_word(k), largest = 0;
    if (x->is_series || x->spare > 0 || n == BWI_UNLIMITED)
        return (double)x->base - 1;
    for (; n > 0; n /= x->base)
        largest = FLINT_MAX(largest, n % x->base);
    return (double)largest;
}

/* It may be packed into one integer. */
static bwi_cost product_cost(double cells, const problem *x)
{
    if (cells * (2 * (double)mpz_sizeinbase(x->modulus, 2) + 2 * FLINT_BITS) > BWI_MAX_BITS)
        return BWI_OUT_OF_REACH;
    return (bwi_cost){CALL_SECONDS + cells * CELL_SECONDS +
                          bwi_ring_product_seconds(x->modulus, cells / 2 + 1),
                      4 * cells * bwi_ring_element_bytes(x->modulus) +
                          bwi_ring_product_bytes(x->modulus, cells / 2 + 1)};
}

/* Each squaring has at most half the cells of the next, and takes two thirds of a product. */
static bwi_cost power_cost(double power, const problem *x)
{
    const extent size = extent_of(x, power, 0);
    const bwi_cost last = product_cost(product_cells(&ORIGIN, &size), x);
    return (bwi_cost){last.seconds * 4 / 3 + 2 * log2(power + 1) * CALL_SECONDS, last.bytes};
}

/* With few more cells than H has, the other factor is short, and goes term by term. */
static bwi_cost section_cost(double cells, const extent *multiplier, const problem *x)
{
    const double shorter = cells - product_cells(&ORIGIN, multiplier) + 1;
    if (shorter > BWI_WORD_SCHOOLBOOK_MAX || mpz_size(x->modulus) > 1)
        return product_cost(cells, x);
    return (bwi_cost){CALL_SECONDS +
                          cells * (CELL_SECONDS + shorter * bwi_ring_dot_seconds(x->modulus)),
                      5 * cells * sizeof(ulong)};
}

/* Of the products by H. Clusters stay apart until the digits have closed the gaps between them. A
 * settles at the size of H over p - 1. */
static bwi_cost sections_cost(const problem *x, double digits, double r)
{
    const double p = (double)x->base, power = p * (double)x->spare + r;
    const extent multiplier = extent_of(x, power, p - 1);
    const extent settled = extent_of(x, power / (p - 1), 1);
    const extent product = extent_of(x, power * p / (p - 1), p);
    const bwi_boxes clusters = clusters_of(NULL, &x->a, &multiplier);
    const bw_box all = bwi_laurent_box(&x->a);
    const double apart = fmin(digits, log(product_cells(&all, &(extent){{0}})) / log(p));
    const double terms = product_cells(&ORIGIN, &settled);
    const double held = (double)x->a.count + (double)clusters.count * terms;
    bwi_cost cost = section_cost(product_cells(&ORIGIN, &product), &multiplier, x);
    cost.seconds =
        (cost.seconds + terms * TERM_SECONDS) * (digits + apart * (double)(clusters.count - 1));
    for (size_t c = 0; c < clusters.count; c++)
        cost = bwi_cost_then(
            cost, section_cost(product_cells(clusters.at + c, &multiplier), &multiplier, x));
    bwi_free(clusters.at);
    cost.bytes += held * (2 * sizeof(bwi_monomial) + 3 * bwi_ring_element_bytes(x->modulus));
    return cost;
}

static bwi_cost digits_cost(const problem *x, double digits, double r)
{
    const double p = (double)x->base, spare = (double)x->spare;
    const extent basis = extent_of(x, p * spare, 0), whole = extent_of(x, p * spare + r, p - 1);
    const double cells = (spare + 1) * product_cells(&ORIGIN, &basis);
    const double bits = (double)mpz_sizeinbase(x->modulus, 2);
    bwi_cost each = power_cost(r, x);
    if (x->spare > 0 || x->summed != 0)
        each = bwi_cost_then(each, product_cost(product_cells(&ORIGIN, &whole), x));
    each.seconds = digits * (each.seconds + cells * bwi_ring_scale_seconds(x->modulus) +
                             spare * bwi_gmp_seconds(spare * bits, 2 * bits));
    bwi_cost setup = product_cost(cells / (spare + 1), x);
    setup.seconds *= 2 * spare;
    const bwi_cost held = {digits * digits * BWI_RATE(word_product) / CHUNK_BITS,
                           cells * bwi_ring_element_bytes(x->modulus) + digits * log2(p)};
    return bwi_cost_sum(bwi_cost_then(bwi_cost_then(setup, each), sections_cost(x, digits, r)),
                        held);
}

static bwi_cost problem_cost(const problem *x, const bwi_term_index *k)
{
    const double digits = digits_of(x, k), terms = (double)x->a.count;
    if (terms == 0)
        return (bwi_cost){CALL_SECONDS, 0};
    if (digits > BWI_MAX_BITS / FLINT_BITS)
        return BWI_OUT_OF_REACH;
    /* The power that is left after the digits is no larger than an H. */
    const bwi_cost cost = digits == 0 ? power_cost(bwi_index_estimate(k), x)
                                      : digits_cost(x, digits, largest_digit(x, k));
    return bwi_cost_sum(cost, (bwi_cost){terms * TERM_SECONDS, 2 * terms * sizeof(bwi_monomial)});
}

/* ---- The count ---- */

static bw_status add_solution(mpz_t residue, problem *x, const bwi_term_index *k, bwi_job *job)
{
    BWI_LOCAL(bwi_ring, ring, x->modulus);
    BWI_SCOPED(stepper_clear)
    stepper s = {x, &ring, bwi_dense_laurent_of(&x->f, 1, &ring), NULL, job};
    BWI_SCOPED(exponent_clear) exponent n = {.places = 0};
    mpz_inits(n.low, n.high, NULL);
    const double digits = digits_of(x, k);
    if (x->is_series)
        mpz_set_si(n.low, -1);
    else
        bwi_index_write_out(digits > 0 ? n.high : n.low, k);
    if (digits > 0)
        BWI_TRY(take_digits(&s, &n, digits));
    BWI_SCOPED(bwi_dense_laurent_clear)
    bwi_dense_laurent last = power_of(&s, x->is_series || x->a.count == 0 ? 0 : mpz_get_ui(n.low));
    add_constant(residue, &last, x, &ring);
    mpz_mod(residue, residue, x->modulus);
    return job->status;
}

bwi_cost bwi_digit_by_digit_cost(const bwi_free_count *count, const bwi_term_index *k,
                                 const bwi_factors *modulus, slong part)
{
    bwi_cost cost = {0, 0};
    for (int is_total = 0; is_total <= (count->tail_count > 0); is_total++) {
        BWI_LOCAL(problem, x, count, is_total, k, modulus, part);
        cost = bwi_cost_then(cost, problem_cost(&x, k));
    }
    return cost;
}

bw_status bwi_digit_by_digit(mpz_t residue, const bwi_free_count *count, const bwi_term_index *k,
                             const bwi_factors *modulus, slong part, bw_context *context)
{
    bwi_job job = bwi_job_of(context, "taking digits");
    mpz_set_ui(residue, 0);
    for (int is_total = 0; is_total <= (count->tail_count > 0); is_total++) {
        BWI_LOCAL(problem, x, count, is_total, k, modulus, part);
        if (x.a.count > 0)
            BWI_TRY(add_solution(residue, &x, k, &job));
    }
    return BW_OK;
}
