/* Counts as anyone would with GMP: an mpz_t for each square, or a word if the modulus fits one, and
 * an addition for each move. It reads words and numbers from standard input, the sides first:
 *
 *   side LENGTH WRAPS         one for each axis
 *   step DX... WEIGHT         and `slide` alike
 *   edge FROM TO WEIGHT       a graph on the squares of a line, in the order of FROM
 *   block LOW HIGH ...        a box, with two bounds for each axis; `from` and `to` alike
 *   wall A... C               only squares with A.x <= C are free
 *   mod M, at-most, first-arrival, all-ends, since K (print each length from K on)
 *   walks K, shortest, paths  the last word. Each move of paths must lead to a later square */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gmp.h>

enum { MOST_AXES = 6, MOST_RULES = 1 << 19, WORD_MODULUS_BITS = 62 };
/* Marks of a square. The board has a margin as wide as the longest move. */
enum { BLOCKED = 1, MARGIN = 2, START = 4, END = 8 };
__extension__ typedef __int128 wide;

typedef struct {
    char name[16];
    long numbers[2 * MOST_AXES];
} rule;

typedef struct {
    long offset, weight;
    bool slides;
} move;

static long axes, sides[MOST_AXES], margins[MOST_AXES], strides[MOST_AXES + 1];
static bool wraps[MOST_AXES], has_wrap, is_at_most, is_first_arrival, has_all_ends;
static unsigned char *marks;
static move *moves;
static long move_count, *first_edge, since = -1;
static mpz_t modulus;
static long word_modulus, *words; /* the cells are these or `integers` */
static mpz_ptr integers;

static void *zeros(long count, size_t size)
{
    void *block = calloc((size_t)count + 1, size);
    if (block == NULL)
        exit(3);
    return block;
}

static long read_number(void)
{
    char text[32];
    if (scanf("%31s", text) != 1)
        exit(2);
    return strtol(text, NULL, 10);
}

static void add_move(move new_move)
{
    if ((move_count & (move_count + 1)) == 0) {
        move *more = realloc(moves, (2 * (size_t)move_count + 1) * sizeof *moves);
        if (more == NULL)
            exit(3);
        moves = more;
    }
    moves[move_count++] = new_move;
}

/* Each square of the box, along the axes up to this one, gains and loses marks. */
static void mark_box(const long *bounds, long axis, long square, int gained, int lost)
{
    const long low = bounds[2 * axis] > 0 ? bounds[2 * axis] : 0;
    for (long x = low; x <= bounds[2 * axis + 1] && x < sides[axis]; x++) {
        const long at = square + (x + margins[axis]) * strides[axis];
        if (axis > 0)
            mark_box(bounds, axis - 1, at, gained, lost);
        else
            marks[at] = (unsigned char)((marks[at] | gained) & ~lost);
    }
}

static void mark_wall(const long *normal, long axis, long square, long room)
{
    for (long x = 0; x < sides[axis]; x++, room -= normal[axis]) {
        const long at = square + (x + margins[axis]) * strides[axis];
        if (axis > 0)
            mark_wall(normal, axis - 1, at, room);
        else if (room < 0)
            marks[at] |= BLOCKED;
    }
}

static bool is_move(const char *name)
{
    return strcmp(name, "step") == 0 || strcmp(name, "slide") == 0;
}

static void lay_out(const rule *rules, long count)
{
    long whole[2 * MOST_AXES] = {0};
    strides[0] = 1;
    for (long a = 0; a < axes; a++) {
        for (long i = 0; i < count; i++)
            if (is_move(rules[i].name) && labs(rules[i].numbers[a]) > margins[a])
                margins[a] = labs(rules[i].numbers[a]);
        strides[a + 1] = strides[a] * (sides[a] + 2 * margins[a]);
        whole[2 * a + 1] = sides[a];
    }
    marks = memset(zeros(strides[axes], 1), MARGIN, (size_t)strides[axes]);
    mark_box(whole, axes - 1, 0, 0, MARGIN);
    for (const rule *r = rules; r < rules + count; r++) {
        if (is_move(r->name)) {
            long offset = 0;
            for (long a = 0; a < axes; a++)
                offset += r->numbers[a] * strides[a];
            add_move((move){offset, r->numbers[axes], strcmp(r->name, "slide") == 0});
        } else if (strcmp(r->name, "wall") == 0) {
            mark_wall(r->numbers, axes - 1, 0, r->numbers[axes]);
        } else {
            const int mark = r->name[0] == 'b' ? BLOCKED : r->name[0] == 'f' ? START : END;
            mark_box(r->numbers, axes - 1, 0, mark, 0);
        }
    }
    for (long square = 0; first_edge != NULL && square < sides[0]; square++)
        first_edge[square + 1] += first_edge[square];
}

