/* How the terms of a recurrence grow, and their leading digits, by ball arithmetic. */
#ifndef BW_RECURRENCE_GROWTH_GROWTH_H
#define BW_RECURRENCE_GROWTH_GROWTH_H

#include "arith/certify.h"
#include "recurrence/exact/term.h"

#if __FLINT_RELEASE >= 30000
#include <flint/acb.h>
#include <flint/acb_poly.h>
#else
#include <acb_poly.h>
#endif

BWI_ALLOW_TEMPORARY(acb)
BWI_ALLOW_TEMPORARY(acb_poly)

/* ---- Graeffe's root squaring, and the halving of an index that it allows ---- */

/* The series U(x) / V(x), with V(0) = 1. U has `order` coefficients and V one more. */
typedef struct {
    slong order, precision;
    bool has_numerator; /* false where only the roots matter */
    arb_ptr denominator, numerator;
    arb_ptr old_denominator, old_numerator, mirrored; /* during a step; the last is V(-x) */
    bool odd;                                         /* likewise */
    /* The roots are held divided by 2^scale, and so the term of index n by 2^(weight + n scale). */
    fmpz scale, weight;
} bwi_graeffe;

/* V and U are the reversals of a monic polynomial and of its pole numerator, which may be NULL. */
void bwi_graeffe_init(bwi_graeffe *series, const fmpz_poly_t polynomial,
                      const fmpz_poly_struct *pole_numerator, slong precision);
void bwi_graeffe_clear(bwi_graeffe *series);

/* Multiplies U and V by V(-x), which squares the roots, and keeps the terms of even or odd index.
 * `fraction` is for the progress report. */
bw_status bwi_graeffe_step(bwi_graeffe *series, bool odd, double fraction, bw_context *context);

/* For `steps` steps on V alone; U adds twice as much. */
bwi_cost bwi_graeffe_cost(double order, double precision, double steps, uint32_t threads);

/* The bits that the steps usually lose to cancellation. */
slong bwi_graeffe_loss(slong order);

/* ---- The root that outgrows all others, certified, and its share of the terms ---- */

/* It starts as all zeros. */
typedef struct {
    fmpz_poly_t simple; /* each root of the polynomial, once */
    arb_t root;         /* positive */
    arb_t others;       /* below `root`, and above the modulus of every other root */
    slong multiplicity;
    slong guard; /* bits that outlast the cancellation in evaluating at the root */
} bwi_dominant;

void bwi_dominant_clear(bwi_dominant *dominant);

/* For a monic polynomial of positive degree, not 0 at 0. *found is false unless one root is
 * positive and, to the power 2^`most_steps`, well above all others. It admits its own cost. */
bw_status bwi_dominant_find(bwi_dominant *dominant, bool *found, const fmpz_poly_t polynomial,
                            slong most_steps, bw_context *context);
bwi_cost bwi_dominant_find_cost(slong order, slong precision, uint32_t threads);

/* Narrows a root that was found to `accuracy` bits. The caller admits the cost. */
bw_status bwi_dominant_refine(bwi_dominant *dominant, slong accuracy, bw_context *context);
bwi_cost bwi_dominant_refine_cost(slong order, double accuracy);
/* The same, and gives its positive `stride`-th root. */
bw_status bwi_dominant_base(arb_t base, bwi_dominant *dominant, uint64_t stride, slong accuracy,
                            bw_context *context);

/* The factor that has a root in the ball, or -1 while that is too wide to rule the others out. */
slong bwi_vanishing_factor(const fmpz_poly_factor_t factors, const arb_t root, slong precision);

/* ---- Largest roots that may be complex, of such a polynomial. Each admits its own cost ---- */

/* It starts as all zeros, and is given its factors: square-free, and prime to each other. */
typedef struct {
    fmpz_poly_factor_t factors;
    slong count;
    acb_ptr values; /* factor by factor */
    arb_ptr moduli;
    slong *factor_of;
    arb_t largest; /* modulus */
} bwi_root_list;

void bwi_root_list_clear(bwi_root_list *roots);

static inline slong bwi_root_multiplicity(const bwi_root_list *roots, slong index)
{
    return roots->factors->exp[roots->factor_of[index]];
}

/* Sets the rest of the list, or narrows it. Arb's search in one factor cannot be cancelled. */
bw_status bwi_locate_roots(bwi_root_list *roots, double accuracy, bw_context *context);
bwi_cost bwi_all_roots_cost(const fmpz_poly_t polynomial, double accuracy);

/* The largest modulus, to about `accuracy` bits. It is exact if it is a whole number, and otherwise
 * irrational. */
bw_status bwi_largest_modulus(arb_t modulus, const fmpz_poly_t polynomial, double accuracy,
                              bw_context *context);
/* A monic polynomial of which that is a root. */
bw_status bwi_modulus_annihilator(fmpz_poly_t annihilator, const fmpz_poly_t polynomial,
                                  bw_context *context);
/* For one with no negative root. If a real root is the largest, and repeated more often than any as
 * large, leaves only the power of its irreducible factor. Otherwise a complex pair leads, and it
 * leaves 1. */
bw_status bwi_keep_leading_real_root(fmpz_poly_t polynomial, bw_context *context);

/* ---- A far term as a certified sign and logarithm ---- */

/* With a sign of 0, which means not known, the logarithm is only an upper bound. */
typedef struct {
    int sign;
    arb_ptr logarithm; /* natural, of |a(n)|; the ball is the caller's */
    bool is_by_root;   /* a dominant one, and not by halving n or summing all poles */
} bwi_estimate;

