#include "text/escape.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "text/span.h"

enum { SHOWN_CHARACTERS = 48, SPELLING_SIZE = 16 };

typedef struct {
    bw_sink_fn sink;
    void *data;
    bwi_medium medium;
} output;

static bool is_hidden(uint32_t code)
{
    static const uint32_t ranges[][2] = {{0, 0x1f},        {0x7f, 0x9f},     {0xad, 0xad},
                                         {0x61c, 0x61c},   {0x180e, 0x180e}, {0x200b, 0x200f},
                                         {0x2028, 0x202e}, {0x2060, 0x206f}, {0xfeff, 0xfeff},
                                         {0xfff9, 0xfffb}, {0xfffe, 0xffff}, {0xe0000, 0xe007f}};
    for (size_t i = 0; i < BWI_LENGTH(ranges); i++)
        if (ranges[i][0] <= code && code <= ranges[i][1])
            return true;
    return false;
}

/* What stands for a character that means something to the medium, or NULL. */
static const char *fixed_spelling(bwi_medium medium, uint32_t code)
{
    static const char *const everywhere[0x80] = {['\n'] = "\\n", ['\r'] = "\\r", ['\t'] = "\\t"};
    static const char *const by_medium[][0x80] = {
        [BWI_FOR_JSON] = {['\\'] = "\\\\", ['"'] = "\\\""},
        [BWI_FOR_CSV] = {['"'] = "\"\""},
        [BWI_FOR_XML] = {
            ['"'] = "&quot;", ['\''] = "&apos;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"}};
    return code >= 0x80 ? NULL : code < ' ' ? everywhere[code] : by_medium[medium][code];
}

/* NULL for a character that may stand as it is. */
static const char *spell(char room[SPELLING_SIZE], bwi_medium medium, uint32_t code)
{
    const char *fixed = fixed_spelling(medium, code);
    const bool json = medium == BWI_FOR_JSON;
    if (fixed != NULL || (code < BWI_NOT_UTF8 && !is_hidden(code)))
        return fixed;
    if (code >= BWI_NOT_UTF8)
        snprintf(room, SPELLING_SIZE, "%s\\x%02" PRIx32, json ? "\\" : "", code - BWI_NOT_UTF8);
    else if (code > 0xffff && json)
        snprintf(room, SPELLING_SIZE, "\\u%04" PRIx32 "\\u%04" PRIx32, 0xd7c0 + (code >> 10),
                 0xdc00 + (code & 0x3ff));
    else if (code > 0xffff)
        snprintf(room, SPELLING_SIZE, "\\U%08" PRIx32, code);
    else if (code >= 0x80 || json)
        snprintf(room, SPELLING_SIZE, "\\u%04" PRIx32, code);
    else
        snprintf(room, SPELLING_SIZE, "\\x%02" PRIx32, code);
    return room;
}

static bool put(const output *out, bwi_span text)
{
    return text.start == text.end || out->sink(out->data, text.start, bwi_span_length(text));
}

static bool put_escaped(const output *out, bwi_span text)
{
    const char *unwritten = text.start;
    while (text.start < text.end) {
        char room[SPELLING_SIZE];
        const char *at = text.start;
        const char *spelling = spell(room, out->medium, bwi_span_take_character(&text));
        if (spelling == NULL)
            continue;
        if (!put(out, (bwi_span){unwritten, at}) || !put(out, bwi_span_of(spelling)))
            return false;
        unwritten = text.start;
    }
    return put(out, (bwi_span){unwritten, text.end});
}

static const char *after_characters(bwi_span text, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bwi_span_take_character(&text);
    return text.start;
}

static bool put_shortened(const output *out, bwi_span text, size_t most)
{
    const size_t count = bwi_span_length(text) <= most ? 0 : bwi_span_characters(text);
    if (count <= most)
        return put_escaped(out, text);
    const size_t tail = (most - 3) / 2, head = most - 3 - tail;
    return put_escaped(out, (bwi_span){text.start, after_characters(text, head)}) &&
           put(out, bwi_span_of("...")) &&
           put_escaped(out, (bwi_span){after_characters(text, count - tail), text.end});
}

/* A signed integer is safe, and must stay a number. */
static bool is_formula(bwi_span text)
{
    text = bwi_span_trim(text, " ");
    if (text.start == text.end || !bwi_is_one_of(*text.start, "=+-@"))
        return false;
    return bwi_is_one_of(*text.start, "=@") ||
           bwi_span_skip_digits((bwi_span){text.start + 1, text.end}) != text.end;
}

bool bwi_escape(bw_sink_fn sink, void *data, bwi_medium medium, const char *text, size_t length,
                size_t most)
{
    const output out = {sink, data, medium};
    const bwi_span all = {text, text + length};
    const bool csv = medium == BWI_FOR_CSV;
    const bool quoted = medium == BWI_FOR_JSON || (csv && bwi_span_has_any(all, ",;\""));
    const bwi_span quote = bwi_span_of(quoted ? "\"" : "");
    return put(&out, quote) && put(&out, bwi_span_of(csv && is_formula(all) ? "'" : "")) &&
           put_shortened(&out, all, most) && put(&out, quote);
}

static bool add_if_it_fits(void *data, const char *text, size_t length)
{
    bwi_shown *shown = data;
    const size_t used = strlen(shown->text);
    if (length >= sizeof shown->text - used)
        return false;
    memcpy(shown->text + used, text, length);
    shown->text[used + length] = '\0';
    return true;
}

/* No character takes over 10 bytes, so 16 of them always fit. */
static bwi_shown show_at_most(const char *text, size_t length, size_t most)
{
    for (;; most = most * 2 / 3) {
        bwi_shown shown = {""};
        if (bwi_escape(add_if_it_fits, &shown, BWI_FOR_TERMINAL, text, length, most))
            return shown;
    }
}

bwi_shown bwi_show(const char *text, size_t length)
{
    return show_at_most(text, length, SHOWN_CHARACTERS);
}

bwi_shown bwi_show_name(const char *name)
{
    return show_at_most(name, strlen(name), sizeof(bwi_shown) - 1);
}
