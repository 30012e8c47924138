uniform sampler2D u_buffer0; // 0.5
uniform sampler2D u_pyramid0; // 16x8
uniform sampler2D u_flood0;
uniform vec3 u_camera;
varying vec2 v_texcoord;
void main() {
#if defined(BUFFER_0)
    gl_FragColor = u_camera.xyzz;
#elif defined(PYRAMID_0) || defined(FLOOD_0)
    gl_FragColor = texture2D(u_buffer0, v_texcoord);
#else
    gl_FragColor = texture2D(u_pyramid0, v_texcoord) + texture2D(u_flood0, v_texcoord);
#endif
}
