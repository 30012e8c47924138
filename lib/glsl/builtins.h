/* GLSL's built-in functions: X(name, signatures).
 *
 * A signature is the result, a colon and the parameters; spaces separate the overloads.
 *     f i u b    a scalar float, int, uint or bool; with a digit after it, a vector of that size
 *     F I U B    a scalar or a vector, of one size throughout the signature
 *     M          a matrix;  Q  a square one;  T  M transposed;  C, R  a column and a row of M
 *     d          a double; and where an argument has doubles, they stand for all floats
 *     v          void
 *     S[..]      a sampler of one of these forms: 1, 2, 3, c cube, r rectangle, b buffer,
 *                m multisample, s subpass input; arrays: l 1D, a 2D, k cube, n multisample
 *     Z[..]      the same with a shadow;  A[..]  with or without;  G  any image;  H  a counter
 *     t          its texel (vec4, ivec4 or uvec4, or with a shadow float);  x  a scalar of that
 *     P          its coordinates, with any layer and reference;  N  the same as ints
 *     D          a float for each axis;  J  and one more;  O  an int for each;  L  four of O
 *     Y          its size
 *     >          before an `out` parameter;  =  before one that must be a constant expression
 *     ?          before a last parameter that may be left out
 *     +          at the start: the size of F, I, U and B is at least 2
 *
 * Other names (texture2D, textureCubeLodEXT, dFdxFine and so on) arrive in the tree as these. */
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
    X(mix, "F:FFF F:FFf F:FFB I:IIB U:UUB B:BBB") \
    X(step, "F:FF F:fF") X(smoothstep, "F:FFF F:ffF") \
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
    X(textureSize, "Y:A[123clak]i Y:A[rbmn]") \
    X(texture, "t:S[123clak]P?f t:Z[12cla]P?f t:A[r]P t:Z[k]Pf") \
    X(textureProj, "t:S[123r]J?f t:A[12r]f4?f") \
    X(textureLod, "t:S[123clak]Pf t:Z[12cla]Pf t:Z[k]Pff") \
    X(textureOffset, "t:A[123rla]P=O?f") \
    X(texelFetch, "t:S[123lamn]Ni t:S[rb]N") \
    X(texelFetchOffset, "t:S[123la]Ni=O t:S[r]N=O") \
    X(textureProjOffset, "t:S[123r]J=O?f t:A[12r]f4=O?f") \
    X(textureLodOffset, "t:A[123la]Pf=O") \
    X(textureProjLod, "t:S[123]Jf t:A[12]f4f") \
    X(textureProjLodOffset, "t:S[123]Jf=O t:A[12]f4f=O") \
    X(textureGrad, "t:A[123crla]PDD t:S[k]PDD") \
    X(textureGradOffset, "t:A[123rla]PDD=O") \
    X(textureProjGrad, "t:S[123r]JDD t:A[12r]f4DD") \
    X(textureProjGradOffset, "t:S[123r]JDD=O t:A[12r]f4DD=O")

/* ES 3.00 has none from here on. */
#define GLSL_LATER_TEXTURE_BUILTINS(X) \
    X(textureGather, "t:S[2crak]P t:S[2crak]P=i f4:Z[2r]f2f f4:Z[ca]f3f f4:Z[k]f4f") \
    X(textureGatherOffset, "t:S[2ra]PO t:S[2ra]PO=i f4:Z[2r]f2fO f4:Z[a]f3fO") \
    X(textureGatherOffsets, "t:S[2ra]P=L t:S[2ra]P=L=i f4:Z[2r]f2f=L f4:Z[a]f3f=L") \
    X(textureQueryLod, "f2:A[123clak]D") X(textureQueryLevels, "i:A[123clak]") \
    X(textureSamples, "i:S[mn]") X(subpassLoad, "t:S[s]N t:S[s]Ni")

