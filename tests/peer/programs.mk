# Random well-typed GLSL as machine code and interpreted, on every instruction set here and on Arm,
# and some of it through `port`. PROGRAMS says how many, and FIRST_PROGRAM is the first one's seed.
.PHONY: check-programs
PEER_CHECKS += check-programs
PROGRAMS ?= 120
FIRST_PROGRAM ?= 0

check-programs: $(PROGRAM) $(BUILD)/tests/porting arm
	$(WITH_PORT_CC) python3 -B tests/peer/programs.py $(BUILD)/programs \
	    $(PROGRAM) "$(ARM) $(BUILD)/arm/softfrag" --porting $(BUILD)/tests/porting \
	    --count $(PROGRAMS) --first $(FIRST_PROGRAM)
