#include "linear/table/word_terms.h"

#include <math.h>

#include "base/context.h"
#include "base/memory.h"
#include "linear/table/state_vector.h"
#include "linear/table/table.h"

struct bwi_word_terms {
    mpz_t modulus, term;
    uint64_t given;
    bool is_zero; /* the system has no states, and the rest is not in use */
    bwi_stepper stepper;
    bwi_front front;
};

bwi_word_terms *bwi_word_terms_new(const bwi_system *system, uint64_t modulus)
{
    bwi_word_terms *source = bwi_new(1, sizeof *source);
    mpz_init_set_ui(source->modulus, modulus);
    mpz_init(source->term);
    source->is_zero = system->states == 0;
    if (!source->is_zero) {
        bwi_stepper_init(&source->stepper, system);
        const bwi_layout layout =
            bwi_layout_choose(system, &source->stepper.profile, 64, source->modulus);
        bwi_front_init(&source->front, &source->stepper, &layout, 0, system->start);
    }
    return source;
}

void bwi_word_terms_free(bwi_word_terms *source)
{
    if (source == NULL)
        return;
    if (!source->is_zero) {
        bwi_front_clear(&source->front);
        bwi_stepper_clear(&source->stepper);
    }
    mpz_clears(source->modulus, source->term, NULL);
    bwi_free(source);
}

bw_status bwi_word_terms_next(uint64_t *terms, bwi_word_terms *source, size_t count,
                              bw_context *context)
{
    source->front.horizon = (double)source->given + (double)count;
    for (size_t i = 0; i < count; i++, source->given++) {
        if (!source->is_zero) {
            BWI_TRY(bwi_fronts_advance(&source->front, &source->given, 1, context));
            bwi_front_term(source->term, &source->front);
        }
        terms[i] = mpz_get_ui(source->term);
    }
    return BW_OK;
}

bwi_cost bwi_word_terms_cost(const bwi_system *system, uint64_t modulus, double count)
{
    const mp_limb_t limb = modulus;
    mpz_t view;
    const bwi_progression indexes = {0, 1, (uint64_t)fmin(count, 0x1p63)};
    return bwi_table_stream_cost(system, indexes, mpz_roinit_n(view, &limb, 1), 1);
}
