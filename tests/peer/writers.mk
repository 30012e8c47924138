# What we write, as libpng, pngcheck and ffmpeg read it. Debian: libpng-dev pngcheck ffmpeg.
.PHONY: check-writers
PEER_CHECKS += check-writers

# The PNG unit tests again, with libpng in place of our own reader.
$(BUILD)/tests/writers: $(call objects,tests/peer/writers.c tests/peer/decoders.c \
    tests/unit/write_png.c tests/unit/check.c) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ -Wl,--wrap=frag_image_decode -lpng -ljpeg -lz $(LIBS) -o $@

check-writers: $(BUILD)/tests/writers $(PROGRAM)
	$<
	sh tests/cli/run.sh $(PROGRAM) tests/peer/writers.test.sh

# The command's tests again, with the ffmpeg and ffprobe in FFMPEG_PREFIX/bin. Distributions lag by
# years, so use it for the newest: micromamba create -p PREFIX -c conda-forge ffmpeg.
.PHONY: check-ffmpeg
check-ffmpeg: $(PROGRAM)
	@test -x '$(FFMPEG_PREFIX)/bin/ffmpeg' -a -n '$(FFMPEG_PREFIX)' || \
	    { echo 'Set FFMPEG_PREFIX to a folder that has bin/ffmpeg.' >&2; exit 2; }
	PATH='$(abspath $(FFMPEG_PREFIX))/bin':"$$PATH" sh tests/cli/run.sh $< tests/peer/writers.test.sh \
	    tests/peer/video.test.sh
