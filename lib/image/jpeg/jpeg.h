/* The JPEG decoder's parts (ITU-T T.81). Data goes one way:
 *
 *     segments.c   the file's tables and headers
 *     frame.c      the geometry, and memory for it
 *     scan.c       walks the coded data block by block, with huffman.c and blocks.c
 *     rows.c       coefficients to pixels, with idct.c and colour.c
 *
 * The arithmetic is libjpeg's, so the pixels are those that most other programs show. */
#ifndef FRAG_IMAGE_JPEG_JPEG_H
#define FRAG_IMAGE_JPEG_JPEG_H

#include "image/jpeg/huffman.h"
#include "image/read/decoder.h"
#include "image/read/orient.h"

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

typedef enum jpeg_colours { JPEG_YCBCR, JPEG_RGB, JPEG_CMYK, JPEG_YCCK } jpeg_colours;

/* An MCU is the rectangle of the picture that an interleaved scan codes at a time. */
typedef struct jpeg_component {
    int id, quantiser_index;
    int mcu_columns, mcu_rows; /* its blocks in an MCU */
    int scale_x, scale_y;      /* pixels to a sample */
    int width, height;         /* in samples */
    int groups;                /* in a row of blocks */
    uint32_t quantiser[64];
    int8_t lowest_bit[64]; /* of each coefficient, that the scans so far gave; -1 for none */
    int16_t *coefficients;
    uint64_t *nonzero; /* in a progressive file, a bit for each coefficient of each block */
    uint8_t *samples;  /* the last two MCU rows */
    uint8_t *enlarged; /* one row at the picture's size */
} jpeg_component;

typedef struct jpeg {
    frag_reading *reading;
    frag_cursor in;
    frag_orientation orientation;
    bool jfif, exif, adobe;
    int adobe_transform;
    int restart_interval; /* in MCUs, or 0 */
    uint32_t quantisers[JPEG_TABLES][64];
    bool has_quantiser[JPEG_TABLES];
    jpeg_huffman dc_codes[JPEG_TABLES], ac_codes[JPEG_TABLES];

    int width, height, count, scans;
    bool progressive;
    bool streamed; /* one scan has everything, so only one MCU row of coefficients is kept */
    jpeg_colours colours;
    int mcu_height, mcus_across, mcus_down;
    jpeg_component components[JPEG_MAX_COMPONENTS];
    uint8_t *coded;  /* a stretch of coded data, with its escapes removed */
    frag_image band; /* rows on their way to being turned upright, if they need that */
} jpeg;

/* One component's share of a scan. */
typedef struct jpeg_part {
    jpeg_component *component;
    const jpeg_huffman *dc_code, *ac_code;
    int16_t last_dc;
} jpeg_part;

typedef struct jpeg_scan {
    int count;
    jpeg_part parts[JPEG_MAX_COMPONENTS];
    int first, last; /* its band of coefficients */
    int shift;       /* the lowest bit that it gives of them */
    bool refines;    /* it adds one bit to what earlier scans gave */
    jpeg_bits bits;
    int empty_blocks; /* still to come, with no new coefficient in the band */
} jpeg_scan;

/* segments.c: the code of the next marker. */
frag_status frag_jpeg_next_marker(frag_cursor *in, int *marker, frag_error *error);

/* What lies ahead of the frame's header, found without decoding any of it. */
typedef struct jpeg_survey {
    int scans;  /* stops counting past JPEG_MAX_SCANS */
    int height; /* from a DNL segment, or 0 */
} jpeg_survey;
jpeg_survey frag_jpeg_survey(frag_cursor in);

/* frame.c */
frag_status frag_jpeg_read_frame(jpeg *file, frag_cursor segment, frag_error *error);
frag_status frag_jpeg_allocate(jpeg *file, frag_error *error);
void frag_jpeg_forget_scans(jpeg *file);
void frag_jpeg_forget_row(const jpeg *file, int mcu_row);
void frag_jpeg_free(jpeg *file);

/* scan_header.c and scan.c */
frag_status frag_jpeg_read_scan_header(jpeg *file, frag_cursor segment, jpeg_scan *scan,
                                       frag_error *error);
frag_status frag_jpeg_decode_scan(jpeg *file, jpeg_scan *scan, frag_error *error);

/* blocks.c: decodes what a scan has of one block. False if that is impossible. */
typedef bool jpeg_block_decoder(jpeg_scan *scan, jpeg_part *part, int16_t *block,
                                uint64_t *nonzero);
jpeg_block_decoder *frag_jpeg_block_decoder(const jpeg *file, const jpeg_scan *scan);

/* rows.c: call it for each MCU row in turn, once its coefficients are complete. */
void frag_jpeg_finish_row(const jpeg *file, int mcu_row);

static inline int16_t *jpeg_block(const jpeg_component *component, int row, int column) {
    size_t group = (size_t)row * (size_t)component->groups + (size_t)column / JPEG_GROUP;
    return component->coefficients + group * JPEG_GROUP_SIZE + (size_t)column % JPEG_GROUP;
}

static inline size_t jpeg_sample_stride(const jpeg_component *component) {
    return (size_t)component->groups * JPEG_GROUP * 8 + 2 * JPEG_ROW_PADDING;
}

#endif
