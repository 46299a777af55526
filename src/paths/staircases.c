#include "paths/staircases.h"

#include "arith/ring/ring.h"
#include "base/job.h"
#include "paths/tuning.h"

enum { LEVELS = 32 };

/* The counts of one tick, at the places from `first` on. All others are 0. */
typedef struct {
    ulong *room, *at;
    int64_t first, length;
} counts;

typedef struct {
    const bwi_staircases *stairs;
    bwi_ring ring;
    bwi_job job;
    double done_seconds, all_seconds;
    int64_t *shifts;       /* the d of each step */
    counts powers[LEVELS]; /* P^(2^level), as far as the end's place; made when first needed */
    bwi_trap *spare;       /* room for all the traps */
} crossing;

static void counts_clear(counts *row)
{
    bwi_free(row->room);
}

static int64_t last_of(const counts *row)
{
    return row->first + row->length - 1;
}

static ulong *count_at(const counts *row, int64_t place, const crossing *c)
{
    return row->at + (size_t)(place - row->first) * c->ring.width;
}

/* Up to the end's place at most. */
static counts zeros(int64_t first, int64_t last, const crossing *c)
{
    const int64_t length = FLINT_MIN(last, c->stairs->place) - first + 1;
    ulong *room = bwi_ring_vector((size_t)length, &c->ring);
    return (counts){room, room, first, length};
}

/* Drops what cannot reach the end, and the zeros at both sides, such as those behind a border. */
static void trim(counts *row, int64_t tick, const crossing *c)
{
    const int64_t lowest = (int64_t)bwi_staircases_places(c->stairs, tick).low;
    for (; row->length > 0 && (row->first < lowest || bwi_ring_is_zero(row->at, 1, &c->ring));
         row->first++, row->length--)
        row->at += c->ring.width;
    while (row->length > 0 && bwi_ring_is_zero(count_at(row, last_of(row), c), 1, &c->ring))
        row->length--;
}

/* Adds z^shift times the part, as far as the sum goes. */
static void add_shifted(const counts *sum, const counts *part, int64_t shift, const crossing *c)
{
    const int64_t length = FLINT_MIN(part->length, last_of(sum) - part->first - shift + 1);
    if (length > 0)
        bwi_ring_add(count_at(sum, part->first + shift, c), part->at, (size_t)length, &c->ring);
}

static counts product(const counts *a, const counts *b, const crossing *c)
{
    const counts made = zeros(a->first + b->first, last_of(a) + last_of(b), c);
    c->ring.kernel->multiply(made.at, 0, (size_t)made.length,
                             (bwi_ring_poly){a->at, (size_t)FLINT_MIN(a->length, made.length)},
                             (bwi_ring_poly){b->at, (size_t)FLINT_MIN(b->length, made.length)},
                             &c->ring);
    return made;
}

static const counts *power(size_t level, crossing *c)
{
    if (c->powers[level].room == NULL) {
        const counts *root = power(level - 1, c);
        c->powers[level] = product(root, root, c);
    }
    return &c->powers[level];
}

static double addition_seconds(mpz_srcptr modulus)
{
    return mpz_fits_ulong_p(modulus) ? BWI_STAIRCASE_SUM_SECONDS : BWI_RATE(integer_call);
}

static bw_status report(crossing *c, double seconds)
{
    c->done_seconds += seconds;
    return bwi_job_advance(&c->job, seconds,
                           c->done_seconds / fmax(c->done_seconds, c->all_seconds));
}

/* Tick by tick. The step u leaves each count in its place. */
static bw_status step_through(counts *row, int64_t tick, int64_t end, bwi_traps traps, crossing *c)
{
    const size_t steps = c->stairs->instance->question->move_count;
    const int64_t last = last_of(row) + c->stairs->degree * (end - tick);
    const double sums = (double)(end - tick) * (double)(last - row->first) * (double)steps;
    BWI_SCOPED(counts_clear) counts before = zeros(row->first, last, c);
    BWI_SCOPED(counts_clear) counts given = *row;
    *row = zeros(given.first, last, c);
    bwi_ring_copy(row->at, given.at, (size_t)given.length, &c->ring);
    row->length = given.length;
    while (tick++ < end && row->length > 0) {
        bwi_ring_copy(before.at, row->at, (size_t)row->length, &c->ring);
        before.first = row->first;
        before.length = row->length;
        row->length = FLINT_MIN(row->length + c->stairs->degree, c->stairs->place - row->first + 1);
        for (size_t i = 0; i < steps; i++)
            if (c->shifts[i] > 0)
                add_shifted(row, &before, c->shifts[i], c);
        for (const bwi_trap *trap = traps.at; trap < traps.at + traps.count; trap++)
            if (trap->tick == tick && row->first <= trap->place && trap->place <= last_of(row))
                bwi_ring_zero(count_at(row, trap->place, c), 1, &c->ring);
        trim(row, tick, c);
    }
    return report(c, sums * addition_seconds(c->ring.modulus));
}

