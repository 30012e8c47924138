# A DLL, built with MinGW-w64.
EXE := .exe
SONAME := softfrag-$(SERIES).dll
SHARED_LIB := $(BUILD)/$(SONAME)
SHARED_DIR = $(BINDIR)

# The import library, which MinGW's linker takes before libsoftfrag.a, and the same under MSVC's name.
LINK_NAME := libsoftfrag.dll.a
OTHER_NAMES := softfrag.lib
link_names = cp $(BUILD)/obj/imports.a "$(1)/$(LINK_NAME)" && cp $(BUILD)/obj/imports.a "$(1)/softfrag.lib"

# With -static, nothing needs a DLL of the compiler's.
SHARED_FLAGS := -shared -static -Wl,--out-implib,$(BUILD)/obj/imports.a
PROGRAM_FLAGS := -static $(PROGRAM_FLAGS_windows)

# MinGW's isfinite and isnan convert every argument to float, in a branch that is not taken.
WARNINGS += -Wno-float-conversion

# Both libraries come from the same objects. The static one loses their lists of exports, which would
# pass to whatever links it.
OBJECT_FLAGS = $(if $(filter $@,$(LIB_OBJECTS)),-DFRAG_EXPORTING)
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
finish_static = @"$(OBJCOPY)" --remove-section .drectve $@
ifeq ($(origin AR),default)
AR := "$(shell $(CC) -print-prog-name=ar)"
endif
