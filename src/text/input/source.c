#include "text/input/source.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"
#include "text/message.h"

typedef struct {
    const char *name, *mark;
    size_t unit;
    bool is_big_endian;
} wide_encoding;

/* The mark of UTF-32LE starts with that of UTF-16LE, so it comes first. */
static const wide_encoding WIDE_ENCODINGS[] = {{"UTF-32LE", "\xff\xfe\0\0", 4, false},
                                               {"UTF-32BE", "\0\0\xfe\xff", 4, true},
                                               {"UTF-16LE", "\xff\xfe", 2, false},
                                               {"UTF-16BE", "\xfe\xff", 2, true}};

static bw_status fail_to_read(const char *name, bw_context *context)
{
    char room[128];
    const char *cause = strerror_r(errno, room, sizeof room);
    return BWI_FAIL(context, BW_SYSTEM, "cannot read %s: %s",
                    bwi_show_name(name == NULL ? "the input" : name).text, cause);
}

bw_status bwi_source_open(bwi_source *source, const char *path, bw_context *context)
{
    if (path == NULL || strcmp(path, "-") == 0) {
        *source = (bwi_source){.descriptor = STDIN_FILENO};
        return BW_OK;
    }
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_to_read(path, context);
    *source = (bwi_source){.name = path, .descriptor = descriptor, .owns_descriptor = true};
    return BW_OK;
}

void bwi_source_from_memory(bwi_source *source, bwi_span text, const char *name)
{
    *source = (bwi_source){.name = name, .descriptor = -1, .memory = text};
}

void bwi_source_close(bwi_source *source)
{
    if (source->owns_descriptor)
        close(source->descriptor);
    if (source->unit > 1)
        iconv_close(source->converter);
}

