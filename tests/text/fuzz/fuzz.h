/* What the libFuzzer targets share. */
#ifndef BW_TESTS_TEXT_FUZZ_FUZZ_H
#define BW_TESTS_TEXT_FUZZ_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/context.h"
#include "text/span.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds)
{
    if (!holds)
        abort();
}

/* One line of valid UTF-8, with no control character. */
static inline void require_printable(const char *text)
{
    require(*text != '\0');
    for (bwi_span rest = bwi_span_of(text); rest.start < rest.end;) {
        const uint32_t code = bwi_span_take_character(&rest);
        require(code >= ' ' && (code < 0x7f || code >= 0xa0) && code < BWI_NOT_UTF8);
    }
}

static inline void require_sound_failure(bw_status status, const bw_context *context)
{
    require(status == BW_INVALID || status == BW_LIMIT);
    require_printable(context->message);
}

static inline void take_note(void *data, const char *text)
{
    (void)data;
    require_printable(text);
}

static inline void put_on_standard_input(const uint8_t *bytes, size_t length)
{
    static FILE *file;
    file = file == NULL ? tmpfile() : file;
    require(file != NULL && dup2(fileno(file), STDIN_FILENO) >= 0);
    require(pwrite(STDIN_FILENO, bytes, length, 0) == (ssize_t)length);
    require(ftruncate(STDIN_FILENO, (off_t)length) == 0 && lseek(STDIN_FILENO, 0, SEEK_SET) == 0);
}

#endif
