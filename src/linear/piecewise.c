#include "linear/piecewise.h"

#include "base/memory.h"

void bwi_piecewise_clear(bwi_piecewise *piecewise)
{
    for (size_t m = 0; m < piecewise->matrix_count; m++)
        bwi_system_clear(&piecewise->matrices[m]);
    bwi_free(piecewise->matrices);
    bwi_free(piecewise->stretches);
    bwi_free(piecewise->start);
    bwi_free(piecewise->end);
    *piecewise = (bwi_piecewise){0};
}

bwi_matrix_use *bwi_piecewise_uses(const bwi_piecewise *piecewise)
{
    bwi_matrix_use *uses = bwi_new(piecewise->matrix_count, sizeof *uses);
    for (size_t s = 0; s < piecewise->stretch_count; s++) {
        const double steps = (double)piecewise->stretches[s].steps;
        bwi_matrix_use *use = &uses[piecewise->stretches[s].matrix];
        *use = (bwi_matrix_use){use->count + 1, use->steps + steps, fmax(use->longest, steps), s};
    }
    return uses;
}

double bwi_piecewise_bits(const bwi_piecewise *piecewise)
{
    BWI_FREED bwi_matrix_use *uses = bwi_piecewise_uses(piecewise);
    double bits = 1;
    for (size_t m = 0; m < piecewise->matrix_count; m++)
        if (uses[m].count > 0)
            bits += uses[m].count *
                    bwi_system_bits(&piecewise->matrices[m], uses[m].steps / uses[m].count);
    return bits;
}
