/* One count, by a route of straight legs from near the origin to its site. The route is found from
 * its end: each leg asks the one before for its own basis. A leg starts past its last pole, so none
 * is ever crossed. */
#include "lattice/derive/model.h"

enum {
    SHORTEST_LEG = 3,
    SHORTEST_REPEAT = 32, /* in a direction that a later leg has: its first poles lie closer */
    LONGEST_STRIDE = 12,
    MOST_LEGS = 12,
    TRIED_DIRECTIONS = 4,
    MOST_BACK_STEPS = 4
};

typedef struct {
    bwi_site stride;
    int64_t steps;
    bwi_site rest; /* from its end to the site */
    double score;  /* the lower, the sooner it is tried */
} candidate;

typedef struct {
    bwi_model *model;
    bwi_chain *chain;
    bwi_site *directions; /* of the steps at corners; then, if it is short, the centre's */
    size_t direction_count, corner_directions;
    bwi_site later[MOST_LEGS];
    size_t later_count;
} route;

static bool are_equal(bwi_site a, bwi_site b)
{
    return a.moves == b.moves && bwi_point_compare(&a.at, &b.at) == 0;
}

static void add_direction(route *way, bwi_site site)
{
    site = bwi_site_primitive(site);
    for (size_t i = 0; i < way->direction_count; i++)
        if (are_equal(site, way->directions[i]))
            return;
    if (!are_equal(site, (bwi_site){0}))
        way->directions[way->direction_count++] = site;
}

static void route_init(route *way, bwi_model *model, bwi_chain *chain)
{
    *way = (route){model, chain, .directions = bwi_new(model->corner_count + 1, sizeof(bwi_site))};
    for (size_t i = 0; i < model->corner_count; i++)
        add_direction(way, bwi_model_step(model, model->corners[i]));
    way->corner_directions = way->direction_count;
    const bwi_site centre = bwi_site_primitive(
        (bwi_site){model->step_sum, model->is_paths ? 0 : (int64_t)model->steps.count});
    if (bwi_site_length(centre) <= LONGEST_STRIDE / 2)
        add_direction(way, centre);
}

static void route_clear(route *way)
{
    bwi_free(way->directions);
}

/* ---- Which last leg to try ---- */

/* One leg from the origin itself, which has the most symmetry, if it ends near the site. */
static candidate straight_leg(const bwi_model *model, bwi_site site)
{
    const int64_t length = bwi_site_length(site);
    for (int64_t g = 1; g <= LONGEST_STRIDE && g * SHORTEST_LEG <= length; g++) {
        bwi_site stride = {.moves = model->is_paths ? 0 : g};
        for (size_t axis = 0; axis < model->rank; axis++)
            stride.at.at[axis] = llround((double)site.at.at[axis] / (double)length * (double)g);
        const bwi_site rest = bwi_site_add(site, -(length / g), stride);
        if (bwi_model_is_close(model, stride) && bwi_model_is_close(model, rest))
            return (candidate){stride, length / g, rest, -1};
    }
    return (candidate){.score = INFINITY};
}

/* If the site is a sum of the chosen directions, each of those may be the last leg. The best sum
 * has the fewest long legs, and then goes furthest along the centre. Its shortest leg comes last,
 * when the numbers are longest. */
static void weigh_sum(candidate *legs, const route *way, const size_t *chosen, bwi_site site)
{
    const slong size = (slong)way->model->size;
    BWI_TEMPORARY(fmpz_mat, directions, size, size);
    BWI_TEMPORARY(fmpz_mat, target, size, 1);
    BWI_TEMPORARY(fmpz_mat, amounts, size, 1);
    BWI_TEMPORARY(fmpz, denominator);
    for (slong i = 0; i < size; i++)
        bwi_site_row(fmpz_mat_entry(directions, i, 0), way->model, way->directions[chosen[i]]);
    fmpz_mat_transpose(directions, directions);
    bwi_site_row(fmpz_mat_entry(target, 0, 0), way->model, site);
    if (!fmpz_mat_solve(amounts, denominator, directions, target))
        return;
    double aside = 0;
    for (slong i = 0; i < size; i++) {
        fmpz *amount = fmpz_mat_entry(amounts, i, 0);
        fmpz_fdiv_q(amount, amount, denominator);
        if (fmpz_sgn(amount) < 0 || fmpz_bits(amount) > BWI_SITE_BITS)
            return;
        aside += chosen[i] < way->corner_directions ? fmpz_get_d(amount) : 0;
        aside += fmpz_cmp_ui(amount, SHORTEST_REPEAT) >= 0 ? 4 * (double)bwi_site_length(site) : 0;
    }
    for (slong i = 0; i < size; i++) {
        const int64_t steps = fmpz_get_si(fmpz_mat_entry(amounts, i, 0));
        const double score = aside + (double)steps / 4;
        if (steps >= SHORTEST_LEG && score < legs[chosen[i]].score)
            legs[chosen[i]] = (candidate){way->directions[chosen[i]], steps, .score = score};
    }
}

