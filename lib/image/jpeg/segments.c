/* A JPEG file is a row of segments, each a marker, a length and that many bytes. */
#include "image/jpeg/jpeg.h"

#include "image/read/exif.h"

#include <stdlib.h>

frag_status frag_jpeg_next_marker(frag_cursor *in, int *marker, frag_error *error) {
    /* Passes over coded data and, like libjpeg, over what editors leave between segments. */
    do {
        const uint8_t *found = memchr(in->at, 0xff, frag_cursor_left(in));
        if (!found || found + 1 == in->end) return frag_fail_cut(error);
        in->at = found + 1;
        *marker = *in->at;
    } while (*marker == 0 || *marker == 0xff);
    in->at++;
    return FRAG_OK;
}

frag_status frag_jpeg_take_segment(frag_cursor *in, frag_cursor *segment, frag_error *error) {
    const uint8_t *length = frag_cursor_take(in, 2);
    if (!length) return frag_fail_cut(error);
    if (frag_load_be16(length) < 2) return frag_fail_damaged(error, "a segment has no length");
    if (!frag_cursor_take(in, (size_t)frag_load_be16(length) - 2)) return frag_fail_cut(error);
    *segment = (frag_cursor){length + 2, in->at};
    return FRAG_OK;
}

static frag_status read_quantisers(jpeg *file, frag_cursor segment, frag_error *error) {
    for (const uint8_t *kind; (kind = frag_cursor_take(&segment, 1));) {
        int index = *kind & 15, wide = *kind >> 4;
        const uint8_t *steps = frag_cursor_take(&segment, wide ? 128 : 64);
        if (!steps || index >= JPEG_TABLES || wide > 1)
            return frag_fail_damaged(error, "it has an impossible quantisation table");
        for (int k = 0; k < 64; k++)
            file->quantisers[index][k] =
                (uint32_t)(wide ? frag_load_be16(steps + 2 * k) : steps[k]);
        file->has_quantiser[index] = true;
    }
    return FRAG_OK;
}

static frag_status read_codes(jpeg *file, frag_cursor segment, frag_error *error) {
    for (const uint8_t *kind; (kind = frag_cursor_take(&segment, 1));) {
        int index = *kind & 15, is_ac = *kind >> 4;
        jpeg_huffman *codes = is_ac ? file->ac_codes : file->dc_codes;
        if (index >= JPEG_TABLES || is_ac > 1 || !frag_jpeg_read_huffman(&codes[index], &segment))
            return frag_fail_damaged(error, "it has an impossible Huffman table");
    }
    return FRAG_OK;
}

static frag_status read_restart_interval(jpeg *file, frag_cursor segment, frag_error *error) {
    if (frag_cursor_left(&segment) != 2)
        return frag_fail_damaged(error, "its restart interval has the wrong length");
    file->restart_interval = frag_load_be16(segment.at);
    return FRAG_OK;
}

static void read_metadata(jpeg *file, int marker, frag_cursor segment) {
    if (file->scan_count > 0) return; /* as in libjpeg */
    if (marker == JPEG_APP0 && FRAG_CURSOR_MATCH(&segment, "JFIF\0")) file->jfif = true;
    if (marker == JPEG_APP0 + 1 && !file->exif && FRAG_CURSOR_MATCH(&segment, "Exif\0\0")) {
        file->exif = true; /* any later one only continues it */
        file->orientation = frag_exif_orientation(segment);
    }
    if (marker == JPEG_APP0 + 14 && FRAG_CURSOR_MATCH(&segment, "Adobe") &&
        frag_cursor_left(&segment) >= 7) {
        file->adobe = true;
        file->adobe_transform = segment.at[6];
    }
}

/* A frame's header may leave its height to this segment, which follows the first scan. */
static frag_status read_height(jpeg *file, frag_cursor segment, frag_error *error) {
    if (frag_cursor_left(&segment) != 2)
        return frag_fail_damaged(error, "its number of lines has the wrong length");
    if (file->height == 0) file->height = frag_load_be16(segment.at);
    return FRAG_OK;
}

static frag_status read_frame(jpeg *file, int marker, frag_cursor segment, frag_error *error) {
    file->progressive = marker == JPEG_SOF0 + 2;
    if (marker <= JPEG_SOF0 + 2) return frag_jpeg_read_frame(file, segment, error);
    if (marker >= JPEG_SOF0 + 9)
        return frag_fail_foreign(error, "arithmetic-coded JPEG", "jpegtran FILE > out.jpg");
    return frag_fail_foreign(error, "lossless or hierarchical JPEG", FRAG_CONVERT_TO_PNG);
}

static frag_status read_segment(jpeg *file, int marker, frag_cursor *in, frag_error *error) {
    if (marker < JPEG_SOF0 || marker == JPEG_SOI)
        return frag_fail_damaged(error, "it has a stray marker, FF %02X", (unsigned)marker);
    frag_cursor segment;
    FRAG_TRY(frag_jpeg_take_segment(in, &segment, error));
    switch (marker) {
    case JPEG_DHT: return read_codes(file, segment, error);
    case JPEG_DQT: return read_quantisers(file, segment, error);
    case JPEG_DRI: return read_restart_interval(file, segment, error);
    case JPEG_DNL: return read_height(file, segment, error);
    case JPEG_SOS: return frag_jpeg_add_scan(file, segment, *in, error);
    case JPEG_SOF_LS: return frag_fail_foreign(error, "JPEG-LS", FRAG_CONVERT_TO_PNG);
    default: break;
    }
    if (marker < JPEG_RST0) return read_frame(file, marker, segment, error);
    read_metadata(file, marker, segment);
    return FRAG_OK;
}

/* The standard lets a progressive file stop after any scan, but writers do not. One that does was
 * cut and given an end marker, and would come out blurred. */
static bool is_complete(const jpeg *file) {
    for (int i = 0; i < file->count; i++)
        for (int k = 0; k < 64; k++)
            if (file->components[i].lowest_bit[k] != 0) return false;
    return file->count > 0;
}

static frag_status read_file(jpeg *file, frag_cursor in, frag_error *error) {
    for (int marker;;) {
        FRAG_TRY(frag_jpeg_next_marker(&in, &marker, error));
        if (marker == JPEG_EOI) break;
        /* What a camera appends to the last scan may look like any marker. */
        if (jpeg_stands_alone(marker) || (file->height && is_complete(file))) continue;
        FRAG_TRY(read_segment(file, marker, &in, error));
    }
    if (!is_complete(file))
        return frag_fail(error, FRAG_ERROR_DATA,
                         "the file is cut short: some of its scans are missing; fetch it again, or "
                         "keep what it has with `jpegtran FILE > out.jpg`");
    FRAG_TRY(frag_jpeg_lay_out(file, error));
    for (int row = 0; row < file->mcus_down; row++) {
        for (int i = 0; i < file->scan_count; i++)
            FRAG_TRY(frag_jpeg_decode_row(file, file->scans[i], row, error));
        frag_jpeg_finish_row(file, row);
    }
    for (int i = 0; i < file->scan_count; i++)
        FRAG_TRY(frag_jpeg_end_scan(file, file->scans[i], error));
    return FRAG_OK;
}

frag_status frag_jpeg_decode(frag_canvas *canvas, frag_cursor in, frag_error *error) {
    jpeg *file = calloc(1, sizeof *file);
    if (!file) return frag_fail_memory(error);
    file->canvas = canvas;
    frag_status status = read_file(file, (frag_cursor){in.at + 2, in.end}, error);
    frag_jpeg_free(file);
    return status;
}
