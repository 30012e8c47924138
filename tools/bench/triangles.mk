$(BUILD)/bench: $(call objects,tests/peer/scenes.c)
