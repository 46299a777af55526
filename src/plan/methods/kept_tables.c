/* For a batch of short walks to many ends: the count for every square and every length below a
 * power of two. For one of paths: the residue at every end below two such powers. A table is made
 * once the queries have paid for it, and each is then a look-up. */
#include "paths/tables.h"
#include "plan/methods/rows.h"

enum { LONGEST_WALK = 1 << 19, INTEGER_OVERHEAD_WORDS = 6 };

/* Walks have a row for each length, and no width. */
typedef struct {
    uint64_t width, height;
    mpz_srcptr modulus;
} request;

typedef struct {
    uint64_t width, height;
    mpz_t modulus; /* 0 for exact counts */
    bwi_rent rent;
    _Atomic double price; /* in seconds, as far as it is known; 0 if not at all */
    atomic_bool is_building;
    bwi_all_ends_system ends; /* of walks, whose rows are its vectors */
    _Atomic(fmpz *) counts;   /* NULL until they are made */
    _Atomic double bytes;
} table;

static slong entries_of(const table *kept)
{
    return (slong)(kept->height * (kept->width > 0 ? kept->width : kept->ends.system.states) + 1);
}

static void free_table(void *item)
{
    table *kept = item;
    if (kept->counts != NULL)
        _fmpz_vec_clear(kept->counts, entries_of(kept));
    if (kept->counts != NULL && kept->width == 0)
        bwi_all_ends_clear(&kept->ends);
    mpz_clear(kept->modulus);
    bwi_free(kept);
}

static bool has_modulus(const table *kept, mpz_srcptr modulus)
{
    return modulus == NULL ? mpz_sgn(kept->modulus) == 0 : mpz_cmp(kept->modulus, modulus) == 0;
}

static bool serves(const void *item, const void *key)
{
    const table *kept = item;
    const request *wanted = key;
    return kept->height >= wanted->height && kept->width >= wanted->width && kept->counts != NULL &&
           has_modulus(kept, wanted->modulus);
}

static bool would_serve(const void *item, const void *key)
{
    const request *wanted = key;
    const table *kept = item;
    return kept->height == wanted->height && kept->width == wanted->width &&
           has_modulus(kept, wanted->modulus);
}

static table *open_account(bwi_memo *memo, request wanted)
{
    table *kept = bwi_memo_find(memo, would_serve, &wanted);
    if (kept != NULL)
        return kept;
    kept = bwi_new(1, sizeof *kept);
    kept->width = wanted.width;
    kept->height = wanted.height;
    mpz_init(kept->modulus);
    if (wanted.modulus != NULL)
        mpz_set(kept->modulus, wanted.modulus);
    bwi_memo_add(memo, kept, free_table);
    return kept;
}

static void plan_look_up(bwi_plan *plan, request wanted)
{
    plan->data = bwi_memo_find(plan->memo, serves, &wanted);
    if (plan->data != NULL) {
        plan->cost = (bwi_cost){BWI_RATE(cache_miss), 0};
        return;
    }
    table *kept = plan->data = open_account(plan->memo, wanted);
    plan->rent = &kept->rent;
    plan->setup.seconds = kept->price;
    plan->is_provisional = bwi_rent_paid(&kept->rent) > kept->price && !kept->is_building;
    if (!plan->is_provisional)
        plan->obstacle = "no batch has paid for its table";
}

static const char *unless_named(const char *obstacle, const bwi_plan *plan)
{
    const bool is_free = plan->goal->algorithm == BW_ALGORITHM_AUTO && !plan->query->is_cross_check;
    return obstacle != NULL || is_free ? obstacle : "an algorithm is asked for by name";
}

static uint64_t power_above(uint64_t n)
{
    return UINT64_C(1) << FLINT_BIT_COUNT(n);
}

/* Whether to pay this now. If not, records how much must have been paid before asking again. */
static bool is_due(table *kept, bwi_cost cost, const bwi_plan *plan)
{
    double held = cost.bytes;
    for (const bwi_memo_node *node = plan->memo->newest; node != NULL; node = node->older)
        held += ((const table *)node->item)->bytes;
    if (held > bwi_table_budget(plan->context) ||
        !bwi_affordable(plan->context, bwi_shared_cost(plan->context, cost)))
        return false;
    if (bwi_rent_owed(&kept->rent, cost.seconds) > 0)
        kept->price = cost.seconds;
    return isinf(kept->price);
}

static bw_status set_up_table(const bwi_plan *plan, bw_status (*build)(table *, const bwi_plan *))
{
    table *kept = plan->data;
    if (atomic_exchange(&kept->is_building, true))
        return BW_OK;
    kept->price = INFINITY;
    const bw_status status = build(kept, plan);
    kept->is_building = kept->counts != NULL;
    return status;
}

/* ---- Walks ---- */

