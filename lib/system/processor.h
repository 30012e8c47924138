/* What an x86 processor can do, with the system's support. */
#ifndef FRAG_SYSTEM_PROCESSOR_H
#define FRAG_SYSTEM_PROCESSOR_H

#include <stdbool.h>

/* FRAG_X86_HAS takes a feature's name in GCC, and then under hw.optional in macOS. That is where
 * Apple says to ask, as it enables AVX-512 only on first use. */
#ifdef __APPLE__
bool frag_sysctl_flag(const char *name);
#define FRAG_X86_HAS(name, apple_name) frag_sysctl_flag("hw.optional." apple_name)
#else
#define FRAG_X86_HAS(name, apple_name) __builtin_cpu_supports(name)
#endif

#endif
