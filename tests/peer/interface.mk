# The command stands on the public interface and the system layer alone, and the library knows nothing
# of the command.
.PHONY: check-interface
PEER_CHECKS += check-interface

# Against only what the shared library exports, with a copy of the system layer of its own.
$(BUILD)/tests/public: $(call objects,$(COMMAND_SOURCES) $(SYSTEM_PATTERNS)) $(SHARED_LIB)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) -L$(BUILD) -Wl,-rpath,$(abspath $(BUILD)) -lsoftfrag $(LIBS) -o $@

check-interface: $(BUILD)/tests/public
	@! $(CC) $(LANGUAGE) -MM $(COMMAND_SOURCES) $(SYSTEM_PATTERNS) | tr ' ' '\n' | \
	    grep '\.h$$' | grep -vE '^(include|tools|lib/system)/[a-z0-9_/]*\.h' || \
	    { echo "The command and the system layer may include no private header of the library"; exit 1; }
	sh tests/cli/run.sh $< tests/cli/render.test.sh tests/cli/inputs.test.sh
	sh tests/peer/messages.sh $<
