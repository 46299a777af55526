/* Mistakes of logic in counting walks. */
#include "app/judge/mistakes.h"

static bool has_resizable_board(const judge_trial *trial)
{
    const bwi_request *request = trial->request;
    return request->family == BW_WALKS && request->width > 0 && !request->given[BWI_OPTION_MAP];
}

static bool count_on_board(judge_count *count, const judge_trial *trial, int64_t width,
                           int64_t height)
{
    if (!has_resizable_board(trial) ||
        (width == trial->request->width && height == trial->request->height))
        return false;
    bw_question *question = bw_question_copy(trial->request->question);
    bw_question_set_board(question, width, height);
    const bool counted = judge_trial_count(count, trial, question, trial->task.query);
    bw_question_free(question);
    return counted;
}

bool judge_board_swapped(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    return count_on_board(count, trial, trial->request->height, trial->request->width);
}

bool judge_board_size(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    const int64_t side = variant == 0 ? 8 : 9;
    return count_on_board(count, trial, side, side);
}

bool judge_one_based(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    const bwi_request *request = trial->request;
    if (request->problem != BWI_COMMAND_KNIGHT || !trial->has_numbers ||
        request->fields.origin != 0)
        return false;
    const int64_t x = trial->numbers[BWI_KNIGHT_X];
    const int64_t y = trial->numbers[BWI_KNIGHT_Y];
    bw_query_set_end(trial->task.query, x - 1, y - 1);
    const bool counted = judge_trial_count(count, trial, request->question, trial->task.query);
    bw_query_set_end(trial->task.query, x, y);
    return counted;
}

bool judge_zero_moves(judge_count *count, const judge_trial *trial, uint32_t variant)
{
    (void)variant;
    judge_count_set_word(count, 0);
    return trial->request->family == BW_WALKS &&
           trial->numbers[trial->request->fields.count - 1] == 0;
}
