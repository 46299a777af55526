#include "text/message.h"

enum { SHOWN_CHARACTERS = 48, SPELLING_SIZE = 16 };

static bool is_hidden(uint32_t code)
{
    static const uint32_t ranges[][2] = {{0, 0x1f},        {0x7f, 0x9f},     {0xad, 0xad},
                                         {0x61c, 0x61c},   {0x180e, 0x180e}, {0x200b, 0x200f},
                                         {0x2028, 0x202e}, {0x2060, 0x206f}, {0xfeff, 0xfeff},
                                         {0xfff9, 0xfffb}, {0xfffe, 0xffff}, {0xe0000, 0xe007f}};
    for (size_t i = 0; i < BWI_LENGTH(ranges) && ranges[i][0] <= code; i++)
        if (code <= ranges[i][1])
            return true;
    return false;
}

/* What stands for a character that means something to the medium. */
static const char *const EVERYWHERE[' '] = {['\n'] = "\\n", ['\r'] = "\\r", ['\t'] = "\\t"};
static const char *const BY_MEDIUM[][0x80] = {
    [BWI_FOR_JSON] = {['\\'] = "\\\\", ['"'] = "\\\""},
    [BWI_FOR_XML] = {
        ['"'] = "&quot;", ['\''] = "&apos;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"}};

/* NULL for a character that may stand as it is. */
static const char *spell(char room[SPELLING_SIZE], bwi_medium medium, uint32_t code)
{
    if (code < BWI_NOT_UTF8 && !is_hidden(code))
        return code < 0x80 ? BY_MEDIUM[medium][code] : NULL;
    if (code < ' ' && EVERYWHERE[code] != NULL)
        return EVERYWHERE[code];
    const bool json = medium == BWI_FOR_JSON;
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

static void add_characters(bwi_string *out, bwi_medium medium, bwi_span text)
{
    while (text.start < text.end) {
        char room[SPELLING_SIZE];
        const char *at = text.start;
        const char *spelling = spell(room, medium, bwi_span_take_character(&text));
        bwi_string_append(out,
                          spelling != NULL ? bwi_span_of(spelling) : (bwi_span){at, text.start});
    }
}

static const char *after_characters(bwi_span text, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bwi_span_take_character(&text);
    return text.start;
}

void bwi_escape(bwi_string *out, bwi_medium medium, const char *text, size_t length, size_t most)
{
    bwi_span rest = {text, text + length};
    const char *quote = medium == BWI_FOR_JSON ? "\"" : "";
    bwi_string_add(out, quote);
    const size_t count = length <= most ? 0 : bwi_span_characters(rest);
    if (count > most) {
        const size_t tail = (most - 3) / 2, head = most - 3 - tail;
        add_characters(out, medium, (bwi_span){text, after_characters(rest, head)});
        bwi_string_add(out, "...");
        rest.start = after_characters(rest, count - tail);
    }
    add_characters(out, medium, rest);
    bwi_string_add(out, quote);
}

static bool is_formula(bwi_span text)
{
    text.start = bwi_span_skip(text, " ");
    if (text.start == text.end || !bwi_is_one_of(*text.start, "=+-@\t\r"))
        return false;
    const bwi_span rest = {text.start + 1, text.end};
    return *text.start != '-' || rest.start == rest.end || !bwi_span_has_only(rest, "0123456789.");
}

void bwi_escape_cell(bwi_string *out, bwi_span text)
{
    /* In some locales a spreadsheet parts cells at a semicolon or a tab. */
    bool needs_quotes = is_formula(text);
    for (const char *at = text.start; at < text.end; at++)
        needs_quotes |= bwi_is_one_of(*at, ",;\" \t\r\n");
    bwi_string_add(out, is_formula(text) ? "\"'" : needs_quotes ? "\"" : "");
    for (const char *at = text.start; at < text.end; at++)
        bwi_string_add_bytes(out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    bwi_string_add(out, needs_quotes ? "\"" : "");
}

/* No character takes over 10 bytes, so 16 of them always fit. */
static bwi_shown show_at_most(const char *text, size_t length, size_t most)
{
    BWI_SCOPED(bwi_string_clear) bwi_string escaped = {0};
    bwi_escape(&escaped, BWI_FOR_TERMINAL, text, length, most);
    bwi_shown shown;
    if (escaped.length >= sizeof shown.text)
        return show_at_most(text, length, most * 2 / 3);
    memcpy(shown.text, escaped.text, escaped.length + 1);
    return shown;
}

bwi_shown bwi_show(bwi_span text)
{
    return show_at_most(text.start, bwi_span_length(text), SHOWN_CHARACTERS);
}

bwi_shown bwi_show_name(const char *name)
{
    return show_at_most(name, strlen(name), sizeof(bwi_shown) - 1);
}
