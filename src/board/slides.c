#include "board/slides.h"

#include "arith/sliding_sum.h"
#include "base/random.h"
#include "base/vector.h"

#include <flint/ulong_extras.h>

/* Of a square, for residues in a word. A pass over more squares than stay in the cache is slower.
 */
static const double CACHED_SQUARES = 5e5;
#define UNCACHED_SECONDS (1 * BWI_RATE(operation))
#define ROW_SECONDS (0.7 * BWI_RATE(operation))
#define LINE_SECONDS (2 * BWI_RATE(operation))

/* The window, from 0,0. */
typedef struct {
    bwi_slide_sum sum;
    bwi_vector size, step;
    void *sliding; /* a cell, for what slides along one line */
} frame;

static int64_t least_residue(int64_t step, int64_t period)
{
    const int64_t rest = period == 0 ? step : (int64_t)bwi_floor_mod(step, period);
    return rest > period / 2 ? rest - period : rest;
}

/* Along an axis that wraps, a step is taken the shorter way round. */
static bwi_vector reduced(bwi_vector step, bwi_vector periods)
{
    return (bwi_vector){least_residue(step.x, periods.x), least_residue(step.y, periods.y)};
}

/* Whether each step leads to another row, and none goes round the board. */
static bool goes_by_rows(bwi_vector step, bwi_vector periods)
{
    return step.y != 0 && periods.y == 0 && (periods.x == 0 || step.x == 0);
}

BWI_INLINE void land(bwi_cells cells, void *out, const void *sliding, const void *factor)
{
    if (factor == NULL)
        bwi_cell_add(cells, out, out, sliding);
    else
        bwi_cell_addmul(cells, out, sliding, factor);
}

/* ---- A row at a time. Each line has a lane, which holds what is sliding along it. ---- */

#if BWI_HAVE_VECTORS
/* Both are below a modulus under 2^63, so the sum less that has its top bit set just if it is
 * negative. */
BWI_VECTOR bwi_integers add_residues(bwi_integers a, bwi_integers b, bwi_integers modulus)
{
    const bwi_integers rest = bwi_vsub64(bwi_vadd64(a, b), modulus);
    const bwi_integers is_negative = bwi_vsub64(bwi_vsplat64(0), bwi_vshift_right64(rest, 63));
    return bwi_vadd64(rest, bwi_vand(is_negative, modulus));
}

/* Gives how many squares it has passed. */
BWI_VECTORIZED static size_t pass_words(uint64_t *out, const uint64_t *in, uint64_t *lanes,
                                        size_t width, uint64_t word_modulus)
{
    const bwi_integers modulus = bwi_vsplat64(word_modulus);
    size_t x = 0;
    for (; x + 4 <= width; x += 4) {
        const bwi_integers sliding = bwi_vload_integers(lanes + x);
        bwi_vstore_integers(out + x, add_residues(bwi_vload_integers(out + x), sliding, modulus));
        bwi_vstore_integers(lanes + x, add_residues(bwi_vload_integers(in + x), sliding, modulus));
    }
    return x;
}
#endif

BWI_INLINE void pass_row(bwi_cells cells, const frame *f, size_t y, void *lanes)
{
    const size_t width = (size_t)f->size.x;
    void *out = bwi_cell_at(cells, f->sum.out, y * width);
    void *in = bwi_cell_at(cells, f->sum.in, y * width);
    size_t x = 0;
#if BWI_HAVE_VECTORS
    if (cells.kind == BWI_WORD_CELLS && f->sum.factor == NULL && BWI_USE_VECTORS)
        x = pass_words(out, in, lanes, width, cells.word_modulus);
#endif
    for (; x < width; x++) {
        void *sliding = bwi_cell_at(cells, lanes, x);
        land(cells, bwi_cell_at(cells, out, x), sliding, f->sum.factor);
        bwi_cell_add(cells, sliding, sliding, bwi_cell_at(cells, in, x));
    }
    const bwi_square_map *map = f->sum.map;
    for (size_t word = 0; word < map->row_words; word++)
        for (uint64_t bits = map->bits[y * map->row_words + word]; bits != 0; bits &= bits - 1) {
            x = 64 * word + (size_t)__builtin_ctzll(bits);
            bwi_cell_set(cells, bwi_cell_at(cells, lanes, x), bwi_cell_at(cells, in, x));
        }
}

