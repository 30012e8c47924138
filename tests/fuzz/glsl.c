/* Any text must port or be refused with a message, through every stage of the compiler. A form feed
 * parts a fragment shader from a vertex shader. */
#include <softfrag/glsl.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static frag_glsl_source piece(const char *start, const char *end) {
    return (frag_glsl_source){"fuzz.glsl", start < end ? start : "", (size_t)(end - start)};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data, *end = text + size, *parting = memchr(text, '\f', size);
    frag_glsl glsl = {.source = piece(text, parting ? parting : end),
                      .channels = {FRAG_TEXTURE_2D, FRAG_TEXTURE_CUBE, FRAG_TEXTURE_3D}};
    if (parting) glsl.vertex = piece(parting + 1, end);

    char *ported;
    frag_error error = {""};
    if (frag_glsl_port(&ported, &glsl, "fuzzed", &error) == FRAG_OK ? !*ported : !*error.message)
        abort();
    free(ported);
    return 0;
}
