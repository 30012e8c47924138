#version 300 es
precision highp float;
uniform B { vec2 d; } u;
uniform sampler2D s[2];
layout(location = 0) out vec4 c;
vec4 look(sampler2D t, vec2 p) { return textureOffset(t, p, ivec2(1), fwidth(p.x)); }
void main() {
    vec3 p = normalize(gl_FragCoord.xyz);
    c = look(s[1], u.d) + textureLod(iChannel1, p, 1.) + textureGrad(iChannel2, p, dFdx(p), p);
    c += texelFetch(iChannel0, textureSize(s[0], 0) / 2, 0) * textureProj(iChannel0, p);
}
