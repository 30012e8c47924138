# Every form of every instruction that the three encoders write, against a disassembler.
# Debian: binutils-x86-64-linux-gnu binutils-aarch64-linux-gnu.
.PHONY: check-encodings
PEER_CHECKS += check-encodings

$(BUILD)/tests/encode: $(call objects,tests/peer/encodings/encode.c) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -o $@

check-encodings: $(BUILD)/tests/encode
	python3 -B tests/peer/encodings/check.py $<
