#include "core/limits.h"

#include <math.h>
#include <time.h>

#include "core/amount.h"
#include "core/context.h"
#include "core/resources.h"

/* Asking the system takes longer than work that is this small. */
static const double ALWAYS_AVAILABLE_BYTES = 4 << 20;
static const double SMALL_SHARE = 1.0 / 32;

uint64_t bw_context_memory_allowed(const bw_context *context)
{
    const uint64_t available = bwi_system_memory_available();
    const uint64_t asked = context->max_memory;
    return asked != 0 && asked < available ? asked : available;
}

/* A small share of what was free this second is taken on trust, so that a batch does not ask the
 * system for every line. */
static bool is_available(double bytes)
{
    static _Thread_local time_t asked_at;
    static _Thread_local double available;
    const time_t now = time(NULL);
    if (now != asked_at || bytes > SMALL_SHARE * available) {
        asked_at = now;
        available = (double)bwi_system_memory_available();
    }
    return bytes <= available;
}

static bool memory_suffices(const bw_context *context, double bytes)
{
    if (context->max_memory != 0 && bytes > (double)context->max_memory)
        return false;
    return bytes <= ALWAYS_AVAILABLE_BYTES || is_available(bytes);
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
