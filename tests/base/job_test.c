/* Threads that are kept between the runs of a job. */
#include "base/job.h"
#include "tests/support/support.h"

enum { MOST_WORKERS = 5, MOST_TASKS = 40 };

typedef struct {
    bwi_job *job;
    uint32_t workers;
    size_t cancelling_task;
    atomic_int held[MOST_WORKERS], faults;
    int runs[MOST_TASKS];
} tally;

static void count_task(void *data, size_t index, uint32_t worker)
{
    tally *seen = data;
    if (worker >= seen->workers || atomic_exchange(&seen->held[worker], 1) != 0) {
        seen->faults++;
        return;
    }
    for (volatile int i = 0; i < 2000; i++)
        continue;
    seen->runs[index]++;
    if (index == seen->cancelling_task)
        seen->job->status = BW_CANCELLED;
    seen->held[worker] = 0;
}

START_TEST(each_task_runs_once_on_a_worker_of_its_own)
{
    bwi_job job = {.threads = MOST_WORKERS, .keeps_workers = _i == 1};
    for (int round = 0; round < test_rounds(200); round++) {
        const size_t count = (size_t)random_between(0, MOST_TASKS);
        tally seen = {&job, (uint32_t)random_between(1, MOST_WORKERS), SIZE_MAX, {0}, 0, {0}};
        bwi_job_run(&job, seen.workers, count, count_task, &seen);
        ck_assert_int_eq(seen.faults, 0);
        for (size_t i = 0; i < MOST_TASKS; i++)
            if (seen.runs[i] != (i < count))
                ck_abort_msg("task %zu of %zu ran %d times", i, count, seen.runs[i]);
        ck_assert(job.keeps_workers || job.crew == NULL);
        if (one_in(50))
            bwi_job_dismiss(&job);
    }
    bwi_job_dismiss(&job);
}
END_TEST

START_TEST(a_cancelled_job_runs_no_more)
{
    bwi_job job = {.threads = MOST_WORKERS, .keeps_workers = true};
    tally first = {&job, MOST_WORKERS, 3, {0}, 0, {0}};
    tally second = {&job, MOST_WORKERS, SIZE_MAX, {0}, 0, {0}};
    bwi_job_run(&job, MOST_WORKERS, MOST_TASKS, count_task, &first);
    bwi_job_run(&job, MOST_WORKERS, MOST_TASKS, count_task, &second);
    bwi_job_dismiss(&job);
    ck_assert_int_eq(first.runs[3], 1);
    ck_assert_int_eq(second.runs[0], 0);
}
END_TEST

TEST_SUITE(job)
{
    tcase_add_loop_test(tests, each_task_runs_once_on_a_worker_of_its_own, 0, 2);
    tcase_add_test(tests, a_cancelled_job_runs_no_more);
}
