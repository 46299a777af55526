#include "base/amount.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"

typedef struct {
    double size;
    const char *name;
} unit;

static const unit BYTE_UNITS[] = {
    {1, "bytes"}, {0x1p10, "KB"}, {0x1p20, "MB"}, {0x1p30, "GB"}, {0x1p40, "TB"}};
static const unit TIME_UNITS[] = {{1e-6, "microseconds"}, {1e-3, "milliseconds"}, {1, "seconds"},
                                  {60, "minutes"},        {3600, "hours"},        {86400, "days"},
                                  {31557600, "years"}};

static bwi_amount describe(double amount, const unit *units, size_t unit_count)
{
    size_t chosen = 0;
    while (chosen + 1 < unit_count && amount >= 2 * units[chosen + 1].size)
        chosen++;
    const double scaled = amount / units[chosen].size;
    bwi_amount said;
    if (!isfinite(scaled))
        (void)snprintf(said.text, sizeof said.text, "over 1e300 %s", units[chosen].name);
    else if (scaled >= 100 && scaled < 1e6)
        (void)snprintf(said.text, sizeof said.text, "%.0f %s", scaled, units[chosen].name);
    else
        (void)snprintf(said.text, sizeof said.text, "%.3g %s", scaled, units[chosen].name);
    return said;
}

bwi_amount bwi_bytes_text(double bytes)
{
    return describe(bytes, BYTE_UNITS, BWI_LENGTH(BYTE_UNITS));
}

bwi_amount bwi_seconds_text(double seconds)
{
    return describe(seconds, TIME_UNITS, BWI_LENGTH(TIME_UNITS));
}
