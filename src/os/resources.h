/* How much memory, and how many cores, the system will give this process. */
#ifndef BW_OS_RESOURCES_H
#define BW_OS_RESOURCES_H

#include <stddef.h>
#include <stdint.h>

/* The least of what is left of the address-space limit, of the cgroup's limit and of RAM. */
uint64_t bwi_os_memory_available(void);

/* The most bytes that the process has had resident. */
uint64_t bwi_os_peak_memory(void);

/* Asks for huge pages, where the system has them. */
void bwi_os_prefer_huge_pages(void *start, size_t size);

/* glibc gives each thread's heap 64 MB of address space, which a limit on that cannot spare. This
 * sets the whole process, so it is not for the library to call. */
void bwi_os_share_one_heap_if_confined(void);

/* The cores that it may run on, or its cgroup's CPU quota if that is less. At least 1. */
uint64_t bwi_os_cores(void);

/* The tightest limit of a process's cgroup and its ancestors, or UINT64_MAX: the bytes that are
 * left, and the quota in cores, rounded up. `membership` is a file like /proc/self/cgroup, and
 * `root` is where cgroups are mounted. */
uint64_t bwi_cgroup_memory_available(const char *membership, const char *root);
uint64_t bwi_cgroup_cores(const char *membership, const char *root);

#endif
