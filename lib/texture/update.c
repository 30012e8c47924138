/* Rebuilding what follows from a texture's full-size texels: its mip levels, and their borders. */
#include "core/cpu.h"
#include "core/error.h"
#include "core/threads.h"
#include "core/util.h"
#include "texture/cube.h"
#include "texture/texels.h"
#include "texture/texture.h"

enum { TEXELS_PER_TASK = 1 << 15 };

typedef struct level_job {
    const frag_texture *texture;
    frag_isa isa;
    int level, rows, rows_per_task;
} level_job;

static frag_status update_rows(void *context, int task, int worker, frag_error *error) {
    (void)worker, (void)error;
    const level_job *job = context;
    const frag_texture_level *level = &job->texture->levels[job->level];
    int end = frag_int_min((task + 1) * job->rows_per_task, job->rows);
    for (int row = task * job->rows_per_task; row < end; row++)
        frag_mipmap_row[job->isa](job->texture, job->level, row / level->height,
                                  row % level->height);
    return FRAG_OK;
}

static void repeat_into_border(const frag_texture *texture, int index, int layer) {
    const frag_texture_level *level = &texture->levels[index];
    size_t size = texel_size(texture->shape.format), length = (size_t)level->width * size;
    for (int y = 0; y < level->height; y++) {
        char *row = texel_address(texture, index, layer, 0, y);
        memcpy(row - size, row + length - size, size);
        memcpy(row + length, row, size);
    }
    char *first = texel_address(texture, index, layer, -1, 0);
    char *last = texel_address(texture, index, layer, -1, level->height - 1);
    memcpy(first - level->stride, last, length + 2 * size);
    memcpy(last + level->stride, first, length + 2 * size);
}

static frag_status fill_borders(void *context, int level, int worker, frag_error *error) {
    (void)worker, (void)error;
    const frag_texture *texture = context;
    if (texture->shape.kind == FRAG_TEXTURE_CUBE)
        frag_cube_fill_borders(texture, level);
    else
        for (int layer = 0; layer < texture->levels[level].layers; layer++)
            repeat_into_border(texture, level, layer);
    return FRAG_OK;
}

frag_status frag_texture_update(const frag_texture *texture, frag_cpu cpu, frag_error *error) {
    FRAG_TRY(frag_cpu_resolve(&cpu, error));
    for (int i = 1; i < texture->level_count; i++) {
        const frag_texture_level *level = &texture->levels[i];
        level_job job = {texture, cpu.isa, i, level->height * level->layers,
                         frag_div_up(TEXELS_PER_TASK, level->width)};
        FRAG_TRY(frag_parallel_for_brief(frag_div_up(job.rows, job.rows_per_task), cpu.threads,
                                         update_rows, &job, error));
    }
    if (!texture->border) return FRAG_OK;
    /* This is too little work for threads, but a task runs with the default rounding mode. */
    return frag_parallel_for(texture->level_count, 1, fill_borders, (void *)texture, error);
}
