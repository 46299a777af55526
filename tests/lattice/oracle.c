#include "tests/lattice/oracle.h"

typedef struct {
    bw_point square;
    fmpq ways;
} entry;

typedef struct {
    entry *at;
    size_t count, capacity;
} layer;

static void layer_clear(layer *l)
{
    for (size_t i = 0; i < l->count; i++)
        fmpq_clear(&l->at[i].ways);
    bwi_free(l->at);
    *l = (layer){0};
}

static void put(layer *l, bw_point square, const fmpq_t ways)
{
    entry made = {square, {0, 1}};
    fmpq_set(&made.ways, ways);
    BWI_APPEND(l->at, l->count, l->capacity) = made;
}

static int by_square(const void *a, const void *b)
{
    return bwi_point_compare(&((const entry *)a)->square, &((const entry *)b)->square);
}

static void merge(layer *l)
{
    if (l->count > 1)
        qsort(l->at, l->count, sizeof *l->at, by_square);
    size_t kept = 0;
    for (size_t i = 0; i < l->count; i++) {
        if (kept == 0 || by_square(l->at + kept - 1, l->at + i) != 0) {
            l->at[kept++] = l->at[i];
            continue;
        }
        fmpq_add(&l->at[kept - 1].ways, &l->at[kept - 1].ways, &l->at[i].ways);
        fmpq_clear(&l->at[i].ways);
    }
    l->count = kept;
}

static bw_point moved(const bwi_lattice *lattice, bw_point square, bw_point by)
{
    square = bwi_point_add(square, 1, by);
    for (size_t axis = 0; axis < lattice->dimension; axis++)
        if ((lattice->wraps >> axis & 1) != 0) {
            const int64_t side = lattice->board.high.at[axis] + 1;
            square.at[axis] = (square.at[axis] % side + side) % side;
        }
    return square;
}

/* A slide that comes to the edge leaves the board in one way. */
static void spread(layer *next, fmpq_t left, const bwi_lattice *lattice, const entry *from)
{
    BWI_TEMPORARY(fmpq, legal);
    const size_t first = next->count;
    for (size_t i = 0; i < lattice->move_count; i++) {
        const bwi_lattice_move *move = &lattice->moves[i];
        bw_point square = moved(lattice, from->square, move->by);
        for (; bwi_lattice_is_free(lattice, &square); square = moved(lattice, square, move->by)) {
            put(next, square, bwi_lattice_weight(lattice, i));
            fmpq_add(legal, legal, bwi_lattice_weight(lattice, i));
            if (!move->slides)
                break;
        }
        if (!bwi_box_contains(&lattice->board, &square))
            fmpq_addmul(left, &from->ways, bwi_lattice_weight(lattice, i));
    }
    for (size_t i = first; i < next->count; i++) {
        fmpq_mul(&next->at[i].ways, &next->at[i].ways, &from->ways);
        if (lattice->draws_legal)
            fmpq_div(&next->at[i].ways, &next->at[i].ways, legal);
    }
}

static bool is_end(const bwi_lattice *lattice, const bw_point *square, const bw_point *start)
{
    if (lattice->leaves)
        return false;
    if (!bwi_lattice_is_free(lattice, square))
        return lattice->ends_anywhere;
    return lattice->closed ? bwi_point_compare(square, start) == 0
                           : bwi_boxes_contain(&lattice->ends, square);
}

static void add_walks_from(fmpq *counts, const bwi_lattice *lattice, bw_point start, size_t lengths)
{
    BWI_SCOPED(layer_clear) layer now = {0};
    BWI_TEMPORARY(fmpq, left);
    put(&now, start, &lattice->start_weight);
    for (size_t k = 0; lattice->is_paths ? now.count > 0 || !fmpq_is_zero(left) : k < lengths;
         k++) {
        fmpq *count = counts + (lattice->is_paths ? 0 : k);
        if (lattice->leaves)
            fmpq_add(count, count, left);
        fmpq_zero(left);
        BWI_SCOPED(layer_clear) layer next = {0};
        for (const entry *e = now.at; e < now.at + now.count; e++) {
            const bool ends = is_end(lattice, &e->square, &start);
            if (ends)
                fmpq_add(count, count, &e->ways);
            if (!ends || !lattice->first_arrival || k == 0)
                spread(&next, left, lattice, e);
        }
        merge(&next);
        BWI_SWAP(layer, now, next);
    }
}

void plain_lattice_counts(fmpq *counts, const bwi_lattice *lattice, size_t lengths)
{
    for (size_t k = 0; k < lengths; k++)
        fmpq_zero(counts + k);
    for (size_t i = 0; i < lattice->starts.count; i++) {
        bw_point start = lattice->starts.at[i].low;
        do
            if (lattice->free_start || bwi_lattice_is_free(lattice, &start))
                add_walks_from(counts, lattice, start, lengths);
        while (bwi_box_next(&start, &lattice->starts.at[i]));
    }
    for (size_t k = 1; lattice->at_most && k < lengths; k++)
        fmpq_add(counts + k, counts + k, counts + k - 1);
}

void open_lattice(bwi_lattice *lattice, size_t dimension)
{
    bwi_lattice_init(lattice, dimension);
    for (size_t axis = 0; axis < dimension; axis++) {
        lattice->board.low.at[axis] = INT64_MIN;
        lattice->board.high.at[axis] = INT64_MAX;
    }
    lattice->starts = (bwi_boxes){bwi_new(1, sizeof(bw_box)), 1, 1};
    lattice->ends = (bwi_boxes){bwi_new(1, sizeof(bw_box)), 1, 1};
}

bool add_lattice_move(bwi_lattice *lattice, bw_point by, bool slides, slong numerator,
                      ulong denominator)
{
    for (size_t i = 0; i < lattice->move_count; i++)
        if (bwi_point_compare(&lattice->moves[i].by, &by) == 0)
            return false;
    BWI_TEMPORARY(fmpq, weight);
    fmpq_set_si(weight, numerator, denominator);
    if (lattice->weights == NULL && !fmpq_is_one(weight))
        lattice->weights = bwi_weights_new();
    lattice->moves = bwi_resize(lattice->moves, lattice->move_count + 1, sizeof *lattice->moves);
    lattice->moves[lattice->move_count++] = (bwi_lattice_move){
        by, slides, lattice->weights == NULL ? 0 : bwi_weights_number(lattice->weights, weight)};
    return true;
}

bw_point random_point(size_t dimension, int64_t low, int64_t high)
{
    bw_point point = {{0}};
    for (size_t axis = 0; axis < dimension; axis++)
        point.at[axis] = random_between(low, high);
    return point;
}
