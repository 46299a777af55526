/* The driver of tables: the count for every end square. */
#include "plan/planner.h"

static const double MOST_CELLS = 0x1p24;

typedef struct {
    bwi_all_ends_system ends;
    fmpz *vector;
    bwi_scale scale; /* of an exact vector */
} part;

/* The counts of walks are the sum of its parts'. There is one part, but for first returns: each
 * start then has its own, since it stops only its own walks. */
typedef struct {
    bwi_prepared_query *query;
    const bwi_goal *goal;
    part *parts;
    size_t count, capacity;
    bwi_job job;
    mpz_ptr cell; /* while they are listed */
} table;

/* A state gets twice its rounded count, or 1 if that is in doubt. No square has two states, since
 * first arrivals are never rounded here. */
static bw_status round_part(part *made, bwi_prepared_query *query, const bwi_goal *goal)
{
    const bwi_cells cells = bwi_goal_cells(goal);
    const size_t states = made->ends.system.states;
    BWI_TRY(bwi_admit(query->context,
                      (bwi_cost){0, (double)states * bwi_cell_bytes(cells, INFINITY)},
                      "the table"));
    BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array balls = bwi_cell_zeros(cells, states);
    BWI_TRY(bwi_reach_goal(query, goal, (bwi_destination){.balls = balls.items}));
    BWI_LOCAL(bwi_digits, digits, goal->places);
    digits.is_rounding = true;
    for (size_t i = 0; i < states; i++) {
        bwi_digits_read(&digits, (arb_ptr)balls.items + i, goal->precision);
        fmpz_set_mpz(made->vector + i, digits.leading);
        fmpz_mul_2exp(made->vector + i, made->vector + i, 1);
        if (!digits.is_certain)
            fmpz_one(made->vector + i);
    }
    return BW_OK;
}

/* The query borrows the part's system as its sequence. */
static bw_status count_part(part *made, const table *walks)
{
    bwi_prepared_query *query = walks->query;
    bwi_linear_sequence sequence = {.model.system = made->ends.system};
    BWI_LOCAL(bwi_term_index, settled);
    mpz_set_ui(settled.value, made->ends.settled);
    query->made.linear = (bwi_linear_term){
        .sequence = &sequence,
        .k = query->horizon > made->ends.settled ? &settled : &query->query->length};
    made->vector = _fmpz_vec_init(made->ends.system.states);
    bwi_goal goal = *walks->goal;
    goal.scale = &made->scale;
    const bw_status status =
        goal.kind == BWI_ALL_DECIMALS
            ? round_part(made, query, &goal)
            : bwi_reach_goal(query, &goal, (bwi_destination){.vector = made->vector});
    query->made.linear = (bwi_linear_term){.k = &query->query->length};
    return status;
}

static bw_status add_part(table *walks, const bwi_board_instance *instance)
{
    const bwi_goal *goal = walks->goal;
    bwi_walk_system_options options =
        bwi_walk_options(instance->question, walks->query->horizon, goal->modulus, goal->algorithm);
    options.horizon = walks->query->horizon;
    options.effort = goal->is_dry_run ? BWI_TRIAL_SEARCH : BWI_FULL_SEARCH;
    part *made = &BWI_APPEND(walks->parts, walks->count, walks->capacity);
    *made = (part){.vector = NULL};
    BWI_TRY(bwi_all_ends_build(&made->ends, instance, options, walks->job.context));
    if (instance != &walks->query->instance) {
        BWI_TEMPORARY(fmpq, chance);
        bwi_instance_start_chance(chance, &walks->query->instance);
        bwi_system_weigh_start(&made->ends.system, chance);
    }
    return made->ends.count == 0 ? BW_OK : count_part(made, walks);
}

static bool add_returns(void *data, bwi_vector square)
{
    table *walks = data;
    bw_rectangle start = bwi_square(square.x, square.y);
    const bwi_board_instance loop = bwi_instance_loop(&walks->query->instance, &start);
    walks->job.status = add_part(walks, &loop);
    return bwi_job_continues(&walks->job, 0);
}

static bw_status add_parts(table *walks)
{
    const bwi_board_instance *instance = &walks->query->instance;
    if (!instance->closed || !instance->first_arrival || instance->space != NULL)
        return add_part(walks, instance);
    const bwi_graph_estimate graph =
        bwi_graph_estimate_of(instance, walks->query->horizon, BWI_SEEK_PLAINLY);
    if (!bwi_graph_affordable(walks->job.context, graph.squares, graph.edges))
        return bwi_graph_refuse(walks->job.context, graph.squares, graph.edges);
    bwi_instance_visit(instance, false, instance->start_box, add_returns, walks);
    return walks->job.status;
}

