#define _GNU_SOURCE 1
#include "os/text.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>

const char *bwi_os_find(const char *text, size_t length, const char *word, size_t word_length)
{
    return memmem(text, length, word, word_length);
}

/* With no byte-order mark, glibc takes these to be little-endian, and the others big-endian. */
static const char *with_byte_order(const char *encoding)
{
    static const char *const NAMES[][2] = {{"UTF-16", "UTF-16LE"},
                                           {"UTF16", "UTF-16LE"},
                                           {"UTF-32", "UTF-32LE"},
                                           {"UTF32", "UTF-32LE"},
                                           {"UCS-2", "UCS-2LE"}};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        if (strcasecmp(encoding, NAMES[i][0]) == 0)
            return NAMES[i][1];
    return encoding;
}

/* To iconv, an empty name means the locale's encoding. */
bool bwi_os_open_decoder(iconv_t *decoder, const char *encoding)
{
    if (*encoding == '\0' ||
        (intptr_t)(*decoder = iconv_open("UTF-8", with_byte_order(encoding))) == -1)
        return false;
#ifdef ICONV_SET_ILSEQ_INVALID
    /* Else macOS writes a question mark, which could make two names into one. */
    (void)iconvctl(*decoder, ICONV_SET_ILSEQ_INVALID, &(int){1});
#endif
    return true;
}

/* On these broken pairs, musl 1.2.3's Shift_JIS gives a comma, and its EUC-KR steps backwards. */
bool bwi_os_is_unsound(iconv_t decoder)
{
    char shift_jis[] = "\x81\x01", euc_kr[] = "\xc8\x41", text[32] = "";
    char *const middle = text + 16, *out = text;
    (void)iconv(decoder, &(char *){shift_jis}, &(size_t){2}, &out, &(size_t){8});
    out = middle;
    (void)iconv(decoder, &(char *){euc_kr}, &(size_t){2}, &out, &(size_t){8});
    return strcmp(text, "\xe3\x80\x81") == 0 || out < middle;
}
