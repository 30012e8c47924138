# The image readers against libpng and libjpeg-turbo. Debian: libpng-dev libjpeg62-turbo-dev.
.PHONY: check-readers
PEER_CHECKS += check-readers

$(BUILD)/tests/readers: $(call objects,tests/peer/readers*.c tests/peer/decoders.c tests/unit/check.c) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ -lpng -ljpeg -lz $(LIBS) -o $@

check-readers: $(BUILD)/tests/readers
	SHARED=$(SHARED) $<
