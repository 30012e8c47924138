#include "convert/resample.h"

#include "core/cpu.h"
#include "core/error.h"
#include "core/image.h"

#include <softfrag/render.h>

#include <softfrag/shader.h>

frag_tone frag_tone_for(const frag_image *image, float exposure) {
    float gain = frag_exp2(exposure);
    for (int y = 0; image->linear && image->format == FRAG_RGBA32F && y < image->height; y++) {
        const float *row = frag_image_row(image, y);
        for (int i = 0; i < 4 * image->width; i++)
            if (i % 4 != 3 && row[i] * gain > 1.01f)
                return FRAG_TONE_FILMIC; /* RGBE rounds a little */
    }
    return FRAG_TONE_SRGB;
}

static bool is_opaque_pixel(const void *row, int x, frag_format format) {
    if (format == FRAG_RGBA32F) return ((const float *)row)[4 * x + 3] == 1;
    if (format == FRAG_RGBA16) return ((const uint16_t *)row)[4 * x + 3] == UINT16_MAX;
    return ((const uint8_t *)row)[4 * x + 3] == UINT8_MAX;
}

static bool has_transparency(const frag_image *image) {
    for (int y = 0; !image->opaque && y < image->height; y++) {
        const void *row = frag_image_row(image, y);
        for (int x = 0; x < image->width; x++)
            if (!is_opaque_pixel(row, x, image->format)) return true;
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

static frag_status copy_as(frag_format format, frag_texture *texture, const frag_image *image,
                           bool mipmaps, frag_error *error) {
    frag_texture_shape shape = {.width = image->width,
                                .height = image->height,
                                .format = format,
                                .mipmaps = mipmaps,
                                .linear = image->linear};
    FRAG_TRY(frag_texture_create(texture, shape, error));
    frag_image texels = frag_texture_layer(texture, 0);
    return frag_image_copy(&texels, image, error);
}

/* In the next deeper format, so that faint pixels keep their colour. */
static frag_status premultiply(frag_texture *texture, const frag_image *image, bool mipmaps,
                               frag_error *error) {
    frag_format deeper = frag_pixel_size(image->format) == 4 ? FRAG_RGBA16 : FRAG_RGBA32F;
    FRAG_TRY(copy_as(deeper, texture, image, mipmaps, error));
    frag_image texels = frag_texture_layer(texture, 0);
    for (int y = 0; y < texels.height; y++)
        premultiply_row(frag_image_row(&texels, y), texels.width, texels.format);
    return FRAG_OK;
}

static frag_status make_textures(frag_resample_params *p, const frag_image *image, bool resized,
                                 frag_cpu cpu, frag_error *error) {
    if (image->format == FRAG_BGRA8) /* which no texture can hold */
        FRAG_TRY(copy_as(FRAG_RGBA8, &p->image, image, p->lod > 0, error));
    else
        FRAG_TRY(frag_texture_wrap(&p->image, image, p->lod > 0, error));
    p->image.sampler.wrap = FRAG_WRAP_CLAMP;
    FRAG_TRY(frag_texture_update(&p->image, cpu, error));
    if (!resized || !has_transparency(image)) return FRAG_OK;
    FRAG_TRY(premultiply(&p->premultiplied, image, p->lod > 0, error));
    p->premultiplied.sampler = p->image.sampler;
    return frag_texture_update(&p->premultiplied, cpu, error);
}

/* Pixels go to the sink if there is one, and otherwise into `to`. Either way, `to` gives the size
 * and says whether they are linear. */
typedef struct target {
    frag_image to;
    const frag_sink *sink;
} target;

/* A shrunk pixel is the mean of up to 4x4 samples, and mipmaps take over from there. A mip level
 * blurs both axes alike, so it suits the one that shrinks less, and along the other each sample
 * takes several taps. Returns the samples along each side of a pixel. */
static int plan_samples(frag_resample_params *p, const frag_image *to, const frag_image *from) {
    const float across = (float)from->width / (float)to->width;
    const float down = (float)from->height / (float)to->height;
    const float most = frag_max(across, down), aa = frag_min(frag_ceil(most), 4);
    const float taps = frag_max(frag_floor(most / frag_max(frag_min(across, down), aa)), 1);
    p->taps = (int)taps;
    p->lod = frag_log2(most / aa / taps);
    p->tap_step = across > down ? (frag_vec2){1 / (aa * taps * (float)to->width), 0}
                                : (frag_vec2){0, 1 / (aa * taps * (float)to->height)};
    p->shrinks_x = across > 1, p->shrinks_y = down > 1;
    return (int)aa;
}

static frag_status resample(const target *into, const frag_image *from, bool resized,
                            const frag_convert_options *options, frag_error *error) {
    const frag_image *to = &into->to;
    frag_resample_params p = {.gain = frag_exp2(options->exposure), .tone = options->tone};
    const int aa = plan_samples(&p, to, from);
    frag_job job = {&frag_resample,           &p,       .width = to->width,
                    .height = to->height,     .aa = aa, .cpu = options->cpu,
                    .cancel = options->cancel};
    frag_status status = make_textures(&p, from, resized, options->cpu, error);
    if (status == FRAG_OK)
        status =
            into->sink ? frag_render_frames(&job, into->sink, error) : frag_render(&job, to, error);
    frag_texture_free(&p.image);
    frag_texture_free(&p.premultiplied);
    return status;
}

static frag_status resolve_tone(frag_convert_options *options, const frag_image *to,
                                const frag_image *from, frag_error *error) {
    if ((unsigned)options->tone > FRAG_TONE_NONE)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "the tone has an unknown value");
    if (from->linear == to->linear) options->tone = FRAG_TONE_NONE;
    if (options->tone == FRAG_TONE_AUTO) options->tone = frag_tone_for(from, options->exposure);
    if (options->exposure == 0 || (from->linear && options->tone != FRAG_TONE_NONE)) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "an exposure is for tone mapping HDR, PFM or EXR to another format; leave it "
                     "out");
}

static frag_status convert(const target *into, const frag_image *from, frag_convert_options options,
                           frag_error *error) {
    FRAG_TRY(frag_image_check(from, error));
    FRAG_TRY(frag_size_check(into->to.width, into->to.height, error));
    FRAG_TRY(resolve_tone(&options, &into->to, from, error));
    bool resized = into->to.width != from->width || into->to.height != from->height;
    if (resized || options.tone != FRAG_TONE_NONE)
        return resample(into, from, resized, &options, error);
    return into->sink ? frag_sink_feed(into->sink, from, options.cpu, error)
                      : frag_image_copy(&into->to, from, error);
}

static frag_status convert_exactly(const target *into, const frag_image *from,
                                   const frag_convert_options *options, frag_error *error) {
    frag_floats callers_floats = frag_floats_enter();
    frag_status status = convert(into, from, options ? *options : (frag_convert_options){0}, error);
    frag_floats_leave(&callers_floats);
    return status;
}

frag_status frag_image_convert(const frag_image *to, const frag_image *from,
                               const frag_convert_options *options, frag_error *error) {
    FRAG_TRY(frag_image_check(to, error));
    return convert_exactly(&(target){.to = *to}, from, options, error);
}

frag_status frag_sink_convert(const frag_sink *sink, int width, int height, const frag_image *from,
                              const frag_convert_options *options, frag_error *error) {
    if (!sink) return frag_fail(error, FRAG_ERROR_ARGUMENT, "there is no sink to convert into");
    target into = {{.width = width, .height = height, .linear = sink->linear}, sink};
    return convert_exactly(&into, from, options, error);
}
