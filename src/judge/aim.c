#include "judge/aim.h"

#include "core/context.h"
#include "judge/diagnosis.h"
#include "judge/generate.h"

typedef struct {
    judge_space *space;
    judge_trial trial;
    judge_count truth;
    judge_queries small, growing;
} range_finder;

static void finder_init(range_finder *finder, judge_space *space)
{
    *finder = (range_finder){.space = space};
    judge_trial_init(&finder->trial, space->oracle->request);
    judge_count_init(&finder->truth);
    judge_add_small(&finder->small, space);
    judge_add_growing(&finder->growing, space);
}

static void finder_clear(range_finder *finder)
{
    judge_trial_clear(&finder->trial);
    judge_count_clear(&finder->truth);
    judge_queries_clear(&finder->small);
    judge_queries_clear(&finder->growing);
}

/* Sets *found to the first candidate that exposes the mistake and whose answer is not 0, or else
 * the first that exposes it, or else NULL. */
static bw_status search(const judge_query **found, range_finder *finder,
                        const judge_queries *candidates, const judge_mistake *mistake,
                        uint32_t variant)
{
    judge_space *space = finder->space;
    *found = NULL;
    for (size_t i = 0; i < candidates->count; i++) {
        bool is_zero = false;
        BWI_TRY(judge_answer_is_zero(&is_zero, space, candidates->items[i]));
        if ((is_zero && *found != NULL) || !judge_trial_set(&finder->trial, &space->row))
            continue;
        judge_trial_truth(&finder->truth, &finder->trial, space->oracle->expected.text);
        if (!judge_exposes(&finder->trial, &finder->truth, mistake, variant))
            continue;
        *found = &candidates->items[i];
        if (!is_zero)
            break;
    }
    return BW_OK;
}

static bw_status aim(judge_queries *list, range_finder *finder, const judge_mistake *mistake,
                     uint32_t variant, bool is_sparing)
{
    const judge_query *found = NULL;
    if (is_sparing)
        BWI_TRY(search(&found, finder, list, mistake, variant));
    if (found != NULL)
        return BW_OK;
    BWI_TRY(search(&found, finder, mistake->logic != NULL ? &finder->small : &finder->growing,
                   mistake, variant));
    if (found != NULL)
        judge_add_legal(list, finder->space, *found);
    return BW_OK;
}

bw_status judge_add_aimed(judge_queries *list, judge_space *space, bool is_sparing)
{
    range_finder finder;
    finder_init(&finder, space);
    bw_status status = BW_OK;
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++)
        for (uint32_t variant = 0; status == BW_OK && variant < JUDGE_MISTAKES[i].variants;
             variant++)
            status = aim(list, &finder, &JUDGE_MISTAKES[i], variant, is_sparing);
    finder_clear(&finder);
    return status;
}

bw_status judge_add_overflows(judge_queries *list, judge_space *space)
{
    range_finder finder;
    finder_init(&finder, space);
    bw_status status = BW_OK;
    for (size_t i = 0; status == BW_OK && i < JUDGE_MISTAKE_COUNT; i++) {
        judge_arithmetic_fn *model = JUDGE_MISTAKES[i].arithmetic;
        if (model == judge_int32 || model == judge_uint32 || model == judge_int64 ||
            model == judge_uint64)
            status = aim(list, &finder, &JUDGE_MISTAKES[i], 0, false);
    }
    finder_clear(&finder);
    return status;
}
