/* The squares that a search of a lattice can meet. */
#include "lattice/graph.h"

/* A window of more squares is worth narrowing by linear programming. */
static const double LARGE_WINDOW = 1 << 15;

static bool wraps(const bwi_lattice *lattice, size_t axis)
{
    return (lattice->wraps >> axis & 1) != 0;
}

int64_t bwi_slide_length(const bwi_lattice *lattice, const bw_box *box, const bw_point *by)
{
    int64_t most = INT64_MAX;
    for (size_t axis = 0; axis < lattice->dimension; axis++)
        if (by->at[axis] != 0 && !wraps(lattice, axis) && box->low.at[axis] != INT64_MIN &&
            box->high.at[axis] != INT64_MAX)
            most = FLINT_MIN(most,
                             bwi_level_as_side(((bwi_i128)box->high.at[axis] - box->low.at[axis]) /
                                               FLINT_ABS(by->at[axis])));
    return most;
}

/* Holds the starts and the free squares. */
static bw_box room_of(const bwi_lattice *lattice)
{
    const bool is_large = bwi_box_volume(&lattice->board) > LARGE_WINDOW;
    bw_box parts[] = {is_large ? bwi_lattice_room(lattice, lattice->board) : lattice->board,
                      bwi_boxes_hull(&lattice->starts)};
    return bwi_boxes_hull(&(bwi_boxes){parts, 2, 0});
}

static bwi_pace pace_in(const bwi_lattice *lattice, const bw_box *room)
{
    bwi_pace pace = {.across = 0};
    for (const bwi_lattice_move *m = lattice->moves; m < lattice->moves + lattice->move_count;
         m++) {
        const bwi_i128 times = m->slides ? bwi_slide_length(lattice, room, &m->by) : 1;
        bwi_i128 across = 0;
        for (size_t axis = 0; axis < lattice->dimension; axis++) {
            const int64_t size =
                wraps(lattice, axis) ? 0 : bwi_level_as_side(times * FLINT_ABS(m->by.at[axis]));
            int64_t *most = m->by.at[axis] < 0 ? &pace.down.at[axis] : &pace.up.at[axis];
            *most = FLINT_MAX(*most, size);
            across += size;
        }
        pace.across = FLINT_MAX(pace.across, across);
    }
    return pace;
}

/* Where so many moves can take a coordinate. An open side stays open. */
static int64_t carried(int64_t from, int64_t pace, uint64_t moves)
{
    return bwi_side_is_open(from) ? from : bwi_level_as_side(from + (bwi_i128)pace * moves);
}

static bw_box around(const bwi_lattice *lattice, bw_box box, const bw_point *down,
                     const bw_point *up, uint64_t moves)
{
    for (size_t axis = 0; axis < lattice->dimension; axis++) {
        const bool is_round = wraps(lattice, axis);
        box.low.at[axis] = is_round ? 0 : carried(box.low.at[axis], -down->at[axis], moves);
        box.high.at[axis] = is_round ? lattice->board.high.at[axis]
                                     : carried(box.high.at[axis], up->at[axis], moves);
    }
    return box;
}

bw_box bwi_lattice_reach(const bwi_lattice *lattice, uint64_t moves)
{
    const bw_box room = room_of(lattice);
    const bwi_pace pace = pace_in(lattice, &room);
    return around(lattice, bwi_boxes_hull(&lattice->starts), &pace.down, &pace.up, moves);
}

uint64_t bwi_pace_moves(const bwi_pace *pace, const bwi_lattice *lattice, const bw_box *from,
                        const bw_box *to)
{
    bwi_i128 moves = 0, across = 0;
    for (size_t axis = 0; axis < lattice->dimension; axis++) {
        const bwi_i128 ahead = (bwi_i128)to->low.at[axis] - from->high.at[axis];
        const bwi_i128 gap = FLINT_MAX(ahead, (bwi_i128)from->low.at[axis] - to->high.at[axis]);
        const int64_t most = ahead > 0 ? pace->up.at[axis] : pace->down.at[axis];
        if (gap <= 0 || wraps(lattice, axis))
            continue;
        if (most == 0)
            return BWI_UNLIMITED;
        if (gap > moves * most)
            moves = (gap - 1) / most + 1;
        across += FLINT_MIN(gap, INT64_MAX);
    }
    return (uint64_t)FLINT_MIN(across == 0 ? 0 : FLINT_MAX(moves, (across - 1) / pace->across + 1),
                               BWI_UNLIMITED - 1);
}

uint64_t bwi_lattice_fewest(const bwi_lattice *lattice)
{
    const bw_box room = room_of(lattice);
    const bwi_pace pace = pace_in(lattice, &room);
    const bw_box starts = bwi_boxes_hull(&lattice->starts);
    const bw_box ends = bwi_boxes_hull(&lattice->ends);
    return lattice->leaves ? 1 : bwi_pace_moves(&pace, lattice, &starts, &ends);
}

static bool spans(const bw_box *box, const bw_box *window, size_t axis)
{
    return box->low.at[axis] <= window->low.at[axis] && box->high.at[axis] >= window->high.at[axis];
}

static bool are_striped(const bwi_boxes *boxes, const bw_box *window, size_t axis)
{
    for (size_t i = 0; i < boxes->count; i++)
        if (!spans(boxes->at + i, window, axis))
            return false;
    return true;
}

