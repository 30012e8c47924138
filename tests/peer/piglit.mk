# GLSL against the tests in Debian's piglit package. PIGLIT_RUNS=all runs every one that applies.
.PHONY: check-piglit
PEER_CHECKS += check-piglit
PIGLIT ?= $(firstword $(wildcard /usr/lib/*/piglit /usr/lib/piglit) /usr/lib/piglit)
PIGLIT_RUNS ?= 60

check-piglit: $(PROGRAM)
	python3 tests/peer/piglit.py $(PROGRAM) $(PIGLIT) $(PIGLIT_RUNS)
	python3 tests/peer/piglit_desktop.py $(PROGRAM) $(PIGLIT) $(PIGLIT_RUNS)
