# Debian: libpng-dev.
BENCH_LIBS += -lpng
