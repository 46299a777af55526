/* What surrounds data that was pasted from a page: labels, code fences, rules and comments. */
#ifndef BW_TEXT_INPUT_LABEL_H
#define BW_TEXT_INPUT_LABEL_H

#include "text/span.h"

/* Of the words of one label, the latest kind here decides. */
typedef enum {
    BWI_LABEL_NONE,
    BWI_LABEL_BUTTON, /* "Copy" */
    BWI_LABEL_CASE,   /* "Case 1:", which input and output both use */
    BWI_LABEL_INPUT,  /* "Sample Input 1", "示例1" */
    BWI_LABEL_OUTPUT,
    BWI_LABEL_REMARK /* "Explanation" */
} bwi_label_kind;

typedef struct {
    bwi_label_kind kind;
    bool is_heading;    /* it starts with '#', so it may be a mere comment */
    bwi_span rest;      /* what follows it and its number on the line */
    const char *number; /* in "Input 7 7 10", the 7 that was taken for its number; else NULL */
} bwi_label;

bwi_label bwi_read_label(bwi_span line);

/* ``` or ~~~, with or without a language. */
bool bwi_is_code_fence(bwi_span line);

/* ----- or |---|---|. */
bool bwi_is_rule(bwi_span line);

/* The line up to '#' or "//", and without a closing 。. A spreadsheet's #N/A is no comment. */
bwi_span bwi_without_comment(bwi_span line);

#endif