static int by_score(const void *a, const void *b)
{
    return BWI_COMPARE(((const candidate *)a)->score, ((const candidate *)b)->score);
}

/* One for each direction, and the straight one. */
static bw_status list_legs(candidate *legs, const route *way, bwi_site site)
{
    size_t chosen[BW_MAX_DIMENSION + 1] = {0, 1, 2, 3, 4, 5, 6};
    const size_t count = way->direction_count;
    for (size_t i = 0; i < count; i++)
        legs[i].score = INFINITY;
    legs[count] = straight_leg(way->model, site);
    for (bool has_more = count >= way->model->size; has_more;
         has_more = bwi_next_choice(chosen, way->model->size, count)) {
        BWI_TRY(bwi_model_spend(way->model, BWI_SOLVING_OPERATIONS));
        weigh_sum(legs, way, chosen, site);
    }
    for (size_t i = 0; i <= count; i++)
        for (size_t j = 0; j < way->later_count; j++)
            if (legs[i].steps < SHORTEST_REPEAT && are_equal(legs[i].stride, way->later[j]))
                legs[i].score = INFINITY;
    qsort(legs, count + 1, sizeof *legs, by_score);
    return BW_OK;
}

/* ---- Laying the legs. Nothing is added to the chain but on success ---- */

/* NOLINTBEGIN(misc-no-recursion): one level for each leg */
static bw_status reach(size_t *last, route *way, const bwi_linear_forms *wanted, bwi_site site);

/* Leaves *is_clear false if the leg has a pole at or just before its end. */
static bw_status lay(bool *is_clear, size_t *last, route *way, const bwi_linear_forms *wanted,
                     bwi_site origin, candidate leg)
{
    BWI_SCOPED(bwi_linear_forms_clear) bwi_linear_forms moved = {0};
    for (size_t i = 0; i < wanted->count; i++)
        BWI_TRY(bwi_linear_form_add(bwi_linear_forms_add(&moved), &wanted->at[i], leg.rest,
                                    way->model));
    BWI_TRY_LOCAL(bwi_line_system, system, &moved, origin, leg.stride, way->model);
    const uint64_t end = (uint64_t)leg.steps;
    const uint64_t start = FLINT_MAX(bwi_after_roots(system.doubt, end + 1),
                                     bwi_after_roots(system.step.denominator, end));
    BWI_TEMPORARY(fmpz, value);
    fmpz_poly_evaluate_fmpz(value, system.reading.denominator, &(fmpz){leg.steps});
    *is_clear = start + SHORTEST_LEG <= end && !fmpz_is_zero(value);
    if (!*is_clear)
        return BW_OK;
    way->later[way->later_count++] = leg.stride;
    const bw_status status =
        reach(last, way, &system.basis, bwi_site_add(origin, (int64_t)start, leg.stride));
    way->later_count--;
    BWI_TRY(status);
    *last = bwi_chain_add_reduced(way->chain, bwi_rational_matrix_from(&system.step, start),
                                  end - start, *last);
    *last = bwi_chain_add(way->chain, bwi_rational_matrix_from(&system.reading, end), 1, *last);
    return BW_OK;
}

/* A leg that stops short of a pole may still see past it, through a wider window. */
static bw_status try_leg(size_t *last, route *way, const bwi_linear_forms *wanted, bwi_site site,
                         candidate leg)
{
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        const bwi_i128 from = site.at.at[axis] - (bwi_i128)leg.steps * leg.stride.at.at[axis];
        if ((from < 0 ? -from : from) >> BWI_SITE_BITS != 0)
            return bwi_model_too_large(way->model);
    }
    const bwi_site origin = bwi_site_add(bwi_site_add(site, -1, leg.rest), -leg.steps, leg.stride);
    for (int64_t back = 0; back <= MOST_BACK_STEPS && back + SHORTEST_LEG <= leg.steps;
         back += 1 + back / 2) {
        const candidate shorter = {leg.stride, leg.steps - back,
                                   bwi_site_add(leg.rest, back, leg.stride), 0};
        bool is_clear = false;
        BWI_TRY(lay(&is_clear, last, way, wanted, origin, shorter));
        if (is_clear)
            return BW_OK;
    }
    return bwi_model_too_large(way->model);
}

