/* Which system the code is built for. */
#ifndef FRAG_SYSTEM_ABI_H
#define FRAG_SYSTEM_ABI_H

#if defined(_WIN32)
#define FRAG_SYSTEM_NAME "Windows"
#elif defined(__APPLE__)
#define FRAG_SYSTEM_NAME "macOS"
#elif defined(__linux__)
#define FRAG_SYSTEM_NAME "Linux"
#else
#define FRAG_SYSTEM_NAME "POSIX"
#endif

/* Whether calls on x86-64 follow Microsoft's convention, rather than System V's. */
#ifdef _WIN32
#define FRAG_WINDOWS_CALLS 1
#else
#define FRAG_WINDOWS_CALLS 0
#endif

#endif
