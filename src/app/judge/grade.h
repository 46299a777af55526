/* Answers against the truth: what is wrong with them, and why. */
#ifndef BW_APP_JUDGE_GRADE_H
#define BW_APP_JUDGE_GRADE_H

#include "app/judge/diagnosis.h"
#include "app/judge/oracle.h"
#include "text/input/reader.h"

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
    judge_trial trial;
    judge_claim claim;
    const char *file; /* of the answers now being graded, for findings; may be NULL */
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
void judge_grade_answer(judge_tally *tally, const bwi_row *row, const char *expected,
                        judge_source *answers);

/* Ends a file of answers: nothing may be left in it. */
void judge_grade_end(judge_tally *tally, judge_source *answers);

typedef struct {
    judge_tally *tally;
    judge_source *answers;
} judge_entry;

/* Grades each entry's answers to the input at `path`, counting each query once. */
bw_status judge_grade_file(const char *path, const judge_entry *entries, size_t entry_count);

#endif
