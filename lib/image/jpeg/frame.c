/* A frame's header, the geometry that follows from it, and the memory for decoding it. */
#define _DEFAULT_SOURCE /* for madvise */
#include "image/jpeg/jpeg.h"

#include "core/image.h"
#include "core/util.h"

#include <stdlib.h>
#include <sys/mman.h>

/* The bit reader is checked after each block, and a block has at most 64 symbols of 31 bits. */
enum { CODED_PADDING = 512 };

static frag_status read_component(const jpeg *file, jpeg_component *component, const uint8_t *field,
                                  frag_error *error) {
    int columns = field[1] >> 4, rows = field[1] & 15;
    if (columns < 1 || columns > 4 || rows < 1 || rows > 4 || field[2] >= JPEG_TABLES)
        return frag_fail_damaged(error, "its frame header has an impossible component");
    if (file->count == 1) columns = rows = 1; /* the factors are only relative */
    *component = (jpeg_component){field[0], field[2], .mcu_columns = columns, .mcu_rows = rows};
    memset(component->lowest_bit, -1, sizeof component->lowest_bit);
    return FRAG_OK;
}

static frag_status lay_out(jpeg *file, frag_error *error) {
    int columns = 1, rows = 1;
    for (int i = 0; i < file->count; i++) {
        columns = frag_int_max(columns, file->components[i].mcu_columns);
        rows = frag_int_max(rows, file->components[i].mcu_rows);
    }
    file->mcu_height = 8 * rows;
    file->mcus_across = frag_div_up(file->width, 8 * columns);
    file->mcus_down = frag_div_up(file->height, 8 * rows);
    for (int i = 0; i < file->count; i++) {
        jpeg_component *component = &file->components[i];
        if (columns % component->mcu_columns || rows % component->mcu_rows)
            return frag_fail_foreign(error, "JPEG with fractional subsampling",
                                     FRAG_CONVERT_TO_PNG);
        component->scale_x = columns / component->mcu_columns;
        component->scale_y = rows / component->mcu_rows;
        component->width = frag_div_up(file->width, component->scale_x);
        component->height = frag_div_up(file->height, component->scale_y);
        component->groups = frag_div_up(file->mcus_across * component->mcu_columns, JPEG_GROUP);
    }
    return FRAG_OK;
}

/* A height of 0 is given after the first scan. A file that is not progressive has few scans, as
 * each component is in only one. */
static frag_status look_ahead(jpeg *file, frag_error *error) {
    if (file->height > 0 && !file->progressive) return FRAG_OK;
    jpeg_survey ahead = frag_jpeg_survey(file->in);
    if (file->height == 0) file->height = ahead.height;
    if (ahead.scans <= JPEG_MAX_SCANS) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_LIMIT,
                     "it has more than %d scans; `jpegtran FILE > out.jpg` makes them one",
                     JPEG_MAX_SCANS);
}

frag_status frag_jpeg_read_frame(jpeg *file, frag_cursor segment, frag_error *error) {
    const uint8_t *field = frag_cursor_take(&segment, 6);
    if (file->count) return frag_fail_damaged(error, "it has two frame headers");
    if (!field || field[5] == 0 || frag_cursor_left(&segment) != 3 * (size_t)field[5])
        return frag_fail_damaged(error, "its frame header has the wrong length");
    if (field[0] != 8)
        return frag_fail_foreign(error, "JPEG of more than 8 bits", FRAG_CONVERT_TO_PNG);
    if (field[5] == 2 || field[5] > JPEG_MAX_COMPONENTS)
        return frag_fail_foreign(error, "JPEG that is not grey, colour or CMYK",
                                 FRAG_CONVERT_TO_PNG);
    file->height = frag_load_be16(field + 1);
    file->width = frag_load_be16(field + 3);
    FRAG_TRY(look_ahead(file, error));
    FRAG_TRY(frag_claimed_size_check(file->width, file->height, error));
    file->count = field[5];
    for (int i = 0; i < file->count; i++)
        FRAG_TRY(read_component(file, &file->components[i], segment.at + 3 * i, error));
    return lay_out(file, error);
}

