#include "app/judge/diagnosis.h"

#include <string.h>

#include "app/io/clock.h"

typedef struct {
    const judge_trial *trial;
    const char *token;
    bool is_integer;
    mpz_t claimed;
} evidence;

static uint32_t bit(size_t mistake)
{
    return UINT32_C(1) << mistake;
}

double judge_work_time(void)
{
    return cli_read_clock(CLOCK_THREAD_CPUTIME_ID);
}

judge_diagnosis judge_any_diagnosis(void)
{
    judge_diagnosis all;
    memset(&all, 0xff, sizeof all);
    return all;
}

static bool arithmetic_prints(const evidence *seen, const judge_count *count,
                              const judge_mistake *mistake)
{
    if (mistake->resembles != NULL && mistake->resembles(seen->token, count, seen->trial))
        return true;
    mpz_t printed;
    mpz_init(printed);
    bool prints = false;
    for (uint32_t variant = 0; seen->is_integer && !prints && variant < mistake->variants;
         variant++)
        prints = mistake->arithmetic(printed, count, seen->trial, variant) &&
                 mpz_cmp(printed, seen->claimed) == 0;
    mpz_clear(printed);
    return prints;
}

/* The mistakes of arithmetic, "none" among them, that turn the count into the claim. */
static uint32_t ways_to_print(const evidence *seen, const judge_count *count)
{
    mpz_t printed;
    mpz_init(printed);
    const bool needs_none = seen->is_integer && judge_print_rightly(printed, count, seen->trial) &&
                            mpz_cmp(printed, seen->claimed) == 0;
    mpz_clear(printed);
    uint32_t ways = needs_none ? bit(JUDGE_NO_MISTAKE) : 0;
    /* A negative count is a marker, which no sum has touched. */
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++)
        if (JUDGE_MISTAKES[i].arithmetic != NULL &&
            (mpz_sgn(count->value) < 0 ? needs_none
                                       : arithmetic_prints(seen, count, &JUDGE_MISTAKES[i])))
            ways |= bit(i);
    return ways;
}

judge_diagnosis judge_diagnose(judge_trial *trial, const bwi_row *row, const char *expected,
                               const judge_claim *claim, const judge_diagnosis *candidates,
                               double deadline)
{
    judge_diagnosis found = {0};
    const bwi_string *token = &claim->token;
    if (claim->kind == JUDGE_NO_TOKEN || token->length > JUDGE_MAX_DIAGNOSED_DIGITS ||
        strlen(token->text) != token->length || !judge_trial_set(trial, row))
        return found;
    evidence seen = {trial, token->text, claim->kind == JUDGE_INTEGER, {{0}}};
    (void)mpz_init_set_str(seen.claimed, seen.is_integer ? token->text : "0", 10);
    judge_count count;
    judge_count_init(&count);
    judge_trial_truth(&count, trial, expected);
    found.pairs[JUDGE_NO_MISTAKE] = ways_to_print(&seen, &count);
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++) {
        const judge_mistake *mistake = &JUDGE_MISTAKES[i];
        if (mistake->logic == NULL || candidates->pairs[i] == 0)
            continue;
        for (uint32_t variant = 0; variant < mistake->variants; variant++)
            if (judge_work_time() < deadline && mistake->logic(&count, trial, variant))
                found.pairs[i] |= ways_to_print(&seen, &count);
    }
    judge_count_clear(&count);
    mpz_clear(seen.claimed);
    judge_diagnosis_intersect(&found, candidates);
    return found;
}

void judge_diagnosis_intersect(judge_diagnosis *diagnosis, const judge_diagnosis *other)
{
    for (size_t i = 0; i <= JUDGE_MAX_MISTAKES; i++)
        diagnosis->pairs[i] &= other->pairs[i];
}

static bool explains(const judge_diagnosis *diagnosis, size_t logic, size_t arithmetic)
{
    return (diagnosis->pairs[logic] & bit(arithmetic)) != 0;
}

bool judge_is_least_explanation(const judge_diagnosis *diagnosis, size_t logic, size_t arithmetic)
{
    if (logic == JUDGE_NO_MISTAKE || arithmetic == JUDGE_NO_MISTAKE)
        return logic != arithmetic && explains(diagnosis, logic, arithmetic);
    return explains(diagnosis, logic, arithmetic) &&
           !explains(diagnosis, logic, JUDGE_NO_MISTAKE) &&
           !explains(diagnosis, JUDGE_NO_MISTAKE, arithmetic);
}

uint32_t judge_causes(const judge_diagnosis *diagnosis)
{
    uint32_t causes = 0;
    for (size_t logic = 0; logic <= JUDGE_MAX_MISTAKES; logic++)
        for (size_t arithmetic = 0; arithmetic <= JUDGE_MAX_MISTAKES; arithmetic++)
            if (judge_is_least_explanation(diagnosis, logic, arithmetic))
                causes |= bit(logic) | bit(arithmetic);
    return causes & ~bit(JUDGE_NO_MISTAKE);
}

bool judge_exposes(const judge_trial *trial, const judge_count *truth, const judge_count *mistaken,
                   const judge_mistake *mistake, uint32_t variant)
{
    mpz_t right;
    mpz_t printed;
    mpz_inits(right, printed, NULL);
    const bool modelled = mistake->logic != NULL
                              ? judge_print_rightly(printed, mistaken, trial)
                              : mistake->arithmetic(printed, truth, trial, variant);
    /* A count too long to hold is not one that a wrap prints. */
    const bool exposes =
        modelled && (!judge_print_rightly(right, truth, trial) || mpz_cmp(printed, right) != 0);
    mpz_clears(right, printed, NULL);
    return exposes;
}
