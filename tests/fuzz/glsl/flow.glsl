int g = iFrame;
float f(inout float x, out int n) {
    for (int i = 0; i < 9; i++) {
        if (x > 4.) return x;
        if (i % 2 == g++ || ++x < 0.) continue;
        do n += i; while (n < 3 && x-- > 0.);
    }
    return x > 1. ? x : -x;
}
void mainImage(out vec4 c, vec2 p) {
    int n;
    switch (int(p.x)) {
    case 0: c.yx = p;
    case 1: break;
    default: while (c.z++ < p.y) c.w += f(p.x, n);
    }
    if (n > 5) discard;
}
