# Other builds, which must all give the same files: compilers, optimisation levels, libcs, Arm and
# sanitizers. One is an installation and two are CMake projects, so that they serve twice.
# The manual's examples run against another installation.
# Debian: clang libclang-rt-dev musl-tools gcc-aarch64-linux-gnu libc6-dev-arm64-cross
# qemu-user cmake g++ pkg-config parallel python3-numpy. From conda-forge: gcc clang.

BUILD_CHECKS := $(addprefix check-,identical unoptimised musl arm sanitizers threads \
    tarball manual newest-gcc newest-clang)
.PHONY: $(BUILD_CHECKS) sanitized musl arm
PEER_CHECKS += $(BUILD_CHECKS)

# Every instruction set that this machine has.
ISAS = $$(for isa in portable avx2 avx512 neon; do \
    $(PROGRAM) render hash -s 1x1 --isa $$isa -o - >/dev/null 2>&1 && printf '%s ' $$isa; done)
IDENTICAL := sh tests/peer/identical.sh $(PROGRAM)

check-identical: $(PROGRAM)
	$(IDENTICAL) "$(ISAS)" $(PROGRAM)

# Debian's compilers are years old. Clang warns when our strict options undo -ffast-math.
NEWEST_gcc := -O2
NEWEST_clang := -O3 -march=native -ffast-math -Wno-overriding-option
# conda's prefix has GNU libiconv's header ahead of libc's, and it renames the functions.
LIBC_ICONV := -Dlibiconv=iconv -Dlibiconv_open=iconv_open -Dlibiconv_close=iconv_close
check-newest-gcc check-newest-clang: check-newest-%: $(PROGRAM)
	@[ -n "$(NEWEST)" ] && [ -x "$(NEWEST)/bin/$*" ] || \
	    { echo "NEWEST must name a folder with bin/$*"; exit 1; }
	$(NEWEST)/bin/$* --version | head -n 1
	$(MAKE) BUILD=$(BUILD)/newest-$* CC=$(NEWEST)/bin/$* CFLAGS="$(NEWEST_$*) $(LIBC_ICONV)" \
	    WERROR=1 all test
	$(IDENTICAL) "$(ISAS)" $(BUILD)/newest-$*/softfrag

# strict.h refuses -ffinite-math-only, unless our own options come after it.
in_cmake = sh tests/peer/cmake.sh $(1) $(abspath $(BUILD))/$(2) \
    -DCMAKE_C_COMPILER=$(3) -DCMAKE_C_FLAGS="-O0 -ffinite-math-only $(WARNINGS)"

check-unoptimised: $(PROGRAM)
	+$(call in_cmake,git,O0,clang)
	$(IDENTICAL) best $(BUILD)/O0/command

musl:
	+$(call in_cmake,tarball,musl,musl-gcc) -DCMAKE_EXE_LINKER_FLAGS=-static

check-musl: $(PROGRAM) musl
	$(IDENTICAL) best $(BUILD)/musl/command

ARM_CC := aarch64-linux-gnu-gcc
ARM := qemu-aarch64 -L /usr/aarch64-linux-gnu
arm:
	$(MAKE) BUILD=$(BUILD)/arm CC=$(ARM_CC) CFLAGS=-O2 $(BUILD)/arm/softfrag \
	    $(BUILD)/arm/tests/shortcuts

$(BUILD)/tests/shortcuts: $(call objects,$(addprefix tests/unit/,check.c glsl_run.c glsl_shortcuts.c)) \
    $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -o $@

check-arm: $(PROGRAM) arm
	$(IDENTICAL) "neon portable" $(ARM) $(BUILD)/arm/softfrag
	$(ARM) $(BUILD)/arm/tests/shortcuts

# check-fuzz uses this build too, so it counts edges. Tracing comparisons would slow the tests.
SANITIZE = $(INSTRUMENTED) -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
    -fsanitize-coverage=inline-8bit-counters,pc-table
sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CC=clang CFLAGS="$(SANITIZE)" \
	    $(addprefix $(BUILD)/sanitized/,softfrag tests/unit tests/faulty $(FUZZERS:%=bin/%))

check-sanitizers: sanitized
	$(BUILD)/sanitized/tests/unit
	CC=cc sh tests/cli/run.sh $(BUILD)/sanitized/softfrag

INSTALLED := $(abspath $(BUILD))/installed
check-tarball: $(PROGRAM)
	+sh tests/peer/install.sh $(INSTALLED)/tarball CC=gcc CFLAGS="-O3 -march=native -ffp-contract=fast"
	$(IDENTICAL) "$(ISAS)" $(INSTALLED)/tarball/bin/softfrag

check-manual: all
	$(MAKE) install PREFIX=$(INSTALLED)/manual >/dev/null
	PYTHONPATH=$(abspath tools/python) sh tests/peer/manual.sh $(INSTALLED)/manual README.md docs/*.md

check-threads:
	$(MAKE) BUILD=$(BUILD)/threads CC=clang CFLAGS="$(INSTRUMENTED) -fsanitize=thread" $(BUILD)/threads/tests/unit
	TSAN_OPTIONS=halt_on_error=1 \
	    $(BUILD)/threads/tests/unit unit/render unit/threads unit/write unit/scene unit/project_steps
