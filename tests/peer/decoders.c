#include "decoders.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>
#include <png.h>

static void png_stop(png_structp png, const char *message) {
    (void)message;
    png_longjmp(png, 1);
}

static void png_ignore(png_structp png, const char *message) { (void)png, (void)message; }

static bool read_png(png_structp png, png_infop info, frag_image *image) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_read_info(png, info);
    bool deep = png_get_bit_depth(png, info) == 16;
    if (frag_image_create(image, (int)png_get_image_width(png, info),
                          (int)png_get_image_height(png, info), deep ? FRAG_RGBA16 : FRAG_RGBA8,
                          NULL) != FRAG_OK)
        return false;
    image->opaque = !(png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) &&
                    !png_get_valid(png, info, PNG_INFO_tRNS);
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    png_set_swap(png);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (int y = 0; y < image->height; y++) png_read_row(png, frag_image_row(image, y), NULL);
    png_read_end(png, NULL);
    return true;
}

bool libpng_decode(frag_image *image, const void *data, size_t size) {
    *image = (frag_image){0};
    FILE *file = fmemopen((void *)data, size, "rb");
    if (!file) return false;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, png_stop, png_ignore);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    bool decoded = info && read_png(png, info, image);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return decoded;
}

static void jpeg_stop(j_common_ptr jpeg) { longjmp(*(jmp_buf *)jpeg->client_data, 1); }

/* libjpeg stops at CMYK. Adobe's files hold each ink inverted, so a colour is its product with K.
 */
static void remove_black(uint8_t *row, int width) {
    for (int x = 0; x < width; x++, row += 4) {
        for (int c = 0; c < 3; c++) row[c] = (uint8_t)((row[c] * row[3] + 127) / 255);
        row[3] = 255;
    }
}

static bool read_jpeg(j_decompress_ptr jpeg, frag_image *image, const void *data, size_t size) {
    if (setjmp(*(jmp_buf *)jpeg->client_data)) return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, data, size);
    jpeg_read_header(jpeg, TRUE);
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    if (frag_image_create(image, (int)jpeg->output_width, (int)jpeg->output_height, FRAG_RGBA8,
                          NULL) != FRAG_OK)
        return false;
    image->opaque = true;
    for (int y = 0; y < image->height; y++) {
        JSAMPROW row = frag_image_row(image, y);
        jpeg_read_scanlines(jpeg, &row, 1);
        if (jpeg->num_components == 4) remove_black(row, image->width);
    }
    return jpeg_finish_decompress(jpeg);
}

bool libjpeg_decode(frag_image *image, const void *data, size_t size) {
    *image = (frag_image){0};
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &escape};
    errors.error_exit = jpeg_stop;
    bool decoded = read_jpeg(&jpeg, image, data, size);
    jpeg_destroy_decompress(&jpeg);
    return decoded;
}
