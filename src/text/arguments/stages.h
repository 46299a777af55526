/* The stages of bwi_request_parse that follow its check of the usage. */
#ifndef BW_TEXT_ARGUMENTS_STAGES_H
#define BW_TEXT_ARGUMENTS_STAGES_H

#include "text/arguments/request.h"

/* The values of all options, and the query among the operands. */
bw_status bwi_read_values(bwi_request *request, bw_context *context);

/* Of those, the options that state the question. */
bw_status bwi_read_question(bwi_request *request, bw_context *context);

#endif
