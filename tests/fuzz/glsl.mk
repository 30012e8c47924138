FUZZ_SEEDS_glsl := $(wildcard tests/fuzz/glsl/*.glsl)
FUZZ_FLAGS_glsl := -max_len=2000
FUZZ_RUNS_glsl := 3000
