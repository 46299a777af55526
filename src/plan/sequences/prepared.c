#include "plan/sequences/prepared.h"

#include "lattice/multinomials.h"
#include "linear/corridor.h"
#include "paths/tables.h"
#include "paths/walks.h"
#include "recurrence/holonomic/splitting.h"

/* Turning a walk into binomials, or into paths. */
#define WALK_REDUCTION_SECONDS (6000 * BWI_RATE(operation))

static const char TOO_MANY_COLUMNS[] = "the strip has too many different columns";

static const char *no_board(const bw_question *question)
{
    return question->space != NULL ? "it is for one or two dimensions" : "it is for a board";
}

bw_status bwi_prepared_question_init(bwi_prepared_question *prepared, bw_family family,
                                     const bw_question *question, bw_context *context)
{
    *prepared = (bwi_prepared_question){.question = bw_question_copy(question)};
    bwi_term_index_init(&prepared->any_length);
    bwi_cache_init(&prepared->sequences.pool);
    bwi_cache_init(&prepared->sequences.cache);
    BWI_TRY(bwi_question_prepare(prepared->question, family, context));
    if (prepared->question->is_any_length) {
        mpz_set_ui(prepared->any_length.value, prepared->question->adjacency.states);
        BWI_TRY(bwi_adjacency_paths(&prepared->paths, prepared->question, context));
    }
    if (!bwi_question_is_board(prepared->question)) {
        const bwi_lattice *space = prepared->question->space;
        prepared->formula_obstacle =
            space != NULL ? bwi_multinomial_obstacle(space) : no_board(prepared->question);
        return BW_OK;
    }
    if (family == BW_PATHS)
        bwi_basis_init(&prepared->basis, prepared->question);
    prepared->formula_obstacle = family == BW_PATHS
                                     ? prepared->basis.obstacle
                                     : bwi_binomial_moves_obstacle(prepared->question);
    return BW_OK;
}

void bwi_prepared_question_clear(bwi_prepared_question *prepared)
{
    for (size_t i = 0; i < BWI_MAX_METHODS; i++)
        bwi_memo_clear(&prepared->memos[i]);
    bwi_cache_clear(&prepared->sequences.cache);
    bwi_cache_clear(&prepared->sequences.pool);
    bwi_acyclic_clear(&prepared->paths);
    bwi_term_index_clear(&prepared->any_length);
    bw_question_free(prepared->question);
}

/* Whether an offer is still to be worked out. The caller then does that. */
static bool is_new(bwi_offer *offer)
{
    const bool was_tried = offer->is_tried;
    offer->is_tried = true;
    return !was_tried;
}

static bool stands(const bwi_offer *offer, const char **obstacle)
{
    if (offer->obstacle != NULL && obstacle != NULL)
        *obstacle = offer->obstacle;
    return offer->is_tried && offer->obstacle == NULL;
}

static bw_status accept(bwi_prepared_query *prepared, bwi_prepared_question *shared,
                        const bw_query *query, bw_context *context)
{
    if (shared->question->is_any_length) {
        prepared->lengthened = *query;
        prepared->lengthened.length = shared->any_length;
        query = &prepared->lengthened;
    }
    prepared->shared = shared;
    prepared->query = query;
    prepared->context = context;
    prepared->is_cross_check = prepared->is_range = prepared->is_explained = false;
    prepared->horizon = bwi_index_word(&query->length);
    bwi_zero(&prepared->made, sizeof prepared->made);
    prepared->made.linear.k = &query->length;
    if (!bwi_query_is_walk(prepared))
        return BW_OK;
    prepared->made.graph_credit = bwi_rent_paid(&shared->graph_rent);
    if (bwi_query_equation(prepared) != NULL)
        BWI_TRY(bwi_equation_check(bwi_query_equation(prepared), prepared->horizon, context));
    BWI_TRY(bwi_instance_check(shared->question, query, context));
    const bw_status status = bwi_check_reach(shared->question, prepared->horizon, context);
    prepared->made.is_past_reach = status != BW_OK;
    return status;
}

/* A batch of walks seldom needs its instances, so they wait. */
bw_status bwi_prepared_query_init(bwi_prepared_query *prepared, bwi_prepared_question *shared,
                                  const bw_query *query, bw_context *context)
{
    BWI_TRY(accept(prepared, shared, query, context));
    return bwi_query_is_walk(prepared) ? BW_OK : bwi_query_instance(prepared);
}

