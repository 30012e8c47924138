/* GLSL's vectors. C has no overloading, so a function's name ends in its vector's size. */
#define vec2 FRAG_(vec2)
#define vec3 FRAG_(vec3)
#define vec4 FRAG_(vec4)

#if FRAG_LANES > 1
typedef struct vec2 {
    vfloat x, y;
} vec2;

typedef struct vec3 {
    vfloat x, y, z;
} vec3;

typedef struct vec4 {
    vfloat x, y, z, w;
} vec4;
#endif

#define make2(x, y) ((vec2){lanes(x), lanes(y)})
#define make3(x, y, z) ((vec3){lanes(x), lanes(y), lanes(z)})
#define make4(x, y, z, w) ((vec4){lanes(x), lanes(y), lanes(z), lanes(w)})
#define with_alpha(color, alpha) FRAG_(with_alpha)(color, lanes(alpha))
#define rgb(color) FRAG_(rgb)(color)
#define cross(a, b) FRAG_(cross)(a, b)

/* FRAG_EACH_n(f, ...) is f(x, ...), f(y, ...) and so on, over arguments named a and b. */
#define FRAG_EACH_2(f, ...) f(x, __VA_ARGS__), f(y, __VA_ARGS__)
#define FRAG_EACH_3(f, ...) FRAG_EACH_2(f, __VA_ARGS__), f(z, __VA_ARGS__)
#define FRAG_EACH_4(f, ...) FRAG_EACH_3(f, __VA_ARGS__), f(w, __VA_ARGS__)
#define FRAG_UNARY(c, f) f(a.c)
#define FRAG_BINARY(c, f) f(a.c, b.c)
#define FRAG_OPERATOR(c, op) (a.c op b.c)
#define FRAG_SCALED(c, by) (a.c * (by))
#define FRAG_MIXED(c, t) mix(a.c, b.c, t)
#define FRAG_SELECTED(c, mask) select(mask, a.c, b.c)

