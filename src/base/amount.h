/* Sizes and times in the unit that suits them, for messages: "3.2 GB", "14 minutes". */
#ifndef BW_BASE_AMOUNT_H
#define BW_BASE_AMOUNT_H

typedef struct {
    char text[48];
} bwi_amount;

bwi_amount bwi_bytes_text(double bytes);
bwi_amount bwi_seconds_text(double seconds);

#endif
