/* A contestant's output, read strictly: integers 0|-?[1-9][0-9]* between ASCII white space, after
 * an optional byte-order mark. */
#ifndef BW_APP_JUDGE_CLAIM_H
#define BW_APP_JUDGE_CLAIM_H

#include "text/input/source.h"
#include "text/span.h"

typedef enum { JUDGE_NO_TOKEN, JUDGE_INTEGER, JUDGE_MALFORMED } judge_token_kind;

typedef struct {
    judge_token_kind kind;
    bwi_string token;
    uint64_t length; /* of the whole token, which may go on past what was kept */
} judge_claim;

/* The text from `next` to `end`, and then the rest of the file, if there is one. All zeros is
 * empty. */
typedef struct {
    const char *next, *end;
    struct judge_file *file;
    bool has_begun;
} judge_source;

judge_source judge_source_of_text(const char *text, size_t length);

/* `path` must outlive the source; "-" is standard input. A file that a person saved may be in any
 * declared encoding and end in Ctrl-Z, as a program's output may not. */
bw_status judge_source_open(judge_source *source, const char *path, bool is_saved,
                            const bwi_input_options *options, bw_context *context);

/* Leaves it empty. Gives `status`, or if that is BW_OK, the failure of any read. */
bw_status judge_source_close(judge_source *source, bw_status status, bw_context *context);

/* Reads the next token. It keeps well over `expected_length` characters, but not without bound. A
 * read error looks like the end, until the source is closed. */
void judge_read_claim(judge_claim *claim, judge_source *source, size_t expected_length);

#endif
