/* Moves, and the pieces that have names. */
#include <string.h>

#include "base/memory.h"
#include "board/question.h"

enum { MAX_PATTERNS = 2 };

typedef struct {
    const char *name;
    bwi_move_kind kind;
    int8_t patterns[MAX_PATTERNS][2]; /* each in all its mirror images; 0,0 is none */
} piece;

static const piece PIECES[] = {
    {"knight", BWI_STEP, {{1, 2}}},         {"king", BWI_STEP, {{0, 1}, {1, 1}}},
    {"queen", BWI_SLIDE, {{0, 1}, {1, 1}}}, {"rook", BWI_SLIDE, {{0, 1}}},
    {"bishop", BWI_SLIDE, {{1, 1}}},        {"wazir", BWI_STEP, {{0, 1}}},
    {"ferz", BWI_STEP, {{1, 1}}},           {"camel", BWI_STEP, {{1, 3}}},
    {"zebra", BWI_STEP, {{2, 3}}},          {"giraffe", BWI_STEP, {{1, 4}}},
    {"horse", BWI_LAME_STEP, {{1, 2}}},     {"elephant", BWI_LAME_STEP, {{2, 2}}},
};

static void add_move(bw_question *question, int64_t dx, int64_t dy, bwi_move_kind kind)
{
    question->moves = bwi_reserve(question->moves, &question->move_capacity,
                                  question->move_count + 1, sizeof(bwi_move));
    question->moves[question->move_count++] = (bwi_move){dx, dy, kind};
}

/* INT64_MIN has no negative, and is refused later as too long either way. */
static int64_t mirrored(int64_t length, bool flip)
{
    return flip && length != INT64_MIN ? -length : length;
}

static void add_mirror_images(bw_question *question, int64_t a, int64_t b, bwi_move_kind kind)
{
    for (uint32_t flips = 0; flips < 4; flips++) {
        const int64_t along = mirrored(a, (flips & 1) != 0);
        const int64_t across = mirrored(b, (flips & 2) != 0);
        add_move(question, along, across, kind);
        add_move(question, across, along, kind);
    }
}

void bw_question_add_step(bw_question *question, int64_t dx, int64_t dy)
{
    add_move(question, dx, dy, BWI_STEP);
}

void bw_question_add_slide(bw_question *question, int64_t dx, int64_t dy)
{
    add_move(question, dx, dy, BWI_SLIDE);
}

void bw_question_add_leaper(bw_question *question, int64_t a, int64_t b)
{
    add_mirror_images(question, a, b, BWI_STEP);
}

bw_status bw_question_add_piece(bw_question *question, const char *name)
{
    for (const piece *known = PIECES; known < PIECES + BWI_LENGTH(PIECES); known++) {
        if (strcmp(name, known->name) != 0)
            continue;
        for (size_t i = 0; i < MAX_PATTERNS && known->patterns[i][1] != 0; i++)
            add_mirror_images(question, known->patterns[i][0], known->patterns[i][1], known->kind);
        return BW_OK;
    }
    return BW_INVALID;
}

const char *bw_piece_name(size_t index)
{
    return index < BWI_LENGTH(PIECES) ? PIECES[index].name : NULL;
}
