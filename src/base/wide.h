/* Integers of two words. */
#ifndef BW_BASE_WIDE_H
#define BW_BASE_WIDE_H

__extension__ typedef unsigned __int128 bwi_u128;
__extension__ typedef __int128 bwi_i128;

#endif
