#include "image/png/animation.h"

/* What becomes of a frame's rectangle before the next is drawn. */
typedef enum disposal_op {
    DISPOSE_NONE,
    DISPOSE_BACKGROUND,
    DISPOSE_PREVIOUS,
} disposal_op;

typedef struct frame_control {
    frag_rect area;
    double fps; /* one over its delay */
    disposal_op disposal;
    bool blends; /* over what is there, rather than replacing it */
    frag_png_data data;
} frame_control;

/* Either chunk counts, so that damage to one does not make the file look like a still. */
bool frag_is_apng(frag_cursor in) {
    if (!FRAG_CURSOR_MATCH(&in, FRAG_PNG_SIGNATURE)) return false;
    for (frag_chunk chunk; frag_chunk_take(&in, &chunk) && !frag_chunk_is(&chunk, "IEND");)
        if (frag_chunk_is(&chunk, "acTL") || frag_chunk_is(&chunk, "fcTL")) return true;
    return false;
}

/* Moves past the next chunk of this type. */
static bool find_chunk(frag_cursor *in, const char *type, frag_chunk *chunk) {
    while (frag_chunk_take(in, chunk))
        if (frag_chunk_is(chunk, type)) return true;
    return false;
}

static frag_status check_numbered(frag_apng *animation, const frag_chunk *chunk,
                                  frag_error *error) {
    FRAG_TRY(frag_png_check_chunk(chunk, animation->isa, error));
    if (chunk->size >= FRAG_PNG_NUMBER_SIZE && frag_load_be32(chunk->data) == animation->sequence++)
        return FRAG_OK;
    return frag_fail_damaged(error, "a chunk of its animation is missing or out of order");
}

static frag_status read_control(const frag_png_header *header, const frag_chunk *chunk,
                                frame_control *frame, frag_error *error) {
    enum { CONTROL_SIZE = 26, USUAL_TICKS_A_SECOND = 100 };
    const uint8_t *field = chunk->data;
    if (chunk->size != CONTROL_SIZE || field[24] > DISPOSE_PREVIOUS || field[25] > 1)
        return frag_fail_damaged(error, "it has an impossible fcTL chunk");
    int64_t width = frag_load_be32(field + 4), height = frag_load_be32(field + 8);
    int64_t x = frag_load_be32(field + 12), y = frag_load_be32(field + 16);
    if (width == 0 || height == 0 || x + width > header->width || y + height > header->height)
        return frag_fail_damaged(error, "a frame is empty, or reaches outside the picture");
    double ticks = frag_load_be16(field + 20), ticks_a_second = frag_load_be16(field + 22);
    if (ticks_a_second == 0) ticks_a_second = USUAL_TICKS_A_SECOND;
    *frame = (frame_control){{(int)x, (int)y, (int)width, (int)height},
                             ticks > 0 ? ticks_a_second / ticks : 0,
                             (disposal_op)field[24],
                             .blends = field[25]};
    return FRAG_OK;
}

/* A frame's data runs up to the next fcTL. It is the still picture's if that comes first. */
static frag_status find_data(frag_apng *animation, frag_png_data *data, frag_error *error) {
    frag_cursor *in = &animation->chunks, ahead = *in;
    *data = (frag_png_data){.numbered = true, .current = {in->at, in->at}, .chunks = *in};
    for (frag_chunk chunk; frag_chunk_take(&ahead, &chunk) && !frag_chunk_is(&chunk, "fcTL");) {
        if (frag_chunk_is(&chunk, "fdAT")) FRAG_TRY(check_numbered(animation, &chunk, error));
        if (frag_chunk_is(&chunk, "IDAT")) data->numbered = false;
        *in = ahead;
    }
    data->chunks.end = in->at;
    return FRAG_OK;
}