/* Gives exact vectors one scale, so that they can be added. */
static void share_scale(const table *walks)
{
    if (walks->count == 1) {
        bwi_scale_join(walks->goal->scale, &walks->parts->scale);
        return;
    }
    BWI_TEMPORARY(mpq, written);
    BWI_TEMPORARY(fmpz, common);
    fmpq *factors = _fmpq_vec_init((slong)walks->count);
    for (size_t i = 0; i < walks->count; i++) {
        mpq_set_ui(written, 1, 1);
        bwi_scale_integer(mpq_numref(written), mpq_denref(written), &walks->parts[i].scale, 1);
        fmpq_set_mpq(factors + i, written);
    }
    fmpz_one(common);
    bwi_common_denominator(common, factors, walks->count);
    for (size_t i = 0; i < walks->count; i++) {
        const part *p = &walks->parts[i];
        fmpq_mul_fmpz(factors + i, factors + i, common);
        if (p->vector != NULL)
            _fmpz_vec_scalar_mul_fmpz(p->vector, p->vector, p->ends.system.states, &factors[i].num);
    }
    _fmpq_vec_clear(factors, (slong)walks->count);
    bwi_scale_divide(walks->goal->scale, common, NULL, NULL);
}

static bw_rectangle listed_squares(const table *walks)
{
    const bw_question *question = walks->query->shared->question;
    if (bwi_rectangle_area(question->board) <= MOST_CELLS)
        return question->board;
    bw_rectangle listed = BWI_NO_SQUARES;
    for (const part *p = walks->parts; p < walks->parts + walks->count; p++)
        for (uint32_t i = 0; i < p->ends.count; i++)
            listed = bwi_hull(listed, bwi_square(p->ends.squares[i].x, p->ends.squares[i].y));
    const bw_rectangle start = question->starts.rectangles[0];
    return bwi_rectangle_is_empty(listed) ? bwi_square(start.x_min, start.y_min) : listed;
}

static bw_status give_cell(bwi_destination result, table *walks, bw_point square, bool blocked,
                           const fmpz_t sum, double fraction)
{
    mpz_ptr count = walks->cell;
    fmpz_get_mpz(count, sum);
    if (walks->goal->modulus != NULL)
        mpz_mod(count, count, walks->goal->modulus);
    const bool is_rounded = walks->goal->kind == BWI_ALL_DECIMALS;
    mpz_tdiv_q_2exp(count, count, is_rounded);
    BWI_TRY(result.take_cell(result.data, square, blocked,
                             is_rounded && fmpz_is_odd(sum) ? NULL : count));
    /* A cell may be answered and checked alone, which takes far longer than listing it. */
    return bwi_job_advance(&walks->job, BWI_REPORT_SECONDS / 256, fraction);
}

static bw_status give_rectangle(bwi_destination result, table *walks, bw_rectangle listed)
{
    const bw_question *question = walks->query->shared->question;
    const double cells = bwi_rectangle_area(listed);
    BWI_TEMPORARY(fmpz, sum);
    double given = 0;
    for (int64_t y = listed.y_min; y <= listed.y_max; y++)
        for (int64_t x = listed.x_min; x <= listed.x_max; x++) {
            fmpz_zero(sum);
            for (const part *p = walks->parts; p < walks->parts + walks->count; p++)
                bwi_all_ends_add_count(sum, &p->ends, p->vector, (bwi_vector){x, y});
            BWI_TRY(give_cell(result, walks, (bw_point){{x, y}},
                              bwi_question_is_blocked(question, x, y), sum, ++given / cells));
        }
    return BW_OK;
}

/* A lattice has one part, in which the vertices of one square stand together. */
static bw_status give_points(bwi_destination result, table *walks)
{
    const bwi_all_ends_system *ends = &walks->parts->ends;
    if (ends->count == 0)
        return BW_OK;
    const bwi_lattice_search search =
        bwi_space_survey(&walks->query->instance, walks->query->horizon, BWI_SEEK_ANYWHERE);
    BWI_TEMPORARY(fmpz, sum);
    bw_point square = {{0}};
    for (uint32_t i = 0; i <= ends->count; i++) {
        const bwi_vector vertex = ends->squares[FLINT_MIN(i, ends->count - 1)];
        const bw_point next = bwi_lattice_square(&search, (bwi_vertex){vertex.x, vertex.y});
        if (i == ends->count || (i > 0 && bwi_point_compare(&square, &next) != 0)) {
            BWI_TRY(give_cell(result, walks, square, false, sum, (double)i / ends->count));
            fmpz_zero(sum);
        }
        square = next;
        if (i < ends->count)
            fmpz_add(sum, sum, walks->parts->vector + ends->states[i]);
    }
    return BW_OK;
}

