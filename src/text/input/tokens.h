/* A folded line as words and numbers, without what stands between them. */
#ifndef BW_TEXT_INPUT_TOKENS_H
#define BW_TEXT_INPUT_TOKENS_H

#include "text/input/lines.h"

/* What may stand inside a number. */
#define BWI_JOINTS ",'\x1e\x1f"

typedef struct {
    bwi_span text;
    char joint;      /* the one character between it and the token before, or 0 */
    bool is_name;    /* '=' or ':' follows it */
    bool may_join;   /* the joint may stand inside one number */
    bool has_joints; /* it was joined from several, and `text` holds their joints */
} bwi_token;

/* All zeros is empty. */
typedef struct {
    bwi_span line;
    bwi_token *items;
    size_t count, capacity;
    bool is_cut_short; /* the line has more than BWI_MAX_LINE_TOKENS */
    bool has_joints;   /* some joint is not a plain space */
    bool has_names;
    int64_t open_brackets; /* round ones that are no part of an expression, less those closed */
    const char *bracket;   /* the first of them that may have no partner */
    bool closes_first;     /* one closes before it opens */
} bwi_tokens;

void bwi_tokens_split(bwi_tokens *tokens, bwi_span line);
void bwi_tokens_clear(bwi_tokens *tokens);

/* True of ranges too, even the open "..". */
bool bwi_starts_like_number(bwi_span text);

static inline bool bwi_token_is_number(const bwi_token *token)
{
    return bwi_starts_like_number(token->text);
}

/* How a line's commas were read. */
typedef struct {
    const char *joined; /* the first number joined at commas that could also have been several */
    bool splits;        /* a comma with no space by it parts two numbers */
    bool is_plain;      /* a group starts with 0, as in 1,000, so it is surely no number itself */
} bwi_comma_use;

/* Joins 1,000,000 and its kin into one token, unless the line has `wanted` tokens as it is and
 * cannot be mistaken. */
bwi_comma_use bwi_tokens_join(bwi_tokens *tokens, size_t wanted);

/* Whether commas were taken for thousands where they might as well part numbers. */
static inline bool bwi_commas_are_doubtful(bwi_comma_use use)
{
    return use.joined != NULL && use.splits && !use.is_plain;
}

/* The token as an expression: without its joints, or the points of 1.000.000. It may lie in
 * `scratch`. BW_INVALID for 1.000, which is one or a thousand, and for a rounded number. */
bw_status bwi_token_number(bwi_span *number, bwi_string *scratch, const bwi_token *token,
                           bw_context *context);

/* ---- What surrounds pasted data: labels, code fences, rules and comments ---- */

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
