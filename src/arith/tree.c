#include "arith/tree.h"

#include <string.h>

#include "arith/transform/butterfly.h"
#include "arith/transform/convolve.h"
#include "base/memory.h"

/* For each word of a decimal tree's leaves. */
#define LEAF_SECONDS (200 * BWI_RATE(operation))
/* The peak of GMP's tree, in sizes of the result. */
#define BINARY_TREE_SPACE 8.0

static void multiply_words(mpz_t product, const uint64_t *factors, size_t count)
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
    multiply_words(product, factors, count / 2);
    multiply_words(upper, factors + count / 2, count - count / 2);
    mpz_mul(product, product, upper);
    mpz_clear(upper);
}

typedef struct {
    const uint64_t *factors;
    size_t count, piece_count;
    size_t gap; /* between the pieces that are multiplied next */
    mpz_t *pieces;
} gmp_tree;

static void multiply_piece(void *data, size_t i, uint32_t worker)
{
    (void)worker;
    const gmp_tree *tree = data;
    const size_t first = tree->count * i / tree->piece_count;
    const size_t end = tree->count * (i + 1) / tree->piece_count;
    multiply_words(tree->pieces[i], tree->factors + first, end - first);
}

static void join_pieces(void *data, size_t i, uint32_t worker)
{
    (void)worker;
    const gmp_tree *tree = data;
    mpz_t *pair = tree->pieces + 2 * i * tree->gap;
    mpz_mul(pair[0], pair[0], pair[tree->gap]);
    mpz_realloc2(pair[tree->gap], 0);
}

void bwi_binary_tree(mpz_t product, const uint64_t *factors, size_t count, bwi_job *job)
{
    gmp_tree tree = {factors, count, (size_t)1 << bwi_depth_of(count / BWI_SUBTREE_WORDS * 4), 1,
                     NULL};
    tree.pieces = bwi_new(tree.piece_count, sizeof *tree.pieces);
    for (size_t i = 0; i < tree.piece_count; i++)
        mpz_init(tree.pieces[i]);
    bwi_job_run(job, job->threads, tree.piece_count, multiply_piece, &tree);
    for (; tree.gap < tree.piece_count; tree.gap *= 2)
        bwi_job_run(job, job->threads, tree.piece_count / tree.gap / 2, join_pieces, &tree);
    mpz_swap(product, tree.pieces[0]);
    for (size_t i = 0; i < tree.piece_count; i++)
        mpz_clear(tree.pieces[i]);
    bwi_free(tree.pieces);
}

#if BWI_HAVE_AVX2

/* Both decimal trees halve a list of words again and again. The product multiplies the halves'
 * values. The conversion takes the low half plus the high half times a power of 2, and has one such
 * power for each level. Small subtrees go to a thread each; above them every product takes all the
 * threads. */

enum { MAX_LEVELS = 64 };

typedef struct {
    bwi_job alone;
    bwi_transform transform;
    bwi_buffer memory;
} workspace;

/* Node i of level l has the words from i leaf 2^l on. */
typedef struct {
    const uint64_t *words;
    size_t count, leaf;
    int levels;
    bool converting;
    bwi_balanced powers[MAX_LEVELS]; /* 2 to the bits in a node of each level */
    int subtree_level;
    bwi_balanced *subtrees;
    workspace *workspaces;
} tree;

/* The product has new digits, with room for a sum to carry into. */
static bwi_balanced multiply(bwi_balanced a, bwi_balanced b, size_t room, workspace *on)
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
        multiply_words(value, whole->words + first, count);
    const bwi_balanced number = bwi_balanced_from_short(value);
    mpz_clear(value);
    return number;
}

/* Takes the subtrees, once they have been made. */
static bwi_balanced node_value(const tree *whole, int level, size_t index, workspace *on, bool made)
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
        node_value(whole, whole->subtree_level, index, &whole->workspaces[worker], false);
}

static void make_powers(tree *whole, workspace *on)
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

static void workspace_clear(workspace *on)
{
    bwi_transform_clear(&on->transform);
    bwi_buffer_clear(&on->memory);
}

