/* The rounding of a chain's far term, from its first steps. */
#include "linear/table/table.h"
#include "linear/tuning.h"

enum { STEPS_PER_LOOK = 16 };

static bool sums_are_one(const bwi_system *system, bool of_columns)
{
    fmpq *sums = _fmpq_vec_init(system->states);
    for (uint32_t i = 0; i < system->states; i++)
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++) {
            fmpq *sum = sums + (of_columns ? system->sources[e] : i);
            fmpq_add(sum, sum, system->weights->values + system->edge_weights[e]);
        }
    bool are_one = true;
    for (uint32_t i = 0; i < system->states; i++)
        are_one &= fmpq_is_one(sums + i);
    _fmpq_vec_clear(sums, system->states);
    return are_one;
}

bool bwi_mixing_plan_init(bwi_mixing_plan *plan, const bwi_system *system, const bwi_term_index *k)
{
    const double work = fmin(BWI_MIXING_SQUARINGS * pow(system->states, 3), BWI_MIXING_EDGES);
    const double steps = fmax(BWI_MIXING_STEPS, work / (double)(bwi_system_edges(system) + 1));
    if (system->weights == NULL || system->weights->has_negative ||
        bwi_index_estimate(k) < 4 * steps)
        return false;
    if (system->start_values != NULL && bwi_has_negative(system->start_values, system->states))
        return false;
    *plan = (bwi_mixing_plan){system, !sums_are_one(system, false), (uint64_t)steps};
    return !plan->is_reversed || sums_are_one(system, true);
}

/* The sum of the weights by which the last vector is read. None may be negative. */
static void total_weight(fmpq_t total, const bwi_mixing_plan *plan, uint32_t last_class)
{
    const bwi_system *system = plan->system;
    const uint32_t read = plan->is_reversed ? 0 : last_class;
    for (uint32_t i = system->class_first[read]; i < system->class_first[read + 1]; i++)
        if (plan->is_reversed && system->start_values != NULL)
            fmpq_add(total, total, system->start_values + i);
        else
            fmpq_add_ui(total, total, (plan->is_reversed ? system->start : system->end)[i]);
}

/* Of a ball's radius, in units of the last place. */
static double doubtful_bits(const arb_t ball, const bwi_digits *digits)
{
    const mag_struct *radius = arb_radref(ball);
    return fmpz_get_d(MAG_EXPREF(radius)) + log2(ldexp((double)MAG_MAN(radius) + 1, -MAG_BITS)) +
           (double)digits->wanted * log2(10);
}

bw_status bwi_mixing_digits(bwi_digits *digits, const bwi_mixing_plan *plan,
                            const bwi_term_index *k, slong precision, bw_context *context)
{
    const uint32_t last_class = (uint32_t)bwi_index_residue_word(k, plan->system->period);
    BWI_SCOPED(bwi_system_clear)
    bwi_system reversed =
        plan->is_reversed ? bwi_system_reverse(plan->system, last_class) : (bwi_system){0};
    const bwi_system *system = plan->is_reversed ? &reversed : plan->system;
    const bwi_layout layout =
        bwi_ball_plan_of(system, plan->steps, precision, precision, false, 1).layout;
    BWI_TEMPORARY(fmpq, total);
    BWI_TEMPORARY(arb, weight);
    BWI_TEMPORARY(arb, hull);
    BWI_TEMPORARY(arb, entry);
    total_weight(total, plan, last_class);
    arb_set_fmpq(weight, total, precision);
    bwi_cell_vector *vector = bwi_cell_vector_new(&layout);
    bwi_job job = bwi_job_of(context, "mixing the chain");
    digits->is_certain = false;
    double doubt = 0;
    for (uint64_t t = 1; t <= plan->steps && !digits->is_certain && job.status == BW_OK; t++) {
        const uint32_t live = (uint32_t)(t % system->period);
        const uint32_t size = bwi_class_size(system, live);
        const double seconds = size * layout.position_seconds;
        bwi_cell_vector_step(vector, bwi_class_before(system, live), (bwi_window){0, size},
                             bwi_useful_workers(context->threads, seconds));
        (void)bwi_job_advance(&job, seconds, (double)t / (double)plan->steps);
        if (t % STEPS_PER_LOOK != 0)
            continue;
        bwi_cell_vector_ball(hull, vector, 0);
        for (uint32_t i = 1; i < size; i++) {
            bwi_cell_vector_ball(entry, vector, i);
            arb_union(hull, hull, entry, precision);
        }
        arb_mul(hull, hull, weight, precision);
        bwi_digits_read(digits, hull, precision);
        /* Once it is under way, it gives up if the hull shrinks too slowly for the steps left. */
        const double gain = doubt - doubtful_bits(hull, digits);
        doubt -= gain;
        if (t >= plan->steps / 8 && gain * (double)(plan->steps - t) < doubt * STEPS_PER_LOOK)
            break;
    }
    bwi_cell_vector_free(vector);
    return job.status;
}
