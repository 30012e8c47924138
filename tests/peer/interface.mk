# The command stands on the public interface alone, and the library knows nothing of the command.
.PHONY: check-interface
PEER_CHECKS += check-interface

# With no path to lib/, and against only what the shared library exports.
$(BUILD)/tests/public: $(wildcard tools/*.[ch] include/*.h include/*/*.h) $(SHARED_LIB)
	@mkdir -p $(@D)
	$(LINK) -std=c11 -D_XOPEN_SOURCE=700 -Iinclude -Werror=implicit-function-declaration \
	    $(wildcard tools/*.c) -L$(BUILD) -Wl,-rpath,$(abspath $(BUILD)) -lsoftfrag $(LIBS) -o $@

check-interface: $(BUILD)/tests/public
	@! grep -nE '#include ["<](\.\.|lib/|effects/)' tools/*.[ch] || \
	    { echo "The command may include only public headers"; exit 1; }
	sh tests/cli/run.sh $< tests/cli/render.test.sh tests/cli/inputs.test.sh
	sh tests/peer/messages.sh $<
