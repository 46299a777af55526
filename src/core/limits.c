#include "core/limits.h"

#include <math.h>
#include <stdio.h>

#include "core/context.h"
#include "core/memory.h"
#include "core/system_memory.h"

/* Asking the system takes longer than work that is this small. */
static const double ALWAYS_AVAILABLE_BYTES = 4 << 20;

enum { AMOUNT_SIZE = 48 };

typedef struct {
    double size;
    const char *name;
} unit;

static const unit BYTE_UNITS[] = {
    {1, "bytes"}, {0x1p10, "KB"}, {0x1p20, "MB"}, {0x1p30, "GB"}, {0x1p40, "TB"}};
static const unit TIME_UNITS[] = {
    {1, "seconds"}, {60, "minutes"}, {3600, "hours"}, {86400, "days"}, {31557600, "years"}};

static void describe(char text[AMOUNT_SIZE], double amount, const unit *units, size_t unit_count)
{
    size_t chosen = 0;
    while (chosen + 1 < unit_count && amount >= 2 * units[chosen + 1].size)
        chosen++;
    const double scaled = amount / units[chosen].size;
    if (!isfinite(scaled))
        (void)snprintf(text, AMOUNT_SIZE, "over 1e300 %s", units[chosen].name);
    else if (scaled >= 100 && scaled < 1e6)
        (void)snprintf(text, AMOUNT_SIZE, "%.0f %s", scaled, units[chosen].name);
    else
        (void)snprintf(text, AMOUNT_SIZE, "%.3g %s", scaled, units[chosen].name);
}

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
    char needed[AMOUNT_SIZE];
    char allowed[AMOUNT_SIZE];
    if (!memory_suffices(context, cost.bytes)) {
        const uint64_t limit = bw_context_memory_allowed(context);
        describe(needed, cost.bytes, BYTE_UNITS, BWI_LENGTH(BYTE_UNITS));
        describe(allowed, (double)limit, BYTE_UNITS, BWI_LENGTH(BYTE_UNITS));
        return BWI_FAIL(context, BW_LIMIT, "%s needs %s of memory, and %s is %s%s%s", work, needed,
                        allowed,
                        limit == context->max_memory ? "allowed by --max-memory" : "available",
                        separator, ending);
    }
    if (!isfinite(cost.seconds))
        return BWI_FAIL(context, BW_LIMIT, "%s is out of reach%s%s", work, separator, ending);
    describe(needed, cost.seconds, TIME_UNITS, BWI_LENGTH(TIME_UNITS));
    describe(allowed, context->max_seconds, TIME_UNITS, BWI_LENGTH(TIME_UNITS));
    return BWI_FAIL(context, BW_LIMIT, "%s needs about %s, and the limit is %s without --force%s%s",
                    work, needed, allowed, separator, ending);
}
