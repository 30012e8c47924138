#pragma iChannel0 buffer_a.glsl linear repeat

float height(vec2 pixel) { return texture(iChannel0, pixel / iResolution.xy).y; }

void mainImage(out vec4 color, vec2 p) {
    float h = height(p), light = height(p + vec2(1, -1)) - h;
    color.rgb = mix(vec3(0.02, 0.1, 0.2), vec3(1, 0.5, 0.4), smoothstep(0.1, 0.3, h)) + 2. * light;
}
