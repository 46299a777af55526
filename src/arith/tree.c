/* Each tree halves a list of words again and again. A product multiplies the halves' values. A
 * conversion takes the low half plus the high half times a power of the old radix, and has one such
 * power for each level. */
#include "arith/number.h"
#include "arith/transform/transform.h"
#include "base/algebra.h"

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
    BWI_TEMPORARY(mpz, upper);
    multiply_words(product, factors, count / 2);
    multiply_words(upper, factors + count / 2, count - count / 2);
    mpz_mul(product, product, upper);
}

static void join_limbs(mpz_t value, const uint64_t *limbs, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        mpz_mul_ui(value, value, BWI_LIMB_RADIX);
        mpz_add_ui(value, value, limbs[i]);
    }
}

/* ---- In binary: level by level ---- */

typedef struct {
    const uint64_t *words;
    size_t count, leaf;
    bool converting;
    mpz_t *pieces;
    size_t gap;       /* between the pieces that are joined next */
    mpz_srcptr power; /* the decimal radix, to the limbs in one of those */
    uint32_t threads; /* for each join */
} binary_tree;

static void make_piece(void *data, size_t i, uint32_t worker)
{
    (void)worker;
    const binary_tree *tree = data;
    const size_t first = FLINT_MIN(i * tree->leaf, tree->count);
    const size_t count = FLINT_MIN(tree->leaf, tree->count - first);
    (tree->converting ? join_limbs : multiply_words)(tree->pieces[i], tree->words + first, count);
}

static void join_pieces(void *data, size_t i, uint32_t worker)
{
    (void)worker;
    const binary_tree *tree = data;
    mpz_ptr low = tree->pieces[2 * i * tree->gap];
    BWI_TEMPORARY(mpz, high);
    mpz_swap(high, tree->pieces[(2 * i + 1) * tree->gap]);
    if (tree->converting) {
        bwi_mul(high, high, tree->power, tree->threads);
        mpz_add(low, low, high);
    } else {
        mpz_mul(low, low, high);
    }
}

void bwi_binary_tree(mpz_t value, const uint64_t *words, size_t count, bool converting,
                     bwi_job *job)
{
    const size_t most = converting ? BWI_PLAIN_PRODUCT_WORDS : BWI_SUBTREE_WORDS / 4;
    const int levels = bwi_depth_of((count + most - 1) / most);
    const size_t piece_count = (size_t)1 << levels;
    BWI_FREED mpz_t *pieces = bwi_new(piece_count, sizeof *pieces);
    for (size_t i = 0; i < piece_count; i++)
        mpz_init(pieces[i]);
    BWI_TEMPORARY(mpz, power);
    const size_t leaf = (count + piece_count - 1) >> levels;
    binary_tree tree = {words, count, leaf, converting, pieces, 1, power, 1};
    bwi_job_run(job, job->threads, piece_count, make_piece, &tree);
    for (int level = 0; level < levels; level++, tree.gap *= 2) {
        if (converting && level == 0)
            mpz_ui_pow_ui(power, BWI_LIMB_RADIX, leaf);
        else if (converting)
            bwi_job_mul(power, power, power, job);
        const size_t joins = piece_count >> (level + 1);
        tree.threads = job->threads > joins ? job->threads >> (levels - level - 1) : 1;
        bwi_job_run(job, job->threads, joins, join_pieces, &tree);
    }
    mpz_swap(value, pieces[0]);
    for (size_t i = 0; i < piece_count; i++)
        mpz_clear(pieces[i]);
}

/* ---- In decimal: small subtrees go to a thread each, and above them a product takes all ---- */

#if BWI_HAVE_VECTORS

enum { MAX_LEVELS = 64 };
static const bwi_balanced ZERO = {NULL, 0};

/* Node i of level l has the words from i leaf 2^l on. */
typedef struct {
    const uint64_t *words;
    size_t count, leaf;
    int levels;
    bool converting;
    bwi_balanced powers[MAX_LEVELS]; /* 2 to the bits in a node of each level */
    int subtree_level;
    bwi_balanced *subtrees;
    bwi_transform *transforms; /* one for each worker */
} decimal_tree;

/* a b + c, in new digits. */
static bwi_balanced multiply_add(bwi_balanced a, bwi_balanced b, bwi_balanced c, bwi_transform *on)
{
    const bwi_balanced product = bwi_balanced_mul(on, a, b);
    const size_t length = FLINT_MAX(product.length, c.length) + 1;
    int32_t *digits = bwi_resize(NULL, length, sizeof *digits);
    memcpy(digits, product.digits, product.length * sizeof *digits);
    memset(digits + product.length, 0, (length - product.length) * sizeof *digits);
    bwi_balanced_add_at((bwi_balanced){digits, length}, 0, c.digits, c.length, BWI_DECIMAL_RADIX);
    return bwi_balanced_of(digits, length);
}

static bwi_balanced leaf_value(const decimal_tree *whole, size_t first)
{
    const size_t count = FLINT_MIN(whole->count - first, whole->leaf);
    BWI_TEMPORARY(mpz, value);
    if (whole->converting)
        mpz_import(value, count, -1, sizeof *whole->words, 0, 0, whole->words + first);
    else
        multiply_words(value, whole->words + first, count);
    return bwi_balanced_from_short(value);
}

