/* The part of a question that changes within a batch. */
#ifndef BW_BOARD_QUERY_H
#define BW_BOARD_QUERY_H

#include "base/term_index.h"
#include "boardwalk.h"

struct bw_query {
    bwi_term_index length;
    bool has_end, has_horse;
    int64_t end_x, end_y;
    int64_t horse_x, horse_y; /* within 2^62 + 4 of 0: a horse further off attacks nothing */
};

void bwi_query_init(bw_query *query);
void bwi_query_clear(bw_query *query);
void bwi_query_set(bw_query *query, const bw_query *source);

/* Adds `times` strides. False if a coordinate would overflow. */
bool bwi_query_advance(bw_query *query, const bw_query *stride, uint64_t times);

#endif
