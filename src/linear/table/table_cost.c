#include <math.h>

#include "linear/product_cost.h"
#include "linear/system.h"
#include "linear/table/state_vector.h"
#include "linear/table/table.h"

/* Times at which the work of a step is sampled. */
enum { SAMPLES = 8 };

/* What the smallest front takes besides its planes. */
static const double SMALL_BYTES = 512;

typedef struct {
    const bwi_system *system;
    bwi_profile profile;
    bwi_layout layout;
    double steps;
    double bits;  /* that a number would reach if it were not reduced */
    double limbs; /* that it does reach */
} forecast;

static forecast forecast_for(const bwi_system *system, double steps, mpz_srcptr modulus)
{
    forecast f = {.system = system, .profile = bwi_profile_of(system), .steps = steps};
    f.bits = bwi_layout_bits(system, steps, modulus);
    f.layout = bwi_layout_choose(system, &f.profile, f.bits, modulus);
    f.limbs = f.layout.planes * (double)f.layout.width;
    return f;
}

/* How many positions a window holds `time` steps after it began as `first`. */
static double spread(const forecast *f, bwi_window first, double time)
{
    const double size = (double)f->system->states / f->system->period;
    const double low = fmax(0, first.low + time * (double)f->profile.least_shift);
    const double high = fmin(size, first.high + time * (double)f->profile.most_shift);
    return fmax(1, high - low);
}

/* A step on a plane also pays its share of the reductions by a modulus of many words. */
static double position_seconds(const forecast *f)
{
    if (f->layout.planes < (double)f->layout.most_planes)
        return f->layout.position_seconds;
    const double bits = f->limbs * f->layout.radix;
    const double slack = bits - (double)mpz_sizeinbase(f->layout.modulus, 2);
    const double reduction = 3 * BWI_READ_SECONDS + 2 * f->limbs * BWI_READ_LIMB_SECONDS +
                             2 * bwi_product_seconds(slack, bits);
    return f->layout.position_seconds +
           reduction * f->bits / slack / (f->steps + 1) / f->layout.planes;
}

/* One front's steps, in rounds of at most `round_steps`. */
static double stepping_seconds(const forecast *f, double threads, double round_steps)
{
    const bwi_window start = bwi_window_of(f->system->start, bwi_class_size(f->system, 0));
    const double plane_bits = (double)(f->layout.width * f->layout.radix);
    const double per_position = position_seconds(f);
    double seconds = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const double part = (i + 0.5) / SAMPLES;
        const double planes = fmin(f->layout.planes, 1 + floor(part * f->bits / plane_bits));
        const double step =
            planes * (BWI_PLANE_SECONDS + spread(f, start, part * f->steps) * per_position);
        const double round = step * fmin(round_steps, f->layout.headroom);
        const double groups = fmin(fmin(threads, planes), 1 + floor(round / BWI_THREAD_SECONDS));
        seconds += step * ceil(planes / groups) / planes * f->steps / SAMPLES;
    }
    return seconds;
}

static double read_seconds(const forecast *f)
{
    return BWI_READ_SECONDS + f->limbs * BWI_READ_LIMB_SECONDS;
}

/* Adds what every front needs to the rest of a cost. */
static bwi_cost with_fronts(const forecast *f, double fronts, double threads_each, bwi_cost rest)
{
    /* Residues are reduced just after they spill into one plane too many. */
    const double planes = f->layout.planes + (f->layout.planes >= (double)f->layout.most_planes);
    const double bytes = bwi_front_bytes(&f->profile, &f->layout, planes, threads_each) +
                         bwi_stepper_bytes(f->system, &f->profile) + 32 * f->limbs + SMALL_BYTES;
    const double size = (double)f->profile.edges + f->system->states;
    const bool fits =
        f->profile.edges <= BWI_MAX_TABLE_EDGES && fronts * 64 * f->limbs < BWI_MAX_BITS;
    return (bwi_cost){fits ? rest.seconds + fronts * size * BWI_PREPARE_SECONDS : INFINITY,
                      BWI_MEMORY_MARGIN * (rest.bytes + fronts * bytes)};
}

bwi_cost bwi_table_term_cost(const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                             uint32_t threads)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    const forecast f = forecast_for(system, ceil((double)k / 2), modulus);
    const double threads_each = fmax(1, floor(threads / 2.0));
    const double bits = f.limbs * f.layout.radix;
    const double seconds = 2 * stepping_seconds(&f, threads_each, INFINITY) +
                           f.profile.largest_class / threads_each *
                               (2 * read_seconds(&f) + bwi_product_seconds(bits, bits));
    const bool shared = threads > 1 && seconds > 4 * BWI_THREAD_SECONDS;
    const double reversed_bytes = 4 * (double)f.profile.edges + 20.0 * system->states;
    return with_fronts(&f, 2, threads_each,
                       (bwi_cost){shared ? seconds / 2 : seconds, reversed_bytes});
}

bwi_cost bwi_table_stream_cost(const bwi_system *system, bwi_progression indexes,
                               mpz_srcptr modulus, uint32_t threads)
{
    if (system->states == 0 || indexes.count == 0)
        return (bwi_cost){(double)indexes.count * BWI_MPZ_CALL_SECONDS, 0};
    const forecast f = forecast_for(system, bwi_progression_last(indexes), modulus);
    double ends = 0;
    for (uint32_t state = 0; state < system->states; state++)
        ends += system->end[state] != 0;
    const double mean_limbs =
        modulus != NULL ? f.limbs : f.limbs * (1 + (double)indexes.first / (f.steps + 1)) / 2;
    const double term =
        3 * BWI_READ_SECONDS +
        mean_limbs * (BWI_READ_LIMB_SECONDS + ends / system->period * BWI_WORD_TERM_SECONDS);
    const double stepping = stepping_seconds(&f, threads, f.steps / (double)indexes.count);
    return with_fronts(&f, 1, threads, (bwi_cost){stepping + (double)indexes.count * term, 0});
}

bwi_cost bwi_table_vector_cost(const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                               uint32_t threads)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    const forecast f = forecast_for(system, (double)k, modulus);
    const double count = bwi_class_size(system, (uint32_t)(k % system->period));
    const double bits = modulus == NULL ? f.bits : fmin(f.bits, (double)mpz_sizeinbase(modulus, 2));
    const bwi_cost rest = {
        stepping_seconds(&f, threads, INFINITY) + count * 2 * read_seconds(&f),
        bits <= FLINT_BITS - 2 ? 0 : count * (BWI_MPZ_BYTES + bits / 8),
    };
    return with_fronts(&f, 1, threads, rest);
}