static bw_status advance(counts *row, int64_t tick, int64_t end, bwi_traps traps, crossing *c);

/* The first part is a power of two. The traps of each stay in their order. */
static bw_status advance_in_two(counts *row, int64_t tick, int64_t end, bwi_traps traps,
                                crossing *c)
{
    const int64_t middle = tick + (INT64_C(1) << (FLINT_BIT_COUNT((ulong)(end - tick - 1)) - 1));
    size_t early = 0;
    size_t late = 0;
    for (size_t i = 0; i < traps.count; i++)
        if (traps.at[i].tick <= middle)
            traps.at[early++] = traps.at[i];
        else
            c->spare[late++] = traps.at[i];
    memcpy(traps.at + early, c->spare, late * sizeof *c->spare);
    BWI_TRY(advance(row, tick, middle, (bwi_traps){traps.at, early}, c));
    return advance(row, middle, end, (bwi_traps){traps.at + early, late}, c);
}

/* Takes a cluster off the top of the traps. It gives the places from which they can be met, and no
 * other trap can be met from those. Clusters lie far apart, so that there are few. */
static bwi_interval take_cluster(bwi_traps *cluster, bwi_traps *traps, int64_t tick, int64_t end,
                                 int64_t degree)
{
    const size_t count = traps->count;
    const int64_t high = traps->at[count - 1].place;
    int64_t low = high;
    while (traps->count > 0 &&
           traps->at[traps->count - 1].place >= low - degree * (end - tick) / 2) {
        const bwi_trap trap = traps->at[--traps->count];
        low = FLINT_MIN(low, trap.place - degree * (trap.tick - tick));
    }
    *cluster = (bwi_traps){traps->at + traps->count, count - traps->count};
    return (bwi_interval){low, high};
}

/* Takes the counts from one tick to a later one. The traps, by rising place, are all that they can
 * meet on the way, and are left in any order. */
static bw_status advance(counts *row, int64_t tick, int64_t end, bwi_traps traps, crossing *c)
{
    const int64_t ticks = end - tick;
    trim(row, tick, c);
    if (row->length == 0)
        return BW_OK;
    if (ticks <= BWI_STEPPED_TICKS)
        return step_through(row, tick, end, traps, c);
    if ((ticks & (ticks - 1)) != 0)
        return advance_in_two(row, tick, end, traps, c);
    BWI_SCOPED(counts_clear) counts safe = *row;
    *row = zeros(safe.first, last_of(&safe) + c->stairs->degree * ticks, c);
    for (bwi_traps cluster; traps.count > 0;) {
        const bwi_interval places =
            bwi_overlap(take_cluster(&cluster, &traps, tick, end, c->stairs->degree),
                        (bwi_interval){safe.first, last_of(&safe)});
        if (places.low > places.high)
            continue;
        BWI_SCOPED(counts_clear) counts near = zeros((int64_t)places.low, (int64_t)places.high, c);
        bwi_ring_copy(near.at, count_at(&safe, near.first, c), (size_t)near.length, &c->ring);
        bwi_ring_zero(count_at(&safe, near.first, c), (size_t)near.length, &c->ring);
        BWI_TRY(advance_in_two(&near, tick, end, cluster, c));
        add_shifted(row, &near, 0, c);
    }
    trim(&safe, tick, c);
    if (safe.length == 0)
        return BW_OK;
    BWI_SCOPED(counts_clear)
    counts far = product(&safe, power(FLINT_BIT_COUNT((ulong)ticks) - 1, c), c);
    add_shifted(row, &far, 0, c);
    return report(c, (double)far.length * BWI_STAIRCASE_PLACE_SECONDS * (double)c->ring.width);
}

