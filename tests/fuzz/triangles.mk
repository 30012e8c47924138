FUZZ_FLAGS_triangles := -max_len=772 -len_control=0
FUZZ_RUNS_triangles := 1000
