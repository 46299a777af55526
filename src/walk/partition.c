/* Hopcroft's refinement, with counts. Each block in turn splits the others by how many of its
 * states they read. The largest part of a split keeps its number and needs no new turn, since its
 * counts follow from the others'. So a state has at most log2(states) turns. */
#include "walk/partition.h"

#include <stdlib.h>

#include "core/context.h"
#include "core/memory.h"
#include "walk/reshape.h"
#include "walk/tuning.h"

typedef struct {
    uint32_t first, end; /* its places in `members` */
    uint32_t marked;     /* the first so many have a tally */
} block;

typedef struct {
    uint32_t *block_of, *members, *place, *tally;
    block *blocks;
    uint32_t block_count;
    uint32_t *touched; /* the states with a tally, and later their blocks */
    uint32_t touched_count;
    uint64_t *keys;
    size_t key_capacity;
} refinement;

static void add_tally(refinement *r, uint32_t state, uint32_t amount)
{
    r->touched[r->touched_count] = state;
    r->touched_count += r->tally[state] == 0;
    r->tally[state] += amount;
}

static void put(refinement *r, uint32_t state, uint32_t place)
{
    r->members[place] = state;
    r->place[state] = place;
}

/* Moves the touched states to the fronts of their blocks, and lists those blocks instead. */
static void mark(refinement *r)
{
    uint32_t block_count = 0;
    for (uint32_t i = 0; i < r->touched_count; i++) {
        const uint32_t state = r->touched[i];
        block *home = &r->blocks[r->block_of[state]];
        if (home->end - home->first == 1) {
            r->tally[state] = 0;
            continue;
        }
        if (home->marked == 0)
            r->touched[block_count++] = r->block_of[state];
        const uint32_t front = home->first + home->marked++;
        put(r, r->members[front], r->place[state]);
        put(r, state, front);
    }
    r->touched_count = block_count;
}

static int compare_keys(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a;
    const uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void sort_by_tally(refinement *r, uint32_t first, uint32_t count)
{
    const uint32_t *members = r->members + first;
    uint32_t sorted = 1;
    while (sorted < count && r->tally[members[sorted - 1]] <= r->tally[members[sorted]])
        sorted++;
    if (sorted == count)
        return;
    r->keys = bwi_reserve(r->keys, &r->key_capacity, count, sizeof *r->keys);
    for (uint32_t i = 0; i < count; i++)
        r->keys[i] = (uint64_t)r->tally[members[i]] << 32 | members[i];
    qsort(r->keys, count, sizeof *r->keys, compare_keys);
    for (uint32_t i = 0; i < count; i++)
        put(r, (uint32_t)r->keys[i], first + i);
}

static void add_block(refinement *r, block part)
{
    if (part.first == part.end)
        return;
    for (uint32_t place = part.first; place < part.end; place++)
        r->block_of[r->members[place]] = r->block_count;
    r->blocks[r->block_count++] = part;
}

static void split(refinement *r, uint32_t number)
{
    const block whole = r->blocks[number];
    const uint32_t unmarked = whole.first + whole.marked;
    sort_by_tally(r, whole.first, whole.marked);
    block largest = {unmarked, whole.end, 0};
    for (uint32_t place = whole.first; place < unmarked;) {
        const uint32_t tally = r->tally[r->members[place]];
        block part = {place, place, 0};
        for (; part.end < unmarked && r->tally[r->members[part.end]] == tally; part.end++)
            r->tally[r->members[part.end]] = 0;
        place = part.end;
        const bool is_larger = part.end - part.first > largest.end - largest.first;
        add_block(r, is_larger ? largest : part);
        largest = is_larger ? part : largest;
    }
    r->blocks[number] = largest;
}

static void split_by_tallies(refinement *r)
{
    mark(r);
    for (uint32_t i = 0; i < r->touched_count; i++)
        split(r, r->touched[i]);
    r->touched_count = 0;
}

static bw_status refine(refinement *r, const bwi_system *reverse, bw_context *context)
{
    for (uint32_t state = 0; state < reverse->states; state++)
        if (reverse->end[state] != 0)
            add_tally(r, state, reverse->end[state]);
    split_by_tallies(r);
    size_t work = 0;
    for (uint32_t turn = 0; turn < r->block_count && r->block_count < reverse->states; turn++) {
        for (uint32_t place = r->blocks[turn].first; place < r->blocks[turn].end; place++) {
            const size_t *row = &reverse->row_first[r->members[place]];
            for (size_t e = row[0]; e < row[1]; e++)
                add_tally(r, reverse->sources[e], 1);
            work += row[1] - row[0];
        }
        split_by_tallies(r);
        if (work >= BWI_WORK_PER_PROGRESS) {
            work = 0;
            BWI_TRY(bwi_progress(context, "merging squares", (double)turn / reverse->states));
        }
    }
    return BW_OK;
}

bw_status bwi_partition(uint32_t *blocks, uint32_t *count, const bwi_system *reverse,
                        bw_context *context)
{
    const uint32_t states = reverse->states;
    refinement r = {.block_of = blocks,
                    .members = bwi_new(states, sizeof(uint32_t)),
                    .place = bwi_new(states, sizeof(uint32_t)),
                    .tally = bwi_new(states, sizeof(uint32_t)),
                    .blocks = bwi_new(states, sizeof(block)),
                    .touched = bwi_new((size_t)states + 1, sizeof(uint32_t))};
    for (uint32_t state = 0; state < states; state++)
        put(&r, state, state);
    add_block(&r, (block){0, states, 0});
    const bw_status status = refine(&r, reverse, context);
    /* The tallies are all 0 again, and serve for the new numbers plus 1. */
    *count = 0;
    for (uint32_t state = 0; state < states; state++) {
        if (r.tally[blocks[state]] == 0)
            r.tally[blocks[state]] = ++*count;
        blocks[state] = r.tally[blocks[state]] - 1;
    }
    bwi_free(r.members);
    bwi_free(r.place);
    bwi_free(r.tally);
    bwi_free(r.blocks);
    bwi_free(r.touched);
    bwi_free(r.keys);
    return status;
}
