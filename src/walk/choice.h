/* The chooser: the table, the matrix or the recurrence for one term, by predicted cost. The table
 * wins while k is below a few times the number of states; the recurrence after that, and sooner in
 * a batch; the matrix only on a handful of states. The subject must have an entry. */
#ifndef BW_WALK_CHOICE_H
#define BW_WALK_CHOICE_H

#include "arith/number.h"
#include "walk/subject.h"

typedef struct {
    bw_algorithm algorithm;
    bwi_cost cost;
} bwi_choice;

/* Makes this method the best if its cost is to be preferred. */
void bwi_consider(bwi_choice *best, bw_algorithm algorithm, bwi_cost cost,
                  const bw_context *context);

/* An exact count may be chosen better once its recurrence is known: up to `search_seconds` may go
 * into finding that. Fails only if cancelled. */
bw_status bwi_choose(bwi_choice *choice, const bwi_subject *subject, mpz_srcptr modulus,
                     double search_seconds, bw_context *context);

/* Estimates the digits of the count. */
double bwi_subject_digits(const bwi_subject *subject);

/* What it would cost to have the sequence, or its residues; nothing if the entry has them. */
bwi_cost bwi_setup_cost(const bwi_subject *subject, mpz_srcptr modulus);

/* The order of the entry's recurrence, or a bound on it. */
uint64_t bwi_subject_order(const bwi_subject *subject);

/* Sets *residues. If *owned is set too, they are the caller's to free. */
bw_status bwi_subject_residues(bwi_residues **residues, bwi_residues **owned,
                               const bwi_subject *subject, const mpz_t modulus,
                               bw_context *context);

/* Chooses, admits and runs. `count` is fresh, and binary if there is a modulus. *seconds is the
 * predicted time. */
bw_status bwi_subject_count(bwi_number *count, double *seconds, const bwi_subject *subject,
                            mpz_srcptr modulus, bw_context *context);

#endif
