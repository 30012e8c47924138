# The rasteriser against llvmpipe.
.PHONY: check-triangles
PEER_CHECKS += check-triangles

$(BUILD)/tests/triangles: $(call objects,tests/peer/triangles.c tests/peer/scenes.c tests/peer/mirror*.c \
    tests/unit/check.c) $(LLVMPIPE_OBJECTS) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $(LLVMPIPE_LIBS) $(LIBS) -o $@

check-triangles: $(BUILD)/tests/triangles
	$<
