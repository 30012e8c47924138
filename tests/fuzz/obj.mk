FUZZ_SEEDS_obj := docs/triangles/star.obj
