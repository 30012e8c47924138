/* overloads.h for C++, where a macro must leave std::min, std::sin and their kin as they are. */
extern "C++" {

/* For a float, C++'s own overloads of these give the library's bits. */
#undef abs
#undef ceil
#undef floor
#undef fma
#undef sqrt
#undef trunc

/* These are also members of standard classes, so they become functions. */
#undef all
#undef any
#undef none
LANE_FN bool all(vmask mask) { return frag_any(mask); }
LANE_FN bool any(vmask mask) { return frag_any(mask); }
LANE_FN vmask none(vmask mask) { return frag_none(mask); }

#undef clamp
#undef max
#undef min
LANE_FN float min(float a, float b) { return frag_min(a, b); }
LANE_FN float max(float a, float b) { return frag_max(a, b); }
LANE_FN float clamp(float x, float low, float high) { return frag_clamp(x, low, high); }

template <class A, class B> auto min(A a, B b) -> decltype(a * b) {
    return a < b || b != b ? a : b;
}
template <class A, class B> auto max(A a, B b) -> decltype(a * b) {
    return a > b || b != b ? a : b;
}
template <class X, class L, class H> auto clamp(X x, L low, H high) -> decltype(x * low * high) {
    return ::min(::max(x, low), high);
}

/* Where the arguments' common type is float, sin(x) becomes sin(frag_float<T>(x)). That picks an
 * overload below, while std::sin converts it to T, the type that it would have worked in. */
template <class T> struct frag_float {
    T value;
    explicit frag_float(T x) : value(x) {}
    operator T() const { return value; }
};

template <class A, class... Rest> A frag_first_argument(A, Rest...);
frag_float<float> frag_first_argument(float), frag_first_argument(float, float);
frag_float<double> frag_first_argument(float, int), frag_first_argument(int, float);
template <class A, class B> B frag_second_argument(A, B);
double frag_second_argument(int, float);

#define FRAG_OVERLOAD1(name, body) \
    LANE_FN float(name)(frag_float<float> x) { return frag_scalar_##name(x); }
#define FRAG_OVERLOAD2(name, body)                                  \
    template <class T, class B> float(name)(frag_float<T> a, B b) { \
        return frag_scalar_##name(float(a.value), float(b));        \
    }
FRAG_EACH_SERIES(FRAG_OVERLOAD1, FRAG_OVERLOAD2)
LANE_FN float(round)(frag_float<float> x) { return frag_round(x); }

template <class T, class Float, class Double> Float *frag_by_type(T, Float *f, Double *) {
    return f;
}
template <class Float, class Double> Double *frag_by_type(double, Float *, Double *f) { return f; }

#define FRAG_SERIES_1(name, a) name(static_cast<decltype(frag_first_argument(a))>(a))
#define FRAG_SERIES_2(name, a, b)                             \
    name(static_cast<decltype(frag_first_argument(a, b))>(a), \
         static_cast<decltype(frag_second_argument(a, b))>(b))
#define FRAG_EXACT_1 FRAG_SERIES_1 /* only round is still a macro */
#define FRAG_GLSL(name, sum) frag_by_type(decltype(sum)(), frag_##name, frag_##name##_double)
#define FRAG_GLSL_1(name, a) FRAG_GLSL(name, +(a))(a)
#define FRAG_GLSL_2(name, a, b) FRAG_GLSL(name, (a) + (b))(a, b)
#define FRAG_GLSL_3(name, a, b, c) FRAG_GLSL(name, (a) + (b) + (c))(a, b, c)

#define FRAG_CALL1(kind, name, a) FRAG_##kind##_1(name, a)
#define FRAG_CALL2(kind, name, a, b) FRAG_##kind##_2(name, a, b)
#define FRAG_CALL3(kind, name, a, b, c) FRAG_##kind##_3(name, a, b, c)
}
