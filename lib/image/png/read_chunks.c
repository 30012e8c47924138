/* PNG's chunks. */
#include "image/png/read.h"

#include "image/read/exif.h"

frag_status frag_png_check_chunk(const frag_chunk *chunk, frag_isa isa, frag_error *error) {
    if (frag_chunk_is_intact(chunk, isa)) return FRAG_OK;
    return frag_fail_damaged(error, "its %s chunk fails its checksum", chunk->type);
}

/* tRNS is the one ancillary chunk that holds part of the pixels. The damage may be to its name. */
static bool is_dispensable(const frag_chunk *chunk, frag_isa isa) {
    return frag_chunk_is_ancillary(chunk) && !frag_chunk_is(chunk, "tRNS") &&
           !frag_chunk_sums_as(chunk, "tRNS", isa);
}

/* Like libpng, passes over a damaged chunk that the picture can do without. Programs that edit text
 * in place leave them. */
static frag_status take_chunk(frag_cursor *in, frag_chunk *found, bool *usable, frag_isa isa,
                              frag_error *error) {
    if (!frag_chunk_take(in, found)) return frag_fail_cut(error);
    const bool dispensable = is_dispensable(found, isa);
    *usable = !dispensable || frag_chunk_is_intact(found, isa);
    return dispensable ? FRAG_OK : frag_png_check_chunk(found, isa, error);
}

size_t frag_png_supply(frag_png_data *data, uint8_t *to, size_t size) {
    for (size_t done = 0;;) {
        size_t left = frag_cursor_left(&data->current),
               part = left < size - done ? left : size - done;
        memcpy(to + done, frag_cursor_take(&data->current, part), part);
        done += part;
        frag_chunk found;
        if (done == size || !frag_chunk_take(&data->chunks, &found)) return done;
        if (frag_chunk_is(&found, data->numbered ? "fdAT" : "IDAT"))
            data->current = (frag_cursor){found.data + (data->numbered ? FRAG_PNG_NUMBER_SIZE : 0),
                                          found.data + found.size};
    }
}

static frag_status read_header(frag_png_header *header, const frag_chunk *found,
                               frag_error *error) {
    /* By colour type. The depths are powers of two, so a set of them is their sum. */
    static const struct {
        int channels, depths;
    } types[] = {[FRAG_PNG_GREY] = {1, 1 + 2 + 4 + 8 + 16},
                 [FRAG_PNG_RGB] = {3, 8 + 16},
                 [FRAG_PNG_PALETTE] = {1, 1 + 2 + 4 + 8},
                 [FRAG_PNG_GREY_ALPHA] = {2, 8 + 16},
                 [FRAG_PNG_RGBA] = {4, 8 + 16}};
    if (frag_chunk_is(found, "CgBI"))
        return frag_fail_foreign(error, "Apple's CgBI variant of PNG",
                                 "xcrun pngcrush -revert-iphone-optimizations FILE out.png");
    if (!frag_chunk_is(found, "IHDR") || found->size != FRAG_PNG_HEADER_SIZE)
        return frag_fail_damaged(error, "it does not start with an IHDR chunk");
    const uint8_t *field = found->data;
    uint32_t width = frag_load_be32(field), height = frag_load_be32(field + 4);
    FRAG_TRY(frag_claimed_size_check(width, height, error));
    int depth = field[8], type = field[9];
    if (type > FRAG_PNG_RGBA || !types[type].channels)
        return frag_fail_damaged(error, "PNG has no colour type %d", type);
    if (depth & (depth - 1) || !(depth & types[type].depths))
        return frag_fail_damaged(error, "PNG's colour type %d has no depth of %d bits", type,
                                 depth);
    if (field[10] || field[11] || field[12] > 1)
        return frag_fail_damaged(error, "its compression, filter or interlace method is unknown");
    *header = (frag_png_header){.width = (int)width,
                                .height = (int)height,
                                .depth = depth,
                                .channels = types[type].channels,
                                .indexed = type == FRAG_PNG_PALETTE,
                                .interlaced = field[12]};
    return FRAG_OK;
}

static frag_status read_palette(frag_png_header *header, const frag_chunk *found,
                                frag_error *error) {
    if (!header->indexed) return FRAG_OK; /* only a suggestion, for displays with few colours */
    if (header->colors) return frag_fail_damaged(error, "it has two palettes");
    if (found->size == 0 || found->size > 3 * 256 || found->size % 3)
        return frag_fail_damaged(error, "its palette has %zu bytes", found->size);
    header->colors = (int)found->size / 3;
    frag_widen8((uint8_t *)header->palette, found->data, header->colors, 3);
    return FRAG_OK;
}

