/* An instance, for the methods that work in any dimension. */
#include "board/instance.h"

enum { MOST_BOXES = 4096, MOST_MOVES = 4096 };

static const char TOO_MANY_BOXES[] = "there are too many blocked squares, starts or ends";

static void add_boxes(bwi_boxes *boxes, const bwi_region *region, bw_rectangle within)
{
    for (size_t i = 0; i < region->count; i++) {
        const bw_rectangle part = bwi_rectangle_intersect(region->rectangles[i], within);
        if (!bwi_rectangle_is_empty(part))
            bwi_boxes_add(boxes, bwi_box_of(part));
    }
}

static const char *set_moves(bwi_lattice *lattice, const bw_question *question)
{
    if (question->has_long_ranges || question->move_count > MOST_MOVES)
        return "there are too many moves";
    if (question->has_slides && lattice->wraps != 0)
        return "the slides wrap";
    lattice->moves = bwi_new(question->move_count, sizeof *lattice->moves);
    lattice->weights = bwi_weights_hold(question->weights);
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        if (move.kind == BWI_LAME_STEP)
            return "the piece is lame";
        lattice->moves[lattice->move_count++] =
            (bwi_lattice_move){{{move.dx, move.dy}}, move.kind == BWI_SLIDE, move.weight};
    }
    return bwi_lattice_drop_repeats(lattice) ? NULL : "the slides overlap";
}

static const char *copy_space(bwi_lattice *lattice, const bwi_board_instance *instance)
{
    const bwi_lattice *space = instance->space;
    if (space->blocked.count + space->starts.count + space->ends.count > MOST_BOXES)
        return TOO_MANY_BOXES;
    if (space->move_count == 0 || space->move_count > MOST_MOVES)
        return space->move_count == 0 ? "there is no move" : "there are too many moves";
    if (instance->question->has_repeats)
        return "the slides wrap or overlap";
    BWI_FREED bwi_lattice *copy = bwi_lattice_duplicate(space);
    *lattice = *copy;
    return NULL;
}

const char *bwi_instance_as_lattice(bwi_lattice *lattice, const bwi_board_instance *instance)
{
    const bw_question *question = instance->question;
    bwi_lattice_init(lattice, 2);
    if (instance->space != NULL)
        return copy_space(lattice, instance);
    if (!bwi_question_is_board(question))
        return "it is for a board";
    if (instance->blocked.count + instance->starts.count + instance->ends.count > MOST_BOXES)
        return TOO_MANY_BOXES;
    lattice->wraps = question->rules & (BW_WRAP_X | BW_WRAP_Y);
    lattice->is_paths = question->family == BW_PATHS;
    lattice->at_most = bwi_question_has(question, BW_AT_MOST);
    lattice->draws_legal = bwi_question_draws_legal(question);
    lattice->first_arrival = instance->first_arrival;
    lattice->closed = instance->closed;
    lattice->leaves = instance->leaves;
    lattice->free_start = instance->free_start;
    lattice->ends_anywhere = instance->ends_anywhere;
    /* Blocked squares all round the room are then sides of the board. */
    const bw_rectangle board =
        lattice->leaves || lattice->wraps != 0 ? instance->board : instance->room;
    lattice->board = bwi_box_of(board);
    add_boxes(&lattice->blocked, &instance->blocked, board);
    add_boxes(&lattice->starts, &instance->starts, board);
    add_boxes(&lattice->ends, &instance->ends, board);
    bwi_instance_start_chance(&lattice->start_weight, instance);
    lattice->walls = bwi_duplicate(instance->walls.at, instance->walls.count, sizeof(bwi_wall));
    lattice->wall_count = instance->walls.count;
    return set_moves(lattice, question);
}
