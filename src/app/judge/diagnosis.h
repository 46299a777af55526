/* Which known mistakes reproduce a wrong answer: alone, or one of logic with one of arithmetic. */
#ifndef BW_APP_JUDGE_DIAGNOSIS_H
#define BW_APP_JUDGE_DIAGNOSIS_H

#include "app/judge/claim.h"
#include "app/judge/mistakes.h"

/* Bit a of pairs[l] stands for mistake of logic l with mistake of arithmetic a. Either may be
 * JUDGE_NO_MISTAKE. All zeros is no explanation. */
typedef struct {
    uint32_t pairs[JUDGE_MAX_MISTAKES + 1];
} judge_diagnosis;

/* Every explanation that there could be. */
judge_diagnosis judge_any_diagnosis(void);

/* Of the `candidates`, keeps those that print the claim for this row. Starts no model of logic
 * after the deadline, which is by judge_work_time. */
judge_diagnosis judge_diagnose(judge_trial *trial, const bwi_row *row, const char *expected,
                               const judge_claim *claim, const judge_diagnosis *candidates,
                               double deadline);

/* Seconds that this thread has worked, so that a busy machine names the same causes. */
double judge_work_time(void);

void judge_diagnosis_intersect(judge_diagnosis *diagnosis, const judge_diagnosis *other);

/* Whether the pair explains it, and neither of its halves does alone. */
bool judge_is_least_explanation(const judge_diagnosis *diagnosis, size_t logic, size_t arithmetic);

/* A bit for each mistake that is part of a least explanation. */
uint32_t judge_causes(const judge_diagnosis *diagnosis);

/* Whether a solution with this variant of a mistake gets the trial wrong. For a mistake of logic,
 * `mistaken` is its model's count. */
bool judge_exposes(const judge_trial *trial, const judge_count *truth, const judge_count *mistaken,
                   const judge_mistake *mistake, uint32_t variant);

#endif
