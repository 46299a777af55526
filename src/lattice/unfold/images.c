/* The method of images. A wall is a mirror if every step changes the level by 0 or one `unit`, and
 * the steps down are the steps up, less one `shift`, with their weights in one `ratio`. Then
 * c(m - t shift) = ratio^t c(m) for an m that is t units up. So a source t units before the first
 * forbidden level cancels, all along that level, against one of -ratio^-t times its strength, at
 * t shifts from it.
 *
 * Let a set of sources be closed under every mirror, with the start as its only one inside the
 * walls. Their free walks obey the steps' recurrence, are 0 on each wall, and begin as the start's
 * do. No step jumps a wall, so inside they are the count. An image from which no walk comes to an
 * end in time may be left out, since the error that it leaves on a wall comes to none either. */
#include "base/random.h"
#include "lattice/unfold/walled.h"

static const char NO_MIRROR[] = "the steps are not symmetric about a wall within reach";
static const char NO_CHAMBER[] = "the reflections in the walls do not fit together";

typedef struct {
    bwi_wall wall;
    int64_t unit;
    bw_point shift;
    const fmpz *up, *down; /* the ratio is down / up */
    bwi_i128 ends;         /* their highest level */
} mirror;

typedef struct {
    bw_point at, start;
    fmpq strength;
    size_t earlier; /* as in `latest`, for those before it */
} source;

enum { BUCKETS = 512 };

typedef struct {
    const bwi_walled *w;
    const mirror *mirrors;
    source *found;
    size_t count, capacity;
    size_t recent; /* where the last layer but one begins: no reflection leads further back */
    uint32_t latest[BUCKETS]; /* for each hash, 1 + the place of its last source, or 0 */
} orbits;

static void orbits_clear(orbits *o)
{
    for (size_t i = 0; i < o->count; i++)
        fmpq_clear(&o->found[i].strength);
    bwi_free(o->found);
}

static size_t bucket_of(const bw_point *square)
{
    uint64_t hash = 0;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        hash = bwi_random_next(&(uint64_t){hash + (uint64_t)square->at[axis]});
    return hash % BUCKETS;
}

static void add_source(orbits *o, source found)
{
    uint32_t *latest = &o->latest[bucket_of(&found.at)];
    found.earlier = *latest;
    BWI_APPEND(o->found, o->count, o->capacity) = found;
    *latest = (uint32_t)o->count;
}

static const bwi_monomial *next_at_level(const bwi_monomial *step, const bwi_monomial *end,
                                         const mirror *m, int64_t level)
{
    while (step < end && bwi_point_dot(&m->wall.normal, &step->power) != level)
        step++;
    return step;
}

/* A shift keeps the steps' order, so they pair off in it. */
static bool steps_pair_off(mirror *m, const bwi_laurent *steps)
{
    BWI_TEMPORARY(fmpz, cross);
    const bwi_monomial *end = steps->terms + steps->count;
    const bwi_monomial *up = next_at_level(steps->terms, end, m, m->unit);
    const bwi_monomial *down = next_at_level(steps->terms, end, m, -m->unit);
    if (up == end || down == end)
        return false;
    m->shift = bwi_point_add(up->power, -1, down->power);
    m->up = &up->coefficient;
    m->down = &down->coefficient;
    while (up < end && down < end) {
        const bw_point shifted = bwi_point_add(down->power, 1, m->shift);
        fmpz_mul(cross, &up->coefficient, m->down);
        fmpz_submul(cross, &down->coefficient, m->up);
        if (bwi_point_compare(&shifted, &up->power) != 0 || !fmpz_is_zero(cross))
            return false;
        up = next_at_level(up + 1, end, m, m->unit);
        down = next_at_level(down + 1, end, m, -m->unit);
    }
    return up == down;
}

static bool find_mirror(mirror *m, const bwi_walled *w, bwi_wall wall)
{
    *m = (mirror){.wall = wall,
                  .unit = (int64_t)bwi_walled_rise(w, wall.normal, 1),
                  .ends = bwi_ends_level(w, wall.normal)};
    for (size_t i = 0; i < w->slides.count; i++)
        if (bwi_point_dot(&wall.normal, &w->slides.terms[i].power) != 0)
            return false;
    for (size_t i = 0; i < w->steps.count; i++) {
        const bwi_i128 level = bwi_point_dot(&wall.normal, &w->steps.terms[i].power);
        if (level != 0 && level != m->unit && level != -m->unit)
            return false;
    }
    return m->unit > 0 && steps_pair_off(m, &w->steps);
}

