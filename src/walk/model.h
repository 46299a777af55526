/* The system of a course, with what can be told from it at a glance. */
#ifndef BW_WALK_MODEL_H
#define BW_WALK_MODEL_H

#include "transition/system.h"
#include "walk/survey.h"

typedef struct {
    bwi_system system;
    uint64_t horizon; /* a(k) is the count for every k up to this */
    uint64_t settled; /* a(k) is the same for every k from this on; or BWI_UNLIMITED */
    bool *class_ends; /* whether each class holds an end */
    bool is_summed;
    double build_bytes;
} bwi_model;

typedef struct {
    uint64_t horizon;
    bool is_plain; /* unshrunk, for a second opinion */
    bool merges;   /* worth it only for a long table, or another method */
    bwi_effort effort;
} bwi_model_options;

/* Clear the model even after a failure. */
bw_status bwi_model_build(bwi_model *model, const bwi_course *course, bwi_model_options options,
                          bw_context *context);
void bwi_model_clear(bwi_model *model);

/* True only if a(k) is 0. */
bool bwi_model_is_zero(const bwi_model *model, const bwi_index *k);

#endif
