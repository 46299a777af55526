/* The rows of a batch that have been read and not yet printed. */
#ifndef BW_APP_COMMANDS_COUNTING_QUEUE_H
#define BW_APP_COMMANDS_COUNTING_QUEUE_H

#include "text/row.h"

typedef enum {
    CLI_WAITING,   /* no worker has answered it */
    CLI_ANSWERED,  /* its line stands on a worker's page */
    CLI_MISMATCHED /* the cause stands in a worker's context */
} cli_entry_state;

/* 64 bytes, a sixth of a bwi_row. */
typedef struct {
    int64_t words[BWI_MAX_FIELDS];
    uint64_t line;
    bwi_row *wide;          /* in place of the words, if the row holds anything else */
    uint32_t start, length; /* of its line on the page */
    uint16_t worker, notes;
    uint8_t remarks, state;
} cli_entry;

/* All zeros is empty. */
typedef struct {
    cli_entry *entries;
    size_t count, capacity;
    size_t bytes;
} cli_queue;

void cli_queue_add(cli_queue *queue, const bwi_row *row, size_t field_count);
bool cli_queue_is_full(const cli_queue *queue);
/* Keeps the room for entries, which is the caller's to free. */
void cli_queue_empty(cli_queue *queue);

/* The entry's own row, or `scratch` filled from its words. */
const bwi_row *cli_entry_row(const cli_entry *entry, bwi_row *scratch);

#endif
