void mainImage(out vec4 color, vec2 coord) { color = texture(iChannel0, coord / iResolution.xy); }
