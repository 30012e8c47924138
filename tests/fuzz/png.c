/* The PNG decoder. The chunks' checksums are mended first, or no change would get past them. */
#include "image.h"

#include "image/checksum.h"
#include "image/png/animation.h"

static void play(frag_cursor in) {
    frag_apng animation;
    frag_apng_totals totals;
    frag_status status = frag_apng_open(&animation, &in, FRAG_ISA_PORTABLE, &totals, NULL);
    bool is_small = animation.screen.width * animation.screen.height < 1 << 16;
    for (int i = 0; status == FRAG_OK && is_small && i < animation.count; i++) {
        frag_reading reading = {0};
        frag_canvas canvas = {.reading = &reading};
        status = frag_apng_next(&animation, &canvas, NULL);
        frag_image_free(&canvas.band);
        frag_image_free(&reading.image);
    }
    frag_apng_close(&animation);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *file = malloc(size);
    memcpy(file, data, size);
    for (size_t at = FRAG_PNG_SIGNATURE_SIZE, length; at + 12 <= size; at += 12 + length) {
        length = frag_load_be32(file + at);
        if (length > size - at - 12) break;
        frag_store_be32(file + at + 8 + length,
                        frag_crc32(FRAG_CRC32_START, file + at + 4, length + 4, FRAG_ISA_BEST));
    }
    fuzz_image(file, size);
    if (frag_is_apng((frag_cursor){file, file + size})) play((frag_cursor){file, file + size});
    free(file);
    return 0;
}
