#include "media/clip/source.h"

#include "core/image.h"
#include "texture/texture.h"

#include <math.h>
#include <stdlib.h>

void *frag_source_create(frag_source **source, size_t size, frag_istream *in) {
    frag_source *made = *source = calloc(1, size);
    if (!made) return NULL;
    snprintf(made->name, sizeof made->name, "%s", in->name);
    made->in = *in;
    made->in.name = made->name;
    made->length = made->seek_cost = HUGE_VAL;
    *in = (frag_istream){0};
    return made;
}

void frag_source_free(frag_source *source) {
    if (!source) return;
    if (source->close) source->close(source);
    frag_istream_close(&source->in);
    frag_sound_free(&source->sound);
    free(source);
}

frag_status frag_texture_fit(frag_texture *texture, const frag_image *image, frag_error *error) {
    const frag_texture_shape *shape = &texture->shape;
    if (shape->width == image->width && shape->height == image->height &&
        shape->format == image->format && shape->opaque == image->opaque &&
        shape->linear == image->linear)
        return FRAG_OK;
    frag_texture_free(texture);
    return frag_texture_create(texture, frag_shape_of(image, FRAG_TEXTURE_2D), error);
}

static frag_status lend_texture(void *texture, frag_image *image, frag_error *error) {
    FRAG_TRY(frag_texture_fit(texture, image, error));
    *image = frag_texture_layer(texture, 0);
    return FRAG_OK;
}

frag_reading frag_reading_into(frag_source_frame *frame) {
    return (frag_reading){.provide = lend_texture, .context = &frame->texture};
}

frag_status frag_source_frame_reserve(const frag_source *source, frag_source_frame *frame,
                                      frag_error *error) {
    if (!frame->planes)
        frame->planes = frag_zeroed(frag_planes_size(&source->planes) + FRAG_PLANES_SLACK);
    return frame->planes ? FRAG_OK : frag_fail_memory(error);
}
