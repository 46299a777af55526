/* A question in three to six dimensions, prepared as a lattice. */
#include "board/space.h"

bw_status bwi_question_prepare_space(bw_question *question, bw_context *context)
{
    return BWI_FAIL(context, BW_LIMIT, "no method counts in %zu dimensions",
                    question->space->dimension);
}
