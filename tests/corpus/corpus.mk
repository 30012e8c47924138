# make corpus CORPUS=folder   compares softfrag with llvmpipe on a sample of Shadertoy's JSON files
# make corpus-hosts RUN="check HOST folder"   does so on the files of another host
# make corpus-pairs RUN="folder"   does so on pairs of desktop or Vulkan shaders
# make corpus-inspect CORPUS=folder RUN="colors shaders"   checks inspect and profile
#
# RUN is the command and options for corpus.py, hosts.py, pairs.py or inspection.py.
# docs/conformance.md has the details.

PYTHON ?= python3
CORPUS_WORK ?= $(BUILD)/corpus
RUN ?= check shaders
CORPUS_REFERENCE := $(BUILD)/tests/corpus-reference
CORPUS_TOOL = $(PYTHON) -B tests/corpus/corpus.py --corpus $(CORPUS) --build $(BUILD) \
    --work $(CORPUS_WORK)
HOSTS_TOOL = $(PYTHON) -B tests/corpus/hosts.py --build $(BUILD) --work $(CORPUS_WORK)

$(CORPUS_REFERENCE): $(call objects,tests/corpus/reference.c tests/peer/llvmpipe*.c) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $(LLVMPIPE_LIBS) $(LIBS) -o $@

.PHONY: corpus corpus-hosts corpus-pairs corpus-inspect
corpus: $(PROGRAM) $(CORPUS_REFERENCE)
	$(if $(CORPUS),,$(error set CORPUS to a folder of Shadertoy's JSON files))
	@$(CORPUS_TOOL) $(RUN)

corpus-hosts: $(PROGRAM) $(CORPUS_REFERENCE)
	@$(HOSTS_TOOL) $(RUN)

corpus-pairs: $(PROGRAM)
	@$(PYTHON) -B tests/corpus/pairs.py --program $(PROGRAM) --work $(CORPUS_WORK) $(RUN)

corpus-inspect: $(PROGRAM)
	@$(PYTHON) -B tests/corpus/inspection.py --corpus $(CORPUS) --build $(BUILD) \
	    --work $(CORPUS_WORK) $(RUN)

# With CORPUS, the benchmark also times a sample of each kind.
ifdef CORPUS
BENCH_SHADERS ?= --first 1000 --count 30
BENCH_PROJECTS ?= --first 500 --count 10
bench: $(CORPUS_REFERENCE)
BENCH_ENVIRONMENT += CORPUS_SHADERS="$$($(CORPUS_TOOL) list shaders $(BENCH_SHADERS))" \
    CORPUS_PROJECTS="$$($(CORPUS_TOOL) list projects $(BENCH_PROJECTS))"
endif

# With ISF and TRANSITIONS, which name folders of those files, it times a sample of them too.
BENCH_HOSTS ?= --count 40
ifdef ISF
BENCH_ENVIRONMENT += \
    CORPUS_FILTERS="$$($(HOSTS_TOOL) list isf $(ISF) --having '"inputImage"' --vary $(BENCH_HOSTS))"
endif
ifdef TRANSITIONS
BENCH_ENVIRONMENT += \
    CORPUS_TRANSITIONS="$$($(HOSTS_TOOL) list transitions $(TRANSITIONS) $(BENCH_HOSTS))"
endif
