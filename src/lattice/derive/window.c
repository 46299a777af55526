#include "lattice/derive/window.h"

enum { MOST_OFFSETS = 200000, MOST_COLUMNS = 6000 };

static const double LOOKUP_OPERATIONS = 60;

static uint32_t *slot_of(const bwi_offset_window *window, bw_point offset)
{
    const bwi_site site = {offset, 0};
    return bwi_site_is_near(site) ? bwi_vertex_index_slot(&window->index, bwi_site_vertex(site))
                                  : NULL;
}

bool bwi_offset_window_column(uint32_t *column, const bwi_offset_window *window, bw_point offset)
{
    const uint32_t *slot = slot_of(window, offset);
    if (slot != NULL && *slot != 0)
        *column = window->columns[*slot - 1];
    return slot != NULL && *slot != 0;
}

static void visit(bwi_offset_window *window, bw_point offset, double radius)
{
    uint32_t *slot = slot_of(window, offset);
    if (slot == NULL || *slot != 0 || bwi_model_gauge(window->model, offset) > radius)
        return;
    (void)bwi_vertex_index_append(&window->index, slot, bwi_site_vertex((bwi_site){offset, 0}));
    BWI_APPEND(window->offsets, window->count, window->capacity) = offset;
}

/* By differences of steps, which suit the polytope however it slants; and by unit vectors, for a
 * lattice that those do not span. To miss an offset would only leave fewer relations. */
static bw_status flood(bwi_offset_window *window, double radius)
{
    bwi_model *model = window->model;
    const bwi_monomial *steps = model->steps.terms;
    const size_t ways = model->steps.count + model->rank;
    visit(window, (bw_point){{0}}, radius);
    for (size_t i = 0; i < window->count; i++) {
        if (window->count > MOST_OFFSETS)
            return bwi_model_too_large(model);
        BWI_TRY(bwi_model_spend(model, LOOKUP_OPERATIONS * (double)(2 * ways)));
        for (size_t way = 0; way < ways; way++) {
            bw_point by = {{0}};
            if (way < model->rank)
                by.at[way] = 1;
            else
                by = bwi_point_add(steps[way - model->rank].power, -1,
                                   steps[(way - model->rank + 1) % model->steps.count].power);
            visit(window, bwi_point_add(window->offsets[i], 1, by), radius);
            visit(window, bwi_point_add(window->offsets[i], -1, by), radius);
        }
    }
    return BW_OK;
}

typedef struct {
    double gauge;
    uint32_t number;
} ranked;

static int by_gauge(const void *first, const void *second)
{
    const ranked *a = first, *b = second;
    return a->gauge != b->gauge ? BWI_COMPARE(a->gauge, b->gauge)
                                : BWI_COMPARE(a->number, b->number);
}

/* `orbit` has room for every offset. */
static size_t fill_orbit(bwi_offset_window *window, uint32_t *orbit, uint32_t leader)
{
    const bwi_lattice_line *line = window->line;
    const uint32_t column = (uint32_t)window->column_count++;
    window->leaders[column] = orbit[0] = leader;
    window->columns[leader] = column;
    size_t count = 1;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < line->symmetry_count; j++) {
            bw_point image = {{0}};
            for (size_t axis = 0; axis < window->model->rank; axis++)
                image.at[axis] = (int64_t)bwi_point_dot(&line->symmetries[j].rows[axis],
                                                        &window->offsets[orbit[i]]);
            const uint32_t *slot = slot_of(window, image);
            if (slot != NULL && *slot != 0 && window->columns[*slot - 1] == 0)
                window->columns[orbit[count++] = *slot - 1] = column;
        }
    return count;
}

static bw_status number_columns(bwi_offset_window *window)
{
    BWI_FREED ranked *order = bwi_new(window->count, sizeof *order);
    BWI_FREED uint32_t *orbit = bwi_new(window->count, sizeof *orbit);
    for (uint32_t i = 0; i < window->count; i++)
        order[i] = (ranked){bwi_model_gauge(window->model, window->offsets[i]), i};
    qsort(order, window->count, sizeof *order, by_gauge);
    window->columns = bwi_new(window->count, sizeof *window->columns);
    window->leaders = bwi_new(window->count + BWI_OPEN_SUMS, sizeof *window->leaders);
    window->column_count = BWI_OPEN_SUMS;
    for (size_t i = 0; i < window->count; i++)
        if (window->columns[order[i].number] == 0) {
            const size_t images =
                fill_orbit(window, orbit, order[i].number) * (window->line->symmetry_count + 1);
            BWI_TRY(bwi_model_spend(window->model, LOOKUP_OPERATIONS * (double)images));
        }
    return window->column_count > MOST_COLUMNS ? bwi_model_too_large(window->model) : BW_OK;
}

/* ---- Relations ----
 * With m the site plus the centre, the sum over the steps s of this factor times w_s c(m - s) is 0:
 *
 *   walks, for an axis a:       (k + 1) s_a - m_a    from the derivative of P^(k + 1)
 *   paths, for axes a < b:      s_b m_a - s_a m_b    from the derivatives of 1/Q
 *   paths, unless m is 0:       1                    from Q times 1/Q; it has the axes 0 and 0 */