static void read_edge(void)
{
    if (first_edge == NULL)
        first_edge = zeros(sides[0], sizeof *first_edge);
    const long from = read_number();
    const long to = read_number();
    add_move((move){to - from, read_number(), false});
    first_edge[from + 1]++;
}

/* Gives the first letter of the last word. */
static char read_question(void)
{
    static rule rules[MOST_RULES];
    for (rule *r = rules; r < rules + MOST_RULES && scanf("%15s", r->name) == 1;) {
        if (strcmp(r->name, "edge") == 0) {
            read_edge();
        } else if (strcmp(r->name, "side") == 0 && axes < MOST_AXES) {
            sides[axes] = read_number();
            has_wrap |= wraps[axes++] = read_number() != 0;
        } else if (strcmp(r->name, "mod") == 0) {
            mpz_inp_str(modulus, stdin, 10);
        } else if (strcmp(r->name, "since") == 0) {
            since = read_number();
        } else if (strstr("at-most first-arrival all-ends", r->name) != NULL) {
            is_at_most |= strcmp(r->name, "at-most") == 0;
            is_first_arrival |= strcmp(r->name, "first-arrival") == 0;
            has_all_ends |= strcmp(r->name, "all-ends") == 0;
        } else if (strstr("walks shortest paths", r->name) != NULL && axes > 0) {
            lay_out(rules, r - rules);
            return r->name[0];
        } else {
            const bool is_box = !is_move(r->name) && strcmp(r->name, "wall") != 0;
            for (long i = 0; i < (is_box ? 2 * axes : axes + 1); i++)
                r->numbers[i] = read_number();
            r++;
        }
    }
    exit(2);
}

static void make_cells(long count)
{
    if (mpz_sgn(modulus) != 0 && mpz_sizeinbase(modulus, 2) <= WORD_MODULUS_BITS) {
        word_modulus = mpz_get_si(modulus);
        words = zeros(count, sizeof *words);
        return;
    }
    integers = zeros(count, sizeof *integers);
    for (long i = 0; i < count; i++)
        mpz_init(integers + i);
}

static inline bool is_zero(long cell)
{
    return words != NULL ? words[cell] == 0 : mpz_sgn(integers + cell) == 0;
}

static inline void set(long cell, long value)
{
    if (words != NULL)
        words[cell] = value;
    else
        mpz_set_si(integers + cell, value);
}

static inline void add(long to, long from, long weight)
{
    if (words != NULL) {
        const long term =
            weight == 1 ? words[from] : (long)((wide)words[from] * weight % word_modulus);
        const long sum = words[to] + term + (term < 0 ? word_modulus : 0);
        words[to] = sum >= word_modulus ? sum - word_modulus : sum;
    } else if (weight == 1) {
        mpz_add(integers + to, integers + to, integers + from);
    } else {
        (weight < 0 ? mpz_submul_ui : mpz_addmul_ui)(integers + to, integers + from,
                                                     (unsigned long)labs(weight));
    }
}

static inline void reduce(long cell)
{
    if (words == NULL && mpz_sgn(modulus) != 0)
        mpz_mod(integers + cell, integers + cell, modulus);
}

static void print(long cell)
{
    reduce(cell);
    if (words != NULL)
        printf("%ld\n", words[cell]);
    else
        gmp_printf("%Zd\n", integers + cell);
}

static long wrap(long square)
{
    for (long a = 0; a < axes; a++) {
        const long x = square % strides[a + 1] / strides[a] - margins[a];
        if (wraps[a])
            square += ((x % sides[a] + sides[a]) % sides[a] - x) * strides[a];
    }
    return square;
}

