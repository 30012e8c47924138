uniform mat4 uMVPMatrix;
in vec3 aPosition;
in mat2 squash;
flat out float copy;

void main() {
    copy = float(gl_InstanceID);
    gl_Position = uMVPMatrix * vec4(squash * aPosition.xy * (1.0 - 0.4 * copy), aPosition.z, 1);
    gl_PointSize = 14.0 + float(gl_VertexID % 3) * 4.0;
}
