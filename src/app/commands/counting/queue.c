#include "app/commands/counting/queue.h"

#include "base/memory.h"

/* Enough of the cheapest rows to dwarf the start of a thread. */
enum { FULL_BYTES = 1 << 20 };

static size_t limb_bytes(const bwi_value *value)
{
    return sizeof(mp_limb_t) * (mpz_size(value->number) + mpz_size(value->base) +
                                mpz_size(value->exponent) + mpz_size(value->step));
}

static bwi_row *keep_row(cli_queue *queue, const bwi_row *row, size_t field_count)
{
    bwi_row *copy = bwi_new(1, sizeof *copy);
    bwi_row_init(copy);
    copy->line = row->line;
    queue->bytes += sizeof *copy;
    for (size_t i = 0; i < field_count; i++) {
        bwi_value_set(&copy->values[i], &row->values[i]);
        queue->bytes += limb_bytes(&copy->values[i]);
    }
    return copy;
}

void cli_queue_add(cli_queue *queue, const bwi_row *row, size_t field_count)
{
    if (queue->count == queue->capacity)
        queue->entries =
            bwi_reserve(queue->entries, &queue->capacity, queue->count + 1, sizeof(cli_entry));
    cli_entry *entry = &queue->entries[queue->count++];
    *entry = (cli_entry){.line = row->line, .state = CLI_WAITING};
    queue->bytes += sizeof *entry;
    bool all_words = true;
    for (size_t i = 0; i < field_count; i++) {
        entry->words[i] = row->values[i].word;
        all_words &= row->values[i].kind == BWI_VALUE_WORD;
    }
    if (!all_words)
        entry->wide = keep_row(queue, row, field_count);
}

bool cli_queue_is_full(const cli_queue *queue)
{
    return queue->bytes >= FULL_BYTES;
}

void cli_queue_empty(cli_queue *queue)
{
    for (size_t i = 0; i < queue->count; i++) {
        bwi_row *wide = queue->entries[i].wide;
        if (wide != NULL) {
            bwi_row_clear(wide);
            bwi_free(wide);
        }
    }
    queue->count = queue->bytes = 0;
}

const bwi_row *cli_entry_row(const cli_entry *entry, bwi_row *scratch)
{
    if (entry->wide != NULL)
        return entry->wide;
    for (size_t i = 0; i < BWI_MAX_FIELDS; i++)
        bwi_value_set_word(&scratch->values[i], entry->words[i]);
    scratch->line = entry->line;
    return scratch;
}
