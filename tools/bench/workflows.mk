bench: $(PROGRAM)
bench: export SOFTFRAG := $(PROGRAM)
