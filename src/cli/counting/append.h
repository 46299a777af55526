/* More ways to add to a bwi_string. */
#ifndef BW_CLI_COUNTING_APPEND_H
#define BW_CLI_COUNTING_APPEND_H

#include "base/memory.h"
#include "boardwalk.h"
#include "text/span.h"

enum { CLI_DECIMAL = 10, CLI_HEXADECIMAL = 16 };

static inline void cli_append(bwi_string *string, const char *text, size_t length)
{
    bwi_string_append(string, (bwi_span){text, text + length});
}

static inline void cli_append_text(bwi_string *string, const char *text)
{
    bwi_string_append(string, bwi_span_of(text));
}

static inline void cli_append_number(bwi_string *string, const mpz_t number, int radix)
{
    const size_t most = mpz_sizeinbase(number, radix) + sizeof "-";
    string->text = bwi_reserve(string->text, &string->capacity, string->length + most, 1);
    string->length += strlen(mpz_get_str(string->text + string->length, radix, number));
}

#endif
