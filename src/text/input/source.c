#include "text/input/lines.h"

#include "base/cost.h"
#include "os/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

/* The mark of UTF-32LE starts with that of UTF-16LE, so it comes first. */
static const struct {
    const char *encoding, *bytes;
    size_t length;
} MARKS[] = {{"UTF-32LE", "\xff\xfe\0\0", 4},
             {"UTF-32BE", "\0\0\xfe\xff", 4},
             {"UTF-16LE", "\xff\xfe", 2},
             {"UTF-16BE", "\xfe\xff", 2},
             {"UTF-8", "\xef\xbb\xbf", 3}};

bw_status bwi_fail_to(const char *verb, const char *path, bw_context *context)
{
    context->error_number = errno;
    return BWI_FAIL(context, BW_SYSTEM, "cannot %s %s: %s", verb,
                    bwi_show_name(path == NULL ? "the input" : path).text,
                    strerror(context->error_number));
}

bw_status bwi_check_not_output(const char *input, const char *output, bw_context *context)
{
    struct stat source, target;
    if (bwi_is_standard_stream(output) || stat(output, &target) != 0 || !S_ISREG(target.st_mode))
        return BW_OK;
    if ((bwi_is_standard_stream(input) ? fstat(STDIN_FILENO, &source) : stat(input, &source)) !=
            0 ||
        source.st_dev != target.st_dev || source.st_ino != target.st_ino)
        return BW_OK;
    return BWI_FAIL(context, BW_INVALID,
                    "the output %s is a file that this run reads; write to another",
                    bwi_show_name(output).text);
}

static bw_status open_converter(iconv_t *converter, const char *encoding, bw_context *context)
{
    if (bwi_os_open_decoder(converter, encoding))
        return BW_OK;
    return BWI_FAIL(context, BW_INVALID, "this system has no encoding '%s'; iconv -l lists them",
                    bwi_show_word(encoding).text);
}

bw_status bwi_check_encoding(const char *encoding, bw_context *context)
{
    iconv_t converter = NULL;
    BWI_TRY(open_converter(&converter, encoding, context));
    const bool is_unsound = bwi_os_is_unsound(converter);
    iconv_close(converter);
    if (is_unsound)
        return BWI_FAIL(context, BW_INVALID, "this system may misread '%s'; save the file as UTF-8",
                        bwi_show_word(encoding).text);
    return BW_OK;
}

