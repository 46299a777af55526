/* Answers against the truth: what is wrong with them, and why. */
#ifndef BW_APP_JUDGE_GRADE_H
#define BW_APP_JUDGE_GRADE_H

#include "app/judge/mistakes.h"

/* Answers are read strictly: integers 0|-?[1-9][0-9]* between ASCII white space, after an optional
 * byte-order mark. Where an answer may be no integer, so may they: P/Q, or a decimal. They are in a
 * file, or else in `unread`. All zeros is empty. */
typedef struct {
    const char *path; /* "-" is standard input */
    bool is_saved;    /* by a person, so in any declared encoding, and it may end in Ctrl-Z */
    bwi_span unread;

    bool has_begun, is_open;
    bwi_source file;
    char text[BWI_SOURCE_CHUNK];
    bw_status status; /* a read that fails looks like the end, until the file is closed */
    bw_context fault;
} judge_answers;

/* Which known mistakes reproduce some wrong answers: alone, or one of logic with one of arithmetic.
 * Bit a of pairs[l] stands for mistake of logic l with mistake of arithmetic a. Either may be
 * JUDGE_NO_MISTAKE. All zeros is of no answers, and explains nothing. */
typedef struct {
    uint32_t pairs[JUDGE_MAX_MISTAKES + 1];
    uint64_t answers;
} judge_diagnosis;

/* Keeps what explains the other's answers too. */
void judge_diagnosis_merge(judge_diagnosis *diagnosis, const judge_diagnosis *other);

/* A bit for each mistake that is part of a least explanation. */
uint32_t judge_causes(const judge_diagnosis *diagnosis);

typedef enum {
    JUDGE_WRONG_VALUE,
    JUDGE_MALFORMED,
    JUDGE_MISSING,
    JUDGE_EXTRA,
    JUDGE_FAULT_KINDS
} judge_fault;

typedef struct {
    judge_fault fault;
    uint64_t position; /* of the answer in its file, from 1 */
    bwi_string file, query, expected, claimed;
    uint64_t claimed_length; /* before it was cut */
    const char *due_form;    /* that a malformed answer lacks */
    judge_diagnosis diagnosis;
} judge_finding;

enum { JUDGE_KEPT_FINDINGS = 10 };

/* The caller sets `solver`, `shown` and any of the next three. The rest begin as zeros. */
typedef struct judge_tally {
    bwi_solver *solver;
    size_t shown; /* how many findings are kept; a common cause is sought only if more than one */
    judge_answers answers;
    const char *file;           /* that findings name */
    struct judge_tally *beside; /* another, of answers to the same input */

    bwi_string expected, claimed; /* the latest */
    uint64_t claimed_length;      /* of the whole token, which may go on past what was kept */
    uint64_t position, queries;
    uint64_t faults[JUDGE_FAULT_KINDS];
    judge_finding findings[JUDGE_KEPT_FINDINGS]; /* the first ones, then zeros */
    size_t finding_count;
    judge_diagnosis common; /* of the wrong or malformed values, until its time is spent */
    double seconds_spent;
} judge_tally;

void judge_tally_clear(judge_tally *tally);

/* Grades the next answer against the digits of the row's right one. */
void judge_grade_answer(judge_tally *tally, const bwi_row *row, const char *expected);

/* Ends a file of answers: nothing may be left in it. */
void judge_grade_end(judge_tally *tally);

/* Opens, grades and closes the answers of the tally and of any beside it, counting each query once.
 * The queries are those of the file `input`, or if that is NULL, the request's own row. */
bw_status judge_grade(judge_tally *tally, const char *input);

/* ---- Findings in words, and in JSON. Users' text is escaped and shortened. ---- */

static inline bwi_shown judge_show(const bwi_string *text)
{
    return bwi_show(bwi_string_span(text));
}

/* Adds the explanations, such as "int32, or edge-not-cut with uint32". */
void judge_add_explanations(bwi_string *text, const judge_diagnosis *diagnosis);

/* Writes indented lines: the values, and the causes. */
void judge_write_finding(bwi_string *out, const judge_finding *finding);

/* Writes a line for each of the causes, on how to mend it. */
void judge_write_advice(bwi_string *out, uint32_t causes);

/* The keys `expected`, `claimed` and `causes`. An empty string is null. */
void judge_json_values(bwi_string *json, const bwi_string *expected, const bwi_string *claimed,
                       uint32_t causes);

#endif