double bwi_source_fraction(const bwi_source *source, size_t unused)
{
    struct stat file;
    if (fstat(source->descriptor, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0)
        return -1;
    const double used =
        (double)lseek(source->descriptor, 0, SEEK_CUR) - (double)(unused * source->unit);
    return fmin(fmax(used / (double)file.st_size, 0), 1);
}

bool bwi_open_converter(iconv_t *converter, const char *encoding)
{
    *converter = iconv_open("UTF-8", encoding);
    return (intptr_t)*converter != -1;
}

static bw_status read_descriptor(size_t *length, char *bytes, size_t room, bwi_source *source,
                                 bw_context *context)
{
    struct pollfd watched = {.fd = source->descriptor, .events = POLLIN};
    for (;;) {
        if (source->wait != NULL && poll(&watched, 1, 0) <= 0 && !source->wait(source->wait_data))
            return BWI_FAIL(context, BW_CANCELLED, "stopped while waiting for input");
        const ssize_t got = read(source->descriptor, bytes, room);
        if (got >= 0) {
            *length = (size_t)got;
            return BW_OK;
        }
        if (errno == EAGAIN)
            poll(&watched, 1, -1);
        else if (errno != EINTR)
            return fail_to_read(source->name, context);
    }
}

/* A terminal can give more after its end of file, so the end is remembered. */
static bw_status read_bytes(size_t *length, char *bytes, size_t room, bwi_source *source,
                            bw_context *context)
{
    *length = 0;
    if (source->has_ended)
        return BW_OK;
    if (source->descriptor >= 0) {
        BWI_TRY(read_descriptor(length, bytes, room, source, context));
    } else {
        *length = room < bwi_span_length(source->memory) ? room : bwi_span_length(source->memory);
        memcpy(bytes, source->memory.start, *length);
        source->memory.start += *length;
    }
    source->has_ended = *length == 0;
    return BW_OK;
}

static bw_status read_more_raw(bwi_source *source, bw_context *context)
{
    size_t length = 0;
    BWI_TRY(read_bytes(&length, source->raw + source->raw_length,
                       sizeof source->raw - source->raw_length, source, context));
    source->raw_length += length;
    return BW_OK;
}

static bwi_span raw_span(const bwi_source *source)
{
    return (bwi_span){source->raw, source->raw + source->raw_length};
}

/* Whether the encoding can be told. A whole line of ASCII must do, since its writer may now be
 * waiting for the answer; half a line end in UTF-16 must not. */
static bool has_seen_enough(const bwi_source *source)
{
    const bwi_span raw = raw_span(source);
    if (source->has_ended || source->raw_length == sizeof source->raw)
        return true;
    if (bwi_span_has(raw, '\0') && source->raw_length % 2 != 0)
        return false;
    const bwi_span text = {bwi_span_skip(raw, "\r\n"), raw.end};
    return bwi_span_has(text, '\n') || bwi_span_has(text, '\r');
}

/* Units that are ASCII text or full-width forms, less those that are not even Chinese. */
static int64_t plausibility(bwi_span raw, const wide_encoding *encoding)
{
    int64_t score = 0;
    for (; bwi_span_length(raw) >= encoding->unit; raw.start += encoding->unit) {
        uint32_t code = 0;
        for (size_t i = 0; i < encoding->unit; i++)
            code = code << 8 |
                   (unsigned char)raw.start[encoding->is_big_endian ? i : encoding->unit - 1 - i];
        if ((code >= '\t' && code <= '~') || (code >= 0xff01 && code <= 0xff5e) || code == 0x3000)
            score++;
        else if (code < 0x4e00 || code > 0x9fff)
            score--;
    }
    return score;
}

/* By its mark, or else by the zero bytes that no narrow text has. NULL for narrow text. */
static const wide_encoding *detect_encoding(bwi_span raw)
{
    const wide_encoding *best = NULL;
    int64_t best_score = 0;
    for (size_t i = 0; i < BWI_LENGTH(WIDE_ENCODINGS); i++) {
        const wide_encoding *encoding = &WIDE_ENCODINGS[i];
        if (bwi_span_length(raw) >= encoding->unit &&
            memcmp(raw.start, encoding->mark, encoding->unit) == 0)
            return encoding;
        const int64_t score =
            bwi_span_has(raw, '\0') ? plausibility(raw, encoding) * (int64_t)encoding->unit : 0;
        if (score > best_score) {
            best = encoding;
            best_score = score;
        }
    }
    return best;
}

static bw_status begin(bwi_source *source, bw_context *context)
{
    while (!has_seen_enough(source))
        BWI_TRY(read_more_raw(source, context));
    const wide_encoding *encoding = detect_encoding(raw_span(source));
    if (encoding != NULL && !bwi_open_converter(&source->converter, encoding->name))
        return BWI_FAIL(context, BW_SYSTEM,
                        "this system cannot convert %s; save the input as UTF-8", encoding->name);
    source->unit = encoding == NULL ? 1 : encoding->unit;
    source->has_begun = true;
    return BW_OK;
}

/* Converts every whole character in `raw`. Two bytes become at most three, so there is room. */
static size_t convert_raw(char *bytes, size_t room, bwi_source *source)
{
    char *in = source->raw, *out = bytes;
    size_t left = source->raw_length;
    while (iconv(source->converter, &in, &left, &out, &room) == (size_t)-1) {
        if (errno != EILSEQ && !source->has_ended)
            break;
        /* A tool that knew no better may have added one narrow line end or Ctrl-Z. */
        *out++ = (char)(left == 1 && bwi_is_one_of(*in, "\n\r\x1a") ? *in : '\xff');
        room--;
        const size_t skipped = left < source->unit ? left : source->unit;
        in += skipped;
        left -= skipped;
    }
    memmove(source->raw, in, left);
    source->raw_length = left;
    return (size_t)(out - bytes);
}

bw_status bwi_source_read(size_t *length, char *bytes, size_t room, bwi_source *source,
                          bw_context *context)
{
    if (!source->has_begun)
        BWI_TRY(begin(source, context));
    if (source->unit > 1) {
        while ((*length = convert_raw(bytes, room, source)) == 0 && !source->has_ended)
            BWI_TRY(read_more_raw(source, context));
        return BW_OK;
    }
    if (source->raw_length == 0)
        return read_bytes(length, bytes, room, source, context);
    memcpy(bytes, source->raw, source->raw_length);
    *length = source->raw_length;
    source->raw_length = 0;
    return BW_OK;
}
