# The image fuzzers start from the unit tests' random files, and also check that the portable and
# the fastest code give the same pixels. In their build the buffers for PNG's and JPEG's coded data
# hold only a few hundred bytes, so that even a small file has to refill them.
IMAGE_FUZZERS := png jpeg hdr pfm pnm tga
IMAGE_SEEDS := $(BUILD)/image-seeds
$(foreach name,$(IMAGE_FUZZERS),$(eval FUZZ_SEEDS_$(name) := $(IMAGE_SEEDS)/$(name)))

$(BUILD)/tests/image-seeds: \
    $(call objects,tests/fuzz/seeds/images.c tests/unit/specimen*.c tests/unit/check.c) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -o $@

$(IMAGE_FUZZERS:%=$(IMAGE_SEEDS)/%): $(IMAGE_SEEDS)/written ;
$(IMAGE_SEEDS)/written: $(BUILD)/tests/image-seeds
	mkdir -p $(IMAGE_FUZZERS:%=$(IMAGE_SEEDS)/%)
	SEEDS=$(IMAGE_SEEDS) $< && touch $@

FUZZ_FLAGS_writer := -max_len=400 -len_control=0
FUZZ_RUNS_writer := 200
