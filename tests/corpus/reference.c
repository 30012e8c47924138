/* reference WIDTH HEIGHT FIRST_FRAME LAST_FRAME SECONDS FOLDER...
 *
 * Draws each folder's plan on llvmpipe, or its script, which has its own frames. It leaves the last
 * frame in llvmpipe.rgba, or the reason for having none in llvmpipe.txt. Each folder has a process
 * of its own, with SECONDS of processor time.
 */
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.h"
#include "tests/peer/llvmpipe_passes.h"
#include "tests/peer/llvmpipe_script.h"

typedef struct settings {
    int width, height, first_frame, last_frame, seconds;
} settings;

static void save(const char *folder, const char *name, const void *data, size_t size) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    if (file && fwrite(data, 1, size, file) == size && fclose(file) == 0) return;
    perror(path);
    exit(2);
}

static void save_reason(const char *folder, const char *reason) {
    save(folder, "llvmpipe.txt", reason, strlen(reason));
}

static frag_status draw_plan(const char *folder, const settings *run, frag_error *error) {
    llvmpipe_passes project;
    FRAG_TRY(llvmpipe_passes_load(&project, folder, run->width, run->height, error));
    for (int frame = run->first_frame; frame <= run->last_frame; frame++)
        llvmpipe_passes_draw(&project, frame / 60.0, frame);
    GLenum fault = glGetError();
    return fault ? frag_fail(error, FRAG_ERROR_SYSTEM, "OpenGL error %#x", fault) : FRAG_OK;
}

static frag_status draw_script(llvmpipe_script *script, frag_error *error) {
    frag_status status = FRAG_OK;
    while (status == FRAG_OK && !feof(script->file)) status = llvmpipe_script_frame(script, error);
    llvmpipe_script_close(script);
    return status;
}

static frag_status draw(const char *folder, const settings *run, frag_error *error) {
    llvmpipe_script script;
    const bool scripted = llvmpipe_script_open(&script, folder, error) == FRAG_OK;
    FRAG_TRY(scripted ? draw_script(&script, error) : draw_plan(folder, run, error));
    frag_image image;
    FRAG_TRY(frag_image_create(&image, run->width, run->height, FRAG_RGBA8, error));
    llvmpipe_read(&image);
    save(folder, "llvmpipe.rgba", image.pixels, (size_t)image.width * (size_t)image.height * 4);
    frag_image_free(&image);
    return FRAG_OK;
}

/* With one thread llvmpipe starts no others, so a child can go on with the parent's context. */
static void draw_in_child(const char *folder, const settings *run) {
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){(rlim_t)run->seconds, (rlim_t)run->seconds});
        frag_error error;
        if (draw(folder, run, &error) != FRAG_OK) save_reason(folder, error.message);
        _exit(0);
    }
    int ending = 0;
    if (child < 0 || waitpid(child, &ending, 0) < 0) {
        perror("reference");
        exit(2);
    }
    if (WIFSIGNALED(ending))
        save_reason(folder, WTERMSIG(ending) == SIGKILL ? "out of time" : "crashed");
}

/* Sets up the compilers once, for all the children. */
static frag_status start(frag_error *error) {
    FRAG_TRY(llvmpipe_open(1, error));
    llvmpipe_toy toy = {.source = "void mainImage(out vec4 c, vec2 p) { c = sin(p.xyxy); }"};
    GLuint program = 0;
    FRAG_TRY(llvmpipe_toy_program(&toy, &program, error));
    llvmpipe_target target = llvmpipe_target_create(4, 4, GL_RGBA8);
    llvmpipe_toy_draw(program, &target, 0, 0);
    glFinish();
    return FRAG_OK;
}

int main(int argc, char **argv) {
    frag_error error = {
        .message = "usage: reference WIDTH HEIGHT FIRST_FRAME LAST_FRAME SECONDS FOLDER..."};
    if (argc < 6 || start(&error) != FRAG_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    settings run = {atoi(argv[1]), atoi(argv[2]), atoi(argv[3]), atoi(argv[4]), atoi(argv[5])};
    for (int i = 6; i < argc; i++) draw_in_child(argv[i], &run);
    llvmpipe_close();
    return 0;
}
