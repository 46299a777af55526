/* The limits on what is read. docs/limits.md states them. */
#ifndef BW_TEXT_BOUNDS_H
#define BW_TEXT_BOUNDS_H

enum {
    BWI_MAX_LINE_BYTES = 1 << 26,
    BWI_MAX_LINE_TOKENS = 4096,
    BWI_MAX_TITLE_LINES = 1000,
    BWI_MAX_NUMBER_LENGTH = 20000000,
    BWI_MAX_EXPRESSION_DEPTH = 200,
    /* Of any number written out: a little over 20 million digits. */
    BWI_MAX_NUMBER_BITS = 1 << 26,
    /* The bits of all an expression's products and powers together: about a second's work. */
    BWI_MAX_EXPRESSION_BITS = 1 << 27,
    /* Past this, a residue is found sooner from A^B+C than from K written out. */
    BWI_KEPT_POWER_BITS = 1 << 21,
    BWI_MAX_MAP_CELLS = 100000000,
    BWI_MAX_LISTED_BLOCKS = 10000000,
    BWI_MAX_THREADS_ASKED = 1024
};

#endif
