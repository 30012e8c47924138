# Mach-O shared libraries.
OBJECT_FLAGS := -fPIC -fvisibility=hidden
SHARED_LIB := $(BUILD)/libsoftfrag.$(VERSION).dylib
SONAME := libsoftfrag.$(SERIES).dylib
LINK_NAME := libsoftfrag.dylib

# A program finds the library through its own run path, so an installation can be moved.
SHARED_FLAGS := -dynamiclib -Wl,-install_name,@rpath/$(SONAME) \
    -Wl,-compatibility_version,$(SERIES).0 -Wl,-current_version,$(VERSION)
RUN_PATH := -Wl,-rpath,$${libdir}

# link_names FOLDER
link_names = ln -sf $(notdir $(SHARED_LIB)) "$(1)/$(SONAME)" && ln -sf $(SONAME) "$(1)/$(LINK_NAME)"
