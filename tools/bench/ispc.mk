# ISPC=path names the compiler for the ispc suite, which tries each of these targets.
ISPC_TARGETS := avx2-i32x8 avx2-i32x16 avx2-i8x32 avx512skx-i32x8 avx512skx-i32x16 \
    avx512skx-i16x32 avx512skx-i8x64
BENCH_LIBS += -ldl

$(BUILD)/ispc/%.so: tools/bench/marchers.ispc
	@mkdir -p $(@D)
	$(ISPC) -O3 --pic --wno-perf --math-lib=fast --opt=fast-math --opt=disable-assertions \
	    --target=$* $< -o $@.o
	$(LINK) -shared $@.o -o $@

ifdef ISPC
bench: $(ISPC_TARGETS:%=$(BUILD)/ispc/%.so)
BENCH_ENVIRONMENT += ISPC_BUILDS=$(BUILD)/ispc
endif
