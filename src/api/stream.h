/* What ranges and tables share: an engine streams counts or residues, and each becomes an answer.
 */
#ifndef BW_API_STREAM_H
#define BW_API_STREAM_H

#include "api/counter.h"

typedef struct bwi_stream bwi_stream;

/* Streams the same counts again modulo `prime`, from `position` on and as many as it likes, through
 * bwi_stream_keep_residue. */
typedef bw_status (*bwi_replay_fn)(bwi_stream *stream, const mpz_t prime, bw_context *context);

struct bwi_stream {
    bw_context *context;
    mpz_t modulus;       /* of what the engine streams; 0 for exact counts */
    uint64_t position;   /* of the next count */
    bw_algorithm method; /* if it is not the one that a count alone would get */
    bw_answer answer;    /* the latest */

    /* Residues for the self-check, fetched only once a count is large. */
    bwi_replay_fn replay;
    uint64_t prime;
    uint64_t *residues;
    uint64_t first_residue;
    size_t residue_count, residue_capacity;
};

/* Streams exact counts if the form needs them, or if `largest` shows that to be the cheaper way to
 * about so many answers. */
void bwi_stream_init(bwi_stream *stream, bw_counter *counter, const bw_query *largest,
                     double answers, bwi_replay_fn replay, bw_context *context);
void bwi_stream_clear(bwi_stream *stream);

/* As engines take it: NULL for exact counts. */
mpz_srcptr bwi_stream_modulus(const bwi_stream *stream);

bw_status bwi_stream_keep_residue(void *stream, const mpz_t residue);

/* Makes stream->answer out of the next value, which is the count that `counter` gives for `query`,
 * with the checks that are due. */
bw_status bwi_stream_take(bwi_stream *stream, const mpz_t value, bw_counter *counter,
                          const bw_query *query);

#endif
