/* Mistakes of logic in counting paths. Most block the wrong part of the horse's nine squares. */
#include <stdlib.h>

#include "app/judge/mistakes.h"

enum { HORSE_REACH = 2 };

typedef struct {
    int64_t n, m;
    bwi_vector horse;
} pawn;

/* Changes the question for one of the horse's squares, as a solution with some mistake would. */
typedef void (*marking_fn)(bw_question *question, const pawn *query, bwi_vector square);

static bool read_pawn(pawn *query, const judge_trial *trial)
{
    const int64_t *numbers = trial->numbers;
    *query = (pawn){numbers[BWI_PATHS_N],
                    numbers[BWI_PATHS_M],
                    {numbers[BWI_PAWN_HORSE_X], numbers[BWI_PAWN_HORSE_Y]}};
    const bwi_request *request = trial->request;
    if (request->problem != BWI_COMMAND_PATHS)
        return request->problem == BWI_COMMAND_PAWN && trial->has_numbers;
    if (request->horse_count == 0 || !judge_trial_is_plain(trial))
        return false;
    query->horse = request->horses[0];
    return trial->has_numbers && judge_is_modest(query->horse.x) && judge_is_modest(query->horse.y);
}

static bw_question *question_without_horse(const bwi_request *request)
{
    if (request->problem == BWI_COMMAND_PAWN)
        return bw_question_copy(request->question);
    /* With steps right and down from 0,0, an unbounded board changes no count. */
    bw_question *question = bw_question_new();
    if (request->width > 0)
        bw_question_set_board(question, request->width, request->height);
    return question;
}

bool judge_horse_blocks(bwi_vector horse, bwi_vector square)
{
    const int64_t dx = llabs(square.x - horse.x);
    const int64_t dy = llabs(square.y - horse.y);
    return (dx == 0 && dy == 0) || (dx == 1 && dy == 2) || (dx == 2 && dy == 1);
}

static bw_rectangle alone(int64_t x, int64_t y)
{
    return (bw_rectangle){x, x, y, y};
}

static bool count_marked(judge_count *count, const judge_trial *trial, marking_fn mark)
{
    pawn query;
    if (!read_pawn(&query, trial))
        return false;
    bw_question *question = question_without_horse(trial->request);
    for (int64_t dx = -HORSE_REACH; dx <= HORSE_REACH; dx++)
        for (int64_t dy = -HORSE_REACH; dy <= HORSE_REACH; dy++) {
            const bwi_vector square = {query.horse.x + dx, query.horse.y + dy};
            if (mark != NULL && judge_horse_blocks(query.horse, square))
                mark(question, &query, square);
        }
    bw_query *end = bw_query_new();
    bw_query_set_end(end, query.n, query.m);
    const bool counted = judge_trial_count(count, trial, question, end);
    bw_query_free(end);
    bw_question_free(question);
    return counted;
}

static bool is_horse(const pawn *query, bwi_vector square)
{
    return square.x == query->horse.x && square.y == query->horse.y;
}

bool judge_horse_ignored(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    return count_marked(count, trial, NULL);
}

static void mark_attacks(bw_question *question, const pawn *query, bwi_vector square)
{
    if (!is_horse(query, square))
        bw_question_block(question, alone(square.x, square.y));
}

bool judge_horse_square(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    return count_marked(count, trial, mark_attacks);
}

static void mark_swapped(bw_question *question, const pawn *query, bwi_vector square)
{
    (void)query;
    bw_question_block(question, alone(square.y, square.x));
}

bool judge_horse_swapped(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    return count_marked(count, trial, mark_swapped);
}

/* An edge that is 1 again past a blocked square has one more start there. */
static void mark_and_restart(bw_question *question, const pawn *query, bwi_vector square)
{
    bw_question_block(question, alone(square.x, square.y));
    bw_question_add_starts(question, alone(0, 0));
    if (square.y == 0 && square.x >= 0 && square.x < query->n)
        bw_question_add_starts(question, alone(square.x + 1, 0));
    if (square.x == 0 && square.y >= 0 && square.y < query->m)
        bw_question_add_starts(question, alone(0, square.y + 1));
}

bool judge_edge_not_cut(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    return judge_trial_is_plain(trial) && count_marked(count, trial, mark_and_restart);
}

static void mark_inside(bw_question *question, const pawn *query, bwi_vector square)
{
    if (is_horse(query, square) || (square.x < query->n && square.y < query->m))
        bw_question_block(question, alone(square.x, square.y));
}

bool judge_far_edge_unmarked(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    return count_marked(count, trial, mark_inside);
}

bool judge_start_ignored(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    if (trial->request->family != BW_PATHS)
        return false;
    bw_question *question = bw_question_copy(trial->request->question);
    bw_question_add_rules(question, BW_FREE_START);
    const bool counted = judge_trial_count(count, trial, question, trial->task.query);
    bw_question_free(question);
    return counted;
}

static void mark_all_but_end(bw_question *question, const pawn *query, bwi_vector square)
{
    if (square.x != query->n || square.y != query->m)
        bw_question_block(question, alone(square.x, square.y));
}

bool judge_end_ignored(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    return count_marked(count, trial, mark_all_but_end);
}

bool judge_marker_printed(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    pawn query;
    judge_count_set_word(count, -1);
    return read_pawn(&query, trial) &&
           judge_horse_blocks(query.horse, (bwi_vector){query.n, query.m});
}
