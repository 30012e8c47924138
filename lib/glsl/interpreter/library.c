#include "glsl/interpreter/library.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/ported.h>

#include "glsl/ir/evaluate.h"

/* A function for each, so that an unoptimised build's frame is not the sum of them all. */
#define KERNEL(name, ...)                                                                       \
    static __attribute__((noinline)) void apply_##name(vuint *result, const vuint *a,           \
                                                       const vuint *b, int count, int stride) { \
        for (int i = 0; i < count * stride; i += stride)                                        \
            result[i] = FRAG_(evaluate_##name)(a[i], b[i], b[i]);                               \
    }
#define KERNELS(X) IR_DERIVATIVES(X) IR_TRANSCENDENTALS(X) IR_ROUTINES(X)
#define KERNEL_ENTRY(name, ...) [IR_##name] = apply_##name,

KERNELS(KERNEL)

static void apply(ir_op op, void *result, const void *a, const void *b, int count, int stride) {
    static __typeof__(apply_SIN) *const kernels[] = {KERNELS(KERNEL_ENTRY)};
    kernels[op](result, a, b, count, stride);
}

/* Machine code's plain texture() jumps straight to the sampler, which may take less time than the
 * general way to reach it. */
static void look_up(const frag_ported_run *run, frag_lookup kind, uint32_t sampler, uint32_t detail,
                    void *cells, int count) {
    const frag_texture *texture = FRAG_(texture_of)(run, sampler);
    if (texture && kind == FRAG_BY_QUADS && !detail && count <= FRAG_MAX_LOOKUPS)
        texture->samplers->by_quads[FRAG_TARGET](texture, NULL, cells, count);
    else
        FRAG_(look_up)(run, kind, sampler, detail, cells, count);
}

LANE_ENTRY(const glsl_library *, library, void) {
    static const glsl_library library = {apply, look_up, sizeof(vuint)};
    return &library;
}

#if FRAG_LAST_TARGET
const glsl_library *frag_glsl_library(frag_isa isa) { return frag_dispatch(isa, library)(); }
#endif
