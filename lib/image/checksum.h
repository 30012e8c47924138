/* The two checksums of a PNG file. `isa` may be FRAG_ISA_BEST. */
#ifndef FRAG_IMAGE_CHECKSUM_H
#define FRAG_IMAGE_CHECKSUM_H

#include <softfrag/base.h>

/* The checksums of no bytes, from which a sum starts. */
enum { FRAG_CRC32_START = 0, FRAG_ADLER32_START = 1 };

/* Each continues a checksum over more bytes. */
uint32_t frag_crc32(uint32_t crc, const void *data, size_t size, frag_isa isa);
uint32_t frag_adler32(uint32_t adler, const void *data, size_t size, frag_isa isa);

/* Each gives the checksum of two pieces end to end, from those of the pieces. */
uint32_t frag_crc32_join(uint32_t first, uint32_t second, size_t second_size);
uint32_t frag_adler32_join(uint32_t first, uint32_t second, size_t second_size);

#endif