/* The standard leaves colour to convention: these are JFIF's, Adobe's and libjpeg's. */
static jpeg_colours guess_colours(const jpeg *file) {
    const jpeg_component *c = file->components;
    if (file->count == 1) return JPEG_RGB;
    if (file->count == 4) return file->adobe_transform ? JPEG_YCCK : JPEG_CMYK;
    if (file->jfif) return JPEG_YCBCR;
    if (file->adobe) return file->adobe_transform ? JPEG_YCBCR : JPEG_RGB;
    return c[0].id == 'R' && c[1].id == 'G' && c[2].id == 'B' ? JPEG_RGB : JPEG_YCBCR;
}

/* A block takes a bit at the very least, and two if the file is not progressive. */
static bool could_fit(const jpeg *file) {
    size_t blocks = 0;
    for (int i = 0; i < file->count; i++)
        blocks += (size_t)(file->components[i].width * file->components[i].height) / 64;
    return blocks / (file->progressive ? 8 : 4) <= frag_cursor_left(&file->in);
}

static bool allocate_component(const jpeg *file, jpeg_component *component) {
    int rows = component->mcu_rows * (file->streamed ? 1 : file->mcus_down);
    size_t blocks = (size_t)rows * (size_t)component->groups * JPEG_GROUP;
    component->coefficients = frag_zeroed(blocks * 64 * sizeof(int16_t));
    if (file->progressive) component->nonzero = frag_zeroed(blocks * sizeof(uint64_t));
    component->samples = calloc(16 * (size_t)component->mcu_rows, jpeg_sample_stride(component));
    component->enlarged = calloc((size_t)file->width + 2 * JPEG_ROW_PADDING, 1);
    return component->coefficients && (component->nonzero || !file->progressive) &&
           component->samples && component->enlarged;
}

frag_status frag_jpeg_allocate(jpeg *file, frag_error *error) {
    if (!could_fit(file)) return frag_fail_cut(error);
    file->colours = guess_colours(file);
    file->coded = calloc(frag_cursor_left(&file->in) + CODED_PADDING, 1);
    if (!file->coded) return frag_fail_memory(error);
    for (int i = 0; i < file->count; i++)
        if (!allocate_component(file, &file->components[i])) return frag_fail_memory(error);

    frag_orientation turn = file->orientation;
    if (turn.by_columns || turn.from_right || turn.from_bottom)
        FRAG_TRY(
            frag_image_create(&file->band, file->width, file->mcu_height + 1, FRAG_RGBA8, error));
    frag_image shape = {.width = turn.by_columns ? file->height : file->width,
                        .height = turn.by_columns ? file->width : file->height,
                        .opaque = true};
    return frag_reading_allocate(file->reading, shape, error);
}

/* Frees what only the scans need. */
void frag_jpeg_forget_scans(jpeg *file) {
    for (int i = 0; i < JPEG_MAX_COMPONENTS; i++) {
        free(file->components[i].nonzero);
        file->components[i].nonzero = NULL;
    }
    free(file->coded);
    file->coded = NULL;
}

/* Gives back the pages of coefficients that end in this row, so that the picture takes their place
 * as it grows. */
void frag_jpeg_forget_row(const jpeg *file, int mcu_row) {
    enum { HUGE_PAGE = 2 << 20 };
    for (const jpeg_component *c = file->components; c < file->components + file->count; c++) {
        char *start = (char *)c->coefficients;
        char *row = (char *)jpeg_block(c, mcu_row * c->mcu_rows, 0);
        char *end = (char *)jpeg_block(c, (mcu_row + 1) * c->mcu_rows, 0);
        ptrdiff_t page = row - start - (ptrdiff_t)((uintptr_t)row % HUGE_PAGE);
        for (; page + HUGE_PAGE <= end - start; page += HUGE_PAGE)
            if (page >= 0) madvise(start + page, HUGE_PAGE, MADV_DONTNEED);
    }
}

void frag_jpeg_free(jpeg *file) {
    frag_jpeg_forget_scans(file);
    for (int i = 0; i < JPEG_MAX_COMPONENTS; i++) {
        free(file->components[i].coefficients);
        free(file->components[i].samples);
        free(file->components[i].enlarged);
    }
    frag_image_free(&file->band);
    free(file);
}
