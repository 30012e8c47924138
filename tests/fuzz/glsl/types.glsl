struct S { vec3 v; mat2 m; uint u[2]; };
const S k = S(vec3(1), mat2(2), uint[](1u, 0x2u));
uniform S s[2];
uniform bvec2 b = bvec2(true, 0);
varying vec2 uv;
S pick(S a[2], int i) { a[i].v[i] *= 2.; return a[i] == k ? k : a[1 - i]; }
void main() {
    float t[k.u[1] + 1u], w;
    S r = pick(s, int(uv.x));
    t[r.u[0] >> 1] = modf(uv.y, w);
    mat3x2 m = inverse(r.m) * outerProduct(uv, r.v);
    gl_FragColor = vec4(mix(m * r.v, unpackHalf2x16(~r.u[1]), not(b)), t[1], t.length());
}
