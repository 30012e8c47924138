/* Taking a PNG file apart into chunks. */
#ifndef FRAG_IMAGE_PNG_CHUNK_H
#define FRAG_IMAGE_PNG_CHUNK_H

#include "image/checksum.h"
#include "image/read/cursor.h"

/* In the file, a chunk's data has its size and type before it, and a CRC after it. */
enum { FRAG_CHUNK_BEFORE = 8, FRAG_CHUNK_AFTER = 4 };

typedef struct frag_chunk {
    char type[5];
    const uint8_t *data;
    size_t size;
} frag_chunk;

/* False if the file ends first. */
static inline bool frag_chunk_take(frag_cursor *in, frag_chunk *chunk) {
    const uint8_t *start = frag_cursor_take(in, FRAG_CHUNK_BEFORE);
    if (!start) return false;
    *chunk = (frag_chunk){.size = frag_load_be32(start)};
    memcpy(chunk->type, start + 4, 4);
    chunk->data = frag_cursor_take(in, chunk->size + FRAG_CHUNK_AFTER);
    return chunk->data;
}

static inline bool frag_chunk_is(const frag_chunk *chunk, const char *type) {
    return memcmp(chunk->type, type, 4) == 0;
}

/* A decoder may pass over such a chunk. */
static inline bool frag_chunk_is_ancillary(const frag_chunk *chunk) {
    return chunk->type[0] & 0x20;
}

/* Whether its CRC is right for a chunk of this type. */
static inline bool frag_chunk_sums_as(const frag_chunk *chunk, const char *type, frag_isa isa) {
    uint32_t crc = frag_crc32(FRAG_CRC32_START, type, 4, isa);
    return frag_crc32(crc, chunk->data, chunk->size, isa) ==
           frag_load_be32(chunk->data + chunk->size);
}

static inline bool frag_chunk_is_intact(const frag_chunk *chunk, frag_isa isa) {
    return frag_chunk_sums_as(chunk, chunk->type, isa);
}

#endif
