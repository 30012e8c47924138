# Real skies, in every layout and naming: upright, seamless and small in memory.
.PHONY: check-skies
PEER_CHECKS += check-skies

$(BUILD)/tests/skies: $(call objects,tests/peer/skies.c tests/unit/check.c) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -o $@

check-skies: $(BUILD)/tests/skies
	SHARED=$(SHARED) $<
