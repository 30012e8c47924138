varying vec3 v;
flat in int n;
void main() { gl_FragColor = vec4(v, gl_FrontFacing ? n : 0); }

attribute vec4 position;
uniform mat4 m;
varying vec3 v;
flat out int n;
void main() { v = mat3(m) * position.xyz; n = gl_VertexID; gl_Position = m * position; }
