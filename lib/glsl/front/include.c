/* #include, which reads only regular files under the folders that the caller allows. */
#include "glsl/front/preprocess.h"

#include "core/path.h"

/* With links and ".." resolved, or NULL if nothing is there. */
static const char *real_path(glsl_context *context, const char *path) {
    char resolved[FRAG_MAX_PATH];
    return frag_real_path(resolved, path) ? frag_glsl_format(context, "%s", resolved) : NULL;
}

static bool is_allowed(const glsl_preprocessor *pp, const char *path) {
    if (!frag_is_regular_file(path)) return false;
    for (const char *const *folder = pp->input->folders; folder && *folder; folder++)
        if (frag_path_is_under(path, *folder)) return true;
    return false;
}

/* Looks beside the including file, then in each folder. A file outside them gets the message of one
 * that is missing, so that a shader cannot learn what exists there. */
static const char *find(const glsl_preprocessor *pp, glsl_place at, const char *name) {
    const char *includer = at.source->name;
    int folder_length = frag_root_length(name) ? 0 : (int)(frag_base_name(includer) - includer);
    const char *path = frag_glsl_format(pp->context, "%.*s%s", folder_length, includer, name);
    for (const char *const *folder = pp->input->folders; !is_allowed(pp, path); folder++) {
        if (!folder || !*folder)
            GLSL_ERROR(frag_glsl_hinting(pp->context, FRAG_HINT_INCLUDE_FOLDER), at,
                       "no file '%.200s' under the shader's folder or an include folder", name);
        path = frag_glsl_format(pp->context, "%s/%s", *folder, name);
    }
    return path;
}

static const char *read_name(glsl_context *context, glsl_lexer *line) {
    const char *start = line->at.source->text + line->offset;
    size_t room = line->at.source->size - line->offset, length = 1;
    char closing = room && *start == '<' ? '>' : '"';
    while (length < room && start[length] != closing && !strchr("\r\n", start[length])) length++;
    if (length >= room || start[length] != closing || (*start != '"' && *start != '<'))
        GLSL_ERROR(context, line->at, "expected a file's name in quotes");
    line->offset += (uint32_t)length + 1;
    return frag_glsl_format(context, "%.*s", (int)length - 1, start + 1);
}

glsl_source frag_glsl_read(glsl_context *context, glsl_place at, const char *path) {
    frag_bytes contents;
    frag_error error;
    frag_status status = frag_text_read(path, GLSL_MAX_SOURCE, &contents, &error);
    if (status != FRAG_OK) frag_glsl_fail(context, status, at, "%s", error.message);
    frag_glsl_adopt(context, contents.data, contents.size);
    return (glsl_source){path, contents.data, .size = contents.size};
}

static const glsl_source *read_source(glsl_preprocessor *pp, glsl_place at, const char *path) {
    glsl_source *file = GLSL_NEW(pp->context, glsl_source, 1);
    *file = frag_glsl_read(pp->context, at, path);
    pp->included_size += file->size;
    if (pp->included_size > GLSL_MAX_SOURCE)
        GLSL_LIMIT(pp->context, at, "the included files pass the limit of %d MB in all",
                   GLSL_MAX_SOURCE >> 20);
    return file;
}

const glsl_source *frag_glsl_include(glsl_preprocessor *pp, glsl_lexer *line) {
    frag_glsl_line_ends(line);
    glsl_place at = line->at;
    const char *path = find(pp, at, read_name(pp->context, line));
    /* Hosts that paste files in before the compiler sees them pass over a semicolon. */
    while (!frag_glsl_line_ends(line))
        if (strcmp(frag_glsl_lex(line).word->text, ";") != 0)
            GLSL_ERROR(pp->context, at, "expected one file's name alone");
    if (++pp->includes > GLSL_MAX_INCLUDES)
        GLSL_LIMIT(pp->context, at, "past the limit of %d includes", GLSL_MAX_INCLUDES);

    const char *real = real_path(pp->context, path);
    for (int i = 0; real && i < pp->read_once.count; i++)
        if (strcmp(pp->read_once.items[i], real) == 0) return NULL;
    if (pp->files.count > GLSL_MAX_INCLUDE_DEPTH)
        GLSL_LIMIT(pp->context, at,
                   "includes nest deeper than the limit of %d; does a file include itself?",
                   GLSL_MAX_INCLUDE_DEPTH);
    const glsl_source *file = read_source(pp, at, path);
    if (pp->input->include_once) frag_glsl_include_once(pp, file);
    return file;
}

void frag_glsl_include_once(glsl_preprocessor *pp, const glsl_source *file) {
    if (pp->read_once.count == GLSL_MAX_INCLUDES) return;
    const char *real = real_path(pp->context, file->name);
    if (real) GLSL_PUSH(pp->context, pp->read_once, real);
}
