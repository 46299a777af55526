#include "core/system_memory.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LINE_SIZE = 1024, PATH_SIZE = 3 * LINE_SIZE, KILOBYTE = 1024 };

typedef struct {
    const char *marker; /* what precedes the group's path in the membership file */
    const char *mount, *limit_file, *held_key;
} cgroup_version;

static const cgroup_version CGROUP_VERSIONS[] = {
    {"::", "", "memory.max", "anon "},
    {":memory:", "/memory", "memory.limit_in_bytes", "total_rss "},
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t left_of(uint64_t limit, uint64_t used)
{
    return limit > used ? limit - used : 0;
}

/* The number after `key` at the start of a line, or `otherwise`. */
static uint64_t read_figure(const char *folder, const char *name, const char *key,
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
        char *end = NULL;
        const uint64_t value = strtoull(line + strlen(key), &end, 10);
        if (end != line + strlen(key))
            figure = value;
        break;
    }
    (void)fclose(file);
    return figure;
}

/* File caches are given up on demand, so only anonymous memory counts as held. */
static uint64_t group_available(const cgroup_version *version, const char *root, char *group)
{
    uint64_t available = UINT64_MAX;
    for (;;) {
        char folder[PATH_SIZE];
        (void)snprintf(folder, sizeof folder, "%s%s%s", root, version->mount, group);
        const uint64_t limit = read_figure(folder, version->limit_file, "", UINT64_MAX);
        if (limit != UINT64_MAX) {
            const uint64_t held = read_figure(folder, "memory.stat", version->held_key, 0);
            available = least(available, left_of(limit, held));
        }
        char *last_slash = strrchr(group, '/');
        if (last_slash == NULL)
            return available;
        *last_slash = '\0';
    }
}

uint64_t bwi_cgroup_memory_available(const char *membership, const char *root)
{
    FILE *file = fopen(membership, "re");
    if (file == NULL)
        return UINT64_MAX;
    uint64_t available = UINT64_MAX;
    char line[LINE_SIZE];
    while (fgets(line, sizeof line, file) != NULL) {
        line[strcspn(line, "\n")] = '\0';
        for (size_t i = 0; i < sizeof CGROUP_VERSIONS / sizeof CGROUP_VERSIONS[0]; i++) {
            const cgroup_version *version = &CGROUP_VERSIONS[i];
            char *marker = strstr(line, version->marker);
            if (marker != NULL)
                available = least(available,
                                  group_available(version, root, marker + strlen(version->marker)));
        }
    }
    (void)fclose(file);
    return available;
}

static uint64_t address_space_available(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    return left_of(limit.rlim_cur, KILOBYTE * read_figure("/proc/self", "status", "VmSize:", 0));
}

static uint64_t ram_available(void)
{
    const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return KILOBYTE * read_figure("/proc", "meminfo", "MemAvailable:", installed / KILOBYTE);
}

uint64_t bwi_system_memory_available(void)
{
    return least(least(address_space_available(), ram_available()),
                 bwi_cgroup_memory_available("/proc/self/cgroup", "/sys/fs/cgroup"));
}
