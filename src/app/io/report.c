#include "app/io/report.h"

#include "app/io/clock.h"
#include "app/io/signals.h"
#include "os/files.h"
#include "text/message.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* ---- Descriptors ---- */

int cli_write_all(int descriptor, const char *text, size_t length)
{
    while (length > 0) {
        const ssize_t written = write(descriptor, text, length);
        if (written >= 0) {
            text += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN) {
            struct pollfd room = {.fd = descriptor, .events = POLLOUT};
            (void)poll(&room, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

bool cli_terminal_has_escapes(void)
{
    const char *kind = getenv("TERM");
    return kind == NULL || strcmp(kind, "dumb") != 0;
}

/* ---- Errors and notes ---- */

enum { MESSAGE_SIZE = 2048, REMEMBERED_NOTES = 64, CHECKER_FAILED = 3 };

static cli_voice voice = CLI_WITH_NOTES;

void cli_report_as(cli_voice wanted)
{
    if (voice != CLI_AS_CHECKER)
        voice = wanted;
}

/* In one write, so that lines of several processes do not mix. */
static void say(const char *prefix, const char *message)
{
    char line[MESSAGE_SIZE];
    const int room = (int)(sizeof line - strlen(prefix) - 2);
    const int length = snprintf(line, sizeof line, "%s%.*s\n", prefix, room, message);
    cli_progress_wipe();
    (void)cli_write_all(STDERR_FILENO, line, (size_t)length);
}

int cli_error(int code, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    say(voice == CLI_AS_CHECKER ? "FAIL " : "boardwalk: ", message);
    return voice == CLI_AS_CHECKER ? CHECKER_FAILED : code;
}

int cli_check(bw_status status, bw_context *context)
{
    static const int CODES[] = {[BW_INVALID] = CLI_USAGE,
                                [BW_LIMIT] = CLI_LIMIT,
                                [BW_CANCELLED] = CLI_SYSTEM,
                                [BW_MISMATCH] = CLI_SYSTEM,
                                [BW_SYSTEM] = CLI_SYSTEM};
    if (status == BW_OK)
        return CLI_DONE;
    if (voice != CLI_AS_CHECKER)
        bwi_word_hints(context);
    return cli_error(CODES[status], "%s", bw_context_message(context));
}

/* Only the latest notes are remembered, so that memory stays constant. */
void cli_note(const char *format, ...)
{
    static char said[REMEMBERED_NOTES][MESSAGE_SIZE];
    static size_t said_count;
    if (voice != CLI_WITH_NOTES)
        return;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < said_count && i < REMEMBERED_NOTES; i++)
        if (strcmp(said[i], message) == 0)
            return;
    memcpy(said[said_count++ % REMEMBERED_NOTES], message, strlen(message) + 1);
    say("boardwalk: note: ", message);
}

void cli_note_conventions(uint32_t notes)
{
    for (; notes != 0; notes &= notes - 1)
        cli_note("%s", bw_note_text((bw_note)(notes & -notes)));
}

/* ---- The progress line ---- */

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
        const size_t columns = bwi_os_terminal_columns(STDERR_FILENO);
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
