/* The two classic problems, each in one call. */
#include "api/answer.h"
#include "base/context.h"
#include "board/query.h"
#include "board/question.h"

/* Answers the default question of a family, and clears the query. */
static bw_status count_once(mpz_t count, bw_family family, bw_query *query)
{
    static const bw_question DEFAULTS = {.has_ends = false};
    bw_context context;
    bwi_context_init(&context);
    bw_answer answer;
    bwi_answer_init(&answer);
    bw_counter *counter = NULL;
    bw_status status = bw_counter_new(&counter, family, &DEFAULTS, BW_FORM_EXACT, NULL, &context);
    if (status == BW_OK)
        status = bw_count(&answer, counter, query, &context);
    bw_counter_free(counter);
    mpz_t value;
    mpz_init(value);
    if (status == BW_OK)
        status = bwi_answer_get_mpz(value, &answer, &context);
    if (status == BW_OK)
        mpz_swap(count, value);
    mpz_clear(value);
    bwi_answer_clear(&answer);
    bwi_query_clear(query);
    return status;
}

bw_status bw_knight(mpz_t count, int64_t x, int64_t y, const mpz_t k)
{
    bw_query query;
    bwi_query_init(&query);
    bw_query_set_end(&query, x, y);
    bw_query_set_length(&query, k);
    return count_once(count, BW_WALKS, &query);
}

bw_status bw_pawn(mpz_t count, int64_t n, int64_t m, int64_t horse_x, int64_t horse_y)
{
    bw_query query;
    bwi_query_init(&query);
    bw_query_set_end(&query, n, m);
    bw_query_set_horse(&query, horse_x, horse_y);
    return count_once(count, BW_PATHS, &query);
}
