/* What `recurrence`, `growth` and `period` find, and how it is written. */
#ifndef BW_TEXT_STUDY_STUDY_H
#define BW_TEXT_STUDY_STUDY_H

#include "text/arguments/request.h"

/* Only the parts that the request's command gives are set. */
typedef struct {
    const bwi_request *request;
    int64_t offset; /* the first term is a(offset) */
    bw_sequence *sequence;

    bw_recurrence *recurrence;
    bw_recurrence_facts facts; /* under `growth` too */
    bw_factors *factors;
    bw_integers *terms; /* the data of an OEIS entry */

    bw_growth *growth;
    bw_integers *minimal_polynomial; /* NULL, with a note, if it is past a limit */

    mpz_t period;
    uint64_t preperiod;
    bool is_least_period;
} bwi_study;

/* Clear it whether or not this fails. */
bw_status bwi_study_init(bwi_study *study, const bwi_request *request, bw_context *context);
void bwi_study_clear(bwi_study *study);

/* Adds what the request's format shows beside a recurrence: its factors, or its first terms. Text
 * and LaTeX can be written without. */
bw_status bwi_study_complete(bwi_study *study, bw_context *context);

void bwi_write_study(FILE *out, const bwi_study *study, bwi_format format);

/* ---- The parts of that ---- */

void bwi_write_recurrence(FILE *out, const bwi_study *study, bwi_format format);
void bwi_write_growth(FILE *out, const bwi_study *study, bwi_format format);
/* The keys that say which kind it is, and whether it is proved or how well it is confirmed. */
void bwi_add_standing(bwi_string *json, bw_recurrence_facts facts);

#endif
