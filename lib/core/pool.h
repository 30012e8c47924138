/* The process's worker threads. They outlive a call, because starting and joining threads for each
 * frame costs more than a small frame does, and a whole scheduler slice on a busy machine. Callers
 * share them, so that many callers do not each start a thread for every core. */
#ifndef FRAG_CORE_POOL_H
#define FRAG_CORE_POOL_H

/* A list of workers that one caller has to itself. NULL is the empty list. */
typedef struct frag_worker frag_worker;

/* Takes up to `count` workers, starting threads as needed. It gets fewer if the system refuses a
 * thread, or if other callers already keep the cores busy. */
frag_worker *frag_pool_acquire(int count);
void frag_pool_release(frag_worker *workers);

typedef void frag_pool_job(void *context, int number);

/* Runs `job` on this thread as number 0, and offers it to the first `count` workers as numbers 1
 * and up. Once this thread is done, the offer is withdrawn from workers that have not begun, so a
 * worker that is waiting for a core delays nobody. Returns when the others are done too. */
void frag_pool_run(frag_worker *workers, int count, frag_pool_job *job, void *context);

#endif
