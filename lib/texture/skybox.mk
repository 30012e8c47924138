# The skybox keeps its parts in a folder of its own.
$(STATIC) $(SHARED_LIB): $(call objects,effects/skybox/*.c)