/* Moves past the next fcTL chunk, in this part or a later one, or else to the end of the file. */
static frag_status find_control(frag_apng *animation, frag_chunk *control, bool *found,
                                frag_error *error) {
    while (!(*found = find_chunk(&animation->chunks, "fcTL", control)) && !animation->file.ended) {
        frag_cursor part;
        FRAG_TRY(animation->parts.next(animation->parts.user, &part, error));
        FRAG_TRY(frag_png_read_part(&animation->file, &part, animation->isa, error));
        animation->chunks = animation->file.data.chunks;
    }
    return FRAG_OK;
}

/* Browsers show a frame that has no delay for a tenth of a second. */
static void add_to_totals(frag_apng_totals *totals, const frame_control *frame) {
    const double delay = frame->fps > 0 ? 1 / frame->fps : 0.1;
    const bool first = totals->frames++ == 0;
    totals->fps = first || frame->fps == totals->fps ? frame->fps : 0;
    totals->duration += delay;
    if (first || delay < totals->shortest) totals->shortest = delay;
}

static void note_gaps(frag_apng *animation, const frame_control *frame) {
    const frag_png_header *header = &animation->file.header;
    const bool whole = frame->area.width == header->width && frame->area.height == header->height;
    animation->opaque &= whole || !animation->has_gaps;
    if (frame->disposal != DISPOSE_PREVIOUS)
        animation->has_gaps = frame->disposal == DISPOSE_BACKGROUND;
}

static frag_status check_end(frag_apng *animation, frag_error *error) {
    bool found;
    FRAG_TRY(find_control(animation, &(frag_chunk){0}, &found, error));
    if (!found) return FRAG_OK;
    return frag_fail_damaged(error, "it has more than its %d frames", animation->count);
}

static frag_status find_frame(frag_apng *animation, frame_control *frame, frag_error *error) {
    frag_chunk control;
    bool found;
    FRAG_TRY(find_control(animation, &control, &found, error));
    if (!found) return frag_fail_damaged(error, "it lacks some of its %d frames", animation->count);
    FRAG_TRY(check_numbered(animation, &control, error));
    FRAG_TRY(read_control(&animation->file.header, &control, frame, error));
    FRAG_TRY(find_data(animation, &frame->data, error));
    add_to_totals(&animation->so_far, frame);
    note_gaps(animation, frame);
    return animation->so_far.frames == animation->count ? check_end(animation, error) : FRAG_OK;
}

frag_status frag_apng_skip_rest(frag_apng *animation, frag_error *error) {
    for (frame_control frame; animation->so_far.frames < animation->count;)
        FRAG_TRY(find_frame(animation, &frame, error));
    return FRAG_OK;
}

static frag_status read_count(frag_apng *animation, frag_error *error) {
    frag_chunk chunk;
    frag_cursor chunks = animation->chunks;
    if (!find_chunk(&chunks, "acTL", &chunk) || chunk.size != 8)
        return frag_fail_damaged(error, "its animation has no acTL chunk");
    FRAG_TRY(frag_png_check_chunk(&chunk, animation->isa, error));
    uint32_t count = frag_load_be32(chunk.data);
    if (count < 1 || count > INT32_MAX)
        return frag_fail_damaged(error, "it claims %u frames", count);
    animation->count = (int)count;
    return FRAG_OK;
}

static frag_status start(frag_apng *animation, frag_error *error) {
    const frag_image shape = frag_png_shape(&animation->file.header);
    animation->chunks = animation->file.data.chunks;
    animation->opaque = shape.opaque;
    animation->has_gaps = true;
    FRAG_TRY(read_count(animation, error));
    return frag_image_create(&animation->screen, shape.width, shape.height, shape.format, error);
}

frag_status frag_apng_open(frag_apng *animation, frag_cursor *in, frag_isa isa,
                           frag_apng_totals *totals, frag_error *error) {
    *animation = (frag_apng){.isa = isa};
    FRAG_TRY(frag_png_read_chunks(&animation->file, in, isa, error));
    FRAG_TRY(start(animation, error));
    frag_apng ahead = *animation; /* a copy, so that reading still starts from the first frame */
    FRAG_TRY(frag_apng_skip_rest(&ahead, error));
    animation->opaque = ahead.opaque;
    *totals = ahead.so_far;
    return FRAG_OK;
}

