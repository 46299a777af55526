/* Both trees halve a list of words again and again. The product multiplies the halves' values. The
 * conversion takes the low half plus the high half times a power of 2, and has one such power for
 * each level. Small subtrees go to a thread each; above them every product takes all the threads.
 */
#include "arith/transform/tree.h"

#include <string.h>

#include "arith/cost.h"
#include "arith/thresholds.h"
#include "arith/transform/convolve.h"
#include "arith/transform/truncated.h"
#include "base/machine.h"
#include "base/memory.h"

#if BWI_HAVE_AVX2

enum { MAX_LEVELS = 64 };

typedef struct {
    bwi_job alone;
    bwi_transform transform;
    bwi_buffer memory;
} bench;

/* Node i of level l has the words from i leaf 2^l on. */
typedef struct {
    const uint64_t *words;
    size_t count, leaf;
    int levels;
    bool converting;
    bwi_balanced powers[MAX_LEVELS]; /* 2 to the bits in a node of each level */
    int subtree_level;
    bwi_balanced *subtrees;
    bench *benches;
} tree;

/* The product has new digits, with room for a sum to carry into. */
static bwi_balanced multiply(bwi_balanced a, bwi_balanced b, size_t room, bench *on)
{
    const bwi_balanced product = bwi_balanced_mul(&on->transform, a, b, &on->memory);
    const size_t length = (product.length > room ? product.length : room) + 1;
    int32_t *digits = bwi_resize(NULL, length, sizeof *digits);
    memcpy(digits, product.digits, product.length * sizeof *digits);
    memset(digits + product.length, 0, (length - product.length) * sizeof *digits);
    return (bwi_balanced){digits, length};
}

static bwi_balanced leaf_value(const tree *whole, size_t first)
{
    const size_t count = whole->count - first < whole->leaf ? whole->count - first : whole->leaf;
    mpz_t value;
    mpz_init(value);
    if (whole->converting)
        mpz_import(value, count, -1, sizeof *whole->words, 0, 0, whole->words + first);
    else
        bwi_multiply_words(value, whole->words + first, count);
    const bwi_balanced number = bwi_balanced_from_short(value);
    mpz_clear(value);
    return number;
}

/* Takes the subtrees, once they have been made. */
static bwi_balanced node_value(const tree *whole, int level, size_t index, bench *on, bool made)
{
    if (made && level == whole->subtree_level)
        return whole->subtrees[index];
    if (level == 0)
        return leaf_value(whole, index * whole->leaf);
    const bwi_balanced low = node_value(whole, level - 1, 2 * index, on, made);
    if (((2 * index + 1) * whole->leaf) << (level - 1) >= whole->count)
        return low;
    const bwi_balanced high = node_value(whole, level - 1, 2 * index + 1, on, made);
    const bwi_balanced value =
        multiply(high, whole->converting ? whole->powers[level - 1] : low, low.length, on);
    if (whole->converting)
        bwi_balanced_add_at(value, 0, low.digits, low.length, BWI_DECIMAL_RADIX);
    bwi_free(low.digits);
    bwi_free(high.digits);
    return bwi_balanced_of(value.digits, value.length);
}

static void make_subtree(void *data, size_t index, uint32_t worker)
{
    const tree *whole = data;
    whole->subtrees[index] =
        node_value(whole, whole->subtree_level, index, &whole->benches[worker], false);
}

static void make_powers(tree *whole, bench *on)
{
    mpz_t first;
    mpz_init(first);
    mpz_setbit(first, 64 * whole->leaf);
    whole->powers[0] = bwi_balanced_from_short(first);
    mpz_clear(first);
    for (int i = 1; i < whole->levels; i++) {
        const bwi_balanced square = multiply(whole->powers[i - 1], whole->powers[i - 1], 0, on);
        whole->powers[i] = bwi_balanced_of(square.digits, square.length);
    }
}

static void bench_clear(bench *on)
{
    bwi_transform_clear(&on->transform);
    bwi_buffer_clear(&on->memory);
}

static void make_subtrees(tree *whole, bwi_job *crew)
{
    const uint32_t workers = bwi_useful_threads(crew->threads, 32 * (double)whole->count);
    int level = whole->levels;
    while (level > 0 && (whole->leaf << level > BWI_SUBTREE_WORDS ||
                         (workers > 1 && whole->count < (4 * workers * whole->leaf) << level)))
        level--;
    const size_t count = (whole->count - 1) / (whole->leaf << level) + 1;
    whole->subtree_level = level;
    whole->subtrees = bwi_new(count, sizeof *whole->subtrees);
    whole->benches = bwi_new(workers, sizeof *whole->benches);
    for (bench *on = whole->benches; on < whole->benches + workers; on++) {
        on->alone.threads = 1;
        on->transform = (bwi_transform){.crew = &on->alone, .radix = BWI_DECIMAL_RADIX};
    }
    bwi_job_run(crew, workers, count, make_subtree, whole);
    for (uint32_t i = 0; i < workers; i++)
        bench_clear(&whole->benches[i]);
    bwi_free(whole->benches);
}

static void build(bwi_number *number, const uint64_t *words, size_t count, bool converting,
                  bwi_job *crew)
{
    tree whole = {.words = words, .count = count, .converting = converting};
    whole.levels = bwi_depth_of((count - 1) / BWI_LEAF_WORDS + 1);
    whole.leaf = ((count - 1) >> whole.levels) + 1;
    bench shared = {.transform = {.crew = crew, .radix = BWI_DECIMAL_RADIX}};
    /* At its full size from the start, so that its pages are faulted in once. */
    bwi_buffer_reserve(&shared.memory, bwi_dot_size(count + count / 12, 1) * sizeof(double));
    if (converting)
        make_powers(&whole, &shared);
    make_subtrees(&whole, crew);
    crew->fraction = 0.5;
    const bwi_balanced value = node_value(&whole, whole.levels, 0, &shared, true);
    bench_clear(&shared);
    for (int i = 0; i < MAX_LEVELS; i++)
        bwi_free(whole.powers[i].digits);
    bwi_free(whole.subtrees);
    (void)bwi_balanced_get_magnitude(number, value);
    bwi_free(value.digits);
}

void bwi_tree_product(bwi_number *product, const uint64_t *factors, size_t count, bwi_job *crew)
{
    build(product, factors, count, false, crew);
}

void bwi_tree_convert(bwi_number *number, const mpz_t value, bwi_job *crew)
{
    build(number, (const uint64_t *)mpz_limbs_read(value), mpz_size(value), true, crew);
}

#endif

void bwi_multiply_words(mpz_t product, const uint64_t *factors, size_t count)
{
    if (count <= BWI_PLAIN_PRODUCT_WORDS) {
        mpz_realloc2(product, 64 * (count + 1));
        mpz_set_ui(product, 1);
        for (size_t i = 0; i < count; i++)
            mpz_mul_ui(product, product, factors[i]);
        return;
    }
    mpz_t upper;
    mpz_init(upper);
    bwi_multiply_words(product, factors, count / 2);
    bwi_multiply_words(upper, factors + count / 2, count - count / 2);
    mpz_mul(product, product, upper);
    mpz_clear(upper);
}
