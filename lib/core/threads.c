/* OpenMP supplies the threads, but its barriers spin for a whole scheduler slice when a thread has
 * lost its core. So one parallel region serves many loops, and threads wait for each other here. */
#include "core/threads.h"

#include "core/clock.h"
#include "core/cpu.h"
#include "core/file.h"
#include "core/util.h"

#include <pthread.h>
#include <stdatomic.h>

#ifdef _OPENMP
#include <omp.h>
#else
static int omp_get_max_threads(void) { return 1; }
static int omp_get_thread_num(void) { return 0; }
#endif

#if defined(_OPENMP) && !defined(__clang__) && __GNUC__ >= 9
/* After a fork, as in Python's multiprocessing, GCC's OpenMP would wait for ever for threads that
 * the child lacks. So they end first, and each process starts its own when it next needs them. */
static void end_idle_threads(void) { omp_pause_resource_all(omp_pause_soft); }

__attribute__((constructor)) static void survive_forks(void) {
    pthread_atfork(end_idle_threads, NULL, NULL);
}
#endif

#define SPIN_SECONDS 100e-6 /* about what it costs to sleep and be woken */
#define ALONE_SECONDS 250e-6

typedef struct loop {
    frag_task *task;
    void *context;
    int threads;
    atomic_int next, end; /* a failure lowers `end` to its own index */
    pthread_mutex_t lock; /* guards the failure */
    frag_status status;
    frag_error *error;
    const frag_read_watch *watch; /* of the thread that started it */
} loop;

enum { DISMISSED = -1 };

typedef struct team {
    _Atomic(loop *) open; /* the loop that helpers may join */
    atomic_int posted;    /* changes with each loop, and at last to DISMISSED */
    atomic_int joined;    /* helpers that may be using the loop */
    pthread_mutex_t lock;
    pthread_cond_t changed;
} team;

/* The team that this thread leads, while it has no loop to run. */
static _Thread_local team *idle_team;

int frag_default_threads(void) { return frag_int_min(omp_get_max_threads(), FRAG_MAX_THREADS); }

static void record_failure(loop *run, int index, frag_status status, const frag_error *error) {
    pthread_mutex_lock(&run->lock);
    if (index < run->end) {
        run->end = index;
        run->status = status;
        if (run->error) *run->error = *error;
    }
    pthread_mutex_unlock(&run->lock);
}

/* Takes tasks until none is left, or the clock passes `until` if that is not 0. */
static void work(loop *run, int worker, double until) {
    fenv_t hosts = frag_floats_enter();
    const frag_read_watch *own_watch = frag_watch_reads(run->watch);
    frag_error error;
    error.message[0] = '\0';
    for (int index; (until == 0 || frag_seconds() < until) && (index = run->next++) < run->end;) {
        frag_status status = run->task(run->context, index, worker, &error);
        if (status != FRAG_OK) record_failure(run, index, status, &error);
    }
    frag_watch_reads(own_watch);
    frag_floats_leave(&hosts);
}

static void wake(team *crew) {
    pthread_mutex_lock(&crew->lock);
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
}

static void wait_while(team *crew, const atomic_int *word, int value) {
    for (double until = frag_seconds() + SPIN_SECONDS; frag_seconds() < until;)
        if (*word != value) return;
    pthread_mutex_lock(&crew->lock);
    while (*word == value) pthread_cond_wait(&crew->changed, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

/* A helper counts itself in before it looks for the loop, and the leader closes the loop before it
 * looks at the count. So a helper that comes late finds nothing, and nobody waits for it. */
static void help(team *crew, int worker) {
    for (int seen; (seen = crew->posted) != DISMISSED; wait_while(crew, &crew->posted, seen)) {
        crew->joined++;
        loop *run = crew->open;
        if (run && worker < run->threads) work(run, worker, 0);
        if (--crew->joined == 0 && !crew->open) wake(crew);
    }
}

static frag_status lead_loop(void *context, frag_error *error) {
    (void)error;
    team *crew = idle_team;
    idle_team = NULL;
    crew->open = context;
    crew->posted = (crew->posted + 1) & 0xffffff;
    wake(crew);
    work(context, 0, 0);
    crew->open = NULL;
    for (int joined; (joined = crew->joined);) wait_while(crew, &crew->joined, joined);
    idle_team = crew;
    return FRAG_OK;
}

static frag_status lead(team *crew, frag_team_body *body, void *context, frag_error *error) {
    idle_team = crew;
    frag_status status = body(context, error);
    idle_team = NULL;
    crew->posted = DISMISSED;
    wake(crew);
    return status;
}

frag_status frag_with_team(int threads, frag_team_body *body, void *context, frag_error *error) {
    if (idle_team || threads == 1) return body(context, error);
    team crew = {NULL, 0, 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    frag_status status = FRAG_OK;
#ifdef _OPENMP
#pragma omp parallel num_threads(threads)
#endif
    {
        if (omp_get_thread_num() == 0)
            status = lead(&crew, body, context, error);
        else
            help(&crew, omp_get_thread_num());
    }
    pthread_mutex_destroy(&crew.lock);
    pthread_cond_destroy(&crew.changed);
    return status;
}

static frag_status run_loop(int count, int threads, bool brief, frag_task *task, void *context,
                            frag_error *error) {
    if (threads == 0) threads = frag_default_threads();
    loop run = {task,    context, threads,
                0,       count,   PTHREAD_MUTEX_INITIALIZER,
                FRAG_OK, error,   frag_current_watch()};
    if (brief && !idle_team) work(&run, 0, frag_seconds() + ALONE_SECONDS);
    threads = frag_int_min(threads, run.end - run.next);
    if (threads > 1) frag_with_team(threads, lead_loop, &run, NULL);
    if (threads == 1) work(&run, 0, 0);
    pthread_mutex_destroy(&run.lock);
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
