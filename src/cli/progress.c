#include "cli/progress.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/clock.h"
#include "cli/descriptor.h"
#include "cli/ending.h"

static const double PATIENCE_SECONDS = 1;
static const double REDRAW_SECONDS = 0.1;
static const double LOG_SECONDS = 1;
/* A rate measured over less than this is noise. */
static const double LEAST_SAMPLE_SECONDS = 0.3;
static const char WIPE[] = "\r\033[K";

enum { LINE_SIZE = 160 };

static struct {
    bool started, in_place, covered;
    double next_time;
    const char *phase;
    double phase_time, phase_fraction; /* when the phase was first seen, and how far it was */
    double fraction;
} meter;

static atomic_bool drawn;

static bool can_redraw(void)
{
    const char *kind = getenv("TERM");
    return isatty(STDERR_FILENO) && (kind == NULL || strcmp(kind, "dumb") != 0);
}

static bool in_background(void)
{
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

/* A line that wrapped could not be wiped. */
static int usable_columns(void)
{
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col < 2)
        return LINE_SIZE;
    return size.ws_col - 1;
}

static void describe(char line[LINE_SIZE], double now)
{
    const double spent = now - meter.phase_time;
    const double gained = meter.fraction - meter.phase_fraction;
    const double percent = floor(100 * fmin(meter.fraction, 1));
    if (meter.fraction < 0) {
        (void)snprintf(line, LINE_SIZE, "%s: %.0f s so far", meter.phase, spent);
    } else if (spent < LEAST_SAMPLE_SECONDS || gained <= 0 || meter.fraction >= 1) {
        (void)snprintf(line, LINE_SIZE, "%s: %.0f%%", meter.phase, percent);
    } else {
        const double left = ceil(spent * (1 - meter.fraction) / gained);
        (void)snprintf(line, LINE_SIZE, "%s: %.0f%%, %.0f:%02.0f:%02.0f left", meter.phase, percent,
                       floor(left / 3600), floor(fmod(left, 3600) / 60), fmod(left, 60));
    }
}

static void draw(double now)
{
    char line[LINE_SIZE];
    describe(line, now);
    if (!meter.in_place) {
        (void)fprintf(stderr, "boardwalk: %s\n", line);
    } else if (!in_background()) {
        cli_on_abrupt_end(cli_progress_wipe);
        atomic_store(&drawn, true);
        (void)fprintf(stderr, "%s%.*s", WIPE, usable_columns(), line);
    }
}

static void show(const char *phase, double fraction)
{
    const double now = cli_roughly_now();
    if (phase != meter.phase || fraction < meter.fraction) {
        meter.phase = phase;
        meter.phase_time = now;
        meter.phase_fraction = fraction;
    }
    meter.fraction = fraction;
    if (now < meter.next_time)
        return;
    meter.next_time = now + (meter.in_place ? REDRAW_SECONDS : LOG_SECONDS);
    draw(now);
}

static bool take_progress(void *data, const char *phase, double fraction)
{
    (void)data;
    show(meter.covered ? meter.phase : phase, meter.covered ? meter.fraction : fraction);
    return true;
}

void cli_progress_cover(const char *phase, double fraction)
{
    meter.covered = true;
    if (meter.started)
        show(phase, fraction);
}

void cli_progress_uncover(void)
{
    meter.covered = false;
}

void cli_progress_start(bw_context *context, bool forced)
{
    meter.in_place = can_redraw();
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
