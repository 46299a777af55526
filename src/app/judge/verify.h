/* The parts of `verify`. */
#ifndef BW_APP_JUDGE_VERIFY_H
#define BW_APP_JUDGE_VERIFY_H

#include <stdio.h>

#include "app/judge/grade.h"

/* "-" is standard input. */
bw_status judge_verify_files(judge_tally *tally, const char *input, const char *answers);

/* Each NAME.in under the folder, against NAME.out and NAME.ans. */
bw_status judge_verify_tree(judge_tally *tally, const char *folder);

void judge_write_verdict(FILE *stream, const judge_tally *tally);
void judge_write_json_verdict(FILE *stream, const judge_tally *tally);

#endif
