# Random well-typed GLSL against an interpreter, on every instruction set. PROGRAMS says how many.
.PHONY: check-programs
PEER_CHECKS += check-programs
PROGRAMS ?= 6

check-programs: $(PROGRAM)
	python3 tests/peer/programs.py $(PROGRAM) $(PROGRAMS)