/* What is said of the end is no note on a table. */
bw_status bwi_prepared_table_init(bwi_prepared_query *prepared, bwi_prepared_question *shared,
                                  const bw_query *query, bw_context *context)
{
    BWI_TRY(accept(prepared, shared, query, context));
    prepared->made.instance.is_tried = true;
    const bw_status status =
        (bwi_query_is_walk(prepared) ? bwi_instance_init : bwi_instance_init_table)(
            &prepared->instance, shared->question, query, context);
    context->notes |= prepared->instance.notes & (BW_NOTE_START_BLOCKED | BW_NOTE_BOARD_CUTS_MOVES);
    return status;
}

void bwi_prepared_query_clear(bwi_prepared_query *prepared)
{
    const struct bwi_offers *made = &prepared->made;
    if (made->linear.sequence != NULL)
        bwi_cache_release(&made->linear.sequence->cached);
    if (made->has_index)
        bwi_term_index_clear(&prepared->index);
    if (made->has_chain)
        bwi_chain_clear(&prepared->chain);
    if (made->has_sequence)
        bwi_holonomic_clear(&prepared->sequence);
    if (made->derivation.tried.order > 0)
        bwi_scale_clear(&prepared->derived_weight);
    bwi_strip_free(made->opened_strip);
    if (made->piecewise.is_tried)
        bwi_piecewise_clear(&prepared->piecewise);
    if (made->lattice.is_tried)
        bwi_lattice_clear(&prepared->lattice);
    if (made->free_count.is_tried)
        bwi_free_count_clear(&prepared->free_count);
    if (made->common_weight != NULL)
        bwi_scale_clear(&prepared->common_weight);
    if (made->sum.is_tried)
        bwi_binomial_sum_clear(&prepared->sum);
    if (stands(&made->formula, NULL))
        bwi_formula_clear(&prepared->formula);
    if (made->paths_question != NULL) {
        bwi_instance_clear(&prepared->paths_instance);
        bw_question_free(made->paths_question);
    }
    if (made->instance.is_tried)
        bwi_instance_clear(&prepared->instance);
}

bw_status bwi_query_instance(bwi_prepared_query *query)
{
    if (!is_new(&query->made.instance))
        return BW_OK;
    bw_status status =
        bwi_instance_init(&query->instance, query->shared->question, query->query, query->context);
    if (status == BW_OK && query->instance.sums_ends)
        status = bwi_paths_bound_ends(&query->instance, query->context);
    query->context->notes |= query->instance.notes;
    if (status != BW_OK) {
        bwi_instance_clear(&query->instance);
        query->made.instance.is_tried = false;
    }
    return status;
}

/* Why a walk cannot be turned into anything else, or NULL. */
static const char *reduction_obstacle(bwi_prepared_query *query)
{
    if (query->shared->formula_obstacle != NULL)
        return query->shared->formula_obstacle;
    return bwi_query_instance(query) == BW_OK ? NULL : "there are too many starts or ends";
}

/* Whether it is worth looking for moves that are of no use. Turning walks into paths copies all
 * that is blocked, and gives the count of one length only. */
static bool may_drop_moves(bwi_prepared_query *query)
{
    enum { SHORT_WALK = 256, MOST_BLOCKED = 4096, LONGEST_MOVE = 1 << 20 };
    const bw_question *question = query->shared->question;
    const uint64_t k = bwi_index_word(&query->query->length);
    if (k <= SHORT_WALK || k > (uint64_t)BWI_MAX_COORDINATE || query->is_range ||
        query->is_cross_check || bwi_rectangle_area(question->board) <= BWI_SMALL_BOARD_SQUARES ||
        !bwi_question_is_plain(question) || question->has_slides || question->range_count > 0 ||
        bwi_question_has(question, BW_AT_MOST))
        return false;
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        if (bwi_magnitude(m->dx) > LONGEST_MOVE || bwi_magnitude(m->dy) > LONGEST_MOVE)
            return false;
    const bwi_board_instance *walks = &query->instance;
    return bwi_query_instance(query) == BW_OK && !bwi_instance_is_empty(walks) && !walks->leaves &&
           bwi_rectangle_is_square(walks->end_box) && walks->blocked.count <= MOST_BLOCKED;
}

