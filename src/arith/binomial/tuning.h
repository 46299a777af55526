/* Thresholds, and the seconds that one core takes for each unit of work. */
#ifndef BW_ARITH_BINOMIAL_TUNING_H
#define BW_ARITH_BINOMIAL_TUNING_H

/* Less work than this stays on the calling thread. */
#define BWI_BINOMIAL_THREADED_SECONDS 5e-4

/* GMP: a call on small operands; a product tree, for each bit times log2(bits)^3; a product with
 * its remainder, for each limbs^1.5. */
#define BWI_RESIDUE_CALL_SECONDS 4e-8
#define BWI_TREE_BIT_SECONDS 2e-12
#define BWI_MUL_MOD_LIMB_SECONDS 1e-8

/* A factorial's share of the inversion that ends a quotient, counted in products. */
#define BWI_PRODUCTS_PER_FACTORIAL 2

/* Tables of factorials: one entry with its inverse, and the most that is built only because many
 * queries together have earned it. */
#define BWI_TABLE_ENTRY_SECONDS 6e-9
#define BWI_EARNED_TABLE_BYTES 0x1p29

/* Checkpoints: one extrapolated sample for each bit of the prime, and one factor between two. */
#define BWI_SAMPLE_BIT_SECONDS 2.5e-8
#define BWI_SAMPLE_BYTES 280.0
#define BWI_GAP_FACTOR_SECONDS 2e-9
/* Primes up to 2^43, about 8.8e12, are served in full. */
#define BWI_MAX_CHECKPOINT_FACTORIAL (UINT64_C(1) << 42)

/* Block polynomials take work in proportion to the prime. Each factor has an overhead, counted in
 * products, and so has each coefficient. */
#define BWI_BLOCK_FACTOR_PRODUCTS 4
#define BWI_BLOCK_COEFFICIENT_BYTES 200
#define BWI_MAX_BLOCK_PRIME 10000000

/* Prime factorisations: one integer sieved for primes, or stripped of its small factors. */
#define BWI_SIEVED_INTEGER_SECONDS 1e-9
#define BWI_STRIPPED_INTEGER_SECONDS 3e-8
#define BWI_WINDOW_PIECES 32
/* One word of factors multiplied into a residue, and what each limb of the modulus adds. */
#define BWI_FOLDED_WORD_SECONDS 1.5e-8
#define BWI_FOLDED_LIMB_SECONDS 2e-9
#define BWI_SHORTEST_FOLD 8

/* A binomial with no more factors than this is written out in a closed form. It must pass
 * BWI_MAX_DEFICIT, so that merged quotients keep top >= high. */
#define BWI_MAX_WRITTEN_FACTORS 256
#define BWI_MAX_DEFICIT 128

/* GMP's own binomial is quadratic in k when n is more than BWI_GMP_SIEVE_RATIO times k. */
#define BWI_GMP_BINOMIAL_FACTORS 1000
#define BWI_GMP_SIEVE_RATIO 16

#endif
