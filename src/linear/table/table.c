#include "linear/table/table.h"

#include "base/context.h"
#include "base/job.h"
#include "base/memory.h"
#include "linear/product_cost.h"
#include "linear/system.h"
#include "linear/table/state_vector.h"

static const char WORK[] = "the table";

static void open_front(bwi_front *front, bwi_stepper *stepper, const bwi_system *system,
                       double steps, double bits, mpz_srcptr modulus)
{
    bwi_stepper_init(stepper, system);
    const bwi_layout layout = bwi_layout_choose(system, &stepper->profile, bits, modulus);
    bwi_front_init(front, stepper, &layout, 0, system->start);
    front->horizon = steps;
}

static void close_front(bwi_front *front, bwi_stepper *stepper)
{
    bwi_front_clear(front);
    bwi_stepper_clear(stepper);
}

typedef struct {
    const bwi_front *fronts;
    uint32_t low, high;
    size_t tasks;
    mpz_ptr sums; /* one a task */
} meeting;

static void multiply_part(void *data, size_t task, uint32_t worker)
{
    (void)worker;
    const meeting *m = data;
    const size_t count = m->high - m->low;
    mpz_t sum, forward, backward;
    mpz_inits(sum, forward, backward, NULL);
    for (size_t i = count * task / m->tasks; i < count * (task + 1) / m->tasks; i++) {
        bwi_front_get(forward, &m->fronts[0], m->low + (uint32_t)i);
        bwi_front_get(backward, &m->fronts[1], m->low + (uint32_t)i);
        mpz_addmul(sum, forward, backward);
    }
    mpz_swap(m->sums + task, sum);
    mpz_clears(sum, forward, backward, NULL);
}

/* The dot product of two fronts that stand on one class, in slices of work. */
static bw_status meet(mpz_t term, const bwi_front fronts[2], bw_context *context)
{
    const bwi_window a = fronts[0].window;
    const bwi_window b = fronts[1].window;
    const uint32_t end = a.high < b.high ? a.high : b.high;
    const double limbs = (double)(fronts[0].plane_count * fronts[0].layout.width);
    const double bits = limbs * fronts[0].layout.radix;
    const double each = bwi_product_seconds(bits, bits) + 2 * limbs * BWI_READ_LIMB_SECONDS;
    const double slice = context->threads * ceil(BWI_SLICE_SECONDS / each);
    meeting m = {.fronts = fronts, .high = a.low > b.low ? a.low : b.low};
    m.sums = bwi_new(context->threads, sizeof *m.sums);
    bw_status status = BW_OK;
    while (m.high < end && status == BW_OK) {
        m.low = m.high;
        m.high = (uint32_t)fmin(end, m.low + slice);
        m.tasks = (m.high - m.low) * each > BWI_THREAD_SECONDS ? context->threads : 1;
        for (size_t i = 0; i < m.tasks; i++)
            mpz_init(m.sums + i);
        bwi_parallel_for(context->threads, m.tasks, multiply_part, &m);
        for (size_t i = 0; i < m.tasks; i++) {
            mpz_add(term, term, m.sums + i);
            mpz_clear(m.sums + i);
        }
        if (m.high < end)
            status = bwi_progress(context, "joining the two halves", (double)m.high / end);
    }
    bwi_free(m.sums);
    return status;
}

/* a(k) is the dot product of A^(k - h) start and the transpose's h-th power on the end. With h half
 * of k, numbers reach only half their size, and each end can have a thread. */
