/* Inputs with a purpose: samples, extremes, and ones on which a known mistake shows. */
#include "app/judge/causes/diagnosis.h"
#include "app/judge/inputs/generator.h"

enum {
    SMALL_INPUTS = 2200,
    MOST_SMALL_VALUES = 13,
    FEWEST_WITH_LISTS = 600, /* whose items are random, so the numbers come round again */
    GROWING_SIZE = 160,      /* past 2^128 for any piece that has a choice of moves */
    AMPLE_BITS = 160,        /* by then every mistake of arithmetic that can show has shown */
    DRAWS_A_SIZE = 4,
    MIDDLE_SCALE = 12
};

static bw_status add_drawn(judge_inputs *list, judge_generator *generator, judge_recipe recipe)
{
    BWI_SCOPED(judge_input_clear) judge_input input = {0};
    BWI_TRY(bwi_progress(generator->asker.context, "choosing", 0));
    BWI_TRY(judge_draw(&input, generator, &recipe));
    (void)judge_inputs_add(list, &input);
    return BW_OK;
}

static bool has_lists(const bwi_problem *problem)
{
    bool has_one = false;
    for (size_t i = 0; i < problem->part_count; i++)
        has_one |= bwi_is_list(&problem->parts[i]);
    return has_one;
}

static bw_status count_answer(void *data, bwi_asker *asker)
{
    judge_input *input = data;
    BWI_TRY(bwi_asker_answer(asker));
    input->answers++;
    input->zeros += asker->is_zero;
    return BW_OK;
}

/* A batch's sample has its fields in their own order and no count line, whatever the options. */
static void add_batch_sample(bwi_record *input, const bwi_problem *problem, bwi_span text)
{
    *input = bwi_record_new(problem, 0);
    bwi_record *query = bwi_record_is_leaf(input) ? input : bwi_record_add_case(input);
    for (size_t i = 0; i < bwi_variable_count(problem); i++) {
        int64_t number = 1;
        (void)bwi_parse_word(&number, bwi_span_take_word(&text));
        (problem->variables[i].level == 0 ? input : query)->numbers[i] =
            number - problem->variables[i].shift;
    }
}

bw_status judge_add_samples(judge_inputs *list, judge_generator *generator)
{
    const bwi_problem *problem = generator->problem;
    for (size_t i = 0; i < problem->sample_count; i++) {
        BWI_SCOPED(judge_input_clear) judge_input input = {0};
        const bwi_span text = problem->samples[i].input;
        if (problem->is_batch)
            add_batch_sample(&input.record, problem, text);
        else
            BWI_TRY(bwi_record_read(&input.record, problem, text, (bwi_reading){0},
                                    generator->asker.context));
        if (!judge_is_valid(generator, &input.record))
            continue;
        BWI_TRY(bwi_ask_record(&generator->asker, &input.record, count_answer, &input));
        input.size = judge_size_of(generator, &input.record);
        (void)judge_inputs_add(list, &input);
    }
    return BW_OK;
}

/* ---- Small and growing inputs ---- */

/* Ties go by the text, so that the order does not depend on qsort. */
static int compare_inputs(const void *first, const void *second)
{
    const judge_input *a = first, *b = second;
    const int order = judge_compare_sizes(&a->size, &b->size);
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    BWI_SCOPED(bwi_string_clear) bwi_string other = {0};
    if (order != 0)
        return order;
    bwi_record_write(&text, &a->record);
    bwi_record_write(&other, &b->record);
    return strcmp(text.text, other.text);
}

bw_status judge_add_small(judge_inputs *list, judge_generator *generator)
{
    const uint64_t numbers = generator->sizes | generator->positions | generator->lengths;
    const double values = pow(SMALL_INPUTS, 1.0 / FLINT_MAX(__builtin_popcountll(numbers), 1));
    judge_odometer odometer = {0};
    judge_recipe recipe = {.odometer = &odometer,
                           .few = (uint64_t)fmin(fmax(values, 2), MOST_SMALL_VALUES)};
    size_t draws = 0;
    do {
        recipe.scale = recipe.few;
        BWI_TRY(add_drawn(list, generator, recipe));
    } while (++draws < SMALL_INPUTS &&
             (judge_odometer_advance(&odometer) ||
              (draws < FEWEST_WITH_LISTS && has_lists(generator->problem))));
    if (list->count > 0)
        qsort(list->items, list->count, sizeof *list->items, compare_inputs);
    return BW_OK;
}

