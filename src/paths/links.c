#include "paths/links.h"

#include "base/memory.h"

enum { MAX_SHARED_LINKS = 1 << 12 };

typedef struct {
    bwi_links *made;
    const bwi_board_instance *instance;
    const bwi_frame *frame;
} linking;

/* How many times its line's shortest vector a move is. */
static bwi_i128 length_of(bwi_vector move)
{
    return bwi_wide_gcd(move.x, move.y);
}

static bool fits_between(int64_t step, bwi_i128 multiple, int64_t low, int64_t high, bool wraps)
{
    return wraps || bwi_wide_abs(step) <= ((bwi_i128)high - low) / multiple;
}

/* Adds the link for `multiple` moves, unless that spans more than the board or the frame. */
static bool add_link(const linking *job, bwi_move move, bwi_i128 multiple, size_t others)
{
    const bwi_frame *frame = job->frame;
    const bw_rectangle board = job->instance->board;
    if (!fits_between(move.dx, multiple, board.x_min, board.x_max, job->instance->cone->wraps_x) ||
        !fits_between(move.dy, multiple, board.y_min, board.y_max, job->instance->cone->wraps_y))
        return false;
    const bwi_vector vector = bwi_move_vector(move);
    const bwi_i128 rows = bwi_dot(frame->row_of, vector);
    bwi_i128 columns = bwi_dot(frame->column_of, vector);
    if (frame->period != 0)
        columns = bwi_floor_mod(columns, frame->period);
    if (rows > (frame->last_row - frame->first_row) / multiple ||
        (frame->period == 0 && bwi_wide_abs(columns) > BWI_MAX_COORDINATE / multiple))
        return false;
    columns = frame->period != 0 ? columns * multiple % frame->period : columns * multiple;
    bwi_links *made = job->made;
    const bwi_link link = {.rows = (int64_t)(rows * multiple),
                           .columns = (int64_t)columns,
                           .layer = move.kind == BWI_SLIDE ? made->layers++ : 0,
                           .subtracts = others != BWI_NO_LINK && !made->links[others].subtracts,
                           .move = vector,
                           .multiple = (int64_t)multiple,
                           .others = others};
    made->links = bwi_reserve(made->links, &made->capacity, made->count + 1, sizeof link);
    made->links[made->count++] = link;
    made->depth = link.rows > made->depth ? link.rows : made->depth;
    if (others != BWI_NO_LINK)
        made->guard_squares += (double)(multiple * length_of(vector));
    return true;
}

/* Adds every set made of the slides of the last link and more: later slides, then perhaps a step.
 */
static bool add_larger_sets(const linking *job, size_t next_slide)
{
    const bw_question *question = job->instance->question;
    const size_t set = job->made->count - 1;
    const bwi_vector line = job->made->links[set].move;
    const bwi_i128 length = length_of(line) * job->made->links[set].multiple;
    if (length > BWI_MAX_COORDINATE)
        return false;
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        if (bwi_cross(line, bwi_move_vector(move)) != 0)
            continue;
        if (job->made->count > question->move_count + MAX_SHARED_LINKS)
            return false;
        const bwi_i128 own = length_of(bwi_move_vector(move));
        if (move.kind != BWI_SLIDE && own % length == 0)
            (void)add_link(job, move, 1, set);
        else if (move.kind == BWI_SLIDE && i >= next_slide &&
                 add_link(job, move, length / bwi_wide_gcd(length, own), set) &&
                 !add_larger_sets(job, i + 1))
            return false;
    }
    return true;
}

bool bwi_links_init(bwi_links *links, const bwi_board_instance *instance, const bwi_frame *frame)
{
    *links = (bwi_links){.layers = 1};
    const linking job = {links, instance, frame};
    for (size_t i = 0; i < instance->question->move_count; i++) {
        const bwi_move move = instance->question->moves[i];
        if (add_link(&job, move, 1, BWI_NO_LINK) && move.kind == BWI_SLIDE &&
            !add_larger_sets(&job, i + 1))
            return false;
    }
    return true;
}

bool bwi_link_is_clear(const bwi_links *links, const bwi_link *link,
                       const bwi_board_instance *instance, bwi_vector landing)
{
    const bwi_i128 length = length_of(link->move) * link->multiple;
    for (const bwi_link *member = link;; member = &links->links[member->others]) {
        const int64_t moves = (int64_t)(length / length_of(member->move));
        for (int64_t back = 1; back < moves; back++) {
            bwi_vector passed;
            if (!bwi_instance_step(&passed, instance, landing, member->move, -back) ||
                bwi_instance_blocks(instance, passed))
                return false;
        }
        if (member->others == BWI_NO_LINK)
            return true;
    }
}
