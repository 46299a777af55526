/* Takes the place of the planner's rows, so that the program has only the method that
 * BOARDWALK_METHOD names. --algorithm cannot do that: it leaves a choice among several. */
#include "plan/methods/rows.h"

#define ADDRESS_OF(name) &(name),
static const bwi_method *const ROWS[] = {BWI_METHOD_ROWS(ADDRESS_OF)};
static const bwi_method *kept[BWI_LENGTH(ROWS) + 1];

__attribute__((constructor)) static void keep_rows(void)
{
    const char *name = getenv("BOARDWALK_METHOD");
    size_t count = 0;
    for (size_t row = 0; row < BWI_LENGTH(ROWS); row++)
        if (name == NULL || ROWS[row] == &BWI_PLAIN_ZERO || strcmp(ROWS[row]->name, name) == 0)
            kept[count++] = ROWS[row];
}

const bwi_method *const *bwi_methods(void)
{
    return kept;
}
