# ELF shared libraries.
OBJECT_FLAGS := -fPIC -fvisibility=hidden
SHARED_LIB := $(BUILD)/libsoftfrag.so.$(VERSION)
SONAME := libsoftfrag.so.$(SERIES)
LINK_NAME := libsoftfrag.so
SHARED_FLAGS := -shared -Wl,-soname,$(SONAME)

# link_names FOLDER
link_names = ln -sf $(notdir $(SHARED_LIB)) "$(1)/$(SONAME)" && ln -sf $(SONAME) "$(1)/$(LINK_NAME)"

# Without this, a program linked against /usr/local/lib does not start.
refresh_loader = [ -n "$(DESTDIR)" ] || [ "$$(id -u)" != 0 ] || ldconfig 2>/dev/null || true
