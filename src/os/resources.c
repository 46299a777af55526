#define _GNU_SOURCE 1
#include "os/resources.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#if defined(__APPLE__)
#include <sys/sysctl.h>
#elif defined(__GLIBC__)
#include <malloc.h>
#endif

enum { LINE_SIZE = 1024, PATH_SIZE = 3 * LINE_SIZE, KILOBYTE = 1024 };

static const char OWN_MEMBERSHIP[] = "/proc/self/cgroup", CGROUP_ROOT[] = "/sys/fs/cgroup";

/* What the one group in `folder` allows. Version 2 of cgroups is the unified one. */
typedef uint64_t (*group_limit_fn)(const char *folder, bool is_unified);

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t left_of(uint64_t limit, uint64_t used)
{
    return limit > used ? limit - used : 0;
}

/* Of the numbers after `key` at the start of a line, the one at `index`; else `otherwise`. */
static uint64_t read_figure(const char *folder, const char *name, const char *key, size_t index,
                            uint64_t otherwise)
{
    char path[PATH_SIZE + LINE_SIZE];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return otherwise;
    uint64_t figure = otherwise;
    char line[LINE_SIZE];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        char *at = line + strlen(key);
        for (size_t i = 0; i <= index; i++) {
            const char *start = at;
            const uint64_t value = strtoull(start, &at, 10);
            figure = at == start ? otherwise : value;
        }
        break;
    }
    (void)fclose(file);
    return figure;
}

/* File caches are given up on demand, so only anonymous memory counts as held. */
static uint64_t group_memory(const char *folder, bool is_unified)
{
    const uint64_t limit =
        read_figure(folder, is_unified ? "memory.max" : "memory.limit_in_bytes", "", 0, UINT64_MAX);
    if (limit == UINT64_MAX)
        return limit;
    return left_of(limit,
                   read_figure(folder, "memory.stat", is_unified ? "anon " : "total_rss ", 0, 0));
}

/* No quota is written "max", or -1, which reads as UINT64_MAX. */
static uint64_t group_cores(const char *folder, bool is_unified)
{
    const uint64_t quota =
        read_figure(folder, is_unified ? "cpu.max" : "cpu.cfs_quota_us", "", 0, UINT64_MAX);
    if (quota == UINT64_MAX || quota == 0)
        return UINT64_MAX;
    const uint64_t period = is_unified ? read_figure(folder, "cpu.max", "", 1, 0)
                                       : read_figure(folder, "cpu.cfs_period_us", "", 0, 0);
    return period == 0 ? UINT64_MAX : (quota - 1) / period + 1;
}

static bool is_listed(const char *name, char *list)
{
    for (const char *item = NULL; (item = strsep(&list, ",")) != NULL;)
        if (strcmp(item, name) == 0)
            return true;
    return false;
}

/* A line of the membership file is ID:CONTROLLERS:GROUP, with no controllers in version 2. */
static uint64_t limit_of_hierarchy(char *line, const char *root, const char *controller,
                                   group_limit_fn limit_of)
{
    (void)strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    char *group = strsep(&line, "\n");
    const bool is_unified = group != NULL && *controllers == '\0';
    if (group == NULL || !(is_unified || is_listed(controller, controllers)))
        return UINT64_MAX;
    uint64_t limit = UINT64_MAX;
    for (;;) {
        char folder[PATH_SIZE];
        (void)snprintf(folder, sizeof folder, "%s/%s%s", root, is_unified ? "" : controller, group);
        limit = least(limit, limit_of(folder, is_unified));
        char *last_slash = strrchr(group, '/');
        if (last_slash == NULL)
            return limit;
        *last_slash = '\0';
    }
}

static uint64_t cgroup_limit(const char *membership, const char *root, const char *controller,
                             group_limit_fn limit_of)
{
    FILE *file = fopen(membership, "re");
    if (file == NULL)
        return UINT64_MAX;
    uint64_t limit = UINT64_MAX;
    char line[LINE_SIZE];
    while (fgets(line, sizeof line, file) != NULL)
        limit = least(limit, limit_of_hierarchy(line, root, controller, limit_of));
    (void)fclose(file);
    return limit;
}

uint64_t bwi_cgroup_memory_available(const char *membership, const char *root)
{
    return cgroup_limit(membership, root, "memory", group_memory);
}

uint64_t bwi_cgroup_cores(const char *membership, const char *root)
{
    return cgroup_limit(membership, root, "cpu", group_cores);
}

static uint64_t address_space_available(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    return left_of(limit.rlim_cur, KILOBYTE * read_figure("/proc/self", "status", "VmSize:", 0, 0));
}

static uint64_t ram_available(void)
{
    const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
#ifdef __APPLE__
    /* Few pages are ever free there. This is the share that the kernel could make free. */
    uint32_t percent = 100;
    (void)sysctlbyname("kern.memorystatus_level", &percent, &(size_t){sizeof percent}, NULL, 0);
    return installed / 100 * percent;
#else
    return KILOBYTE * read_figure("/proc", "meminfo", "MemAvailable:", 0, installed / KILOBYTE);
#endif
}

uint64_t bwi_os_memory_available(void)
{
    return least(least(address_space_available(), ram_available()),
                 bwi_cgroup_memory_available(OWN_MEMBERSHIP, CGROUP_ROOT));
}

uint64_t bwi_os_peak_memory(void)
{
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (uint64_t)usage.ru_maxrss;
#else
    return KILOBYTE * (uint64_t)usage.ru_maxrss;
#endif
}

void bwi_os_prefer_huge_pages(void *start, size_t size)
{
#ifdef MADV_HUGEPAGE
    (void)madvise(start, size, MADV_HUGEPAGE);
#else
    (void)start, (void)size;
#endif
}

void bwi_os_share_one_heap_if_confined(void)
{
#ifdef M_ARENA_MAX
    if (address_space_available() != UINT64_MAX)
        (void)mallopt(M_ARENA_MAX, 1);
#endif
}

static uint64_t cores_to_run_on(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint64_t)CPU_COUNT(&allowed);
#endif
    const int64_t online = sysconf(_SC_NPROCESSORS_ONLN);
    return online < 1 ? 1 : (uint64_t)online;
}

/* The quota is read once, since that takes longer than a small count does. */
uint64_t bwi_os_cores(void)
{
    static _Atomic uint64_t quota;
    if (atomic_load(&quota) == 0)
        atomic_store(&quota, bwi_cgroup_cores(OWN_MEMBERSHIP, CGROUP_ROOT));
    return least(cores_to_run_on(), atomic_load(&quota));
}