#define GLSL_LATER_MATH_BUILTINS(X) \
    X(fma, "F:FFF") X(frexp, "F:F>I") X(ldexp, "F:FI") \
    X(uaddCarry, "U:UU>U") X(usubBorrow, "U:UU>U") \
    X(umulExtended, "v:UU>U>U") X(imulExtended, "v:II>I>I") \
    X(bitfieldExtract, "I:Iii U:Uii") X(bitfieldInsert, "I:IIii U:UUii") \
    X(bitfieldReverse, "I:I U:U") X(bitCount, "I:I I:U") \
    X(findLSB, "I:I I:U") X(findMSB, "I:I I:U") \
    X(packUnorm4x8, "u:f4") X(unpackUnorm4x8, "f4:u") \
    X(packSnorm4x8, "u:f4") X(unpackSnorm4x8, "f4:u") \
    X(packDouble2x32, "d:u2") X(unpackDouble2x32, "u2:d") \
    X(interpolateAtCentroid, "F:F") X(interpolateAtSample, "F:Fi") X(interpolateAtOffset, "F:Ff2") \
    X(noise1, "f:F") X(noise2, "f2:F") X(noise3, "f3:F") X(noise4, "f4:F")

/* These are checked, so that a shader may hold them, and refused where it reaches one. */
#define GLSL_ATOMICS(X, name) \
    X(atomic##name, "i:ii u:uu f:ff") X(imageAtomic##name, "x:GNx x:GNix") \
    X(atomicCounter##name, "u:Hu")
#define GLSL_UNORDERED_BUILTINS(X) \
    X(imageLoad, "t:GN t:GNi") X(imageStore, "v:GNt v:GNit") \
    X(imageSize, "Y:G") X(imageSamples, "i:G") \
    GLSL_ATOMICS(X, Add) GLSL_ATOMICS(X, Min) GLSL_ATOMICS(X, Max) GLSL_ATOMICS(X, And) \
    GLSL_ATOMICS(X, Or) GLSL_ATOMICS(X, Xor) GLSL_ATOMICS(X, Exchange) \
    X(atomicCompSwap, "i:iii u:uuu") X(imageAtomicCompSwap, "x:GNxx x:GNixx") \
    X(atomicCounterCompSwap, "u:Huu") X(atomicCounterSubtract, "u:Hu") \
    X(atomicCounter, "u:H") X(atomicCounterIncrement, "u:H") X(atomicCounterDecrement, "u:H")

#define GLSL_BUILTINS(X) \
    GLSL_MATH_BUILTINS(X) GLSL_DERIVATIVE_BUILTINS(X) GLSL_TEXTURE_BUILTINS(X) \
    GLSL_LATER_TEXTURE_BUILTINS(X) GLSL_LATER_MATH_BUILTINS(X) GLSL_UNORDERED_BUILTINS(X)
// clang-format on

#define GLSL_BUILTIN_ENUMERATOR(name, signatures) GLSL_FN_##name,
typedef enum glsl_builtin {
    GLSL_BUILTINS(GLSL_BUILTIN_ENUMERATOR) GLSL_BUILTIN_COUNT
} glsl_builtin;

static inline bool glsl_is_derivative(glsl_builtin builtin) {
    return (builtin >= GLSL_FN_dFdx && builtin <= GLSL_FN_fwidth) ||
           (builtin >= GLSL_FN_interpolateAtCentroid && builtin <= GLSL_FN_interpolateAtOffset) ||
           builtin == GLSL_FN_textureQueryLod;
}
static inline bool glsl_is_lookup(glsl_builtin builtin) {
    return builtin >= GLSL_FN_textureSize && builtin <= GLSL_FN_subpassLoad;
}
static inline bool glsl_is_noise(glsl_builtin builtin) {
    return builtin >= GLSL_FN_noise1 && builtin <= GLSL_FN_noise4;
}
static inline bool glsl_is_later(glsl_builtin builtin) { return builtin >= GLSL_FN_textureGather; }
static inline bool glsl_is_unordered(glsl_builtin builtin) { return builtin >= GLSL_FN_imageLoad; }

/* How many of its parameters, which are the last, are `out`. */
static inline int glsl_output_count(glsl_builtin builtin) {
    if (builtin == GLSL_FN_umulExtended || builtin == GLSL_FN_imulExtended) return 2;
    return builtin == GLSL_FN_modf || builtin == GLSL_FN_frexp || builtin == GLSL_FN_uaddCarry ||
           builtin == GLSL_FN_usubBorrow;
}

const char *frag_glsl_builtin_name(glsl_builtin builtin);

#endif