/* A random graph has few shortest routes, so its counts would never grow. */
static bw_status add_layered(judge_inputs *list, judge_generator *generator, int64_t size)
{
    const uint64_t vertices = generator->problem->vertices.variables;
    const judge_recipe recipe = {.scale = (uint64_t)size,
                                 .cap = 4 * size,
                                 .at_most = generator->lengths,
                                 .pinned = vertices,
                                 .pin = 2 * size,
                                 .style = JUDGE_LAYERED_ITEMS};
    return vertices != 0 ? add_drawn(list, generator, recipe) : BW_OK;
}

static bool allows_larger(const judge_generator *generator, int64_t size)
{
    const bwi_problem *problem = generator->problem;
    bool does = false;
    for (uint64_t left = generator->sizes; left != 0; left &= left - 1) {
        const int64_t most = problem->variables[__builtin_ctzll(left)].most;
        does |= (most < INT64_MAX ? most : problem->usual_max) > size;
    }
    return does;
}

bw_status judge_add_growing(judge_inputs *list, judge_generator *generator)
{
    double bits = 0;
    for (int64_t size = 1, at_full_size = 0;
         size <= GROWING_SIZE && bits <= AMPLE_BITS && at_full_size < DRAWS_A_SIZE; size++) {
        judge_recipe recipe = {.scale = (uint64_t)size, .cap = size, .avoids_zero = true};
        BWI_TRY(add_layered(list, generator, size));
        /* In the first the sizes differ, or a wall or a range between them would never matter. */
        for (size_t i = 0; i <= DRAWS_A_SIZE; i++, recipe.near_most = generator->sizes)
            BWI_TRY(add_drawn(list, generator, recipe));
        if (list->count == 0)
            continue;
        judge_input *latest = &list->items[list->count - 1];
        BWI_TRY(judge_find_bits(&bits, &generator->asker, &latest->record));
        at_full_size += !allows_larger(generator, size);
    }
    return BW_OK;
}

/* ---- Extremes ---- */

bw_status judge_add_largest(judge_inputs *list, judge_generator *generator)
{
    return add_drawn(list, generator,
                     (judge_recipe){.scale = UINT64_MAX,
                                    .at_most = generator->case_counts,
                                    .near_most = generator->sizes | generator->lengths,
                                    .avoids_zero = true});
}

bw_status judge_add_bounds(judge_inputs *list, judge_generator *generator)
{
    const uint64_t numbers = generator->sizes | generator->positions | generator->lengths |
                             (generator->problem->is_batch ? 0 : generator->case_counts);
    uint64_t at_least = 0, at_most = 0;
    for (size_t i = 0, seen = 0; i < 2 * BWI_MAX_VARIABLES; i++) {
        for (; seen < list->count; seen++) {
            at_least |= list->items[seen].at_least;
            at_most |= list->items[seen].at_most;
        }
        const uint64_t number = numbers & bwi_variable_bit(i / 2);
        const judge_recipe lower = {.scale = MIDDLE_SCALE, .at_least = number, .avoids_zero = true};
        /* The sizes make room for a length or a position. */
        const judge_recipe upper = {
            .scale = (number & generator->lengths) != 0 ? UINT64_MAX : MIDDLE_SCALE,
            .at_most = number,
            .near_most =
                (number & (generator->lengths | generator->positions)) != 0 ? generator->sizes : 0,
            .avoids_zero = true};
        if ((number & ~(i % 2 == 0 ? at_least : at_most)) != 0)
            BWI_TRY(add_drawn(list, generator, i % 2 == 0 ? lower : upper));
    }
    return BW_OK;
}

