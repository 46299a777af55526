#include "cli/counting/buffer.h"

bool cli_buffer_sink(void *buffer, const char *text, size_t length)
{
    cli_buffer_add(buffer, text, length);
    return true;
}

void cli_buffer_add_number(cli_buffer *buffer, const mpz_t number, int radix)
{
    const size_t most = mpz_sizeinbase(number, radix) + sizeof "-";
    buffer->text = bwi_reserve(buffer->text, &buffer->capacity, buffer->length + most, 1);
    buffer->length += strlen(mpz_get_str(buffer->text + buffer->length, radix, number));
}