/* With no move to spare, those that are left all gain alike, as the steps of paths do. */
static const char *keep_usable_moves(bwi_prepared_query *query, bw_query *ends)
{
    bw_question question = *query->shared->question;
    BWI_FREED bwi_move *moves = question.moves = bwi_new(question.move_count, sizeof *moves);
    question.move_count =
        bwi_usable_moves(moves, &query->instance, bwi_index_word(&query->query->length));
    bwi_board_instance walks = query->instance;
    walks.question = &question;
    return question.move_count == 0 ? "the counts are all 0"
                                    : bwi_walk_as_paths(&query->made.paths_question, ends, &walks,
                                                        &query->query->length, query->context);
}

static const char *turn_walk_into_paths(bwi_prepared_query *query)
{
    BWI_SCOPED(bwi_query_clear) bw_query ends = bwi_query_copy(NULL);
    bw_question **paths = &query->made.paths_question;
    const char *obstacle = reduction_obstacle(query) != NULL
                               ? "these walks cannot be turned into paths"
                               : bwi_walk_as_paths(paths, &ends, &query->instance,
                                                   &query->query->length, query->context);
    if (obstacle != NULL && may_drop_moves(query) && keep_usable_moves(query, &ends) == NULL)
        obstacle = NULL;
    if (obstacle == NULL &&
        bwi_instance_init(&query->paths_instance, *paths, &ends, query->context) != BW_OK)
        return "the walks go too far";
    return obstacle;
}

const bwi_board_instance *bwi_offer_paths(bwi_prepared_query *query, const char **obstacle)
{
    bwi_offer *offer = &query->made.paths;
    const bool is_walk = bwi_query_is_walk(query);
    const bwi_board_instance *paths = is_walk ? &query->paths_instance : &query->instance;
    if (is_new(offer)) {
        offer->obstacle = bwi_question_is_board(query->shared->question)
                              ? NULL
                              : no_board(query->shared->question);
        if (offer->obstacle == NULL && is_walk)
            offer->obstacle = turn_walk_into_paths(query);
        if (offer->obstacle == NULL && bwi_instance_is_empty(paths))
            offer->obstacle = "the count is 0 by convention";
    }
    return stands(offer, obstacle) ? paths : NULL;
}

/* Binomials count without weights, so all that they count must have the same. `formula` is NULL for
 * the query's own walks. */
BWI_INLINE const char *find_common_weight(bwi_prepared_query *query, const bwi_formula *formula)
{
    if (query->made.common_weight != NULL || bwi_question_is_plain(query->shared->question))
        return NULL;
    bwi_scale *weight = &query->common_weight;
    weight->count = 0;
    if (!(bwi_query_is_walk(query) &&
          bwi_walks_weigh_alike(weight, &query->instance, &query->query->length)) &&
        !(formula != NULL && bwi_paths_weigh_alike(weight, formula)))
        return "the weights differ from one way to another";
    query->made.common_weight = weight;
    return NULL;
}

static const char *find_formula(bwi_prepared_query *query)
{
    const char *obstacle = query->shared->formula_obstacle;
    if (obstacle != NULL)
        return obstacle;
    const bwi_board_instance *paths = bwi_offer_paths(query, &obstacle);
    if (paths == NULL)
        return obstacle;
    const bwi_basis *basis = &query->shared->basis;
    if (bwi_query_is_walk(query)) {
        bwi_basis_init(&query->paths_basis, paths->question);
        basis = &query->paths_basis;
    }
    if (basis->obstacle != NULL)
        return basis->obstacle;
    obstacle = bwi_formula_init(&query->formula, paths, basis);
    if (obstacle == NULL && (obstacle = find_common_weight(query, &query->formula)) != NULL)
        bwi_formula_clear(&query->formula);
    return obstacle;
}

bwi_formula *bwi_offer_formula(bwi_prepared_query *query, const char **obstacle)
{
    if (is_new(&query->made.formula))
        query->made.formula.obstacle = find_formula(query);
    return stands(&query->made.formula, obstacle) ? &query->formula : NULL;
}

