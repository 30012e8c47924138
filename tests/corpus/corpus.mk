CORPUS_REFERENCE := $(BUILD)/tests/corpus-reference

$(CORPUS_REFERENCE): $(call objects,tests/corpus/reference.c tests/peer/llvmpipe*.c) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $(LLVMPIPE_LIBS) $(LIBS) -o $@
