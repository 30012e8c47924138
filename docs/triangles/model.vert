#version 300 es
uniform mat4 uMVPMatrix;
uniform mat3 uNormalMatrix;
in vec3 aPosition, aNormal;
out vec3 normal, place;

void main() {
    normal = uNormalMatrix * aNormal;
    place = aPosition;
    gl_Position = uMVPMatrix * vec4(aPosition, 1.0);
}