static const char *find_binomial_sum(bwi_prepared_query *query)
{
    query->sum = (bwi_binomial_sum){0};
    const char *obstacle = NULL;
    if (query->shared->question->space != NULL) {
        obstacle = reduction_obstacle(query);
        return obstacle != NULL ? obstacle
                                : bwi_multinomial_sum(&query->sum, query->instance.space);
    }
    if (bwi_query_is_walk(query)) {
        obstacle = reduction_obstacle(query);
        if (obstacle == NULL)
            obstacle = find_common_weight(query, NULL);
        if (obstacle == NULL)
            obstacle = bwi_walk_binomial_sum(&query->sum, &query->instance, &query->query->length);
        if (obstacle == NULL)
            return NULL;
    }
    const bwi_formula *formula = bwi_offer_formula(query, obstacle == NULL ? &obstacle : NULL);
    if (formula == NULL)
        return obstacle;
    return bwi_formula_binomial_sum(&query->sum, formula) ? NULL : "the sum has too many terms";
}

const bwi_binomial_sum *bwi_offer_binomial_sum(bwi_prepared_query *query, const char **obstacle)
{
    if (is_new(&query->made.sum))
        query->made.sum.obstacle = find_binomial_sum(query);
    return stands(&query->made.sum, obstacle) ? &query->sum : NULL;
}

double bwi_binomial_sum_seconds(bwi_prepared_query *query)
{
    if (query->made.sum.is_tried || query->shared->formula_obstacle != NULL)
        return 0;
    if (bwi_query_is_walk(query))
        return WALK_REDUCTION_SECONDS;
    const bwi_formula *formula = bwi_offer_formula(query, NULL);
    return formula == NULL || formula->nodes == NULL ? 0 : bwi_formula_sum_seconds(formula);
}

const bwi_strip_layout *bwi_offer_strip_layout(bwi_prepared_query *query, const char **obstacle)
{
    bwi_offer *offer = &query->made.layout;
    const bwi_board_instance *paths =
        is_new(offer) ? bwi_offer_paths(query, &offer->obstacle) : NULL;
    if (paths != NULL) {
        query->layout = bwi_strip_layout_of(paths);
        offer->obstacle = query->layout.obstacle;
    }
    return stands(offer, obstacle) ? &query->layout : NULL;
}

bw_status bwi_offer_strip(const bwi_strip **strip, bwi_prepared_query *query, const char **obstacle)
{
    bwi_offer *offer = &query->made.strip;
    bw_status status = BW_OK;
    if (is_new(offer) && bwi_offer_strip_layout(query, &offer->obstacle) != NULL) {
        status = bwi_strip_open(&query->made.opened_strip, &query->layout, query->context);
        if (status != BW_OK)
            offer->obstacle = TOO_MANY_COLUMNS;
    }
    *strip = stands(offer, obstacle) ? query->made.opened_strip : NULL;
    return status == BW_LIMIT ? BW_OK : status;
}

bw_status bwi_offer_piecewise(const bwi_piecewise **piecewise, bwi_prepared_query *query,
                              const char **obstacle)
{
    bwi_offer *offer = &query->made.piecewise;
    bw_status status = BW_OK;
    if (is_new(offer)) {
        query->piecewise = (bwi_piecewise){0};
        const bwi_strip *strip = NULL;
        status = bwi_offer_strip(&strip, query, &offer->obstacle);
        if (strip != NULL)
            status = bwi_strip_piecewise(&query->piecewise, strip, query->context);
        if (status != BW_OK)
            offer->obstacle = TOO_MANY_COLUMNS;
    }
    *piecewise = stands(offer, obstacle) ? &query->piecewise : NULL;
    return status == BW_LIMIT ? BW_OK : status;
}

const bwi_lattice *bwi_offer_lattice(bwi_prepared_query *query, const char **obstacle)
{
    bwi_offer *offer = &query->made.lattice;
    if (is_new(offer)) {
        bwi_lattice_init(&query->lattice, 0);
        offer->obstacle = bwi_query_instance(query) == BW_OK
                              ? bwi_instance_as_lattice(&query->lattice, &query->instance)
                              : "there are too many starts or ends";
    }
    return stands(offer, obstacle) ? &query->lattice : NULL;
}

const bwi_free_count *bwi_offer_free_count(bwi_prepared_query *query, const char **obstacle)
{
    bwi_offer *offer = &query->made.free_count;
    if (is_new(offer)) {
        bwi_free_count_init(&query->free_count);
        const bwi_lattice *lattice = bwi_offer_lattice(query, &offer->obstacle);
        const bwi_extent extent = {.horizon = bwi_query_is_walk(query) ? query->horizon : 0,
                                   .may_lag = bwi_index_word(&query->query->length) > 0};
        if (lattice != NULL)
            offer->obstacle = bwi_lattice_unfold(&query->free_count, lattice, extent);
    }
    return stands(offer, obstacle) ? &query->free_count : NULL;
}