/* Takes the subtrees, once they have been made. */
static bwi_balanced node_value(const decimal_tree *whole, int level, size_t index,
                               bwi_transform *on, bool made)
{
    if (made && level == whole->subtree_level)
        return whole->subtrees[index];
    if (level == 0)
        return leaf_value(whole, index * whole->leaf);
    const bwi_balanced low = node_value(whole, level - 1, 2 * index, on, made);
    if (((2 * index + 1) * whole->leaf) << (level - 1) >= whole->count)
        return low;
    const bwi_balanced high = node_value(whole, level - 1, 2 * index + 1, on, made);
    const bwi_balanced value = whole->converting
                                   ? multiply_add(high, whole->powers[level - 1], low, on)
                                   : multiply_add(high, low, ZERO, on);
    bwi_free(low.digits);
    bwi_free(high.digits);
    return value;
}

static void make_subtree(void *data, size_t index, uint32_t worker)
{
    const decimal_tree *whole = data;
    whole->subtrees[index] =
        node_value(whole, whole->subtree_level, index, &whole->transforms[worker], false);
}

static void make_powers(decimal_tree *whole, bwi_transform *on)
{
    BWI_TEMPORARY(mpz, first);
    mpz_setbit(first, 64 * whole->leaf);
    whole->powers[0] = bwi_balanced_from_short(first);
    for (int i = 1; i < whole->levels; i++)
        whole->powers[i] = multiply_add(whole->powers[i - 1], whole->powers[i - 1], ZERO, on);
}

static void make_subtrees(decimal_tree *whole, bwi_job *job)
{
    const uint32_t workers = bwi_useful_workers(job->threads, (double)whole->count * LEAF_SECONDS);
    int level = whole->levels;
    while (level > 0 && (whole->leaf << level > BWI_SUBTREE_WORDS ||
                         (workers > 1 && whole->count < (4 * workers * whole->leaf) << level)))
        level--;
    const size_t count = (whole->count - 1) / (whole->leaf << level) + 1;
    whole->subtree_level = level;
    whole->subtrees = bwi_new(count, sizeof *whole->subtrees);
    whole->transforms = bwi_new(workers, sizeof *whole->transforms);
    bwi_job alone = {.threads = 1}; /* with no context, it is only read */
    for (uint32_t i = 0; i < workers; i++)
        whole->transforms[i] = (bwi_transform){.job = &alone, .radix = BWI_DECIMAL_RADIX};
    bwi_job_run(job, workers, count, make_subtree, whole);
    for (uint32_t i = 0; i < workers; i++)
        bwi_transform_clear(&whole->transforms[i]);
    bwi_free(whole->transforms);
}

bwi_limbs bwi_decimal_tree(const uint64_t *words, size_t count, bool converting, bwi_job *job)
{
    decimal_tree whole = {.words = words, .count = count, .converting = converting};
    whole.levels = bwi_depth_of((count - 1) / BWI_LEAF_WORDS + 1);
    whole.leaf = ((count - 1) >> whole.levels) + 1;
    bwi_transform shared = {.job = job, .radix = BWI_DECIMAL_RADIX};
    /* At its full size from the start, so that its pages are faulted in once. */
    bwi_buffer_reserve(&shared.product, bwi_dot_size(count + count / 12, 1) * sizeof(double));
    if (converting)
        make_powers(&whole, &shared);
    make_subtrees(&whole, job);
    job->fraction = 0.5;
    const bwi_balanced value = node_value(&whole, whole.levels, 0, &shared, true);
    bwi_transform_clear(&shared);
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

/* ---- To decimal, by GMP where the tree does not win ---- */

/* A value below 10^(18 length), and the zeroed limbs that it goes to. */
typedef struct {
    mpz_srcptr value;
    uint64_t *limbs;
    size_t length;
    uint32_t threads;
} piece;

static void convert_by_text(const piece *whole)
{
    BWI_FREED char *text = bwi_new(mpz_sizeinbase(whole->value, 10) + 2, 1);
    size_t end = strlen(mpz_get_str(text, 10, whole->value));
    for (uint64_t *limb = whole->limbs; end > 0; limb++) {
        const size_t start = end > BWI_LIMB_DIGITS ? end - BWI_LIMB_DIGITS : 0;
        for (size_t i = start; i < end; i++)
            *limb = 10 * *limb + (uint64_t)(text[i] - '0');
        end = start;
    }
}

static void convert_piece(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    const piece *whole = (const piece *)data + index;
    if (whole->threads == 1 || whole->length < BWI_SPLIT_CONVERSION_LIMBS) {
        convert_by_text(whole);
        return;
    }
    const size_t half = whole->length / 2;
    BWI_TEMPORARY(mpz, low);
    BWI_TEMPORARY(mpz, high);
    mpz_ui_pow_ui(low, BWI_LIMB_RADIX, half);
    mpz_tdiv_qr(high, low, whole->value, low);
    piece halves[] = {{low, whole->limbs, half, whole->threads / 2},
                      {high, whole->limbs + half, whole->length - half, (whole->threads + 1) / 2}};
    bwi_parallel_for(2, 2, convert_piece, halves);
}

bwi_limbs bwi_radix_to_decimal(const mpz_t value, bwi_job *job)
{
    if (BWI_HAVE_VECTORS && bwi_decimal_tree_wins((double)mpz_size(value)))
        return bwi_decimal_tree((const uint64_t *)mpz_limbs_read(value), mpz_size(value), true,
                                job);
    const size_t length = mpz_sizeinbase(value, 10) / BWI_LIMB_DIGITS + 1;
    piece whole = {value, bwi_new(length, sizeof(uint64_t)), length, job->threads};
    bwi_job_run(job, 1, 1, convert_piece, &whole);
    return (bwi_limbs){whole.limbs, length};
}
