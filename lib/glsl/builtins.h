/* GLSL's built-in functions: X(name, signatures).
 *
 * A signature is the result, a colon and the parameters; spaces part the overloads.
 *     f i u b    a scalar float, int, uint or bool; with a digit after it, a vector of that size
 *     F I U B    a scalar or a vector, of one size throughout the signature
 *     M          a matrix;  Q  a square one;  T  M transposed;  C, R  a column and a row of M
 *     S          a sampler: S2 2D, S3 3D, Sc cube, Sa 2D array; with a shadow: Sd 2D, Se cube,
 *                Sg 2D array;  t  its texel (vec4, ivec4 or uvec4)
 *     >          before an `out` parameter;  =  before one that must be a constant expression
 *     ?          before a last parameter that may be left out
 *     +          at the start: the size of F, I, U and B is at least 2
 *
 * Older names (texture2D, textureCubeLodEXT and so on) arrive in the tree as these. */
#ifndef FRAG_GLSL_BUILTINS_H
#define FRAG_GLSL_BUILTINS_H

#include <stdbool.h>

// clang-format off
#define GLSL_MATH_BUILTINS(X) \
    X(radians, "F:F") X(degrees, "F:F") \
    X(sin, "F:F") X(cos, "F:F") X(tan, "F:F") X(asin, "F:F") X(acos, "F:F") X(atan, "F:F F:FF") \
    X(sinh, "F:F") X(cosh, "F:F") X(tanh, "F:F") X(asinh, "F:F") X(acosh, "F:F") X(atanh, "F:F") \
    X(pow, "F:FF") X(exp, "F:F") X(log, "F:F") X(exp2, "F:F") X(log2, "F:F") \
    X(sqrt, "F:F") X(inversesqrt, "F:F") \
    X(abs, "F:F I:I") X(sign, "F:F I:I") \
    X(floor, "F:F") X(trunc, "F:F") X(round, "F:F") X(roundEven, "F:F") X(ceil, "F:F") \
    X(fract, "F:F") X(mod, "F:FF F:Ff") X(modf, "F:F>F") \
    X(min, "F:FF F:Ff I:II I:Ii U:UU U:Uu") \
    X(max, "F:FF F:Ff I:II I:Ii U:UU U:Uu") \
    X(clamp, "F:FFF F:Fff I:III I:Iii U:UUU U:Uuu") \
    X(mix, "F:FFF F:FFf F:FFB") X(step, "F:FF F:fF") X(smoothstep, "F:FFF F:ffF") \
    X(isnan, "B:F") X(isinf, "B:F") \
    X(floatBitsToInt, "I:F") X(floatBitsToUint, "U:F") \
    X(intBitsToFloat, "F:I") X(uintBitsToFloat, "F:U") \
    X(packSnorm2x16, "u:f2") X(unpackSnorm2x16, "f2:u") \
    X(packUnorm2x16, "u:f2") X(unpackUnorm2x16, "f2:u") \
    X(packHalf2x16, "u:f2") X(unpackHalf2x16, "f2:u") \
    X(length, "f:F") X(distance, "f:FF") X(dot, "f:FF") X(cross, "f3:f3f3") X(normalize, "F:F") \
    X(faceforward, "F:FFF") X(reflect, "F:FF") X(refract, "F:FFf") \
    X(matrixCompMult, "M:MM") X(outerProduct, "M:CR") X(transpose, "T:M") \
    X(determinant, "f:Q") X(inverse, "Q:Q") \
    X(lessThan, "+B:FF +B:II +B:UU") X(lessThanEqual, "+B:FF +B:II +B:UU") \
    X(greaterThan, "+B:FF +B:II +B:UU") X(greaterThanEqual, "+B:FF +B:II +B:UU") \
    X(equal, "+B:FF +B:II +B:UU +B:BB") X(notEqual, "+B:FF +B:II +B:UU +B:BB") \
    X(any, "+b:B") X(all, "+b:B") X(not, "+B:B")

#define GLSL_DERIVATIVE_BUILTINS(X) X(dFdx, "F:F") X(dFdy, "F:F") X(fwidth, "F:F")

#define GLSL_TEXTURE_BUILTINS(X) \
    X(textureSize, "i2:S2i i3:S3i i2:Sci i3:Sai i2:Sdi i2:Sei i3:Sgi") \
    X(texture, "t:S2f2?f t:S3f3?f t:Scf3?f t:Saf3?f f:Sdf3?f f:Sef4?f f:Sgf4") \
    X(textureProj, "t:S2f3?f t:S2f4?f t:S3f4?f f:Sdf4?f") \
    X(textureLod, "t:S2f2f t:S3f3f t:Scf3f t:Saf3f f:Sdf3f") \
    X(textureOffset, "t:S2f2=i2?f t:S3f3=i3?f t:Saf3=i2?f f:Sdf3=i2?f") \
    X(texelFetch, "t:S2i2i t:S3i3i t:Sai3i") \
    X(texelFetchOffset, "t:S2i2i=i2 t:S3i3i=i3 t:Sai3i=i2") \
    X(textureProjOffset, "t:S2f3=i2?f t:S2f4=i2?f t:S3f4=i3?f f:Sdf4=i2?f") \
    X(textureLodOffset, "t:S2f2f=i2 t:S3f3f=i3 t:Saf3f=i2 f:Sdf3f=i2") \
    X(textureProjLod, "t:S2f3f t:S2f4f t:S3f4f f:Sdf4f") \
    X(textureProjLodOffset, "t:S2f3f=i2 t:S2f4f=i2 t:S3f4f=i3 f:Sdf4f=i2") \
    X(textureGrad, "t:S2f2f2f2 t:S3f3f3f3 t:Scf3f3f3 t:Saf3f2f2 f:Sdf3f2f2 f:Sef4f3f3 f:Sgf4f2f2") \
    X(textureGradOffset, "t:S2f2f2f2=i2 t:S3f3f3f3=i3 t:Saf3f2f2=i2 f:Sdf3f2f2=i2 f:Sgf4f2f2=i2") \
    X(textureProjGrad, "t:S2f3f2f2 t:S2f4f2f2 t:S3f4f3f3 f:Sdf4f2f2") \
    X(textureProjGradOffset, "t:S2f3f2f2=i2 t:S2f4f2f2=i2 t:S3f4f3f3=i3 f:Sdf4f2f2=i2")
// clang-format on

#define GLSL_BUILTINS(X) GLSL_MATH_BUILTINS(X) GLSL_DERIVATIVE_BUILTINS(X) GLSL_TEXTURE_BUILTINS(X)

#define GLSL_BUILTIN_ENUMERATOR(name, signatures) GLSL_FN_##name,
typedef enum glsl_builtin {
    GLSL_BUILTINS(GLSL_BUILTIN_ENUMERATOR) GLSL_BUILTIN_COUNT
} glsl_builtin;

static inline bool glsl_is_derivative(glsl_builtin builtin) {
    return builtin >= GLSL_FN_dFdx && builtin <= GLSL_FN_fwidth;
}
static inline bool glsl_is_lookup(glsl_builtin builtin) { return builtin >= GLSL_FN_textureSize; }

const char *frag_glsl_builtin_name(glsl_builtin builtin);

#endif