double bwi_query_path_bits(bwi_prepared_query *query)
{
    if (query->made.path_bits == 0) {
        const bwi_formula *formula =
            bwi_question_is_plain(query->shared->question) ? bwi_offer_formula(query, NULL) : NULL;
        query->made.path_bits = formula != NULL ? bwi_formula_bits(formula)
                                                : bwi_paths_bits(bwi_offer_paths(query, NULL));
    }
    return query->made.path_bits;
}

/* If no move goes back, few of a long path's can leave the line of its longest axis. The path is
 * then mostly a choice of where those stand. Infinite if that tells nothing. */
static double thin_path_bits(const bwi_lattice *space, double moves)
{
    const bw_point far = bwi_boxes_hull(&space->ends).high;
    size_t line = 0;
    double turns = 1, straight = 0;
    for (size_t axis = 0; axis < space->dimension; axis++)
        line = far.at[axis] > far.at[line] ? axis : line;
    for (size_t axis = 0; axis < space->dimension; axis++)
        turns += axis == line ? 0 : fabs((double)far.at[axis]);
    for (const bwi_lattice_move *m = space->moves; m < space->moves + space->move_count; m++) {
        if (bwi_point_has_negative(&m->by) || space->weights != NULL)
            return INFINITY;
        const bw_point along = bwi_axis_normal(line, m->by.at[line]);
        straight += bwi_point_compare(&m->by, &along) == 0 ? 1 + m->slides : 0;
    }
    return moves * log2(fmax(1, straight)) +
           turns * log2(M_E * (1 + moves / turns) * (double)(space->move_count + 1));
}

/* Each move chooses among all that are listed, and a slide of a walk chooses its length too. */
static double space_bits(const bwi_prepared_query *query)
{
    const bw_question *question = query->shared->question;
    const bwi_lattice *space = query->instance.space;
    BWI_TEMPORARY(fmpz, denominator);
    bwi_question_denominator(denominator, question);
    const bw_box starts = bwi_boxes_hull(&space->starts);
    double each = fmax(0, bwi_question_move_bits(question)) + fmpz_dlog(denominator) / M_LN2;
    if (question->has_slides && !space->is_paths)
        each += fmin(log2(bwi_box_volume(&space->board)) / (double)space->dimension, 62) - 2;
    if (space->draws_legal)
        each *= 2;
    const double moves = space->is_paths ? (double)query->instance.longest
                                         : bwi_index_estimate(&query->query->length);
    const double thin = space->is_paths ? thin_path_bits(space, moves) : INFINITY;
    return fmin(thin, moves * fmax(1, each)) + log2(fmax(2, bwi_box_volume(&starts)));
}

double bwi_query_bits(bwi_prepared_query *query)
{
    const bwi_linear_term *term = &query->made.linear;
    if (query->made.narrow_bits > 0)
        return query->made.narrow_bits;
    if (query->query->shortest != NULL) {
        if (query->made.path_bits == 0)
            (void)bwi_acyclic_cost(&query->made.path_bits, query->query->shortest,
                                   bwi_cells_modulo(NULL), false);
        return query->made.path_bits;
    }
    if (term->sequence != NULL)
        return bwi_sequence_bits(term->sequence, term->k);
    if (query->made.has_chain)
        return bwi_chain_bits(&query->chain);
    if (stands(&query->made.piecewise, NULL))
        return fmin(bwi_piecewise_bits(&query->piecewise), bwi_query_path_bits(query));
    if (stands(&query->made.sum, NULL))
        return bwi_binomial_sum_bits(&query->sum) +
               (query->made.common_weight != NULL ? bwi_scale_bits(query->made.common_weight) : 0);
    if (query->shared->question->space != NULL && bwi_query_instance(query) == BW_OK)
        return space_bits(query);
    if ((query->made.paths.is_tried || !bwi_query_is_walk(query)) && bwi_offer_paths(query, NULL))
        return bwi_query_path_bits(query);
    if (query->shared->question->is_any_length)
        return query->made.path_bits;
    const double choices =
        term->states > 0 ? term->edges / term->states : (double)query->shared->question->move_count;
    const double steps = bwi_index_estimate(term->k);
    const double spare = term->estimate.is_tried ? term->most_spare : steps;
    return bwi_corridor_guess_bits(steps, spare, choices) + log2(fmax(2, term->starts));
}
