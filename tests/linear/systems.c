#include "tests/linear/systems.h"

#include <flint/fmpz_mat.h>
#include <flint/fmpz_vec.h>

#include "base/context.h"
#include "tests/support/support.h"

typedef struct {
    bwi_system system;
    size_t edges, capacity;
} builder;

static builder begin(const uint32_t *class_sizes, uint32_t period)
{
    builder b = {.system = {.period = period}};
    b.system.class_first = bwi_new(period + 1, sizeof(uint32_t));
    for (uint32_t c = 0; c < period; c++)
        b.system.class_first[c + 1] = b.system.class_first[c] + class_sizes[c];
    b.system.order_bound = b.system.states = b.system.class_first[period];
    b.system.row_first = bwi_new((size_t)b.system.states + 1, sizeof(size_t));
    b.system.sources = bwi_reserve(NULL, &b.capacity, 1, sizeof(uint32_t));
    b.system.start = bwi_new(b.system.states, sizeof(uint32_t));
    b.system.end = bwi_new(b.system.states, sizeof(uint32_t));
    return b;
}

static void add_source(builder *b, int64_t source)
{
    b->system.sources =
        bwi_reserve(b->system.sources, &b->capacity, b->edges + 1, sizeof(uint32_t));
    b->system.sources[b->edges++] = (uint32_t)source;
}

static void random_weights(uint32_t *weights, uint32_t count)
{
    static const uint32_t CHOICES[] = {1, 1, 2, 1000, UINT32_MAX};
    const int64_t tries =
        random_between(0, 2) > 0 ? random_between(1, 2) : random_between(0, 3 * count);
    for (int64_t i = 0; i < tries && count > 0; i++)
        weights[random_between(0, count - 1)] = CHOICES[random_between(0, BWI_LENGTH(CHOICES) - 1)];
}

static bwi_system with_random_weights(bwi_system system)
{
    random_weights(system.start, system.class_first[1]);
    for (uint32_t c = 0; c < system.period; c++)
        random_weights(system.end + system.class_first[c],
                       system.class_first[c + 1] - system.class_first[c]);
    return system;
}

enum { MOST_OFFSETS = 70 };

/* Rows keep their offsets from the diagonal for a while, which makes runs. */
static void add_random_rows(builder *b, uint32_t to, uint32_t from)
{
    const uint32_t *first = b->system.class_first;
    const int64_t sources = first[from + 1] - first[from];
    const int64_t reach = random_between(0, 1) ? 2 : sources;
    const int64_t least = random_between(0, 5) == 0 ? 0 : -reach;
    const int64_t most_offsets = random_between(0, 9) == 0 ? MOST_OFFSETS : 6;
    const int64_t run = random_between(0, 1) ? 0 : 30;
    int64_t offsets[MOST_OFFSETS];
    int64_t count = 0;
    for (int64_t position = 0; position < first[to + 1] - first[to]; position++) {
        if (position == 0 || random_between(0, run) == 0) {
            count = random_between(0, 19) == 0 ? 0 : random_between(1, most_offsets);
            for (int64_t i = 0; i < count; i++)
                offsets[i] = random_between(least, reach);
        }
        for (int64_t i = 0; i < count; i++)
            if (position + offsets[i] >= 0 && position + offsets[i] < sources)
                add_source(b, first[from] + position + offsets[i]);
        b->system.row_first[first[to] + position + 1] = b->edges;
    }
}

bwi_system random_system(uint32_t largest_class)
{
    uint32_t sizes[4] = {0};
    const uint32_t period = random_between(0, 1) ? 1 : 2 + (uint32_t)(random_word() % 3);
    const int64_t size = random_between(1, largest_class);
    for (uint32_t c = 0; c < period; c++)
        sizes[c] = random_between(0, 39) == 0 ? 0 : (uint32_t)random_between(size - size / 4, size);
    builder b = begin(sizes, period);
    for (uint32_t c = 0; c < period; c++)
        add_random_rows(&b, c, (c + period - 1) % period);
    return with_random_weights(b.system);
}

bwi_system random_symmetric_system(uint32_t largest_class)
{
    const uint32_t sizes[2] = {(uint32_t)random_between(1, largest_class),
                               (uint32_t)random_between(1, largest_class)};
    builder b = begin(sizes, random_between(0, 1) ? 1 : 2);
    const uint64_t salt = random_word() | 1;
    for (uint32_t i = 0; i < b.system.states; i++) {
        for (uint32_t j = 0; j < b.system.states; j++) {
            const bool allowed = b.system.period == 1 || (i < sizes[0]) != (j < sizes[0]);
            if (allowed && (salt * (i * j + i + j + 1)) >> 62 == 0)
                add_source(&b, j);
        }
        b.system.row_first[i + 1] = b.edges;
    }
    return with_random_weights(b.system);
}

bwi_system sparse_system(uint32_t states)
{
    builder b = begin(&states, 1);
    for (uint32_t i = 0; i < states; i++) {
        for (int64_t count = random_between(0, 3); count > 0; count--)
            add_source(&b, random_between(0, random_between(0, 3) == 0 ? states - 1 : i));
        b.system.row_first[i + 1] = b.edges;
        b.system.start[i] = 1;
    }
    return b.system;
}

