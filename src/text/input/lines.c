#include "text/input/lines.h"

#include "base/cost.h"
#include "text/value.h"

#include <wchar.h>

enum { NOTED_TITLES = 3 };

/* ---- Folding ---- */

/* Runs that stand for runs of ASCII: the full-width forms, and Arabic, Persian and Devanagari
 * digits. */
static const struct {
    uint32_t first, last;
    char ascii;
} RUNS[] = {{0xff01, 0xff5e, '!'}, {0x660, 0x669, '0'}, {0x6f0, 0x6f9, '0'}, {0x966, 0x96f, '0'}};

static const struct {
    char ascii;
    const wchar_t *characters;
} FOLDS[] = {
    {BWI_NO_BREAK_SPACE, L"\u00a0\u2007\u2008\u2009\u202f"},
    {' ', L"\v\f\x85\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u200a\u2028\u2029\u205f\u3000"},
    /* With the soft hyphen, and the two marks that Windows wraps copied text in. */
    {BWI_ZERO_WIDTH_SPACE, L"\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad\u202a\u202c"},
    {';', L"、﹐﹑､"}, /* these never mark thousands */
    {'"', L"«»“”„‟「」『』"},
    {'\'', L"‘’‚‛"},
    {'[', L"〈《【〔"},
    {']', L"〉》】〕"},
    {'*', L"×"},
    {'-', L"−"},
    {'\x7f', L"\x1e\x1f"},
};

char bwi_fold_character(uint32_t code)
{
    if (code <= '\n' || (code >= ' ' && code <= '~'))
        return 0;
    for (size_t i = 0; i < BWI_LENGTH(RUNS); i++)
        if (code >= RUNS[i].first && code <= RUNS[i].last)
            return (char)(RUNS[i].ascii + (char)(code - RUNS[i].first));
    for (size_t i = 0; i < BWI_LENGTH(FOLDS); i++)
        if (wcschr(FOLDS[i].characters, (wchar_t)code) != NULL)
            return FOLDS[i].ascii;
    return 0;
}

bwi_span bwi_fold(bwi_string *folded, bwi_span text)
{
    folded->length = 0;
    char *out = bwi_string_room(folded, bwi_span_length(text));
    while (text.start < text.end) {
        const char *at = text.start;
        const char ascii = bwi_fold_character(bwi_span_take_character(&text));
        if (ascii != 0)
            *out++ = ascii;
        while (ascii == 0 && at < text.start)
            *out++ = *at++;
    }
    *out = '\0';
    folded->length = (size_t)(out - folded->text);
    return bwi_string_span(folded);
}

/* ---- Lines ---- */

bw_status bwi_lines_open(bwi_lines *lines, const char *path, const bwi_input_options *options,
                         bw_context *context)
{
    *lines = (bwi_lines){.context = context};
    return bwi_source_open(&lines->source, path, options, context);
}

void bwi_lines_close(bwi_lines *lines)
{
    bwi_source_close(&lines->source);
    bwi_string_clear(&lines->bytes);
    bwi_string_clear(&lines->folded);
}

bwi_place bwi_lines_place(const bwi_lines *lines, const char *at)
{
    bwi_place place = bwi_lines_place_at(lines, lines->number > 0 ? lines->number : 1, 1);
    if (at != NULL)
        place.column += bwi_span_characters((bwi_span){lines->text.start, at});
    return place;
}

bw_status bwi_lines_blame(bw_status status, const bwi_lines *lines, const char *at)
{
    return status == BW_OK ? BW_OK
                           : bwi_blame_place(status, bwi_lines_place(lines, at), lines->context);
}

bwi_shown bwi_lines_show(const bwi_lines *lines)
{
    return bwi_show(bwi_span_trim(lines->written, " \t"));
}

bw_status bwi_skip_title(bwi_lines *lines)
{
    if (++lines->titles > BWI_MAX_TITLE_LINES)
        return BWI_REFUSE(lines, NULL, "more than %d lines are text and not data",
                          BWI_MAX_TITLE_LINES);
    if (lines->titles <= NOTED_TITLES)
        BWI_NOTE(lines, "skipped the title '%s'", bwi_lines_show(lines).text);
    else if (lines->titles == NOTED_TITLES + 1)
        BWI_NOTE(lines, "skipped more text above the data");
    return BW_OK;
}

void bwi_note_output(bwi_lines *lines)
{
    if (!lines->has_output)
        BWI_NOTE(lines, "skipped the pasted output");
    lines->has_output = true;
}

