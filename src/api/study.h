/* What the handles for the study of a sequence hold. */
#ifndef BW_API_STUDY_H
#define BW_API_STUDY_H

#include "board/question.h"
#include "recurrence/holonomic/fit/scalar.h"
#include "recurrence/recurrence.h"

struct bw_sequence {
    bw_question *question; /* as it was given; NULL for a list */
    bw_family family;
    bw_point direction; /* of paths */
    /* It is known to have constant coefficients: by the question's recurrence, or else by this. */
    bool is_constant;
    bwi_system system;
    bwi_fractions terms; /* of a list: those that are studied */
    mpz_t every, first;
    int64_t offset;
};

enum { BWI_PROOF_SIZE = 320 };

/* `sequence` is the constant kind, and `scalar` the polynomial one. Each numbers its terms from 0,
 * and the lists from the offset. */
struct bw_recurrence {
    bw_recurrence_facts facts;
    bwi_rational_recurrence sequence;
    bwi_scalar scalar;
    int64_t offset;
    bw_integers *signature, *initial, *numerator, *denominator, **coefficients;
    char proof[BWI_PROOF_SIZE];
};

/* A new list of its coefficients. */
bw_integers *bwi_integers_of(const fmpz_poly_t polynomial);

/* As bw_sequence_of_terms. */
bw_status bwi_sequence_of_list(bw_sequence **sequence, const bwi_fractions *terms,
                               const mpz_t every, const mpz_t first, int64_t offset,
                               bw_context *context);

/* For a sequence that is not known to have constant coefficients: sets the scalar, of any degree,
 * the proof, and the facts of a guess. */
bw_status bwi_fit_sequence(bw_recurrence *found, const bw_sequence *sequence, bool may_guess,
                           bw_context *context);

#endif
