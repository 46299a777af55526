/* Libraries that were built for glibc print through these names, which musl lacks. */
#include <stdarg.h>
#include <stdio.h>

int __vsnprintf_chk(char *text, size_t size, int level, size_t room, const char *format,
                    va_list arguments)
{
    (void)level, (void)room;
    return vsnprintf(text, size, format, arguments);
}

int __vsprintf_chk(char *text, int level, size_t room, const char *format, va_list arguments)
{
    (void)level, (void)room;
    return vsprintf(text, format, arguments);
}

int __sprintf_chk(char *text, int level, size_t room, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = __vsprintf_chk(text, level, room, format, arguments);
    va_end(arguments);
    return length;
}
