#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cost.h"
#include "base/memory.h"
#include "os/resources.h"
#include "os/thread.h"
#include "tests/support/support.h"

static const struct {
    bwi_cost cost;
    const char *message;
} REFUSALS[] = {
    {{1, 0x1p30}, "work needs 1024 MB of memory, and 10 MB is allowed"},
    {{864000, 1}, "work needs about 10 days, and the limit is 24 hours"},
    {{INFINITY, 1}, "work is out of reach"},
    {{NAN, 1}, "work is out of reach"},
};

START_TEST(a_refusal_says_what_was_needed_and_allowed)
{
    bw_context_set_max_memory(test_context, 10 << 20);
    assert_ok(bwi_admit(test_context, (bwi_cost){3600, 10 << 20}, "work"));
    assert_status(bwi_admit(test_context, REFUSALS[_i].cost, "work"), BW_LIMIT);
    ck_assert_str_eq(bw_context_message(test_context), REFUSALS[_i].message);
}
END_TEST

/* A mock of a cgroup tree. A file with no text is a folder. */
static const char *const TREE[][2] = {
    {"outer", NULL},
    {"outer/inner", NULL},
    {"outer/memory.max", "1000\n"},
    {"outer/memory.stat", "file 900\nanon 300\n"},
    {"outer/cpu.max", "250000 100000\n"},
    {"outer/inner/memory.max", "max\n"},
    {"outer/inner/cpu.max", "max 100000\n"},
    {"cpu", NULL},
    {"cpu/other", NULL},
    {"cpu/cpu.cfs_quota_us", "-1\n"},
    {"cpu/cpu.cfs_period_us", "100000\n"},
    {"cpu/other/cpu.cfs_quota_us", "20000\n"},
    {"cpu/other/cpu.cfs_period_us", "50000\n"},
    {"memory", NULL},
    {"memory/memory.limit_in_bytes", "500\n"},
    {"version2", "0::/outer/inner\n"},
    {"version1", "5:cpuacct,cpu:/other\n4:memory:/\n"},
    {"unlimited", "5:cpu:/\n3:cpuset:/other\n0::/\n"},
};

START_TEST(the_tightest_cgroup_above_a_process_limits_it)
{
    char folder[] = "/tmp/boardwalk-XXXXXX";
    ck_assert(mkdtemp(folder) != NULL && chdir(folder) == 0);
    for (size_t i = 0; i < BWI_LENGTH(TREE); i++) {
        if (TREE[i][1] == NULL) {
            ck_assert_int_eq(mkdir(TREE[i][0], 0700), 0);
            continue;
        }
        FILE *file = fopen(TREE[i][0], "w");
        ck_assert(file != NULL && fputs(TREE[i][1], file) >= 0 && fclose(file) == 0);
    }
    ck_assert_uint_eq(bwi_cgroup_memory_available("version2", "."), 700);
    ck_assert_uint_eq(bwi_cgroup_memory_available("version1", "."), 500);
    ck_assert_uint_eq(bwi_cgroup_memory_available("none", "."), UINT64_MAX);
    ck_assert_uint_eq(bwi_cgroup_cores("version2", "."), 3);
    ck_assert_uint_eq(bwi_cgroup_cores("version1", "."), 1);
    ck_assert_uint_eq(bwi_cgroup_cores("unlimited", "."), UINT64_MAX);
    for (size_t i = BWI_LENGTH(TREE); i-- > 0;)
        ck_assert_int_eq(remove(TREE[i][0]), 0);
    ck_assert_int_eq(rmdir(folder), 0);
}
END_TEST

/* From the top down, so that too small a stack meets its guard page. */
static void *fill_stack(void *sum)
{
    volatile char bytes[6 << 20];
    for (size_t i = sizeof bytes; i > 0; i -= 1024) {
        bytes[i - 1] = 1;
        *(int *)sum += bytes[i - 1];
    }
    return NULL;
}

START_TEST(a_thread_has_megabytes_of_stack)
{
    pthread_t thread;
    int kilobytes = 0;
    ck_assert(bwi_thread_start(&thread, fill_stack, &kilobytes));
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    ck_assert_int_eq(kilobytes, 6 << 10);
}
END_TEST

TEST_SUITE(limits)
{
    tcase_add_test(tests, a_thread_has_megabytes_of_stack);
    tcase_add_loop_test(tests, a_refusal_says_what_was_needed_and_allowed, 0, BWI_LENGTH(REFUSALS));
    tcase_add_test(tests, the_tightest_cgroup_above_a_process_limits_it);
}
