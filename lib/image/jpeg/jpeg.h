/* The JPEG decoder's parts (ITU-T T.81). Data goes one way:
 *
 *     segments.c   reads all the file's tables and headers, with frame.c and scan_header.c
 *     scan.c       walks one scan's coded data block by block, with huffman.c and blocks.c
 *     rows.c       coefficients to pixels, with idct.c and color.c
 *
 * All scans advance together, an MCU row at a time. So even a progressive file needs only one such
 * row of coefficients, which stays in the cache.
 *
 * The arithmetic is libjpeg's, so the pixels are those that most other programs show. */
#ifndef FRAG_IMAGE_JPEG_JPEG_H
#define FRAG_IMAGE_JPEG_JPEG_H

#include "image/jpeg/huffman.h"
#include "image/read/decoder.h"

/* Blocks lie in groups from left to right: the first coefficient of each, then the second of each,
 * in the file's zigzag order. The inverse DCT then has a block in each lane and never transposes,
 * and a progressive scan touches only the memory of its own band. */
enum { JPEG_GROUP = 16, JPEG_GROUP_SIZE = 64 * JPEG_GROUP };

enum {
    JPEG_MAX_COMPONENTS = 4,
    JPEG_TABLES = 4,
    JPEG_MAX_SCANS = 256, /* each can cost a pass over the picture, for a few bytes of file */
    JPEG_ROW_PADDING = 64 /* on each side of a row of samples, for whole vectors */
};

/* Markers, by the standard's names. */
enum {
    JPEG_TEM = 0x01,
    JPEG_SOF0 = 0xc0,
    JPEG_DHT = 0xc4,
    JPEG_RST0 = 0xd0,
    JPEG_SOI = 0xd8,
    JPEG_EOI = 0xd9,
    JPEG_SOS = 0xda,
    JPEG_DQT = 0xdb,
    JPEG_DNL = 0xdc,
    JPEG_DRI = 0xdd,
    JPEG_APP0 = 0xe0,
    JPEG_SOF_LS = 0xf7,
};

/* These start no segment. */
static inline bool jpeg_stands_alone(int marker) {
    return marker == JPEG_TEM || (marker >= JPEG_RST0 && marker < JPEG_SOI);
}

typedef enum jpeg_colors { JPEG_YCBCR, JPEG_RGB, JPEG_CMYK, JPEG_YCCK } jpeg_colors;

/* An MCU is the rectangle of the picture that an interleaved scan codes at a time. */
typedef struct jpeg_component {
    int id, quantiser_index;
    int mcu_columns, mcu_rows; /* its blocks in an MCU */
    int scale_x, scale_y;      /* pixels to a sample */
    int width, height;         /* in samples */
    int groups;                /* in a row of blocks */
    uint32_t quantiser[64];
    int8_t lowest_bit[64]; /* of each coefficient, that the scans so far gave; -1 for none */
    int16_t *coefficients; /* of one MCU row */
    uint64_t *nonzero;     /* a bit for each of those, kept by progressive scans */
    uint8_t *samples;      /* the last two MCU rows */
    uint8_t *enlarged;     /* one row at the picture's size */
} jpeg_component;

/* One component's share of a scan. The file may redefine the codes for a later one. */
typedef struct jpeg_part {
    jpeg_component *component;
    int16_t last_dc;
    jpeg_huffman dc_code, ac_code;
} jpeg_part;

/* The window is checked after each block: at most 64 symbols of 31 bits, and the bit reader loads
 * up to 15 bytes beyond them. */
enum { JPEG_BLOCK_BYTES = 272 };

#ifdef FRAG_INSTRUMENTED /* so that a fuzzer's small files slide the window */
enum { JPEG_WINDOW = JPEG_BLOCK_BYTES + 37 };
#else
enum { JPEG_WINDOW = 8192 };
#endif

typedef struct jpeg_scan {
    int first, last;      /* its band of coefficients */
    int shift;            /* the lowest bit that it gives of them */
    bool refines;         /* it adds one bit to what earlier scans gave */
    int restart_interval; /* in MCUs, or 0 */

    jpeg_bits bits;
    int empty_blocks;        /* still to come, with no new coefficient in the band */
    int mcus_left, restarts; /* before the next restart marker, and how many have passed */
    frag_cursor in;          /* the coded data that has not yet been in the window */
    const uint8_t *end;      /* of what is there now */
    const uint8_t *limit;    /* `end` if a marker comes next, and otherwise a block short of it */
    uint8_t window[JPEG_WINDOW + JPEG_BLOCK_BYTES]; /* coded data, with its escapes removed */

    int count;
    jpeg_part parts[];
} jpeg_scan;

typedef struct jpeg {
    frag_canvas *canvas;
    frag_orientation orientation;
    bool jfif, exif, adobe;
    int adobe_transform;

    /* What the segments so far have set, for the next scan. */
    int restart_interval;
    uint32_t quantisers[JPEG_TABLES][64];
    bool has_quantiser[JPEG_TABLES];
    jpeg_huffman dc_codes[JPEG_TABLES], ac_codes[JPEG_TABLES];

    int width, height, count, scan_count;
    bool progressive;
    jpeg_colors colors;
    int mcu_height, mcus_across, mcus_down;
    jpeg_component components[JPEG_MAX_COMPONENTS];
    jpeg_scan *scans[JPEG_MAX_SCANS];
} jpeg;

/* segments.c: the code of the next marker. */
frag_status frag_jpeg_next_marker(frag_cursor *in, int *marker, frag_error *error);

/* segments.c: the contents of the segment whose marker has just been read. */
frag_status frag_jpeg_take_segment(frag_cursor *in, frag_cursor *segment, frag_error *error);

/* frame.c: the frame is laid out after the last segment, as its height may come late. */
frag_status frag_jpeg_read_frame(jpeg *file, frag_cursor segment, frag_error *error);
frag_status frag_jpeg_lay_out(jpeg *file, frag_error *error);
void frag_jpeg_free(jpeg *file);

/* scan_header.c: adds a scan, whose coded data starts `data`. */
frag_status frag_jpeg_add_scan(jpeg *file, frag_cursor segment, frag_cursor data,
                               frag_error *error);

/* scan.c: decodes what a scan has of an MCU row. Call it for each row in turn. */
frag_status frag_jpeg_decode_row(const jpeg *file, jpeg_scan *scan, int mcu_row, frag_error *error);

/* scan.c: checks what is left of a scan once the last row is finished. */
frag_status frag_jpeg_end_scan(const jpeg *file, jpeg_scan *scan, frag_error *error);

/* blocks.c: decodes what a scan has of one block. False if that is impossible. */
typedef bool jpeg_block_decoder(jpeg_scan *scan, jpeg_part *part, int16_t *block,
                                uint64_t *nonzero);
jpeg_block_decoder *frag_jpeg_block_decoder(const jpeg *file, const jpeg_scan *scan);

/* rows.c: turns an MCU row's coefficients into pixels, and clears them. */
void frag_jpeg_finish_row(const jpeg *file, int mcu_row);

static inline int16_t *jpeg_block(const jpeg_component *component, int row, int column) {
    size_t group = (size_t)row * (size_t)component->groups + (size_t)column / JPEG_GROUP;
    return component->coefficients + group * JPEG_GROUP_SIZE + (size_t)column % JPEG_GROUP;
}

static inline size_t jpeg_sample_stride(const jpeg_component *component) {
    return (size_t)component->groups * JPEG_GROUP * 8 + 2 * JPEG_ROW_PADDING;
}

#endif
