/* The growth of a sequence, from a recurrence of either kind. */
#include "api/study.h"
#include "recurrence/holonomic/growth/forms.h"

struct bw_growth {
    bw_recurrence_facts facts;
    bwi_asymptotics asymptotics; /* of the constant kind */
    bwi_forms polynomial;
};

/* NULL for the constant kind. */
static const bwi_growth_form *form_of(const bw_growth *growth, size_t residue)
{
    return growth->facts.kind == BW_CONSTANT ? NULL : growth->polynomial.forms + residue;
}

bw_status bw_growth_new(bw_growth **growth, const bw_recurrence *recurrence, uint64_t digits,
                        bw_context *context)
{
    if (digits == 0)
        return BWI_FAIL(context, BW_INVALID, "--precision must be at least 1");
    bw_growth *made = bwi_new(1, sizeof *made);
    made->facts = recurrence->facts;
    const bw_status status = made->facts.kind == BW_CONSTANT
                                 ? bwi_asymptotics_init(&made->asymptotics, &recurrence->sequence,
                                                        recurrence->offset, digits, context)
                                 : bwi_forms_find(&made->polynomial, &recurrence->scalar,
                                                  recurrence->offset, digits, context);
    if (status == BW_OK)
        *growth = made;
    else
        bw_growth_free(made);
    return status;
}

void bw_growth_free(bw_growth *growth)
{
    if (growth == NULL)
        return;
    if (growth->facts.kind == BW_CONSTANT)
        bwi_asymptotics_clear(&growth->asymptotics);
    bwi_forms_clear(&growth->polynomial);
    bwi_free(growth);
}

size_t bw_growth_fastest(const bw_growth *growth)
{
    return growth->facts.kind == BW_CONSTANT ? growth->asymptotics.fastest
                                             : growth->polynomial.fastest;
}

bw_decimal bw_growth_constant(const bw_growth *growth)
{
    return bw_growth_base(growth, bw_growth_fastest(growth));
}

bw_status bw_growth_minimal_polynomial(bw_integers **polynomial, bw_growth *growth,
                                       bw_context *context)
{
    const bwi_growth_form *form = form_of(growth, bw_growth_fastest(growth));
    BWI_TEMPORARY(fmpz_poly, minimal);
    if (form == NULL)
        BWI_TRY(bwi_asymptotics_minimal_polynomial(minimal, &growth->asymptotics, context));
    *polynomial = bwi_integers_of(form == NULL ? minimal : form->minimal);
    return BW_OK;
}

size_t bw_growth_modulus(const bw_growth *growth)
{
    return growth->facts.kind == BW_CONSTANT ? growth->asymptotics.modulus
                                             : growth->polynomial.modulus;
}

bw_decimal bw_growth_coefficient(const bw_growth *growth, size_t residue)
{
    const bwi_growth_form *form = form_of(growth, residue);
    if (form != NULL)
        return (bw_decimal){form->texts[BWI_FORM_C], arb_is_zero(form->base)};
    const bwi_decimal *coefficient = &growth->asymptotics.terms[residue].coefficient;
    return (bw_decimal){coefficient->text, coefficient->is_exact};
}

size_t bw_growth_power(const bw_growth *growth, size_t residue)
{
    return growth->facts.kind == BW_CONSTANT ? (size_t)growth->asymptotics.terms[residue].power : 0;
}

bw_decimal bw_growth_base(const bw_growth *growth, size_t residue)
{
    const bwi_growth_form *form = form_of(growth, residue);
    if (form != NULL)
        return (bw_decimal){form->texts[BWI_FORM_R], form->is_base_exact};
    const bwi_decimal *base = &growth->asymptotics.terms[residue].base;
    return (bw_decimal){base->text, base->is_exact};
}

bw_growth_facts bw_growth_describe(const bw_growth *growth, size_t residue)
{
    const bwi_growth_form *form = form_of(growth, residue);
    const bool is_proved = growth->facts.is_proved;
    if (form == NULL)
        return (bw_growth_facts){NULL, "0", 0, is_proved, is_proved};
    return (bw_growth_facts){form->texts[BWI_FORM_E], form->texts[BWI_FORM_S], (size_t)form->logs,
                             is_proved && form->is_proved,
                             is_proved && form->is_coefficient_proved};
}
