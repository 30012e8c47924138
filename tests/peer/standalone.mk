# GLSL with no help from its host: no process, no file, no loader and no executable memory.
# Debian: strace musl-tools binutils.
.PHONY: check-standalone
PEER_CHECKS += check-standalone

WITH_PORT_CC = PORT_CC='$(CC) -O1 -I$(CURDIR)/include'
$(BUILD)/tests/porting: $(call objects,$(COMMAND_SOURCES) tests/peer/porting.c) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ -Wl,--wrap=frag_glsl_compile,--wrap=frag_glsl_free $(LIBS) -ldl -o $@

$(BUILD)/tests/refusing: $(call objects,$(COMMAND_SOURCES) tests/peer/refusing.c) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ -Wl,--wrap=mprotect $(LIBS) -o $@

check-standalone: $(PROGRAM) $(BUILD)/tests/porting $(BUILD)/tests/refusing musl
	BUILT=$(abspath $(BUILD)) $(WITH_PORT_CC) sh tests/cli/run.sh $< tests/peer/standalone.test.sh
