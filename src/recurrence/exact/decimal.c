/* The term in a decimal radix. The power starts in binary; from there on each level squares it on
 * the transform and reduces it in one pass. All of it lives in one block of memory. */
#include "recurrence/exact/route.h"
#include "recurrence/exact/squaring.h"
#include "recurrence/tuning.h"

/* In doubles, for the last square and then for the form: the power, its other factors, and their
 * products. Each of those has up to `limbs`. */
static size_t memory_size(size_t order, size_t limbs, const bwi_halves *halves)
{
    const size_t row_size = bwi_row_size(limbs);
    const size_t on_points = order <= BWI_MAX_SUMMED_SQUARE ? BWI_PRIME_COUNT * order : 0;
    const size_t form = order * FLINT_MAX(row_size, halves->square_row_size) +
                        FLINT_MAX(order * row_size + bwi_dot_size(2 * limbs, order),
                                  on_points * bwi_row_size(2 * limbs));
    return FLINT_MAX(form, halves->limbs > 0 ? halves->size : bwi_square_rows(order) * row_size);
}

/* For the last square, of a power of up to `limbs`. All zero if it is to be done whole. */
static bwi_halves halves_for(size_t order, size_t limbs, size_t growth)
{
    if (order < BWI_LEAST_HALVED_ORDER || order * limbs < BWI_LEAST_HALVED_LIMBS ||
        limbs < 64 * (growth + 4))
        return (bwi_halves){0};
    return bwi_halves_for(order, limbs, growth);
}

#if BWI_HAVE_VECTORS

/* A little less than log2 of the radix. */
enum { DIGIT_BITS = 29 };
enum { LISTED_TERMS = 2 * BWI_MAX_SUMMED_SQUARE };

/* If the order is low, it also lists sequences. Its result i is the sum of each coefficient j of
 * the power's square times term j of sequence i, or if the exponent is odd, times term j + 1. */
typedef struct {
    bwi_combination steps;
    size_t growth;
    double terms[BWI_MAX_SUMMED_SQUARE * LISTED_TERMS];
    size_t count;
} linear_map;

typedef struct {
    bwi_decimal_power x;
    linear_map reduction, form;
    bwi_halves halves;
    bwi_buffer *kept; /* for the last levels */
} decimal_power;

/* Short numbers that own their digits. */
typedef struct {
    bwi_balanced *at;
    slong count;
} multipliers;

static multipliers multipliers_from(const fmpz *values, slong count, slong factor)
{
    const multipliers made = {bwi_new((size_t)count, sizeof *made.at), count};
    BWI_TEMPORARY(mpz, product);
    for (slong i = 0; i < count; i++) {
        fmpz_get_mpz(product, values + i);
        mpz_mul_si(product, product, factor);
        made.at[i] = bwi_balanced_from_short(product);
    }
    return made;
}

static void multipliers_clear(multipliers *list)
{
    for (slong i = 0; i < list->count; i++)
        bwi_free(list->at[i].digits);
    bwi_free(list->at);
}

/* For a sum of up to 2 order multipliers of so many bits. */
static size_t growth_of(slong bits, size_t order)
{
    return (size_t)(FLINT_ABS(bits) + (slong)FLINT_BIT_COUNT(2 * order)) / DIGIT_BITS + 1;
}

/* The most bits in a coefficient of x^j modulo the polynomial, for j < 2d. */
static slong remainder_height(const fmpz_poly_t modulus)
{
    const slong order = fmpz_poly_degree(modulus);
    BWI_TEMPORARY(bwi_fmpz_vec, value, 2 * order);
    fmpz_one(value->at + 2 * order - 1);
    slong height = 1;
    for (slong low = order - 1; low >= 0; low--) {
        fmpz *remainder = value->at + low;
        _fmpz_vec_scalar_submul_fmpz(remainder, modulus->coeffs, order, remainder + order);
        const slong bits = _fmpz_vec_max_bits(remainder, order);
        height = FLINT_MAX(height, FLINT_ABS(bits));
    }
    return height;
}

/* A term that is too long for a weight is listed as infinite. */
static void list_sequence(linear_map *map, const bwi_linear_recurrence *sequence)
{
    BWI_TEMPORARY(bwi_fmpz_vec, terms, 2 * bwi_recurrence_order(sequence));
    bwi_recurrence_expand(terms->at, sequence, terms->length);
    for (slong j = 0; j < terms->length; j++)
        map->terms[map->count * LISTED_TERMS + (size_t)j] =
            fmpz_bits(terms->at + j) < 32 ? fmpz_get_d(terms->at + j) : INFINITY;
    map->count++;
}