bwi_system full_system(uint32_t states, uint32_t row_sum)
{
    builder b = begin(&states, 1);
    for (uint32_t i = 0; i < states; i++) {
        for (uint32_t j = 0; j < row_sum; j++)
            add_source(&b, (i + j) % states);
        b.system.row_first[i + 1] = b.edges;
        b.system.start[i] = b.system.end[i] = UINT32_MAX;
    }
    return b.system;
}

bwi_system summing_system(uint32_t states)
{
    const uint32_t with_sum = states + 1;
    builder b = begin(&with_sum, 1);
    for (uint32_t i = 0; i < states; i++) {
        add_source(&b, i);
        add_source(&b, (i + 1) % states);
        b.system.row_first[i + 1] = b.edges;
        b.system.start[i] = UINT32_MAX;
    }
    for (uint32_t i = 0; i < with_sum; i++)
        add_source(&b, i);
    b.system.row_first[with_sum] = b.edges;
    b.system.end[states] = 1;
    return b.system;
}

bwi_system band_system(uint32_t states, const int *offsets, size_t offset_count, uint32_t end)
{
    builder b = begin(&states, 1);
    for (int64_t i = 0; i < states; i++) {
        for (size_t j = 0; j < offset_count; j++)
            if (i + offsets[j] >= 0 && i + offsets[j] < states)
                add_source(&b, i + offsets[j]);
        b.system.row_first[i + 1] = b.edges;
    }
    b.system.start[0] = b.system.end[end] = 1;
    return b.system;
}

mpz_srcptr random_modulus(mpz_t modulus)
{
    static const uint64_t BITS[] = {1, 2, 20, 30, 32, 32, 33, 58, 62, 63, 64, 64, 65, 128, 700};
    if (random_between(0, 2) == 0)
        return NULL;
    const uint64_t bits = BITS[random_between(0, BWI_LENGTH(BITS) - 1)];
    mpz_set_ui(modulus, 0);
    mpz_setbit(modulus, bits);
    if (random_between(0, 1))
        mpz_sub_ui(modulus, modulus, (uint64_t)random_between(0, 1));
    else
        random_mpz(modulus, bits);
    if (mpz_sgn(modulus) == 0)
        mpz_set_ui(modulus, 1);
    return modulus;
}

static void reduce(fmpz_mat_t matrix, mpz_srcptr modulus)
{
    if (modulus == NULL)
        return;
    fmpz_t m;
    fmpz_init(m);
    fmpz_set_mpz(m, modulus);
    fmpz_mat_scalar_mod_fmpz(matrix, matrix, m);
    fmpz_clear(m);
}

void dense_power(fmpz *vector, mpz_t term, const bwi_system *system, const mpz_t k,
                 mpz_srcptr modulus)
{
    const slong n = system->states;
    fmpz_mat_t square, column, ends, dot;
    fmpz_mat_init(square, n, n);
    fmpz_mat_init(column, n, 1);
    fmpz_mat_init(ends, 1, n);
    fmpz_mat_init(dot, 1, 1);
    for (slong i = 0; i < n; i++) {
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++) {
            fmpz *entry = fmpz_mat_entry(square, i, system->sources[e]);
            fmpz_add_ui(entry, entry, 1);
        }
        fmpz_set_ui(fmpz_mat_entry(column, i, 0), system->start[i]);
        fmpz_set_ui(fmpz_mat_entry(ends, 0, i), system->end[i]);
    }
    for (size_t bit = 0; bit < mpz_sizeinbase(k, 2); bit++) {
        if (bit > 0)
            fmpz_mat_mul(square, square, square);
        if (mpz_tstbit(k, bit))
            fmpz_mat_mul(column, square, column);
        reduce(square, modulus);
        reduce(column, modulus);
    }
    for (slong i = 0; i < n; i++)
        fmpz_set(vector + i, fmpz_mat_entry(column, i, 0));
    fmpz_mat_mul(dot, ends, column);
    reduce(dot, modulus);
    fmpz_get_mpz(term, fmpz_mat_entry(dot, 0, 0));
    fmpz_mat_clear(square);
    fmpz_mat_clear(column);
    fmpz_mat_clear(ends);
    fmpz_mat_clear(dot);
}

void stepped_vector(fmpz *vector, const bwi_system *system, uint64_t k, mpz_srcptr modulus)
{
    const slong n = system->states;
    fmpz *next = _fmpz_vec_init(n + 1);
    for (slong i = 0; i < n; i++)
        fmpz_set_ui(vector + i, system->start[i]);
    for (uint64_t t = 0; t < k; t++) {
        _fmpz_vec_zero(next, n);
        for (slong i = 0; i < n; i++)
            for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
                fmpz_add(next + i, next + i, vector + system->sources[e]);
        _fmpz_vec_swap(vector, next, n);
    }
    if (modulus != NULL) {
        fmpz_set_mpz(next + n, modulus);
        _fmpz_vec_scalar_mod_fmpz(vector, vector, n, next + n);
    }
    _fmpz_vec_clear(next, n + 1);
}

bw_status stream_terms(bwi_term_fn take, void *data, const bwi_system *system,
                       bwi_progression indexes, mpz_srcptr modulus)
{
    bwi_table_plan plan = bwi_stream_plan_of(system, indexes, modulus, test_context->threads);
    plan.cost = bwi_stream_cost(&plan, FLINT_MIN(indexes.count, 2), test_context->threads);
    BWI_TRY(bwi_admit(test_context, plan.cost, "the table"));
    return bwi_table_stream(take, data, &plan, test_context);
}
