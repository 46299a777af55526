#include "text/arguments/request.h"

bw_status bwi_read_given_question(bwi_request *request, bw_context *context)
{
    (void)request;
    return BWI_FAIL(context, BW_INVALID, "this kind of question cannot be read yet");
}
