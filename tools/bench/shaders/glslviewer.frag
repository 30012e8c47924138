uniform vec2 u_resolution;
uniform float u_time;
uniform sampler2D u_buffer0;
void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
#ifdef BUFFER_0
    gl_FragColor = vec4(0.5 + 0.5 * sin(30.0 * uv.xyx + u_time), 1.0);
#else
    gl_FragColor = texture2D(u_buffer0, 1.0 - uv);
#endif
}
