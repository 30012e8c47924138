/* The textures and arrays of compiled GLSL. Include this after <softfrag/lanes.h>, and run.h before
 * it, so that the functions there are not built for one instruction set. */
#include <softfrag/lanes/operations.h>

LANE_FN const frag_texture *FRAG_(texture_of)(const frag_ported_run *run, uint32_t sampler) {
    return sampler ? *(const frag_texture *const *)(run->params + sampler - 1) : NULL;
}

/* `detail` is a byte of texel offset for each axis, or the axis whose size is wanted. */
static __attribute__((noinline, unused)) void FRAG_(look_up)(const frag_ported_run *run,
                                                             frag_lookup kind, uint32_t sampler,
                                                             uint32_t detail, vuint *cells,
                                                             int count) {
    const frag_texture *t = FRAG_(texture_of)(run, sampler);
    const int stride = kind == FRAG_BY_GRADIENT ? FRAG_GRADIENT_CELLS : FRAG_CELLS;
    if (!t || kind == FRAG_SIZE_OF_LEVEL) {
        for (vuint *row = cells; count--; row += stride) {
            vint size = frag_texture_size(t, (int)detail, (vint)row[0]);
            row[0] = (vuint)size, row[1] = row[2] = lanes_uint(0U), row[3] = as_uint(1);
        }
        return;
    }
    frag_sampler_entry *const *by = kind == FRAG_BY_QUADS        ? t->samplers->by_quads
                                    : kind == FRAG_BY_LEVEL      ? t->samplers->by_level
                                    : kind == FRAG_BY_COMPARISON ? t->samplers->by_comparison
                                    : kind == FRAG_BY_INDEX      ? t->samplers->by_index
                                                                 : t->samplers->by_gradient;
    const int offset[3] = {(int8_t)detail, (int8_t)(detail >> 8), (int8_t)(detail >> 16)};
    for (; count > 0; count -= FRAG_MAX_LOOKUPS, cells += FRAG_MAX_LOOKUPS * stride)
        by[FRAG_TARGET](t, detail ? offset : NULL, cells,
                        count < FRAG_MAX_LOOKUPS ? count : FRAG_MAX_LOOKUPS);
}

/* Arrays have a word for each lane, and each lane may have its own index. */
LANE_FN vuint FRAG_(load_each)(const vuint *array, vuint index) {
    return gather(array, (vint)index * FRAG_LANES + lane_index());
}

LANE_FN void FRAG_(store_all)(vuint *array, uint32_t index, vuint x, vbool mask) {
    array[index] = (vuint)either(mask, (vfloat)x, (vfloat)array[index]);
}

LANE_FN void FRAG_(store_each)(vuint *array, vuint index, vuint x, vbool mask) {
    for (unsigned left = mask_bits(to_mask(mask)); left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        array[index[lane]][lane] = x[lane];
    }
}
