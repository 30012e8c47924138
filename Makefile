# make           the library, static and shared, and build/softfrag
# make demo      renders every effect into out/
# make test      the tests that need only a compiler and make
# make check     the checks against peers; SHARED names the folder of outside images, and NEWEST
#                the one whose bin/ has the newest gcc and clang
# make lint      clang-format, clang-tidy and a search for stray builtins and systems, on all
#                code or on FILES="..."
# make install   also uninstall and dist; see tools/install/install.mk
# make bench     see tools/bench/bench.mk
#
# CC, CFLAGS, CPPFLAGS and LDFLAGS are honoured. WERROR=1 makes warnings errors, V=1 prints each
# command, and BUILD names another folder to build in.

BUILD ?= build
CFLAGS ?= -O2
VERSION := $(shell sed -n 's/.*define FRAG_VERSION "\(.*\)"/\1/p' include/softfrag/base.h)
# Until 1.0 each minor version has an interface of its own.
SERIES := $(basename $(VERSION))

# The compiler says which system it builds for. Any other POSIX system is built as Linux is.
MACROS := $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -dM -E -x c - </dev/null | cut -d ' ' -f 2)
PLATFORM := $(if $(filter _WIN32,$(MACROS)),windows,$(if $(filter __APPLE__,$(MACROS)),macos,linux))
SYSTEM := $(if $(filter windows,$(PLATFORM)),windows,posix)
include lib/build.mk

# Enums name our integer constants, so arithmetic on them with floats is meant.
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wundef -Wvla -Wformat=2 -Wwrite-strings \
    -Wstrict-prototypes -Wmissing-prototypes -Wdouble-promotion -Wno-enum-float-conversion \
    $(if $(WERROR),-Werror)
LANGUAGE := $(DIALECT) $(INCLUDE_FOLDERS:%=-I%) -iquote .

# A command that starts with $(call announce,VERB) prints one short line in place of itself.
ifeq ($(filter 1,$(V))$(findstring s,$(firstword -$(MAKEFLAGS))),)
announce = @printf '  %-5s %s\n' $(1) $@;
endif
COMPILE = $(call announce,CC) $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) \
    $(STRICT_FLOATS) $(OBJECT_FLAGS) $(EXTRA_CFLAGS)
LINK = $(call announce,LINK) $(CC) $(filter-out -Ofast -ffast-math,$(CFLAGS)) $(LDFLAGS)
ARCHIVE = $(call announce,AR) rm -f $@ && $(AR) qcs $@
# For sanitizers and fuzzers. With inlining forced, one file of samplers takes a minute to build.
INSTRUMENTED := -O1 -g1 -Dalways_inline=unused -DFRAG_INSTRUMENTED
LIBS := $(LIBS_$(PLATFORM))

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))
LIB_SOURCES := $(filter-out lib/system/%,$(wildcard $(LIB_PATTERNS))) $(wildcard $(SYSTEM_PATTERNS))
COMMAND_SOURCES := $(wildcard $(COMMAND_PATTERNS))

# A source that includes a header named *lanes.h is compiled once for each instruction set, to
# NAME.avx2.o and so on. targets.h says which sets the compiler's architecture has, and their options.
LANE_SOURCES := $(shell grep -l '$(LANE_LINE)' $(LIB_SOURCES))
TARGETS_H := include/softfrag/lanes/targets.h
TARGETS := $(shell echo 'FRAG_TARGETS(NAME,)' | \
    $(CC) $(CPPFLAGS) $(CFLAGS) '-DNAME(number,name,x)=name' -imacros $(TARGETS_H) -E -P -x c -)
# lane_flags TARGET, SOURCE without its .c
lane_flags = $(FLAGS_$(1)) -DFRAG_UNIT=frag_$(subst /,_,$(2:lib/%=%))_
$(foreach target,$(TARGETS),$(eval FLAGS_$(target) := \
    -DFRAG_ONLY_TARGET=FRAG_$(shell echo $(target) | tr a-z A-Z) \
    $(addprefix -m,$(shell sed -n 's/.*FEATURES_$(target) "\(.*\)"/\1/p' $(TARGETS_H) | tr , ' '))))
# zig turns 512-bit vectors off by a feature of their own, in the versions of LLVM that have it.
ifneq ($(findstring zig,$(CC)),)
FLAGS_avx512 += $(shell $(CC) -Werror -mevex512 -E -x c - </dev/null >/dev/null 2>&1 && echo -mevex512)
endif

LIB_OBJECTS := $(call objects,$(filter-out $(LANE_SOURCES),$(LIB_SOURCES))) \
    $(foreach target,$(TARGETS),$(LANE_SOURCES:%.c=$(BUILD)/obj/%.$(target).o))
