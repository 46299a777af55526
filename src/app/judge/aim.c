#include "app/judge/aim.h"

#include "app/judge/diagnosis.h"
#include "app/judge/generate.h"
#include "base/context.h"
#include "base/memory.h"

/* By a count of this size, every mistake of arithmetic that can show has shown. */
enum { AMPLE_BITS = 160 };

typedef struct {
    const judge_mistake *mistake;
    uint32_t variant;
    enum { UNSEEN, SEEN_AT_ZERO, SEEN } state; /* at zero: only where the right answer is 0 */
    judge_query query;                         /* the first that brought it to that state */
} target;

typedef struct {
    target *items;
    size_t count, capacity;
} targets;

typedef struct {
    judge_space *space;
    judge_trial trial;
    judge_count truth, mistaken;
    bool knows_truth, is_zero; /* of the query now being tried */
} range_finder;

typedef bool mistake_filter(const judge_mistake *mistake);

static bool is_any(const judge_mistake *mistake)
{
    (void)mistake;
    return true;
}

static bool is_of_logic(const judge_mistake *mistake)
{
    return mistake->logic != NULL;
}

static bool is_of_arithmetic(const judge_mistake *mistake)
{
    return mistake->logic == NULL;
}

static bool is_word_overflow(const judge_mistake *mistake)
{
    judge_arithmetic_fn *model = mistake->arithmetic;
    return model == judge_int32 || model == judge_uint32 || model == judge_int64 ||
           model == judge_uint64;
}

static targets list_targets(mistake_filter *is_wanted)
{
    targets all = {0};
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++) {
        const judge_mistake *mistake = &JUDGE_MISTAKES[i];
        for (uint32_t variant = 0; is_wanted(mistake) && variant < mistake->variants; variant++) {
            all.items = bwi_reserve(all.items, &all.capacity, all.count + 1, sizeof *all.items);
            all.items[all.count++] = (target){mistake, variant, UNSEEN, {{0}}};
        }
    }
    return all;
}

/* The truth may be costly, so it is sought once a query, and only if some model applies. */
static bw_status try_target(target *aim, range_finder *finder, judge_query query)
{
    const judge_mistake *mistake = aim->mistake;
    if (mistake->logic != NULL && !mistake->logic(&finder->mistaken, &finder->trial, aim->variant))
        return BW_OK;
    if (!finder->knows_truth) {
        BWI_TRY(judge_answer_is_zero(&finder->is_zero, finder->space, query));
        judge_trial_truth(&finder->truth, &finder->trial, finder->space->oracle->expected.text);
        finder->knows_truth = true;
    }
    if ((aim->state == UNSEEN || !finder->is_zero) &&
        judge_exposes(&finder->trial, &finder->truth, &finder->mistaken, mistake, aim->variant)) {
        aim->state = finder->is_zero ? SEEN_AT_ZERO : SEEN;
        aim->query = query;
    }
    return BW_OK;
}

static bw_status try_query(targets *all, mistake_filter *is_wanted, range_finder *finder,
                           judge_query query)
{
    finder->knows_truth = false;
    if (!judge_trial_set(&finder->trial, judge_row_of(finder->space, query)))
        return BW_OK;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].state != SEEN && is_wanted(all->items[i].mistake))
            BWI_TRY(try_target(&all->items[i], finder, query));
    return BW_OK;
}

/* Or if the count is already too costly for the models to know. */
static bool has_grown_enough(const range_finder *finder)
{
    return finder->knows_truth &&
           (mpz_sizeinbase(finder->truth.value, 2) > AMPLE_BITS ||
            !mpz_divisible_p(finder->truth.modulus, finder->trial.wide_modulus));
}

/* Mistakes of logic show on small queries, and those of arithmetic as the counts grow. */
static bw_status search(targets *all, range_finder *finder, bool is_growing)
{
    judge_queries candidates = {0};
    (is_growing ? judge_add_growing : judge_add_small)(&candidates, finder->space);
    bw_status status = BW_OK;
    for (size_t i = 0; status == BW_OK && i < candidates.count; i++) {
        status = try_query(all, is_growing ? is_of_arithmetic : is_of_logic, finder,
                           candidates.items[i]);
        if (status != BW_OK || (is_growing && has_grown_enough(finder)))
            break;
        status = bwi_progress(finder->space->oracle->context, "aiming",
                              (double)i / (double)candidates.count);
    }
    judge_queries_clear(&candidates);
    return status;
}

/* Adds the query of each target that the list does not expose by then. */
static bw_status add_sparingly(judge_queries *list, const targets *found, range_finder *finder)
{
    targets exposed = list_targets(is_any);
    bw_status status = BW_OK;
    size_t tried = 0;
    for (size_t i = 0; status == BW_OK && i < exposed.count; i++) {
        while (status == BW_OK && tried < list->count)
            status = try_query(&exposed, is_any, finder, list->items[tried++]);
        if (exposed.items[i].state == UNSEEN && found->items[i].state != UNSEEN)
            judge_add_legal(list, finder->space, found->items[i].query);
    }
    bwi_free(exposed.items);
    return status;
}

/* `needed` may be NULL, and must be unless every mistake is wanted. */
static bw_status aim_at(judge_queries *list, judge_queries *needed, judge_space *space,
                        mistake_filter *is_wanted)
{
    range_finder finder = {.space = space};
    judge_trial_init(&finder.trial, space->oracle->request);
    judge_count_init(&finder.truth);
    judge_count_init(&finder.mistaken);
    targets found = list_targets(is_wanted);
    bw_status status = search(&found, &finder, true);
    if (status == BW_OK)
        status = search(&found, &finder, false);
    for (size_t i = 0; status == BW_OK && i < found.count; i++)
        if (found.items[i].state != UNSEEN)
            judge_add_legal(list, space, found.items[i].query);
    if (status == BW_OK && needed != NULL)
        status = add_sparingly(needed, &found, &finder);
    bwi_free(found.items);
    judge_trial_clear(&finder.trial);
    judge_count_clear(&finder.truth);
    judge_count_clear(&finder.mistaken);
    return status;
}

bw_status judge_add_aimed(judge_queries *list, judge_queries *needed, judge_space *space)
{
    return aim_at(list, needed, space, is_any);
}

bw_status judge_add_overflows(judge_queries *list, judge_space *space)
{
    return aim_at(list, NULL, space, is_word_overflow);
}
