# Debian: libspng-dev libstb-dev libpng-dev libjpeg62-turbo-dev.
BENCH_LIBS += -lspng -lstb -lpng -ljpeg
$(BUILD)/bench: $(call objects,tests/peer/decoders.c)
