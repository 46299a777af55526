#define _GNU_SOURCE 1
#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

int bwi_os_descriptor_named(const char *path)
{
    static const char *const FOLDERS[] = {"/dev/fd/", "/proc/self/fd/", NULL};
    for (const char *const *folder = FOLDERS; *folder != NULL; folder++) {
        const size_t length = strlen(*folder);
        if (strncmp(path, *folder, length) != 0)
            continue;
        char *end = NULL;
        const long number = strtol(path + length, &end, 10);
        if (end != path + length && *end == '\0' && number >= 0 && number <= INT_MAX)
            return (int)number;
    }
    return -1;
}

typedef struct {
    char path[32];
} handle;

static handle handle_of(int descriptor)
{
    handle named;
    (void)snprintf(named.path, sizeof named.path, "/proc/self/fd/%d", descriptor);
    return named;
}

int bwi_os_open_nameless(const char *folder, mode_t mode)
{
#ifdef O_TMPFILE
    const int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor < 0 || access(handle_of(descriptor).path, F_OK) == 0)
        return descriptor;
    (void)close(descriptor);
#else
    (void)folder, (void)mode;
#endif
    return -1;
}

int bwi_os_give_name(int nameless, const char *path)
{
    const handle named = handle_of(nameless);
    return linkat(AT_FDCWD, named.path, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
}

static ssize_t pass_on(void *cookie, const char *text, size_t length)
{
    const bwi_os_writer *writer = cookie;
    return writer->write(writer->data, text, length) ? (ssize_t)length : 0;
}

#ifdef __APPLE__
static int pass_on_int(void *cookie, const char *text, int length)
{
    return (int)pass_on(cookie, text, (size_t)length);
}

FILE *bwi_os_open_writer(bwi_os_writer *writer)
{
    return funopen(writer, NULL, pass_on_int, NULL, NULL);
}

char *bwi_os_program_path(void)
{
    char path[PATH_MAX];
    return _NSGetExecutablePath(path, &(uint32_t){sizeof path}) == 0 ? realpath(path, NULL) : NULL;
}
#else
FILE *bwi_os_open_writer(bwi_os_writer *writer)
{
    return fopencookie(writer, "w", (cookie_io_functions_t){.write = pass_on});
}

char *bwi_os_program_path(void)
{
    return realpath("/proc/self/exe", NULL);
}
#endif

size_t bwi_os_terminal_columns(int descriptor)
{
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 ? SIZE_MAX : size.ws_col;
}
