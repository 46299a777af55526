/* Thresholds, bounds on work, and the constants of the cost functions. */
#ifndef BW_RECURRENCE_MODULAR_TUNING_H
#define BW_RECURRENCE_MODULAR_TUNING_H

#define BWI_PRODUCTS_PER_MULMOD 2.4
#define BWI_SPLITTING_PRODUCTS 2.2 /* for each unit of degree */

/* ---- Recurrences and their terms ---- */

enum {
    BWI_ROWS_PER_KEPT = 5,    /* modulo p^e, about one in this many of the possible rows is kept, */
    BWI_RARE_ROWS_PRIME = 11, /* and from this p on, */
    BWI_ROWS_PER_KEPT_RARELY = 20,
    BWI_CYCLE_MIN_BITS = 256 /* a shorter k is never worth reducing */
};
#define BWI_ROW_SECONDS 4e-7
#define BWI_RANGE_TERM_SECONDS 3e-8
#define BWI_PERIOD_POWERS 6.0

/* ---- Whole vectors ---- */

enum { BWI_VECTOR_SPARE_TERMS = 32 }; /* a projection's rule is tried once it has held this long */
#define BWI_VECTOR_EDGE_SECONDS 5e-10
#define BWI_VECTOR_STATE_SECONDS 3e-9

/* ---- Tables for batches ---- */

enum {
    BWI_TABLE_FIRST_CALLS = 4,
    BWI_TABLE_MAX_EXPONENT_BITS = 4096,
    BWI_WINDOW_MAX_BITS = 12,
    BWI_PREFETCH_WORDS = 64, /* of an entry; the hardware fetches the rest of a long one */
    BWI_BATCH_OUTLOOK = 3,   /* a batch is taken to go on this many times as long as it has */
    BWI_TABLES_MEMORY_SHARE =
        4 /* tables take at most one part in this many of the memory allowed */
};
#define BWI_TABLES_MAX_BYTES 0x1p25

/* ---- Valuations ---- */

enum {
    BWI_DEGENERACY_PER_ORDER = 6 /* classes of k are tried modulo up to this times the order */
};
#define BWI_DEGENERACY_SECONDS 0.2

#endif
