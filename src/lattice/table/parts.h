/* The parts of a lattice's table. For a free square x it holds
 *
 *     f(t, x) = [x is a source of layer t] + the sum over steps of weight f(t - depth, x + by)
 *
 * and a count is the sum of f over some targets. As a rule the sources are the ends and the targets
 * the starts. The layer t is the number of moves that a walk has left, or the height that a path
 * has yet to climb. */
#ifndef BW_LATTICE_TABLE_PARTS_H
#define BW_LATTICE_TABLE_PARTS_H

#include "lattice/bounds.h"
#include "lattice/table/table.h"

/* The most layers and squares along an axis; the longest step and basis vector; the steepest
 * half-space. In a triangular basis a coordinate is then below 2^30, and a point that is a partial
 * sum below 2^43, so its product with a normal fits a word. */
enum { BWI_TABLE_SIDE = 1 << 22, BWI_TABLE_STEP = 1 << 10, BWI_TABLE_SLOPE = 1 << 16 };
#define BWI_TABLE_TOO_WIDE "the walks or their moves are too long for a table"

/* For a positive divisor. */
static inline int64_t bwi_floor_quotient(int64_t a, int64_t divisor)
{
    return divisor == 1 ? a : a / divisor - (a % divisor < 0);
}

/* ---- The frame: the lattice within reach of the targets, moved to the origin ---- */

typedef struct {
    bw_point by;
    int64_t depth;
    int64_t weight; /* the move's, times denominator^depth */
    int64_t decay;  /* of a slide: denominator^depth. Else 0 */
} bwi_table_step;

typedef struct {
    size_t dimension;
    bw_box reach;
    bw_box board; /* it lies in the reach, and holds all that is blocked or a source */
    uint32_t wraps;
    bwi_wall *walls;
    size_t wall_count;
    bwi_boxes blocked, sources, targets;
    bwi_table_step *steps; /* sorted */
    size_t step_count, slide_count;
    int64_t denominator; /* common to the weights */
    int64_t depth;       /* of the deepest step */
    fmpq start_weight;
    bool is_paths, first_arrival, leaves;
    bool sums_layers; /* a term takes in the targets of the layers before its own too */

    /* A square of paths has the layer level . x - base. For walks both are 0. */
    bw_point level;
    int64_t base;
    int64_t first_layer, last_layer; /* if every count is plainly 0, the second is -1 */
    /* Term i is complete in the layer term_layer + i layer_stride. */
    int64_t terms, term_layer, layer_stride;
    bw_point target_stride; /* a range of paths has two targets: its first and its last */
} bwi_table_frame;

/* It borrows from the frame. */
static inline bwi_lattice bwi_table_walled_board(const bwi_table_frame *frame)
{
    return (bwi_lattice){.dimension = frame->dimension,
                         .board = frame->board,
                         .walls = frame->walls,
                         .wall_count = frame->wall_count};
}

/* Gives NULL or an obstacle. The frame is zeros at first, and must be cleared in any case. */
const char *bwi_table_frame_set(bwi_table_frame *frame, const bwi_table_request *request);
void bwi_table_frame_clear(bwi_table_frame *frame);
int bwi_table_step_compare(const void *a, const void *b);
/* The greatest of normal . x on some boxes of a frame. */
int64_t bwi_table_support(const bwi_boxes *boxes, bw_point normal);

/* ---- Folding: squares whose counts are equal share a representative, which alone is held ---- */

typedef struct {
    bool is_mirrored; /* about the middle of the board: the upper half is held */
    size_t twin;      /* the last axis before it that it may be swapped with, or else itself */
    /* If the period is not 0, f(t, x) does not depend on this coordinate from flat + t back on. */
    int64_t period, flat, back;
} bwi_axis_fold;

typedef struct {
    bwi_axis_fold axes[BW_MAX_DIMENSION];
    bool folds; /* at all */
} bwi_folding;

/* The least coordinate from which nothing in the frame depends on an axis; INT64_MIN if nothing
 * ever does. */
int64_t bwi_table_flat_from(const bwi_table_frame *frame, size_t axis);
/* Finds the symmetries. The periods are left to the caller. */
bwi_folding bwi_folding_of(const bwi_table_frame *frame);
/* Moves the first square of a segment, whose last is `along` further, to its representative. False
 * unless the representatives are such a segment too. */
bool bwi_fold_segment(bw_point *first, const bw_point *along, int64_t layer,
                      const bwi_folding *folding, const bwi_table_frame *frame);

/* ---- The region: which squares a layer holds ----
 * They lie on the lattice that the steps span. Its basis is triangular, so they are listed by
 * nested loops, one for each level: the first picks a slab, and the last runs along a row. */

typedef struct {
    bw_point normal; /* normal . x <= bound + slope t, in the layers from `first_layer` on */
    int64_t bound, slope, first_layer;
    int64_t pace; /* of normal . x, along its level */
    bool is_kept; /* it bounds the board, or a sample has shown that it saves cells */
} bwi_half_space;

