/* Each vector operation against plain C, bit for bit. */
#include "base/memory.h"
#include "base/vector.h"
#include "tests/support/support.h"

#if BWI_HAVE_VECTORS

typedef union {
    _Alignas(64) double f64[BWI_LANES];
    uint64_t u64[BWI_LANES];
    uint32_t u32[2 * BWI_LANES];
    int32_t i32[2 * BWI_LANES];
} lanes;

/* Lane i of the vector, as the member `view`, must be the plain expression. */
#define CHECK(view, vector, plain)                                                                 \
    do {                                                                                           \
        lanes got, wanted;                                                                         \
        bwi_vstore_integers(&got, vector);                                                         \
        for (size_t i = 0; i < BWI_LENGTH(wanted.view); i++)                                       \
            wanted.view[i] = (plain);                                                              \
        check_lanes(&got, &wanted, #vector);                                                       \
    } while (false)
#define CHECK_DOUBLES(vector, plain) CHECK(f64, bwi_vas_integers(vector), plain)

static void check_lanes(const lanes *got, const lanes *wanted, const char *operation)
{
    for (size_t i = 0; i < BWI_LANES; i++)
        if (got->u64[i] != wanted->u64[i])
            ck_abort_msg("%s: word %zu is %" PRIx64 ", not %" PRIx64, operation, i, got->u64[i],
                         wanted->u64[i]);
}

static lanes random_doubles(void)
{
    static const double CORNERS[] = {
        0,      0.25,         0.5,          0x1.fffffffffffffp-2, 1,        1.5,
        2.5,    0x1p51 + 0.5, 0x1p52 - 0.5, 0x1p52 + 1,           0x1.8p52, 0x1p53 - 1,
        0x1p63, 0x1.8p102};
    lanes x;
    for (size_t i = 0; i < BWI_LANES; i++) {
        x.f64[i] = one_in(3) ? CORNERS[random_word() % BWI_LENGTH(CORNERS)]
                             : ldexp((double)(random_word() >> 11), (int)random_between(-60, 10));
        x.f64[i] *= one_in(2) ? 1 : -1;
    }
    return x;
}

static lanes random_integers(void)
{
    static const int32_t CORNERS[] = {0, 1, -1, INT32_MAX, INT32_MIN, INT32_MIN + 1};
    lanes x;
    for (size_t i = 0; i < 2 * BWI_LANES; i++)
        x.i32[i] =
            one_in(2) ? CORNERS[random_word() % BWI_LENGTH(CORNERS)] : (int32_t)random_word();
    return x;
}

/* Says whether fusing mattered in lane 0. */
BWI_VECTORIZED static bool check_doubles(const double *a, const double *b, const double *c)
{
    const bwi_doubles x = bwi_vload(a), y = bwi_vload(b), z = bwi_vload(c);
    CHECK_DOUBLES(bwi_vsplat(a[1]), a[1]);
    CHECK_DOUBLES(bwi_vadd(x, y), a[i] + b[i]);
    CHECK_DOUBLES(bwi_vsub(x, y), a[i] - b[i]);
    CHECK_DOUBLES(bwi_vmul(x, y), a[i] * b[i]);
    CHECK_DOUBLES(bwi_vfma(x, y, z), fma(a[i], b[i], c[i]));
    CHECK_DOUBLES(bwi_vfnma(x, y, z), fma(-a[i], b[i], c[i]));
    CHECK_DOUBLES(bwi_vround(x), nearbyint(a[i]));
#pragma GCC unroll 3
    for (size_t run = 1; run < BWI_LANES; run *= 2) {
        bwi_doubles low = x, high = y;
        bwi_vexchange(&low, &high, run);
        CHECK_DOUBLES(low, i / run % 2 == 0 ? a[i] : b[i - run]);
        CHECK_DOUBLES(high, i / run % 2 == 0 ? a[i + run] : b[i]);
        CHECK_DOUBLES(bwi_vload_runs(a, run), a[i / run]);
    }

    /* A product that is read back from memory cannot have been fused. */
    volatile double rounded[BWI_LANES];
    for (size_t i = 0; i < BWI_LANES; i++)
        rounded[i] = a[i] * b[i];
    CHECK_DOUBLES(bwi_vadd(bwi_vmul(x, y), z), rounded[i] + c[i]);
    return fma(a[0], b[0], c[0]) != rounded[0] + c[0];
}

/* Half the time c cancels the rounded product, and leaves what an unfused operation would lose. */
START_TEST(doubles_round_once)
{
    int fused = 0;
    for (int round = 0; round < 1000 + test_rounds(10000); round++) {
        lanes a = random_doubles(), b = random_doubles(), c = random_doubles();
        for (size_t i = 0; i < BWI_LANES && round % 2 == 0; i++)
            c.f64[i] = a.f64[i] * b.f64[i] * (one_in(2) ? 1 : -1);
        fused += check_doubles(a.f64, b.f64, c.f64);
    }
    ck_assert_int_gt(fused, 100);
}
END_TEST

BWI_VECTORIZED static void check_words(const lanes *a, const lanes *b, int bits)
{
    const bwi_integers x = bwi_vload_integers(a), y = bwi_vload_integers(b);
    CHECK(u64, bwi_vas_integers(bwi_vas_doubles(x)), a->u64[i]);
    CHECK(u64, bwi_vsplat64(a->u64[1]), a->u64[1]);
    CHECK(u64, bwi_vand(x, y), a->u64[i] & b->u64[i]);
    CHECK(u64, bwi_vxor(x, y), a->u64[i] ^ b->u64[i]);
    CHECK(u64, bwi_vadd64(x, y), a->u64[i] + b->u64[i]);
    CHECK(u64, bwi_vsub64(x, y), a->u64[i] - b->u64[i]);
    CHECK(u64, bwi_vshift_left64(x, bits), a->u64[i] << bits);
    CHECK(u64, bwi_vshift_right64(x, bits), a->u64[i] >> bits);
    CHECK(u64, bwi_vshift_right64(x, 12), a->u64[i] >> 12);
    CHECK(u64, bwi_vmul_u32(x, y), (uint64_t)a->u32[2 * i] * b->u32[2 * i]);
    CHECK(u64, bwi_vmul_i32(x, y), (uint64_t)((int64_t)a->i32[2 * i] * b->i32[2 * i]));
    CHECK(u64, bwi_vsplat64(bwi_vfirst64(x)), a->u64[0]);
    bwi_integers carry = y;
    CHECK(u64, bwi_vslide64(x, &carry), i == 0 ? b->u64[0] : a->u64[i - 1]);
    CHECK(u64, carry, a->u64[(i + BWI_LANES - 1) % BWI_LANES]);
}

BWI_VECTORIZED static void check_halves(const lanes *a, const lanes *b)
{
    const bwi_integers x = bwi_vload_integers(a), y = bwi_vload_integers(b);
    CHECK(u32, bwi_vsplat32(a->u32[1]), a->u32[1]);
    CHECK(u32, bwi_vadd32(x, y), a->u32[i] + b->u32[i]);
    CHECK(u32, bwi_vsub32(x, y), a->u32[i] - b->u32[i]);
    CHECK(u32, bwi_vmin_u32(x, y), a->u32[i] < b->u32[i] ? a->u32[i] : b->u32[i]);
    CHECK(i32, bwi_vgreater_i32(x, y), -(a->i32[i] > b->i32[i]));
    CHECK(u32, bwi_vabs_i32(x), (uint32_t)llabs(a->i32[i]));
    CHECK(u32, bwi_vsign_i32(x, y), a->u32[i] * (uint32_t)((b->i32[i] > 0) - (b->i32[i] < 0)));
    CHECK(u32, bwi_vrepeat_odds32(x), a->u32[i | 1]);
    CHECK(u32, bwi_vevens32(x, y), i % 2 == 0 ? a->u32[i] : b->u32[i - 1]);
    CHECK(u32, bwi_vodds32(x, y), i % 2 == 0 ? a->u32[i + 1] : b->u32[i]);
    bwi_integers carry = y;
    CHECK(u32, bwi_vslide32(x, &carry), i == 0 ? b->u32[2 * BWI_LANES - 1] : a->u32[i - 1]);
    CHECK(u32, carry, a->u32[i]);
#ifndef BWI_WIDE
    CHECK(u64, bwi_vsplat64(bwi_vsum64(x)), a->u64[0] + a->u64[1] + a->u64[2] + a->u64[3]);
    for (uint32_t count = 2; count <= 8; count *= 2)
        CHECK(u32, bwi_vrepeat32(x, count), a->u32[i % count]);
    bwi_integers low = x, high = y;
    bwi_vzip32(&low, &high);
    CHECK(u32, low, (i % 2 == 0 ? a : b)->u32[i / 2]);
    CHECK(u32, high, (i % 2 == 0 ? a : b)->u32[4 + i / 2]);
    bwi_vunzip32(&low, &high);
    CHECK(u32, low, a->u32[i]);
    CHECK(u32, high, b->u32[i]);
#endif
}

START_TEST(integers_wrap_lane_by_lane)
{
    for (int round = 0; round < 64 + test_rounds(10000); round++) {
        const lanes a = random_integers(), b = random_integers();
        check_words(&a, &b, round % 64);
        check_halves(&a, &b);
    }
}
END_TEST

BWI_VECTORIZED static void move_doubles(double *to, const double *from)
{
    bwi_vstore(to, bwi_vload_unaligned(from + 1));
    bwi_vstream(to + BWI_LANES, bwi_vload_unaligned(from + 1 + BWI_LANES));
    bwi_vstream_fence();
    bwi_vstore_unaligned(to + 2 * BWI_LANES + 1, bwi_vload(from + 2 * BWI_LANES));
}

START_TEST(lanes_keep_their_places_in_memory)
{
    _Alignas(64) double from[4 * BWI_LANES], to[4 * BWI_LANES] = {0};
    for (size_t i = 0; i < BWI_LENGTH(from); i++)
        from[i] = (double)i;
    move_doubles(to, from);
    for (size_t i = 0; i < BWI_LENGTH(to); i++)
        ck_assert_uint_eq((size_t)to[i], i < 2 * BWI_LANES                         ? i + 1
                                         : i == 2 * BWI_LANES || i > 3 * BWI_LANES ? 0
                                                                                   : i - 1);
}
END_TEST

TEST_SUITE(vector)
{
    if (!BWI_USE_VECTORS || (BWI_LANES == 8 && !BWI_RATE(has_wide_vectors)))
        return;
    tcase_add_test(tests, doubles_round_once);
    tcase_add_test(tests, integers_wrap_lane_by_lane);
    tcase_add_test(tests, lanes_keep_their_places_in_memory);
}

#endif
