#include "walk/layers.h"

#include <math.h>

#include <flint/fmpz_vec.h>

#include "core/context.h"
#include "core/memory.h"
#include "walk/cache.h"
#include "walk/impossible.h"
#include "walk/tuning.h"

static const uint64_t NEVER = UINT64_MAX;

struct bwi_stack {
    bwi_spread spread;
    uint64_t height;
    fmpz *counts;  /* a vector of the system for each length */
    mpz_t modulus; /* 0 for exact counts */
};

static void free_stack(bwi_stack *stack)
{
    if (stack == NULL)
        return;
    if (stack->counts != NULL)
        _fmpz_vec_clear(stack->counts, (slong)(stack->height * stack->spread.system.states + 1));
    bwi_spread_clear(&stack->spread);
    mpz_clear(stack->modulus);
    bwi_free(stack);
}

void bwi_layers_init(bwi_layers *layers)
{
    *layers = (bwi_layers){.stack = NULL};
    pthread_rwlock_init(&layers->lock, NULL);
}

void bwi_layers_clear(bwi_layers *layers)
{
    free_stack(layers->stack);
    pthread_rwlock_destroy(&layers->lock);
}

/* Ends that raise a note are left to the general route. */
static bool is_served(const bw_question *question, const bw_query *query, const bw_context *context)
{
    return query->has_end && context->algorithm == BW_ALGORITHM_AUTO &&
           bwi_horizon_of(&query->length) < UINT64_C(1) << (BWI_LAYER_SIZES - 1) &&
           !bwi_question_has(question, BW_FIRST_ARRIVAL) &&
           bwi_rectangle_contains(question->board, query->end_x, query->end_y) &&
           !bwi_question_is_blocked(question, query->end_x, query->end_y);
}

static bool has_modulus(const bwi_stack *stack, mpz_srcptr modulus)
{
    return modulus == NULL ? mpz_sgn(stack->modulus) == 0 : mpz_cmp(stack->modulus, modulus) == 0;
}

bool bwi_layers_look_up(mpz_t count, bwi_layers *layers, const bw_question *question,
                        const bw_query *query, mpz_srcptr modulus, const bw_context *context)
{
    if (!is_served(question, query, context))
        return false;
    const uint64_t k = bwi_horizon_of(&query->length);
    pthread_rwlock_rdlock(&layers->lock);
    const bwi_stack *stack = layers->stack;
    const bool is_found = stack != NULL && k < stack->height && has_modulus(stack, modulus);
    if (is_found) {
        fmpz_t sum;
        fmpz_init(sum);
        bwi_spread_add_count(sum, &stack->spread, stack->counts + k * stack->spread.system.states,
                             (bwi_point){query->end_x, query->end_y});
        fmpz_get_mpz(count, sum);
        fmpz_clear(sum);
    }
    pthread_rwlock_unlock(&layers->lock);
    return is_found;
}

static bwi_cost stack_cost(const bwi_course *course, uint64_t height, mpz_srcptr modulus)
{
    const bwi_survey survey = bwi_survey_of(course, height - 1, BWI_SEEK_ANYWHERE);
    const double degree = fmax(2, survey.edges / survey.squares);
    const double exact_bits = (double)height * log2(degree) / 2 + log2(survey.seeds);
    const double bits =
        modulus == NULL ? exact_bits : fmin(exact_bits, (double)mpz_sizeinbase(modulus, 2));
    const double words = bits < FLINT_BITS - 2 ? 0 : bits / FLINT_BITS + BWI_INTEGER_OVERHEAD_WORDS;
    bwi_cost cost = bwi_graph_cost(survey.squares, survey.edges);
    cost.seconds +=
        (double)height * survey.edges * (BWI_LAYER_EDGE_SECONDS + words * BWI_LAYER_WORD_SECONDS);
    cost.bytes += (double)height * survey.squares * (1 + words) * sizeof(ulong);
    return cost;
}

