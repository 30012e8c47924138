/* C's operators by name, for the library's own use. The GLSL compiler reads common.h, math.h,
 * derivatives.h and composites.h with its nodes in place of numbers, and C cannot overload an
 * operator, so those files use these. */
#define FRAG_ADD(a, b) ((a) + (b))
#define FRAG_SUB(a, b) ((a) - (b))
#define FRAG_MUL(a, b) ((a) * (b))
#define FRAG_DIV(a, b) ((a) / (b))
#define FRAG_NEG(a) (-(a))
#define FRAG_AND(a, b) ((a) & (b))
#define FRAG_OR(a, b) ((a) | (b))
#define FRAG_XOR(a, b) ((a) ^ (b))
#define FRAG_SHL(a, b) ((a) << (b))
#define FRAG_SHR(a, b) ((a) >> (b))
#define FRAG_SAR(a, b) ((vint)(a) >> (b))
#define FRAG_UNEQUAL(a, b) ((a) != (b))

/* A named comparison gives a vbool: the mask as the processor's own comparison leaves it. That is a
 * vmask, except on AVX-512, where it has one bit for each lane. select, any, all and none take
 * either form. `either` is the instruction that selects by a vbool. */
#define vbool FRAG_(vbool)
#define is_less(a, b) FRAG_(is_less)(lanes(a), lanes(b))
#define is_at_most(a, b) FRAG_(is_at_most)(lanes(a), lanes(b))
#define is_equal(a, b) FRAG_(is_equal)(lanes(a), lanes(b))
#define is_less_int(a, b) FRAG_(is_less_int)((vint)(a), (vint)(b))
#define is_equal_word(a, b) FRAG_(is_equal_word)(a, b)
#define either(test, yes, no) FRAG_(either)(test, lanes(yes), lanes(no))

typedef int32_t vbool;
#define frag_is_less(a, b) ((a) < (b))
#define frag_is_at_most(a, b) ((a) <= (b))
#define frag_is_equal(a, b) ((a) == (b))
#define frag_is_less_int(a, b) ((a) < (b))
#define frag_is_equal_word(a, b) ((a) == (b))
#define frag_either(test, yes, no) frag_select(test, yes, no)