bw_status bwi_table_term(mpz_t term, const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                         bw_context *context)
{
    mpz_set_ui(term, 0);
    if (system->states == 0)
        return BW_OK;
    BWI_TRY(bwi_admit(context, bwi_table_term_cost(system, k, modulus, context->threads), WORK));
    bwi_system reversed;
    bwi_system_reverse(&reversed, system, (uint32_t)(k % system->period));
    const bwi_system *systems[2] = {system, &reversed};
    const uint64_t until[2] = {k - k / 2, k / 2};
    const double bits = bwi_layout_bits(system, (double)until[0], modulus);
    bwi_stepper steppers[2];
    bwi_front fronts[2];
    for (size_t i = 0; i < 2; i++)
        open_front(&fronts[i], &steppers[i], systems[i], (double)until[i], bits, modulus);
    for (size_t i = 0; i < 2; i++) {
        fronts[i].has_goal = true;
        fronts[i].goal = fronts[1 - i].window;
        fronts[i].deadline = k;
    }
    bw_status status = bwi_fronts_advance(fronts, until, 2, context);
    if (status == BW_OK)
        status = meet(term, fronts, context);
    if (modulus != NULL)
        mpz_mod(term, term, modulus);
    for (size_t i = 0; i < 2; i++)
        close_front(&fronts[i], &steppers[i]);
    bwi_system_clear(&reversed);
    return status;
}

static bw_status stream_zeros(bwi_term_fn take, void *data, uint64_t count)
{
    mpz_t zero;
    mpz_init(zero);
    bw_status status = BW_OK;
    for (uint64_t i = 0; i < count && status == BW_OK; i++)
        status = take(data, zero);
    mpz_clear(zero);
    return status;
}

bw_status bwi_table_stream(bwi_term_fn take, void *data, const bwi_system *system,
                           bwi_progression indexes, mpz_srcptr modulus, bw_context *context)
{
    if (system->states == 0 || indexes.count == 0)
        return stream_zeros(take, data, indexes.count);
    /* The second term too, or a huge stride would be a hang. */
    const bwi_progression opening = {indexes.first, indexes.stride, indexes.count > 1 ? 2 : 1};
    const bwi_cost cost = bwi_table_stream_cost(system, opening, modulus, context->threads);
    BWI_TRY(bwi_admit(context, cost, WORK));

    const double steps = bwi_progression_last(indexes);
    bwi_stepper stepper;
    bwi_front front;
    open_front(&front, &stepper, system, steps, bwi_layout_bits(system, steps, modulus), modulus);
    front.admitted_bytes = cost.bytes;
    mpz_t term;
    mpz_init(term);
    bw_status status = BW_OK;
    for (uint64_t i = 0; i < indexes.count && status == BW_OK; i++) {
        /* A time past 2^64 never comes, but must not wrap round to one that has. */
        uint64_t until = indexes.first;
        if (i > 0 && __builtin_add_overflow(front.time, indexes.stride, &until))
            until = UINT64_MAX;
        status = bwi_fronts_advance(&front, &until, 1, context);
        if (status == BW_OK) {
            bwi_front_term(term, &front);
            status = take(data, term);
        }
    }
    mpz_clear(term);
    close_front(&front, &stepper);
    return status;
}

bw_status bwi_table_vector(fmpz *vector, const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                           bw_context *context)
{
    if (system->states == 0)
        return BW_OK;
    BWI_TRY(bwi_admit(context, bwi_table_vector_cost(system, k, modulus, context->threads), WORK));
    bwi_stepper stepper;
    bwi_front front;
    open_front(&front, &stepper, system, (double)k, bwi_layout_bits(system, (double)k, modulus),
               modulus);
    const bw_status status = bwi_fronts_advance(&front, &k, 1, context);
    for (uint32_t state = 0; state < system->states; state++)
        fmpz_zero(vector + state);
    mpz_t value;
    mpz_init(value);
    for (uint32_t i = front.window.low; i < front.window.high && status == BW_OK; i++) {
        bwi_front_get(value, &front, i);
        if (modulus != NULL)
            mpz_mod(value, value, modulus);
        fmpz_set_mpz(vector + system->class_first[front.class_index] + i, value);
    }
    mpz_clear(value);
    close_front(&front, &stepper);
    return status;
}
