#include "paths/state.h"

#include "base/context.h"
#include "base/memory.h"

bw_status bwi_paths_open(void **state, const bw_question *question, bw_context *context)
{
    (void)context;
    bwi_paths *paths = bwi_new(1, sizeof *paths);
    paths->question = question;
    bwi_basis_init(&paths->basis, question);
    *state = paths;
    return BW_OK;
}

void bwi_paths_close(void *state)
{
    bwi_paths *paths = state;
    for (size_t i = 0; i < BWI_KEPT_MODULI; i++)
        bwi_modulus_free(atomic_load(&paths->moduli[i]));
    bwi_free(paths);
}

bwi_modulus *bwi_paths_kept_modulus(bwi_paths *paths, const mpz_t value)
{
    for (size_t i = 0; i < BWI_KEPT_MODULI; i++) {
        bwi_modulus *kept = atomic_load(&paths->moduli[i]);
        if (kept == NULL || mpz_cmp(kept->value, value) == 0)
            return kept;
    }
    return NULL;
}

bwi_modulus *bwi_paths_keep_modulus(bool *owned, bwi_paths *paths, bwi_modulus *modulus)
{
    *owned = false;
    for (size_t i = 0; i < BWI_KEPT_MODULI; i++) {
        bwi_modulus *kept = NULL;
        if (atomic_compare_exchange_strong(&paths->moduli[i], &kept, modulus))
            return modulus;
        if (mpz_cmp(kept->value, modulus->value) == 0) {
            bwi_modulus_free(modulus);
            return kept;
        }
    }
    *owned = true;
    return modulus;
}
