# make fuzz          runs each fuzzer for FUZZ_SECONDS; FUZZERS="png jpeg" picks some
# make check-fuzz    a short run of each from its seeds alone, with a fixed random seed, for CI
#
# A fuzzer is tests/fuzz/NAME.c with LLVMFuzzerTestOneInput. All link one build of the library with
# clang, libFuzzer, ASan and UBSan (Debian: clang libclang-rt-dev), which for check-fuzz is that of
# check-sanitizers. Each can have:
#
#   tests/fuzz/NAME.dict   words of its format
#   FUZZ_SEEDS_NAME        its first inputs: the project's files, or files or folders that rules make
#   FUZZ_FLAGS_NAME        more options for libFuzzer, such as -max_len=2000
#   FUZZ_RUNS_NAME         how many inputs check-fuzz tries, where FUZZ_RUNS take over two seconds
#
# Set them in tests/fuzz/NAME.mk. What `make fuzz` learns stays in $(BUILD)/fuzz/corpus, and an
# input that fails is saved in $(BUILD)/fuzz: give it to $(BUILD)/fuzz/bin/NAME to see it fail again.

FUZZERS ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 60
FUZZ_RUNS ?= 10000
FUZZ := $(BUILD)/fuzz
FUZZ_CFLAGS := $(INSTRUMENTED) -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz check-fuzz fuzzers
PEER_CHECKS += check-fuzz
fuzz: $(FUZZERS:%=fuzz-%)
check-fuzz: $(FUZZERS:%=check-fuzz-%)

fuzzers:
	$(MAKE) BUILD=$(FUZZ) CC="$(FUZZ_CC)" CFLAGS="$(FUZZ_CFLAGS)" $(FUZZERS:%=$(FUZZ)/bin/%)

$(addprefix $(BUILD)/bin/,$(FUZZERS)): $(BUILD)/bin/%: $(BUILD)/obj/tests/fuzz/%.o $(STATIC)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $^ $(LIBS) -o $@

# run_fuzzer BUILD, OPTIONS: libFuzzer takes seeds only in folders, and adds to the first that it is given.
define run_fuzzer
@rm -rf $(FUZZ)/seeds/$* && mkdir -p $(FUZZ)/seeds/$* $(FUZZ)/corpus/$*
@$(if $(FUZZ_SEEDS_$*),cp -R $(FUZZ_SEEDS_$*) $(FUZZ)/seeds/$*)
@$(1)/bin/$* -timeout=10 -artifact_prefix=$(FUZZ)/$*- \
    $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) $(FUZZ_FLAGS_$*) $(2) $(FUZZ)/seeds/$* \
    >$(FUZZ)/$*.log 2>&1 || { tail -n 80 $(FUZZ)/$*.log; exit 1; }
@echo "fuzz $*: $$(grep DONE $(FUZZ)/$*.log)"
endef

.SECONDEXPANSION:
fuzz-%: fuzzers $$(FUZZ_SEEDS_$$*)
	$(call run_fuzzer,$(FUZZ),-max_total_time=$(FUZZ_SECONDS) $(FUZZ)/corpus/$*)

check-fuzz-%: sanitized $$(FUZZ_SEEDS_$$*)
	$(call run_fuzzer,$(BUILD)/sanitized,-seed=1 -runs=$(or $(FUZZ_RUNS_$*),$(FUZZ_RUNS)))
