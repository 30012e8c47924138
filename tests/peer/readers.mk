# The image readers against libpng, libjpeg-turbo and stb_image.
# Debian: libpng-dev libjpeg62-turbo-dev libstb-dev.
.PHONY: check-readers
PEER_CHECKS += check-readers

$(BUILD)/tests/readers: $(call objects,tests/peer/readers*.c tests/peer/decoders.c) \
    $(call objects,tests/unit/check.c tests/unit/specimen*.c) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ -lpng -ljpeg -lstb $(LIBS) -o $@

check-readers: $(BUILD)/tests/readers
	SHARED=$(SHARED) $<
