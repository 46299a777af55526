/* Preloaded by faults.sh, to make one kind of system call fail. Each leaves the file "injected". */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static int injected(int error)
{
    (void)close(open("injected", O_CREAT | O_WRONLY, 0600));
    errno = error;
    return error;
}

/* NOLINTBEGIN(readability-*): the C library's declarations fix these signatures. */
#if defined(FAIL_THREADS)
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *data)
{
    (void)thread, (void)attributes, (void)run, (void)data;
    return injected(EAGAIN);
}
#elif defined(FAIL_MEMORY)
void *malloc(size_t size)
{
    /* Volatile, or the compiler would make this a call of malloc. */
    void *volatile nothing = NULL;
    if (size < FAIL_MEMORY)
        return realloc(nothing, size);
    (void)injected(ENOMEM);
    return NULL;
}
#elif defined(FAIL_SYNC)
int fsync(int descriptor)
{
    (void)descriptor;
    (void)injected(EIO);
    return -1;
}
#else
/* As if there were no /proc, without which a nameless file cannot be named. */
int access(const char *path, int mode)
{
    (void)path, (void)mode;
    (void)injected(ENOENT);
    return -1;
}
#endif
/* NOLINTEND(readability-*) */
