# Windows, built with MinGW-w64 and run under wine, and macOS, which is only built.
# Debian: gcc-mingw-w64-x86-64-win32 wine wine64 wine64-preloader clang lld llvm tmux. From conda-forge: zig.

SYSTEM_CHECKS := $(addprefix check-,windows msvc macos-aarch64 macos-x86_64)
.PHONY: $(SYSTEM_CHECKS) check-macos windows
PEER_CHECKS += $(SYSTEM_CHECKS)

WINDOWS := $(abspath $(BUILD))/windows
WINDOWS_CC ?= x86_64-w64-mingw32-gcc
WITH_WINE := WINEPREFIX=$(WINDOWS)/wine sh tests/peer/wine.sh

# The command-line tests are shell scripts, and some lean on what Windows lacks: signals, limits,
# named pipes, links, device files, scripts as programs, names with * or ", and command lines of
# over 32 kB. In their place comes windows.test.sh.
POSIX_ONLY := kill |ulimit|umask|mkfifo|ln -s|/dev/std|/proc/|(fake|mock)_ff|bin/ffmpeg|env -i|TMPDIR
POSIX_ONLY := $(POSIX_ONLY)|names_and_comments|a_key_for_every_frame

windows:
	$(MAKE) BUILD=$(BUILD)/windows CC="$(WINDOWS_CC)" CFLAGS=-O2 all $(BUILD)/windows/tests/unit.exe
	printf '#!/bin/sh\nexec %s "$$0.exe" "$$@"\n' "$$(command -v wine)" >$(WINDOWS)/softfrag
	chmod +x $(WINDOWS)/softfrag

# Clang in MSVC's mode stands in for MSVC. With no Windows SDK the program has no C library, so it
# starts at main, and takes errno.h and the like from MinGW.
MINGW_INCLUDE ?= /usr/x86_64-w64-mingw32/include
AS_MSVC := clang --target=x86_64-pc-windows-msvc -ffreestanding -Iinclude -idirafter $(MINGW_INCLUDE) \
    -Wall -Wextra -Wpedantic -Wgnu -Werror
MSVC_HEADERS := softfrag.h $(filter-out %/lanes.h %/shader.h, \
    $(patsubst include/%,%,$(wildcard include/softfrag/*.h include/softfrag/effects/*.h)))

check-msvc:
	for header in $(MSVC_HEADERS); do for language in 'c -std=c11' 'c++ -std=c++14'; do \
	    printf "#include <$$header>\nextern int used;\n" | $(AS_MSVC) -fsyntax-only -x $$language - || exit; done; done
	@! printf '#include <%s>\n' $(MSVC_HEADERS) | $(AS_MSVC) -E -x c - | \
	    awk '/^# [0-9]/ { ours = $$3 ~ /^"include/ } ours' | grep -E '__attribute__|__builtin|typeof' || \
	    { echo "MSVC has no GNU extensions; see softfrag/platform.h"; exit 1; }

check-windows: $(PROGRAM) windows
	$(AS_MSVC) -O1 -mno-stack-arg-probe -nostdlib -fuse-ld=lld -Wl,-entry:main,-subsystem:console \
	    tests/peer/consumer/consumer.c $(WINDOWS)/softfrag.lib -o $(WINDOWS)/msvc.exe
	$(WITH_WINE) sh -ec ' \
	    wine $(WINDOWS)/tests/unit.exe; \
	    LEAVE_OUT="$(POSIX_ONLY)" sh tests/cli/run.sh $(WINDOWS)/softfrag; \
	    WINDOWS_CC="$(WINDOWS_CC)" REFERENCE=$(abspath $(PROGRAM)) \
	        sh tests/cli/run.sh $(WINDOWS)/softfrag tests/peer/windows.test.sh; \
	    $(IDENTICAL) "'"$(ISAS)"'" $(WINDOWS)/softfrag'

# zig has no stub for the system's libiconv, so macos/ has one. Nothing is optimised, as nothing runs.
ZIG ?= zig
check-macos: check-macos-aarch64 check-macos-x86_64
check-macos-aarch64 check-macos-x86_64: check-macos-%:
	$(MAKE) BUILD=$(BUILD)/macos-$* CC="$(ZIG) cc -target $*-macos" AR="$(ZIG) ar" \
	    CFLAGS="-O0 -g0 -fno-sanitize=undefined" LDFLAGS=-Ltests/peer/macos \
	    all $(if $(filter aarch64,$*),$(BUILD)/macos-$*/tests/unit)
	sh tests/peer/macos/inspect.sh $(BUILD)/macos-$* $(SERIES)
