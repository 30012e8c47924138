/* The system's threads and locks. Work is shared out by core/threads.h. */
#ifndef FRAG_SYSTEM_THREADS_H
#define FRAG_SYSTEM_THREADS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
/* An SRWLOCK, a CONDITION_VARIABLE and a HANDLE, without the thousands of names in windows.h. */
typedef void *frag_mutex, *frag_condition, *frag_thread_id;
#define FRAG_MUTEX_INIT NULL
#define FRAG_CONDITION_INIT NULL
#else
#include <pthread.h>
typedef pthread_mutex_t frag_mutex;
typedef pthread_cond_t frag_condition;
typedef pthread_t frag_thread_id;
#define FRAG_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define FRAG_CONDITION_INIT PTHREAD_COND_INITIALIZER
#endif

void frag_mutex_lock(frag_mutex *mutex);
void frag_mutex_unlock(frag_mutex *mutex);
void frag_mutex_destroy(frag_mutex *mutex);

/* May also return for no reason. */
void frag_condition_wait(frag_condition *condition, frag_mutex *mutex);
void frag_condition_broadcast(frag_condition *condition);
void frag_condition_destroy(frag_condition *condition);

/* It must stay in place until it has been joined. */
typedef struct frag_thread {
    void (*run)(void *context);
    void *context;
    frag_thread_id id;
} frag_thread;

bool frag_thread_start(frag_thread *thread, size_t stack_size);
void frag_thread_join(frag_thread *thread);

/* What a pool of threads must do when the process changes around it. */
typedef struct frag_thread_hooks {
    void (*set_up)(void);
    void (*retire)(void); /* a thread that has attached ends, or the library is unloaded */
    void (*forget)(void); /* this is the child of a fork, which has no other threads */
} frag_thread_hooks;

/* Marks this thread as a user of the pool. The first call in a process runs `set_up`, and all calls
 * must pass the same hooks. */
bool frag_thread_attach(const frag_thread_hooks *hooks);

#endif