/* Aims at `accuracy` bits of a(n), for a positive order, no pre-period, and terms of either sign.
 * The work is bounded, so the result may be wider, as it must be if the term is 0; a trial gives up
 * after the first precision. It admits its own cost. */
bw_status bwi_estimate_term(bwi_estimate *estimate, const bwi_linear_recurrence *sequence,
                            const fmpz_t n, slong accuracy, bool is_trial, bw_context *context);
bwi_cost bwi_estimate_cost(slong order, double index_bits, double accuracy, uint32_t threads);
/* The same for the term of a class, whose logarithm is that of the fraction. */
bw_status bwi_estimate_class(bwi_estimate *estimate, const bwi_term_class *term, slong accuracy,
                             bool is_trial, bw_context *context);

/* These two hold for every term from the index n on, and need the same of a sequence. The ball is
 * round 0, and infinite unless the terms are shown to decay. The sign is 0 unless a positive
 * dominant root shows it. */
bw_status bwi_enclose_onward(arb_t ball, const bwi_rational_recurrence *sequence, const fmpz_t n,
                             bw_context *context);
bw_status bwi_sign_onward(int *sign, const bwi_linear_recurrence *sequence, const fmpz_t n,
                          bw_context *context);

/* Term n of a class lies within rest * decay^n of `share`, times base^n. It starts as all zeros,
 * which is the law of a class of zeros. */
typedef struct {
    arb_t share, base;
    mag_t rest, decay;
} bwi_term_law;

void bwi_term_law_clear(bwi_term_law *law);
/* For no pre-period, and n below 2^64. The rest is infinite unless one simple root dominates. It
 * admits its own cost. */
bw_status bwi_term_law_find(bwi_term_law *law, const bwi_rational_recurrence *sequence,
                            slong accuracy, bw_context *context);

/* ---- The number of digits of a term, its first digits, or its rounding, without the term ---- */

/* One try for bwi_certify_digits, at any k >= 0. The terms are whole, unless it is rounding. A
 * ball, a round share that is split off, or a cheap exact term may make the digits certain. It
 * admits its own cost. */
bw_status bwi_recurrence_digits(bwi_digits *digits, const bwi_rational_recurrence *sequence,
                                const bwi_term_index *k, slong precision, bw_context *context);

/* For a polynomial of degree about `order`. */
bwi_cost bwi_recurrence_digits_cost(slong order, const bwi_term_index *k, slong precision,
                                    bool is_rounding, uint32_t threads);

/* Two steps of that try, which split the share of one whole root off a class of positive order, and
 * so spoil it. The first is for rounding. The second is for leading digits, which stay uncertain
 * unless a root that is a power of ten decides them. */
bw_status bwi_round_places(bwi_digits *digits, bwi_term_class *term, slong precision,
                           bw_context *context);
bw_status bwi_round_digits(bwi_digits *digits, bwi_term_class *term, bw_context *context);

/* ---- Certified digits of numbers made from a dominant root, which may well be round ---- */

/* significand * 10^exponent. The significand is 0, or has exactly the digits asked for. */
typedef struct {
    mpz_t significand;
    int64_t exponent;
    bool is_exact;
    char *text; /* for the classes below the modulus */
} bwi_decimal;

/* The caller frees it. */
char *bwi_decimal_text(const bwi_decimal *decimal);
/* The same for a ball, cut to so many digits, or to fewer if it is wide; NULL if it has none. If it
 * holds a round number it gives that one, and *is_settled, which may be NULL, is false. */
char *bwi_ball_text(const arb_t ball, uint64_t digits, bool *is_settled);

/* The number above(s) (r / step)^power / below(s), for a dominant root s = r^stride. Not 0. */
typedef struct {
    bwi_dominant *dominant;
    uint64_t stride;
    const fmpz *step;
    const fmpz_poly_struct *above, *below;
    int64_t power;
} bwi_root_ratio;

/* Each cuts a number to so many significant digits, and admits its own cost. The second takes the
 * largest modulus of a root, over the step. */
bw_status bwi_cut_ratio(bwi_decimal *decimal, bwi_root_ratio ratio, uint64_t digits,
                        bw_context *context);
bw_status bwi_cut_modulus(bwi_decimal *decimal, const fmpz_poly_t polynomial, const fmpz_t step,
                          uint64_t digits, bw_context *context);

/* ---- The leading term of a sequence, on each residue class ---- */

/* a(n) ~ coefficient * n^power * base^n. Both numbers are 0 on a class that ends. */
typedef struct {
    bwi_decimal coefficient, base;
    slong power;
    bwi_dominant dominant; /* (base step)^cycle */
} bwi_leading_term;

typedef struct {
    fmpz_poly_t polynomial;
    fmpz_t first, step;
    bool has_signs;
    int64_t offset;
    bwi_leading_term *terms; /* for n = 0, 1, ... modulo the cycle */
    uint64_t digits;
    size_t cycle;
    size_t studied; /* classes, for reporting progress */
    /* The least divisor of the cycle with which the digits repeat. It is 0 if complex roots leave
     * some class without a leading term; then only the fastest base is set. */
    size_t modulus;
    size_t fastest; /* a class whose base is the growth constant */
} bwi_asymptotics;

/* The first term is numbered `offset`. Clear the result whether or not this fails. */
bw_status bwi_asymptotics_init(bwi_asymptotics *growth, const bwi_rational_recurrence *sequence,
                               int64_t offset, uint64_t digits, bw_context *context);
void bwi_asymptotics_clear(bwi_asymptotics *growth);

/* Of the largest base: primitive, with a positive leading coefficient. */
bw_status bwi_asymptotics_minimal_polynomial(fmpz_poly_t minimal, bwi_asymptotics *growth,
                                             bw_context *context);

#endif
