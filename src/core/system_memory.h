/* How much more memory the system will give this process. */
#ifndef BW_CORE_SYSTEM_MEMORY_H
#define BW_CORE_SYSTEM_MEMORY_H

#include <stdint.h>

/* The least of what is left of the address-space limit, of the cgroup's limit and of RAM. */
uint64_t bwi_system_memory_available(void);

/* What is left under the limits of a process's cgroup and its ancestors, or UINT64_MAX.
 * `membership` is a file like /proc/self/cgroup, and `root` is where cgroups are mounted. */
uint64_t bwi_cgroup_memory_available(const char *membership, const char *root);

#endif