bw_status judge_add_degenerate(judge_inputs *list, judge_generator *generator)
{
    const uint64_t sizes = generator->sizes, lengths = generator->lengths;
    BWI_TRY(
        add_drawn(list, generator,
                  (judge_recipe){.at_least = sizes | lengths, .scale = 1, .avoids_zero = true}));
    /* One side at its limit, and the others as short as can be. */
    for (uint64_t left = sizes; left != 0 && (sizes & (sizes - 1)) != 0; left &= left - 1)
        BWI_TRY(add_drawn(list, generator,
                          (judge_recipe){.scale = MIDDLE_SCALE,
                                         .at_most = left & -left,
                                         .at_least = sizes & ~(left & -left),
                                         .avoids_zero = true}));
    for (judge_item_style style = JUDGE_LEAST_ITEMS;
         style <= JUDGE_RISING_ITEMS && has_lists(generator->problem); style++) {
        BWI_TRY(add_drawn(list, generator, (judge_recipe){.scale = MIDDLE_SCALE, .style = style}));
        BWI_TRY(add_drawn(
            list, generator,
            (judge_recipe){.scale = UINT64_MAX, .at_most = sizes | lengths, .style = style}));
    }
    return BW_OK;
}

static bw_status add_tried_line(judge_inputs *list, judge_generator *generator, size_t line,
                                bool with_ranges)
{
    const bwi_problem *problem = generator->problem;
    uint64_t random = UINT64_MAX >> (BWI_MAX_VARIABLES - bwi_variable_count(problem));
    random &= ~generator->case_counts;
    for (size_t i = 0; i < problem->tried_count; i++) {
        const bwi_tried_range *range = &problem->tried[i];
        if (range->line != line)
            continue;
        if (range->first != range->last && !with_ranges)
            return BW_OK;
        random &= ~bwi_variable_bit(range->variable);
    }
    judge_odometer odometer = {0};
    /* With every number given, another attempt would be the same. */
    const judge_recipe recipe = {
        .scale = UINT64_MAX, .avoids_zero = random != 0, .odometer = &odometer, .try_line = line};
    size_t draws = 0;
    do
        BWI_TRY(add_drawn(list, generator, recipe));
    while (++draws < SMALL_INPUTS && judge_odometer_advance(&odometer));
    return BW_OK;
}

bw_status judge_add_tried(judge_inputs *list, judge_generator *generator, bool with_ranges)
{
    for (size_t line = 0; line < generator->problem->try_lines; line++)
        BWI_TRY(add_tried_line(list, generator, line, with_ranges));
    return BW_OK;
}

/* ---- Inputs that expose the known mistakes, found by running their models ---- */

static judge_hypotheses single_mistakes(judge_aim aim)
{
    judge_hypotheses wanted = {0};
    for (size_t i = 1; aim == JUDGE_OF_LOGIC && judge_logic_model(i).mistake != NULL; i++)
        wanted.bits[i] = 1;
    for (size_t i = 1; aim != JUDGE_OF_LOGIC && judge_arithmetic_model(i).mistake != NULL; i++)
        if (aim == JUDGE_OF_ARITHMETIC || judge_arithmetic_model(i).mistake->overflows_word)
            wanted.bits[0] |= UINT32_C(1) << i;
    return wanted;
}

bw_status judge_add_aimed(judge_inputs *list, judge_generator *generator,
                          const judge_inputs *candidates, judge_aim aim)
{
    enum { LARGEST_MODELLED = 200 };
    judge_hypotheses wanted = single_mistakes(aim);
    bwi_asker *asker = &generator->asker;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].size.keys[JUDGE_SIZES] <= LARGEST_MODELLED)
            BWI_TRY(judge_strike_exposed(&wanted, asker, &list->items[i].record));
    const size_t count = candidates->count;
    for (size_t i = 0; i < 2 * count; i++) {
        const bool is_turn_of_zeros = i >= count;
        const judge_input *input = &candidates->items[is_turn_of_zeros ? i - count : i];
        if ((input->zeros > 0) != is_turn_of_zeros)
            continue;
        const judge_hypotheses before = wanted;
        BWI_TRY(bwi_progress(asker->context, "aiming", (double)i / (double)(2 * count)));
        BWI_TRY(judge_strike_exposed(&wanted, asker, &input->record));
        if (!judge_same_hypotheses(&wanted, &before))
            (void)judge_inputs_add(list, input);
    }
    return BW_OK;
}
