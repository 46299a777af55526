/* Weights: fractions of either sign, and what they become in each kind of arithmetic. */
#ifndef BW_ARITH_WEIGHTS_H
#define BW_ARITH_WEIGHTS_H

#include "arith/cells.h"
#include "base/term_index.h"

/* ---- The distinct weights of a graph or a piece. An edge or a move holds only a number. ---- */

enum { BWI_WEIGHT_ONE = 0 };

/* It may be shared, and then must not grow. */
typedef struct {
    fmpq *values;
    size_t count, capacity;
    bool has_negative, has_fraction;
    uint32_t *slots; /* a hash table, of 1 plus a number */
    uint64_t seed;
    _Atomic uint32_t holders;
} bwi_weights;

/* Holds only 1. */
bwi_weights *bwi_weights_new(void);
/* These three accept NULL, which stands for weights that are all 1. A copy keeps the numbers. */
bwi_weights *bwi_weights_copy(const bwi_weights *weights);
bwi_weights *bwi_weights_hold(bwi_weights *weights);
void bwi_weights_release(bwi_weights *weights);
/* The number of a fraction in lowest terms, which is the next if it is new. */
uint32_t bwi_weights_number(bwi_weights *weights, const fmpq_t value);
/* The same for a weight from the public interface: NULL is 1, and *weights is made when needed. */
uint32_t bwi_weights_number_mpq(bwi_weights **weights, mpq_srcptr value);

/* ---- Lists of fractions ---- */

/* Makes `denominator`, which is positive, a multiple of theirs: the least such. */
void bwi_common_denominator(fmpz_t denominator, const fmpq *values, size_t count);
bool bwi_has_negative(const fmpq *values, size_t count);

/* Whether no denominator shares a factor with the modulus. */
bool bwi_are_invertible(const fmpq *values, size_t count, const mpz_t modulus);
/* The same for the modulus of some cells, if they have one. */
bool bwi_cells_can_hold(bwi_cells cells, const fmpq *values, size_t count);
/* BW_INVALID, saying that one does. */
static inline bw_status bwi_fail_to_invert(bw_context *context)
{
    return BWI_FAIL(context, BW_INVALID,
                    "a denominator shares a factor with the modulus, so it has no inverse");
}
/* As balls; as residues, if they are invertible; or as exact integers, which are the fractions
 * times their least common denominator. */
bwi_cell_array bwi_cells_of_fractions(bwi_cells cells, const fmpq *values, size_t count);

/* ---- Scale: a product of a few powers of fractions, which is not written out ----
 * Exact methods count in integers. The true count is such an integer times a scale. */

enum { BWI_MAX_POWERS = 6 };

/* All zeros is 1. From one term of a range to the next, an exponent gains its stride. */
typedef struct {
    size_t count;
    struct {
        fmpq base; /* not 0 */
        fmpz exponent, stride;
    } powers[BWI_MAX_POWERS];
} bwi_scale;

/* Leaves it 1. */
void bwi_scale_clear(bwi_scale *scale);
/* By base^exponent, of either sign. A NULL exponent is 1, and a NULL stride 0. */
void bwi_scale_multiply(bwi_scale *scale, const fmpq_t base, mpz_srcptr exponent,
                        mpz_srcptr stride);
void bwi_scale_divide(bwi_scale *scale, const fmpz_t base, mpz_srcptr exponent, mpz_srcptr stride);
void bwi_scale_negate(bwi_scale *scale);
/* By another. */
void bwi_scale_join(bwi_scale *scale, const bwi_scale *other);
void bwi_scale_advance(bwi_scale *scale);
/* Of its numerator and its denominator together, written out. */
double bwi_scale_bits(const bwi_scale *scale);
/* BW_LIMIT unless it can be written out. */
bw_status bwi_scale_admit(const bwi_scale *scale, bw_context *context);
/* Each of these changes a value into that of the value times the scale. The first is false if the
 * scale has no residue. */
bool bwi_scale_residue(mpz_t residue, const bwi_scale *scale, const mpz_t modulus);
void bwi_scale_ball(arb_t ball, const bwi_scale *scale, slong precision);
void bwi_scale_valuation(mpz_t exponent, const bwi_scale *scale, const mpz_t prime);
/* The same for an integer, which becomes a fraction in lowest terms. The caller admits the scale.
 */
void bwi_scale_integer(mpz_t numerator, mpz_t denominator, const bwi_scale *scale,
                       uint32_t threads);
/* Gives some of the integers, with the scale `own`, which has a residue and advances with them:
 * their residues; or with no modulus themselves, once `own` is joined to the taker's `scale`. */
bw_status bwi_scale_give(bwi_term_fn take, void *data, bwi_scale *scale, const fmpz *integers,
                         bwi_progression range, const bwi_scale *own, mpz_srcptr modulus);

#endif
