#include "render/tile.h"

#include "core/error.h"
#include "core/image.h"
#include "core/rows.h"
#include "core/util.h"
#include "render/blocks.h"

frag_isa frag_shader_isa(const frag_shader *shader, frag_isa isa) {
    while (isa != FRAG_ISA_BEST && !(shader->shade[isa] && frag_isa_supported(isa))) isa--;
    return isa;
}

frag_status frag_shader_check(const frag_shader *shader, frag_isa isa, frag_error *error) {
    if (shader->version != FRAG_SHADER_VERSION)
        return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                         "the shader has version %d, not %d: rebuild it with this softfrag",
                         shader->version, FRAG_SHADER_VERSION);
    const char *name = shader->name ? shader->name : "the shader";
    frag_isa built = frag_shader_isa(shader, isa);
    if (built == FRAG_ISA_BEST)
        return frag_fail(error, FRAG_ERROR_UNSUPPORTED, "%s was not built for %s", name,
                         frag_isa_name(isa));
    if (shader->canary[built] && !shader->canary[built]())
        return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                         "%s was compiled with inexact arithmetic, so its pixels would differ "
                         "between machines: rebuild it with -ffp-contract=off and no fast math",
                         name);
    return FRAG_OK;
}

void frag_clear_for_discards(const frag_shader *shader, frag_isa isa, const frag_image *image) {
    if (!(shader->flags & FRAG_SHADER_DISCARDS)) return;
    uint8_t black[4] = {0, 0, 0, shader->flags & FRAG_SHADER_OPAQUE ? 255 : 0};
    frag_image corner = frag_image_view(image, (frag_rect){0, 0, 1, 1});
    frag_rows_convert(isa, &corner, &(frag_image){black, .width = 1, .height = 1});
    frag_rows_fill(isa, image, image->pixels);
}

frag_image frag_tile_image(const frag_tile *tile) {
    int width = tile->box.x1 - tile->box.x0, height = tile->box.y1 - tile->box.y0;
    return (frag_image){(char *)tile->pixels + (height - 1) * tile->stride, width, height,
                        -tile->stride, .format = tile->format};
}

void frag_tile_aim(frag_tile *tile, const frag_image *image) {
    tile->pixels = frag_image_row(image, image->height - 1);
    tile->stride = -frag_image_stride(image);
    tile->format = image->format;
}

frag_tile frag_tile_part(const frag_tile *tile, frag_box box) {
    frag_tile part = *tile;
    part.box = box;
    part.pixels = (char *)tile->pixels + (box.y0 - tile->box.y0) * tile->stride +
                  (box.x0 - tile->box.x0) * (ptrdiff_t)frag_pixel_size(tile->format);
    return part;
}

static frag_status shade_patch(const frag_shader *shader, frag_isa isa, const frag_tile *tile,
                               const frag_patch *patch, frag_error *error) {
    frag_tile part = frag_tile_part(tile, patch->box);
    part.notes = patch->notes;
    /* A flat colour that was discarded must not spread what lay under the first pixel. */
    if (!patch->flat || shader->flags & FRAG_SHADER_DISCARDS)
        return shader->shade[isa](&part, error);

    frag_image area = frag_tile_image(&part);
    part.box.x1 = part.box.x0 + 1;
    part.box.y1 = part.box.y0 + 1;
    FRAG_TRY(shader->shade[isa](&part, error));
    frag_rows_fill(isa, &area, part.pixels);
    return FRAG_OK;
}

/* Each patch is cut from the lower left of what is left, which leaves a strip beside it and a strip
 * above. Only a patch that lowers the top recurses, so the depth is at most the tile's height. */
static frag_status shade_patches(const frag_shader *shader, frag_isa isa, const frag_tile *tile,
                                 frag_box rest, void *notes, frag_error *error) {
    while (rest.x0 < rest.x1) {
        frag_patch patch = {rest, false, notes};
        shader->plan[isa](tile, &patch);
        frag_box done = {rest.x0, rest.y0, frag_int_clamp(patch.box.x1, rest.x0 + 1, rest.x1),
                         frag_int_clamp(patch.box.y1, rest.y0 + 1, rest.y1)};
        patch.box = done;
        FRAG_TRY(shade_patch(shader, isa, tile, &patch, error));
        if (done.y1 == rest.y1) {
            rest.x0 = done.x1;
        } else {
            frag_box beside = {done.x1, rest.y0, rest.x1, done.y1};
            FRAG_TRY(shade_patches(shader, isa, tile, beside, notes, error));
            rest.y0 = done.y1;
        }
    }
    return FRAG_OK;
}

frag_status frag_tile_shade(const frag_shader *shader, const frag_tile *tile, frag_error *error) {
    frag_isa isa = frag_shader_isa(shader, tile->isa);
    _Alignas(FRAG_CACHE_LINE) char notes[FRAG_NOTES_SIZE];
    frag_tile whole = *tile;
    whole.by_quads = frag_tile_by_quads;
    return shader->plan[isa] ? shade_patches(shader, isa, &whole, tile->box, notes, error)
                             : shader->shade[isa](&whole, error);
}