/* The lanes stay where they are, and each row meets them a step further back. */
BWI_INLINE void pass_rows(bwi_cells cells, const frame *f)
{
    const int64_t rise = FLINT_ABS(f->step.y);
    const int64_t drift = (f->size.y - 1) / rise * FLINT_ABS(f->step.x);
    BWI_SCOPED(bwi_cell_array_clear)
    bwi_cell_array lanes = bwi_cell_zeros(cells, (size_t)(f->size.x + drift));
    for (int64_t first = 0; first < rise; first++) {
        bwi_cells_zero(cells, lanes.items, first == 0 ? 0 : lanes.count);
        int64_t lane = f->step.x > 0 ? drift : 0;
        for (int64_t row = first; row < f->size.y; row += rise, lane -= f->step.x)
            pass_row(cells, f, (size_t)(f->step.y > 0 ? row : f->size.y - 1 - row),
                     bwi_cell_at(cells, lanes.items, (size_t)lane));
    }
}

/* ---- A line at a time ---- */

/* How many squares a line has from this one on, before it leaves or goes round the board. */
static uint64_t straight_squares(int64_t at, int64_t step, int64_t side)
{
    const int64_t room = step > 0 ? side - 1 - at : at;
    return step == 0 ? UINT64_MAX
                     : (uint64_t)(FLINT_ABS(step) == 1 ? room : room / FLINT_ABS(step)) + 1;
}

BWI_INLINE int64_t wrapped(int64_t coordinate, int64_t period)
{
    return coordinate < 0         ? coordinate + period
           : coordinate >= period ? coordinate - period
                                  : coordinate;
}

BWI_INLINE bwi_vector square_after(const frame *f, bwi_vector at, bwi_vector step, uint64_t steps)
{
    return (bwi_vector){wrapped(at.x + step.x * (int64_t)steps, f->sum.periods.x),
                        wrapped(at.y + step.y * (int64_t)steps, f->sum.periods.y)};
}

/* So many squares in a straight line. The strides are modulo 2^64. */
BWI_INLINE void pass_straight(bwi_cells cells, const frame *f, bwi_vector at, bwi_vector step,
                              uint64_t squares, void *sliding)
{
    const bwi_slide_sum sum = f->sum;
    const uint64_t *bits = sum.map->bits;
    const size_t width = (size_t)f->size.x, row_bits = 64 * sum.map->row_words;
    const size_t stride = (size_t)step.y * width + (size_t)step.x;
    const size_t bit_stride = (size_t)step.y * row_bits + (size_t)step.x;
    size_t index = (size_t)at.y * width + (size_t)at.x,
           bit = (size_t)at.y * row_bits + (size_t)at.x;
    union {
        uint64_t word;
        arb_struct ball; /* room for any kind, as in bwi_slide */
    } held = {cells.kind == BWI_WORD_CELLS ? *(uint64_t *)sliding : 0};
    for (; squares-- > 0; index += stride, bit += bit_stride) {
        const uint64_t is_blocked = bits[bit / 64] >> bit % 64 & 1;
        void *out = bwi_cell_at(cells, sum.out, index), *in = bwi_cell_at(cells, sum.in, index);
        if (cells.kind == BWI_WORD_CELLS) {
            held.word &= is_blocked - 1;
            land(cells, out, &held, sum.factor);
            bwi_cell_add(cells, &held, &held, in);
        } else if (is_blocked) {
            bwi_cell_set(cells, sliding, in);
        } else {
            land(cells, out, sliding, sum.factor);
            bwi_cell_add(cells, sliding, sliding, in);
        }
    }
    if (cells.kind == BWI_WORD_CELLS)
        *(uint64_t *)sliding = held.word;
}

/* Slides along so many squares. Residues in a word get a loop of their own. */
static void pass_line(const frame *f, bwi_vector at, bwi_vector step, uint64_t length)
{
    const bwi_cells words = {.kind = BWI_WORD_CELLS, .word_modulus = f->sum.cells.word_modulus};
    bwi_cell_set_word(f->sum.cells, f->sliding, 0);
    while (length > 0) {
        const uint64_t across = straight_squares(at.x, step.x, f->size.x);
        const uint64_t upward = straight_squares(at.y, step.y, f->size.y);
        const uint64_t squares = FLINT_MIN(length, FLINT_MIN(across, upward));
        if (f->sum.cells.kind == BWI_WORD_CELLS)
            pass_straight(words, f, at, step, squares, f->sliding);
        else
            pass_straight(f->sum.cells, f, at, step, squares, f->sliding);
        at = square_after(f, at, step, squares);
        length -= squares;
    }
}

/* A slide stops short of its own square. So with nothing blocked, a square gets what stands before
 * it from one pass, and what stands after it from a pass the other way. */
static void pass_cycle(const frame *f, bwi_vector at, uint64_t length)
{
    const bwi_vector back = {-f->step.x, -f->step.y};
    uint64_t open = f->sum.map->is_clear ? length : 0;
    for (; open < length && !bwi_square_map_blocks(f->sum.map, (size_t)at.x, (size_t)at.y); open++)
        at = square_after(f, at, f->step, 1);
    pass_line(f, at, f->step, length);
    if (open == length)
        pass_line(f, square_after(f, at, back, 1), back, length);
}

