#version 410 core
uniform float fGlobalTime;
uniform sampler1D texFFT;
uniform sampler2D texPreviousFrame;
in vec2 out_texcoord;
out vec4 c;
void main() { c = texture(texPreviousFrame, out_texcoord) + texture(texFFT, fGlobalTime); }