/* An axis folds if no walk meets an edge along it, and no rule depends on it. */
static uint32_t find_folds(const bwi_lattice *lattice, const bw_box *reach)
{
    uint32_t folds = 0;
    for (size_t axis = 0; axis < lattice->dimension; axis++) {
        bool is_even = spans(&lattice->board, reach, axis) &&
                       are_striped(&lattice->blocked, reach, axis) &&
                       (lattice->leaves || are_striped(&lattice->ends, reach, axis));
        for (size_t i = 0; i < lattice->wall_count; i++)
            is_even &= lattice->walls[i].normal.at[axis] == 0;
        for (size_t i = 0; i < lattice->move_count; i++)
            is_even &= !lattice->moves[i].slides || lattice->moves[i].by.at[axis] == 0;
        folds |= (uint32_t)is_even << axis;
    }
    return folds;
}

/* A walk that rises from s for t moves and falls to e for k - t stays below both s + t up and
 * e + (k - t) down, and so below their mean by the weights down and up. */
static int64_t summit(int64_t start, int64_t end, int64_t up, int64_t down, uint64_t moves)
{
    if (((uint64_t)FLINT_MAX(up, down) | moves) >> 31 != 0 || end == INT64_MAX || up + down == 0)
        return INT64_MAX;
    const bwi_i128 sum = (bwi_i128)start * down + (bwi_i128)end * up + (bwi_i128)up * down * moves;
    return bwi_level_as_side(sum / (up + down));
}

static void set_window(bwi_lattice_search *search, const bw_box *room, uint64_t moves,
                       bool may_fold)
{
    const bwi_lattice *lattice = search->lattice;
    const bw_point *down = &search->pace.down, *up = &search->pace.up;
    const bw_box starts = bwi_boxes_hull(&lattice->starts), *ends = &search->ends;
    const bw_box reach = around(lattice, starts, down, up, moves);
    search->folds = may_fold ? find_folds(lattice, &reach) : 0;
    bw_box window = bwi_box_intersect(reach, *room);
    if (search->prunes)
        window = bwi_box_intersect(window, around(lattice, *ends, up, down, moves));
    for (size_t axis = 0; axis < lattice->dimension; axis++) {
        int64_t *low = &window.low.at[axis], *high = &window.high.at[axis];
        if ((search->folds >> axis & 1) != 0) {
            *low = starts.low.at[axis];
            *high = starts.high.at[axis];
        } else if (search->prunes) {
            const int64_t top = summit(starts.high.at[axis], ends->high.at[axis], up->at[axis],
                                       down->at[axis], moves);
            /* ~x is -1 - x, which turns the axis round and cannot overflow. */
            const int64_t bottom = ~summit(~starts.low.at[axis], ~ends->low.at[axis],
                                           down->at[axis], up->at[axis], moves);
            *low = FLINT_MAX(*low, bottom);
            *high = FLINT_MIN(*high, top);
        }
    }
    search->window = window;
}

static void count_states(bwi_lattice_search *search)
{
    const bwi_lattice *lattice = search->lattice;
    const double volume = bwi_box_volume(&search->window);
    for (size_t i = 0; i < lattice->starts.count; i++) {
        const bw_box part = bwi_box_intersect(lattice->starts.at[i], search->window);
        search->starts += bwi_box_volume(&part);
    }
    const bool has_copies = lattice->closed && (!search->is_anywhere || lattice->first_arrival);
    search->copies = has_copies ? fmax(1, search->starts) : 1;
    double degree = 0, multisets = 1; /* of at most `horizon` moves */
    for (size_t i = 0; i < lattice->move_count; i++) {
        const bwi_lattice_move *move = lattice->moves + i;
        const int64_t times =
            move->slides ? bwi_slide_length(lattice, &search->window, &move->by) : 0;
        degree += 1 + (times == INT64_MAX ? pow(volume, 1 / (double)lattice->dimension)
                                          : (double)times / 2);
        multisets *= move->slides ? INFINITY : 1 + (double)search->horizon / (double)(i + 1);
    }
    search->states =
        search->starts == 0 ? 0 : fmin(volume * search->copies, search->starts * ceil(multisets));
    if (search->states > 0 &&
        (!bwi_box_is_near(&search->window) || volume * search->copies > 0x1p123))
        search->states = INFINITY;
    search->edges = search->states * fmax(1, degree);
}

void bwi_lattice_survey(bwi_lattice_search *search)
{
    const bwi_lattice *lattice = search->lattice;
    const bw_box room = room_of(lattice);
    search->pace = pace_in(lattice, &room);
    search->ends = bwi_boxes_hull(&lattice->ends);
    search->prunes =
        !search->is_anywhere && !lattice->leaves && (!search->is_plain || lattice->is_paths);
    bool may_fold =
        !search->is_plain && !search->is_anywhere && !lattice->is_paths && !lattice->closed;
    bwi_lattice_search ever = *search;
    set_window(&ever, &room, BWI_UNLIMITED, may_fold);
    uint64_t longest = BWI_UNLIMITED;
    if (search->prunes && !lattice->ends_anywhere && bwi_box_volume(&ever.window) > LARGE_WINDOW &&
        bwi_lattice_longest(&longest, lattice, &search->ends)) {
        may_fold = false; /* a folded walk could outlast the longest */
        set_window(&ever, &room, longest, may_fold);
    }
    set_window(search, &room, FLINT_MIN(search->horizon, longest), may_fold);
    search->is_whole = search->folds == ever.folds &&
                       memcmp(&search->window, &ever.window, sizeof ever.window) == 0;
    count_states(search);
}
