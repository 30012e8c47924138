# What the library is made of, and the options that it needs. tools/cmake/CMakeLists.txt reads this
# file too, and understands only NAME := words, with $(SYSTEM) for posix or windows.

# Where the .c files are. LIB_PATTERNS leaves out whatever it finds under lib/system.
LIB_PATTERNS := lib/*/*.c lib/*/*/*.c effects/*.c effects/*/*.c
SYSTEM_PATTERNS := lib/system/$(SYSTEM)/*.c
COMMAND_PATTERNS := tools/*.c lib/system/command/$(SYSTEM)/*.c

# A source with such a line is compiled once for each instruction set.
LANE_LINE := ^.include.*[^a-z]lanes[.]h

INCLUDE_FOLDERS := include lib
DIALECT := -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64

# Identical pixels depend on these, so they come after the user's flags. Clang's -fno-fast-math
# resets contraction, and warns unless it was off.
STRICT_FLOATS := -ffp-contract=off -fno-fast-math -ffp-contract=off -fno-math-errno \
    -fno-tree-vectorize -fno-tree-slp-vectorize

LIBS_linux := -lm -pthread
LIBS_macos := -liconv
LIBS_windows := -ladvapi32

# As much stack as the main thread has elsewhere.
PROGRAM_FLAGS_windows := -Wl,--stack,8388608
