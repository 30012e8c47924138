#version 410 core
uniform float fGlobalTime;
uniform vec2 v2Resolution;
layout(location = 0) out vec4 out_color;
void main() {
    vec2 p = (gl_FragCoord.xy - 0.5 * v2Resolution) / v2Resolution.y;
    out_color = 0.5 + 0.5 * sin(vec4(0, 1, 2, 0) + 3.0 / length(p) + 4.0 * atan(p.y, p.x) + fGlobalTime);
}
