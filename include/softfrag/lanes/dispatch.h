/* Picks the instruction set for this reading of a lane file, and names the file's copies.
 *
 * A file is compiled in one of three ways:
 *   - By default it includes itself through FRAG_NEXT_TARGET, from the widest set to the portable.
 *   - With FRAG_ONLY_TARGET defined as a number from targets.h, it is built for that set alone.
 *   - With FRAG_UNIT defined too, it is one of several objects, one for each set, as in softfrag's
 *     own build. FRAG_UNIT is a prefix for the file's entry points, and the build passes the set's
 *     -m options. Such a file needs no renames and no FRAG_NEXT_TARGET. */
#ifndef FRAG_TARGET
#include <softfrag/lanes/targets.h>

#ifdef FRAG_ONLY_TARGET
#define FRAG_TARGET FRAG_ONLY_TARGET
#else
#define FRAG_TARGET FRAG_WIDEST_TARGET
#endif

/* LANES(name) is this instruction set's copy of a name. */
#define LANES(name) FRAG_COPY(name##_, FRAG_TARGET_NAME)

/* LANE_ENTRY(type, name, parameters...) begins a function that is chosen at run time. */
#ifdef FRAG_UNIT
#define FRAG_COPY(stem, target) FRAG_JOIN(FRAG_UNIT, FRAG_JOIN(stem, target))
#define FRAG_DECLARE_COPY(number, target, stem) \
    extern FRAG_COPY(stem, type) FRAG_COPY(stem, target);
#define LANE_ENTRY(result, name, ...)                     \
    typedef result FRAG_COPY(name##_, type)(__VA_ARGS__); \
    FRAG_TARGETS(FRAG_DECLARE_COPY, name##_)              \
    result LANES(name)(__VA_ARGS__)
#undef FRAG_TARGET_PUSH
#define FRAG_TARGET_PUSH(features)
#undef FRAG_TARGET_POP
#define FRAG_TARGET_POP
#else
#define FRAG_COPY(stem, target) FRAG_JOIN(stem, target)
#define LANE_ENTRY(result, name, ...) \
    static result FRAG_COPY(name##_, FRAG_TARGET_NAME)(__VA_ARGS__)
#endif

/* Where FRAG_LAST_TARGET is true, FRAG_EACH_TARGET(name) initialises a table of an entry point's
 * copies, indexed by frag_isa, and frag_dispatch(isa, name) is one of them. */
#define FRAG_TABLE_ROW(number, target, stem) [number] = FRAG_COPY(stem, target),
/* clang-format off */
#if defined(FRAG_ONLY_TARGET) && !defined(FRAG_UNIT)
#define FRAG_TABLE(stem) {FRAG_TABLE_ROW(FRAG_TARGET, FRAG_TARGET_NAME, stem)}
#else
#define FRAG_TABLE(stem) {FRAG_TARGETS(FRAG_TABLE_ROW, stem)}
#endif
/* clang-format on */
#define FRAG_EACH_TARGET(name) FRAG_TABLE(name##_)
#define frag_dispatch(isa, name)                                                      \
    __extension__({                                                                   \
        static __typeof__(LANES(name)) *const frag_copies[] = FRAG_EACH_TARGET(name); \
        frag_copies[isa];                                                             \
    })

#else /* the file has included itself */
#include <softfrag/lanes/end.h>
#if FRAG_TARGET == FRAG_AVX512
#undef FRAG_TARGET
#define FRAG_TARGET FRAG_AVX2
#else
#undef FRAG_TARGET
#define FRAG_TARGET FRAG_PORTABLE
#endif
#endif

/* FRAG_LAST_TARGET is true in exactly one reading, and FRAG_ONCE(...) is its text only there. */
#undef FRAG_LAST_TARGET
#undef FRAG_ONCE
#if FRAG_TARGET == FRAG_PORTABLE || (defined(FRAG_ONLY_TARGET) && !defined(FRAG_UNIT))
#define FRAG_LAST_TARGET 1
#define FRAG_ONCE(...) __VA_ARGS__
#else
#define FRAG_LAST_TARGET 0
#define FRAG_ONCE(...)
#endif

#undef FRAG_NEXT_TARGET
#if FRAG_TARGET == FRAG_PORTABLE || defined(FRAG_ONLY_TARGET)
#define FRAG_NEXT_TARGET "softfrag/lanes/end.h"
#elif defined(__FILE_NAME__)
#define FRAG_NEXT_TARGET __FILE_NAME__
#else
#define FRAG_NEXT_TARGET __FILE__ /* GCC before 12: a source in another folder needs -I. */
#endif
