#include "system/posix/native.h"

#include "system/threads.h"

#include <stdatomic.h>

void frag_mutex_lock(frag_mutex *mutex) { pthread_mutex_lock(mutex); }
void frag_mutex_unlock(frag_mutex *mutex) { pthread_mutex_unlock(mutex); }
void frag_mutex_destroy(frag_mutex *mutex) { pthread_mutex_destroy(mutex); }

void frag_condition_wait(frag_condition *condition, frag_mutex *mutex) {
    pthread_cond_wait(condition, mutex);
}
void frag_condition_broadcast(frag_condition *condition) { pthread_cond_broadcast(condition); }
void frag_condition_destroy(frag_condition *condition) { pthread_cond_destroy(condition); }

static void *run_thread(void *context) {
    const frag_thread *thread = context;
    thread->run(thread->context);
    return NULL;
}

bool frag_thread_start(frag_thread *thread, size_t stack_size) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    bool started = pthread_create(&thread->id, &attributes, run_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void frag_thread_join(frag_thread *thread) { pthread_join(thread->id, NULL); }

static const frag_thread_hooks *_Atomic pool_hooks;
static pthread_key_t attached; /* set in each thread that has attached */
static bool has_key;

static void detach(void *unused) {
    (void)unused;
    pool_hooks->retire();
}

static void set_up(void) {
    pool_hooks->set_up();
    pthread_atfork(NULL, NULL, pool_hooks->forget);
    has_key = pthread_key_create(&attached, detach) == 0;
}

/* No thread may be left in the library's code once a host has unloaded it. */
__attribute__((destructor)) static void tear_down(void) {
    if (!has_key) return;
    pool_hooks->retire();
    pthread_key_delete(attached);
}

bool frag_thread_attach(const frag_thread_hooks *hooks) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!pool_hooks) pool_hooks = hooks;
    pthread_once(&once, set_up);
    return has_key && pthread_setspecific(attached, hooks) == 0;
}
