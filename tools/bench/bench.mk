# make bench   times softfrag beside its peers, and prints Markdown tables
#
# SUITES="effects png" picks suites, and ONLY=text the rows whose title or name has that text.
# MESA is the prefix of a Mesa to use in place of the system's. A suite that needs a library adds
# it to BENCH_LIBS in a makefile of its own.

BENCH := $(BUILD)/bench

$(BENCH): $(call objects,tools/bench/*.c tests/peer/llvmpipe*.c) $(STATIC)
	$(LINK) $(filter %.o,$^) $(STATIC) $(BENCH_LIBS) $(LLVMPIPE_LIBS) $(LIBS) -o $@

.PHONY: bench
bench: $(BENCH)
	@$(BENCH_ENVIRONMENT) $(BENCH) $(SUITES)
