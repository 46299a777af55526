/* The coefficients c(m) of P^k or of 1/Q, in coordinates where the steps span the whole lattice. */
#ifndef BW_LATTICE_DERIVE_MODEL_H
#define BW_LATTICE_DERIVE_MODEL_H

#include "lattice/derive/derive.h"
#include "linear/graph_source.h"

typedef struct {
    bwi_wall side;
    double inward[BW_MAX_DIMENSION],
        depth; /* their quotient is the gauge, where this one decides */
} bwi_facet;

typedef struct {
    bool is_paths;
    size_t rank;       /* of points */
    size_t size;       /* of sites: one more for walks, whose moves come first */
    fmpz_mat_t basis;  /* a row for each coordinate of a site, in echelon form */
    bwi_laurent steps; /* P or Q */
    bw_point *corners; /* the powers of those, less some that are no vertex of their hull */
    size_t corner_count;
    bwi_facet *facets; /* of that hull, the Newton polytope */
    size_t facet_count, facet_capacity;
    bw_point step_sum; /* of the powers: their mean is the polytope's centre */

    bwi_derivation_limits *left;
    bwi_job job;
} bwi_model;

/* Its lattice holds the stride too, unless that is NULL. Clear it even after a failure. */
bw_status bwi_model_init(bwi_model *model, const bwi_free_count *count, const bwi_site *stride,
                         bwi_derivation_limits *limits, bw_context *context);
void bwi_model_clear(bwi_model *model);

/* Takes so many short operations from one of the limits; or from that of searching. */
bw_status bwi_model_spend_from(bwi_model *model, double *seconds_left, double operations);

static inline bw_status bwi_model_spend(bwi_model *model, double operations)
{
    return bwi_model_spend_from(model, &model->left->searching_seconds, operations);
}

static inline bw_status bwi_model_too_large(const bwi_model *model)
{
    return BWI_FAIL(model->job.context, BW_LIMIT, "the system of these steps is too large");
}

/* Of a small problem of linear algebra over the integers. */
#define BWI_SOLVING_OPERATIONS 6000.0

/* ---- Sites ---- */

/* The sum of two sites then fits a word, and a product with a facet's normal 128 bits. */
enum { BWI_SITE_BITS = 61 };

/* The shortest in its direction; and its moves, or if it has none, its largest coordinate. */
bwi_site bwi_site_primitive(bwi_site site);
int64_t bwi_site_length(bwi_site site);

static inline bwi_site bwi_site_add(bwi_site a, int64_t times, bwi_site b)
{
    return (bwi_site){bwi_point_add(a.at, times, b.at), a.moves + times * b.moves};
}

static inline bwi_site bwi_model_step(const bwi_model *model, bw_point power)
{
    return (bwi_site){power, !model->is_paths};
}

/* Sets `size` numbers. */
void bwi_site_row(fmpz *row, const bwi_model *model, bwi_site site);

/* From the count's coordinates to the model's, rounded up. *period is the least multiple of the
 * site that needs no rounding, or 0 if it is outside the steps' span. */
bw_status bwi_model_locate(bwi_site *site, uint64_t *period, const bwi_model *model);

/* False if c is 0 there, since it is outside the cone of the steps. */
bool bwi_model_reaches(const bwi_model *model, bwi_site site);

/* The least r such that -offset lies in r times the polytope, moved to have its centre at 0. */
double bwi_model_gauge(const bwi_model *model, bw_point offset);

/* Whether a window may as well hold an offset as a leg go there. */
bool bwi_model_is_close(const bwi_model *model, bwi_site offset);

/* Moves `count` rising numbers below `total` on to the next such choice. False after the last. */
bool bwi_next_choice(size_t *chosen, size_t count, size_t total);

/* For a site within BWI_NEAR_SITE of 0. */
enum { BWI_NEAR_SITE = 1 << 17 };
bool bwi_site_is_near(bwi_site site);
bwi_vertex bwi_site_vertex(bwi_site site);

/* ---- Linear forms in the values around a site ---- */

/* In one dimension: the sum of c(site + u) for all u >= 0, and that for all u. */
typedef enum { BWI_TAIL, BWI_TOTAL, BWI_OPEN_SUMS } bwi_open_sum;

/* The sum of e_u c(site + u) over the terms e_u x^u, and multiples of those two. All zeros is 0. */
typedef struct {
    bwi_laurent terms;
    fmpz sums[BWI_OPEN_SUMS];
} bwi_linear_form;

typedef struct {
    bwi_linear_form *at;
    size_t count, capacity;
} bwi_linear_forms;

void bwi_linear_forms_clear(bwi_linear_forms *forms);
/* A new last one, which is 0. */
bwi_linear_form *bwi_linear_forms_add(bwi_linear_forms *forms);

/* Adds a form around site + offset to one around the site. The offset's moves are not negative. */
bw_status bwi_linear_form_add(bwi_linear_form *sum, const bwi_linear_form *form, bwi_site offset,
                              bwi_model *model);

/* Sets a constant column of the forms' values for each site, by a small table. */
bw_status bwi_tabulate(bwi_rational_matrix *values, const bwi_linear_forms *forms,
                       const bwi_site *sites, size_t site_count, bwi_model *model);

/* One of a count's ends or tails. */
typedef struct {
    bwi_site site;
    const fmpz *coefficient; /* NULL if it is off the model's lattice, and so counts 0 */
    bwi_open_sum sum;        /* BWI_OPEN_SUMS for a single end */
} bwi_placed_end;

static inline size_t bwi_end_count(const bwi_free_count *count)
{
    return count->ends.count + count->tail_count;
}

/* It is first moved by a site in the count's coordinates. */
bw_status bwi_place_end(bwi_placed_end *end, const bwi_free_count *count, size_t index,
                        bwi_site moved, const bwi_model *model);
/* To a form around a site of no more moves. Tidy its terms after the last end. */
bw_status bwi_linear_form_add_end(bwi_linear_form *sum, const bwi_placed_end *end, bwi_site site,
                                  bwi_model *model);

/* ---- Symmetry ---- */

typedef struct {
    bw_point rows[BW_MAX_DIMENSION];
} bwi_linear_map;

/* Generators of the group that keeps the weighted steps and fixes two sites, as it acts on the
 * offsets from such a site. The caller frees them. */
bwi_linear_map *bwi_model_symmetries(size_t *count, const bwi_model *model, bwi_site first,
                                     bwi_site second);

/* ---- The system along a line ---- */

/* v(t) holds the values of `basis` around origin + t stride. Then v(t + 1) = step(t) v(t), and the
 * values of the wanted forms there are reading(t) v(t). Each is proved at every integer t that is
 * no root of its own denominator, or of `doubt`. */
typedef struct {
    bwi_linear_forms basis;
    bwi_rational_matrix step, reading;
    fmpz_poly_t doubt;
} bwi_line_system;

/* Clear it even after a failure. */
bw_status bwi_line_system_init(bwi_line_system *system, const bwi_linear_forms *wanted,
                               bwi_site origin, bwi_site stride, bwi_model *model);
void bwi_line_system_clear(bwi_line_system *system);

#endif
