#include "linear/system.h"

#include "base/memory.h"

void bwi_system_clear(bwi_system *system)
{
    bwi_free(system->row_first);
    bwi_free(system->sources);
    bwi_free(system->start);
    bwi_free(system->end);
    bwi_free(system->class_first);
    *system = (bwi_system){0};
}
