/* What the POSIX files share. Each includes this first, to see what its libc has beyond POSIX. */
#ifndef FRAG_SYSTEM_POSIX_NATIVE_H
#define FRAG_SYSTEM_POSIX_NATIVE_H

#define _GNU_SOURCE
#define _DARWIN_C_SOURCE

#include "system/handle.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

frag_path_info frag_info_from_stat(const struct stat *info);

/* Takes over a descriptor, and fails for -1. */
bool frag_handle_adopt(frag_handle *handle, int descriptor);

static inline int descriptor_of(const frag_handle *handle) { return (int)handle->native; }

#endif
