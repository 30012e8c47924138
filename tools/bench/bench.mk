# make bench   times softfrag beside its peers, and prints Markdown tables
#
# SUITES="effects png" picks suites, and ONLY=text the rows whose title or name has that text.
# SIZE=WxH replaces 1920x1080 in the suites that compare frames.
# MESA is the prefix of a Mesa to use in place of the system's. A suite that needs a library adds
# it to BENCH_LIBS in a makefile of its own.

BENCH := $(BUILD)/bench

# An archive, so that the benchmark links only the parts of the command that it calls.
$(BUILD)/tools.a: $(call objects,$(COMMAND_SOURCES))
	$(ARCHIVE) $^

$(BENCH): $(call objects,tools/bench/*.c tests/peer/llvmpipe*.c) $(BUILD)/tools.a $(STATIC)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(BENCH_LIBS) $(LLVMPIPE_LIBS) $(LIBS) -o $@

.PHONY: bench
bench: $(BENCH) $(PROGRAM)
	@SOFTFRAG=$(PROGRAM) $(BENCH_ENVIRONMENT) $(BENCH) $(SUITES)
