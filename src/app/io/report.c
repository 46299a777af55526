#include "app/io/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "app/io/descriptor.h"
#include "app/io/progress.h"
#include "text/escape.h"
#include "text/hints.h"
#include "text/input/source.h"

enum { LINE_SIZE = 2048, REMEMBERED_NOTES = 64, CHECKER_FAILED = 3 };

static bool quiet;
static bool as_checker;
static const char *input_path;
static uint64_t input_line;

/* In one write, so that lines of several processes do not mix. */
static void say(const char *prefix, const char *message)
{
    char line[LINE_SIZE];
    const int room = (int)(sizeof line - strlen(prefix) - 2);
    const int length = snprintf(line, sizeof line, "%s%.*s\n", prefix, room, message);
    cli_progress_wipe();
    (void)cli_write_all(STDERR_FILENO, line, (size_t)length);
}

int cli_exit_code(bw_status status)
{
    switch (status) {
    case BW_OK:
        return CLI_DONE;
    case BW_INVALID:
        return CLI_USAGE;
    case BW_LIMIT:
        return CLI_LIMIT;
    default:
        return CLI_SYSTEM;
    }
}

void cli_report_quietly(void)
{
    quiet = true;
}

void cli_report_as_checker(void)
{
    as_checker = true;
    quiet = true;
}

void cli_report_line(const char *path, uint64_t line)
{
    input_path = path;
    input_line = line;
}

/* Returns the length, which is far below LINE_SIZE. */
static size_t name_line(char place[LINE_SIZE])
{
    if (input_line == 0)
        return 0;
    const bool named = !bwi_is_standard_stream(input_path);
    return (size_t)snprintf(place, LINE_SIZE, "%s%sline %" PRIu64 ": ",
                            named ? bwi_show_name(input_path).text : "", named ? ": " : "",
                            input_line);
}

int cli_fixed_error(int code, const char *message)
{
    say(as_checker ? "FAIL " : "boardwalk: ", message);
    return as_checker ? CHECKER_FAILED : code;
}

int cli_error(int code, const char *format, ...)
{
    char message[LINE_SIZE];
    const size_t used = name_line(message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof message - used, format, arguments);
    va_end(arguments);
    return cli_fixed_error(code, message);
}

const char *cli_failure_text(bw_context *context)
{
    if (!as_checker)
        bwi_word_hints(context);
    return bw_context_message(context);
}

int cli_check(bw_status status, bw_context *context)
{
    if (status == BW_OK)
        return CLI_DONE;
    return cli_error(cli_exit_code(status), "%s", cli_failure_text(context));
}

/* FNV-1a. */
static uint64_t hash_of(const char *text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *text != '\0'; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash;
}

/* Only the latest notes are remembered, so that memory stays constant. */
static bool is_news(const char *message)
{
    static uint64_t said[REMEMBERED_NOTES];
    static size_t said_count;
    const uint64_t hash = hash_of(message);
    for (size_t i = 0; i < said_count && i < REMEMBERED_NOTES; i++)
        if (said[i] == hash)
            return false;
    said[said_count++ % REMEMBERED_NOTES] = hash;
    return true;
}

void cli_note(const char *format, ...)
{
    if (quiet)
        return;
    char message[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (is_news(message))
        say("boardwalk: note: ", message);
}

void cli_note_conventions(uint32_t notes)
{
    for (; notes != 0; notes &= notes - 1)
        cli_note("%s", bw_note_text((bw_note)(notes & -notes)));
}
