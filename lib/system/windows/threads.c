#include "system/windows/native.h"

#include "system/threads.h"

#include <process.h>

void frag_mutex_lock(frag_mutex *mutex) { AcquireSRWLockExclusive((SRWLOCK *)mutex); }
void frag_mutex_unlock(frag_mutex *mutex) { ReleaseSRWLockExclusive((SRWLOCK *)mutex); }
void frag_mutex_destroy(frag_mutex *mutex) { (void)mutex; }

void frag_condition_wait(frag_condition *condition, frag_mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}
void frag_condition_broadcast(frag_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}
void frag_condition_destroy(frag_condition *condition) { (void)condition; }

static unsigned __stdcall run_thread(void *context) {
    const frag_thread *thread = context;
    thread->run(thread->context);
    return 0;
}

bool frag_thread_start(frag_thread *thread, size_t stack_size) {
    thread->id = (HANDLE)_beginthreadex(NULL, (unsigned)stack_size, run_thread, thread,
                                        STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->id != NULL;
}

void frag_thread_join(frag_thread *thread) {
    WaitForSingleObject(thread->id, INFINITE);
    CloseHandle(thread->id);
}

/* Joining a thread while a DLL is unloaded would deadlock, so the DLL stays loaded and its workers
 * never retire. Windows ends them with the process. */
static BOOL CALLBACK set_up(INIT_ONCE *once, void *hooks, void **unused) {
    (void)unused;
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (void *)once, &module);
    ((const frag_thread_hooks *)hooks)->set_up();
    return TRUE;
}

bool frag_thread_attach(const frag_thread_hooks *hooks) {
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    return InitOnceExecuteOnce(&once, set_up, (void *)hooks, NULL);
}
