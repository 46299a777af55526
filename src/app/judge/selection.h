/* Which queries `cases` writes, one to lead each test. */
#ifndef BW_APP_JUDGE_SELECTION_H
#define BW_APP_JUDGE_SELECTION_H

#include "app/judge/space.h"

/* As many as --tests asks for, or by default as many as it takes. Notes what could not be met. */
bw_status judge_select(judge_queries *chosen, judge_space *space);

#endif
