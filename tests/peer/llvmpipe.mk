# What a program that drives llvmpipe links. Debian has it in libegl-dev, libopengl-dev and
# libgl-dev, and the driver in libegl-mesa0 and libgl1-mesa-dri.
LLVMPIPE_OBJECTS := $(call objects,tests/peer/llvmpipe*.c)
LLVMPIPE_LIBS := -lEGL -lOpenGL

# The built-in effects against llvmpipe.
.PHONY: check-effects
PEER_CHECKS += check-effects

$(BUILD)/tests/effects: $(call objects,tests/peer/effects.c tests/unit/check.c) \
        $(LLVMPIPE_OBJECTS) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $(LLVMPIPE_LIBS) $(LIBS) -o $@

check-effects: $(BUILD)/tests/effects
	SHARED=$(SHARED) $<
