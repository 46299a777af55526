/* How much memory, and how many cores, the system will give this process. */
#ifndef BW_BASE_SYSTEM_H
#define BW_BASE_SYSTEM_H

#include "base/platform.h"

/* The least of what is left of the address-space limit, of the cgroup's limit and of RAM. */
uint64_t bwi_system_memory_available(void);

/* The cores that it may run on, or its cgroup's CPU quota if that is less. At least 1. */
uint64_t bwi_system_cores(void);

/* The tightest limit of a process's cgroup and its ancestors, or UINT64_MAX: the bytes that are
 * left, and the quota in cores, rounded up. `membership` is a file like /proc/self/cgroup, and
 * `root` is where cgroups are mounted. */
uint64_t bwi_cgroup_memory_available(const char *membership, const char *root);
uint64_t bwi_cgroup_cores(const char *membership, const char *root);

#endif
