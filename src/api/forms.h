/* The counter's form of answer, out of what an engine can give. Each call fills a fresh answer. */
#ifndef BW_API_FORMS_H
#define BW_API_FORMS_H

#include "api/counter.h"

/* Turns an answer that holds the exact count into the counter's form. */
bw_status bwi_form_of_count(bw_answer *answer, const bw_counter *counter, bw_context *context);

/* From the count modulo `modulus`: the counter's own, or a power of its prime, or 1. Where that
 * does not settle the answer, it asks the engine for more. */
bw_status bwi_form_of_residue(bw_answer *answer, bw_counter *counter, const bw_query *query,
                              const mpz_t residue, bw_context *context);

/* By the cheaper of the exact count and the form's own route. */
bw_status bwi_form_answer(bw_answer *answer, bw_counter *counter, const bw_query *query,
                          bw_context *context);

/* The plan of bwi_form_answer, and whether that goes by the exact count. */
bw_status bwi_form_plan(bw_plan *plan, bool *by_exact, bw_counter *counter, const bw_query *query,
                        bw_context *context);

#endif