/* Like libpng, ignores a chunk that does not fit the colour type: some programs write them. */
static void read_transparency(frag_png_header *header, const frag_chunk *found) {
    if (header->indexed) {
        if (found->size == 0 || found->size > (size_t)header->colors) return;
        for (size_t i = 0; i < found->size; i++) header->palette[i][3] = found->data[i];
    } else {
        if (header->channels % 2 == 0 || found->size != 2 * (size_t)header->channels) return;
        for (int c = 0; c < 3; c++)
            header->key[c] = (uint16_t)(frag_load_be16(found->data + 2 * (c % header->channels)) &
                                        ((1 << header->depth) - 1));
    }
    header->transparent = true;
}

static frag_status read_chunk(frag_png_file *file, const frag_chunk *found, frag_error *error) {
    if (frag_chunk_is(found, "PLTE")) return read_palette(&file->header, found, error);
    if (frag_chunk_is(found, "tRNS") && file->data.size == 0)
        read_transparency(&file->header, found);
    if (frag_chunk_is(found, "eXIf") && file->data.size == 0)
        file->orientation =
            frag_exif_orientation((frag_cursor){found->data, found->data + found->size});
    if (frag_chunk_is(found, "IDAT"))
        file->data.size += found->size;
    else if (!frag_chunk_is_ancillary(found))
        return frag_fail_damaged(error, "it has an unexpected %s chunk", found->type);
    return FRAG_OK;
}

static frag_status read_start(frag_png_file *file, frag_cursor *in, frag_isa isa,
                              frag_error *error) {
    if (frag_cursor_left(in) < FRAG_PNG_SIGNATURE_SIZE) return frag_fail_cut(error);
    if (!FRAG_CURSOR_MATCH(in, FRAG_PNG_SIGNATURE))
        return frag_fail_damaged(error, "its PNG signature is wrong, as after a copy in text mode");
    frag_chunk found;
    *file = (frag_png_file){0};
    for (bool usable = false; !usable;) FRAG_TRY(take_chunk(in, &found, &usable, isa, error));
    return read_header(&file->header, &found, error);
}

frag_status frag_png_read_part(frag_png_file *file, frag_cursor *in, frag_isa isa,
                               frag_error *error) {
    file->data.current = file->data.chunks = (frag_cursor){in->at, in->at};
    do {
        frag_chunk found;
        bool usable = false;
        FRAG_TRY(take_chunk(in, &found, &usable, isa, error));
        file->ended = frag_chunk_is(&found, "IEND");
        if (file->ended) break;
        if (usable) FRAG_TRY(read_chunk(file, &found, error));
        file->data.chunks.end = in->at;
    } while (frag_cursor_left(in) > 0);
    return FRAG_OK;
}

static frag_status check_still(const frag_png_file *file, frag_error *error) {
    if (file->data.size == 0) return frag_fail_damaged(error, "it has no IDAT chunk, so no pixels");
    if (file->header.indexed && !file->header.colors)
        return frag_fail_damaged(error, "its palette is missing");
    return frag_png_check_data_size(&file->header, file->data.size, error);
}

frag_status frag_png_read_first_part(frag_png_file *file, frag_cursor *in, frag_isa isa,
                                     frag_error *error) {
    FRAG_TRY(read_start(file, in, isa, error));
    FRAG_TRY(frag_png_read_part(file, in, isa, error));
    return file->ended || file->data.size ? check_still(file, error) : frag_fail_cut(error);
}

frag_status frag_png_read_chunks(frag_png_file *file, frag_cursor *in, frag_isa isa,
                                 frag_error *error) {
    FRAG_TRY(read_start(file, in, isa, error));
    FRAG_TRY(frag_png_read_part(file, in, isa, error));
    return file->ended ? check_still(file, error) : frag_fail_cut(error);
}

/* Interlaced rows cannot be turned as they come, so the picture is turned once it is whole. */
static frag_status read_turned(frag_canvas *canvas, const frag_png_file *file, frag_error *error) {
    frag_image stored;
    FRAG_TRY(frag_png_read_image(&stored, &file->header, file->data, canvas->isa, error));
    frag_status status = frag_canvas_copy(canvas, &stored, file->orientation, error);
    frag_image_free(&stored);
    return status;
}

frag_status frag_png_decode(frag_canvas *canvas, frag_cursor in, frag_error *error) {
    frag_png_file file;
    FRAG_TRY(frag_png_read_chunks(&file, &in, canvas->isa, error));
    canvas->reading->end = in.at;
    frag_orientation turn = file.orientation;
    if (turn.from_right || turn.from_bottom || turn.by_columns)
        return read_turned(canvas, &file, error);
    return frag_png_read_rows(canvas, &file.header, file.data, error);
}
