$(BUILD)/bench: $(call objects,tests/peer/scenes.c tests/peer/mirror*.c)
