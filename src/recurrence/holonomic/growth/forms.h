/* How a sequence with polynomial coefficients grows, on each residue class. */
#ifndef BW_RECURRENCE_HOLONOMIC_GROWTH_FORMS_H
#define BW_RECURRENCE_HOLONOMIC_GROWTH_FORMS_H

#include "recurrence/growth/growth.h"
#include "recurrence/holonomic/fit/scalar.h"

/* a(n) ~ C n!^s r^n n^e log(n)^l. All the numbers are 0 on a class that ends. */
enum { BWI_FORM_C, BWI_FORM_R, BWI_FORM_E, BWI_FORM_S, BWI_FORM_NUMBERS };

typedef struct {
    char *texts[BWI_FORM_NUMBERS];
    slong logs;
    bool is_base_exact, is_proved, is_coefficient_proved;
    double factorials;
    arb_t base;
    fmpz_poly_t minimal; /* of the base */
} bwi_growth_form;

/* It starts as all zeros. */
typedef struct {
    bwi_growth_form *forms;         /* for n = 0, 1, ... modulo the cycle */
    size_t cycle, modulus, fastest; /* as in bwi_asymptotics */
} bwi_forms;

/* The first term is numbered `offset`. BW_LIMIT if a class has no such form, or none is found. */
bw_status bwi_forms_find(bwi_forms *growth, const bwi_scalar *recurrence, int64_t offset,
                         uint64_t digits, bw_context *context);
void bwi_forms_clear(bwi_forms *growth);

#endif
