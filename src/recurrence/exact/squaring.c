#include "recurrence/exact/squaring.h"

#include "base/algebra.h"

/* Room for one digit before a number, that leaves it aligned. */
enum { LEAD_LIMBS = 8 };

static size_t row_size_for(size_t square_limbs, size_t growth)
{
    return bwi_row_size(bwi_reduced_limbs(square_limbs, growth));
}

/* Memory is rows of a half, and then the lowest limbs. The rows are:
 *
 *     | the power | 2 order and the spare ones | order for V | order for U |
 *
 * The lowest limbs are found first, in all that follows the power. Then U is, in the rows after the
 * power, and V in those before U's. The whole square takes the place of the first two groups. */
bwi_halves bwi_halves_for(size_t order, size_t limbs, size_t growth)
{
    bwi_halves halves = {.limbs = (size_t)1 << bwi_depth_of(limbs)};
    const size_t square = bwi_reduced_limbs(2 * limbs, growth) + 1;
    if (2 * square < 3 * halves.limbs) {
        halves.limbs /= 2;
        halves.low_limbs = square - 2 * halves.limbs;
    }
    halves.row_size = row_size_for(halves.limbs, growth);
    halves.square_row_size =
        row_size_for(LEAD_LIMBS + 2 * halves.limbs + halves.low_limbs + 4, growth);
    halves.power_rows = FLINT_MAX(order, (order * bwi_row_size(limbs) - 1) / halves.row_size + 1);
    const size_t rows = bwi_square_rows(order), low = halves.low_limbs;
    halves.size = halves.power_rows * halves.row_size +
                  FLINT_MAX(rows * row_size_for(2 * low, growth),
                            rows * halves.row_size + order * row_size_for(low, growth));
    return halves;
}

#if BWI_HAVE_VECTORS

void bwi_widen_rows(bwi_decimal_power *power)
{
    const size_t limbs = 2 * bwi_balanced_longest(power->power, power->order);
    power->row_size = FLINT_MAX(power->row_size, row_size_for(limbs, power->growth));
}

/* The reduced square of `factor`, which `results` may be. It goes to the rows from `first` on. */
static void square_and_reduce(bwi_balanced *results, const bwi_balanced *factor, bool odd,
                              bwi_wrap wrap, bwi_rows rows, size_t first, bwi_decimal_power *power)
{
    BWI_FREED bwi_balanced *square = bwi_new(2 * power->order, sizeof *square);
    bwi_balanced_square(&power->transform, square + odd, factor, power->order, wrap, rows);
    for (size_t i = 0; i < power->order; i++)
        results[i].digits = (int32_t *)(rows.start + (first + i) * rows.size);
    bwi_combine(results, power->order, power->reduction, square, power->growth,
                power->transform.job);
}

void bwi_square_power(bwi_decimal_power *power, bool odd)
{
    const bwi_rows rows = {power->memory.start,
                           power->memory.size / sizeof(double) / power->row_size, power->row_size};
    square_and_reduce(power->power, power->power, odd, (bwi_wrap){0}, rows, 0, power);
}

/* ---- In halves ----
 * Before any carry, a coefficient of the square is a + b Y + c Y^2, and wraps round to the halves
 * U = a + b + c and V = a - b + c. The reduction is linear, so the same holds after it. Twice the
 * coefficient is
 *
 *     U + V - W + (U - V) Y + W Y^2,    where W = 2c.
 *
 * If there is a c, W is below a quarter of the radix to the low limbs, which divides Y. So it is
 * U + V less twice the coefficient, cut to those limbs. Times half the radix, the whole has 0 for
 * its lowest digit, and then the coefficient. */

typedef struct {
    const bwi_decimal_power *power;
    const bwi_halves *halves;
    const bwi_balanced *u, *v, *low;
} joining;

static bwi_balanced lowest(bwi_balanced number, size_t limbs)
{
    return bwi_balanced_of(number.digits, FLINT_MIN(number.length, 2 * limbs));
}

enum { ADDENDS = 3 };

/* Multiplies `sum`'s limbs from `place` on by factors[0], and adds multiples of the others there.
 */
