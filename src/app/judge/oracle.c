#include "app/judge/oracle.h"

bw_status judge_oracle_open(judge_oracle *oracle, const bwi_request *request, bw_context *context)
{
    *oracle = (judge_oracle){.request = request, .context = context, .answer = bw_answer_new()};
    bwi_task_init(&oracle->task);
    return bwi_request_counter(&oracle->counter, request, context);
}

void judge_oracle_close(judge_oracle *oracle)
{
    bw_counter_free(oracle->counter);
    bwi_task_clear(&oracle->task);
    bw_answer_free(oracle->answer);
    bwi_string_clear(&oracle->expected);
}

bw_status judge_oracle_ask(judge_oracle *oracle, const bwi_row *row)
{
    bwi_string_reset(&oracle->expected);
    bw_context *context = oracle->context;
    bw_status status = bwi_task_set(&oracle->task, row, &oracle->request->fields, context);
    if (status == BW_OK)
        status = bw_count(oracle->answer, oracle->counter, oracle->task.query, context);
    if (status == BW_OK)
        status = bw_answer_write(oracle->answer, bwi_string_sink, &oracle->expected, context);
    return status;
}

void judge_add_row(bwi_string *text, const bwi_row *row, const bwi_fields *fields)
{
    for (size_t i = 0; i < fields->count; i++) {
        if (i > 0)
            bwi_string_printf(text, " ");
        (void)bwi_value_write(&row->values[fields->order[i]], 0, bwi_string_sink, text);
    }
}
