/* Which known mistakes give a solution's answers. A hypothesis is a model of logic with one of
 * arithmetic, either of which may be "no mistake". */
#ifndef BW_APP_JUDGE_CAUSES_DIAGNOSIS_H
#define BW_APP_JUDGE_CAUSES_DIAGNOSIS_H

#include "app/judge/causes/mistakes.h"
#include "text/answer/asker.h"

/* Bit a of bits[l] stands for the model of logic l with the model of arithmetic a. */
typedef struct {
    uint32_t bits[JUDGE_MAX_LOGIC_MODELS];
} judge_hypotheses;

static inline bool judge_same_hypotheses(const judge_hypotheses *a, const judge_hypotheses *b)
{
    return memcmp(a->bits, b->bits, sizeof a->bits) == 0;
}

/* All zeros has seen no answer: nothing is refuted, and nothing is borne out. */
typedef struct {
    judge_hypotheses refuted;
    /* How many wrong answers each has given, up to 255. One too costly to try gains none. */
    uint8_t support[JUDGE_MAX_LOGIC_MODELS][JUDGE_MAX_ARITHMETIC_MODELS];
    uint64_t wrong_answers, zeros; /* the second: of those, the claims of 0 */
} judge_diagnosis;

/* One answer of a solution, to the query that the solver is set to. */
typedef struct {
    const bwi_solver *solver;
    const char *expected, *claimed; /* an integer; and any word, which may be the same */
} judge_evidence;

/* Seconds that this thread has worked, so that a busy machine names the same causes. */
double judge_work_time(void);

/* Refutes the hypotheses that give another answer. After the deadline, by that clock, each model of
 * logic counts as too costly. */
void judge_weigh(judge_diagnosis *diagnosis, judge_evidence evidence, double deadline);
void judge_diagnosis_merge(judge_diagnosis *diagnosis, const judge_diagnosis *other);

/* Refutes those that have given no wrong answer so far, even for being too costly to try. */
void judge_refute_unsupported(judge_diagnosis *diagnosis);

/* Those that stand, and have given so many wrong answers, or all if there were fewer. A pair is
 * left out if one of its halves will do. */
judge_hypotheses judge_explanations(const judge_diagnosis *diagnosis, uint64_t support);

/* So many wrong answers must bear a cause out, where more can be had. */
enum { JUDGE_SEVERAL = 3 };

/* Those that have given every wrong answer. A doubtful one must have given several. */
judge_hypotheses judge_likely_explanations(const judge_diagnosis *diagnosis);

/* A bit for each mistake that is part of one. */
uint64_t judge_causes(const judge_hypotheses *explanations);

/* Adds them, as in "int32, or edge-not-cut with uint32". */
void judge_add_explanations(bwi_string *text, const judge_hypotheses *explanations);

/* Writes a line for each of the causes, on how to mend it. */
void judge_write_advice(bwi_string *out, uint64_t causes);

/* Takes out the hypotheses that are sure to get some case of the input wrong. */
bw_status judge_strike_exposed(judge_hypotheses *wanted, bwi_asker *asker, const bwi_record *input);

/* Of the input's largest count before any modulus, or INFINITY if one is too costly to know. */
bw_status judge_find_bits(double *bits, bwi_asker *asker, const bwi_record *input);

#endif
