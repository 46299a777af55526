#include "app/io/progress.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "app/io/clock.h"
#include "app/io/descriptor.h"
#include "app/io/signals.h"

static const double PATIENCE_SECONDS = 1;
static const double REDRAW_SECONDS = 0.1;
static const double LOG_SECONDS = 1;
static const double WHOLE_SECONDS = 5;
/* A rate measured over less than this is noise. */
static const double LEAST_SAMPLE_SECONDS = 0.3;
static const char WIPE[] = "\r\033[K";

enum { LINE_SIZE = 160 };

typedef struct {
    const char *name;
    double fraction;
    double first_time, first_fraction; /* when it was first seen, and how far it was then */
} phase;

static struct {
    bool started, in_place;
    double next_time;
    phase library, whole;
    double whole_until; /* when the library's phases show again */
} meter;

static atomic_bool drawn;

static bool in_background(void)
{
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void describe(char line[LINE_SIZE], const phase *shown, double now)
{
    const double spent = now - shown->first_time;
    const double gained = shown->fraction - shown->first_fraction;
    const double percent = floor(100 * fmin(shown->fraction, 1));
    if (shown->fraction < 0) {
        (void)snprintf(line, LINE_SIZE, "%s: %.0f s so far", shown->name, spent);
    } else if (spent < LEAST_SAMPLE_SECONDS || gained <= 0 || shown->fraction >= 1) {
        (void)snprintf(line, LINE_SIZE, "%s: %.0f%%", shown->name, percent);
    } else {
        const double left = ceil(spent * (1 - shown->fraction) / gained);
        (void)snprintf(line, LINE_SIZE, "%s: %.0f%%, %.0f:%02.0f:%02.0f left", shown->name, percent,
                       floor(left / 3600), floor(fmod(left, 3600) / 60), fmod(left, 60));
    }
}

static void draw_if_due(double now)
{
    if (now < meter.next_time)
        return;
    meter.next_time = now + (meter.in_place ? REDRAW_SECONDS : LOG_SECONDS);
    char line[LINE_SIZE];
    describe(line, now < meter.whole_until ? &meter.whole : &meter.library, now);
    if (!meter.in_place) {
        (void)fprintf(stderr, "boardwalk: %s\n", line);
    } else if (!in_background()) {
        cli_on_abrupt_end(cli_progress_wipe);
        atomic_store(&drawn, true);
        /* A line that wrapped could not be wiped. */
        const size_t columns = cli_terminal_columns(STDERR_FILENO);
        const int room = columns < 2 || columns > LINE_SIZE ? LINE_SIZE : (int)columns - 1;
        (void)fprintf(stderr, "%s%.*s", WIPE, room, line);
    }
}

static void advance(phase *tracked, const char *name, double fraction, double now)
{
    if (name != tracked->name || fraction < tracked->fraction)
        *tracked = (phase){.name = name, .first_time = now, .first_fraction = fraction};
    tracked->fraction = fraction;
}

static bool take_progress(void *data, const char *name, double fraction)
{
    (void)data;
    const double now = cli_roughly_now();
    advance(&meter.library, name, fraction, now);
    draw_if_due(now);
    return true;
}

void cli_progress_of_whole(const char *name, double fraction)
{
    if (!meter.started)
        return;
    const double now = cli_roughly_now();
    advance(&meter.whole, name, fraction, now);
    meter.whole_until = now + WHOLE_SECONDS;
    draw_if_due(now);
}

void cli_progress_start(bw_context *context, bool forced)
{
    meter.in_place = isatty(STDERR_FILENO) && cli_terminal_has_escapes();
    meter.started = meter.in_place || forced;
    meter.next_time = forced ? 0 : cli_roughly_now() + PATIENCE_SECONDS;
    if (meter.started)
        bw_context_set_progress(context, take_progress, NULL);
}

void cli_progress_wipe(void)
{
    if (atomic_exchange(&drawn, false))
        (void)cli_write_all(STDERR_FILENO, WIPE, sizeof WIPE - 1);
}

void cli_progress_rest(void)
{
    cli_progress_wipe();
    meter.next_time = cli_roughly_now() + PATIENCE_SECONDS;
}
