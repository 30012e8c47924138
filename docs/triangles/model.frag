#version 300 es
precision highp float;
in vec3 normal, place;
out vec4 color;

void main() {
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    float rings = length(place.xy) * 8.0;
    float line = smoothstep(0.0, 1.5 * fwidth(rings), abs(fract(rings) - 0.5));
    vec3 paint = mix(vec3(1.0, 0.9, 0.6), vec3(0.9, 0.45, 0.3), line);
    color = vec4(paint * (0.3 + 0.7 * max(dot(n, vec3(-0.36, 0.48, 0.8)), 0.0)), 1.0);
}
