#version 460
layout(origin_upper_left) in vec4 gl_FragCoord;
layout(push_constant) uniform P { float time, a[2][2]; dvec2 d; } pc;
layout(constant_id = 0) const int N = 2;
layout(r32ui) uniform uimage2D[N] image;
buffer B { uint count; vec4 data[]; };
uniform sampler1D line;
uniform sampler2DRectShadow rect;
uniform textureCube sky[];
uniform sampler state;
subroutine float T(inout int);
subroutine(T) float f(inout int i) { return bitCount(i++); }
subroutine uniform T u;
layout(location = 0, component = 1) out vec3 c;
float late[];
void unused() { imageAtomicAdd(image[0], ivec2(0), atomicAdd(count, 1)); }
void main() {
    int i = int(gl_FragCoord.x), e;
    uint high, low;
    precise float m[][] = {{1, pc.time}, {frexp(gl_TexCoord[0].s, e), ldexp(pc.a[1][i], i)}};
    umulExtended(i, findMSB(i), high, low);
    late[3] = u(i) + m[i][e] + bitfieldExtract(high, i, 3) + texture1D(line, m[1][0]).x;
    c = textureGather(samplerCube(sky[nonuniformEXT(i)], state), c, 1).rgb + late[3];
    c += shadow2DRect(rect, c).rgb + unpackSnorm4x8(low).xyz;
}
