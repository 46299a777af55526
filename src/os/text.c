#define _GNU_SOURCE 1
#include "os/text.h"

#include <stdint.h>
#include <string.h>

const char *bwi_os_find(const char *text, size_t length, const char *word, size_t word_length)
{
    return memmem(text, length, word, word_length);
}

/* To iconv, an empty name means the locale's encoding. */
bool bwi_os_open_decoder(iconv_t *decoder, const char *encoding)
{
    if (*encoding == '\0' || (intptr_t)(*decoder = iconv_open("UTF-8", encoding)) == -1)
        return false;
#ifdef ICONV_SET_ILSEQ_INVALID
    /* Else macOS writes a question mark, which could make two names into one. */
    (void)iconvctl(*decoder, ICONV_SET_ILSEQ_INVALID, &(int){1});
#endif
    return true;
}
