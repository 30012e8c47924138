/* A file's colour tag, kept as the PNG chunks that state it. Profiles are carried, never parsed. */
#include "image/reader.h"

#include "core/util.h"
#include "image/deflate/deflate.h"
#include "image/jpeg/icc.h"
#include "image/png/read.h"

#include <stdlib.h>

/* In order of precedence, which is their order in a tag. */
static const struct {
    const char *type;
    size_t size; /* or 0 for any */
} kinds[] = {{"cICP", 4}, {"iCCP", 0}, {"sRGB", 1}, {"gAMA", 4}, {"cHRM", 32}};

/* Lengthens the tag, and returns the new part. */
static uint8_t *grow(frag_color_tag *tag, size_t size) {
    uint8_t *chunks = realloc(tag->chunks, tag->size + size);
    if (!chunks) return NULL;
    tag->chunks = chunks;
    tag->size += size;
    return chunks + tag->size - size;
}

static bool find_color_chunk(frag_cursor in, int kind, frag_chunk *chunk) {
    while (frag_chunk_take(&in, chunk) && !frag_chunk_is(chunk, "IDAT"))
        if (frag_chunk_is(chunk, kinds[kind].type))
            return (chunk->size == kinds[kind].size || !kinds[kind].size) &&
                   frag_chunk_is_intact(chunk, FRAG_ISA_BEST);
    return false;
}

/* A grey file's profile would be wrong for the RGB pixels that it decodes to. */
static frag_status copy_chunks(frag_color_tag *tag, frag_cursor in, frag_error *error) {
    frag_chunk chunk;
    if (!frag_chunk_take(&in, &chunk) || chunk.size != FRAG_PNG_HEADER_SIZE) return FRAG_OK;
    bool grey = !(chunk.data[9] & FRAG_PNG_RGB);
    for (int kind = 0; kind < FRAG_COUNT(kinds); kind++) {
        if (!find_color_chunk(in, kind, &chunk) || (grey && frag_chunk_is(&chunk, "iCCP")))
            continue;
        size_t size = FRAG_CHUNK_BEFORE + chunk.size + FRAG_CHUNK_AFTER;
        uint8_t *copy = grow(tag, size);
        if (!copy) return frag_fail_memory(error);
        memcpy(copy, chunk.data - FRAG_CHUNK_BEFORE, size);
    }
    return FRAG_OK;
}

/* The profile's size by its own header, or 0 if it is cut or does not describe RGB. */
static size_t rgb_profile_size(const uint8_t *profile, size_t size) {
    enum { HEADER_SIZE = 128, SPACE_AT = 16, SIGNATURE_AT = 36 };
    if (size <= HEADER_SIZE || memcmp(profile + SPACE_AT, "RGB ", 4) != 0 ||
        memcmp(profile + SIGNATURE_AT, "acsp", 4) != 0)
        return 0;
    size_t claimed = frag_load_be32(profile);
    return claimed > HEADER_SIZE && claimed <= size ? claimed : 0;
}

/* An iCCP chunk holds a name and a zlib stream. */
static frag_status add_profile(frag_color_tag *tag, frag_deflate_piece profile, frag_error *error) {
    static const char start[] = "....iCCPICC profile\0\0\x78\x01";
    enum { START_SIZE = sizeof start - 1, ADLER_SIZE = 4 };
    uint8_t *chunk =
        grow(tag, START_SIZE + frag_deflate_room(profile.size) + ADLER_SIZE + FRAG_CHUNK_AFTER);
    if (!chunk) return frag_fail_memory(error);
    memcpy(chunk, start, START_SIZE);
    uint8_t *end = chunk + START_SIZE + frag_deflate_matches(chunk + START_SIZE, profile);
    frag_store_be32(end, frag_adler32(FRAG_ADLER32_START, profile.data, profile.size, profile.isa));
    size_t size = (size_t)(end + ADLER_SIZE - chunk);
    frag_store_be32(chunk, (uint32_t)size - FRAG_CHUNK_BEFORE);
    frag_store_be32(chunk + size, frag_crc32(FRAG_CRC32_START, chunk + 4, size - 4, profile.isa));
    tag->size = size + FRAG_CHUNK_AFTER;
    return FRAG_OK;
}

static frag_status take_jpeg_profile(frag_color_tag *tag, frag_cursor in, frag_error *error) {
    size_t size = frag_jpeg_profile(NULL, in);
    if (size == 0) return FRAG_OK;
    size_t work_size = frag_deflate_work_size(size);
    uint8_t *work = calloc(work_size + size + 2 * FRAG_DEFLATE_MARGIN, 1);
    if (!work) return frag_fail_memory(error);
    uint8_t *profile = work + work_size + FRAG_DEFLATE_MARGIN;
    size = rgb_profile_size(profile, frag_jpeg_profile(profile, in));
    frag_deflate_piece piece = {profile, size, .last = true, FRAG_ISA_PORTABLE, work};
    frag_status status = size ? add_profile(tag, piece, error) : FRAG_OK;
    free(work);
    return status;
}

frag_status frag_color_tag_decode(frag_color_tag *tag, const void *data, size_t size,
                                  frag_error *error) {
    *tag = (frag_color_tag){0};
    if (size == 0) return FRAG_OK;
    frag_cursor in = {data, (const uint8_t *)data + size};
    bool is_png = FRAG_CURSOR_MATCH(&in, FRAG_PNG_SIGNATURE);
    frag_status status = (is_png ? copy_chunks : take_jpeg_profile)(tag, in, error);
    if (status != FRAG_OK) frag_color_tag_free(tag);
    return status;
}

frag_status frag_color_tag_load(frag_color_tag *tag, const char *path, frag_error *error) {
    frag_bytes file;
    *tag = (frag_color_tag){0};
    FRAG_TRY(frag_read_image_bytes(path, &file, error));
    frag_status status = frag_color_tag_decode(tag, file.data, file.size, error);
    free(file.data);
    return status;
}

/* Writers round these numbers in different ways. */
static bool holds_about(const frag_chunk *chunk, const int64_t *numbers, int count) {
    for (int i = 0; i < count; i++)
        if (llabs(frag_load_be32(chunk->data + 4 * i) - numbers[i]) > 10) return false;
    return true;
}

bool frag_color_tag_is_srgb(const frag_color_tag *tag) {
    static const int64_t gamma[] = {45455};
    static const int64_t primaries[] = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000};
    if (tag->size == 0) return true;
    frag_cursor in = {tag->chunks, (const uint8_t *)tag->chunks + tag->size};
    for (frag_chunk chunk; frag_chunk_take(&in, &chunk) && !frag_chunk_is(&chunk, "sRGB");) {
        if (frag_chunk_is(&chunk, "cICP")) return memcmp(chunk.data, "\1\x0d\0\1", 4) == 0;
        if (frag_chunk_is(&chunk, "iCCP")) return false;
        if (frag_chunk_is(&chunk, "gAMA") && !holds_about(&chunk, gamma, 1)) return false;
        if (frag_chunk_is(&chunk, "cHRM"))
            return holds_about(&chunk, primaries, FRAG_COUNT(primaries));
    }
    return true;
}

void frag_color_tag_free(frag_color_tag *tag) {
    free(tag->chunks);
    *tag = (frag_color_tag){0};
}
