float a[9];
vec4 f(vec4 v) { v = sin(v) + exp(-v) + atan(v, v.yzwx) + log(v); return tanh(v) * cos(v); }
void mainImage(out vec4 c, vec2 p) {
    mat4 m = outerProduct(p.xyxy, p.yyxx + iTime);
    bvec4 b = lessThan(m[1], vec4(3));
    int n = int(p.x);
    for (int i = 0; i < n + 2; i++) {
        m = m * m / 99. + .1;
        a[i] += m[i & 3].x;
        if (b.x) a[n % 7] = dFdx(m[2].y); else if (a[n] > 2.) break;
        b = b.yzwx;
    }
    c = f(f(f(m[0]))) + vec4(b) + a[iFrame & 7] + float(77 / n);
    c += textureGrad(iChannel0, c.xy, p, p) + texture(iChannel0, c.zw);
}
