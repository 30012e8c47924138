#include "core/cpu.h"

#include "core/error.h"
#include "core/util.h"

#include <pthread.h>
#include <stdatomic.h>

#ifdef _OPENMP
#include <omp.h>
#else
static int omp_get_max_threads(void) { return 1; }
static int omp_get_thread_num(void) { return 0; }
#endif

bool frag_isa_supported(frag_isa isa) {
    switch (isa) {
    case FRAG_ISA_BEST:
    case FRAG_ISA_PORTABLE: return true;
#if defined(__x86_64__)
    case FRAG_ISA_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul");
    case FRAG_ISA_AVX512:
        return frag_isa_supported(FRAG_ISA_AVX2) && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
    case FRAG_ISA_NEON: return true;
#endif
    default: return false;
    }
}

frag_isa frag_isa_best(void) {
    int isa = FRAG_ISA_COUNT - 1;
    while (!frag_isa_supported((frag_isa)isa)) isa--;
    return (frag_isa)isa;
}

const char *frag_isa_name(frag_isa isa) {
    switch (isa == FRAG_ISA_BEST ? frag_isa_best() : isa) {
    case FRAG_ISA_PORTABLE: return "portable";
    case FRAG_ISA_AVX2: return "avx2";
    case FRAG_ISA_AVX512: return "avx512";
    case FRAG_ISA_NEON: return "neon";
    default: return "unknown";
    }
}

frag_status frag_cpu_resolve(frag_cpu *cpu, frag_error *error) {
    if (cpu->threads < 0 || cpu->threads > FRAG_MAX_THREADS)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%d threads: give 1 to %d", cpu->threads,
                         FRAG_MAX_THREADS);
    if (!frag_isa_supported(cpu->isa))
        return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                         "this processor cannot run %s; %s gives the same pixels",
                         frag_isa_name(cpu->isa), frag_isa_name(FRAG_ISA_BEST));
    if (cpu->threads == 0) cpu->threads = frag_int_min(omp_get_max_threads(), FRAG_MAX_THREADS);
    if (cpu->isa == FRAG_ISA_BEST) cpu->isa = frag_isa_best();
    return FRAG_OK;
}

fenv_t frag_floats_enter(void) {
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    return hosts;
}

void frag_floats_leave(const fenv_t *hosts) { fesetenv(hosts); }

typedef struct loop {
    frag_task *task;
    void *context;
    atomic_int next, end; /* a failure lowers `end` to its own index */
    pthread_mutex_t lock; /* guards the failure */
    frag_status status;
    frag_error *error;
} loop;

static void record_failure(loop *run, int index, frag_status status, const frag_error *error) {
    pthread_mutex_lock(&run->lock);
    if (index < run->end) {
        run->end = index;
        run->status = status;
        if (run->error) *run->error = *error;
    }
    pthread_mutex_unlock(&run->lock);
}

static void work(loop *run, int worker) {
    fenv_t hosts = frag_floats_enter();
    frag_error error;
    error.message[0] = '\0';
    for (int index = run->next++; index < run->end; index = run->next++) {
        frag_status status = run->task(run->context, index, worker, &error);
        if (status != FRAG_OK) record_failure(run, index, status, &error);
    }
    frag_floats_leave(&hosts);
}

frag_status frag_parallel_for(int count, int threads, frag_task *task, void *context,
                              frag_error *error) {
    loop run = {task, context, 0, count, PTHREAD_MUTEX_INITIALIZER, FRAG_OK, error};
    threads = frag_int_min(threads ? threads : omp_get_max_threads(), count);
    if (threads <= 1) {
        work(&run, 0);
    } else {
#ifdef _OPENMP
#pragma omp parallel num_threads(threads)
#endif
        work(&run, omp_get_thread_num());
    }
    pthread_mutex_destroy(&run.lock);
    return run.status;
}
