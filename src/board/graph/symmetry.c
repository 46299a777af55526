#include "board/graph/graph.h"

/* A turn mirrors the axes that it names, and then may swap them. */
enum { MIRROR_X = 1, MIRROR_Y = 2, SWAP = 4, TURNS = 8 };

/* A mirror takes c to corner - c. */
static bwi_vector turned(uint32_t turn, bwi_vector corner, int64_t x, int64_t y)
{
    const bwi_vector mirrored = {turn & MIRROR_X ? corner.x - x : x,
                                 turn & MIRROR_Y ? corner.y - y : y};
    return turn & SWAP ? (bwi_vector){mirrored.y, mirrored.x} : mirrored;
}

static bw_rectangle turned_rectangle(uint32_t turn, bwi_vector corner, bw_rectangle r)
{
    const bwi_vector a = turned(turn, corner, r.x_min, r.y_min);
    const bwi_vector b = turned(turn, corner, r.x_max, r.y_max);
    return bwi_hull(bwi_square(a.x, a.y), bwi_square(b.x, b.y));
}

/* The outline of long ranges would prove nothing. */
static bool keeps_moves(const bw_question *question, uint32_t turn)
{
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        const bwi_vector offset = turned(turn, (bwi_vector){0, 0}, move.dx, move.dy);
        const bwi_move *image = bwi_question_find_move(
            question, (bwi_move){offset.x, offset.y, move.kind, move.weight});
        if (image == NULL || image->weight != move.weight)
            return false;
    }
    return !question->has_long_ranges;
}

/* Whether a region covers every square of a rectangle. The rectangles of a tidy region are whole
 * runs of their rows, so one must do for each row. */
static bool covers(const bwi_region *region, bw_rectangle r)
{
    for (;;) {
        const bw_rectangle *run = bwi_region_find(region, r.x_min, r.y_min);
        if (run == NULL || run->x_max < r.x_max)
            return false;
        if (run->y_max >= r.y_max)
            return true;
        r.y_min = run->y_max + 1;
    }
}

static bool keeps_region(const bwi_region *region, uint32_t turn, bwi_vector corner)
{
    for (size_t i = 0; i < region->count; i++)
        if (!covers(region, turned_rectangle(turn, corner, region->rectangles[i])))
            return false;
    return true;
}

bool bwi_is_striped(const bwi_region *region, bw_rectangle window, bool is_y)
{
    for (size_t i = 0; i < region->count; i++) {
        const bw_rectangle r = bwi_rectangle_intersect(region->rectangles[i], window);
        if (!bwi_rectangle_is_empty(r) && (is_y ? r.y_min > window.y_min || r.y_max < window.y_max
                                                : r.x_min > window.x_min || r.x_max < window.x_max))
            return false;
    }
    return true;
}

static bool can_shift(const bwi_board_instance *instance, bool is_y)
{
    const bw_question *question = instance->question;
    return bwi_question_has(question, is_y ? BW_WRAP_Y : BW_WRAP_X) &&
           bwi_is_striped(&question->blocked, question->board, is_y) &&
           bwi_is_striped(&instance->starts, question->board, is_y);
}

bwi_symmetry bwi_symmetry_of(const bwi_board_instance *instance, bool is_plain)
{
    const bw_question *question = instance->question;
    const bwi_vector corner = {question->board.x_max, question->board.y_max};
    bwi_symmetry symmetry = {
        .turns = 1, .corner = corner, .order = 1, .window = instance->start_box};
    if (is_plain || !bwi_question_is_board(question) || question->board_kind != BWI_BOARD_FINITE ||
        instance->walls.count > 0)
        return symmetry;
    const bool can_swap = corner.x == corner.y && bwi_question_has(question, BW_WRAP_X) ==
                                                      bwi_question_has(question, BW_WRAP_Y);
    for (uint32_t turn = 1; turn < (can_swap ? TURNS : SWAP); turn++)
        if (keeps_moves(question, turn) && keeps_region(&question->blocked, turn, corner) &&
            keeps_region(&instance->starts, turn, corner))
            symmetry.turns |= 1U << turn;
    symmetry.shift_x = can_shift(instance, false);
    symmetry.shift_y = can_shift(instance, true);
    symmetry.order = __builtin_popcount(symmetry.turns) *
                     (symmetry.shift_x ? (double)corner.x + 1 : 1) *
                     (symmetry.shift_y ? (double)corner.y + 1 : 1);
    symmetry.window.x_max = symmetry.shift_x ? 0 : symmetry.window.x_max;
    symmetry.window.y_max = symmetry.shift_y ? 0 : symmetry.window.y_max;
    return symmetry;
}

double bwi_symmetry_weight(const bwi_symmetry *symmetry, bwi_vector square)
{
    int fixing = 1;
    for (uint32_t turn = 1; turn < TURNS; turn++) {
        if ((symmetry->turns >> turn & 1) == 0)
            continue;
        bwi_vector image = turned(turn, symmetry->corner, square.x, square.y);
        image.x = symmetry->shift_x ? 0 : image.x;
        image.y = symmetry->shift_y ? 0 : image.y;
        if (image.y < square.y || (image.y == square.y && image.x < square.x))
            return 0;
        fixing += image.x == square.x && image.y == square.y;
    }
    return symmetry->order / fixing;
}
