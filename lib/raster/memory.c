/* A layer's arrays. A large mesh's are new in each frame, and faulting them in by small pages would
 * take longer than drawing it. So they are one block, which malloc can hand out again, and which
 * is otherwise made of huge pages. */
#define _DEFAULT_SOURCE /* for madvise */

#include "raster/raster.h"

#include "core/error.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static void ask_for_huge_pages(char *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= skipped + HUGE_PAGE)
        madvise(memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

frag_status frag_layer_allocate(frag_layer *layer, frag_error *error) {
    /* Whole vectors are stored, and varyings are moved four at a time. */
    size_t room = frag_round_up((size_t)layer->draw.vertex_count + 1, FRAG_GROUP);
    int count = layer->draw.varying_count;
    layer->stride = (size_t)(count ? frag_int_max(count, 4) : 0);
    layer->pool_size = 2 * (size_t)layer->draw.triangle_count;
    uint64_t size = (uint64_t)room * (sizeof(frag_point) + layer->stride * sizeof(float)) +
                    (uint64_t)layer->pool_size * sizeof *layer->pool + sizeof(frag_vec4);
    if (size > SIZE_MAX / 2) return frag_fail_memory(error);

    layer->points = malloc((size_t)size);
    layer->outside = malloc(room * sizeof *layer->outside); /* and seldom touched */
    if (!layer->points || !layer->outside) return frag_fail_memory(error);
    ask_for_huge_pages((char *)layer->points, (size_t)size);
    layer->varyings = (float *)(layer->points + room);
    layer->pool = (uint32_t *)(layer->varyings + room * layer->stride);
    return FRAG_OK;
}
