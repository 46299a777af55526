/* Inclusion and exclusion over the first blocked square that a path meets. The start has the
 * coefficient 1, and a blocked square minus the clean paths to it. The clean paths to a square are
 * then the sum, over the nodes before it, of the coefficient times all the paths from there. */
#include "lattice/multinomials.h"

#include "lattice/bounds.h"
#include "lattice/free_count.h"

enum { MOST_NODES = 16 };
static const char TOO_MANY_TERMS[] = "the sum has too many terms";

const char *bwi_multinomial_obstacle(const bwi_lattice *lattice)
{
    bool is_unit = lattice->move_count == lattice->dimension && lattice->weights == NULL;
    for (size_t axis = 0; axis < lattice->dimension && is_unit; axis++) {
        const bw_point unit = bwi_axis_normal(axis, 1);
        is_unit = false;
        for (size_t i = 0; i < lattice->move_count; i++)
            is_unit |=
                !lattice->moves[i].slides && bwi_point_compare(&lattice->moves[i].by, &unit) == 0;
    }
    return is_unit && lattice->is_paths && lattice->wraps == 0 && !lattice->free_start
               ? NULL
               : "past two dimensions, it is for plain paths by the unit steps";
}

/* Adds sign times the coefficient times the paths across a box. The steps along each axis in turn
 * are shuffled into those before, which is one binomial. */
static void add_paths(bwi_binomial_sum *sum, const bwi_binomial_sum *coefficient, int sign,
                      bw_box box)
{
    if (bwi_box_is_empty(&box))
        return;
    BWI_SCOPED(bwi_binomial_sum_clear) bwi_binomial_sum product = {0};
    uint64_t steps = 0;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        const uint64_t more = (uint64_t)(box.high.at[axis] - box.low.at[axis]);
        BWI_SCOPED(bwi_binomial_sum_clear) bwi_binomial_sum longer = {0};
        bwi_binomial_sum_add_multiple(&longer, axis == 0 ? coefficient : &product, 1, steps, more);
        BWI_SWAP(bwi_binomial_sum, product, longer);
        steps += more;
    }
    bwi_binomial_sum_add_multiple(sum, &product, sign, 0, 0);
}

/* Within walls, the count is a sum over the start's images. */
static const char *add_images(bwi_binomial_sum *sum, const bwi_lattice *lattice)
{
    BWI_LOCAL(bwi_free_count, count);
    const char *obstacle = bwi_lattice_unfold(&count, lattice, (bwi_extent){0});
    if (obstacle != NULL)
        return obstacle;
    for (const bwi_monomial *end = count.ends.terms; end < count.ends.terms + count.ends.count;
         end++) {
        BWI_SCOPED(bwi_binomial_sum_clear) bwi_binomial_sum strength = {0};
        bwi_binomial_sum_set_one(&strength);
        fmpz_get_mpz(strength.terms->coefficient, &end->coefficient);
        add_paths(sum, &strength, 1, (bw_box){.high = end->power});
    }
    return sum->overflowed ? TOO_MANY_TERMS : NULL;
}

const char *bwi_multinomial_sum(bwi_binomial_sum *sum, const bwi_lattice *lattice)
{
    if (lattice->starts.count != 1 || lattice->ends.count != 1 || lattice->leaves ||
        !bwi_box_is_square(lattice->starts.at) || !bwi_box_is_square(lattice->ends.at))
        return "past two dimensions, it is for one start and one end";
    /* It holds every path, and the board holds it. */
    const bw_box box = {lattice->starts.at->low, lattice->ends.at->low};
    const bw_point ones = {{1, 1, 1, 1, 1, 1}};
    if (bwi_point_dot(&ones, &box.high) - bwi_point_dot(&ones, &box.low) > INT64_MAX)
        return "the paths are too long";
    if (lattice->wall_count > 0)
        return add_images(sum, lattice);
    /* In sorted order, no path leads back to an earlier square. */
    bw_point nodes[MOST_NODES] = {box.low};
    size_t count = 1;
    for (size_t i = 0; i < lattice->blocked.count; i++) {
        const bw_box *blocked = lattice->blocked.at + i, part = bwi_box_intersect(*blocked, box);
        if (bwi_box_is_empty(&part))
            continue;
        if (count == MOST_NODES || !bwi_box_is_square(blocked))
            return "there are too many blocked squares";
        nodes[count++] = part.low;
    }
    bwi_binomial_sum coefficients[MOST_NODES] = {{0}};
    bwi_binomial_sum_set_one(coefficients);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++)
            add_paths(coefficients + j, coefficients + i, -1, (bw_box){nodes[i], nodes[j]});
        add_paths(sum, coefficients + i, 1, (bw_box){nodes[i], box.high});
        bwi_binomial_sum_clear(coefficients + i);
    }
    return sum->overflowed ? TOO_MANY_TERMS : NULL;
}
