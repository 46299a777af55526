/* The options that give a sequence. */
#include "board/question.h"
#include "text/arguments/request.h"
#include "text/terms/list.h"

static bw_status read_list(bwi_fractions *list, const bwi_request *request, bwi_option option,
                           bw_context *context)
{
    if (!request->given[option])
        return BW_OK;
    return bwi_blame(bwi_read_list(list, request->text[option], &request->input, context),
                     BWI_OPTIONS[option].name, context);
}

bw_status bwi_read_given_question(bwi_request *request, bw_context *context)
{
    BWI_LOCAL(bwi_fractions, signature);
    BWI_LOCAL(bwi_fractions, initial);
    if (!request->given[BWI_OPTION_SIGNATURE])
        return BWI_FAIL(context, BW_INVALID, "this kind of question cannot be read yet");
    BWI_TRY(read_list(&signature, request, BWI_OPTION_SIGNATURE, context));
    BWI_TRY(read_list(&initial, request, BWI_OPTION_INITIAL, context));
    bwi_given_recurrence *given = bwi_given_new(signature.count, initial.count);
    for (size_t i = 0; i < given->order; i++)
        fmpq_swap(given->signature + i, signature.items + i);
    for (size_t i = 0; i < given->count; i++)
        fmpq_swap(given->initial + i, initial.items + i);
    request->question->given = given;
    return BW_OK;
}