/* Ends that raise a note are left to the other methods. */
static const char *obstacle_to(const bw_question *question, const bw_query *query)
{
    if (question->family != BW_WALKS || bwi_index_word(&query->length) >= LONGEST_WALK)
        return "it is for short walks";
    if (question->space != NULL)
        return "it is for one or two dimensions";
    if (!bwi_question_is_plain(question))
        return "it is for moves without weights";
    if (!query->has_end || bwi_question_has(question, BW_FIRST_ARRIVAL) ||
        !bwi_rectangle_contains(question->board, query->end.x, query->end.y) ||
        bwi_question_is_blocked(question, query->end.x, query->end.y))
        return "it is for walks to one free square that the query gives";
    return NULL;
}

static bw_status plan_walks(bwi_plan *plan)
{
    const bw_query *query = plan->query->query;
    plan->obstacle = unless_named(obstacle_to(plan->query->shared->question, query), plan);
    if (plan->obstacle == NULL)
        plan_look_up(
            plan, (request){0, power_above(bwi_index_word(&query->length)), plan->goal->modulus});
    return BW_OK;
}

static bwi_cost filling_cost(const table *walks)
{
    const bwi_system *system = &walks->ends.system;
    const double height = (double)walks->height;
    double bits = bwi_system_bits(system, height / 2);
    if (mpz_sgn(walks->modulus) != 0)
        bits = fmin(bits, (double)mpz_sizeinbase(walks->modulus, 2));
    const double words = bits < FLINT_BITS - 2 ? 0 : bits / FLINT_BITS + INTEGER_OVERHEAD_WORDS;
    return (bwi_cost){height * (double)bwi_system_edges(system) / system->period *
                          (BWI_RATE(integer_call) + words * BWI_RATE(limb_sum)),
                      height * system->states * (1 + words / system->period) * sizeof(ulong)};
}

static bw_status fill(fmpz *counts, const table *walks, bw_context *context)
{
    const bwi_system *system = &walks->ends.system;
    BWI_TEMPORARY(fmpz, modulus);
    fmpz_set_mpz(modulus, walks->modulus);
    bwi_job job = bwi_job_of(context, "tabulating");
    for (uint64_t k = 0; k < walks->height && bwi_job_continues(&job, 0); k++) {
        fmpz *next = counts + k * system->states;
        const uint64_t live = k % system->period;
        for (uint32_t i = system->class_first[live]; i < system->class_first[live + 1]; i++) {
            if (k == 0)
                fmpz_set_ui(next + i, system->start[i]);
            for (size_t e = system->row_first[i]; k > 0 && e < system->row_first[i + 1]; e++)
                fmpz_add(next + i, next + i, next - system->states + system->sources[e]);
            if (!fmpz_is_zero(modulus))
                fmpz_mod(next + i, next + i, modulus);
        }
        job.fraction = (double)k / (double)walks->height;
    }
    return job.status;
}

/* The price of the counts is known only once the graph has been paid for. */
static bw_status build_walks(table *walks, const bwi_plan *plan)
{
    bw_context *context = plan->context;
    BWI_SCOPED(bwi_instance_clear) bwi_board_instance instance;
    BWI_TRY(bwi_instance_init(&instance, plan->query->shared->question, NULL, context));
    BWI_TRY(bwi_check_reach(instance.question, walks->height, context));
    if (bwi_instance_is_empty(&instance))
        return BW_OK;
    const bwi_graph_estimate graph =
        bwi_graph_estimate_of(&instance, walks->height - 1, BWI_SEEK_ANYWHERE);
    if (!is_due(walks, bwi_graph_cost(graph.squares, graph.edges), plan))
        return BW_OK;
    const bwi_walk_system_options options = {.horizon = walks->height - 1, .merges = true};
    bw_status status = bwi_all_ends_build(&walks->ends, &instance, options, context);
    /* A range that goes round a wrapped board gives even plain moves weights. */
    const bool only_adds = status == BW_OK && walks->ends.system.weights == NULL;
    const bwi_cost cost = only_adds ? filling_cost(walks) : BWI_OUT_OF_REACH;
    if (is_due(walks, cost, plan)) {
        fmpz *counts = _fmpz_vec_init(entries_of(walks));
        status = fill(counts, walks, context);
        if (status == BW_OK) {
            walks->bytes = cost.bytes;
            walks->counts = counts;
            return BW_OK;
        }
        _fmpz_vec_clear(counts, entries_of(walks));
    }
    bwi_all_ends_clear(&walks->ends);
    return status;
}

static bw_status set_up_walks(const bwi_plan *plan)
{
    return set_up_table(plan, build_walks);
}

static void look_up(mpz_t count, const table *walks, const bw_query *query)
{
    BWI_TEMPORARY(fmpz, sum);
    bwi_all_ends_add_count(
        sum, &walks->ends,
        walks->counts + bwi_index_word(&query->length) * walks->ends.system.states, query->end);
    fmpz_get_mpz(count, sum);
}

static bw_status run_look_up(const bwi_plan *plan, bwi_destination result)
{
    look_up(result.count->binary, plan->data, plan->query->query);
    return BW_OK;
}