static void add_multiples(bwi_balanced *sum, size_t place, const bwi_balanced others[ADDENDS],
                          const int32_t factors[1 + ADDENDS])
{
    const size_t below = FLINT_MIN(sum->length, 2 * place);
    memset(sum->digits + below, 0, (2 * place - below) * sizeof *sum->digits);
    bwi_balanced upper = {sum->digits + 2 * place, sum->length - below};
    const bwi_balanced inputs[] = {upper, others[0], others[1], others[2]};
    BWI_SCOPED(bwi_combination_clear) bwi_combination multiples = {.variables = 1 + ADDENDS};
    for (uint32_t i = 0; i <= ADDENDS; i++)
        bwi_combination_add(&multiples, (bwi_balanced){(int32_t[]){factors[i]}, 1}, i);
    bwi_combination_assign(&multiples, 0);
    bwi_combine(&upper, 1, &multiples, inputs, 2, &(bwi_job){.threads = 1});
    *sum = bwi_balanced_of(sum->digits, 2 * place + upper.length);
}

static void join_halves(void *data, size_t i, uint32_t worker)
{
    (void)worker;
    const joining *work = data;
    const size_t half = work->halves->limbs, low = work->halves->low_limbs;
    const bwi_balanced u = work->u[i], v = work->v[i], none = {NULL, 0};
    bwi_balanced w = work->low[i];
    if (low > 0)
        add_multiples(&w, 0, (bwi_balanced[]){lowest(u, low), lowest(v, low), none},
                      (int32_t[]){-2, 1, 1, 0});
    w = lowest(w, low);
    const int32_t h = BWI_DECIMAL_RADIX / 2;
    bwi_balanced sum = {work->power->power[i].digits - 1, 0};
    add_multiples(&sum, 0, (bwi_balanced[]){u, v, w}, (int32_t[]){1, h, h, -h});
    add_multiples(&sum, half, (bwi_balanced[]){u, v, none}, (int32_t[]){1, h, -h, 0});
    if (w.length > 0)
        add_multiples(&sum, 2 * half, (bwi_balanced[]){w, none, none}, (int32_t[]){1, h, 0, 0});
    work->power->power[i].length = sum.length - (sum.length > 0);
}

static void square_lowest(bwi_balanced *low, bwi_decimal_power *power, bool odd,
                          const bwi_halves *halves)
{
    const size_t order = power->order, limbs = halves->low_limbs;
    const size_t start = halves->power_rows * halves->row_size;
    const size_t size = row_size_for(2 * limbs, power->growth);
    double *memory = power->memory.start;
    for (size_t i = 0; i < order; i++)
        low[i] = lowest(power->power[i], limbs);
    square_and_reduce(low, low, odd, (bwi_wrap){0},
                      (bwi_rows){memory + start, (halves->size - start) / size, size}, 0, power);
    for (size_t i = 0; i < order; i++) {
        double *kept = memory + halves->size - (i + 1) * row_size_for(limbs, power->growth);
        low[i] = lowest(low[i], limbs);
        low[i].digits = memcpy(kept, low[i].digits, low[i].length * sizeof *low[i].digits);
    }
}

void bwi_square_in_halves(bwi_decimal_power *power, bool odd, const bwi_halves *halves)
{
    const size_t order = power->order, size = halves->row_size, rows = bwi_square_rows(order);
    const size_t before_u = halves->power_rows + rows - order;
    BWI_FREED bwi_balanced *u = bwi_new(3 * order, sizeof *u);
    bwi_balanced *v = u + order, *low = v + order;
    double *memory = power->memory.start;
    if (halves->low_limbs > 0)
        square_lowest(low, power, odd, halves);
    square_and_reduce(u, power->power, odd, (bwi_wrap){halves->limbs, false},
                      (bwi_rows){memory + halves->power_rows * size, rows, size}, rows - order,
                      power);
    square_and_reduce(v, power->power, odd, (bwi_wrap){halves->limbs, true},
                      (bwi_rows){memory, before_u, size}, before_u - order, power);

    power->row_size = halves->square_row_size;
    for (size_t i = 0; i < order; i++)
        power->power[i] = (bwi_balanced){(int32_t *)(bwi_power_row(power, i) + LEAD_LIMBS), 0};
    bwi_job *job = power->transform.job;
    bwi_job_run(job, job->threads, order, join_halves, &(joining){power, halves, u, v, low});
}

#endif
