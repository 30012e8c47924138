/* Recognition and each host's reader, and then two frames of what they make. The first byte of a
 * text that starts with a digit names the host. */
#include <softfrag.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A few bytes can ask for a target of gigabytes, which is allowed but slow. */
static bool has_large_number(const char *text) {
    for (; *text; text++)
        if (strspn(text, "0123456789") > 2 || (*text == '*' && text[1] != '/' && strchr(text, '$')))
            return true;
    return false;
}

static void draw(const frag_program *program) {
    uint8_t pixels[9][8][4];
    frag_job job = frag_program_job(program);
    job.first_frame = 1, job.timeout = 0.05;
    frag_error error = {0};
    if (frag_render(&job, &(frag_image){pixels, 8, .height = 9}, &error) && !*error.message)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    if (!text) abort();
    memcpy(text, data, size);
    const frag_program_options options = {.host = frag_host_at(text[0] - '0'), .threads = 1};
    frag_program *program;
    frag_error error = {0};
    if (frag_program_open_text(&program, text + (options.host != NULL), &options, &error)) {
        if (!*error.message) abort();
    } else if (!has_large_number(text)) {
        draw(program);
    }
    frag_program_free(program);
    free(text);
    return 0;
}