/* Adds the cell to that of each square that is one move on: base + (its square & mask). */
static inline void spread(long square, long cell, long base, long mask)
{
    const move *last = moves + (first_edge == NULL ? move_count : first_edge[square + 1]);
    reduce(cell);
    for (const move *m = moves + (first_edge == NULL ? 0 : first_edge[square]); m < last; m++) {
        long to = square;
        do {
            to += m->offset;
            if (has_wrap && (marks[to] & MARGIN) != 0)
                to = wrap(to);
            if ((marks[to] & (BLOCKED | MARGIN)) != 0 || (m->slides && to == square))
                break;
            add(base + (to & mask), cell, m->weight);
        } while (m->slides);
    }
}

/* The cells are a ring that holds only the squares within a move, and then the total. */
static void count_paths(void)
{
    const long squares = strides[axes];
    long ring = 1;
    for (const move *m = moves; m < moves + move_count; m++)
        while (ring <= (m->slides ? squares : m->offset))
            ring *= 2;
    make_cells(ring + 2);
    set(ring + 1, 1);
    for (long square = 0; square < squares; square++) {
        const long cell = square & (ring - 1);
        if ((marks[square] & (START | BLOCKED)) == START)
            add(cell, ring + 1, 1);
        if ((marks[square] & END) != 0 && has_all_ends)
            print(cell);
        else if ((marks[square] & END) != 0)
            add(ring, cell, 1);
        if (!is_zero(cell)) {
            spread(square, cell, 0, ring - 1);
            set(cell, 0);
        }
    }
    if (!has_all_ends)
        print(ring);
}

/* The cells are two layers, and then the total. */
static void count_walks(long length)
{
    const long squares = strides[axes];
    const long total = 2 * squares;
    make_cells(total + 1);
    for (long square = 0; square < squares; square++)
        if ((marks[square] & (START | BLOCKED)) == START)
            set(square, 1);
    for (long k = 0, now = 0; k <= length; k++, now = squares - now) {
        const bool is_shown = k == length || (since >= 0 && k >= since);
        for (long square = 0; square < squares; square++) {
            const bool is_end = (marks[square] & END) != 0;
            if (is_end && is_shown && has_all_ends)
                print(now + square);
            if (is_zero(now + square))
                continue;
            if (is_end && (is_shown || is_at_most))
                add(total, now + square, 1);
            if (k < length && !(k > 0 && is_end && is_first_arrival))
                spread(square, now + square, squares - now, -1);
            set(now + square, 0);
        }
        if (is_shown && !has_all_ends)
            print(total);
        if (!is_at_most)
            set(total, 0);
    }
}

/* Breadth first, for steps that neither slide nor wrap. */
static void count_shortest(void)
{
    const long squares = strides[axes];
    long *queue = zeros(squares, sizeof *queue);
    long *depths = zeros(squares, sizeof *depths); /* from 1 */
    long count = 0;
    long found = 0;
    make_cells(squares + 1);
    for (long square = 0; square < squares; square++)
        if ((marks[square] & (START | BLOCKED)) == START) {
            set(square, depths[square] = 1);
            queue[count++] = square;
        }
    for (long i = 0; i < count && (found == 0 || depths[queue[i]] == found); i++) {
        const long square = queue[i];
        if ((marks[square] & END) != 0) {
            found = depths[square];
            add(squares, square, 1);
        }
        reduce(square);
        const move *last = moves + (first_edge == NULL ? move_count : first_edge[square + 1]);
        for (const move *m = moves + (first_edge == NULL ? 0 : first_edge[square]); m < last; m++) {
            const long to = square + m->offset;
            if ((marks[to] & (BLOCKED | MARGIN)) == 0 && depths[to] == 0)
                depths[queue[count++] = to] = depths[square] + 1;
            if (depths[to] == depths[square] + 1)
                add(to, square, m->weight);
        }
    }
    printf("%ld ", found == 0 ? 0 : found - 1);
    print(squares);
    free(queue);
    free(depths);
}

int main(void)
{
    mpz_init(modulus);
    const char kind = read_question();
    if (kind == 'p')
        count_paths();
    else if (kind == 's')
        count_shortest();
    else
        count_walks(read_number());
    return 0;
}
