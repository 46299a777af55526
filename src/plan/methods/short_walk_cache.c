/* For a batch of short walks to many ends: the count for every square and every length below a
 * power of two. It is made once the queries have paid for it, and each is then a look-up. */
#include "plan/methods/rows.h"

enum { LONGEST_WALK = 1 << 19, INTEGER_OVERHEAD_WORDS = 6 };

typedef struct {
    uint64_t height;
    mpz_srcptr modulus;
} request;

typedef struct {
    uint64_t height;
    mpz_t modulus; /* 0 for exact counts */
    bwi_rent rent;
    _Atomic double price; /* in seconds, as far as it is known; 0 if not at all */
    atomic_bool is_building;
    bwi_all_ends_system ends;
    _Atomic(fmpz *) counts; /* a vector of the system for each length; NULL until they are made */
    _Atomic double bytes;
} table;

static slong entries_of(const table *walks)
{
    return (slong)(walks->height * walks->ends.system.states + 1);
}

static void free_table(void *item)
{
    table *walks = item;
    if (walks->counts != NULL) {
        _fmpz_vec_clear(walks->counts, entries_of(walks));
        bwi_all_ends_clear(&walks->ends);
    }
    mpz_clear(walks->modulus);
    bwi_free(walks);
}

static bool has_modulus(const table *walks, mpz_srcptr modulus)
{
    return modulus == NULL ? mpz_sgn(walks->modulus) == 0 : mpz_cmp(walks->modulus, modulus) == 0;
}

static bool serves(const void *item, const void *key)
{
    const table *walks = item;
    const request *wanted = key;
    return walks->height >= wanted->height && walks->counts != NULL &&
           has_modulus(walks, wanted->modulus);
}

static bool would_serve(const void *item, const void *key)
{
    const request *wanted = key;
    return ((const table *)item)->height == wanted->height && has_modulus(item, wanted->modulus);
}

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

static table *open_account(bwi_memo *memo, request wanted)
{
    table *walks = bwi_memo_find(memo, would_serve, &wanted);
    if (walks != NULL)
        return walks;
    walks = bwi_new(1, sizeof *walks);
    walks->height = wanted.height;
    mpz_init(walks->modulus);
    if (wanted.modulus != NULL)
        mpz_set(walks->modulus, wanted.modulus);
    bwi_memo_add(memo, walks, free_table);
    return walks;
}

static bw_status plan_look_up(bwi_plan *plan)
{
    plan->obstacle = obstacle_to(plan->query->shared->question, plan->query->query);
    if (plan->obstacle == NULL &&
        (plan->goal->algorithm != BW_ALGORITHM_AUTO || plan->query->is_cross_check))
        plan->obstacle = "an algorithm is asked for by name";
    if (plan->obstacle != NULL)
        return BW_OK;
    const uint64_t k = bwi_index_word(&plan->query->query->length);
    const request wanted = {UINT64_C(1) << FLINT_BIT_COUNT(k), plan->goal->modulus};
    plan->data = bwi_memo_find(plan->memo, serves, &wanted);
    if (plan->data != NULL) {
        plan->cost = (bwi_cost){BWI_RATE(cache_miss), 0};
        return BW_OK;
    }
    table *walks = plan->data = open_account(plan->memo, wanted);
    plan->rent = &walks->rent;
    plan->setup.seconds = walks->price;
    plan->is_provisional = bwi_rent_paid(&walks->rent) > walks->price && !walks->is_building;
    if (!plan->is_provisional)
        plan->obstacle = "no batch has paid for its table";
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

/* Whether to pay this now. If not, records how much must have been paid before asking again. */
static bool is_due(table *walks, bwi_cost cost, const bwi_plan *plan)
{
    double held = cost.bytes;
    for (const bwi_memo_node *node = plan->memo->newest; node != NULL; node = node->older)
        held += ((const table *)node->item)->bytes;
    if (held > bwi_table_budget(plan->context) ||
        !bwi_affordable(plan->context, bwi_shared_cost(plan->context, cost)))
        return false;
    if (bwi_rent_owed(&walks->rent, cost.seconds) > 0)
        walks->price = cost.seconds;
    return isinf(walks->price);
}

/* The price of the counts is known only once the graph has been paid for. */
static bw_status build(table *walks, const bwi_plan *plan)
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

static bw_status set_up_table(const bwi_plan *plan)
{
    table *walks = plan->data;
    if (atomic_exchange(&walks->is_building, true))
        return BW_OK;
    walks->price = INFINITY;
    const bw_status status = build(walks, plan);
    walks->is_building = walks->counts != NULL;
    return status;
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
    const request wanted = {bwi_index_word(&query->length) + 1, modulus};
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
                                         .plan = plan_look_up,
                                         .set_up = set_up_table,
                                         .run = run_look_up,
                                         .recall = recall_walks};