/* Drops the lines that have been used, and reads on. */
static bw_status read_more(bool *has_more, bwi_lines *lines)
{
    bwi_string *bytes = &lines->bytes;
    bytes->length -= lines->used;
    if (lines->used > 0)
        memmove(bytes->text, bytes->text + lines->used, bytes->length);
    lines->used = 0;
    char *room = bwi_string_room(bytes, BWI_SOURCE_CHUNK);
    size_t length = 0;
    BWI_TRY(bwi_source_read(&length, room, &lines->source, lines->context));
    bytes->length += length;
    room[length] = '\0';
    *has_more = length > 0;
    return BW_OK;
}

/* Passes the rest of CR LF, or of CR CR LF, which is what text mode on Windows makes of it. */
static bw_status finish_line_end(bwi_lines *lines)
{
    for (bool has_more = true; has_more && lines->follows_return;) {
        const char *bytes = lines->bytes.text;
        const bwi_span next = {bytes + lines->used, bytes + lines->bytes.length};
        lines->follows_return = next.start == next.end || bwi_span_is(next, "\r");
        if (lines->follows_return)
            BWI_TRY(read_more(&has_more, lines));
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

static bw_status split_line(bool *is_plain, bwi_lines *lines)
{
    size_t length = 0;
    bool has_end = false, has_more = true;
    BWI_TRY(finish_line_end(lines));
    while (!(has_end = scan_line(&length, is_plain, lines)) && has_more &&
           length <= BWI_MAX_LINE_BYTES)
        BWI_TRY(read_more(&has_more, lines));
    lines->has_ended = !has_end && length == 0;
    lines->number += !lines->has_ended;
    if (length > BWI_MAX_LINE_BYTES)
        return BWI_FAIL_AT(lines->context, BW_LIMIT, bwi_lines_place(lines, NULL),
                           "the line is longer than the limit of %d MiB; break it up",
                           BWI_MAX_LINE_BYTES >> 20);
    const char *start = lines->bytes.text + lines->used;
    lines->written = (bwi_span){start, start + length + (has_end && start[length] == '\0')};
    lines->used += length + has_end;
    return BW_OK;
}

static bw_status refuse_what_is_no_text(const bwi_lines *lines)
{
    bwi_place place = bwi_lines_place(lines, NULL);
    for (bwi_span rest = lines->written; rest.start < rest.end; place.column++) {
        const char *at = rest.start;
        const uint32_t code = bwi_span_take_character(&rest);
        if (code >= BWI_NOT_UTF8)
            return BWI_REFUSE_AT(lines, place,
                                 "these bytes are not %s; save the file as UTF-8, or name its "
                                 "encoding, as in --encoding GBK or --encoding CP1252",
                                 bwi_show_name(lines->source.options.encoding).text);
        if ((code < ' ' && !bwi_is_one_of((char)code, "\t\v\f")) || code == 0x7f)
            return BWI_REFUSE_AT(
                lines, place, "the control character '%s' does not belong in text%s",
                bwi_show((bwi_span){at, at + 1}).text,
                code == 0 ? "; UTF-16 with no byte-order mark needs --encoding UTF-16LE or UTF-16BE"
                          : "");
    }
    return BW_OK;
}

static bw_status clean_line(bwi_lines *lines)
{
    bwi_span_take(&lines->written, "\xef\xbb\xbf");
    const char *end = lines->written.end;
    while (end > lines->written.start && bwi_is_one_of(end[-1], " \t\x1a"))
        end--;
    if (bwi_span_has((bwi_span){end, lines->written.end}, '\x1a')) {
        lines->written.end = end;
        lines->follows_ctrl_z = true;
    }
    lines->text = lines->has_names ? lines->written : bwi_fold(&lines->folded, lines->written);
    return refuse_what_is_no_text(lines);
}

bw_status bwi_lines_next(bwi_lines *lines)
{
    const bool should_be_blank = lines->follows_ctrl_z;
    bool is_plain = true;
    BWI_TRY(split_line(&is_plain, lines));
    lines->text = lines->written;
    if (!is_plain)
        BWI_TRY(clean_line(lines));
    if (should_be_blank && !bwi_span_has_only(lines->text, BWI_SPACES))
        return BWI_REFUSE(lines, NULL, "text follows a Ctrl-Z, which marks the end of the input");
    return BW_OK;
}

bw_status bwi_lines_join(bwi_string *text, bwi_lines *lines, size_t most)
{
    for (;;) {
        BWI_TRY(bwi_lines_next(lines));
        if (lines->has_ended)
            return BW_OK;
        const size_t length = text->length + bwi_span_length(lines->text) + 1;
        if (length > most)
            return BWI_FAIL_AT(lines->context, BW_LIMIT, bwi_lines_place(lines, NULL),
                               "the file is past the limit of %zu MiB", most >> 20);
        if (length >= text->capacity)
            BWI_TRY(
                bwi_admit(lines->context, (bwi_cost){0, 2 * (double)length}, "keeping the input"));
        bwi_string_append(text, lines->text);
        bwi_string_add(text, "\n");
    }
}
