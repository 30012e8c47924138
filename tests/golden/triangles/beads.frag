// Each point is a ball that cuts into its neighbours, striped by a shadow sampler.
uniform sampler2DShadow stripes;
flat in float copy;
out vec4 color;

void main() {
    vec2 at = gl_PointCoord * 2.0 - 1.0;
    if (dot(at, at) > 1.0) discard;
    float bulge = sqrt(1.0 - dot(at, at));
    gl_FragDepth = gl_FragCoord.z - 0.01 * bulge;
    color = vec4(vec3(1.0 - copy, texture(stripes, vec3(gl_PointCoord, 0.62)), copy) * bulge, 1);
}
