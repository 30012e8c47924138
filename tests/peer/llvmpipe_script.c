#include "llvmpipe_script.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/file.h"
#include "core/util.h"

enum { MAX_WORDS = 32, FILE_LIMIT = 1 << 26 };

/* A line's words after the first. The list ends with NULL. */
typedef frag_status command(llvmpipe_script *script, char **words, frag_error *error);

/* The object of that name, which is added if it is new. */
static script_object *named(script_table *table, const char *name) {
    for (int i = 0; i < table->count; i++)
        if (strncmp(table->items[i].name, name, SCRIPT_NAME - 1) == 0) return &table->items[i];
    if (table->count == SCRIPT_OBJECTS) abort();
    script_object *added = &table->items[table->count++];
    snprintf(added->name, sizeof added->name, "%s", name);
    return added;
}

/* Unit 0 is left for making textures. */
static GLint unit_of(llvmpipe_script *script, const char *sampler) {
    return 1 + (GLint)(named(&script->units, sampler) - script->units.items);
}

static frag_status read_beside(const llvmpipe_script *script, const char *name,
                               frag_bytes *contents, frag_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", script->folder, name);
    return frag_file_read(path, FILE_LIMIT, contents, error);
}

static GLint constant(const char *word) {
    static const struct {
        const char *word;
        GLint value;
    } constants[] = {
        {"rgb8", GL_RGB8},       {"rgba8", GL_RGBA8},         {"srgb8", GL_SRGB8_ALPHA8},
        {"rgba32f", GL_RGBA32F}, {"nearest", GL_NEAREST},     {"linear", GL_LINEAR},
        {"repeat", GL_REPEAT},   {"clamp", GL_CLAMP_TO_EDGE},
    };
    for (int i = 0; i < FRAG_COUNT(constants); i++)
        if (strcmp(constants[i].word, word) == 0) return constants[i].value;
    return GL_NONE;
}

static GLenum kind_of(const llvmpipe_target *image) {
    return image->height ? GL_TEXTURE_2D : GL_TEXTURE_1D;
}

static frag_status make_image(llvmpipe_script *script, char **words, frag_error *error) {
    llvmpipe_target *image = &named(&script->images, words[0])->target;
    *image = (llvmpipe_target){.width = atoi(words[1]), .height = atoi(words[2])};
    frag_bytes texels = {0};
    if (strcmp(words[6], "-") != 0)
        FRAG_TRY(read_beside(script, words[6], &texels, error));
    else if (!(texels.data = calloc((size_t)image->width * (size_t)(image->height + 1), 4)))
        return frag_fail_memory(error);
    const GLenum kind = kind_of(image);
    const GLint format = constant(words[3]);
    glActiveTexture(GL_TEXTURE0);
    glGenTextures(1, &image->texture);
    glBindTexture(kind, image->texture);
    if (kind == GL_TEXTURE_1D)
        glTexImage1D(kind, 0, format, image->width, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data);
    else
        glTexImage2D(kind, 0, format, image->width, image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     texels.data);
    llvmpipe_sampling(kind, constant(words[4]), constant(words[5]));
    free(texels.data);
    return FRAG_OK;
}

static frag_status link_files(const llvmpipe_script *script, char **names, GLuint *program,
                              frag_error *error) {
    frag_bytes vertex = {0}, fragment = {0};
    frag_status status = read_beside(script, names[0], &vertex, error);
    if (status == FRAG_OK) status = read_beside(script, names[1], &fragment, error);
    if (status == FRAG_OK) status = llvmpipe_program(vertex.data, fragment.data, program, error);
    free(vertex.data);
    free(fragment.data);
    return status;
}

/* Samplers of different types may not share a unit, even if nothing is bound to them. */
static void assign_units(llvmpipe_script *script, GLuint program) {
    GLint count = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[SCRIPT_NAME];
        GLint size = 0;
        GLenum type = 0;
        glGetActiveUniform(program, i, sizeof name, NULL, &size, &type, name);
        if (type >= GL_SAMPLER_1D && type <= GL_SAMPLER_2D_RECT_SHADOW)
            glUniform1i(glGetUniformLocation(program, name), unit_of(script, name));
    }
}

static frag_status make_program(llvmpipe_script *script, char **words, frag_error *error) {
    GLuint *program = &named(&script->programs, words[0])->program;
    frag_status status = FRAG_ERROR_DATA;
    for (char **pair = words + 1; status != FRAG_OK && pair[0] && pair[1]; pair += 2)
        status = link_files(script, pair, program, error);
    if (status == FRAG_OK) assign_units(script, *program);
    return status;
}

static frag_status use(llvmpipe_script *script, char **words, frag_error *error) {
    (void)error;
    script->program = named(&script->programs, words[0])->program;
    glUseProgram(script->program);
    return FRAG_OK;
}

