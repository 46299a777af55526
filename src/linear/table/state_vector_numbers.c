/* Between a front's limbs and GMP's. */
#include "base/wide.h"
#include "linear/table/state_vector.h"

_Static_assert(GMP_NUMB_BITS == 64, "limbs are taken to be words");

/* Joins digits of `radix` bits, lowest first, into GMP's limbs. */
typedef struct {
    mp_limb_t *limbs;
    mp_size_t length;
    uint64_t pending;
    uint32_t pending_bits, radix;
} packer;

/* Takes the low digit of `sum`, and gives the rest. */
static inline bwi_u128 pack_digit(packer *p, bwi_u128 sum)
{
    const uint32_t radix = p->radix % 64; /* tells the compiler that the shifts are short */
    const uint64_t digit = (uint64_t)sum & ((UINT64_C(1) << radix) - 1);
    p->pending |= digit << p->pending_bits;
    p->pending_bits += radix;
    if (p->pending_bits >= 64) {
        p->limbs[p->length++] = p->pending;
        p->pending_bits -= 64;
        p->pending = digit >> (radix - p->pending_bits);
    }
    return sum >> radix;
}

/* `weights` is indexed by position, or NULL for ones. Under 2^32 weights of under 2^32 make a
 * column of at most (2^32 - 1)^2 B, with B = 2^64. With the carry, a geometric series of ratio at
 * most 2^-32, the sum is at most (2^32 - 1) 2^32 B < 2^128. */
static inline void weighted_sum(mpz_t value, const bwi_front *front, const uint32_t *positions,
                                size_t count, const uint32_t *weights)
{
    const size_t width = front->layout.width;
    packer p = {.radix = front->layout.radix};
    /* The last carry makes at most three digits more. */
    p.limbs =
        mpz_limbs_write(value, (mp_size_t)((front->plane_count * width + 3) * p.radix / 64 + 1));
    bwi_u128 sum = 0;
    for (size_t plane = 0; plane < front->plane_count; plane++) {
        const uint64_t *words = front->planes[plane].words;
        for (size_t j = 0; j < width; j++) {
            for (size_t i = 0; i < count; i++)
                sum += (bwi_u128)words[positions[i] * width + j] *
                       (weights == NULL ? 1 : weights[positions[i]]);
            sum = pack_digit(&p, sum);
        }
    }
    while (sum != 0)
        sum = pack_digit(&p, sum);
    p.limbs[p.length++] = p.pending;
    mpz_limbs_finish(value, p.length);
}

void bwi_front_get(mpz_t value, const bwi_front *front, uint32_t position)
{
    weighted_sum(value, front, &position, 1, NULL);
}

void bwi_front_term(mpz_t term, const bwi_front *front)
{
    const bwi_stepper *stepper = front->stepper;
    const uint32_t first = stepper->end_first[front->class_index];
    const uint32_t count = stepper->end_first[front->class_index + 1] - first;
    if (count == 0) {
        mpz_set_ui(term, 0);
        return;
    }
    weighted_sum(term, front, stepper->ends + first, count,
                 stepper->system->end + stepper->system->class_first[front->class_index]);
    if (front->layout.modulus != NULL)
        mpz_mod(term, term, front->layout.modulus);
}

static void set_number(bwi_front *front, uint32_t position, const mpz_t value, size_t planes)
{
    const size_t width = front->layout.width;
    const uint32_t radix = front->layout.radix;
    size_t bit = 0;
    for (size_t plane = 0; plane < planes; plane++) {
        for (size_t j = 0; j < width; j++, bit += radix) {
            const mp_size_t limb = (mp_size_t)(bit / 64);
            const bwi_u128 both =
                (bwi_u128)mpz_getlimbn(value, limb + 1) << 64 | mpz_getlimbn(value, limb);
            front->planes[plane].words[position * width + j] =
                (uint64_t)(both >> bit % 64) & ((UINT64_C(1) << radix) - 1);
        }
    }
}

size_t bwi_front_reduce(bwi_front *front)
{
    const size_t plane_bits = front->layout.width * front->layout.radix;
    const size_t planes = (mpz_sizeinbase(front->layout.modulus, 2) + plane_bits - 1) / plane_bits;
    mpz_t value;
    mpz_init(value);
    for (uint32_t position = front->window.low; position < front->window.high; position++) {
        bwi_front_get(value, front, position);
        mpz_mod(value, value, front->layout.modulus);
        set_number(front, position, value, planes);
    }
    mpz_clear(value);
    for (size_t plane = 0; plane < planes; plane++)
        front->planes[plane].filled = front->window;
    return planes;
}
