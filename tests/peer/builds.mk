# Other builds, which must all give the same files: compilers, optimisation levels, libcs, Arm and
# sanitizers. Two are installations. The manual's examples run against a third.
# Debian: clang libclang-rt-dev musl-tools gcc-aarch64-linux-gnu libc6-dev-arm64-cross
# qemu-user cmake g++ pkg-config parallel python3-numpy. From conda-forge: gcc clang.

BUILD_CHECKS := $(addprefix check-,identical clang unoptimised musl arm sanitizers threads \
    tarball clone manual newest-gcc newest-clang)
.PHONY: $(BUILD_CHECKS) sanitized musl arm
PEER_CHECKS += $(BUILD_CHECKS)

# Every instruction set that this machine has.
ISAS = $$(for isa in portable avx2 avx512 neon; do \
    $(PROGRAM) render hash -s 1x1 --isa $$isa -o - >/dev/null 2>&1 && printf '%s ' $$isa; done)
IDENTICAL := sh tests/peer/identical.sh $(PROGRAM)

check-identical: $(PROGRAM)
	$(IDENTICAL) "$(ISAS)" $(PROGRAM)

check-clang: $(PROGRAM)
	$(MAKE) BUILD=$(BUILD)/clang CC=clang CFLAGS=-O2 $(BUILD)/clang/softfrag
	$(IDENTICAL) "$(ISAS)" $(BUILD)/clang/softfrag

# Debian's compilers are years old.
check-newest-gcc check-newest-clang: check-newest-%: $(PROGRAM)
	@[ -n "$(NEWEST)" ] && [ -x "$(NEWEST)/bin/$*" ] || \
	    { echo "NEWEST must name a folder with bin/$*"; exit 1; }
	$(NEWEST)/bin/$* --version | head -n 1
	$(MAKE) BUILD=$(BUILD)/newest-$* CC=$(NEWEST)/bin/$* CFLAGS=-O2 WERROR=1 all test
	$(IDENTICAL) "$(ISAS)" $(BUILD)/newest-$*/softfrag

check-unoptimised: $(PROGRAM)
	$(MAKE) BUILD=$(BUILD)/O0 CC=clang CFLAGS=-O0 $(BUILD)/O0/softfrag
	$(IDENTICAL) best $(BUILD)/O0/softfrag

musl:
	$(MAKE) BUILD=$(BUILD)/musl CC=musl-gcc CFLAGS=-O0 all $(BUILD)/musl/tests/static

check-musl: $(PROGRAM) musl
	$(IDENTICAL) best $(BUILD)/musl/softfrag

ARM_CC := aarch64-linux-gnu-gcc
ARM := qemu-aarch64 -L /usr/aarch64-linux-gnu
arm:
	$(MAKE) BUILD=$(BUILD)/arm CC=$(ARM_CC) CFLAGS=-O2 $(BUILD)/arm/softfrag

check-arm: $(PROGRAM) arm
	$(IDENTICAL) "neon portable" $(ARM) $(BUILD)/arm/softfrag

SANITIZE = $(INSTRUMENTED) -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CC=clang CFLAGS="$(SANITIZE)" \
	    $(addprefix $(BUILD)/sanitized/,softfrag tests/unit tests/faulty)

check-sanitizers: sanitized
	$(BUILD)/sanitized/tests/unit
	CC=cc sh tests/cli/run.sh $(BUILD)/sanitized/softfrag

INSTALLED := $(abspath $(BUILD))/installed
check-tarball: $(PROGRAM)
	+sh tests/peer/install.sh tarball $(INSTALLED)/tarball CC=gcc CFLAGS="-O3 -march=native -ffp-contract=fast"
	$(IDENTICAL) "$(ISAS)" $(INSTALLED)/tarball/bin/softfrag

check-clone: $(PROGRAM)
	+sh tests/peer/install.sh clone $(INSTALLED)/clone CC=clang CFLAGS="-O3 -march=native -ffast-math"
	$(IDENTICAL) "$(ISAS)" $(INSTALLED)/clone/bin/softfrag

check-manual: all
	$(MAKE) install PREFIX=$(INSTALLED)/manual >/dev/null
	PYTHONPATH=$(abspath tools/python) sh tests/peer/manual.sh $(INSTALLED)/manual README.md docs/*.md

check-threads:
	$(MAKE) BUILD=$(BUILD)/threads CC=clang CFLAGS="$(INSTRUMENTED) -fsanitize=thread" $(BUILD)/threads/tests/unit
	TSAN_OPTIONS=halt_on_error=1 \
	    $(BUILD)/threads/tests/unit unit/render unit/threads unit/write unit/scene unit/project_steps
