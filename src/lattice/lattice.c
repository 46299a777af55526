#include "lattice/lattice.h"

bw_box bwi_box_intersect(bw_box a, bw_box b)
{
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        a.low.at[axis] = FLINT_MAX(a.low.at[axis], b.low.at[axis]);
        a.high.at[axis] = FLINT_MIN(a.high.at[axis], b.high.at[axis]);
    }
    return a;
}

double bwi_box_volume(const bw_box *box)
{
    double volume = bwi_box_is_empty(box) ? 0 : 1;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        volume *= (double)((uint64_t)box->high.at[axis] - (uint64_t)box->low.at[axis]) + 1;
    return volume;
}

bool bwi_box_next(bw_point *point, const bw_box *box)
{
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        if (point->at[axis] < box->high.at[axis]) {
            point->at[axis]++;
            return true;
        }
        point->at[axis] = box->low.at[axis];
    }
    return false;
}

bool bwi_boxes_contain(const bwi_boxes *boxes, const bw_point *point)
{
    for (size_t i = 0; i < boxes->count; i++)
        if (bwi_box_contains(&boxes->at[i], point))
            return true;
    return false;
}

double bwi_boxes_volume(const bwi_boxes *boxes)
{
    double volume = 0;
    for (size_t i = 0; i < boxes->count; i++)
        volume += bwi_box_volume(&boxes->at[i]);
    return volume;
}

void bwi_lattice_init(bwi_lattice *lattice, size_t dimension)
{
    *lattice = (bwi_lattice){.dimension = dimension, .start_weight = {1, 1}};
}

void bwi_lattice_clear(bwi_lattice *lattice)
{
    bwi_free(lattice->walls);
    bwi_free(lattice->blocked.at);
    bwi_free(lattice->moves);
    bwi_weights_release(lattice->weights);
    bwi_free(lattice->starts.at);
    bwi_free(lattice->ends.at);
    fmpq_clear(&lattice->start_weight);
}

static bwi_boxes copy_boxes(bwi_boxes boxes)
{
    return (bwi_boxes){bwi_duplicate(boxes.at, boxes.count, sizeof *boxes.at), boxes.count,
                       boxes.count};
}

bwi_lattice *bwi_lattice_duplicate(const bwi_lattice *lattice)
{
    bwi_lattice *copy = bwi_duplicate(lattice, 1, sizeof *copy);
    copy->walls = bwi_duplicate(lattice->walls, lattice->wall_count, sizeof *copy->walls);
    copy->moves = bwi_duplicate(lattice->moves, lattice->move_count, sizeof *copy->moves);
    copy->weights = bwi_weights_hold(lattice->weights);
    copy->blocked = copy_boxes(lattice->blocked);
    copy->starts = copy_boxes(lattice->starts);
    copy->ends = copy_boxes(lattice->ends);
    fmpq_init(&copy->start_weight);
    fmpq_set(&copy->start_weight, &lattice->start_weight);
    return copy;
}

void bwi_lattice_free(bwi_lattice *lattice)
{
    if (lattice != NULL)
        bwi_lattice_clear(lattice);
    bwi_free(lattice);
}

bool bwi_lattice_is_free(const bwi_lattice *lattice, const bw_point *square)
{
    return !bwi_lattice_is_behind_wall(lattice, square) &&
           bwi_box_contains(&lattice->board, square) &&
           !bwi_boxes_contain(&lattice->blocked, square);
}

bool bwi_points_along(bool *is_multiple, const bw_point *a, const bw_point *b)
{
    size_t lead = 0;
    while (lead + 1 < BW_MAX_DIMENSION && a->at[lead] == 0)
        lead++;
    if ((bwi_i128)a->at[lead] * b->at[lead] <= 0)
        return false;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        if ((bwi_i128)a->at[axis] * b->at[lead] != (bwi_i128)b->at[axis] * a->at[lead])
            return false;
    *is_multiple = b->at[lead] % a->at[lead] == 0;
    return true;
}

/* A longer move may jump what stops the slide. Walls and the board's sides stop both. */
bool bwi_lattice_drop_repeats(bwi_lattice *lattice)
{
    bwi_lattice_move *moves = lattice->moves;
    const bool may_jump =
        lattice->blocked.count > 0 || lattice->wraps != 0 || lattice->leaves || lattice->free_start;
    for (size_t slide = 0; slide < lattice->move_count; slide++)
        for (size_t i = 0; moves[slide].slides && i < lattice->move_count; i++) {
            bool is_multiple = false;
            if (i == slide || !bwi_points_along(&is_multiple, &moves[slide].by, &moves[i].by) ||
                !is_multiple)
                continue;
            if (may_jump && bwi_point_compare(&moves[slide].by, &moves[i].by) != 0)
                return false;
            memmove(moves + i, moves + i + 1, (--lattice->move_count - i) * sizeof *moves);
            slide -= i < slide;
            i--;
        }
    for (size_t slide = 0; slide < lattice->move_count; slide++)
        for (size_t i = 0; moves[slide].slides && i < slide; i++)
            if (moves[i].slides && bwi_points_along(&(bool){false}, &moves[slide].by, &moves[i].by))
                return false;
    return true;
}
