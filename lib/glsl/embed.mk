# The library carries the shader headers, so that it can compile GLSL wherever it is moved to, and a
# checksum of all that decides a compiled shader, so that a cache never outlives the code.
SHADER_HEADERS := $(sort $(wildcard include/softfrag/*.h include/softfrag/*/*.h))
PORTER_SOURCES := $(sort $(wildcard lib/glsl/*.[ch] lib/glsl/*/*.[ch]))

$(BUILD)/generated/shader_headers.inc: $(SHADER_HEADERS) $(PORTER_SOURCES) lib/glsl/embed.sh
	@mkdir -p $(@D)
	@sh lib/glsl/embed.sh "$$(cat $^ | cksum)" $(SHADER_HEADERS) >$@

$(BUILD)/obj/lib/glsl/runtime/headers.o $(BUILD)/tidy/lib/glsl/runtime/headers.ok: \
    $(BUILD)/generated/shader_headers.inc
