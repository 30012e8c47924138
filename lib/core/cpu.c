#include "core/cpu.h"

#include "core/error.h"
#include "core/util.h"
#include "system/cores.h"
#include "system/memory.h"
#include "system/processor.h"

#include <stdatomic.h>
#include <stdlib.h>

bool frag_isa_supported(frag_isa isa) {
    switch (isa) {
    case FRAG_ISA_BEST:
    case FRAG_ISA_PORTABLE: return true;
#if defined(__x86_64__)
    case FRAG_ISA_AVX2: /* PCLMULQDQ came with AES, and macOS names only that */
        return FRAG_X86_HAS("avx2", "avx2_0") && FRAG_X86_HAS("fma", "fma") &&
               FRAG_X86_HAS("bmi2", "bmi2") && FRAG_X86_HAS("pclmul", "aes");
    case FRAG_ISA_AVX512:
        return frag_isa_supported(FRAG_ISA_AVX2) && FRAG_X86_HAS("avx512bw", "avx512bw") &&
               FRAG_X86_HAS("avx512dq", "avx512dq") && FRAG_X86_HAS("avx512vl", "avx512vl");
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

/* OMP_NUM_THREADS is how schedulers and numerical programs limit the libraries under them. The
 * count is worked out once, as reading a CPU quota takes longer than a small frame. */
int frag_default_threads(void) {
    static atomic_int threads;
    if (threads) return threads;
    const char *setting = getenv("OMP_NUM_THREADS");
    long asked = setting ? strtol(setting, NULL, 10) : 0;
    if (asked < 1) asked = frag_usable_cores();
    threads = asked < 1 ? 1 : asked < FRAG_MAX_THREADS ? (int)asked : FRAG_MAX_THREADS;
    return threads;
}

/* Under `ulimit -v`, starting threads until one is refused would leave no room for pixels. So
 * stacks get a quarter of the address space. */
int frag_affordable_threads(void) {
    static atomic_int threads;
    if (threads) return threads;
    const size_t workers = frag_address_space() / 4 / FRAG_WORKER_STACK_BYTES;
    threads = workers < FRAG_MAX_THREADS ? (int)workers + 1 : FRAG_MAX_THREADS;
    return threads;
}

frag_status frag_cpu_resolve(frag_cpu *cpu, frag_error *error) {
    if (cpu->threads < 0 || cpu->threads > FRAG_MAX_THREADS)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%d threads: give 1 to %d", cpu->threads,
                         FRAG_MAX_THREADS);
    if (!frag_isa_supported(cpu->isa))
        return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                         "this processor cannot run %s; %s gives the same pixels",
                         frag_isa_name(cpu->isa), frag_isa_name(FRAG_ISA_BEST));
    if (cpu->threads == 0) cpu->threads = frag_default_threads();
    /* Callers set memory aside for each thread, which is wasted on those that cannot start. */
    cpu->threads = frag_int_min(cpu->threads, frag_affordable_threads());
    if (cpu->isa == FRAG_ISA_BEST) cpu->isa = frag_isa_best();
    return FRAG_OK;
}
