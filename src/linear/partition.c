/* Hopcroft's refinement, with counts. Each block in turn splits the others by how many of its
 * states they read. The largest part of a split keeps its number and needs no new turn, since its
 * counts follow from the others'. So a state has at most log2(states) turns. */
#include "linear/partition.h"

#include <string.h>

#include "base/job.h"
#include "base/memory.h"
#include "linear/system.h"
#include "linear/tuning.h"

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
    uint32_t *waiting; /* the blocks whose turn is to come; the newest, and smallest, go first */
    uint32_t waiting_count;
} refinement;

static void add_tallies(refinement *r, const uint32_t *states, size_t count, uint32_t amount)
{
    uint32_t touched_count = r->touched_count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t state = states[i];
        const uint32_t tally = r->tally[state];
        r->touched[touched_count] = state;
        touched_count += tally == 0;
        r->tally[state] = tally + amount;
    }
    r->touched_count = touched_count;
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
        /* A state alone keeps its tally, and so is not listed again. */
        if (home->end - home->first == 1)
            continue;
        if (home->marked == 0)
            r->touched[block_count++] = r->block_of[state];
        const uint32_t front = home->first + home->marked++;
        put(r, r->members[front], r->place[state]);
        put(r, state, front);
    }
    r->touched_count = block_count;
}

/* Moves the states with the least tally to the front of these places, and clears their tallies. A
 * state is passed over at most as often as its tally, which took as long to add up. */
static block take_least(refinement *r, uint32_t first, uint32_t end)
{
    uint32_t least = UINT32_MAX;
    for (uint32_t place = first; place < end; place++)
        if (r->tally[r->members[place]] < least)
            least = r->tally[r->members[place]];
    block part = {first, first, 0};
    for (uint32_t place = first; place < end; place++) {
        const uint32_t state = r->members[place];
        if (r->tally[state] == least) {
            r->tally[state] = 0;
            put(r, r->members[part.end], place);
            put(r, state, part.end++);
        }
    }
    return part;
}

static void add_block(refinement *r, block part)
{
    if (part.first == part.end)
        return;
    for (uint32_t place = part.first; place < part.end; place++)
        r->block_of[r->members[place]] = r->block_count;
    r->waiting[r->waiting_count++] = r->block_count;
    r->blocks[r->block_count++] = part;
}

static void split(refinement *r, uint32_t number)
{
    const block whole = r->blocks[number];
    const uint32_t unmarked = whole.first + whole.marked;
    block largest = {unmarked, whole.end, 0};
    for (uint32_t place = whole.first; place < unmarked;) {
        const block part = take_least(r, place, unmarked);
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
            add_tallies(r, &state, 1, reverse->end[state]);
    split_by_tallies(r);
    bwi_job job = bwi_job_of(context, "merging squares");
    const double edge_seconds = BWI_GRAPH_EDGE_SECONDS;
    while (r->waiting_count > 0 && r->block_count < reverse->states) {
        size_t work = 0;
        const uint32_t turn = r->waiting[--r->waiting_count];
        for (uint32_t place = r->blocks[turn].first; place < r->blocks[turn].end; place++) {
            const size_t *row = &reverse->row_first[r->members[place]];
            add_tallies(r, reverse->sources + row[0], row[1] - row[0], 1);
            work += row[1] - row[0];
        }
        split_by_tallies(r);
        BWI_TRY(bwi_job_advance(&job, edge_seconds * (double)work,
                                (double)r->block_count / reverse->states));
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
                    .waiting = bwi_new(states, sizeof(uint32_t)),
                    .touched = bwi_new((size_t)states + 1, sizeof(uint32_t))};
    for (uint32_t state = 0; state < states; state++)
        put(&r, state, state);
    add_block(&r, (block){0, states, 0});
    const bw_status status = refine(&r, reverse, context);
    uint32_t *numbers = memset(r.tally, 0, states * sizeof *r.tally); /* each plus 1 */
    *count = 0;
    for (uint32_t state = 0; state < states; state++) {
        if (numbers[blocks[state]] == 0)
            numbers[blocks[state]] = ++*count;
        blocks[state] = numbers[blocks[state]] - 1;
    }
    bwi_free(r.members);
    bwi_free(r.place);
    bwi_free(r.tally);
    bwi_free(r.blocks);
    bwi_free(r.touched);
    bwi_free(r.waiting);
    return status;
}
