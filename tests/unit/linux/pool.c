/* The worker threads as a host sees them: how many there are, and when they run and end. */
#include "tests/unit/check.h"

#include "core/cpu.h"
#include "core/pool.h"
#include "core/util.h"
#include "system/posix/cgroup.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct meeting {
    int expected;
    atomic_int arrived;
} meeting;

static void wait_for_everyone(void *context, int number) {
    (void)number;
    meeting *m = context;
    for (m->arrived++; m->arrived < m->expected;) sched_yield();
}

/* Returns only if `count` workers run at the same time as this thread. */
static void meet_workers(int count) {
    frag_worker *workers = frag_pool_acquire(count);
    frag_pool_run(workers, count, wait_for_everyone, &(meeting){.expected = count + 1});
    frag_pool_release(workers);
}

/* Whether a forked child gets through `body` and ends well, without hanging. */
static bool child_survives(void (*body)(void)) {
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        body();
        _exit(0);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void meet_three_workers(void) { meet_workers(3); }

TEST(a_forked_child_starts_workers_of_its_own) {
    meet_three_workers();
    CHECK(child_survives(meet_three_workers));
    meet_three_workers();
}

static void end_at_once(void) { _exit(0); }

static void meet_and_end_this_thread(void) {
    atexit(end_at_once); /* a leak checker would report all that the parent's stack held */
    meet_workers(3);
    pthread_exit(NULL);
}

TEST(workers_do_not_keep_a_process_alive) { CHECK(child_survives(meet_and_end_this_thread)); }

static void count_and_dawdle(void *context, int number) {
    *(atomic_int *)context += 1;
    if (number == 0) nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

/* The address space that is left holds the stacks of only a few threads. */
static void ask_for_too_many_workers(void) {
    char pages[32];
    FILE *sizes = fopen("/proc/self/statm", "r");
    if (!sizes || !fgets(pages, sizeof pages, sizes)) _exit(1);
    rlim_t limit = strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + (30 << 20);
    if (setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}) != 0) _exit(2);
    atomic_int ran = 0;
    frag_pool_run(frag_pool_acquire(1000), 1000, count_and_dawdle, &ran);
    if (ran < 1 || ran > 500) _exit(3);
}

TEST(a_refused_thread_means_fewer_workers) { CHECK(child_survives(ask_for_too_many_workers)); }

/* Writes a file under `root`, and the folders on the way to it. */
static void put(const char *root, const char *name, const char *text) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

TEST(a_version_2_quota_is_rounded_up_and_the_tightest_ancestor_counts) {
    const char *root = scratch_path("cgroup2");
    const char *const files[] = {"sys/fs/cgroup/cpu.max", "sys/fs/cgroup/pod/cpu.max",
                                 "sys/fs/cgroup/pod/a:b c/cpu.max"};
    CHECK(frag_cgroup_cores(root) == INT_MAX);
    put(root, "proc/self/cgroup", "0::/pod/a:b c\n");
    put(root, "sys/fs/cgroup/other/cpu.max", "1000 100000\n");
    for (int round = 0; round < 50; round++) {
        int expected = INT_MAX;
        for (int i = 0; i < FRAG_COUNT(files); i++) {
            int cores = random_int(1, 64), period = random_int(1000, 1000000);
            char text[64] = "max 100000\n";
            if (random_int(0, 1)) {
                int short_by = random_int(0, 1) * random_int(1, period - 1);
                snprintf(text, sizeof text, "%d %d\n", cores * period - short_by, period);
                expected = frag_int_min(expected, cores);
            }
            put(root, files[i], text);
        }
        CHECK(frag_cgroup_cores(root) == expected);
    }
}

TEST(a_version_1_quota_is_found_at_the_top_of_a_container) {
    const char *root = scratch_path("cgroup1");
    put(root, "proc/self/cgroup", "5:cpuset:/small\n4:cpuacct,cpu:/docker/1f\n0::/\n");
    put(root, "sys/fs/cgroup/cpu/small/cpu.cfs_quota_us", "1000\n");
    put(root, "sys/fs/cgroup/cpu/small/cpu.cfs_period_us", "100000\n");
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    CHECK(frag_cgroup_cores(root) == INT_MAX);
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "250000\n");
    CHECK(frag_cgroup_cores(root) == 3);
    put(root, "sys/fs/cgroup/cpu/docker/1f/cpu.cfs_quota_us", "20000\n");
    put(root, "sys/fs/cgroup/cpu/docker/1f/cpu.cfs_period_us", "50000\n");
    CHECK(frag_cgroup_cores(root) == 1);
}

TEST(a_quota_that_makes_no_sense_is_no_limit) {
    const char *root = scratch_path("cgroup0");
    const char *const texts[] = {"", "\n", "5", "5 0", "0 5", "-5 5", "99999999999999999999 1"};
    put(root, "proc/self/cgroup", "\nnonsense\n1:\n0::\n");
    for (int i = 0; i < FRAG_COUNT(texts); i++) {
        put(root, "sys/fs/cgroup/cpu.max", texts[i]);
        CHECK_THAT(frag_cgroup_cores(root) == INT_MAX, "\"%s\"", texts[i]);
    }
}
