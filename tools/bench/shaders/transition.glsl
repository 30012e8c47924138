uniform float softness; // = 0.2
vec4 transition(vec2 uv) {
    float edge = smoothstep(0.0, softness, progress * (1.0 + softness) - distance(uv, vec2(0.5)));
    return mix(getFromColor(uv), getToColor(uv), edge);
}
