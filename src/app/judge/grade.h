/* Answers against the truth: what is wrong with them, and why. */
#ifndef BW_APP_JUDGE_GRADE_H
#define BW_APP_JUDGE_GRADE_H

#include "app/judge/claim.h"
#include "app/judge/mistakes.h"

/* Which known mistakes reproduce a wrong answer: alone, or one of logic with one of arithmetic.
 * Bit a of pairs[l] stands for mistake of logic l with mistake of arithmetic a. Either may be
 * JUDGE_NO_MISTAKE. All zeros is no explanation. */
typedef struct {
    uint32_t pairs[JUDGE_MAX_MISTAKES + 1];
} judge_diagnosis;

void judge_diagnosis_intersect(judge_diagnosis *diagnosis, const judge_diagnosis *other);

/* A bit for each mistake that is part of a least explanation. */
uint32_t judge_causes(const judge_diagnosis *diagnosis);

typedef enum {
    JUDGE_WRONG_VALUE,
    JUDGE_NOT_AN_INTEGER,
    JUDGE_MISSING,
    JUDGE_EXTRA,
    JUDGE_FAULT_KINDS
} judge_fault;

typedef struct {
    judge_fault fault;
    uint64_t position; /* of the answer in its file, from 1 */
    bwi_string file, query, expected, claimed;
    uint64_t claimed_length; /* before it was cut */
    judge_diagnosis diagnosis;
} judge_finding;

enum { JUDGE_KEPT_FINDINGS = 10 };

typedef struct {
    judge_oracle *oracle;
    judge_source answers; /* the caller opens and closes it */
    judge_claim claim;
    const char *file; /* where the answers are, for findings; may be NULL */
    uint64_t position;

    uint64_t queries;
    uint64_t faults[JUDGE_FAULT_KINDS];
    judge_finding findings[JUDGE_KEPT_FINDINGS]; /* the first ones */
    size_t finding_count;
    size_t shown; /* how many are kept */

    /* What explains each of the first `diagnosed` wrong or malformed values. Diagnosis stops when
     * its time is spent. */
    judge_diagnosis common;
    uint64_t diagnosed;
    double seconds_left;
} judge_tally;

/* Keeps the first `shown` findings, from 1 to JUDGE_KEPT_FINDINGS. Seeks a common cause only if
 * that is more than one. */
void judge_tally_init(judge_tally *tally, judge_oracle *oracle, size_t shown);
void judge_tally_clear(judge_tally *tally);

/* Grades the next answer against the digits of the row's right one. */
void judge_grade_answer(judge_tally *tally, const bwi_row *row, const char *expected);

/* Ends a file of answers: nothing may be left in it. */
void judge_grade_end(judge_tally *tally);

/* Grades each tally's answers to the input at `path`, counting each query once. */
bw_status judge_grade_file(const char *path, judge_tally *tallies, size_t count);

/* ---- Findings in words, and in JSON. Users' text is escaped and shortened. ---- */

/* Such as "wrong" or "missing". */
extern const char *const JUDGE_FAULT_NAMES[JUDGE_FAULT_KINDS];

/* Adds the explanations, such as "int32, or edge-not-cut with uint32". */
void judge_add_explanations(bwi_string *text, const judge_diagnosis *diagnosis);

/* Adds one line without its end, for a checker's verdict. */
void judge_add_finding(bwi_string *text, const judge_finding *finding);

/* Writes indented lines: the values, and the causes. */
void judge_write_finding(bwi_string *out, const judge_finding *finding);

/* Writes a line for each of the causes, on how to mend it. */
void judge_write_advice(bwi_string *out, uint32_t causes);

/* The keys `expected`, `claimed` and `causes`. An empty string is null. */
void judge_json_values(bwi_string *json, const bwi_string *expected, const bwi_string *claimed,
                       uint32_t causes);

#endif
