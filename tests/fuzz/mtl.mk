FUZZ_SEEDS_mtl := docs/triangles/lantern.mtl
