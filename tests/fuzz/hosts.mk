FUZZ_SEEDS_hosts := $(wildcard tests/fuzz/hosts/*)
FUZZ_FLAGS_hosts := -max_len=1200
FUZZ_RUNS_hosts := 1500
