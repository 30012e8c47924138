/* From PNG's compressed data to pixels, a row at a time. */
#include "image/png/read.h"

#include "core/util.h"
#include "image/deflate/inflate.h"

#include <stdlib.h>

/* The pixels that one pass holds: from (x, y), at these steps. */
typedef struct pass {
    int x, y, step_x, step_y;
} pass;

/* Each list ends with a step of 0. */
static const pass whole[] = {{0, 0, 1, 1}, {0}};
static const pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                             {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}, {0}};

typedef struct rows {
    const frag_png_header *header;
    frag_canvas *canvas;
    frag_png_data data;
    const pass *pass;
    int y, width;           /* the image's next row, and the pixels that this pass has of it */
    size_t size;            /* and their bytes */
    uint8_t *unfiltered[3]; /* the last row, and room for two more */
    void *spread;           /* an interlaced row's pixels, before they go to their places */
    int colors;             /* in `palette`; 0 if samples are not looked up */
    uint8_t palette[256][4];
} rows;

static size_t row_size(const frag_png_header *header, int width) {
    return (size_t)frag_div_up(width * header->channels * header->depth, 8);
}

/* Moves on to the first pass from `next` that has any pixels. */
static void start_pass(rows *state, const pass *next) {
    const frag_png_header *header = state->header;
    while (next->step_x && (next->x >= header->width || next->y >= header->height)) next++;
    state->pass = next;
    if (!next->step_x) return;
    state->y = next->y;
    state->width = frag_div_up(header->width - next->x, next->step_x);
    state->size = row_size(header, state->width);
    memset(state->unfiltered[0], 0, state->size);
}

/* Grey of under 8 bits is looked up too, which scales it and applies the key at no cost. */
static void fill_palette(rows *state) {
    const frag_png_header *header = state->header;
    state->colors = header->colors;
    memcpy(state->palette, header->palette, sizeof state->palette);
    /* The standard makes an index past the palette opaque black. */
    for (int i = header->colors; i < 256; i++) state->palette[i][3] = 255;
    if (header->indexed || header->channels > 1 || header->depth >= 8) return;
    state->colors = 1 << header->depth;
    for (int i = 0; i < state->colors; i++) {
        memset(state->palette[i], i * 255 / (state->colors - 1), 3);
        state->palette[i][3] = header->transparent && i == header->key[0] ? 0 : 255;
    }
}

/* Inlined for each depth, so that the shifts are constants. */
static inline __attribute__((always_inline)) void look_up(const rows *state, uint8_t *rgba,
                                                          unsigned depth) {
    const uint8_t *row = state->unfiltered[0];
    unsigned width = (unsigned)state->width;
#pragma GCC unroll 8
    for (size_t x = 0; x < width; x++) {
        unsigned index = (unsigned)row[x * depth / 8] >> (8 - depth - x * depth % 8);
        memcpy(rgba + 4 * x, state->palette[index & ((1u << depth) - 1)], 4);
    }
}

static void look_up_row(const rows *state, uint8_t *rgba) {
    unsigned depth = (unsigned)state->header->depth;
    if (depth == 8)
        look_up(state, rgba, 8);
    else
        look_up(state, rgba, depth);
}

static void apply_key(const rows *state, uint8_t *rgba) {
    const uint16_t *key = state->header->key;
    const uint8_t key8[3] = {(uint8_t)key[0], (uint8_t)key[1], (uint8_t)key[2]};
    if (state->header->depth == 16) {
        for (int x = 0; x < state->width; x++, rgba += 8)
            if (memcmp(rgba, key, 6) == 0) memset(rgba + 6, 0, 2);
    } else {
        for (int x = 0; x < state->width; x++, rgba += 4)
            if (memcmp(rgba, key8, 3) == 0) rgba[3] = 0;
    }
}

static void convert_row(const rows *state, void *rgba) {
    const frag_png_header *header = state->header;
    if (state->colors)
        look_up_row(state, rgba);
    else if (header->depth == 16)
        frag_widen16(rgba, state->unfiltered[0], state->width, header->channels);
    else
        frag_widen8(rgba, state->unfiltered[0], state->width, header->channels);
    if (header->transparent && !state->colors) apply_key(state, rgba);
}

