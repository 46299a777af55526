/* One query made ready for the methods: its system from the cache or built, and its index. */
#ifndef BW_WALK_SUBJECT_H
#define BW_WALK_SUBJECT_H

#include "walk/cache.h"
#include "walk/layers.h"
#include "walk/tuning.h"

/* The engine's state. */
typedef struct {
    const bw_question *question;
    bwi_end_cache cache;
    bwi_layers layers;
} bwi_walks;

/* What is wanted of a count. */
typedef struct {
    bw_form form;       /* exact, residue or leading */
    mpz_srcptr modulus; /* for a residue, and else NULL */
} bwi_need;

static inline bwi_need bwi_need_of(mpz_srcptr modulus)
{
    return (bwi_need){modulus == NULL ? BW_FORM_EXACT : BW_FORM_RESIDUE, modulus};
}

typedef enum {
    BWI_FOR_COUNT,
    BWI_FOR_PLAN,  /* a large graph is not built */
    BWI_FOR_RANGE, /* shorter walks are wanted too, so a count of 0 does not excuse the graph */
} bwi_purpose;

typedef struct {
    bwi_walks *walks;
    bwi_entry *entry;
    bool is_zero;            /* then there need be no entry */
    bw_plan rough;           /* for a plan that has neither */
    const bwi_term_index *k; /* the query's, or a smaller one with the same count */
    bwi_term_index settled;
    double build_seconds;
} bwi_subject;

/* Raises the notes. Close the subject even after a failure, and do not move it. */
bw_status bwi_subject_open(bwi_subject *subject, bwi_walks *walks, const bw_query *query,
                           bwi_need need, bwi_purpose purpose, bw_context *context);
void bwi_subject_close(bwi_subject *subject);

/* The checks that come before any walk is counted. */
bw_status bwi_walks_accept(const bwi_walks *walks, const bw_query *query, bw_context *context);

/* Closed walks need a copy of the board for each start. */
static inline bool bwi_board_is_small(const bw_question *question)
{
    const double copies = question->end_rule == BW_END_START
                              ? bwi_region_area(&question->starts, question->board)
                              : 1;
    return copies * bwi_rectangle_area(question->board) <= BWI_SMALL_BOARD_SQUARES;
}

/* How to build a system for walks of this length. */
bwi_walk_system_options bwi_options_for(const bw_question *question, uint64_t horizon,
                                        mpz_srcptr modulus, const bw_context *context);

#endif
