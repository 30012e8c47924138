// Every pixel takes the same number of steps, so its cost does not depend on the frame's shape.
void mainImage(out vec4 color, vec2 coord) {
    vec3 ray = normalize(vec3(2.0 * coord / iResolution.xy - 1.0, 1.5));
    float t = 0.0;
    for (int i = 0; i < 16; i++) t += length(mod(ray * t, 2.0) - 1.0) - 0.4;
    color = vec4(exp(-0.1 * t * vec3(1, 2, 3)), 1.0);
#ifdef DERIVATIVES
    color.r += fwidth(t);
#endif
}
