/* Noise in place of missing media: white noise for Shadertoy's noise textures, and clouds for
 * the rest. It uses only integers, so it is the same on every machine. */
#include "hosts/paths.h"
#include "hosts/shadertoy/media.h"

#include "core/util.h"
#include "texture/texture.h"

#include <softfrag/noise.h>

/* Shaders get two slices of 3D noise in one lookup, as the stock RGBA noise has green and alpha
 * equal to red and blue this far away. */
enum { SLICE_X = 37, SLICE_Y = 17 };

enum { COARSEST = 4 }; /* points across the first octave of clouds */

static int random_byte(int x, int y, uint32_t seed) {
    return (int)(frag_random_uniform((uint32_t)x, (uint32_t)y, seed) * 256);
}

static uint32_t seed_for(const char *file) {
    uint32_t seed = 0;
    for (const char *c = frag_base_name(file); *c; c++) seed = seed * 31 + (uint8_t)*c;
    return seed;
}

static uint8_t *sample_at(const frag_image *image, int x, int y, int channel) {
    int last = image->width - 1;
    return (uint8_t *)image->pixels + (y & last) * image->stride + 4 * (x & last) + channel;
}

static void paint_white(const frag_image *image, int channel, uint32_t seed) {
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            *sample_at(image, x, y, channel) =
                channel % 2 ? *sample_at(image, x - SLICE_X, y - SLICE_Y, channel - 1)
                            : (uint8_t)random_byte(x, y, seed);
}

/* Midpoint displacement: sets a point to `nudge` plus the mean of four neighbours, which lie at
 * (dx, dy) and its quarter turns. */
static void displace(const frag_image *image, int channel, int x, int y, int dx, int dy,
                     int nudge) {
    int sum =
        *sample_at(image, x + dx, y + dy, channel) + *sample_at(image, x - dx, y - dy, channel) +
        *sample_at(image, x - dy, y + dx, channel) + *sample_at(image, x + dy, y - dx, channel);
    *sample_at(image, x, y, channel) = (uint8_t)frag_int_clamp((sum + 2) / 4 + nudge, 0, 255);
}

/* The diamond-square method, which tiles. The channels share their detail, as a photograph's do. */
static void paint_clouds(const frag_image *image, int channel, uint32_t seed) {
    int side = image->width, step = side / COARSEST;
    for (int y = 0; y < side; y += step)
        for (int x = 0; x < side; x += step)
            *sample_at(image, x, y, channel) =
                (uint8_t)(32 + random_byte(x, y, seed) / 2 +
                          random_byte(x, y, seed + 1 + (uint32_t)channel) / 4);
    for (int half = step / 2, roughness = 112; half > 0; half /= 2, roughness = roughness * 3 / 4) {
        for (int y = half; y < side; y += 2 * half)
            for (int x = half; x < side; x += 2 * half)
                displace(image, channel, x, y, half, half,
                         (random_byte(x, y, seed) - 128) * roughness / 256);
        for (int y = 0; y < side; y += half)
            for (int x = (y & half) ^ half; x < side; x += 2 * half)
                displace(image, channel, x, y, half, 0,
                         (random_byte(x, y, seed) - 128) * roughness / 256);
    }
}

static void paint(const frag_image *image, toy_stock stock, uint32_t seed) {
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) *sample_at(image, x, y, 3) = 255;
    for (int channel = 0; channel < stock.channels; channel++)
        if (stock.white_noise)
            paint_white(image, channel, seed + (uint32_t)channel);
        else
            paint_clouds(image, channel, seed);
}

frag_status frag_toy_stand_in(frag_texture *texture, const char *file, frag_texture_kind kind,
                              frag_cpu cpu, frag_error *error) {
    toy_stock stock = frag_toy_stock(file, kind);
    frag_texture_shape shape = {kind, stock.side, stock.side, stock.side, .mipmaps = true};
    FRAG_TRY(frag_texture_create(texture, shape, error));
    for (int layer = 0; layer < texture->shape.layers; layer++) {
        frag_image image = frag_texture_layer(texture, layer);
        paint(&image, stock, seed_for(file) + 4 * (uint32_t)layer);
    }
    return frag_texture_finish(texture, FRAG_OK, cpu, error);
}
