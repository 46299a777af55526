#include "app/judge/attempt.h"

#include <string.h>

#include "base/context.h"
#include "base/memory.h"

static const double DEFAULT_TIMEOUT = 2;

/* Beyond twice the right output. */
enum { SPARE_OUTPUT = 1 << 20 };

void judge_attempt_free(judge_attempt *attempt)
{
    if (attempt == NULL)
        return;
    judge_queries_clear(&attempt->queries);
    bwi_string_clear(&attempt->input);
    judge_outcome_clear(&attempt->outcome);
    judge_tally_clear(&attempt->tally);
    bwi_free(attempt);
}

static judge_result result_of_ending(const judge_outcome *outcome)
{
    if (outcome->ending == JUDGE_TIMED_OUT)
        return JUDGE_TIME_OUT;
    if (outcome->ending == JUDGE_FLOODED)
        return JUDGE_MALFORMED_OUTPUT;
    return outcome->ending == JUDGE_SIGNALLED || outcome->code != 0 ? JUDGE_CRASH : JUDGE_PASSED;
}

static void grade(judge_attempt *attempt, judge_space *space, const bwi_string *answers)
{
    judge_tally *tally = &attempt->tally;
    const bwi_string *output = &attempt->outcome.output;
    judge_source claims = judge_source_of_text(output->text, output->length);
    const char *expected = answers->text;
    for (size_t i = 0; i < attempt->queries.count && tally->finding_count == 0; i++) {
        judge_grade_answer(tally, judge_row_of(space, attempt->queries.items[i]), expected,
                           &claims);
        expected += strlen(expected) + 1;
    }
    judge_grade_end(tally, &claims);
    if (tally->finding_count > 0)
        attempt->result = tally->findings[0].fault == JUDGE_WRONG_VALUE ? JUDGE_WRONG_ANSWER
                                                                        : JUDGE_MALFORMED_OUTPUT;
}

/* `answers` takes the right ones, as one C string after another. */
static bw_status run(judge_attempt *attempt, judge_space *space, bwi_string *answers)
{
    judge_oracle *oracle = space->oracle;
    const bwi_request *request = oracle->request;
    for (size_t i = 0; i < attempt->queries.count; i++) {
        BWI_TRY(judge_oracle_ask(oracle, judge_row_of(space, attempt->queries.items[i])));
        bwi_string_add_bytes(answers, oracle->expected.text, oracle->expected.length + 1);
    }
    judge_write_input(&attempt->input, space, &attempt->queries);
    attempt->terms = (judge_terms){
        request->program, request->given[BWI_OPTION_TIMEOUT] ? request->timeout : DEFAULT_TIMEOUT,
        2 * answers->length + SPARE_OUTPUT};
    BWI_TRY(judge_run(&attempt->outcome, &attempt->terms, &attempt->input, oracle->context));
    attempt->result = result_of_ending(&attempt->outcome);
    if (attempt->result == JUDGE_PASSED)
        grade(attempt, space, answers);
    return BW_OK;
}

bw_status judge_try(judge_attempt **attempt, judge_space *space, const judge_queries *queries)
{
    judge_attempt *made = bwi_new(1, sizeof *made);
    judge_tally_init(&made->tally, space->oracle, 1);
    for (size_t i = 0; i < queries->count; i++)
        judge_queries_add(&made->queries, queries->items[i]);
    bwi_string answers = {0};
    bwi_string_reset(&answers);
    const bw_status status = run(made, space, &answers);
    bwi_string_clear(&answers);
    if (status != BW_OK)
        judge_attempt_free(made);
    *attempt = status == BW_OK ? made : NULL;
    return status;
}
