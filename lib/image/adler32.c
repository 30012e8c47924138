#include "image/checksum.h"

enum { MODULUS = 65521, RUN = 4096 };

uint32_t frag_adler32(uint32_t adler, const void *data, size_t size, frag_isa isa) {
    (void)isa;
    const uint8_t *bytes = data;
    uint32_t sum = adler & 0xffff, sums = adler >> 16;
    while (size > 0) {
        size_t run = size < RUN ? size : RUN;
        for (size_t i = 0; i < run; i++) sums += sum += bytes[i];
        sum %= MODULUS, sums %= MODULUS;
        bytes += run, size -= run;
    }
    return sums << 16 | sum;
}

uint32_t frag_adler32_join(uint32_t first, uint32_t second, size_t second_size) {
    uint64_t carried = (first & 0xffff) + MODULUS - FRAG_ADLER32_START;
    uint64_t sum = carried + (second & 0xffff);
    uint64_t sums = (first >> 16) + (second >> 16) + carried * (second_size % MODULUS);
    return (uint32_t)(sums % MODULUS << 16 | sum % MODULUS);
}
