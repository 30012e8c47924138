/* Running work on several threads. */
#ifndef FRAG_CORE_THREADS_H
#define FRAG_CORE_THREADS_H

#include <softfrag/base.h>

/* `worker` counts from 0 and is below the thread count; one thread has it for the whole loop. A
 * task always runs with the default floating-point settings. */
typedef frag_status frag_task(void *context, int index, int worker, frag_error *error);

/* Runs task 0 to count - 1 on up to `threads` threads (0 for all). Tasks start in order. After a
 * failure no more start, and the failure of the lowest index comes back, so the message does not
 * depend on timing. A loop inside a task runs on that task's thread, unless the outer loop has
 * only one. */
frag_status frag_parallel_for(int count, int threads, frag_task *task, void *context,
                              frag_error *error);

/* The same, for a loop that may be over before other threads could start: outside frag_with_team,
 * this thread begins alone, and wakes others only if work is left. */
frag_status frag_parallel_for_brief(int count, int threads, frag_task *task, void *context,
                                    frag_error *error);

/* Calls `body` on this thread, with a team of workers reserved for all the loops that it runs: the
 * same threads serve each loop, and stay awake through short gaps. Inside a team, this just calls
 * `body`. */
typedef frag_status frag_team_body(void *context, frag_error *error);
frag_status frag_with_team(int threads, frag_team_body *body, void *context, frag_error *error);

#endif
