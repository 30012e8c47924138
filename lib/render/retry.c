/* A quad's helper lanes lie outside the frame or the triangle, where a shader's loop may never end
 * although it does for every real pixel. That must not fail the picture. */
#include "render/tile.h"

#include "core/error.h"
#include "system/memory.h"

#include <softfrag/lanes/batch.h>

#include <string.h>

typedef uint32_t batch_row[FRAG_BATCH_STRIDE];

static int first_real_lane(const batch_row *rows, int quad) {
    for (int lane = quad; lane < quad + 4; lane++)
        if (rows[FRAG_ROW_KEEP][lane]) return lane;
    return -1;
}

/* Fills a whole step with one quad. Its helpers copy the lane `stand_in`, unless that is -1. */
static void repeat_quad(batch_row *to, const batch_row *from, int row_count, int quad,
                        int stand_in) {
    for (int row = 0; row < row_count; row++)
        for (int i = 0; i < FRAG_BATCH_STEP; i++) {
            const int lane = quad + i % 4;
            const bool copies = stand_in >= 0 && !from[FRAG_ROW_KEEP][lane] && row != FRAG_ROW_KEEP;
            to[row][i] = from[row][copies ? stand_in : lane];
        }
}

/* Each quad is shaded alone, so that its pixels do not depend on the rest of its batch. If it fails
 * again, its helper lanes copy a real lane, which loses its derivatives across the edge. */
frag_status frag_quads_retry(const frag_quads *quads, frag_quads_entry *entry, int varyings,
                             frag_error *error) {
    const int row_count = FRAG_ROW_VARYINGS + varyings;
    batch_row *rows = (batch_row *)quads->rows;
    batch_row *alone = frag_aligned_alloc(64, (size_t)row_count * sizeof *alone);
    if (!alone) return frag_fail_memory(error);
    const frag_quads one = {quads->tile, FRAG_BATCH_STEP, (float *)alone};
    frag_status status = FRAG_OK;
    for (int quad = 0; quad < quads->count && status == FRAG_OK; quad += 4) {
        const int real = first_real_lane((const batch_row *)rows, quad);
        if (real < 0) continue;
        repeat_quad(alone, (const batch_row *)rows, row_count, quad, -1);
        if ((status = entry(&one, error)) == FRAG_ERROR_LIMIT) {
            repeat_quad(alone, (const batch_row *)rows, row_count, quad, real);
            status = entry(&one, error);
        }
        for (int row = FRAG_ROW_KEEP; row < FRAG_ROW_VARYINGS; row++)
            memcpy(&rows[row][quad], alone[row], 4 * sizeof **rows);
    }
    frag_aligned_free(alone);
    return status;
}
