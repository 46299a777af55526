#include "core/limits.h"

#include <math.h>

#include "core/amount.h"
#include "core/context.h"
#include "core/system_memory.h"

/* Asking the system takes longer than work that is this small. */
static const double ALWAYS_AVAILABLE_BYTES = 4 << 20;

uint64_t bw_context_memory_allowed(const bw_context *context)
{
    const uint64_t available = bwi_system_memory_available();
    const uint64_t asked = context->max_memory;
    return asked != 0 && asked < available ? asked : available;
}

static bool memory_suffices(const bw_context *context, double bytes)
{
    if (context->max_memory != 0 && bytes > (double)context->max_memory)
        return false;
    return bytes <= ALWAYS_AVAILABLE_BYTES || bytes <= (double)bwi_system_memory_available();
}

bool bwi_affordable(const bw_context *context, bwi_cost cost)
{
    return isfinite(cost.seconds) && cost.seconds <= context->max_seconds &&
           memory_suffices(context, cost.bytes);
}

bw_status bwi_admit(bw_context *context, bwi_cost cost, const char *work, const char *advice)
{
    if (bwi_affordable(context, cost))
        return BW_OK;
    const char *separator = advice == NULL ? "" : "; ";
    const char *ending = advice == NULL ? "" : advice;
    if (!memory_suffices(context, cost.bytes)) {
        const uint64_t limit = bw_context_memory_allowed(context);
        return BWI_FAIL(context, BW_LIMIT, "%s needs %s of memory, and %s is %s%s%s", work,
                        bwi_bytes_text(cost.bytes).text, bwi_bytes_text((double)limit).text,
                        limit == context->max_memory ? "allowed by --max-memory" : "available",
                        separator, ending);
    }
    if (!isfinite(cost.seconds))
        return BWI_FAIL(context, BW_LIMIT, "%s is out of reach%s%s", work, separator, ending);
    return BWI_FAIL(context, BW_LIMIT, "%s needs about %s, and the limit is %s without --force%s%s",
                    work, bwi_seconds_text(cost.seconds).text,
                    bwi_seconds_text(context->max_seconds).text, separator, ending);
}
