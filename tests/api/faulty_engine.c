/* Linked in place of the real choice of engine: the same engines, with the fault that
 * BOARDWALK_FAULT names. The program must then refuse to print. */
#include "api/engine.h"
#include "tests/api/faulty.h"

static const bwi_engine *sound;

/* Which radix a count comes in depends on the processor. This fixes it, so that a test knows which
 * conversion follows. */
static bw_status in_radix(bwi_number *count, void *state, const bw_query *query,
                          bw_context *context)
{
    bwi_number made;
    bwi_number_init(&made);
    const bw_status status = sound->exact(&made, state, query, context);
    if (made.limbs == NULL)
        mpz_set(count->binary, made.binary);
    else
        sound_radix_to_binary(count->binary, made.limbs, made.length);
    if (!has_fault("to-decimal"))
        sound_make_decimal(count);
    if (status == BW_OK && has_fault("carry")) {
        count->limbs[count->length - 2]--;
        count->limbs[count->length - 3] += BWI_LIMB_RADIX;
    }
    bwi_number_clear(&made);
    return status;
}

static bw_status exact(bwi_number *count, void *state, const bw_query *query, bw_context *context)
{
    const bw_status status = sound->exact(count, state, query, context);
    if (count->limbs != NULL)
        count->limbs[count->length / 2] ^= 1;
    else
        mpz_combit(count->binary, mpz_sizeinbase(count->binary, 2) / 2);
    return status;
}

static bw_status residue(mpz_t value, void *state, const bw_query *query, const mpz_t modulus,
                         bw_context *context)
{
    const bw_status status = sound->residue(value, state, query, modulus, context);
    mpz_add_ui(value, value, 1);
    mpz_mod(value, value, modulus);
    return status;
}

static bw_status leading(mpz_t digit_count, mpz_t digits, void *state, const bw_query *query,
                         uint64_t wanted, bw_context *context)
{
    const bw_status status = sound->leading(digit_count, digits, state, query, wanted, context);
    mpz_add_ui(digit_count, digit_count, 1);
    mpz_add_ui(digits, digits, 1);
    return status;
}

static bw_status valuation(mpz_t value, void *state, const bw_query *query, const mpz_t prime,
                           bw_context *context)
{
    const bw_status status = sound->valuation(value, state, query, prime, context);
    mpz_add_ui(value, value, 1);
    return status;
}

typedef struct {
    bwi_term_fn take_term;
    bwi_cell_fn take_cell;
    void *data;
} relay;

static bw_status spoil_cell(void *data, int64_t x, int64_t y, bool blocked, const mpz_t count)
{
    const relay *next = data;
    mpz_t spoilt;
    mpz_init(spoilt);
    mpz_mul_ui(spoilt, count, 2);
    const bw_status status = next->take_cell != NULL
                                 ? next->take_cell(next->data, x, y, blocked, spoilt)
                                 : next->take_term(next->data, spoilt);
    mpz_clear(spoilt);
    return status;
}

static bw_status spoil_term(void *data, const mpz_t count)
{
    return spoil_cell(data, 0, 0, false, count);
}

static bw_status range(bwi_term_fn take, void *data, void *state, const bw_query *first,
                       const bw_query *stride, uint64_t terms, mpz_srcptr modulus,
                       bw_context *context)
{
    if (modulus != NULL)
        return sound->range(take, data, state, first, stride, terms, modulus, context);
    return sound->range(spoil_term, &(relay){take, NULL, data}, state, first, stride, terms, NULL,
                        context);
}

static bw_status table(bwi_cell_fn take, void *data, void *state, const bw_query *query,
                       mpz_srcptr modulus, bw_context *context)
{
    if (modulus != NULL)
        return sound->table(take, data, state, query, modulus, context);
    return sound->table(spoil_cell, &(relay){NULL, take, data}, state, query, NULL, context);
}

const bwi_engine *bwi_engine_for(bw_family family)
{
    static bwi_engine faulty;
    sound = family == BW_WALKS ? &BWI_WALK_ENGINE : &BWI_PATHS_ENGINE;
    faulty = *sound;
    if (has_fault("exact")) {
        faulty.exact = exact;
        faulty.range = range;
        faulty.table = table;
    }
    if (has_fault("to-binary") || has_fault("to-decimal") || has_fault("carry"))
        faulty.exact = in_radix;
    if (has_fault("shortcuts")) {
        faulty.residue = residue;
        faulty.leading = leading;
        faulty.valuation = valuation;
    }
    return &faulty;
}
