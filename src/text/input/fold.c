#include "text/input/fold.h"

#include "base/memory.h"

/* In order. */
static const struct {
    uint32_t first, last;
    char ascii;
    bool counts_up;
} FOLDS[] = {
    {'\v', '\f', ' ', false},
    {0x1e, 0x1f, '\x7f', false},
    {0x85, 0x85, ' ', false},
    {0xa0, 0xa0, BWI_NO_BREAK_SPACE, false},
    {0xab, 0xab, '"', false},
    {0xad, 0xad, BWI_ZERO_WIDTH_SPACE, false}, /* soft hyphen */
    {0xbb, 0xbb, '"', false},
    {0xd7, 0xd7, '*', false},
    {0x660, 0x669, '0', true}, /* Arabic */
    {0x6f0, 0x6f9, '0', true}, /* Persian */
    {0x966, 0x96f, '0', true}, /* Devanagari */
    {0x2000, 0x2006, ' ', false},
    {0x2007, 0x2009, BWI_NO_BREAK_SPACE, false}, /* figure, punctuation and thin spaces */
    {0x200a, 0x200a, ' ', false},
    {0x200b, 0x200f, BWI_ZERO_WIDTH_SPACE, false},
    {0x2018, 0x201b, '\'', false},
    {0x201c, 0x201f, '"', false},
    {0x2028, 0x2029, ' ', false},
    {0x202a, 0x202a, BWI_ZERO_WIDTH_SPACE, false}, /* Windows wraps copied text in these two */
    {0x202c, 0x202c, BWI_ZERO_WIDTH_SPACE, false},
    {0x202f, 0x202f, BWI_NO_BREAK_SPACE, false},
    {0x205f, 0x205f, ' ', false},
    {0x2060, 0x2060, BWI_ZERO_WIDTH_SPACE, false},
    {0x2212, 0x2212, '-', false},
    {0x3000, 0x3000, ' ', false},
    {0x3001, 0x3001, ';', false}, /* 、 never marks thousands */
    {0x3008, 0x3008, '[', false},
    {0x3009, 0x3009, ']', false},
    {0x300a, 0x300a, '[', false},
    {0x300b, 0x300b, ']', false},
    {0x300c, 0x300f, '"', false},
    {0x3010, 0x3010, '[', false},
    {0x3011, 0x3011, ']', false},
    {0x3014, 0x3014, '[', false},
    {0x3015, 0x3015, ']', false},
    {0xfe50, 0xfe51, ';', false},
    {0xfeff, 0xfeff, BWI_ZERO_WIDTH_SPACE, false},
    {0xff01, 0xff5e, '!', true},
    {0xff64, 0xff64, ';', false},
};

/* 0 for a character that stays. */
static char fold_character(uint32_t code)
{
    for (size_t i = 0; i < BWI_LENGTH(FOLDS) && FOLDS[i].first <= code; i++)
        if (code <= FOLDS[i].last)
            return (char)(FOLDS[i].ascii +
                          (FOLDS[i].counts_up ? (char)(code - FOLDS[i].first) : 0));
    return 0;
}

bwi_span bwi_fold(bwi_string *folded, bwi_span text)
{
    folded->text = bwi_reserve(folded->text, &folded->capacity, bwi_span_length(text) + 1, 1);
    char *out = folded->text;
    while (text.start < text.end) {
        const char *at = text.start;
        const char ascii = fold_character(bwi_span_take_character(&text));
        if (ascii != 0)
            *out++ = ascii;
        while (ascii == 0 && at < text.start)
            *out++ = *at++;
    }
    *out = '\0';
    folded->length = (size_t)(out - folded->text);
    return bwi_string_span(folded);
}
