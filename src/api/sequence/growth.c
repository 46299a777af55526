/* bw_growth: leading terms, with their constants as text. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "api/sequence/handles.h"
#include "base/context.h"
#include "base/memory.h"
#include "recurrence/growth/asymptotics.h"

enum {
    /* A number below 10^-this is written with an exponent. */
    MOST_LEADING_ZEROS = 6,
    /* Room for a point, and for those zeros or an exponent. */
    SPARE_CHARACTERS = 32
};

typedef struct {
    char *coefficient, *base;
} class_text;

struct bw_growth {
    bwi_asymptotics asymptotics;
    class_text *texts; /* one for each residue */
};

/* Moves the digits from `at` on right by `width`, and fills the gap with `filler`. */
static void insert(char *text, size_t at, size_t width, const char *filler)
{
    memmove(text + at + width, text + at, strlen(text + at) + 1);
    memcpy(text + at, filler, width);
}

static char *decimal_text(const bwi_decimal *decimal)
{
    const size_t size = mpz_sizeinbase(decimal->significand, 10) + SPARE_CHARACTERS;
    char *text = bwi_new(size, 1);
    mpz_get_str(text, 10, decimal->significand);
    const int64_t digits = (int64_t)strlen(text);
    const int64_t whole_digits = digits + decimal->exponent;
    if (whole_digits > digits || whole_digits <= -MOST_LEADING_ZEROS) {
        insert(text, 1, digits > 1, ".");
        const size_t length = strlen(text);
        (void)snprintf(text + length, size - length, "e%" PRId64, whole_digits - 1);
    } else if (whole_digits <= 0) {
        for (int64_t i = whole_digits; i < 0; i++)
            insert(text, 0, 1, "0");
        insert(text, 0, 2, "0.");
    } else if (whole_digits < digits) {
        insert(text, (size_t)whole_digits, 1, ".");
    }
    return text;
}

bw_status bw_growth_new(bw_growth **growth, const bw_recurrence *recurrence, uint64_t digits,
                        bw_context *context)
{
    if (digits == 0)
        return BWI_FAIL(context, BW_INVALID, "--precision must be at least 1");
    bw_growth *made = bwi_new(1, sizeof *made);
    bwi_asymptotics *found = &made->asymptotics;
    const bw_status status =
        bwi_asymptotics_init(found, &recurrence->sequence, recurrence->offset, digits, context);
    if (status != BW_OK) {
        bw_growth_free(made);
        return status;
    }
    made->texts = bwi_new(found->modulus, sizeof *made->texts);
    for (size_t i = 0; i < found->modulus; i++)
        made->texts[i] = (class_text){decimal_text(&found->terms[i].coefficient),
                                      decimal_text(&found->terms[i].base)};
    *growth = made;
    return BW_OK;
}

void bw_growth_free(bw_growth *growth)
{
    if (growth == NULL)
        return;
    for (size_t i = 0; growth->texts != NULL && i < growth->asymptotics.modulus; i++) {
        bwi_free(growth->texts[i].coefficient);
        bwi_free(growth->texts[i].base);
    }
    bwi_free(growth->texts);
    bwi_asymptotics_clear(&growth->asymptotics);
    bwi_free(growth);
}

bw_decimal bw_growth_constant(const bw_growth *growth)
{
    return bw_growth_base(growth, growth->asymptotics.fastest);
}

bw_status bw_growth_minimal_polynomial(bw_integers **polynomial, bw_growth *growth,
                                       bw_context *context)
{
    fmpz_poly_t minimal;
    fmpz_poly_init(minimal);
    const bw_status status =
        bwi_asymptotics_minimal_polynomial(minimal, &growth->asymptotics, context);
    if (status == BW_OK)
        *polynomial = bwi_integers_new(minimal->coeffs, minimal->length);
    fmpz_poly_clear(minimal);
    return status;
}

size_t bw_growth_modulus(const bw_growth *growth)
{
    return growth->asymptotics.modulus;
}

bw_decimal bw_growth_coefficient(const bw_growth *growth, size_t residue)
{
    return (bw_decimal){growth->texts[residue].coefficient,
                        growth->asymptotics.terms[residue].coefficient.is_exact};
}

size_t bw_growth_power(const bw_growth *growth, size_t residue)
{
    return (size_t)growth->asymptotics.terms[residue].power;
}

bw_decimal bw_growth_base(const bw_growth *growth, size_t residue)
{
    return (bw_decimal){growth->texts[residue].base,
                        growth->asymptotics.terms[residue].base.is_exact};
}
