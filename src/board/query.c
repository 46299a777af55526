#include "board/query.h"

#include <math.h>

#include "base/memory.h"
#include "board/question.h"

/* A power of up to about this many bits is written out. */
static const double WRITTEN_OUT_BITS = 0x1p20;

static const int64_t FARTHEST_HORSE = BWI_MAX_COORDINATE + 4;

void bwi_query_init(bw_query *query)
{
    *query = (bw_query){.has_end = false};
    bwi_index_init(&query->length);
}

void bwi_query_clear(bw_query *query)
{
    bwi_index_clear(&query->length);
}

void bwi_query_set(bw_query *query, const bw_query *source)
{
    bwi_index_set(&query->length, &source->length);
    const bwi_term_index length = query->length;
    *query = *source;
    query->length = length;
}

static bool advance_coordinate(int64_t *coordinate, int64_t stride, uint64_t times)
{
    int64_t distance = 0;
    return !__builtin_mul_overflow(stride, times, &distance) &&
           !__builtin_add_overflow(*coordinate, distance, coordinate);
}

bool bwi_query_advance(bw_query *query, const bw_query *stride, uint64_t times)
{
    mpz_addmul_ui(query->length.value, stride->length.value, times);
    return advance_coordinate(&query->end_x, stride->end_x, times) &&
           advance_coordinate(&query->end_y, stride->end_y, times);
}

bw_query *bw_query_new(void)
{
    bw_query *query = bwi_new(1, sizeof *query);
    bwi_query_init(query);
    return query;
}

void bw_query_free(bw_query *query)
{
    if (query != NULL)
        bwi_query_clear(query);
    bwi_free(query);
}

void bw_query_set_length(bw_query *query, const mpz_t k)
{
    mpz_set(query->length.value, k);
    query->length.is_power = false;
}

/* Whether |base|^exponent is past both 2^WRITTEN_OUT_BITS and the addend, with room to spare. */
static bool is_too_large(const mpz_t base, const mpz_t exponent, const mpz_t addend)
{
    if (mpz_cmpabs_ui(base, 1) <= 0)
        return false;
    if (!mpz_fits_ulong_p(exponent))
        return true;
    const double least_bits = (double)(mpz_sizeinbase(base, 2) - 1) * mpz_get_d(exponent);
    return least_bits > fmax(WRITTEN_OUT_BITS, (double)mpz_sizeinbase(addend, 2)) + 2;
}

void bw_query_set_length_power(bw_query *query, const mpz_t base, const mpz_t exponent,
                               const mpz_t addend)
{
    bwi_term_index *k = &query->length;
    const bool is_whole = mpz_sgn(exponent) > 0 || (mpz_sgn(exponent) == 0 && mpz_sgn(base) != 0);
    const bool is_huge = is_whole && is_too_large(base, exponent, addend);
    k->is_power = is_huge && (mpz_sgn(base) > 0 || mpz_even_p(exponent));
    if (k->is_power) {
        mpz_abs(k->base, base);
        mpz_set(k->exponent, exponent);
        mpz_set(k->value, addend);
    } else if (is_huge || !is_whole) {
        mpz_set_si(k->value, -1); /* refused when it is counted */
    } else {
        /* Only 0, 1 and -1 come here with an exponent past a word, and its parity decides. */
        const uint64_t parity = mpz_odd_p(exponent) ? 1 : 2;
        mpz_pow_ui(k->value, base, mpz_fits_ulong_p(exponent) ? mpz_get_ui(exponent) : parity);
        mpz_add(k->value, k->value, addend);
    }
}

void bw_query_set_end(bw_query *query, int64_t x, int64_t y)
{
    query->has_end = true;
    query->end_x = x;
    query->end_y = y;
}

static int64_t within_reach(int64_t coordinate)
{
    if (coordinate > FARTHEST_HORSE)
        return FARTHEST_HORSE;
    return coordinate < -FARTHEST_HORSE ? -FARTHEST_HORSE : coordinate;
}

void bw_query_set_horse(bw_query *query, int64_t x, int64_t y)
{
    query->has_horse = true;
    query->horse_x = within_reach(x);
    query->horse_y = within_reach(y);
}