static void list_at(bwi_offset_window *window, bw_point centre)
{
    const bwi_model *model = window->model;
    bwi_relation relation = {.centre = centre};
    for (size_t i = 0; i < model->steps.count; i++) {
        uint32_t column = 0;
        if (!bwi_offset_window_column(&column, window,
                                      bwi_point_add(centre, -1, model->steps.terms[i].power)))
            return;
        relation.last_column = FLINT_MAX(relation.last_column, column);
    }
    for (size_t a = 0; a < model->rank; a++)
        for (size_t b = a; b < model->rank; b++) {
            relation.first_axis = a;
            relation.second_axis = b;
            if (model->is_paths ? a < b || b == 0 : a == b)
                BWI_APPEND(window->relations, window->relation_count, window->relation_capacity) =
                    relation;
        }
}

static int by_last_column(const void *first, const void *second)
{
    const bwi_relation *a = first, *b = second;
    if (a->last_column != b->last_column)
        return BWI_COMPARE(a->last_column, b->last_column);
    const int order = bwi_point_compare(&a->centre, &b->centre);
    return order != 0 ? order
                      : BWI_COMPARE(a->first_axis * BW_MAX_DIMENSION + a->second_axis,
                                    b->first_axis * BW_MAX_DIMENSION + b->second_axis);
}

/* Each relation has an image that holds a leader, and its other images say the same. */
static bw_status list_relations(bwi_offset_window *window)
{
    const bwi_laurent *steps = &window->model->steps;
    BWI_SCOPED(bwi_laurent_clear) bwi_laurent centres = {0};
    BWI_TRY(bwi_model_spend(window->model, LOOKUP_OPERATIONS * (double)window->column_count *
                                               (double)steps->count * 4));
    for (size_t column = BWI_OPEN_SUMS; column < window->column_count; column++)
        for (size_t i = 0; i < steps->count; i++)
            bwi_laurent_add(
                &centres,
                bwi_point_add(window->offsets[window->leaders[column]], 1, steps->terms[i].power),
                &(fmpz){1});
    bwi_laurent_tidy(&centres);
    for (size_t i = 0; i < centres.count; i++)
        list_at(window, centres.terms[i].power);
    if (window->relation_count > 0)
        qsort(window->relations, window->relation_count, sizeof(bwi_relation), by_last_column);
    return BW_OK;
}

bw_status bwi_offset_window_init(bwi_offset_window *window, const bwi_lattice_line *line,
                                 double radius, bwi_model *model)
{
    *window = (bwi_offset_window){.line = line, .model = model};
    bwi_vertex_index_init(&window->index, NULL, 0);
    BWI_TRY(flood(window, radius));
    BWI_TRY(number_columns(window));
    return list_relations(window);
}

void bwi_offset_window_clear(bwi_offset_window *window)
{
    bwi_vertex_index_clear(&window->index);
    bwi_free(window->offsets);
    bwi_free(window->columns);
    bwi_free(window->leaders);
    bwi_free(window->relations);
}

static void set_linear(fmpz_poly_t polynomial, int64_t constant, int64_t slope)
{
    fmpz_poly_set_si(polynomial, constant);
    fmpz_poly_set_coeff_si(polynomial, 1, slope);
}

/* Q times 1/Q is 1 at the origin, so that relation is in doubt where its centre is there. */
static void doubt_origin(bwi_echelon *echelon, bw_point at_zero, bw_point stride)
{
    BWI_TEMPORARY(fmpz_poly, common);
    BWI_TEMPORARY(fmpz_poly, coordinate);
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        set_linear(coordinate, at_zero.at[axis], stride.at[axis]);
        fmpz_poly_gcd(common, common, coordinate);
    }
    fmpz_poly_primitive_part(common, common);
    fmpz_poly_lcm(echelon->doubt, echelon->doubt, common);
}

bw_status bwi_offset_window_relate(bwi_echelon *echelon, const bwi_offset_window *window,
                                   size_t relation)
{
    const bwi_model *model = window->model;
    const bwi_relation *listed = &window->relations[relation];
    const size_t a = listed->first_axis, b = listed->second_axis;
    const bwi_site origin = window->line->origin, stride = window->line->stride;
    const bw_point m = bwi_point_add(origin.at, 1, listed->centre);
    const bool is_constant = model->is_paths && a == b;
    /* The factor is s_a times the first, plus s_b or 1 times the second. */
    BWI_TEMPORARY(fmpz_poly, first);
    BWI_TEMPORARY(fmpz_poly, second);
    BWI_TEMPORARY(fmpz_poly, value);
    if (is_constant) {
        fmpz_poly_one(second);
        if (!echelon->is_probe)
            doubt_origin(echelon, m, stride.at);
    } else if (model->is_paths) {
        set_linear(first, -m.at[b], -stride.at.at[b]);
        set_linear(second, m.at[a], stride.at.at[a]);
    } else {
        set_linear(first, origin.moves + 1, stride.moves);
        set_linear(second, -m.at[a], -stride.at.at[a]);
    }
    for (size_t i = 0; i < model->steps.count; i++) {
        const bwi_monomial *step = &model->steps.terms[i];
        fmpz_poly_scalar_mul_si(value, second, a == b ? 1 : step->power.at[b]);
        fmpz_poly_scalar_addmul_fmpz(value, first, &(fmpz){step->power.at[a]});
        fmpz_poly_scalar_mul_fmpz(value, value, &step->coefficient);
        uint32_t column = 0;
        (void)bwi_offset_window_column(&column, window,
                                       bwi_point_add(listed->centre, -1, step->power));
        bwi_echelon_write(echelon, column, value);
    }
    BWI_TRY(bwi_model_spend(window->model, 4 * LOOKUP_OPERATIONS * (double)model->steps.count));
    return bwi_echelon_add(echelon, relation);
}
