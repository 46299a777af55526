#include "arith/sliding_sum.h"

BWI_INLINE void take_in(bwi_cells cells, const bwi_sliding_sum *p, void *sums, size_t lanes,
                        int64_t from)
{
    for (size_t i = 0; i < lanes && p->in_low <= from && from <= p->in_high; i++)
        bwi_cell_add(cells, bwi_cell_at(cells, sums, i), bwi_cell_at(cells, sums, i),
                     bwi_cell_at(cells, p->in, (size_t)from * p->stride + i));
}

BWI_INLINE void give_out(bwi_cells cells, const bwi_sliding_sum *p, void *sums, size_t lanes,
                         int64_t to)
{
    for (size_t i = 0; i < lanes; i++) {
        void *out = bwi_cell_at(cells, p->out, (size_t)to * p->stride + i);
        if (p->factor == NULL)
            bwi_cell_add(cells, out, out, bwi_cell_at(cells, sums, i));
        else
            bwi_cell_addmul(cells, out, bwi_cell_at(cells, sums, i), p->factor);
    }
}

/* In a block of as many i as an interval is long, all the intervals hold first - least. So each is
 * a sum up to that place, and a sum after it. */
BWI_INLINE void slide(bwi_cells cells, bwi_sliding_sum p, void *sums, size_t lanes)
{
    for (int64_t i = p.out_low; i <= p.out_high && p.least == p.most; i++)
        give_out(cells, &p, bwi_cell_at(cells, p.in, (size_t)(i - p.most) * p.stride), lanes, i);
    for (int64_t first = p.out_low, last = 0; first <= p.out_high && p.least < p.most;
         first = last + 1) {
        last = FLINT_MIN(first + p.most - p.least, p.out_high);
        bwi_cells_zero(cells, sums, lanes);
        for (int64_t j = FLINT_MIN(first - p.least, p.in_high); j > last - p.most && j >= p.in_low;
             j--)
            take_in(cells, &p, sums, lanes, j);
        for (int64_t i = last; i >= first; i--) {
            take_in(cells, &p, sums, lanes, i - p.most);
            give_out(cells, &p, sums, lanes, i);
        }
        bwi_cells_zero(cells, sums, lanes);
        for (int64_t i = first + 1; i <= last; i++) {
            take_in(cells, &p, sums, lanes, i - p.least);
            give_out(cells, &p, sums, lanes, i);
        }
    }
}

/* Residues in a word get loops of their own, with one lane's sum in a register. */
void bwi_slide(bwi_cells cells, bwi_sliding_sum sum, void *scratch)
{
    const bwi_cells words = {.kind = BWI_WORD_CELLS, .word_modulus = cells.word_modulus};
    union {
        uint64_t word;
        arb_struct ball; /* room for any kind, or gcc -O0 warns of branches that are never taken */
    } cell = {0};
    if (cells.kind != BWI_WORD_CELLS)
        slide(cells, sum, scratch, sum.lanes);
    else if (sum.lanes == 1)
        slide(words, sum, &cell, 1);
    else
        slide(words, sum, scratch, sum.lanes);
}