static void make_subtrees(tree *whole, bwi_job *job)
{
    const uint32_t workers = bwi_useful_workers(job->threads, (double)whole->count * LEAF_SECONDS);
    int level = whole->levels;
    while (level > 0 && (whole->leaf << level > BWI_SUBTREE_WORDS ||
                         (workers > 1 && whole->count < (4 * workers * whole->leaf) << level)))
        level--;
    const size_t count = (whole->count - 1) / (whole->leaf << level) + 1;
    whole->subtree_level = level;
    whole->subtrees = bwi_new(count, sizeof *whole->subtrees);
    whole->workspaces = bwi_new(workers, sizeof *whole->workspaces);
    for (workspace *on = whole->workspaces; on < whole->workspaces + workers; on++) {
        on->alone.threads = 1;
        on->transform = (bwi_transform){.job = &on->alone, .radix = BWI_DECIMAL_RADIX};
    }
    bwi_job_run(job, workers, count, make_subtree, whole);
    for (uint32_t i = 0; i < workers; i++)
        workspace_clear(&whole->workspaces[i]);
    bwi_free(whole->workspaces);
}

bwi_limbs bwi_decimal_tree(const uint64_t *words, size_t count, bool converting, bwi_job *job)
{
    tree whole = {.words = words, .count = count, .converting = converting};
    whole.levels = bwi_depth_of((count - 1) / BWI_LEAF_WORDS + 1);
    whole.leaf = ((count - 1) >> whole.levels) + 1;
    workspace shared = {.transform = {.job = job, .radix = BWI_DECIMAL_RADIX}};
    /* At its full size from the start, so that its pages are faulted in once. */
    bwi_buffer_reserve(&shared.memory, bwi_dot_size(count + count / 12, 1) * sizeof(double));
    if (converting)
        make_powers(&whole, &shared);
    make_subtrees(&whole, job);
    job->fraction = 0.5;
    const bwi_balanced value = node_value(&whole, whole.levels, 0, &shared, true);
    workspace_clear(&shared);
    for (int i = 0; i < MAX_LEVELS; i++)
        bwi_free(whole.powers[i].digits);
    bwi_free(whole.subtrees);
    const bwi_limbs decimal = bwi_balanced_to_decimal(value);
    bwi_free(value.digits);
    return decimal;
}

#endif

bool bwi_decimal_tree_wins(double words)
{
    return words >= BWI_DECIMAL_WORDS && bwi_transform_usable();
}

/* Every level costs about as much as a product of the middle length, for each limb. */
static bwi_cost decimal_tree_cost(double bits, uint32_t threads)
{
    const double limbs = bits / BWI_LIMB_BITS;
    const double middle = sqrt(limbs * BWI_LEAF_WORDS);
    const double level =
        limbs / middle * bwi_transform_seconds((bwi_transform_work){middle, 2, 1, 1});
    const double seconds = log2(limbs / BWI_LEAF_WORDS) * level + limbs * LEAF_SECONDS;
    const uint32_t workers = bwi_useful_workers(threads, bits / 64 * LEAF_SECONDS);
    const double bytes = bwi_transform_bytes(limbs, 10, workers) +
                         workers * bwi_transform_bytes(fmin(limbs, BWI_SUBTREE_WORDS), 8, 1);
    return (bwi_cost){seconds / bwi_speedup(workers) + bytes * BWI_RATE(fresh_byte), bytes};
}

bwi_cost bwi_tree_cost(double bits, uint32_t threads)
{
    if (bwi_decimal_tree_wins(bits / 64))
        return decimal_tree_cost(bits, threads);
    bwi_cost cost = {0, BINARY_TREE_SPACE * bits / 8};
    for (uint64_t nodes = 1; nodes != 0 && bits >= 128 * (double)nodes; nodes *= 2) {
        const double half = bits / (double)nodes / 2;
        const double level = (double)nodes * bwi_gmp_seconds(half, half);
        cost.seconds += level / fmin((double)nodes, bwi_useful_workers(threads, level));
    }
    return cost;
}
