/* The table: a system's vector, stepped k times.
 *
 * Here and in reference.h and matrix.h, `modulus` is at least 1, or NULL for exact values. The
 * caller admits the cost. Outputs may hold anything after a failure. */
#ifndef BW_LINEAR_TABLE_TABLE_H
#define BW_LINEAR_TABLE_TABLE_H

#include "base/algebra.h"
#include "base/term_index.h"
#include "linear/table/layout.h"

/* a(k). It leaves out the states that are too far from the start or the end at each step. */
bw_status bwi_table_term(mpz_t term, const bwi_table_plan *plan, bw_context *context);

/* A^k start, into an initialised entry for each state. The ends play no part. */
bw_status bwi_table_vector(fmpz *entries, const bwi_table_plan *plan, bw_context *context);

/* The terms in order. The reader may stop early, so the plan's cost may be that of the first few:
 * the stream admits its memory as it grows past that. */
bw_status bwi_table_stream(bwi_term_fn take, void *data, const bwi_table_plan *plan,
                           bw_context *context);

#endif
