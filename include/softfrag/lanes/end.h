/* Leaves an instruction set. */
#if FRAG_TARGET == FRAG_AVX512 || FRAG_TARGET == FRAG_AVX2
FRAG_TARGET_POP
#endif