/* clang-format off */
LANE_FN vfloat FRAG_(dot2)(vec2 a, vec2 b) { return mad(a.y, b.y, a.x * b.x); }
LANE_FN vfloat FRAG_(dot3)(vec3 a, vec3 b) { return mad(a.z, b.z, mad(a.y, b.y, a.x * b.x)); }
LANE_FN vfloat FRAG_(dot4)(vec4 a, vec4 b) {
    return mad(a.w, b.w, mad(a.z, b.z, mad(a.y, b.y, a.x * b.x)));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `vec` is a type */
#define FRAG_VECTOR_FUNCTIONS(n, vec, each)                                                        \
    LANE_FN vec FRAG_(lanes##n)(frag_vec##n a) { return (vec){each(FRAG_UNARY, lanes)}; }          \
    LANE_FN vec FRAG_(add##n)(vec a, vec b) { return (vec){each(FRAG_OPERATOR, +)}; }              \
    LANE_FN vec FRAG_(sub##n)(vec a, vec b) { return (vec){each(FRAG_OPERATOR, -)}; }              \
    LANE_FN vec FRAG_(mul##n)(vec a, vec b) { return (vec){each(FRAG_OPERATOR, *)}; }              \
    LANE_FN vec FRAG_(div##n)(vec a, vec b) { return (vec){each(FRAG_OPERATOR, /)}; }              \
    LANE_FN vec FRAG_(scale##n)(vec a, vfloat by) { return (vec){each(FRAG_SCALED, by)}; }         \
    LANE_FN vec FRAG_(abs##n)(vec a) { return (vec){each(FRAG_UNARY, abs)}; }                      \
    LANE_FN vec FRAG_(floor##n)(vec a) { return (vec){each(FRAG_UNARY, floor)}; }                  \
    LANE_FN vec FRAG_(fract##n)(vec a) { return (vec){each(FRAG_UNARY, fract)}; }                  \
    LANE_FN vec FRAG_(saturate##n)(vec a) { return (vec){each(FRAG_UNARY, saturate)}; }            \
    LANE_FN vec FRAG_(min##n)(vec a, vec b) { return (vec){each(FRAG_BINARY, min)}; }              \
    LANE_FN vec FRAG_(max##n)(vec a, vec b) { return (vec){each(FRAG_BINARY, max)}; }              \
    LANE_FN vec FRAG_(mix##n)(vec a, vec b, vfloat t) { return (vec){each(FRAG_MIXED, t)}; }       \
    LANE_FN vec FRAG_(select##n)(vmask m, vec a, vec b) { return (vec){each(FRAG_SELECTED, m)}; }  \
    LANE_FN vfloat FRAG_(length##n)(vec a) { return sqrt(dot##n(a, a)); }                          \
    LANE_FN vfloat FRAG_(distance##n)(vec a, vec b) { return length##n(sub##n(a, b)); }            \
    LANE_FN vec FRAG_(normalize##n)(vec a) { return scale##n(a, 1 / length##n(a)); }               \
    LANE_FN vec FRAG_(reflect##n)(vec a, vec normal) {                                             \
        return sub##n(a, scale##n(normal, 2 * dot##n(normal, a)));                                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#define lanes2(a) FRAG_(lanes2)(a)
#define abs2(a) FRAG_(abs2)(a)
#define floor2(a) FRAG_(floor2)(a)
#define fract2(a) FRAG_(fract2)(a)
#define saturate2(a) FRAG_(saturate2)(a)
#define length2(a) FRAG_(length2)(a)
#define normalize2(a) FRAG_(normalize2)(a)
#define add2(a, b) FRAG_(add2)(a, b)
#define sub2(a, b) FRAG_(sub2)(a, b)
#define mul2(a, b) FRAG_(mul2)(a, b)
#define div2(a, b) FRAG_(div2)(a, b)
#define min2(a, b) FRAG_(min2)(a, b)
#define max2(a, b) FRAG_(max2)(a, b)
#define dot2(a, b) FRAG_(dot2)(a, b)
#define distance2(a, b) FRAG_(distance2)(a, b)
#define reflect2(a, b) FRAG_(reflect2)(a, b)
#define scale2(a, by) FRAG_(scale2)(a, lanes(by))
#define mix2(a, b, t) FRAG_(mix2)(a, b, lanes(t))
#define select2(mask, yes, no) FRAG_(select2)(mask, yes, no)

#define lanes3(a) FRAG_(lanes3)(a)
#define abs3(a) FRAG_(abs3)(a)
#define floor3(a) FRAG_(floor3)(a)
#define fract3(a) FRAG_(fract3)(a)
#define saturate3(a) FRAG_(saturate3)(a)
#define length3(a) FRAG_(length3)(a)
#define normalize3(a) FRAG_(normalize3)(a)
#define add3(a, b) FRAG_(add3)(a, b)
#define sub3(a, b) FRAG_(sub3)(a, b)
#define mul3(a, b) FRAG_(mul3)(a, b)
#define div3(a, b) FRAG_(div3)(a, b)
#define min3(a, b) FRAG_(min3)(a, b)
#define max3(a, b) FRAG_(max3)(a, b)
#define dot3(a, b) FRAG_(dot3)(a, b)
#define distance3(a, b) FRAG_(distance3)(a, b)
#define reflect3(a, b) FRAG_(reflect3)(a, b)
#define scale3(a, by) FRAG_(scale3)(a, lanes(by))
#define mix3(a, b, t) FRAG_(mix3)(a, b, lanes(t))
#define select3(mask, yes, no) FRAG_(select3)(mask, yes, no)

#define lanes4(a) FRAG_(lanes4)(a)
#define abs4(a) FRAG_(abs4)(a)
#define floor4(a) FRAG_(floor4)(a)
#define fract4(a) FRAG_(fract4)(a)
#define saturate4(a) FRAG_(saturate4)(a)
#define length4(a) FRAG_(length4)(a)
#define normalize4(a) FRAG_(normalize4)(a)
#define add4(a, b) FRAG_(add4)(a, b)
#define sub4(a, b) FRAG_(sub4)(a, b)
#define mul4(a, b) FRAG_(mul4)(a, b)
#define div4(a, b) FRAG_(div4)(a, b)
#define min4(a, b) FRAG_(min4)(a, b)
#define max4(a, b) FRAG_(max4)(a, b)
#define dot4(a, b) FRAG_(dot4)(a, b)
#define distance4(a, b) FRAG_(distance4)(a, b)
#define reflect4(a, b) FRAG_(reflect4)(a, b)
#define scale4(a, by) FRAG_(scale4)(a, lanes(by))
#define mix4(a, b, t) FRAG_(mix4)(a, b, lanes(t))
#define select4(mask, yes, no) FRAG_(select4)(mask, yes, no)

FRAG_VECTOR_FUNCTIONS(2, vec2, FRAG_EACH_2)
FRAG_VECTOR_FUNCTIONS(3, vec3, FRAG_EACH_3)
FRAG_VECTOR_FUNCTIONS(4, vec4, FRAG_EACH_4)

LANE_FN vec4 FRAG_(with_alpha)(vec3 color, vfloat alpha) {
    return (vec4){color.x, color.y, color.z, alpha};
}

LANE_FN vec3 FRAG_(rgb)(vec4 color) { return (vec3){color.x, color.y, color.z}; }

LANE_FN vec3 FRAG_(cross)(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
