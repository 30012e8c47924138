#include "core/pool.h"

#include "core/cpu.h"
#include "core/util.h"
#include "system/clock.h"
#include "system/cores.h"
#include "system/threads.h"

#include <softfrag/base.h>

#include <math.h>
#include <stdatomic.h>

/* While a call lasts, a waiting thread spins for about what it costs to sleep and be woken. After
 * the call, it lingers just long enough to catch another that follows at once, and never for more
 * than a share of the time that it worked. So a host that pauses between frames pays little. */
#define SPIN_SECONDS 100e-6
#define LINGER_SECONDS 20e-6
#define LINGER_SHARE 0.1

typedef enum worker_state { IDLE, OFFERED, WORKING, RETIRED } worker_state;

struct frag_worker {
    _Alignas(FRAG_CACHE_LINE) _Atomic worker_state state;
    atomic_bool acquired;
    atomic_int core; /* where it last spun; FRAG_NO_CORE once it sleeps */
    bool started, steered;
    int number;
    frag_pool_job *job;
    void *context;
    frag_worker *next; /* in its caller's list */
    frag_thread thread;
    frag_mutex lock;
    frag_condition changed;
};

static struct {
    frag_mutex lock; /* held to acquire, start or retire a worker */
    int capacity;
    int used; /* no worker from this index on was ever started */
    frag_worker workers[FRAG_MAX_THREADS - 1];
} pool;

static void set_state(frag_worker *worker, worker_state state) {
    frag_mutex_lock(&worker->lock);
    worker->state = state;
    frag_mutex_unlock(&worker->lock);
    frag_condition_broadcast(&worker->changed);
}

static bool change_state(frag_worker *worker, worker_state from, worker_state to) {
    return atomic_compare_exchange_strong(&worker->state, &from, to);
}

/* Returns whether the state changed. */
static bool spin_while(frag_worker *worker, worker_state state, double seconds_worked) {
    double linger = fmin(seconds_worked * LINGER_SHARE, LINGER_SECONDS);
    double now, end = frag_seconds() + SPIN_SECONDS;
    while ((now = frag_seconds()) < end) {
        if (worker->state != state) return true;
        if (!worker->acquired) end = fmin(end, now + linger);
    }
    return false;
}

/* Returns after any wake-up, so that a worker that woke too late for one job spins for the next. */
static void sleep_if(frag_worker *worker, worker_state state) {
    frag_mutex_lock(&worker->lock);
    if (worker->state == state) frag_condition_wait(&worker->changed, &worker->lock);
    frag_mutex_unlock(&worker->lock);
}

/* Returns the seconds that the job took, or 0 if none was on offer. */
static double take_job(frag_worker *worker) {
    if (!change_state(worker, OFFERED, WORKING)) return 0;
    double start = frag_seconds();
    if (worker->steered) frag_keep_off_core(&worker->thread, FRAG_NO_CORE);
    worker->steered = false;
    worker->job(worker->context, worker->number);
    set_state(worker, IDLE);
    return frag_seconds() - start;
}

static void serve(void *context) {
    frag_worker *worker = context;
    while (worker->state != RETIRED) {
        double seconds_worked = take_job(worker);
        worker->core = frag_current_core();
        if (spin_while(worker, IDLE, seconds_worked)) continue;
        worker->core = FRAG_NO_CORE;
        sleep_if(worker, IDLE);
    }
}

/* Linux often queues a new or woken thread behind the one that woke it, above all in a virtual
 * machine, and leaves it there for milliseconds beside an idle core. So the worker is kept off this
 * core until it begins. Pinning it for good would stall it whenever another process took its core.
 */
static void steer(frag_worker *worker) {
    int here = frag_current_core(), there = worker->core;
    if (here == FRAG_NO_CORE) return;
    if (there != here && there != FRAG_NO_CORE) return;
    frag_keep_off_core(&worker->thread, here);
    worker->steered = true;
}

void frag_pool_run(frag_worker *workers, int count, frag_pool_job *job, void *context) {
    frag_worker *end = workers;
    for (int number = 1; end && number <= count; end = end->next) {
        end->job = job;
        end->context = context;
        end->number = number++;
        steer(end);
        set_state(end, OFFERED);
    }
    job(context, 0);
    for (frag_worker *each = workers; each != end; each = each->next)
        change_state(each, OFFERED, IDLE);
    for (frag_worker *each = workers; each != end; each = each->next)
        while (each->state == WORKING && !spin_while(each, WORKING, 0)) sleep_if(each, WORKING);
}

static bool start(frag_worker *worker) {
    worker->state = IDLE;
    worker->core = FRAG_NO_CORE;
    worker->lock = (frag_mutex)FRAG_MUTEX_INIT;
    worker->changed = (frag_condition)FRAG_CONDITION_INIT;
    worker->thread = (frag_thread){.run = serve, .context = worker};
    worker->started = frag_thread_start(&worker->thread, FRAG_WORKER_STACK_BYTES);
    return worker->started;
}

/* Runs when a thread that has used the pool ends, so that workers never keep a process alive. */
static void retire_idle_workers(void) {
    frag_mutex_lock(&pool.lock);
    for (frag_worker *each = pool.workers; each < pool.workers + pool.used; each++) {
        if (!each->started || each->acquired) continue;
        if (each->steered) frag_keep_off_core(&each->thread, FRAG_NO_CORE);
        set_state(each, RETIRED);
    }
    for (frag_worker *each = pool.workers; each < pool.workers + pool.used; each++) {
        if (!each->started || each->state != RETIRED) continue;
        frag_thread_join(&each->thread);
        each->started = false;
    }
    frag_mutex_unlock(&pool.lock);
}

/* The child of a fork has none of its parent's other threads. */
static void forget_workers(void) {
    pool.lock = (frag_mutex)FRAG_MUTEX_INIT;
    for (frag_worker *each = pool.workers; each < pool.workers + pool.used; each++)
        each->acquired = each->started = false;
}

static void set_up(void) {
    pool.capacity = frag_affordable_threads() - 1;
    forget_workers();
}

/* Workers are taken in order, so a caller gets the same ones for each frame, with warm caches. */
frag_worker *frag_pool_acquire(int count) {
    static const frag_thread_hooks hooks = {set_up, retire_idle_workers, forget_workers};
    if (!frag_thread_attach(&hooks)) return NULL;
    frag_worker *first = NULL, **last = &first;
    frag_mutex_lock(&pool.lock);
    for (int i = 0, taken = 0; taken < count && i < pool.capacity; i++) {
        if (i >= count && i >= frag_default_threads() - 1) break; /* the cores are busy */
        frag_worker *worker = &pool.workers[i];
        if (i == pool.used) pool.used++;
        if (worker->acquired) continue;
        if (!worker->started && !start(worker)) break;
        worker->acquired = true;
        *last = worker;
        last = &worker->next;
        taken++;
    }
    *last = NULL;
    frag_mutex_unlock(&pool.lock);
    return first;
}

void frag_pool_release(frag_worker *workers) {
    for (frag_worker *next; workers; workers = next) {
        next = workers->next;
        workers->acquired = false;
    }
}