frag_status frag_apng_open_parts(frag_apng *animation, frag_apng_parts parts, frag_isa isa,
                                 frag_error *error) {
    *animation = (frag_apng){.isa = isa, .parts = parts};
    frag_cursor first;
    FRAG_TRY(parts.next(parts.user, &first, error));
    FRAG_TRY(frag_png_read_first_part(&animation->file, &first, isa, error));
    return start(animation, error);
}

void frag_apng_close(frag_apng *animation) {
    frag_image_free(&animation->screen);
    frag_image_free(&animation->covered);
}

static uint64_t level_at(const void *row, bool deep, int i) {
    return deep ? ((const uint16_t *)row)[i] : ((const uint8_t *)row)[i];
}

static void set_level(void *row, bool deep, int i, uint64_t level) {
    if (deep)
        ((uint16_t *)row)[i] = (uint16_t)level;
    else
        ((uint8_t *)row)[i] = (uint8_t)level;
}

/* Porter and Duff's "over", for straight alpha, rounded once. */
static void blend_row(void *below, const void *above, int width, bool deep) {
    const uint64_t full = deep ? UINT16_MAX : UINT8_MAX;
    for (int i = 0; i < 4 * width; i += 4) {
        uint64_t alpha = level_at(above, deep, i + 3);
        if (alpha == 0) continue;
        uint64_t upper = alpha * full, lower = (full - alpha) * level_at(below, deep, i + 3);
        uint64_t both = upper + lower;
        for (int c = i; c < i + 3; c++) {
            uint64_t sum = level_at(above, deep, c) * upper + level_at(below, deep, c) * lower;
            set_level(below, deep, c, (sum + both / 2) / both);
        }
        set_level(below, deep, i + 3, (both + full / 2) / full);
    }
}

static frag_status draw(const frag_apng *animation, const frame_control *frame,
                        const frag_image *area, frag_error *error) {
    frag_png_header header = animation->file.header;
    header.width = area->width, header.height = area->height;
    frag_image patch;
    FRAG_TRY(frag_png_read_image(&patch, &header, frame->data, animation->isa, error));
    bool blends = frame->blends && !patch.opaque;
    for (int y = 0; blends && y < area->height; y++)
        blend_row(frag_image_row(area, y), frag_image_row(&patch, y), area->width,
                  area->format == FRAG_RGBA16);
    frag_status status = blends ? FRAG_OK : frag_image_copy(area, &patch, error);
    frag_image_free(&patch);
    return status;
}

/* `covered` starts as zeros, so it also serves to clear the area. */
static frag_status note_covered(frag_apng *animation, disposal_op disposal, const frag_image *area,
                                frag_error *error) {
    if (disposal == DISPOSE_NONE) return FRAG_OK;
    FRAG_TRY(
        frag_image_create(&animation->covered, area->width, area->height, area->format, error));
    return disposal == DISPOSE_BACKGROUND ? FRAG_OK
                                          : frag_image_copy(&animation->covered, area, error);
}

frag_status frag_apng_next(frag_apng *animation, frag_canvas *canvas, frag_error *error) {
    frame_control frame;
    FRAG_TRY(find_frame(animation, &frame, error));
    frag_image area = frag_image_view(&animation->screen, frame.area);
    FRAG_TRY(note_covered(animation, frame.disposal, &area, error));
    FRAG_TRY(draw(animation, &frame, &area, error));
    frag_image shown = animation->screen;
    shown.opaque = animation->opaque;
    FRAG_TRY(frag_canvas_copy(canvas, &shown, animation->file.orientation, error));
    if (animation->covered.pixels) FRAG_TRY(frag_image_copy(&area, &animation->covered, error));
    frag_image_free(&animation->covered);
    return FRAG_OK;
}