static void place_interlaced_row(const rows *state) {
    void *out = frag_image_row(&state->canvas->reading->image, state->y);
    int step = state->pass->step_x, first = state->pass->x, width = state->width;
    convert_row(state, step == 1 ? out : state->spread);
    if (step == 1) return;
    if (state->header->depth == 16)
        for (int x = 0; x < width; x++)
            memcpy((uint64_t *)out + first + x * step, (uint64_t *)state->spread + x, 8);
    else
        for (int x = 0; x < width; x++)
            memcpy((uint32_t *)out + first + x * step, (uint32_t *)state->spread + x, 4);
}

static void place_row(const rows *state) {
    if (state->header->interlaced) {
        place_interlaced_row(state);
        frag_canvas_forget(state->canvas, state->data.current.at);
    } else {
        convert_row(state, frag_canvas_row(state->canvas));
        frag_canvas_advance(state->canvas, state->data.current.at);
    }
}

static size_t supply(void *context, uint8_t *to, size_t size) {
    return frag_png_supply(&((rows *)context)->data, to, size);
}

static void next_row(rows *state) {
    uint8_t **ring = state->unfiltered, *spare = ring[0];
    ring[0] = ring[1], ring[1] = ring[2], ring[2] = spare;
    place_row(state);
    state->y += state->pass->step_y;
    if (state->y >= state->header->height) start_pass(state, state->pass + 1);
}

static frag_status take_rows(void *context, frag_cursor *piece, frag_error *error) {
    rows *state = context;
    while (state->pass->step_x) {
        size_t size = 1 + state->size, available = frag_cursor_left(piece) / size;
        if (available == 0) return FRAG_OK;
        if (state->y + state->pass->step_y >= state->header->height) available = 1;
        int done = frag_png_unfilter(state->unfiltered, piece->at, available, state->size,
                                     row_size(state->header, 1));
        if (!done) return frag_fail_damaged(error, "PNG has no row filter %d", *piece->at);
        for (; done > 0; done--, piece->at += size) next_row(state);
    }
    piece->at = piece->end; /* some writers add data past the last row */
    return FRAG_OK;
}

static frag_status too_few_rows(const frag_png_header *header, frag_error *error) {
    return frag_fail_damaged(error, "it has too little data for %dx%d pixels", header->width,
                             header->height);
}

frag_status frag_png_check_data_size(const frag_png_header *header, size_t size,
                                     frag_error *error) {
    size_t least =
        row_size(header, header->width) * (size_t)header->height / FRAG_INFLATE_MAX_RATIO;
    return size < least ? too_few_rows(header, error) : FRAG_OK;
}

frag_image frag_png_shape(const frag_png_header *header) {
    return (frag_image){.width = header->width,
                        header->height,
                        .format = header->depth == 16 ? FRAG_RGBA16 : FRAG_RGBA8,
                        .opaque = header->channels % 2 && !header->transparent};
}

frag_status frag_png_read_rows(frag_canvas *canvas, const frag_png_header *header,
                               frag_png_data data, frag_error *error) {
    size_t size = row_size(header, header->width);
    frag_image shape = frag_png_shape(header);
    FRAG_TRY(frag_canvas_open(canvas, shape, (frag_orientation){0}, error));

    size_t stride = frag_round_up(size + 2 * FRAG_UNFILTER_MARGIN, FRAG_CACHE_LINE);
    uint8_t *memory = calloc(3 * stride + (size_t)shape.width * frag_pixel_size(shape.format), 1);
    if (!memory) return frag_fail_memory(error);
    rows state = {header, canvas, data, .spread = memory + 3 * stride};
    for (size_t i = 0; i < 3; i++) state.unfiltered[i] = memory + i * stride + FRAG_UNFILTER_MARGIN;
    fill_palette(&state);
    start_pass(&state, header->interlaced ? adam7 : whole);
    frag_status status = frag_inflate((frag_inflate_client){supply, take_rows, &state, 1 + size},
                                      canvas->isa, error);
    free(memory);
    return status == FRAG_OK && state.pass->step_x ? too_few_rows(header, error) : status;
}

frag_status frag_png_read_image(frag_image *image, const frag_png_header *header,
                                frag_png_data data, frag_isa isa, frag_error *error) {
    frag_reading reading = {0};
    frag_status status =
        frag_png_read_rows(&(frag_canvas){&reading, .isa = isa}, header, data, error);
    if (status != FRAG_OK) frag_image_free(&reading.image);
    *image = reading.image;
    return status;
}