static bw_status reach(size_t *last, route *way, const bwi_linear_forms *wanted, bwi_site site)
{
    BWI_FREED candidate *legs = bwi_new(way->direction_count + 1, sizeof *legs);
    BWI_TRY(list_legs(legs, way, site));
    for (size_t i = 0; i <= way->direction_count && i < TRIED_DIRECTIONS; i++) {
        const bw_status status = isfinite(legs[i].score) && way->later_count < MOST_LEGS
                                     ? try_leg(last, way, wanted, site, legs[i])
                                     : BW_LIMIT;
        if (status != BW_LIMIT)
            return status;
    }
    BWI_LOCAL(bwi_rational_matrix, values, (slong)wanted->count, 1);
    BWI_TRY(bwi_tabulate(&values, wanted, &site, 1, way->model));
    *last = bwi_chain_add(way->chain, bwi_rational_matrix_from(&values, 0), 1, BWI_NO_SOURCE);
    return BW_OK;
}
/* NOLINTEND(misc-no-recursion) */

/* ---- The ends, in groups that lie close together ---- */

static bw_status reach_group(route *way, bwi_placed_end *ends, size_t count)
{
    const bwi_site site = ends->site;
    BWI_SCOPED(bwi_linear_forms_clear) bwi_linear_forms wanted = {0};
    bwi_linear_form *sum = bwi_linear_forms_add(&wanted);
    for (bwi_placed_end *end = ends; end < ends + count; end++)
        if (end->coefficient != NULL &&
            bwi_model_is_close(way->model, bwi_site_add(end->site, -1, site))) {
            BWI_TRY(bwi_linear_form_add_end(sum, end, site, way->model));
            end->coefficient = NULL;
        }
    bwi_laurent_tidy(&sum->terms);
    return reach(&(size_t){0}, way, &wanted, site);
}

/* Each length adds to the count, so that is a term of a sequence. */
static bw_status derive_sum(bwi_chain *chain, const bwi_free_count *count, int64_t moves,
                            bwi_derivation_limits *limits, bw_context *context)
{
    bwi_holonomic sums;
    bwi_progression range = {.count = 1};
    BWI_TRY(bwi_derive_sequence(&sums, &range, count, moves, (bwi_site){0}, limits, context));
    bwi_holonomic_term(chain, &sums, range.first);
    bwi_holonomic_clear(&sums);
    return BW_OK;
}

bw_status bwi_derive_count(bwi_chain *chain, const bwi_free_count *count, int64_t moves,
                           bwi_derivation_limits *limits, bw_context *context)
{
    if (count->at_most)
        return derive_sum(chain, count, moves, limits, context);
    chain->is_integral = true;
    chain->bits = bwi_free_count_bits(count, (bwi_site){count->end, moves});
    BWI_TRY_LOCAL(bwi_model, model, count, NULL, limits, context);
    BWI_LOCAL(route, way, &model, chain);
    BWI_FREED bwi_placed_end *ends = bwi_new(bwi_end_count(count) + 1, sizeof *ends);
    size_t kept = 0;
    for (size_t i = 0; i < bwi_end_count(count); i++) {
        bwi_placed_end *end = &ends[kept];
        BWI_TRY(bwi_place_end(end, count, i, (bwi_site){.moves = moves}, &model));
        /* Nothing lies below the lowest step's own walk, so a sum may as well start there. */
        const bwi_i128 least = (bwi_i128)moves * model.steps.terms[0].power.at[0];
        if (end->sum == BWI_TOTAL || (end->sum == BWI_TAIL && end->site.at.at[0] < least)) {
            if ((least < 0 ? -least : least) >> BWI_SITE_BITS != 0)
                return bwi_model_too_large(&model);
            end->site.at.at[0] = (int64_t)least;
        }
        kept += end->coefficient != NULL && bwi_model_reaches(&model, end->site);
    }
    for (size_t i = 0; i < kept; i++)
        if (ends[i].coefficient != NULL)
            BWI_TRY(reach_group(&way, ends + i, kept - i));
    return BW_OK;
}
