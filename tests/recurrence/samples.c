#include "tests/recurrence/samples.h"

#include <stdlib.h>

#include <flint/fmpz_mat.h>
#include <flint/fmpz_vec.h>

#include "base/memory.h"

enum { MOST_CLASSES = 4, MOST_SOURCES = 4 };

void random_system(bwi_system *system, uint32_t most_per_class)
{
    const uint32_t period = random_between(0, 1) ? 1 : (uint32_t)random_between(2, MOST_CLASSES);
    uint32_t *first = bwi_new(period + 1, sizeof *first);
    for (uint32_t c = 0; c < period; c++)
        first[c + 1] = first[c] + (uint32_t)random_between(1, most_per_class);
    const uint32_t states = first[period];
    *system = (bwi_system){.states = states,
                           .row_first = bwi_new(states + 1, sizeof(size_t)),
                           .sources = bwi_new(states * MOST_SOURCES, sizeof(uint32_t)),
                           .start = bwi_new(states, sizeof(uint32_t)),
                           .end = bwi_new(states, sizeof(uint32_t)),
                           .period = period,
                           .class_first = first,
                           .order_bound = states};
    const int64_t most_sources = random_between(1, MOST_SOURCES);
    const int64_t only_end_class = random_between(-1, period - 1);
    size_t edges = 0;
    for (uint32_t c = 0; c < period; c++) {
        const uint32_t before = (c + period - 1) % period;
        for (uint32_t i = first[c]; i < first[c + 1]; i++) {
            for (int64_t n = random_between(random_between(0, 5) > 0, most_sources); n > 0; n--)
                system->sources[edges++] =
                    (uint32_t)random_between(first[before], first[before + 1] - 1);
            system->row_first[i + 1] = edges;
            system->start[i] = c == 0 ? (uint32_t)random_between(0, 2) : 0;
            if (only_end_class < 0 || only_end_class == c)
                system->end[i] = (uint32_t)random_between(0, 2);
        }
    }
}

fmpz *stepped_terms(const bwi_system *system, slong count)
{
    const slong states = system->states;
    fmpz *terms = _fmpz_vec_init(count);
    fmpz *now = _fmpz_vec_init(states);
    fmpz *next = _fmpz_vec_init(states);
    for (slong i = 0; i < states; i++)
        fmpz_set_ui(now + i, system->start[i]);
    for (slong n = 0; n < count; n++) {
        for (slong i = 0; i < states; i++) {
            fmpz_addmul_ui(terms + n, now + i, system->end[i]);
            fmpz_zero(next + i);
            for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
                fmpz_add(next + i, next + i, now + system->sources[e]);
        }
        _fmpz_vec_swap(now, next, states);
    }
    _fmpz_vec_clear(now, states);
    _fmpz_vec_clear(next, states);
    return terms;
}

static void read_list(fmpz_poly_t list, const char *text)
{
    char *end = NULL;
    slong length = 0;
    for (; *text != '\0'; text = end)
        fmpz_poly_set_coeff_si(list, length++, strtol(text, &end, 10));
}

void sequence_from_text(bwi_linear_recurrence *sequence, const char *polynomial, const char *terms)
{
    fmpz_poly_t annihilator;
    fmpz_poly_t initial;
    fmpz_poly_init(annihilator);
    fmpz_poly_init(initial);
    read_list(annihilator, polynomial);
    read_list(initial, terms);
    fmpz_poly_set_coeff_ui(initial, annihilator->length, 1);
    bwi_linear_recurrence_init(sequence);
    bwi_recurrence_set(sequence, annihilator, 0, initial->coeffs);
    fmpz_poly_clear(annihilator);
    fmpz_poly_clear(initial);
}

/* Kronecker: it is the length of the shortest recurrence that holds from the start. */
static slong hankel_rank(const fmpz *terms, slong size)
{
    fmpz_mat_t hankel;
    fmpz_mat_init(hankel, size, size);
    for (slong i = 0; i < size; i++)
        for (slong j = 0; j < size; j++)
            fmpz_set(fmpz_mat_entry(hankel, i, j), terms + i + j);
    const slong rank = fmpz_mat_rank(hankel);
    fmpz_mat_clear(hankel);
    return rank;
}

void assert_shortest(const bwi_linear_recurrence *sequence, const fmpz *terms, slong count)
{
    const slong length = sequence->preperiod + bwi_recurrence_order(sequence);
    fmpz *expanded = _fmpz_vec_init(count);
    bwi_recurrence_expand(expanded, sequence, count);
    ck_assert(_fmpz_vec_equal(expanded, terms, count));
    _fmpz_vec_clear(expanded, count);
    ck_assert(fmpz_is_one(sequence->polynomial->coeffs + bwi_recurrence_order(sequence)) &&
              !fmpz_is_zero(sequence->polynomial->coeffs));
    ck_assert_int_eq(hankel_rank(terms, FLINT_MIN(length + 1, count / 2)), length);
}