/* A cycle meets one of the first `rows` rows, and comes back to it `shift` further along. So each
 * has one square among the first gcd(width, shift) of those rows. */
static void pass_cycles(const frame *f)
{
    const ulong width = (ulong)f->size.x, height = (ulong)f->size.y;
    const ulong rows = n_gcd(height, bwi_magnitude(f->step.y));
    const ulong shift = bwi_magnitude(f->step.x) * (height / rows); /* below the area */
    const ulong columns = n_gcd(width, shift % width);
    for (ulong y = 0; y < rows; y++)
        for (ulong x = 0; x < columns; x++)
            pass_cycle(f, (bwi_vector){(int64_t)x, (int64_t)y}, height / rows * (width / columns));
}

/* The step moves along at most one axis that does not wrap, and the lines begin at its edge. */
static void pass_lines(const frame *f)
{
    const bool is_y = f->sum.periods.y == 0 && f->step.y != 0;
    if (!is_y && (f->sum.periods.x != 0 || f->step.x == 0)) {
        pass_cycles(f);
        return;
    }
    const int64_t side = is_y ? f->size.y : f->size.x, step = is_y ? f->step.y : f->step.x;
    for (int64_t across = 0; across < (is_y ? f->size.x : f->size.y); across++)
        for (int64_t first = 0; first < FLINT_ABS(step); first++) {
            const int64_t along = step > 0 ? first : side - 1 - first;
            pass_line(f, is_y ? (bwi_vector){across, along} : (bwi_vector){along, across}, f->step,
                      straight_squares(along, step, side));
        }
}

void bwi_add_slides(const bwi_slide_sum *sum)
{
    const bw_rectangle window = sum->map->window;
    BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array sliding = bwi_cell_zeros(sum->cells, 1);
    const frame f = {*sum,
                     {window.x_max - window.x_min + 1, window.y_max - window.y_min + 1},
                     reduced(sum->step, sum->periods),
                     sliding.items};
    if (FLINT_ABS(f.step.x) >= f.size.x || FLINT_ABS(f.step.y) >= f.size.y)
        return;
    if (!goes_by_rows(f.step, sum->periods))
        pass_lines(&f);
    else if (sum->cells.kind == BWI_WORD_CELLS)
        pass_rows((bwi_cells){.kind = BWI_WORD_CELLS, .word_modulus = sum->cells.word_modulus}, &f);
    else
        pass_rows(sum->cells, &f);
}

double bwi_slide_seconds(const bwi_slide_sum *sum, double squares, double bits)
{
    const bwi_vector step = reduced(sum->step, sum->periods);
    const bool wraps = (sum->periods.x != 0 && step.x != 0) || (sum->periods.y != 0 && step.y != 0);
    const double each = bwi_cell_seconds(sum->cells, bits);
    const double seconds = sum->cells.kind != BWI_WORD_CELLS  ? 2 * each
                           : goes_by_rows(step, sum->periods) ? ROW_SECONDS
                                                              : LINE_SECONDS;
    return (squares > CACHED_SQUARES ? UNCACHED_SECONDS : 0) +
           (wraps ? 2 : 1) * (seconds + (sum->factor == NULL ? 0 : 2 * each));
}

/* ---- How long slides are ---- */

/* For bounds within 2^62 of 0. */
static int64_t coordinate_among(int64_t least, int64_t most, uint64_t random)
{
    return (int64_t)((uint64_t)least + random % ((uint64_t)most - (uint64_t)least + 1));
}

double bwi_sampled_landings(const bwi_board_instance *instance, bw_rectangle window)
{
    enum { SAMPLES = 32, LEAST_RECTANGLES = 64, MOST_LANDINGS = 1 << 15 };
    const bw_question *question = instance->question;
    if (instance->blocked.count < LEAST_RECTANGLES || bwi_rectangle_is_empty(window))
        return INFINITY;
    uint64_t scatter = 0, landings = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const uint64_t x = bwi_random_next(&scatter), y = bwi_random_next(&scatter);
        const bwi_vector from = {coordinate_among(window.x_min, window.x_max, x),
                                 coordinate_among(window.y_min, window.y_max, y)};
        for (size_t m = 0; m < question->move_count && !bwi_instance_blocks(instance, from); m++)
            for (bwi_vector at = from;
                 question->moves[m].kind == BWI_SLIDE &&
                 bwi_instance_step(&at, instance, at, bwi_move_vector(question->moves[m]), 1) &&
                 !bwi_vector_equal(at, from) && !bwi_instance_blocks(instance, at);)
                if (++landings == MOST_LANDINGS)
                    return INFINITY;
    }
    return (double)landings / SAMPLES;
}
