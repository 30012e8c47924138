#include "core/threads.h"

#include "core/cpu.h"
#include "core/file.h"
#include "core/pool.h"
#include "core/util.h"
#include "system/clock.h"
#include "system/threads.h"

#include <stdatomic.h>

#define ALONE_SECONDS 50e-6 /* about how long a sleeping thread takes to join in */

typedef struct loop {
    frag_task *task;
    void *context;
    int threads;
    atomic_int next, end; /* a failure lowers `end` to its own index */
    frag_mutex lock;      /* guards the failure */
    frag_status status;
    frag_error *error;
    const frag_read_watch *watch; /* of the thread that started it */
} loop;

typedef struct team {
    frag_worker *workers;
} team;

/* The team that runs this thread's loops. Inside a loop that threads share, it is an empty one. */
static _Thread_local const team *current_team;

static void record_failure(loop *run, int index, frag_status status, const frag_error *error) {
    frag_mutex_lock(&run->lock);
    if (index < run->end) {
        run->end = index;
        run->status = status;
        if (run->error) *run->error = *error;
    }
    frag_mutex_unlock(&run->lock);
}

/* Takes tasks until none is left, or the clock passes `until` if that is not 0. */
static void work(loop *run, int worker, double until) {
    frag_floats saved = frag_floats_enter();
    const frag_read_watch *own_watch = frag_watch_reads(run->watch);
    frag_error error;
    error.message[0] = '\0';
    error.hint = FRAG_HINT_NONE; /* a user's code may write only the message */
    for (int index; (until == 0 || frag_seconds() < until) && (index = run->next++) < run->end;) {
        frag_status status = run->task(run->context, index, worker, &error);
        if (status != FRAG_OK) record_failure(run, index, status, &error);
    }
    frag_watch_reads(own_watch);
    frag_floats_leave(&saved);
}

static void share_work(void *run, int worker) {
    const team *outer = current_team, empty = {NULL};
    current_team = &empty;
    work(run, worker, 0);
    current_team = outer;
}

static frag_status lead_loop(void *context, frag_error *error) {
    (void)error;
    loop *run = context;
    frag_pool_run(current_team->workers, run->threads - 1, share_work, run);
    return FRAG_OK;
}

frag_status frag_with_team(int threads, frag_team_body *body, void *context, frag_error *error) {
    if (current_team || threads == 1) return body(context, error);
    const team own = {frag_pool_acquire(threads - 1)};
    current_team = &own;
    frag_status status = body(context, error);
    current_team = NULL;
    frag_pool_release(own.workers);
    return status;
}

static frag_status run_loop(int count, int threads, bool brief, frag_task *task, void *context,
                            frag_error *error) {
    if (threads == 0) threads = frag_default_threads();
    loop run = {
        task, context, threads, 0, count, FRAG_MUTEX_INIT, FRAG_OK, error, frag_current_watch()};
    if (brief && !current_team) work(&run, 0, frag_seconds() + ALONE_SECONDS);
    run.threads = frag_int_min(threads, run.end - run.next);
    if (run.threads > 1) frag_with_team(run.threads, lead_loop, &run, NULL);
    if (run.threads == 1) work(&run, 0, 0);
    frag_mutex_destroy(&run.lock);
    return run.status;
}

frag_status frag_parallel_for(int count, int threads, frag_task *task, void *context,
                              frag_error *error) {
    return run_loop(count, threads, false, task, context, error);
}

frag_status frag_parallel_for_brief(int count, int threads, frag_task *task, void *context,
                                    frag_error *error) {
    return run_loop(count, threads, true, task, context, error);
}