/* To the first forbidden level that steps can come to. All images of a start agree on that level,
 * since a shift is a difference of steps. */
static bwi_i128 units_before(const mirror *m, const bw_point *square)
{
    const bwi_i128 room = m->wall.bound - bwi_point_dot(&m->wall.normal, square);
    return room >= 0 ? room / m->unit + 1 : (room + 1) / m->unit;
}

static bool move_image(bw_point *square, bw_point shift, bwi_i128 units)
{
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        square->at[axis] = bwi_level_as_side(square->at[axis] + units * shift.at[axis]);
        if (bwi_side_is_open(square->at[axis]))
            return false;
    }
    return true;
}

static bool weigh_image(fmpq_t strength, const fmpq_t original, const mirror *m, bwi_i128 units)
{
    fmpq_set_fmpz_frac(strength, m->up, m->down);
    if (!fmpq_is_one(strength)) {
        if (fabs((double)units) * (double)fmpq_height_bits(strength) +
                (double)fmpq_height_bits(original) >
            BWI_MOST_COEFFICIENT_BITS)
            return false;
        fmpq_pow_si(strength, strength, (slong)units);
    }
    fmpq_mul(strength, strength, original);
    fmpq_neg(strength, strength);
    return true;
}

static const char *add_image(orbits *o, size_t of, const mirror *in)
{
    bw_point at = o->found[of].at;
    const bwi_i128 units = units_before(in, &at);
    if (!move_image(&at, in->shift, units))
        return BWI_TOO_FAR;
    const uint64_t moves = bwi_moves_from(o->w, &at);
    bool is_inside = true;
    for (const mirror *m = o->mirrors; m < o->mirrors + o->w->wall_count; m++) {
        const bwi_i128 level = bwi_point_dot(&m->wall.normal, &at);
        if (moves != BWI_UNLIMITED && level - m->ends > (bwi_i128)moves * m->unit)
            return NULL;
        is_inside &= level <= m->wall.bound;
    }
    BWI_TEMPORARY(fmpq, strength);
    if (!weigh_image(strength, &o->found[of].strength, in, units))
        return BWI_TOO_FAR;
    for (size_t i = o->latest[bucket_of(&at)]; i > o->recent; i = o->found[i - 1].earlier)
        if (bwi_point_compare(&o->found[i - 1].at, &at) == 0)
            return fmpq_equal(strength, &o->found[i - 1].strength) ? NULL : NO_CHAMBER;
    if (is_inside || o->count >= BWI_MOST_FREE_TERMS)
        return is_inside ? NO_CHAMBER : BWI_TOO_MANY_TERMS;
    source image = {at, o->found[of].start, {0, 1}, 0};
    fmpq_swap(&image.strength, strength);
    add_source(o, image);
    return NULL;
}

static const char *add_orbit(orbits *o, const bwi_monomial *start)
{
    source first = {start->power, start->power, {0, 1}, 0};
    fmpz_set(fmpq_numref(&first.strength), &start->coefficient);
    size_t layer = o->recent = o->count, next = layer + 1;
    add_source(o, first);
    for (size_t i = layer; i < o->count; i++) {
        if (i == next) {
            o->recent = layer;
            layer = next;
            next = o->count;
        }
        for (size_t j = 0; j < o->w->wall_count; j++)
            BWI_TRY_STAGE(add_image(o, i, &o->mirrors[j]));
    }
    return NULL;
}

/* ---- One wall that is no mirror ----
 * Let d be the only step away from the wall, and every level a multiple of d's. Of the rotations of
 * a walk of n steps that goes j times as far from the wall as d does, j in n never come back to the
 * level they began at (the cycle lemma), and those begin with d. Differentiating P^n turns j / n
 * into a sum over the steps s. So a start within d of the wall has the sources start + s - d, as
 * strong as level(s) w(s) / level(d) w(d). Read backward, the same holds if d is the only step
 * toward the wall, and the ends are within d of it. */

