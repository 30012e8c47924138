#include "resample.h"

#include "core/error.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/tone.h>

#ifndef RESAMPLE_PARAMS
#define RESAMPLE_PARAMS
typedef struct params {
    frag_texture image;
    frag_texture premultiplied; /* only if the image is resized, and some of it is transparent */
    float lod, gain;
    tone tone;
} params;
#endif

/* Colour is weighted by alpha, or that of transparent pixels would bleed into the edges. Where all
 * are transparent the plain mean stands, since a file without alpha still shows it. */
LANE_FN vec4 shade(fragment *in, const params *p) {
    vec3 at = make3(in->uv.x, in->uv.y, 0);
    vec4 color = frag_texture_lod(&p->image, at, p->lod, NULL);
    if (p->premultiplied.level_count) {
        vec4 sum = frag_texture_lod(&p->premultiplied, at, p->lod, NULL);
        vec3 mean = make3(sum.x / sum.w, sum.y / sum.w, sum.z / sum.w);
        color = with_alpha(select3(sum.w > 0, mean, rgb(color)), sum.w);
    }
    if (p->tone == TONE_NONE) return color;
    if (!p->image.shape.linear) return with_alpha(to_linear(rgb(color)), color.w);
    vec3 light = scale3(rgb(color), p->gain);
    return with_alpha(p->tone == TONE_FILMIC ? to_display(light) : to_srgb(light), color.w);
}

FRAG_SHADER(resample_shader, FRAG_SHADER_QUADS, .name = "convert", .params_size = sizeof(params))

#if FRAG_LAST_TARGET
/* Files of floats have no alpha. */
static bool has_transparency(const frag_image *image) {
    size_t size = frag_pixel_size(image->format), alpha_at = size / 4 * 3;
    for (int y = 0; !image->opaque && image->format != FRAG_RGBA32F && y < image->height; y++) {
        const uint8_t *pixel = frag_image_row(image, y);
        for (int x = 0; x < image->width; x++, pixel += size)
            if ((pixel[alpha_at] & pixel[size - 1]) != 0xff) return true;
    }
    return false;
}

static void premultiply_row(void *pixels, int width, frag_format format) {
    uint16_t *levels = pixels;
    float *values = pixels;
    for (int i = 0; i < 4 * width; i += 4)
        for (int c = i; c < i + 3; c++) {
            if (format == FRAG_RGBA32F)
                values[c] *= values[i + 3];
            else
                levels[c] = (uint16_t)(((uint32_t)levels[c] * levels[i + 3] + 32767) / 65535);
        }
}

/* In the next deeper format, so that faint pixels keep their colour. */
static frag_status premultiply(frag_texture *texture, const frag_image *image, bool mipmaps,
                               frag_error *error) {
    frag_texture_shape shape = {.width = image->width,
                                .height = image->height,
                                .format = image->format == FRAG_RGBA8 ? FRAG_RGBA16 : FRAG_RGBA32F,
                                .mipmaps = mipmaps};
    FRAG_TRY(frag_texture_create(texture, shape, error));
    frag_image texels = frag_texture_layer(texture, 0);
    FRAG_TRY(frag_image_copy(&texels, image, error));
    for (int y = 0; y < texels.height; y++)
        premultiply_row(frag_image_row(&texels, y), texels.width, texels.format);
    return FRAG_OK;
}

static frag_status make_textures(params *p, const frag_image *image, bool resized, frag_cpu cpu,
                                 frag_error *error) {
    FRAG_TRY(frag_texture_wrap(&p->image, image, p->lod > 0, error));
    p->image.sampler.wrap = FRAG_WRAP_CLAMP;
    FRAG_TRY(frag_texture_update(&p->image, cpu, error));
    if (!resized || !has_transparency(image)) return FRAG_OK;
    FRAG_TRY(premultiply(&p->premultiplied, image, p->lod > 0, error));
    p->premultiplied.sampler = p->image.sampler;
    return frag_texture_update(&p->premultiplied, cpu, error);
}

/* A shrunk pixel is the mean of up to 4x4 samples, and mipmaps take over from there. */
frag_status resample(const frag_sink *sink, const frag_image *image, const picture_options *options,
                     frag_stop cancel, frag_error *error) {
    const frag_write_options *to = &options->writing;
    params p = {.gain = frag_exp2(options->exposure),
                .tone = image->linear == sink->linear ? TONE_NONE : options->tone};
    if (options->exposure != 0 && (p.tone == TONE_NONE || !image->linear))
        return frag_fail(
            error, FRAG_ERROR_ARGUMENT,
            "--exposure is for tone mapping HDR or PFM to another format; leave it out");
    bool resized = to->width != image->width || to->height != image->height;
    if (p.tone == TONE_NONE && !resized) return frag_sink_feed(sink, image, to->cpu, error);

    float shrink =
        frag_max((float)image->width / (float)to->width, (float)image->height / (float)to->height);
    int aa = (int)frag_min(frag_ceil(shrink), 4);
    p.lod = frag_log2(shrink / (float)aa);
    frag_job job = {&resample_shader,     &p,       .width = to->width,
                    .height = to->height, .aa = aa, .cpu = to->cpu,
                    .cancel = cancel};
    frag_status status = make_textures(&p, image, resized, to->cpu, error);
    if (status == FRAG_OK) status = frag_render_frames(&job, sink, error);
    frag_texture_free(&p.image);
    frag_texture_free(&p.premultiplied);
    return status;
}
#endif

#include FRAG_NEXT_TARGET
