/* Where one way of multiplying overtakes another, and what each costs. bench/exact/thresholds
 * measures them. */
#ifndef BW_KERNEL_THRESHOLDS_H
#define BW_KERNEL_THRESHOLDS_H

enum {
    /* Starting a thread costs as much as a transform's pass over a quarter of this. */
    BWI_WORDS_PER_THREAD = 1 << 15,

    /* GMP's conversion of one number is split among threads from this many limbs on. */
    BWI_SPLIT_CONVERSION_LIMBS = 1 << 12
};

#endif
