/* Causes that have a model. One stands only while it gives the solution's output on every input
 * tried, right or wrong, and the inputs are chosen so that it could fail to. */
#include "app/judge/stress/stress.h"

enum {
    AMPLE_SUPPORT = 6,   /* for a hypothesis that has no rival */
    RIVALS_SUPPORT = 24, /* since rivals that are both wrong may still differ in what they print */
    RANDOM_INPUTS = 60,
    UNAIMED_RUNS = 30,
    MOST_RUNS = 200,
    LARGEST_WEIGHED = 1000
};

typedef struct {
    judge_stress_run *run;
    judge_diagnosis diagnosis;
    judge_hypotheses standing;
    judge_inputs tried;
} inquiry;

static void inquiry_clear(inquiry *state)
{
    judge_inputs_clear(&state->tried);
}

/* The solution fails it unless some hypothesis is false, and that is not yet known well enough. */
static bw_status is_telling(bool *is_worth_a_run, inquiry *state, const judge_input *input)
{
    judge_hypotheses unexposed = state->standing;
    BWI_TRY(judge_strike_exposed(&unexposed, &state->run->generator.asker, &input->record));
    const uint64_t causes = judge_causes(&state->standing);
    const uint64_t enough = (causes & (causes - 1)) != 0 ? RIVALS_SUPPORT : AMPLE_SUPPORT;
    *is_worth_a_run = !judge_same_hypotheses(&unexposed, &state->standing) &&
                      (state->diagnosis.wrong_answers < enough ||
                       !judge_same_hypotheses(&unexposed, &(judge_hypotheses){0}));
    return BW_OK;
}

static bw_status weigh(inquiry *state, const judge_input *input)
{
    if (judge_inputs_add(&state->tried, input))
        BWI_TRY(judge_try(state->run, &input->record, &state->diagnosis));
    state->standing = judge_explanations(&state->diagnosis, 1);
    return BW_OK;
}

/* Of small, growing and random inputs, in random order. */
static bw_status gather(judge_inputs *pool, judge_stress_run *run)
{
    judge_generator *generator = &run->generator;
    BWI_SCOPED(judge_input_clear) judge_input input = {0};
    for (size_t i = 0; i < run->growing.count; i++)
        (void)judge_inputs_add(pool, &run->growing.items[i]);
    for (size_t i = 0; i < RANDOM_INPUTS; i++) {
        BWI_TRY(judge_draw(&input, generator,
                           &(judge_recipe){.scale = 1 + i / 2, .avoids_zero = i % 4 != 0}));
        if (input.size.keys[JUDGE_SIZES] <= LARGEST_WEIGHED)
            (void)judge_inputs_add(pool, &input);
    }
    for (size_t i = 0; i < run->small.count; i++)
        (void)judge_inputs_add(pool, &run->small.items[i]);
    /* The first keep mostly to the front, where they are not lost among the many small ones. */
    for (size_t i = 0; i + 1 < pool->count; i++) {
        const size_t other = i + judge_random_scale(generator, pool->count - 1 - i);
        const size_t picked = i + judge_random(generator, other - i);
        BWI_SWAP(judge_input, pool->items[i], pool->items[picked]);
    }
    return BW_OK;
}

bw_status judge_seek_model(judge_stress_run *run)
{
    BWI_SCOPED(inquiry_clear) inquiry state = {.run = run};
    BWI_SCOPED(judge_inputs_clear) judge_inputs pool = {0};
    if (run->failure.tally.finding_count == 0)
        return BW_OK;
    BWI_TRY(weigh(&state, &(judge_input){.record = run->failure.record}));
    if (judge_causes(&state.standing) == 0)
        return BW_OK;
    /* The cause is shown beside this failure, so it must explain that. */
    judge_refute_unsupported(&state.diagnosis);
    BWI_TRY(gather(&pool, run));
    size_t next = 0;
    for (; next < pool.count && judge_causes(&state.standing) != 0 &&
           state.tried.count < MOST_RUNS && judge_has_time(run);
         next++) {
        bool is_worth_a_run = next < UNAIMED_RUNS;
        BWI_TRY(is_worth_a_run ? BW_OK : is_telling(&is_worth_a_run, &state, &pool.items[next]));
        BWI_TRY(is_worth_a_run ? weigh(&state, &pool.items[next]) : BW_OK);
    }
    /* Fewer will do only for a mistake that shows on no more, such as one at K = 0. */
    if (state.diagnosis.wrong_answers >= JUDGE_SEVERAL || next == pool.count)
        run->explanations = judge_explanations(&state.diagnosis, JUDGE_SEVERAL);
    if (judge_causes(&run->explanations) != 0)
        bwi_string_printf(&run->remark,
                          "a model of this gives the same output on all %zu inputs tried",
                          state.tried.count);
    return BW_OK;
}
