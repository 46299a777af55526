#include "plan/methods/rows.h"

#define ADDRESS_OF(name) &(name),
static const bwi_method *const ROWS[] = {BWI_METHOD_ROWS(ADDRESS_OF) NULL};
_Static_assert(BWI_LENGTH(ROWS) <= BWI_MAX_METHODS, "each method needs a memo, and a bit of a set");

const bwi_method *const *bwi_methods(void)
{
    return ROWS;
}
