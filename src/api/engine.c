#include "api/engine.h"

const bwi_engine *bwi_engine_for(bw_family family)
{
    return family == BW_WALKS ? &BWI_WALK_ENGINE : &BWI_PATHS_ENGINE;
}