/* Long division of 2d coefficients, from the top: the upper d become the quotient's. */
static void reduction_init(linear_map *map, const fmpz_poly_t modulus)
{
    const uint32_t order = (uint32_t)fmpz_poly_degree(modulus);
    BWI_SCOPED(multipliers_clear)
    multipliers negated = multipliers_from(modulus->coeffs, order, -1);
    *map = (linear_map){.steps.variables = 2 * order,
                        .growth = growth_of(remainder_height(modulus), order)};
    for (uint32_t i = 0; i < order && order <= BWI_MAX_SUMMED_SQUARE; i++) {
        fmpz unit[BWI_MAX_SUMMED_SQUARE] = {0};
        unit[i] = 1;
        list_sequence(map, &(bwi_linear_recurrence){{*modulus}, 0, unit, 1});
    }
    for (uint32_t i = 2 * order - 1; i-- > 0;) {
        bwi_combination_add(&map->steps, (bwi_balanced){(int32_t[]){1}, 1}, i);
        for (uint32_t j = FLINT_MAX(i + 1, order); j <= i + order && j < 2 * order; j++)
            bwi_combination_add(&map->steps, negated.at[i + order - j], j);
        bwi_combination_assign(&map->steps, i);
    }
}

/* From r to s, such that the sum of r_i s_i is that of r_i r_j b(i + j). By symmetry, s_i is
 * b(2i) r_i and twice the sum of b(i + j) r_j for j < i. */
static void form_init(linear_map *map, const bwi_linear_recurrence *sequence, slong first)
{
    const uint32_t order = (uint32_t)bwi_recurrence_order(sequence);
    BWI_TEMPORARY(bwi_fmpz_vec, terms, 2 * order);
    bwi_recurrence_expand(terms->at, sequence, 2 * order);
    const fmpz *b = terms->at + first;
    BWI_SCOPED(multipliers_clear) multipliers once = multipliers_from(b, 2 * order - 1, 1);
    BWI_SCOPED(multipliers_clear) multipliers twice = multipliers_from(b, 2 * order - 1, 2);
    *map = (linear_map){.steps.variables = order,
                        .growth = growth_of(_fmpz_vec_max_bits(terms->at, 2 * order), order)};
    if (order <= BWI_MAX_SUMMED_SQUARE)
        list_sequence(map, sequence);
    for (uint32_t i = order; i-- > 0;) {
        for (uint32_t j = 0; j <= i; j++)
            bwi_combination_add(&map->steps, (j == i ? once : twice).at[i + j], j);
        bwi_combination_assign(&map->steps, i);
    }
}

static void move_to_rows(bwi_decimal_power *x)
{
    for (size_t i = 0; i < x->order; i++) {
        bwi_balanced *coefficient = &x->power[i];
        coefficient->digits = memcpy(bwi_power_row(x, i), coefficient->digits,
                                     coefficient->length * sizeof *coefficient->digits);
    }
}

/* Moves the power to memory that will do for the next few of the levels that are left, and for the
 * form after them. */
static void make_room(decimal_power *state, int levels, int left)
{
    bwi_decimal_power *x = &state->x;
    size_t limbs = bwi_balanced_longest(x->power, x->order);
    x->row_size = bwi_row_size(limbs);
    for (int i = 0; i < levels; i++) {
        if (i == left - 1)
            state->halves = halves_for(x->order, limbs, x->growth);
        limbs = bwi_reduced_limbs(2 * limbs, x->growth);
    }
    limbs = bwi_combination_limbs(limbs, state->form.growth);
    bwi_buffer old = x->memory;
    x->memory = (bwi_buffer){0};
    if (levels == left)
        BWI_SWAP(bwi_buffer, x->memory, *state->kept);
    bwi_buffer_reserve(&x->memory, memory_size(x->order, limbs, &state->halves) * sizeof(double));
    move_to_rows(x);
    bwi_buffer_clear(&old);
}