static const bwi_monomial *find_lone_step(const bwi_walled *w, int sign)
{
    const bw_point *normal = &w->walls->normal;
    const bwi_monomial *lone = NULL, *end = w->steps.terms + w->steps.count;
    for (const bwi_monomial *step = w->steps.terms; step < end; step++)
        if (sign * bwi_point_dot(normal, &step->power) > 0)
            lone = step;
    if (lone == NULL)
        return NULL;
    const bwi_i128 unit = sign * bwi_point_dot(normal, &lone->power);
    for (const bwi_monomial *step = w->steps.terms; step < end; step++) {
        const bwi_i128 level = sign * bwi_point_dot(normal, &step->power);
        if (step != lone && (level > 0 || level % unit != 0))
            return NULL;
    }
    const bwi_i128 depth = (sign > 0 ? bwi_ends_level : bwi_starts_level)(w, bwi_opposite(*normal));
    return w->walls->bound + depth < unit ? lone : NULL;
}

static const char *add_rotations(orbits *o)
{
    const bwi_walled *w = o->w;
    if (w->wall_count != 1 || w->slides.count > 0)
        return NO_MIRROR;
    const bwi_monomial *away = find_lone_step(w, -1),
                       *lone = away != NULL ? away : find_lone_step(w, 1);
    if (lone == NULL || w->starts.count * w->steps.count > BWI_MOST_FREE_TERMS)
        return lone == NULL ? NO_MIRROR : BWI_TOO_MANY_TERMS;
    const bwi_i128 unit = bwi_point_dot(&w->walls->normal, &lone->power);
    for (const bwi_monomial *start = w->starts.terms; start < w->starts.terms + w->starts.count;
         start++)
        for (const bwi_monomial *step = w->steps.terms; step < w->steps.terms + w->steps.count;
             step++) {
            source image = {start->power, start->power, {0, 1}, 0};
            if (!move_image(&image.at, bwi_point_add(step->power, -1, lone->power), 1))
                return BWI_TOO_FAR;
            fmpq_set_fmpz_frac(&image.strength, &step->coefficient, &lone->coefficient);
            fmpq_mul_si(&image.strength, &image.strength,
                        (slong)(bwi_point_dot(&w->walls->normal, &step->power) / unit));
            fmpq_mul_fmpz(&image.strength, &image.strength, &start->coefficient);
            add_source(o, image);
        }
    return NULL;
}

/* ---- All the sources ---- */

static const char *as_integers(bwi_laurent *images, fmpq *factor, const orbits *o)
{
    BWI_TEMPORARY(fmpz, denominator);
    BWI_TEMPORARY(fmpq, whole);
    fmpz_one(denominator);
    for (size_t i = 0; i < o->count; i++)
        bwi_common_denominator(denominator, &o->found[i].strength, 1);
    for (size_t i = 0; i < o->count; i++) {
        bw_point at = o->found[i].at;
        if (o->w->closed && !move_image(&at, o->found[i].start, -1))
            return BWI_TOO_FAR;
        fmpq_mul_fmpz(whole, &o->found[i].strength, denominator);
        bwi_laurent_add(images, at, fmpq_numref(whole));
    }
    bwi_laurent_tidy(images);
    fmpq_div_fmpz(factor, factor, denominator);
    return NULL;
}

const char *bwi_reflect_starts(bwi_laurent *images, fmpq *factor, const bwi_walled *w)
{
    BWI_FREED mirror *mirrors = bwi_new(w->wall_count, sizeof *mirrors);
    bool are_mirrors = true;
    for (size_t i = 0; i < w->wall_count && are_mirrors; i++)
        are_mirrors = find_mirror(&mirrors[i], w, w->walls[i]);
    BWI_SCOPED(orbits_clear) orbits o = {.w = w, .mirrors = mirrors};
    if (!are_mirrors)
        BWI_TRY_STAGE(add_rotations(&o));
    for (size_t i = 0; i < w->starts.count && are_mirrors; i++)
        BWI_TRY_STAGE(add_orbit(&o, &w->starts.terms[i]));
    return as_integers(images, factor, &o);
}