static bool recall_walks(mpz_t count, const bwi_memo *memo, const bwi_prepared_question *shared,
                         const bw_query *query, mpz_srcptr modulus)
{
    if (obstacle_to(shared->question, query) != NULL)
        return false;
    const request wanted = {0, bwi_index_word(&query->length) + 1, modulus};
    const table *walks = bwi_memo_find(memo, serves, &wanted);
    if (walks != NULL)
        look_up(count, walks, query);
    return walks != NULL;
}

const bwi_method BWI_SHORT_WALK_CACHE = {.name = "short-walks",
                                         .phrase = "a table of all short walks, kept for the batch",
                                         .algorithm = BW_ALGORITHM_DP,
                                         .goals = BWI_COUNT,
                                         .group = BWI_GROUP_TABLE,
                                         .plan = plan_walks,
                                         .set_up = set_up_walks,
                                         .run = run_look_up,
                                         .recall = recall_walks};

/* ---- Paths ---- */

static bw_status plan_paths(bwi_plan *plan)
{
    const bwi_prepared_query *query = plan->query;
    const bw_question *question = query->shared->question;
    const bwi_vector end = query->query->end;
    mpz_srcptr modulus = plan->goal->modulus;
    if (bwi_query_is_walk(query) || !bwi_question_is_board(question) || question->weights != NULL ||
        bwi_question_is_random(question) || modulus == NULL ||
        mpz_sizeinbase(modulus, 2) > FLINT_BITS - 2)
        plan->obstacle = "it is for short residues of paths on a board, without weights";
    else if (!query->query->has_end || query->query->has_horse ||
             !bwi_path_ends_share_a_board(question) || bwi_instance_is_empty(&query->instance))
        plan->obstacle = "the counts are not on one board";
    else if (((double)end.x + 1) * ((double)end.y + 1) * sizeof(fmpz) > BWI_MOST_TABLE_BYTES)
        plan->obstacle = "it is for short paths";
    plan->obstacle = unless_named(plan->obstacle, plan);
    if (plan->obstacle == NULL)
        plan_look_up(
            plan, (request){power_above((uint64_t)end.x), power_above((uint64_t)end.y), modulus});
    return BW_OK;
}

typedef struct {
    fmpz *counts;
    uint64_t width;
} filling;

static bw_status keep_cell(void *data, bw_point square, bool blocked, const mpz_t count)
{
    (void)blocked;
    const filling *made = data;
    fmpz_set_mpz(made->counts + (uint64_t)square.at[1] * made->width + square.at[0], count);
    return BW_OK;
}

/* The squares of the table that are off the board are never asked for. */
static bw_status build_paths(table *kept, const bwi_plan *plan)
{
    BWI_SCOPED(bwi_query_clear) bw_query corner = bwi_query_copy(NULL);
    bw_query_set_end(&corner, (int64_t)kept->width - 1, (int64_t)kept->height - 1);
    BWI_SCOPED(bwi_instance_clear) bwi_board_instance paths;
    if (bwi_instance_init_table(&paths, plan->query->shared->question, &corner, plan->context) !=
        BW_OK)
        return BW_OK;
    paths.end_box =
        bwi_rectangle_intersect(paths.board, (bw_rectangle){0, corner.end.x, 0, corner.end.y});
    paths.ends = (bwi_region){&paths.end_box, 1, 0};
    paths.first_arrival = false; /* no path comes to its own end twice */
    bwi_sweep sweep = {.instance = &paths,
                       .cells = bwi_cells_modulo(kept->modulus),
                       .bits = bwi_paths_bits(&paths)};
    const double entries = (double)entries_of(kept);
    const bwi_cost held = {entries * BWI_RATE(integer_call), entries * sizeof(fmpz)};
    if (!is_due(kept, bwi_cost_sum(held, bwi_listing_plan(&sweep, plan->context)), plan))
        return BW_OK;
    filling made = {_fmpz_vec_init(entries_of(kept)), kept->width};
    const bw_status status = bwi_paths_list(keep_cell, &made, &sweep, plan->context);
    if (status != BW_OK) {
        _fmpz_vec_clear(made.counts, entries_of(kept));
        return status;
    }
    kept->bytes = held.bytes;
    kept->counts = made.counts;
    return BW_OK;
}

static bw_status set_up_paths(const bwi_plan *plan)
{
    return set_up_table(plan, build_paths);
}

static bw_status look_up_paths(const bwi_plan *plan, bwi_destination result)
{
    const table *kept = plan->data;
    const bwi_vector end = plan->query->query->end;
    fmpz_get_mpz(result.count->binary, kept->counts + (uint64_t)end.y * kept->width + end.x);
    return BW_OK;
}

const bwi_method BWI_SHORT_PATH_CACHE = {.name = "short-paths",
                                         .phrase = "a table of all short paths, kept for the batch",
                                         .algorithm = BW_ALGORITHM_DP,
                                         .goals = BWI_COUNT,
                                         .group = BWI_GROUP_SWEEP,
                                         .plan = plan_paths,
                                         .set_up = set_up_paths,
                                         .run = look_up_paths};
