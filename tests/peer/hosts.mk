# The library in a hostile host: one whose allocations and writes fail, and one whose locale has a
# decimal comma and a dotless i. Debian: locales ffmpeg.
.PHONY: check-faults check-locale
# First, as it is the longest check that runs on one core.
PEER_CHECKS := check-faults $(PEER_CHECKS) check-locale

WRAPPED := malloc calloc realloc aligned_alloc strdup strndup write writev rename pthread_create

# An instrumented GLSL arena allocates each object by itself, which would be thousands of faults that
# no user's build can meet.
$(BUILD)/obj/blocked-arena.o: lib/glsl/context.c $(BUILD)/obj/lib/glsl/context.o
	$(COMPILE) -UFRAG_INSTRUMENTED -c $< -o $@

$(BUILD)/tests/faulty: $(call objects,$(COMMAND_SOURCES) tests/peer/faulty.c) $(BUILD)/obj/blocked-arena.o $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $(WRAPPED:%=-Wl,--wrap=%) $(LIBS) -o $@

check-faults: sanitized
	sh tests/cli/run.sh $(BUILD)/sanitized/tests/faulty tests/peer/faults.test.sh

$(BUILD)/tests/turkish: $(call objects,$(COMMAND_SOURCES) tests/peer/locale.c) $(STATIC)
	@mkdir -p $(@D) $(BUILD)/locales
	localedef -i tr_TR -f UTF-8 $(BUILD)/locales/tr_TR.UTF-8
	$(LINK) $^ $(LIBS) -o $@

check-locale: $(BUILD)/tests/turkish
	LOCPATH=$(abspath $(BUILD)/locales) sh tests/cli/run.sh $< tests/cli/goldens.test.sh
