#include "api/sequence/handles.h"
#include "base/memory.h"

bw_integers *bwi_integers_new(const fmpz *items, slong length)
{
    bw_integers *list = bwi_new(1, sizeof *list);
    list->length = (size_t)length;
    list->items = bwi_new(list->length, sizeof *list->items);
    for (size_t i = 0; i < list->length; i++) {
        mpz_init(list->items[i]);
        fmpz_get_mpz(list->items[i], items + i);
    }
    return list;
}

void bw_integers_free(bw_integers *list)
{
    if (list == NULL)
        return;
    for (size_t i = 0; i < list->length; i++)
        mpz_clear(list->items[i]);
    bwi_free(list->items);
    bwi_free(list);
}

size_t bw_integers_length(const bw_integers *list)
{
    return list->length;
}

mpz_srcptr bw_integers_at(const bw_integers *list, size_t index)
{
    return list->items[index];
}
