/* The PNG decoder. The chunks' checksums are mended first, or no change would get past them. */
#include "image.h"

#include "image/checksum.h"
#include "image/png/format.h"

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
    free(file);
    return 0;
}
