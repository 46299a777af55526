/* Take a linear function g, and give each move m the weight exp(-g(m)). If the weights add up to at
 * most 1 they are the odds of a random path, which passes a square at most once. Every path to the
 * end has the odds exp(-g(end - start)), so there are at most exp(g(end - start)) of them. We seek
 * the best g among the mixtures of the cone's two edges. A move's own weight multiplies its odds,
 * without its sign. */
#include "paths/tables.h"
#include "paths/tuning.h"

enum { SCALE_HALVINGS = 20, MIXTURE_NARROWINGS = 24, MOST_LISTED_STEPS = 16 };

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

/* Every move raises the sum of the two edges, and so at least one of them. No square is met twice.
 */
double bwi_paths_longest(const bwi_board_instance *instance)
{
    double least = INFINITY;
    double least_on[] = {INFINITY, INFINITY};
    for (size_t i = 0; i < instance->question->move_count; i++) {
        const double rises[] = {rise_of(instance, 0, i), rise_of(instance, 1, i)};
        const size_t edge = rises[1] > rises[0];
        least = fmin(least, rises[0] + rises[1]);
        least_on[edge] =
            fmin(least_on[edge], instance->question->has_long_ranges ? 1 : rises[edge]);
    }
    const double gains[] = {bwi_paths_gain(instance, 0), bwi_paths_gain(instance, 1)};
    const double by_rises =
        fmin((gains[0] + gains[1]) / least, gains[0] / least_on[0] + gains[1] / least_on[1]);
    return floor(fmin(by_rises, bwi_rectangle_area(bwi_instance_path_box(instance)))) +
           instance->leaves;
}

/* On a wrapped axis, and among those that are legal, all the steps of a range may matter. */
double bwi_paths_choices(const bwi_board_instance *instance)
{
    const bw_question *question = instance->question;
    if (!question->has_slides && !question->has_long_ranges)
        return (double)question->move_count;
    const bw_rectangle box = bwi_question_draws_legal(question)
                                 ? instance->board
                                 : bwi_paths_clip(instance, bwi_instance_path_box(instance), true);
    const double width = (double)((bwi_i128)box.x_max - box.x_min + 1);
    const double height = (double)((bwi_i128)box.y_max - box.y_min + 1);
    const double slide =
        bwi_question_draws_legal(question) ? fmax(width, height) : bwi_paths_longest(instance) + 1;
    double choices = 0;
    for (size_t i = 0; i < question->move_count; i++)
        choices += question->moves[i].kind == BWI_SLIDE
                       ? fmin(slide, (double)bwi_longest_slide(question, question->moves[i]))
                       : 1;
    for (size_t i = 0; i < question->range_count && question->has_long_ranges; i++) {
        const bw_rectangle r = question->ranges[i].steps;
        choices += fmin(instance->cone->wraps_x ? INFINITY : width,
                        (double)(r.x_max - (bwi_i128)r.x_min + 1)) *
                   fmin(instance->cone->wraps_y ? INFINITY : height,
                        (double)(r.y_max - (bwi_i128)r.y_min + 1));
    }
    return choices;
}

double bwi_legal_seconds(const bwi_board_instance *instance)
{
    const bw_question *question = instance->question;
    const double moves = question->has_slides ? bwi_paths_choices(instance)
                         : question->range_count > 0
                             ? (double)(question->range_count * (4 + instance->blocked.count))
                             : (double)question->move_count;
    return BWI_LEGAL_SQUARE_SECONDS + moves * BWI_FRONTIER_MOVE_SECONDS;
}

/* The sum of exp(-g t) for t from low to high, over its largest term. */
static double geometric_sum(double g, int64_t low, int64_t high)
{
    const double terms = (double)((uint64_t)high - (uint64_t)low) + 1;
    return g == 0 ? terms : expm1(-fabs(g) * terms) / expm1(-fabs(g));
}

static double range_odds(const bwi_board_instance *instance, double first, double second)
{
    const bwi_vector *edges = instance->cone->edges;
    const double x = first * (double)edges[0].x + second * (double)edges[1].x;
    const double y = first * (double)edges[0].y + second * (double)edges[1].y;
    double odds = 0;
    for (size_t i = 0; i < instance->question->range_count; i++) {
        const bw_rectangle r = instance->question->ranges[i].steps;
        const double least =
            x * (double)(x > 0 ? r.x_min : r.x_max) + y * (double)(y > 0 ? r.y_min : r.y_max);
        odds += exp(M_LN2 * bwi_question_weight_bits(instance->question,
                                                     instance->question->ranges[i].weight) -
                    least) *
                geometric_sum(x, r.x_min, r.x_max) * geometric_sum(y, r.y_min, r.y_max);
    }
    return odds;
}

/* One weight may be within 10^-18 of 1, so what it leaves is found directly. */
static bool weights_fit(const bwi_board_instance *instance, double first, double second)
{
    const bw_question *question = instance->question;
    const bool by_ranges = question->has_long_ranges ||
                           (question->range_count > 0 && question->move_count > MOST_LISTED_STEPS);
    double room = 1;
    double others = by_ranges ? range_odds(instance, first, second) : 0;
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        if (move.kind != BWI_SLIDE && by_ranges)
            continue;
        const double rise = first * rise_of(instance, 0, i) + second * rise_of(instance, 1, i);
        const double g = rise - M_LN2 * bwi_question_weight_bits(question, move.weight);
        if (move.kind == BWI_SLIDE)
            others += exp(-g) / -expm1(-rise);
        else if (g < M_LN2 && room == 1 && g > 0)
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

/* Under BW_RANDOM_LEGAL this is a guess. Few totals occur often, unless the moves are long. */
double bwi_paths_bits(const bwi_board_instance *instance)
{
    const bw_question *question = instance->question;
    const bwi_weights *weights = question->weights;
    const double longest = bwi_paths_longest(instance);
    const double scale =
        weights == NULL ? 0 : bwi_denominator_bits(weights->values, weights->count);
    const double move_bits = bwi_question_move_bits(question);
    const double starts = log2(bwi_rectangle_area(instance->start_box));
    if (bwi_question_draws_legal(question)) {
        const double often = question->has_slides || question->has_long_ranges ? longest : 2;
        return starts +
               (move_bits + question->has_slides * log2(longest + 1)) *
                   fmin(often * longest, bwi_rectangle_area(bwi_instance_path_box(instance)));
    }
    const double ends =
        instance->leaves || instance->sums_ends ? log2(bwi_rectangle_area(instance->end_box)) : 0;
    const double rough = longest * move_bits;
    return starts + ends + (instance->leaves ? move_bits : 0) + (longest + 1) * scale +
           (rough <= SHORT_BITS ? rough : fmin(rough, best_bound(instance)));
}
