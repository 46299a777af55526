/* A sparse linear system, the form in which every method sees a walk: a(k) = end . A^k start. The
 * transfer matrix A is stored in compressed sparse rows (CSR). */
#ifndef BW_LINEAR_SYSTEM_H
#define BW_LINEAR_SYSTEM_H

#include "arith/weights.h"
#include "base/term_index.h"

typedef struct {
    uint32_t states; /* 0 gives the zero sequence */

    /* One step: next[i] is the sum of now[sources[e]] for row_first[i] <= e < row_first[i + 1].
     * A source may repeat. Without weights, a step needs only additions. */
    size_t *row_first;
    uint32_t *sources;

    uint32_t *start; /* a multiplicity for each state */
    uint32_t *end;

    /* Both NULL, or now[sources[e]] is multiplied by the weight whose number is edge_weights[e],
     * which is not 0. Terms can then cancel, so an edge no longer shows that a count is not 0. */
    bwi_weights *weights;
    uint32_t *edge_weights;
    /* NULL, or in a system with weights that is not changed any more, what stands for `start`. That
     * is then 0 just where these are. */
    fmpq *start_values;
    /* NULL, or where estimates keep what they have measured of the weighted matrix. */
    struct bwi_weight_sizes *_Atomic *measured;

    /* Class c holds the states from class_first[c] up to class_first[c + 1]. The start lies in
     * class 0, and a step leads from class c to class (c + 1) % period, so only one class is ever
     * live. The period is at least 1; the ends may lie in several classes. */
    uint32_t period;
    uint32_t *class_first;

    /* At least the degree of A's minimal polynomial, and at most `states`. */
    uint32_t order_bound;
} bwi_system;

#define BWI_NO_STATE UINT32_MAX

/* Of period 1, with no moves yet, and all weights 0. */
bwi_system bwi_system_new(uint32_t states, size_t edges);
/* The same, with classes whose bounds are still to be set. */
bwi_system bwi_system_with_period(uint32_t states, size_t edges, uint32_t period);
void bwi_system_clear(bwi_system *system);

/* ---- Facts ---- */

/* The entries of all rows together. */
static inline size_t bwi_system_edges(const bwi_system *system)
{
    return system->states == 0 ? 0 : system->row_first[system->states];
}

static inline uint32_t bwi_class_size(const bwi_system *system, uint32_t class_index)
{
    return system->class_first[class_index + 1] - system->class_first[class_index];
}

static inline uint32_t bwi_class_after(const bwi_system *system, uint32_t class_index)
{
    return class_index + 1 == system->period ? 0 : class_index + 1;
}

static inline uint32_t bwi_class_before(const bwi_system *system, uint32_t class_index)
{
    return (class_index == 0 ? system->period : class_index) - 1;
}

uint32_t bwi_system_largest_class(const bwi_system *system);

/* If not, a(k) is 0 wherever k % period is `class_index`. */
bool bwi_class_has_ends(const bwi_system *system, uint32_t class_index);

double bwi_system_bytes(const bwi_system *system);

/* The most edges in a row. Without weights, a step multiplies the largest entry of a vector by at
 * most this. */
size_t bwi_system_longest_row(const bwi_system *system);

/* At least log2(1 + R), for the largest sum R of absolute values in a row of D A (see Weights). No
 * eigenvalue of D A is larger than R. */
double bwi_system_row_bits(const bwi_system *system);

/* Whether they are the same state for state. Equal systems have equal hashes. */
bool bwi_system_equal(const bwi_system *a, const bwi_system *b);
uint64_t bwi_system_hash(const bwi_system *system);

/* For each state, the fewest steps until it adds to an end, or BWI_NO_STATE. The caller frees. */
uint32_t *bwi_system_distances(const bwi_system *system);

/* The most steps that any path of the graph has, or BWI_NO_STATE if it has a cycle. */
uint32_t bwi_system_longest_path(const bwi_system *system);

/* The least common multiple h of the periods of the strongly connected components, less any that
 * would take it past 32 bits. Every component of A^h is primitive, so if no weight is negative, by
 * Perron and Frobenius its positive eigenvalue is larger in modulus than all its others. */
uint64_t bwi_system_cycle(const bwi_system *system);

/* Sets factors[0] to factors[steps]: t steps multiply the largest entry of a vector by at most
 * factors[t], the largest entry of A^t times a vector of ones, or 1. It ignores weights. */
void bwi_system_growth(double *factors, const bwi_system *system, int steps);

/* Estimates the bits in the largest entry of A^k start, to within some per cent for large k. It is
 * no bound. k may be INFINITY. */
double bwi_system_bits(const bwi_system *system, double k);

/* If no entry grows faster than a polynomial, a bound on those bits for every k < 2^k_bits.
 * Otherwise INFINITY. */
double bwi_system_slow_bits(const bwi_system *system, double k_bits);

