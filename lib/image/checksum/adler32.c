/* Adler-32: the sum of the bytes, and the sum of those sums. */
#include "image/checksum.h"

#include "core/cpu.h"

#include "image/byte_lanes.h"

#define MODULUS 65521
#define MAX_VECTORS 1024 /* before a lane of `earlier` can overflow */

/* A byte counts in the second sum once for each byte from itself on: that is its distance from its
 * vector's end, and VBYTES for each vector that follows. */
static uint32_t add_vectors(uint32_t adler, const uint8_t *data, size_t count) {
    vbyte to_end = (vbyte)(0x01010101 * ((uint32_t)VBYTES - 4 * (vuint)lane_index()) - 0x03020100);
    vuint total = {0}, earlier = {0}, weighted = {0};
    for (size_t i = 0; i < count; i++) {
        vbyte bytes = load_bytes(data + i * VBYTES);
        earlier += total;
        total += sum_bytes(bytes);
        weighted += weigh_bytes(bytes, to_end);
    }
    uint64_t sum = adler & 0xffff;
    uint64_t sums =
        (adler >> 16) + VBYTES * (count * sum + sum_lanes(earlier)) + sum_lanes(weighted);
    return (uint32_t)(sums % MODULUS << 16 | (sum + sum_lanes(total)) % MODULUS);
}

LANE_ENTRY(uint32_t, add_bytes, uint32_t adler, const uint8_t *data, size_t size) {
    while (size >= VBYTES) {
        size_t count = size / VBYTES < MAX_VECTORS ? size / VBYTES : MAX_VECTORS;
        adler = add_vectors(adler, data, count);
        data += count * VBYTES, size -= count * VBYTES;
    }
    uint32_t sum = adler & 0xffff, sums = adler >> 16;
    for (size_t i = 0; i < size; i++) sums += sum += data[i];
    return sums % MODULUS << 16 | sum % MODULUS;
}

#if FRAG_LAST_TARGET
uint32_t frag_adler32(uint32_t adler, const void *data, size_t size, frag_isa isa) {
    return frag_dispatch(isa ? isa : frag_isa_best(), add_bytes)(adler, data, size);
}

uint32_t frag_adler32_join(uint32_t first, uint32_t second, size_t second_size) {
    uint64_t carried = (first & 0xffff) + MODULUS - FRAG_ADLER32_START;
    uint64_t sum = carried + (second & 0xffff);
    uint64_t sums = (first >> 16) + (second >> 16) + carried * (second_size % MODULUS);
    return (uint32_t)(sums % MODULUS << 16 | sum % MODULUS);
}
#endif
