#include "recurrence/holonomic/holonomic.h"

void bwi_rational_matrix_init(bwi_rational_matrix *matrix, slong rows, slong columns)
{
    fmpz_poly_mat_init(matrix->numerator, rows, columns);
    fmpz_poly_init(matrix->denominator);
    fmpz_poly_one(matrix->denominator);
}

void bwi_rational_matrix_clear(bwi_rational_matrix *matrix)
{
    fmpz_poly_mat_clear(matrix->numerator);
    fmpz_poly_clear(matrix->denominator);
}

const fmpz_poly_struct *bwi_part_of(const bwi_rational_matrix *matrix, slong i)
{
    const slong columns = bwi_columns_of(matrix);
    return i + 1 < bwi_parts_of(matrix)
               ? fmpz_poly_mat_entry(matrix->numerator, i / columns, i % columns)
               : matrix->denominator;
}

fmpz_poly_struct *bwi_part_to_set(bwi_rational_matrix *matrix, slong i)
{
    const slong columns = bwi_columns_of(matrix);
    return i + 1 < bwi_parts_of(matrix)
               ? fmpz_poly_mat_entry(matrix->numerator, i / columns, i % columns)
               : matrix->denominator;
}

void bwi_rational_matrix_cancel(bwi_rational_matrix *matrix)
{
    BWI_TEMPORARY(fmpz_poly, common);
    for (slong i = bwi_parts_of(matrix) - 1; i >= 0 && !fmpz_poly_is_one(common); i--)
        fmpz_poly_gcd(common, common, bwi_part_of(matrix, i));
    for (slong i = 0; i < bwi_parts_of(matrix); i++)
        fmpz_poly_div(bwi_part_to_set(matrix, i), bwi_part_of(matrix, i), common);
}

bwi_rational_matrix bwi_rational_matrix_from(const bwi_rational_matrix *matrix, uint64_t origin)
{
    bwi_rational_matrix moved;
    bwi_rational_matrix_init(&moved, bwi_rows_of(matrix), bwi_columns_of(matrix));
    BWI_TEMPORARY(fmpz, shift);
    fmpz_set_ui(shift, origin);
    for (slong i = 0; i < bwi_parts_of(matrix); i++)
        fmpz_poly_taylor_shift(bwi_part_to_set(&moved, i), bwi_part_of(matrix, i), shift);
    return moved;
}

/* A root that fits a word is its own residue modulo a larger prime, so nothing need be factored
 * over the integers. A primitive polynomial is not 0 modulo that prime. */
static void bound_roots(uint64_t *least, uint64_t *after, const fmpz_poly_t polynomial,
                        uint64_t from, uint64_t end)
{
    static const ulong LAST_WORD_PRIME = UWORD_MAX - 58;
    BWI_TEMPORARY(fmpz_poly, primitive);
    BWI_TEMPORARY(nmod_poly, image, LAST_WORD_PRIME);
    BWI_TEMPORARY(nmod_poly_factor, roots);
    BWI_TEMPORARY(fmpz, value);
    fmpz_poly_primitive_part(primitive, polynomial);
    fmpz_poly_get_nmod_poly(image, primitive);
    nmod_poly_roots(roots, image, 0);
    *least = BWI_UNLIMITED;
    *after = 0;
    for (slong i = 0; i < roots->num; i++) {
        const ulong root = nmod_neg(nmod_poly_get_coeff_ui(roots->p + i, 0), image->mod);
        fmpz_set_ui(value, root);
        fmpz_poly_evaluate_fmpz(value, primitive, value);
        if (fmpz_is_zero(value) && from <= root && root < end) {
            *least = FLINT_MIN(*least, root);
            *after = FLINT_MAX(*after, root + 1);
        }
    }
}

uint64_t bwi_next_root(const fmpz_poly_t polynomial, uint64_t from)
{
    uint64_t least = 0;
    bound_roots(&least, &(uint64_t){0}, polynomial, from, BWI_UNLIMITED);
    return least;
}

uint64_t bwi_after_roots(const fmpz_poly_t polynomial, uint64_t end)
{
    uint64_t after = 0;
    bound_roots(&(uint64_t){0}, &after, polynomial, 0, end);
    return after;
}

void bwi_chain_clear(bwi_chain *chain)
{
    for (size_t i = 0; i < chain->count; i++)
        bwi_rational_matrix_clear(&chain->legs[i].matrix);
    bwi_free(chain->legs);
    *chain = (bwi_chain){0};
}

size_t bwi_chain_add(bwi_chain *chain, bwi_rational_matrix matrix, uint64_t steps, size_t source)
{
    BWI_APPEND(chain->legs, chain->count, chain->capacity) = (bwi_leg){matrix, steps, source};
    return chain->count - 1;
}

double bwi_chain_steps(const bwi_chain *chain)
{
    double steps = 0;
    for (size_t i = 0; i < chain->count; i++)
        steps += (double)chain->legs[i].steps;
    return steps;
}

size_t *bwi_chain_last_uses(const bwi_chain *chain)
{
    size_t *last = bwi_new(chain->count + 1, sizeof *last);
    for (size_t i = 0; i < chain->count; i++)
        if (chain->legs[i].source != BWI_NO_SOURCE)
            last[chain->legs[i].source] = i;
    return last;
}

void bwi_holonomic_init(bwi_holonomic *sequence, size_t count, slong order)
{
    *sequence = (bwi_holonomic){
        .initial = _fmpq_vec_init((slong)count + 1), .count = count, .length = BWI_UNLIMITED};
    bwi_rational_matrix_init(&sequence->start, order, 1);
    bwi_rational_matrix_init(&sequence->step, order, order);
    bwi_rational_matrix_init(&sequence->reading, 1, order);
}

void bwi_holonomic_clear(bwi_holonomic *sequence)
{
    _fmpq_vec_clear(sequence->initial, (slong)sequence->count + 1);
    bwi_rational_matrix_clear(&sequence->start);
    bwi_rational_matrix_clear(&sequence->step);
    bwi_rational_matrix_clear(&sequence->reading);
}

void bwi_holonomic_term(bwi_chain *chain, const bwi_holonomic *sequence, uint64_t index)
{
    chain->is_integral = sequence->is_integral;
    chain->has_fractions = sequence->has_fractions;
    const double n = (double)index;
    if (sequence->bits_per_term > 0)
        chain->bits = (double)labs(fmpz_poly_mat_max_bits(sequence->start.numerator)) +
                      n * (sequence->bits_per_term + sequence->factorials * log2(n / M_E + 1));
    if (index < sequence->count) {
        bwi_rational_matrix term;
        bwi_rational_matrix_init(&term, 1, 1);
        fmpz_poly_set_fmpz(fmpz_poly_mat_entry(term.numerator, 0, 0),
                           fmpq_numref(sequence->initial + index));
        fmpz_poly_set_fmpz(term.denominator, fmpq_denref(sequence->initial + index));
        (void)bwi_chain_add(chain, term, 1, BWI_NO_SOURCE);
        return;
    }
    const uint64_t t = index - sequence->count;
    size_t leg =
        bwi_chain_add(chain, bwi_rational_matrix_from(&sequence->start, 0), 1, BWI_NO_SOURCE);
    if (t > 0 && !(fmpz_poly_is_one(sequence->step.denominator) &&
                   fmpz_poly_mat_is_one(sequence->step.numerator)))
        leg = bwi_chain_add(chain, bwi_rational_matrix_from(&sequence->step, 0), t, leg);
    (void)bwi_chain_add(chain, bwi_rational_matrix_from(&sequence->reading, t), 1, leg);
}