/* Sets the power to x^(exponent / 2^levels), for as many levels as leave it short. */
static int start_power(decimal_power *state, const fmpz_poly_t modulus, uint64_t exponent,
                       double bits)
{
    int levels = 0;
    while (ldexp(bits, -levels) > BWI_DECIMAL_START_BITS && exponent >> levels > 0)
        levels++;
    BWI_TEMPORARY(fmpz_poly, power);
    bwi_power_of_x(power, modulus, exponent >> levels, 0, state->x.transform.job);
    BWI_TEMPORARY(bwi_fmpz_vec, padded, (slong)state->x.order);
    _fmpz_vec_swap(padded->at, power->coeffs, power->length);
    BWI_SCOPED(multipliers_clear)
    multipliers start = multipliers_from(padded->at, padded->length, 1);
    memcpy(state->x.power, start.at, state->x.order * sizeof *start.at);
    make_room(state, levels % BWI_LEVELS_PER_MOVE, levels);
    return levels;
}

/* Applies a map to the square's points, if the transform has room for its weights. That takes fewer
 * numbers back, or for the form, forward. The results lie after the power. */
static bool map_points(bwi_balanced *results, decimal_power *state, const linear_map *map, bool odd)
{
    const size_t order = state->x.order;
    const double limbs = (double)bwi_balanced_longest(state->x.power, order);
    for (size_t i = 0; i < map->count; i++) {
        double weight = 0;
        for (size_t j = 0; j < 2 * order - 1; j++)
            weight += fabs(map->terms[i * LISTED_TERMS + j + odd]) *
                      (double)FLINT_MIN(j + 1, 2 * order - 1 - j);
        if (!(weight * (limbs + 1) <= BWI_MAX_SUMMED_PRODUCTS))
            return false;
    }
    const bwi_weighted_sums sums = {map->terms + odd, map->count, LISTED_TERMS};
    if (map->count > 0)
        bwi_balanced_square_sums(&state->x.transform, results, &sums, state->x.power, order,
                                 bwi_power_row(&state->x, order));
    return map->count > 0;
}

/* Squares the power, and multiplies it by x if `odd`. */
static void square_power(decimal_power *state, bool odd)
{
    bwi_widen_rows(&state->x);
    if (map_points(state->x.power, state, &state->reduction, odd))
        move_to_rows(&state->x);
    else
        bwi_square_power(&state->x, odd);
}

static bwi_balanced apply_form(decimal_power *state, bool odd)
{
    bwi_decimal_power *x = &state->x;
    bwi_balanced sum;
    if (map_points(&sum, state, &state->form, odd))
        return sum;
    const size_t limbs = bwi_balanced_longest(x->power, x->order);
    const size_t row_size = bwi_row_size(bwi_combination_limbs(limbs, state->form.growth));
    double *rows = bwi_power_row(x, x->order);
    BWI_FREED bwi_balanced *factors = bwi_new(x->order, sizeof *factors);
    for (size_t i = 0; i < x->order; i++)
        factors[i].digits = (int32_t *)(rows + i * row_size);
    bwi_combine(factors, x->order, &state->form.steps, x->power, state->form.growth,
                x->transform.job);
    return bwi_balanced_dot(&x->transform, x->power, factors, x->order, rows + x->order * row_size);
}

bool bwi_decimal_term(bwi_number *magnitude, const bwi_linear_recurrence *sequence, uint64_t n,
                      double bits, double share, bwi_buffer *memory, bwi_job *job)
{
    decimal_power state = {.x = {.order = (size_t)bwi_recurrence_order(sequence),
                                 .transform = {.job = job, .radix = BWI_DECIMAL_RADIX}},
                           .kept = memory};
    state.x.power = bwi_new(state.x.order, sizeof *state.x.power);
    reduction_init(&state.reduction, sequence->polynomial);
    form_init(&state.form, sequence, (slong)(n % 2));
    state.x.reduction = &state.reduction.steps;
    state.x.growth = state.reduction.growth;

    for (int level = start_power(&state, sequence->polynomial, n / 2, bits / 2);
         level > 0 && job->status == BW_OK; level--) {
        if (level % BWI_LEVELS_PER_MOVE == 0)
            make_room(&state, BWI_LEVELS_PER_MOVE, level);
        if (level == 1 && state.halves.limbs > 0)
            bwi_square_in_halves(&state.x, n >> level & 1, &state.halves);
        else
            square_power(&state, n >> level & 1);
        job->fraction += ldexp(share * BWI_POWER_SHARE, -level);
    }
    const bool negative = bwi_balanced_get_magnitude(magnitude, apply_form(&state, n % 2));
    job->fraction += share * (1 - BWI_POWER_SHARE);

    bwi_combination_clear(&state.reduction.steps);
    bwi_combination_clear(&state.form.steps);
    bwi_transform_clear(&state.x.transform);
    bwi_buffer_clear(memory);
    *memory = state.x.memory;
    bwi_free(state.x.power);
    return negative;
}

