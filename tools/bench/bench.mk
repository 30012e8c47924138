# make bench   times softfrag beside its peers, and prints Markdown tables
#
# SUITES="effects png" picks suites, and ONLY=text the rows whose title or name has that text.
# SIZE=WxH replaces 1920x1080 in the suites that compare frames.
# ISPC is the compiler for the suite of that name, and PYTHON needs NumPy for that of sizes.
# MESA is the prefix of a Mesa to use in place of the system's. A suite that needs a library adds
# it to BENCH_LIBS in a makefile of its own.

BENCH := $(BUILD)/bench

$(BENCH): $(call objects,tools/bench/*.c tests/peer/llvmpipe*.c) $(STATIC)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(BENCH_LIBS) $(LLVMPIPE_LIBS) $(LIBS) -o $@

.PHONY: bench
bench: $(BENCH) $(PROGRAM) $(SHARED_LIB)
	@SOFTFRAG=$(PROGRAM) PYTHON=$(PYTHON) PYTHONPATH=tools/python SOFTFRAG_LIBRARY=$(SHARED_LIB) \
	    $(BENCH_ENVIRONMENT) $(BENCH) $(SUITES)
