/* Linked in place of the real table of methods: the same rows, with the fault that BOARDWALK_FAULT
 * names. The program must then refuse to print. */
#include <pthread.h>

#include "plan/methods/rows.h"
#include "tests/api/faulty.h"

#define ADDRESS_OF(name) &(name),
static const bwi_method *const SOUND[] = {BWI_METHOD_ROWS(ADDRESS_OF)};
static bwi_method faulty[BWI_LENGTH(SOUND)];
static const bwi_method *rows[BWI_LENGTH(SOUND) + 1];

/* Which radix a count comes in depends on the processor. This fixes it, so that a test knows which
 * conversion follows. */
static void set_radix(bwi_number *count)
{
    bwi_number made = *count;
    bwi_number_init(count);
    if (made.limbs == NULL)
        mpz_set(count->binary, made.binary);
    else
        sound_binary_tree(count->binary, made.limbs, made.length, true, &(bwi_job){.threads = 1});
    if (!has_fault("to-decimal"))
        sound_make_decimal(count);
    if (has_fault("carry")) {
        count->limbs[count->length - 2]--;
        count->limbs[count->length - 3] += BWI_LIMB_RADIX;
    }
    bwi_number_clear(&made);
}

static void spoil_count(bwi_number *count)
{
    if (has_fault("to-binary") || has_fault("to-decimal") || has_fault("carry"))
        set_radix(count);
    else if (has_fault("exact") && count->limbs != NULL)
        count->limbs[count->length / 2] ^= 1;
    else if (has_fault("exact"))
        mpz_combit(count->binary, mpz_sizeinbase(count->binary, 2) / 2);
}

/* A residue is multiplied by the valuation's prime, if there is one, and else moved on by 1. */
static void spoil_shortcut(const bwi_goal *goal, bwi_destination result)
{
    if (goal->kind == BWI_DIGITS) {
        mpz_add_ui(result.digits->length, result.digits->length, 1);
        mpz_add_ui(result.digits->leading, result.digits->leading, 1);
    } else if (goal->kind == BWI_VALUATION) {
        mpz_add_ui(result.valuation->exponent, result.valuation->exponent, 1);
    } else if (goal->kind == BWI_COUNT) {
        mpz_ptr residue = result.count->binary;
        if (result.valuation != NULL)
            mpz_mul(residue, residue, goal->prime);
        else
            mpz_add_ui(residue, residue, 1);
        mpz_mod(residue, residue, goal->modulus);
    }
}

static bw_status spoil_cell(void *data, bw_point square, bool blocked, const mpz_t count)
{
    const bwi_destination *next = data;
    mpz_t spoilt;
    mpz_init(spoilt);
    mpz_mul_ui(spoilt, count, 2);
    const bw_status status = next->take_cell != NULL
                                 ? next->take_cell(next->data, square, blocked, spoilt)
                                 : next->take_term(next->data, spoilt);
    mpz_clear(spoilt);
    return status;
}

static bw_status spoil_term(void *data, const mpz_t count)
{
    return spoil_cell(data, (bw_point){{0}}, false, count);
}

static bw_status run_with_fault(const bwi_plan *plan, bwi_destination result)
{
    const bwi_method *sound = SOUND[plan->method - faulty];
    const bwi_goal *goal = plan->goal;
    const bool is_exact = goal->modulus == NULL && !bwi_goal_has_balls(goal);
    const bool spoils_stream =
        is_exact ? has_fault("exact")
                 : has_fault("shortcuts") && goal->modulus != NULL && !plan->query->is_cross_check;
    if (spoils_stream && (result.take_term != NULL || result.take_cell != NULL))
        return sound->run(
            plan,
            (bwi_destination){.take_term = spoil_term, .take_cell = spoil_cell, .data = &result});
    BWI_TRY(sound->run(plan, result));
    if (is_exact && goal->kind == BWI_COUNT)
        spoil_count(result.count);
    for (uint32_t i = 0; is_exact && has_fault("exact") && result.vector != NULL &&
                         i < plan->query->made.linear.sequence->model.system.states;
         i++)
        fmpz_mul_ui(result.vector + i, result.vector + i, 2);
    if (!is_exact && has_fault("shortcuts") && !plan->query->is_cross_check)
        spoil_shortcut(goal, result);
    return BW_OK;
}

static void make_rows(void)
{
    for (size_t i = 0; i < BWI_LENGTH(SOUND); i++) {
        faulty[i] = *SOUND[i];
        faulty[i].run = run_with_fault;
        rows[i] = &faulty[i];
    }
}

const bwi_method *const *bwi_methods(void)
{
    static pthread_once_t made = PTHREAD_ONCE_INIT;
    (void)pthread_once(&made, make_rows);
    return rows;
}
