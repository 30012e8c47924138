/* load_every_fourth(texels, index): the float texels at index[0], index[4] and so on, as many as a
 * vector holds. Compilers build a vector from 16-byte pieces through the stack unless told how. */
#define load_every_fourth LANES(load_every_fourth)
#define QUARTER(i) (*(const char(*)[16])(texels + (ptrdiff_t)index[4 * (i)] * 4))

LANE_FN vfloat load_every_fourth(const char *texels, const volatile int32_t *index) {
    vfloat all;
#if FRAG_TARGET == FRAG_AVX512
    __asm__("vmovups %1, %x0" : "=v"(all) : "m"(QUARTER(0)));
    __asm__("vinsertf32x4 $1, %1, %0, %0" : "+v"(all) : "m"(QUARTER(1)));
    __asm__("vinsertf32x4 $2, %1, %0, %0" : "+v"(all) : "m"(QUARTER(2)));
    __asm__("vinsertf32x4 $3, %1, %0, %0" : "+v"(all) : "m"(QUARTER(3)));
#elif FRAG_TARGET == FRAG_AVX2
    __asm__("vmovups %1, %x0" : "=x"(all) : "m"(QUARTER(0)));
    __asm__("vinsertf128 $1, %1, %0, %0" : "+x"(all) : "m"(QUARTER(1)));
#else
    memcpy(&all, QUARTER(0), sizeof all);
#endif
    return all;
}
