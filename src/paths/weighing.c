#include "paths/tables.h"

/* Replaces an array by fractions, which exact cells make whole. */
static void set_cells(bwi_cell_array *array, bwi_weighing *weighing, const fmpq *values,
                      size_t count)
{
    const bwi_cells cells = weighing->cells;
    weighing->lacks_inverse |= !bwi_cells_can_hold(cells, values, count);
    bwi_cell_array_clear(array);
    *array = weighing->lacks_inverse ? bwi_cell_zeros(cells, count)
                                     : bwi_cells_of_fractions(cells, values, count);
}

static void set_divisor(bwi_weighing *weighing, const fmpz_t divisor)
{
    if (fmpz_equal(divisor, weighing->divisor))
        return;
    fmpz_set(weighing->divisor, divisor);
    const fmpq factor =
        bwi_cells_are_exact(weighing->cells) ? (fmpq){*divisor, 1} : (fmpq){1, *divisor};
    set_cells(&weighing->factor, weighing, &factor, 1);
}

/* Of the legal moves, which is whole; 1 if there is none, for then nothing is passed on. */
static void find_total(fmpq_t total, bwi_weighing *weighing, bwi_vector square)
{
    bwi_move_generator_weigh(total, &weighing->generator, square);
    if (fmpq_is_zero(total))
        fmpq_one(total);
}

/* A path divides by each total at most once for each square that has it, and once for each move. */
static bw_status multiply_totals(fmpz_t product, bwi_weighing *weighing, const bwi_sweep *sweep,
                                 bw_context *context)
{
    const bwi_frame *frame = &sweep->frame;
    const double longest = bwi_paths_longest(frame->instance) + 1;
    const double square_seconds = bwi_legal_seconds(frame->instance);
    bwi_weights *totals = bwi_weights_new();
    BWI_FREED double *uses = NULL;
    size_t known = 0;
    size_t capacity = 0;
    BWI_TEMPORARY(fmpq, total);
    bwi_job job = bwi_job_of(context, "finding the chances");
    for (int64_t row = frame->first_row; row <= frame->last_row && job.status == BW_OK; row++) {
        const bwi_interval columns = bwi_frame_free_columns(frame, row);
        for (bwi_i128 column = columns.low; column <= columns.high && job.status == BW_OK;
             column++) {
            find_total(total, weighing, bwi_frame_square(frame, row, (int64_t)column));
            const size_t number = bwi_weights_number(totals, total);
            while (known <= number)
                BWI_APPEND(uses, known, capacity) = 0;
            uses[number] = fmin(uses[number] + 1, longest);
            (void)bwi_job_advance(&job, square_seconds, 0);
        }
    }
    double bits = 0;
    for (size_t i = 0; i < known; i++)
        bits += uses[i] * fmpz_dlog(&totals->values[i].num) / M_LN2;
    const double excess = fmax(1, bits / (sweep->bits + FLINT_BITS));
    const bwi_cost cost = {sweep->cost.seconds * excess, sweep->cost.bytes * excess};
    const bw_status status =
        job.status != BW_OK ? job.status : bwi_admit(context, cost, "the exact chance");
    for (size_t i = 0; i < known && status == BW_OK; i++) {
        fmpz_pow_ui(&total->num, &totals->values[i].num, (ulong)uses[i]);
        fmpz_mul(product, product, &total->num);
    }
    bwi_weights_release(totals);
    return status;
}

/* The bound on the moves comes from doubles, so it gets one to spare. */
static bw_status set_exact_start(bwi_weighing *weighing, const bwi_sweep *sweep,
                                 const fmpq_t chance, bw_context *context)
{
    BWI_TEMPORARY(fmpz, start);
    fmpz_one(start);
    if (bwi_question_draws_legal(sweep->instance->question)) {
        BWI_TRY(multiply_totals(start, weighing, sweep, context));
        bwi_scale_divide(sweep->scale, start, NULL, NULL);
    } else if (!fmpz_is_one(weighing->denominator)) {
        BWI_TEMPORARY(mpz, moves);
        mpz_set_d(moves, bwi_paths_longest(sweep->instance) + 1);
        fmpz_pow_ui(start, weighing->denominator, mpz_get_ui(moves));
        bwi_scale_divide(sweep->scale, weighing->denominator, moves, NULL);
    }
    bwi_scale_multiply(sweep->scale, chance, NULL, NULL);
    set_cells(&weighing->start, weighing, &(fmpq){*start, 1}, 1);
    return BW_OK;
}

bw_status bwi_weighing_open(bwi_weighing **opened, const bwi_sweep *sweep, bw_context *context)
{
    bwi_weighing *weighing = *opened = bwi_new(1, sizeof *weighing);
    weighing->cells = sweep->cells;
    bwi_move_generator_init(&weighing->generator, sweep->instance, (bwi_heading){0});
    weighing->generator.window = BWI_NO_SQUARES;
    const bw_question *question = sweep->instance->question;
    set_cells(&weighing->weights, weighing, bwi_question_weight(question, BWI_WEIGHT_ONE),
              question->weights != NULL ? question->weights->count : 1);
    fmpz_one(weighing->denominator);
    if (bwi_cells_are_exact(sweep->cells))
        bwi_question_denominator(weighing->denominator, question);
    set_divisor(weighing, weighing->denominator);
    BWI_TEMPORARY(fmpq, chance);
    bwi_instance_start_chance(chance, sweep->instance);
    if (bwi_cells_are_exact(sweep->cells))
        return set_exact_start(weighing, sweep, chance, context);
    set_cells(&weighing->start, weighing, chance, 1);
    return weighing->lacks_inverse ? bwi_fail_to_invert(context) : BW_OK;
}

void bwi_weighing_free(bwi_weighing *weighing)
{
    if (weighing == NULL)
        return;
    bwi_move_generator_clear(&weighing->generator);
    bwi_cell_array_clear(&weighing->weights);
    bwi_cell_array_clear(&weighing->start);
    bwi_cell_array_clear(&weighing->factor);
    fmpz_clear(weighing->denominator);
    fmpz_clear(weighing->divisor);
    bwi_free(weighing);
}

void bwi_weighing_move_to(bwi_weighing *weighing, bwi_vector square)
{
    BWI_TEMPORARY(fmpq, total);
    find_total(total, weighing, square);
    set_divisor(weighing, &total->num);
}

void bwi_weighing_add_exits(void *total, bwi_weighing *weighing, const void *share,
                            bwi_vector square)
{
    BWI_TEMPORARY(fmpq, leaving);
    bwi_move_generator_weigh(leaving, &weighing->generator, square);
    fmpq_mul_fmpz(leaving, leaving, weighing->denominator);
    BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array weight = {0};
    set_cells(&weight, weighing, leaving, 1);
    bwi_cell_addmul(weighing->cells, total, share, weight.items);
}
