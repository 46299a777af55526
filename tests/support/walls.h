/* Inequalities on a two-dimensional board, in plain form. */
#ifndef BW_TESTS_SUPPORT_WALLS_H
#define BW_TESTS_SUPPORT_WALLS_H

#include "tests/support/support.h"

enum { MOST_WALLS = 4 };

/* Keeps a x + b y <= c. */
typedef struct {
    int64_t a, b, c;
} inequality;

typedef struct {
    size_t count;
    inequality at[MOST_WALLS];
} inequalities;

static inline bool breaks_any(const inequalities *walls, int64_t x, int64_t y)
{
    for (size_t i = 0; i < walls->count; i++)
        if (walls->at[i].a * x + walls->at[i].b * y > walls->at[i].c)
            return true;
    return false;
}

/* One that passes close by two squares, and as a rule keeps both. */
static inline void add_wall_by(inequalities *walls, int64_t a, int64_t b, bw_point p, bw_point q)
{
    const int64_t at_p = a * p.at[0] + b * p.at[1];
    const int64_t at_q = a * q.at[0] + b * q.at[1];
    const int64_t margin = one_in(12) ? -1 : random_between(0, 4);
    walls->at[walls->count++] = (inequality){a, b, (at_p > at_q ? at_p : at_q) + margin};
}

/* Of any small slope, or none. Some face each other. */
static inline void add_random_walls(inequalities *walls, bw_point p, bw_point q)
{
    for (int64_t left = random_between(1, 2); left > 0; left--) {
        const int64_t a = random_between(-3, 3);
        const int64_t b = random_between(-3, 3);
        add_wall_by(walls, a, b, p, q);
        if (one_in(3))
            add_wall_by(walls, -a, -b, p, q);
    }
}

static inline void keep_within_all(bw_question *question, const inequalities *walls)
{
    for (size_t i = 0; i < walls->count; i++)
        bw_question_keep_within(question, (bw_point){{walls->at[i].a, walls->at[i].b}},
                                walls->at[i].c);
}

#endif
