# What a program that drives llvmpipe links. Debian has it in libegl-dev, libopengl-dev and
# libgl-dev, and the driver in libegl-mesa0 and libgl1-mesa-dri.
LLVMPIPE_OBJECTS := $(call objects,tests/peer/llvmpipe*.c)
LLVMPIPE_LIBS := -lEGL -lOpenGL
