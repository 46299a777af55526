#include "text/input/lines.h"

#include "base/memory.h"
#include "text/bounds.h"
#include "text/input/fold.h"

enum { NOTED_TITLES = 3 };

void bwi_lines_close(bwi_lines *lines)
{
    bwi_source_close(&lines->source);
    bwi_string_clear(&lines->bytes);
    bwi_string_clear(&lines->folded);
}

bwi_place bwi_lines_place(const bwi_lines *lines, const char *at)
{
    bwi_place place = {lines->source.name, lines->number > 0 ? lines->number : 1, 1};
    if (at != NULL)
        place.column += bwi_span_characters((bwi_span){lines->text.start, at});
    return place;
}

bwi_shown bwi_lines_show(const bwi_lines *lines)
{
    return bwi_show_span(bwi_span_trim(lines->written, " \t"));
}

bw_status bwi_skip_title(bwi_lines *lines, bw_context *context)
{
    const bwi_place place = bwi_lines_place(lines, NULL);
    if (++lines->titles > BWI_MAX_TITLE_LINES)
        return BWI_FAIL_AT(context, BW_INVALID, place, "more than %d lines are text and not data",
                           BWI_MAX_TITLE_LINES);
    if (lines->titles <= NOTED_TITLES)
        bwi_note_at(bwi_notes_of(lines), place, "skipped the title '%s'",
                    bwi_lines_show(lines).text);
    else if (lines->titles == NOTED_TITLES + 1)
        bwi_note_at(bwi_notes_of(lines), place, "skipped more text above the data");
    return BW_OK;
}

/* Drops the lines that have been used, and reads on. */
static bw_status read_more(bool *has_more, bwi_lines *lines, bw_context *context)
{
    bwi_string *bytes = &lines->bytes;
    bytes->length -= lines->used;
    if (lines->used > 0)
        memmove(bytes->text, bytes->text + lines->used, bytes->length);
    lines->used = 0;
    bytes->text = bwi_reserve(bytes->text, &bytes->capacity, bytes->length + BWI_SOURCE_CHUNK, 1);
    size_t length = 0;
    BWI_TRY(bwi_source_read(&length, bytes->text + bytes->length, &lines->source, context));
    bytes->length += length;
    *has_more = length > 0;
    return BW_OK;
}

/* Passes the rest of CR LF, or of CR CR LF, which is what text mode on Windows makes of it. */
static bw_status finish_line_end(bwi_lines *lines, bw_context *context)
{
    for (bool has_more = true; has_more && lines->follows_return;) {
        const char *bytes = lines->bytes.text;
        const bwi_span next = {bytes + lines->used, bytes + lines->bytes.length};
        lines->follows_return = next.start == next.end || bwi_span_is(next, "\r");
        if (lines->follows_return)
            BWI_TRY(read_more(&has_more, lines, context));
        else
            lines->used += bwi_span_starts_with(next, "\r\n") ? 2 : *next.start == '\n';
    }
    return BW_OK;
}

/* Extends the line to its end, or to the end of what has been read. True in the first case. A zero
 * byte ends it too, and is kept: there is no need to read on through a binary file. */
static bool scan_line(size_t *length, bool *is_plain, bwi_lines *lines)
{
    const char *bytes = lines->bytes.text;
    for (size_t i = lines->used + *length; i < lines->bytes.length; i++) {
        const char c = bytes[i];
        if ((c >= ' ' && c <= '~') || c == '\t')
            continue;
        *is_plain = *is_plain && (c == '\n' || c == '\r');
        if (c == '\n' || c == '\r' || c == '\0') {
            lines->follows_return = c == '\r';
            *length = i - lines->used;
            return true;
        }
    }
    *length = lines->bytes.length - lines->used;
    return false;
}

static bw_status split_line(bool *found, bool *is_plain, bwi_lines *lines, bw_context *context)
{
    size_t length = 0;
    bool has_end = false, has_more = true;
    BWI_TRY(finish_line_end(lines, context));
    while (!(has_end = scan_line(&length, is_plain, lines)) && has_more &&
           length <= BWI_MAX_LINE_BYTES)
        BWI_TRY(read_more(&has_more, lines, context));
    *found = has_end || length > 0;
    lines->number += *found;
    if (length > BWI_MAX_LINE_BYTES)
        return BWI_FAIL_AT(context, BW_LIMIT, bwi_lines_place(lines, NULL),
                           "the line is longer than the limit of %d MiB; break it up",
                           BWI_MAX_LINE_BYTES >> 20);
    const char *start = lines->bytes.text + lines->used;
    lines->written = (bwi_span){start, start + length + (has_end && start[length] == '\0')};
    lines->used += length + has_end;
    return BW_OK;
}

static bool is_control(uint32_t code)
{
    return (code < ' ' && !bwi_is_one_of((char)code, "\t\v\f")) || code == 0x7f;
}

static bw_status refuse_what_is_no_text(const bwi_lines *lines, bw_context *context)
{
    bwi_place place = bwi_lines_place(lines, NULL);
    for (bwi_span rest = lines->written; rest.start < rest.end; place.column++) {
        const char *at = rest.start;
        const uint32_t code = bwi_span_take_character(&rest);
        if (code >= BWI_NOT_UTF8)
            return BWI_FAIL_AT(context, BW_INVALID, place,
                               "these bytes are not %s; save the file as UTF-8, or name its "
                               "encoding, as in --encoding GBK or --encoding CP1252",
                               bwi_show_name(lines->source.options.encoding).text);
        if (is_control(code))
            return BWI_FAIL_AT(context, BW_INVALID, place,
                               "the control character '%s' does not belong in text%s",
                               bwi_show(at, 1).text,
                               code == 0 ? "; UTF-16 with no byte-order mark needs --encoding "
                                           "UTF-16LE or UTF-16BE"
                                         : "");
    }
    return BW_OK;
}

static bw_status clean_line(bwi_lines *lines, bw_context *context)
{
    if (bwi_span_starts_with(lines->written, "\xef\xbb\xbf"))
        lines->written.start += 3;
    const char *end = lines->written.end;
    while (end > lines->written.start && bwi_is_one_of(end[-1], " \t\x1a"))
        end--;
    if (bwi_span_has((bwi_span){end, lines->written.end}, '\x1a')) {
        lines->written.end = end;
        lines->follows_ctrl_z = true;
    }
    lines->text = bwi_fold(&lines->folded, lines->written);
    return refuse_what_is_no_text(lines, context);
}

bw_status bwi_lines_next(bool *found, bwi_lines *lines, bw_context *context)
{
    const bool should_be_blank = lines->follows_ctrl_z;
    bool is_plain = true;
    BWI_TRY(split_line(found, &is_plain, lines, context));
    lines->text = lines->written;
    if (!is_plain)
        BWI_TRY(clean_line(lines, context));
    if (should_be_blank && bwi_span_skip(lines->text, BWI_SPACES) != lines->text.end)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(lines, NULL),
                           "text follows a Ctrl-Z, which marks the end of the input");
    return BW_OK;
}