static bw_status give_cells(bwi_destination result, table *walks)
{
    const bool is_space = walks->query->instance.space != NULL;
    const bw_rectangle listed = is_space ? BWI_NO_SQUARES : listed_squares(walks);
    const double cells = bwi_rectangle_area(listed);
    if (cells > MOST_CELLS)
        return BWI_FAIL(walks->job.context, BW_LIMIT,
                        "the table needs %.3g cells, and the limit is %.0f", cells, MOST_CELLS);
    if (walks->goal->is_dry_run)
        return BW_OK;
    for (size_t i = 0; i < walks->count && walks->count > 1; i++)
        BWI_TRY(bwi_scale_admit(&walks->parts[i].scale, walks->job.context));
    if (walks->goal->modulus == NULL && walks->count > 0)
        share_scale(walks);
    BWI_TEMPORARY(mpz, count);
    walks->cell = count;
    walks->job.phase = "listing squares";
    const bw_status status =
        is_space ? give_points(result, walks) : give_rectangle(result, walks, listed);
    walks->cell = NULL;
    return status;
}

static void clear_table(table *walks)
{
    for (part *p = walks->parts; walks->count-- > 0; p++) {
        if (p->vector != NULL)
            _fmpz_vec_clear(p->vector, p->ends.system.states);
        bwi_all_ends_clear(&p->ends);
        bwi_scale_clear(&p->scale);
    }
    bwi_free(walks->parts);
}

/* Running sums need no graph, and list the whole board. A graph may shrink to almost nothing, so it
 * is built if that is little work beside them. */
static bw_status choose_without_graph(bwi_choice *choice, bwi_prepared_query *query,
                                      const bwi_goal *goal)
{
    static const double MOST_BUILDS = 100;
    const bwi_board_instance *walks = &query->instance;
    if (!bwi_question_is_board(walks->question) || bwi_instance_is_empty(walks) ||
        bwi_rectangle_area(walks->board) > MOST_CELLS)
        return BW_OK;
    const bwi_graph_estimate graph =
        bwi_graph_estimate_of(walks, query->horizon, BWI_SEEK_ANYWHERE);
    const double build = bwi_graph_cost(graph.squares, graph.edges).seconds;
    const double steps = (double)query->horizon * graph.edges * BWI_RATE(vector_sum);
    if (bwi_graph_affordable(query->context, graph.squares, graph.edges))
        choice->best.cost.seconds =
            bwi_graph_collapses(walks->question)
                ? build
                : fmin(MOST_BUILDS * build, build / BWI_GAMBLE_SHARE + steps);
    bwi_goal sums = *goal;
    sums.avoided |= ~(uint32_t)BWI_GROUP_RUNNING_SUMS;
    return bwi_choose(choice, query, &sums);
}

bw_status bwi_count_all_ends(bwi_cell_fn take, void *data, bwi_prepared_question *question,
                             const bw_query *query, const bwi_goal *goal, bw_context *context)
{
    const bwi_destination result = {.take_cell = take, .data = data};
    BWI_SCOPED(bwi_prepared_query_clear) bwi_prepared_query prepared;
    BWI_TRY(bwi_prepared_table_init(&prepared, question, query, context));
    if (!bwi_query_is_walk(&prepared) || question->question->is_any_length)
        return bwi_reach_goal(&prepared, goal, result);
    BWI_LOCAL(bwi_choice, choice, BWI_OUT_OF_REACH);
    BWI_TRY(choose_without_graph(&choice, &prepared, goal));
    if (bwi_choice_is_allowed(&choice))
        return goal->is_dry_run ? BW_OK : bwi_choice_run(&choice, result);
    BWI_SCOPED(clear_table)
    table walks = {
        .query = &prepared, .goal = goal, .job = bwi_job_of(context, "counting squares")};
    BWI_TRY(add_parts(&walks));
    return give_cells(result, &walks);
}