/* As in a host, a uniform that is declared with another type keeps its zeros. */
static frag_status set(llvmpipe_script *script, char **words, frag_error *error) {
    (void)error;
    GLuint index = GL_INVALID_INDEX;
    glGetUniformIndices(script->program, 1, (const char *const *)words, &index);
    if (index == GL_INVALID_INDEX) return FRAG_OK;
    GLint type = 0, at = glGetUniformLocation(script->program, words[0]);
    glGetActiveUniformsiv(script->program, 1, &index, GL_UNIFORM_TYPE, &type);
    float v[MAX_WORDS];
    int count = 0;
    for (; words[count + 1]; count++) v[count] = strtof(words[count + 1], NULL);
    if (count == 1 && type == GL_FLOAT) glUniform1fv(at, 1, v);
    if (count == 2 && type == GL_FLOAT_VEC2) glUniform2fv(at, 1, v);
    if (count == 3 && type == GL_FLOAT_VEC3) glUniform3fv(at, 1, v);
    if (count == 4 && type == GL_FLOAT_VEC4) glUniform4fv(at, 1, v);
    if (count == 1 && (type == GL_INT || type == GL_BOOL)) glUniform1i(at, (int)v[0]);
    if (count == 2 && type == GL_INT_VEC2) glUniform2i(at, (int)v[0], (int)v[1]);
    if (count == 9 && type == GL_FLOAT_MAT3) glUniformMatrix3fv(at, 1, GL_FALSE, v);
    if (count == 16 && type == GL_FLOAT_MAT4) glUniformMatrix4fv(at, 1, GL_FALSE, v);
    return FRAG_OK;
}

static frag_status bind_image(llvmpipe_script *script, char **words, frag_error *error) {
    (void)error;
    if (glGetUniformLocation(script->program, words[0]) < 0) return FRAG_OK;
    const llvmpipe_target *image = &named(&script->images, words[1])->target;
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit_of(script, words[0]));
    glBindTexture(kind_of(image), image->texture);
    return FRAG_OK;
}

static void aim_at(llvmpipe_script *script, const char *name) {
    llvmpipe_target *image = &named(&script->images, name)->target;
    const bool first = !image->framebuffer;
    if (first) glGenFramebuffers(1, &image->framebuffer);
    llvmpipe_target_use(image);
    if (first) glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image->texture, 0);
}

static frag_status clear(llvmpipe_script *script, char **words, frag_error *error) {
    (void)error;
    float color[4];
    for (int i = 0; i < 4; i++) color[i] = strtof(words[i + 1], NULL);
    aim_at(script, words[0]);
    glClearBufferfv(GL_COLOR, 0, color);
    return FRAG_OK;
}

static frag_status draw(llvmpipe_script *script, char **words, frag_error *error) {
    (void)error;
    static const float triangle[] = {-1, -1, 3, -1, -1, 3}, quad[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    const char *option = words[1] ? words[1] : "";
    const bool as_quad = strcmp(option, "quad") == 0;
    aim_at(script, words[0]);
    (strcmp(option, "blend") == 0 ? glEnable : glDisable)(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, as_quad ? quad : triangle);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, as_quad ? 4 : 3);
    return FRAG_OK;
}

static frag_status swap(llvmpipe_script *script, char **words, frag_error *error) {
    (void)error;
    llvmpipe_target *a = &named(&script->images, words[0])->target, was = *a;
    llvmpipe_target *b = &named(&script->images, words[1])->target;
    *a = *b, *b = was;
    return FRAG_OK;
}

static frag_status show(llvmpipe_script *script, char **words, frag_error *error) {
    aim_at(script, words[0]);
    glFinish();
    script->frames++;
    GLenum fault = glGetError();
    return fault ? frag_fail(error, FRAG_ERROR_SYSTEM, "OpenGL error %#x", fault) : FRAG_OK;
}

static frag_status run_line(llvmpipe_script *script, char *line, frag_error *error) {
    static const struct {
        const char *name;
        command *run;
        int least_words;
    } commands[] = {
        {"image", make_image, 7}, {"program", make_program, 3},
        {"use", use, 1},          {"set", set, 2},
        {"bind", bind_image, 2},  {"clear", clear, 5},
        {"draw", draw, 1},        {"swap", swap, 2},
        {"show", show, 1},
    };
    char *words[MAX_WORDS + 1] = {0}, *rest = NULL;
    int count = 0;
    while (count < MAX_WORDS && (words[count] = strtok_r(count ? NULL : line, " \n", &rest)))
        count++;
    for (int i = 0; i < FRAG_COUNT(commands); i++)
        if (count > commands[i].least_words && strcmp(words[0], commands[i].name) == 0)
            return commands[i].run(script, words + 1, error);
    return frag_fail(error, FRAG_ERROR_DATA, "%s: a bad line starts with %s", script->folder, line);
}

frag_status llvmpipe_script_frame(llvmpipe_script *script, frag_error *error) {
    char line[1024];
    for (int shown = script->frames;
         script->frames == shown && fgets(line, sizeof line, script->file);)
        FRAG_TRY(run_line(script, line, error));
    return FRAG_OK;
}

frag_status llvmpipe_script_open(llvmpipe_script *script, const char *folder, frag_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/script.txt", folder);
    *script = (llvmpipe_script){.folder = folder, .file = fopen(path, "r")};
    return script->file ? FRAG_OK : frag_fail_errno(error, "%s", path);
}

void llvmpipe_script_close(llvmpipe_script *script) { fclose(script->file); }