STATIC := $(BUILD)/libsoftfrag.a
PROGRAM = $(BUILD)/softfrag$(EXE)
UNIT = $(BUILD)/tests/unit$(EXE)
CHILD = $(BUILD)/tests/child$(EXE)
UNIT_PATTERNS := $(sort $(patsubst %,tests/unit/%/*.c,$(SYSTEM) $(PLATFORM))) tests/unit/*.c

# SHARED_LIB, and how it is linked and installed.
include lib/system/$(PLATFORM).mk

.DEFAULT_GOAL := all
.PHONY: all demo test check lint lint-builtins lint-systems format clean always
.DELETE_ON_ERROR:
.SECONDARY:
all: $(STATIC) $(SHARED_LIB) $(PROGRAM)

# Changes only when the options do, and then everything is built again.
OPTIONS := $(subst ','\'',$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS))
$(BUILD)/options: always
	@mkdir -p $(@D)
	@echo '$(OPTIONS)' | cmp -s - $@ || echo '$(OPTIONS)' >$@

$(BUILD)/obj/%.o: %.c $(BUILD)/options
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

define lane_rule
$(BUILD)/obj/%.$(1).o: %.c $(BUILD)/options
	@mkdir -p $$(@D)
	$$(COMPILE) $$(call lane_flags,$(1),$$*) -MMD -MP -c $$< -o $$@
endef
$(foreach target,$(TARGETS),$(eval $(call lane_rule,$(target))))

$(STATIC): $(LIB_OBJECTS)
	$(ARCHIVE) $^
	$(finish_static)

$(SHARED_LIB): $(LIB_OBJECTS)
	$(LINK) $(SHARED_FLAGS) $^ $(LIBS) -o $@
	@$(call link_names,$(BUILD))

$(PROGRAM): $(call objects,$(COMMAND_SOURCES)) $(STATIC)
	$(LINK) $(PROGRAM_FLAGS) $^ $(LIBS) -o $@

$(UNIT): $(call objects,$(UNIT_PATTERNS)) $(STATIC) | $(CHILD)
	@mkdir -p $(@D)
	$(LINK) $(PROGRAM_FLAGS) $^ $(LIBS) -o $@

$(CHILD): $(call objects,tests/unit/child/*.c lib/system/command/$(SYSTEM)/*.c) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $(PROGRAM_FLAGS) $^ $(LIBS) -o $@

demo: all
	@mkdir -p out
	@for effect in $$($(PROGRAM) list | cut -d ' ' -f 1); do \
	    $(PROGRAM) render $$effect -o out/$$effect.png && echo out/$$effect.png || exit; done

test: $(UNIT) $(PROGRAM)
	$(UNIT)
	sh tests/cli/run.sh $(PROGRAM)

FILES = $(shell find $(wildcard include lib effects tools tests docs) -name '*.[ch]')
format:
	clang-format -i $(FILES)

# A target for each file, so that -j shares them out and a second run checks only what changed.
lint: lint-builtins lint-systems $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(FILES)))
	clang-format --dry-run -Werror $(FILES)

# Compilers change their builtins and their rules for operands, so only these headers may use them.
# An empty asm statement names no instruction, and may stand anywhere.
PLATFORM_H := include/softfrag/platform.h
ISA_HEADERS := $(patsubst %,include/softfrag/lanes/%.h,avx2 avx512 neon sse2)
lint-builtins:
	@! grep -HnE '__builtin_(ia32|aarch64|neon)_|\<(__)?asm(__)?\>[a-z_ ]*\(($$|[^"]|"[^"])' \
	    $(filter-out $(ISA_HEADERS) $(PLATFORM_H),$(FILES)) /dev/null || \
	    { echo "Move assembly and a processor's builtins into one of: $(ISA_HEADERS)"; exit 1; }

lint-systems:
	@! grep -HnE '^ *[#] *(el)?if.*(_WIN|__APPLE__|__linux|__unix|__MINGW|_MSC_VER)' \
	    $(filter-out lib/system/% $(PLATFORM_H),$(FILES)) /dev/null || \
	    { echo "Move what differs between systems into lib/system"; exit 1; }
	@! grep -HnE '^ *([A-Za-z_]+ *(!|::)=|define .*=|undefine |private |[.]ONESHELL)|[$$][(](file|let) |&[:] ' \
	    $(filter-out %.d,$(MAKEFILE_LIST)) || { echo "Apple's make 3.81 lacks this"; exit 1; }

# The analyser takes nearly all of clang-tidy's time, and most of that in the few functions that use
# up its budget of steps. Its own default is 225000. It cannot follow vectors, so it reads a lane
# source once, and only the other checks read the wider instruction sets.
ANALYZER_STEPS ?= 30000
ANALYZER := -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS)
tidy = clang-tidy --quiet $(2) $< -- $(LANGUAGE) $(ANALYZER) $(1) >$@ 2>&1 || { cat $@; exit 1; };
tidy_lanes = $(foreach target,$(TARGETS),$(call tidy,$(call lane_flags,$(target),$*), \
    $(if $(filter-out portable,$(target)),'--checks=-clang-analyzer-*')))
AS_MINGW = --target=x86_64-w64-mingw32 -idirafter $(MINGW_INCLUDE)
WIN32_CHECKS := --checks=-performance-no-int-to-ptr # handles are integers and pointers by turns
is_windows = $(findstring /windows/,$<)
$(BUILD)/tidy/%.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@$(if $(is_windows),$(WINDOWS_CC),$(CC)) $(LANGUAGE) -MM -MP -MT $@ -MF $@.d $<
	$(call announce,TIDY) $(if $(filter $<,$(LANE_SOURCES)),$(tidy_lanes), \
	    $(call tidy,$(if $(is_windows),$(AS_MINGW),),$(if $(is_windows),$(WIN32_CHECKS))))

clean:
	rm -rf $(BUILD) out

# A part that needs rules of its own keeps them beside its code.
include $(wildcard tools/*.mk tools/*/*.mk tests/*.mk tests/*/*.mk docs/*.mk)
check: $(PEER_CHECKS)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