static bw_status fill(bwi_stack *stack, bw_context *context)
{
    const bwi_system *system = &stack->spread.system;
    fmpz_t modulus;
    fmpz_init(modulus);
    fmpz_set_mpz(modulus, stack->modulus);
    stack->counts = _fmpz_vec_init((slong)(stack->height * system->states + 1));
    bw_status status = BW_OK;
    for (uint64_t k = 0; k < stack->height && status == BW_OK; k++) {
        fmpz *next = stack->counts + k * system->states;
        const uint64_t live = k % system->period;
        for (uint32_t i = system->class_first[live]; i < system->class_first[live + 1]; i++) {
            if (k == 0)
                fmpz_set_ui(next + i, system->start[i]);
            for (size_t e = system->row_first[i]; k > 0 && e < system->row_first[i + 1]; e++)
                fmpz_add(next + i, next + i, next - system->states + system->sources[e]);
            if (!fmpz_is_zero(modulus))
                fmpz_mod(next + i, next + i, modulus);
        }
        status = bwi_progress(context, "tabulating", (double)k / (double)stack->height);
    }
    fmpz_clear(modulus);
    return status;
}

static bw_status build(bwi_layers *layers, const bwi_course *course, uint64_t height,
                       mpz_srcptr modulus, bw_context *context)
{
    bwi_stack *stack = bwi_new(1, sizeof *stack);
    stack->height = height;
    mpz_init(stack->modulus);
    if (modulus != NULL)
        mpz_set(stack->modulus, modulus);
    bw_status status =
        bwi_spread_build(&stack->spread, course,
                         (bwi_model_options){.horizon = height - 1, .merges = true}, context);
    if (status == BW_OK)
        status = fill(stack, context);
    if (status == BW_OK) {
        pthread_rwlock_wrlock(&layers->lock);
        bwi_stack *old = layers->stack;
        layers->stack = stack;
        pthread_rwlock_unlock(&layers->lock);
        stack = old;
    }
    free_stack(stack);
    return status;
}

/* For the one thread that is building, which alone changes the stack. */
static bw_status reconsider(bwi_layers *layers, const bwi_course *course, int size, uint64_t spent,
                            mpz_srcptr modulus, bw_context *context)
{
    const uint64_t height = UINT64_C(1) << size;
    const bwi_stack *old = layers->stack;
    layers->cost_nanoseconds[size] = NEVER;
    if (course->starts.count == 0 ||
        (old != NULL && (old->height >= height || !has_modulus(old, modulus))))
        return BW_OK;
    BWI_TRY(bwi_check_reach(course->question, height, context));
    const bwi_cost cost = stack_cost(course, height, modulus);
    if (cost.bytes > bwi_cache_budget(context, BWI_LAYERS_BYTES) || !bwi_affordable(context, cost))
        return BW_OK;
    if (bwi_nanoseconds(cost.seconds) <= spent)
        return build(layers, course, height, modulus, context);
    layers->cost_nanoseconds[size] = bwi_nanoseconds(cost.seconds);
    return BW_OK;
}

bw_status bwi_layers_miss(bwi_layers *layers, const bw_question *question, const bw_query *query,
                          mpz_srcptr modulus, double seconds, bw_context *context)
{
    if (!is_served(question, query, context))
        return BW_OK;
    int size = 0;
    while (bwi_horizon_of(&query->length) >> size != 0)
        size++;
    /* Only earlier queries count, so that one query alone never pays. */
    const uint64_t spent = atomic_fetch_add(&layers->spent_nanoseconds[size],
                                            bwi_nanoseconds(seconds + BWI_QUERY_SECONDS));
    if (spent <= layers->cost_nanoseconds[size] || atomic_exchange(&layers->is_building, true))
        return BW_OK;
    bwi_course course;
    bw_status status = bwi_course_init(&course, question, NULL, context);
    if (status == BW_OK)
        status = reconsider(layers, &course, size, spent, modulus, context);
    bwi_course_clear(&course);
    layers->is_building = false;
    return status == BW_CANCELLED ? status : BW_OK;
}
