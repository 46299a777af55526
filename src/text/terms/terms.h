/* The texts that give a sequence: lists, equations and generating functions. Each is on one line,
 * as bwi_fold_line leaves it. */
#ifndef BW_TEXT_TERMS_TERMS_H
#define BW_TEXT_TERMS_TERMS_H

#include "recurrence/given.h"
#include "text/input/lines.h"
#include "text/value.h"

/* Of an offset, an index or an exponent, in size. docs/limits.md states it. */
#define BWI_MAX_INDEX INT64_C(1000000000000000000)

/* As bwi_fold, with a plain space for every kind of space or line end, but for one between digits
 * that may mark thousands. */
bwi_span bwi_fold_line(bwi_string *folded, bwi_span text);

/* These two fill an empty list from text such as "1, -2, 3/4, ...". */
bw_status bwi_parse_list(bwi_fractions *list, bwi_span text, bool is_strict, bw_context *context);
bw_status bwi_read_list(bwi_fractions *list, bwi_lines *lines);
/* The same, or from a b-file, whose first index then replaces the offset. */
bw_status bwi_read_terms(bwi_fractions *terms, mpz_t offset, bwi_lines *lines);

/* These two replace *given, or NULL, only if they succeed. */

/* `initial` may be empty, and is used up. Clauses that give initial terms set *offset. */
bw_status bwi_parse_equation(bwi_given_recurrence **given, int64_t *offset, bwi_span text,
                             bwi_fractions *initial, bw_context *context);
/* The sequence starts at the coefficient of x^(*offset). If `may_lower`, that is lowered where it
 * saves working out many initial terms. */
bw_status bwi_parse_generating_function(bwi_given_recurrence **given, int64_t *offset,
                                        bool may_lower, bwi_span text, bw_context *context);

#endif
