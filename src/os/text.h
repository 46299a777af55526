/* Searching and decoding. */
#ifndef BW_OS_TEXT_H
#define BW_OS_TEXT_H

#include <iconv.h>
#include <stdbool.h>
#include <stddef.h>

/* Where the word first stands in the text, or NULL. */
const char *bwi_os_find(const char *text, size_t length, const char *word, size_t word_length);

/* A converter to UTF-8 that fails on a character it does not know. False if there is none. */
bool bwi_os_open_decoder(iconv_t *decoder, const char *encoding);

/* Whether it is known to read some broken files as text. This spoils its state. */
bool bwi_os_is_unsound(iconv_t decoder);

#endif
