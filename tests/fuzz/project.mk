FUZZ_SEEDS_project := tests/golden/projects/inputs.json docs/shaders/coral/buffer_a.glsl \
    $(BUILD)/project-seed.bin

$(BUILD)/project-seed.bin:
	@mkdir -p $(@D)
	printf 'BIN\0\2\0\0\0\3\0\0\0\1\0\0\0\2\0\0\0abcdefghijkl' >$@