/* ---- Weights ----
 * Residues and balls are those of the true a(k), and a modulus must be invertible. Exact methods
 * multiply the weights by their common denominator D, and the start by its own, C. So they give the
 * integer C D^k a(k), and estimates of bits are of that. */

/* Sets C and D. */
void bwi_system_denominators(fmpz_t first, fmpz_t step, const bwi_system *system);
/* At least log2 C or log2 D, and equal but for rounding unless they are long. It is quick even
 * then. */
double bwi_denominator_bits(const fmpq *values, size_t count);
/* At least the bits of any weight times D. */
double bwi_system_weight_bits(const bwi_system *system);
bool bwi_system_is_invertible(const bwi_system *system, const mpz_t modulus);
/* The start, as bwi_cells_of_fractions gives it. */
bwi_cell_array bwi_system_start_cells(const bwi_system *system, bwi_cells cells);
/* Unless they are NULL, holds the weights, and gives so many edges the weight 1. */
void bwi_system_hold_weights(bwi_system *system, bwi_weights *weights, size_t edges);
void bwi_system_drop_weights(bwi_system *system);
/* The last change to a system: multiplies a(k) by a fraction that is not 0. */
void bwi_system_weigh_start(bwi_system *system, const fmpq_t factor);

/* ---- Changes ---- */

/* The transpose, which has the same a(k) for every k in the class of this one. Its class c is
 * the system's class (k - c) % period, with the states in the same order. It leaves out
 * `start_values`. */
bwi_system bwi_system_reverse(const bwi_system *system, uint64_t k);

/* For a period of 1. The moves reversed, and the start and end exchanged: the same sequence. */
static inline bwi_system bwi_system_transpose(const bwi_system *system)
{
    return bwi_system_reverse(system, 0);
}

/* State i becomes image[i], or is dropped if that is BWI_NO_STATE. A new state has the row and the
 * start of the first that becomes it, and the sum of all their ends. The period is 1. */
bwi_system bwi_system_project(const bwi_system *system, const uint32_t *image, uint32_t states);

/* Makes a(k) the old a(k - 1) if `delayed`, and the sum of those up to it if `summed`. It adds one
 * state to each class, and keeps the period. */
void bwi_system_add_tail(bwi_system *system, bool delayed, bool summed);

/* Sets `repeated`, which is empty, to a system without weights whose a(k) is C D^k times this
 * one's. False if that needs negative or long integers, or many times the edges. */
bool bwi_system_repeat_edges(bwi_system *repeated, const bwi_system *system);

/* Replaces a system of period 1 by the one that is cheapest to step, in either direction. Each
 * state must lie on a path from a start to an end. Fails only if cancelled. */
bw_status bwi_system_shrink(bwi_system *system, bool merges, bw_context *context);

/* Replaces `system` by the shrunk transpose of `reverse`, in which state i has become image[i] and
 * keeps its values. Its states need lead to no end. */
bw_status bwi_system_shrink_forward(bwi_system *system, uint32_t *image, const bwi_system *reverse,
                                    bool merges, bw_context *context);

/* ---- Piecewise systems ----
 * A linear system whose transfer matrix changes now and then: its value is end . B^j ... A^i start,
 * for stretches of i steps by A, ..., j steps by B. */

typedef struct {
    bwi_u128 steps;
    size_t matrix;
} bwi_stretch;

/* It owns its arrays. All zeros is the number 0. */
typedef struct {
    uint32_t states;
    uint32_t *start, *end;
    bwi_system *matrices; /* of period 1, on those states; with one set of weights, or none */
    size_t matrix_count;
    bwi_stretch *stretches; /* the first is applied to the start */
    size_t stretch_count;
} bwi_piecewise;

void bwi_piecewise_clear(bwi_piecewise *piecewise);

/* Of the stretches by one matrix. */
typedef struct {
    double count, steps, longest;
    size_t last; /* its place among all stretches */
} bwi_matrix_use;

/* One for each matrix. The caller frees. */
bwi_matrix_use *bwi_piecewise_uses(const bwi_piecewise *piecewise);

/* Estimates the bits in the largest number on the way, as if no state were ever 0. */
double bwi_piecewise_bits(const bwi_piecewise *piecewise);

/* ---- The plain table ----
 * The plain table of mpz_t, in two rolling layers. It shares no shortcut with any other method, and
 * does not use the system's classes. */

bw_status bwi_reference_term(mpz_t term, const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                             bw_context *context);
/* Terms in order. Unless `start` is NULL, it stands in place of the system's. */
bw_status bwi_reference_terms(bwi_term_fn take, void *data, const bwi_system *system,
                              const fmpz *start, bwi_progression indexes, mpz_srcptr modulus,
                              bw_context *context);
bwi_cost bwi_reference_cost(const bwi_system *system, uint64_t k, mpz_srcptr modulus);

#endif
