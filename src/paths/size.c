/* Take a linear function g, and give each move m the weight exp(-g(m)). If the weights add up to at
 * most 1 they are the odds of a random path, which passes a square at most once. Every path to the
 * end has the odds exp(-g(end - start)), so there are at most exp(g(end - start)) of them. We seek
 * the best g among the mixtures of the cone's two edges. */
#include "paths/tables.h"

enum { SCALE_HALVINGS = 20, MIXTURE_NARROWINGS = 24 };

/* Ratios and scales lie between exp(-this) and exp(this). */
static const double LOG_RANGE = 100;
static const double GOLDEN_SECTION = 0.6180339887498949;
/* A bound that is this low is good enough. */
static const double SHORT_BITS = 128;

double bwi_paths_gain(const bwi_board_instance *instance, size_t edge)
{
    return fmax(0, (double)bwi_instance_gain(instance, instance->cone->edges[edge]));
}

static double rise_of(const bwi_board_instance *instance, size_t edge, size_t move)
{
    return (double)bwi_dot(instance->cone->edges[edge],
                           bwi_move_vector(instance->question->moves[move]));
}

double bwi_paths_longest(const bwi_board_instance *instance)
{
    double least = INFINITY;
    for (size_t i = 0; i < instance->question->move_count; i++)
        least = fmin(least, rise_of(instance, 0, i) + rise_of(instance, 1, i));
    return floor((bwi_paths_gain(instance, 0) + bwi_paths_gain(instance, 1)) / least) +
           instance->leaves;
}

/* One weight may be within 10^-18 of 1, so what it leaves is found directly. */
static bool weights_fit(const bwi_board_instance *instance, double first, double second)
{
    double room = 1;
    double others = 0;
    for (size_t i = 0; i < instance->question->move_count; i++) {
        const double g = first * rise_of(instance, 0, i) + second * rise_of(instance, 1, i);
        if (instance->question->moves[i].kind == BWI_SLIDE)
            others += 1 / expm1(g);
        else if (g < M_LN2 && room == 1)
            room = -expm1(-g);
        else
            others += exp(-g);
    }
    return others <= room;
}

static double bound_for(const bwi_board_instance *instance, double log_ratio)
{
    const double first = 1 / (1 + exp(log_ratio));
    const double second = 1 / (1 + exp(-log_ratio));
    double low = -LOG_RANGE;
    double high = LOG_RANGE;
    for (int i = 0; i < SCALE_HALVINGS; i++) {
        const double scale = exp((low + high) / 2);
        *(weights_fit(instance, scale * first, scale * second) ? &high : &low) = (low + high) / 2;
    }
    return exp(high) *
           (first * bwi_paths_gain(instance, 0) + second * bwi_paths_gain(instance, 1)) / M_LN2;
}

static double best_bound(const bwi_board_instance *instance)
{
    double low = -LOG_RANGE / 2;
    double high = LOG_RANGE / 2;
    double inner[] = {high - GOLDEN_SECTION * (high - low), low + GOLDEN_SECTION * (high - low)};
    double bounds[] = {bound_for(instance, inner[0]), bound_for(instance, inner[1])};
    for (int i = 0; i < MIXTURE_NARROWINGS; i++) {
        const size_t better = bounds[1] < bounds[0];
        *(better == 0 ? &high : &low) = inner[1 - better];
        inner[1 - better] = inner[better];
        bounds[1 - better] = bounds[better];
        inner[better] = low + high - inner[1 - better];
        bounds[better] = bound_for(instance, inner[better]);
    }
    return fmin(bounds[0], bounds[1]);
}

double bwi_paths_bits(const bwi_board_instance *instance)
{
    /* With slides, each move also chooses whether it goes on from the one before. */
    const double choices =
        (double)instance->question->move_count * (instance->question->has_slides ? 2 : 1);
    const double rough = bwi_paths_longest(instance) * log2(choices);
    const double exits = instance->leaves      ? choices * bwi_rectangle_area(instance->end_box)
                         : instance->sums_ends ? bwi_rectangle_area(instance->end_box)
                                               : 1;
    return log2(bwi_rectangle_area(instance->start_box) * exits) +
           (rough <= SHORT_BITS ? rough : fmin(rough, best_bound(instance)));
}
