#include "glsl/runtime/runtime.h"

#include "shader_headers.inc"

const glsl_text_file *frag_glsl_headers(void) { return headers; }
const char *frag_glsl_checksum(void) { return PORTER_CHECKSUM; }
