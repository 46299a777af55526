/* Findings in words, and in JSON. Users' text is escaped and shortened. */
#ifndef BW_APP_JUDGE_FINDINGS_H
#define BW_APP_JUDGE_FINDINGS_H

#include "app/io/json.h"
#include "app/judge/grade.h"

/* Such as "wrong" or "missing". */
extern const char *const JUDGE_FAULT_NAMES[JUDGE_FAULT_KINDS];

/* Adds the explanations, such as "int32, or edge-not-cut with uint32". */
void judge_add_explanations(bwi_string *text, const judge_diagnosis *diagnosis);

/* Adds one line without its end, for a checker's verdict. */
void judge_add_finding(bwi_string *text, const judge_finding *finding);

/* Writes indented lines: the values, and the causes. */
void judge_write_finding(FILE *stream, const judge_finding *finding);

/* Writes a line for each of the causes, on how to mend it. */
void judge_write_advice(FILE *stream, uint32_t causes);

/* The keys `expected`, `claimed` and `causes`. An empty string is null. */
void judge_json_values(bwi_string *json, const bwi_string *expected, const bwi_string *claimed,
                       uint32_t causes);

#endif
