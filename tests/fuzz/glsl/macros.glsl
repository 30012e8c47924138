#pragma once
#define JOIN(a, b) a##b
#define TWICE(x) ((x) + \
    (x))
#if defined(GL_ES) && __VERSION__ >= 100 + (1 << 2) % 3
#line 7
const int n = TWICE(TWICE(__LINE__)) / 9;
#elif !defined X
#error no
#endif
#undef X
#define mainImage(c, p) c = JOIN(vec, 4)(p / iResolution.xy, n, sin(iTime)) /* the end */
