#include "base/cost.h"

#include "os/clock.h"
#include "os/resources.h"

/* Asking the system takes longer than work that is this small. */
static const double ALWAYS_AVAILABLE_BYTES = 4 << 20;
static const double SMALL_SHARE = 1.0 / 32, TRUSTED_SECONDS = 0.02;
enum { EAGER_READINGS = 16 };

/* Of the time on one thread, what more threads do not shorten. */
static const double SERIAL_SHARE = 0.08;
static const double SCHOOLBOOK_PRODUCTS = 1.15, TOOM_PRODUCTS = 5.3, FFT_PRODUCTS = 1.86;

uint64_t bw_context_memory_allowed(const bw_context *context)
{
    const uint64_t available = bwi_os_memory_available();
    const uint64_t asked = context->max_memory;
    return asked != 0 && asked < available ? asked : available;
}

/* Asking the system takes as long as many small counts, and each of those may price a method that
 * needs gigabytes. So a small share of what was free this second is taken on trust. More is asked
 * about afresh some times a second, and after those, once the last reading is a moment old. */
static bool is_available(double bytes)
{
    static _Thread_local double asked_at, available;
    static _Thread_local uint32_t readings; /* in that second */
    const double now = bwi_read_clock(BWI_ROUGH_CLOCK);
    if (floor(now) != floor(asked_at))
        readings = 0;
    if (readings == 0 || (bytes > SMALL_SHARE * available &&
                          (readings < EAGER_READINGS || now > asked_at + TRUSTED_SECONDS))) {
        readings++;
        asked_at = now;
        available = (double)bwi_os_memory_available();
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

bool bwi_is_better(bwi_cost cost, bwi_cost best, const bw_context *context)
{
    if (!isfinite(cost.seconds) || !isfinite(best.seconds))
        return isfinite(cost.seconds);
    if (cost.seconds < best.seconds)
        return cost.bytes <= best.bytes || bwi_affordable(context, cost) ||
               !bwi_affordable(context, best);
    return cost.bytes < best.bytes && !bwi_affordable(context, best) &&
           bwi_affordable(context, cost);
}

/* For a cost that is not allowed: the hint of the one limit that stands in its way, or 0. */
static uint32_t limit_hints(const bw_context *context, bwi_cost cost)
{
    if (memory_suffices(context, cost.bytes))
        return cost.seconds <= BWI_LONGEST_HINTED_SECONDS ? BW_HINT_MORE_TIME : 0;
    const bool is_quick = isfinite(cost.seconds) && cost.seconds <= context->max_seconds;
    return is_quick && is_available(cost.bytes) ? BW_HINT_MORE_MEMORY : 0;
}

bw_status bwi_admit(bw_context *context, bwi_cost cost, const char *work)
{
    if (bwi_affordable(context, cost))
        return BW_OK;
    const uint64_t limit = bw_context_memory_allowed(context);
    if (!memory_suffices(context, cost.bytes))
        bwi_set_message(context, "%s needs %s of memory, and %s is %s", work,
                        bwi_bytes_text(cost.bytes).text, bwi_bytes_text((double)limit).text,
                        limit == context->max_memory ? "allowed" : "available");
    else if (!isfinite(cost.seconds))
        bwi_set_message(context, "%s is out of reach", work);
    else
        bwi_set_message(context, "%s needs about %s, and the limit is %s", work,
                        bwi_seconds_text(cost.seconds).text,
                        bwi_seconds_text(context->max_seconds).text);
    context->hints = limit_hints(context, cost);
    return BW_LIMIT;
}

double bwi_speedup(uint32_t workers)
{
    return workers / (1 + SERIAL_SHARE * (workers - 1));
}

/* For each word of the longer operand, GMP takes the least of three times, where the shorter has n
 * words: by the schoolbook n, by Toom's methods about sqrt(n), and by transforms log2(n)^2. */
double bwi_gmp_seconds(double a_bits, double b_bits)
{
    const double n = fmin(a_bits, b_bits) / GMP_NUMB_BITS + 1;
    const double levels = log2(n + 1);
    const double products = fmin(fmin(SCHOOLBOOK_PRODUCTS * n, TOOM_PRODUCTS * sqrt(n)),
                                 FFT_PRODUCTS * levels * levels);
    return BWI_RATE(integer_call) +
           (fmax(a_bits, b_bits) / GMP_NUMB_BITS + 1) * products * BWI_RATE(word_product);
}

/* ---- Amounts in words ---- */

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