bw_status bwi_source_open(bwi_source *source, const char *path, const bwi_input_options *options,
                          bw_context *context)
{
    BWI_TRY(bwi_check_not_output(path, options->output, context));
    const char *name = bwi_is_standard_stream(path) ? NULL : path;
    const int descriptor = name == NULL ? STDIN_FILENO : open(name, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return bwi_fail_to("read", name, context);
    *source = (bwi_source){.name = name, .options = *options, .descriptor = descriptor};
    return BW_OK;
}

void bwi_source_close(bwi_source *source)
{
    if (source->name != NULL)
        close(source->descriptor);
    if (source->has_converter)
        iconv_close(source->converter);
}

double bwi_source_fraction(const bwi_source *source, size_t unused)
{
    struct stat file;
    if (fstat(source->descriptor, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0)
        return -1;
    const double used = 1 - (double)unused / fmax((double)source->bytes_out, 1);
    return fmin(used * (double)source->bytes_in / (double)file.st_size, 1);
}

/* Some systems cannot poll a terminal, and say POLLNVAL. */
static bool may_block(struct pollfd watched)
{
    return poll(&watched, 1, 0) <= 0 || (watched.revents & POLLNVAL) != 0;
}

static bw_status read_raw(bwi_source *source, bw_context *context)
{
    source->raw_end -= source->raw_start;
    memmove(source->raw, source->raw + source->raw_start, source->raw_end);
    source->raw_start = 0;
    bwi_span *text = &source->options.text;
    if (source->name == NULL && text->start != NULL) {
        const size_t length =
            FLINT_MIN(bwi_span_length(*text), sizeof source->raw - source->raw_end);
        memcpy(source->raw + source->raw_end, text->start, length);
        source->raw_end += length;
        text->start += length;
        source->has_ended = length == 0;
        return BW_OK;
    }
    struct pollfd watched = {.fd = source->descriptor, .events = POLLIN};
    /* A terminal can give more after its end of file, so the end is remembered. */
    while (!source->has_ended) {
        if (source->wait != NULL && may_block(watched) && !source->wait(source->wait_data))
            return BWI_FAIL(context, BW_CANCELLED, "stopped while waiting for input");
        const ssize_t got =
            read(watched.fd, source->raw + source->raw_end, sizeof source->raw - source->raw_end);
        source->has_ended = got == 0;
        if (got > 0) {
            source->raw_end += (size_t)got;
            break;
        }
        if (got < 0 && errno == EAGAIN)
            poll(&watched, 1, -1);
        else if (got < 0 && errno != EINTR)
            return bwi_fail_to("read", source->name, context);
    }
    return BW_OK;
}

/* It waits for more only in the middle of a mark, since the writer may be waiting for an answer. */
static bw_status begin(bwi_source *source, bw_context *context)
{
    const char **encoding = &source->options.encoding;
    for (size_t i = 0; i < BWI_LENGTH(MARKS); i++) {
        while (source->raw_end < MARKS[i].length && !source->has_ended &&
               memcmp(source->raw, MARKS[i].bytes, source->raw_end) == 0)
            BWI_TRY(read_raw(source, context));
        if (source->raw_end >= MARKS[i].length &&
            memcmp(source->raw, MARKS[i].bytes, MARKS[i].length) == 0) {
            *encoding = MARKS[i].encoding;
            break;
        }
    }
    *encoding = *encoding == NULL ? "UTF-8" : *encoding;
    BWI_TRY(open_converter(&source->converter, *encoding, context));
    source->has_converter = true;
    source->is_utf8 = bwi_span_is(bwi_span_of(*encoding), "utf-8");
    return BW_OK;
}

/* ASCII is UTF-8 as it stands, and a copy is far faster than iconv. */
static size_t copy_ascii(char *text, const char *raw, size_t length)
{
    size_t copied = 0;
    for (uint64_t word = 0; copied + sizeof word <= length; copied += sizeof word) {
        memcpy(&word, raw + copied, sizeof word);
        if ((word & UINT64_C(0x8080808080808080)) != 0)
            break;
        memcpy(text + copied, &word, sizeof word);
    }
    return copied;
}

bw_status bwi_source_read(size_t *length, char *text, bwi_source *source, bw_context *context)
{
    if (!source->has_converter)
        BWI_TRY(begin(source, context));
    for (;;) {
        char *in = source->raw + source->raw_start, *out = text;
        size_t left = source->raw_end - source->raw_start, room = BWI_SOURCE_CHUNK - 1;
        /* Given no input, iconv hands over a letter that it held back in case of an accent. */
        const bool is_last = source->has_ended && left == 0;
        const size_t copied = source->is_utf8 ? copy_ascii(out, in, left < room ? left : room) : 0;
        in += copied;
        out += copied;
        left -= copied;
        room -= copied;
        if (iconv(source->converter, is_last ? NULL : &in, &left, &out, &room) == (size_t)-1 &&
            left > 0 && (errno == EILSEQ || (errno == EINVAL && source->has_ended))) {
            *out++ = BWI_BAD_BYTE;
            left--;
        }
        *length = (size_t)(out - text);
        source->bytes_in += source->raw_end - left - source->raw_start;
        source->bytes_out += *length;
        source->raw_start = source->raw_end - left;
        if (*length > 0 || is_last)
            return BW_OK;
        BWI_TRY(read_raw(source, context));
    }
}

bw_status bwi_source_read_all(bwi_string *text, bwi_source *source, bw_context *context)
{
    for (size_t length = 1; length > 0; text->length += length) {
        if (text->length + BWI_SOURCE_CHUNK >= text->capacity)
            BWI_TRY(
                bwi_admit(context, (bwi_cost){0, 2 * (double)text->capacity}, "keeping the input"));
        BWI_TRY(bwi_source_read(&length, bwi_string_room(text, BWI_SOURCE_CHUNK), source, context));
    }
    text->text[text->length] = '\0';
    return BW_OK;
}