typedef struct {
    bw_point stride; /* 0 if the level has only the position 0 */
    size_t axis;     /* that no later level moves */
    bwi_half_space *sides;
    size_t side_count, side_capacity;
} bwi_table_level;

/* The positions from `low` up to, and without, `high`. */
typedef struct {
    int64_t low, high;
} bwi_positions;

typedef struct {
    /* The layer anchor_layer + i period has the square anchor + i drift. Others have none. */
    bw_point anchor, drift;
    int64_t anchor_layer, period;
    bwi_table_level levels[BW_MAX_DIMENSION];
    size_t level_count; /* at least 2 */
    bwi_folding folding;
} bwi_table_region;

/* As for the frame, which has layers. */
const char *bwi_table_region_set(bwi_table_region *region, const bwi_table_frame *frame);
void bwi_table_region_clear(bwi_table_region *region);
/* The square of a layer whose positions are all 0. False if the layer has no squares. */
bool bwi_layer_origin(bw_point *origin, const bwi_table_region *region, int64_t layer);
/* Those of a square, from that origin. False if it is not on the lattice. */
bool bwi_square_positions(int64_t *positions, const bwi_table_region *region, bw_point offset);
/* Those that a level holds, counted from a square. `tight` gets the two sides that end them. */
bwi_positions bwi_level_span(const bwi_table_level *level, const bw_point *from, int64_t layer,
                             size_t tight[2]);
/* If a lower and an upper side of a level have crossed at a square, gives an earlier level a side
 * that keeps the square out. False if they have not, or that side would be too steep. */
bool bwi_region_cut_off(bwi_table_region *region, bwi_half_space lower, bwi_half_space upper,
                        const bw_point *from, int64_t layer);

/* ---- Cells ----
 * A cell is `width` signed words, limb j standing for 2^(radix j), and rows of them are added as
 * rows of words. Cells are widened as the counts grow, and at the widest they are reduced. Exact
 * counts may grow far more slowly than their bound, so they are measured first. */

typedef struct {
    mpz_srcptr modulus;
    uint32_t radix;
    size_t widest;
    double growth, gain; /* in a layer: log2 of the factor on the counts, and what is added */
    double reduced_bits; /* as if the counts had grown to their residues, or to their measure */
    double expected_bits,
        expected_growth; /* in layer 0, and for each layer; they only guide costs */
    bool is_narrow;      /* those are below the bound, since the walks have little to spare */
} bwi_limb_format;

/* The weights of a frame add up to no more than this, in magnitude. */
enum { BWI_TABLE_WEIGHT = 1 << 26 };

bwi_limb_format bwi_limb_format_of(const bwi_table_frame *frame, mpz_srcptr modulus);
/* The width that holds the counts so many layers after the start, or after they were reduced. */
size_t bwi_limb_width(const bwi_limb_format *format, int64_t layers, bool were_reduced);
/* The width that the counts of a layer are likely to need, if they are never reduced. */
size_t bwi_limb_likely_width(const bwi_limb_format *format, int64_t layer);
/* Takes the counts to be as large as cells of this width with such a top limb, as if reduced to
 * that. Gives a width that holds them for some layers more. */
size_t bwi_limb_measure(bwi_limb_format *format, const bwi_table_frame *frame, size_t width,
                        uint64_t top);

/* `weight` times some cells, which are added to those of a row at some positions. */
typedef struct {
    const uint64_t *limbs;
    int64_t weight;
    bwi_positions at;
} bwi_row_addend;

/* Sets a row of `count` cells. There is room for as many addends again after the given ones. */
void bwi_sum_addends(uint64_t *row, int64_t count, bwi_row_addend *addends, size_t addend_count,
                     size_t width, uint32_t radix);
void bwi_limbs_get(fmpz_t value, const uint64_t *limbs, size_t width, uint32_t radix);
/* For cells of the widest kind. */
void bwi_limbs_reduce(uint64_t *limbs, size_t count, const bwi_limb_format *format);

/* ---- The table ---- */

struct bwi_lattice_table {
    bwi_table_frame frame;
    bwi_table_region region;
    bwi_limb_format format;
    double row_seconds; /* besides its sums */
    bwi_cost cost;
};

/* Of so many rows and words of a layer, on one thread. */
static inline double bwi_layer_seconds(const bwi_lattice_table *table, double rows, double words)
{
    enum { STORE = 12 }; /* sums that take as long as carrying and writing a word */
    const size_t sums = table->frame.step_count + STORE + table->frame.slide_count * (2 + STORE);
    return rows * table->row_seconds + words * (double)sums * BWI_RATE(vector_sum);
}

/* A layer's slabs are cut into so many stretches for each thread. */
enum { BWI_STRETCHES_PER_WORKER = 4 };
/* A slab reads none of an earlier layer that lies further off than this, along the first level. */
int64_t bwi_slab_lag(const bwi_lattice_table *table);

/* Sets the terms, which are 0 at first, each times denominator^(its layer) / start_weight. */
bw_status bwi_table_sweep(fmpz *terms, const bwi_lattice_table *table, bw_context *context);

#endif