#endif

/* ---- Its cost ---- */

/* Blocks of a few MB, freed after one level or one part, stay with the heap. */
static const double HEAP_SHARE = 0.75;
static const double HEAP_BYTES = 24 << 20;

static double digits_in(double bits)
{
    return 2 * bits / BWI_LIMB_BITS + 0.5;
}

/* A chunk of a combination is this much longer with its tail. */
static double with_tails(double limbs, double growth_bits)
{
    const double tail = digits_in(growth_bits);
    return limbs * (1 + tail / (BWI_COMBINED_DIGITS + BWI_CHUNK_PER_TAIL * tail)) + tail / 2 + 8;
}

/* Whether map_points is sure to take the form: each of d more terms is at most d times the largest
 * coefficient times the largest term so far. */
static bool form_is_light(bwi_term_size size, double limbs)
{
    const double d = size.order;
    const double weight = d * d * exp2(size.term_bits + d * (size.height + log2(d)));
    return d <= BWI_MAX_SUMMED_SQUARE &&
           weight * limbs / 2 * BWI_SIZE_MARGIN <= BWI_MAX_SUMMED_PRODUCTS;
}

bwi_cost bwi_decimal_term_cost(bwi_term_size size, uint32_t threads)
{
    const double d = size.order;
    const double limbs = (size.bits + 3 * size.term_bits + 2 * size.height) / BWI_LIMB_BITS + 16;
    if (!bwi_transform_usable() || d > BWI_MAX_DECIMAL_ORDER ||
        !(limbs * BWI_SIZE_MARGIN < BWI_MAX_TRANSFORM_LIMBS) ||
        d * limbs / 2 * BWI_SIZE_MARGIN > BWI_MAX_SUMMED_PRODUCTS)
        return (bwi_cost){INFINITY, INFINITY};

    /* The polynomial's coefficients average two thirds of the bits of the largest. */
    const double reduction_addends = d * d * digits_in(size.height * 2 / 3) + 2 * d;
    const double form_addends = d * (d + 1) / 2 * digits_in(size.term_bits);
    const double growth = size.height + size.bits / size.index * d;
    const uint32_t workers = bwi_transform_workers(threads, limbs * fmin(2 * d, 2 * BWI_DOT_PAIRS));
    const bool is_light = form_is_light(size, limbs);
    double seconds =
        (bwi_transform_seconds((bwi_transform_work){limbs, is_light ? d : 2 * d, 1, d}) +
         bwi_combination_seconds(with_tails(limbs / 2, 2 * size.term_bits), d, form_addends)) /
        bwi_speedup(workers);
    int level = 1;
    for (; ldexp(size.bits, -level) > BWI_DECIMAL_START_BITS; level++) {
        const double length = ldexp(size.bits, -level) / BWI_LIMB_BITS + digits_in(size.height);
        seconds += (bwi_transform_seconds((bwi_transform_work){length, d, is_light ? d : 2 * d - 1,
                                                               d * (d + 1) / 2}) +
                    bwi_combination_seconds(with_tails(length, growth), 2 * d, reduction_addends)) /
                   bwi_speedup(bwi_transform_workers(threads, length * d));
    }
    const bwi_cost binary = bwi_power_of_x_cost(bwi_term_size_halved(size, level), threads);

    const size_t longest = (size_t)(limbs / 2 * BWI_SIZE_MARGIN);
    const bwi_halves halves = halves_for((size_t)d, longest / 2, (size_t)digits_in(growth));
    const double width =
        fmin(2 * limbs, BWI_COMBINED_DIGITS + (BWI_CHUNK_PER_TAIL + 3) * digits_in(growth));
    const double bytes =
        bwi_buffer_peak(sizeof(double) * (double)memory_size((size_t)d, longest, &halves)) +
        bwi_transform_bytes(limbs, 1, threads) + threads * 8 * (d + 2) * width +
        32 * (reduction_addends + form_addends) + binary.bytes;
    return (bwi_cost){seconds + binary.seconds + 3 * d * d * bwi_gmp_seconds(growth, size.height) +
                          bytes * BWI_RATE(fresh_byte),
                      bytes + fmin(HEAP_SHARE * bytes, HEAP_BYTES)};
}