static void crossing_init(crossing *c, const bwi_staircases *stairs, mpz_srcptr modulus,
                          size_t traps, bw_context *context)
{
    const bw_question *question = stairs->instance->question;
    *c = (crossing){.stairs = stairs,
                    .job = bwi_job_of(context, "staircases"),
                    .all_seconds = bwi_staircases_cost(stairs, modulus).seconds,
                    .shifts = bwi_new(question->move_count, sizeof *c->shifts),
                    .spare = bwi_new(traps, sizeof *c->spare)};
    bwi_ring_init(&c->ring, modulus);
    c->powers[0] = zeros(0, stairs->degree, c);
    for (size_t i = 0; i < question->move_count; i++) {
        c->shifts[i] = (int64_t)(bwi_cross(stairs->u, bwi_move_vector(question->moves[i])) /
                                 bwi_cross(stairs->u, stairs->w));
        if (c->shifts[i] <= stairs->place)
            bwi_ring_set_word(count_at(&c->powers[0], c->shifts[i], c), 1, &c->ring);
    }
}

static void crossing_clear(crossing *c)
{
    for (size_t level = 0; level < LEVELS; level++)
        counts_clear(&c->powers[level]);
    bwi_free(c->shifts);
    bwi_free(c->spare);
    bwi_ring_clear(&c->ring);
}

bw_status bwi_staircases_count(mpz_t count, const bwi_staircases *stairs, mpz_srcptr modulus,
                               bw_context *context)
{
    const bwi_traps traps = bwi_staircases_traps(stairs);
    BWI_FREED bwi_trap *owned = traps.at;
    BWI_LOCAL(crossing, c, stairs, modulus, traps.count, context);
    BWI_SCOPED(counts_clear) counts row = zeros(0, 0, &c);
    bwi_ring_set_word(row.at, 1, &c.ring);
    BWI_TRY(advance(&row, 0, stairs->ticks, traps, &c));
    trim(&row, stairs->ticks, &c);
    mpz_set_ui(count, 0);
    if (row.length > 0)
        mpz_set(count, BWI_RING_VIEW(row.at, &c.ring));
    return BW_OK;
}

/* ---- The price ---- */

double bwi_staircases_least_seconds(const bwi_staircases *stairs)
{
    return BWI_STAIRCASE_SECONDS + (double)stairs->instance->blocked.count * BWI_TRAP_SECONDS +
           (double)stairs->place * BWI_STAIRCASE_PLACE_SECONDS;
}

/* Cut the board into cells of s ticks by D s places. A product by P^s is made for about each cell
 * that a border runs through, and the least cells are stepped. Near the start and the end few
 * places matter, so the longest factors have about half of them. */
bwi_cost bwi_staircases_cost(const bwi_staircases *stairs, mpz_srcptr modulus)
{
    const bwi_borders borders = bwi_staircases_borders(stairs);
    const double places = (double)stairs->place + 1;
    const double steps = (double)stairs->instance->question->move_count;
    double seconds = bwi_staircases_least_seconds(stairs) + borders.traps * BWI_TRAP_SECONDS;
    for (int64_t ticks = BWI_STEPPED_TICKS;
         ticks == BWI_STEPPED_TICKS || 2 * ticks <= stairs->ticks; ticks *= 2) {
        const double s = (double)ticks;
        const double width = fmin(places, s * (double)stairs->degree);
        const double cells =
            1 + fmin(borders.area / s / width, borders.length / s + 2 * borders.chains);
        if (ticks == BWI_STEPPED_TICKS)
            seconds += cells * s * 2 * width * steps * addition_seconds(modulus) +
                       (borders.length + borders.chains * s) * BWI_STAIRCASE_TICK_SECONDS;
        else
            seconds += cells * bwi_ring_product_seconds(modulus, width);
    }
    return (bwi_cost){seconds, borders.traps * 3 * sizeof(bwi_trap) +
                                   places * 12 * bwi_ring_element_bytes(modulus) +
                                   bwi_ring_product_bytes(modulus, 0.6 * places)};
}
