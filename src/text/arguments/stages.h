/* The stages of bwi_request_parse that follow its check of the usage, in their order. */
#ifndef BW_TEXT_ARGUMENTS_STAGES_H
#define BW_TEXT_ARGUMENTS_STAGES_H

#include "text/arguments/request.h"

/* The values of all options but the question's, and the query among the operands. */
bw_status bwi_read_values(bwi_request *request, bw_context *context);

bw_status bwi_read_question(bwi_request *request, bw_context *context);

/* Parts of that: the board that a file draws, and the blocked squares that one lists. */
bw_status bwi_read_map(bwi_request *request, const char *path, bw_context *context);
bw_status bwi_read_blocks(bwi_request *request, const char *path, bw_context *context);

/* Where no numbers were given: the far corner, or else the input is to be read. */
bw_status bwi_settle_query(bwi_request *request, bw_context *context);

#endif
