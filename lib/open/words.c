/* Options as "NAME=VALUE", for bindings. They are described and parsed as a shader's parameters
 * are, which gives the same checks and suggestions. */
#include "open/open.h"

#include "core/util.h"
#include "system/path.h"

#include <softfrag/text.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FROM_AUTO, FROM_NAME, FROM_TEXT };

typedef struct request {
    frag_program_options options;
    int from;
} request;

/* frag_param has no type for these. */
typedef enum word_kind { PARSED, DOUBLE, TEXT, LIST } word_kind;

typedef struct option {
    word_kind kind;
    frag_param param;
} option;

#define AT(member) .count = 1, .offset = offsetof(request, options.member)
#define CHOICE(names) .type = FRAG_PARAM_CHOICE, .choices = names
#define CHANNEL(n)                                                              \
    {TEXT, {"channel" #n, AT(channels[n])}}, {                                  \
        PARSED, { "kind" #n, AT(glsl.channels[n]), CHOICE(FRAG_TEXTURE_KINDS) } \
    }

static const option known[] = {
    {PARSED, {"from", .count = 1, .offset = offsetof(request, from), CHOICE("auto|name|text")}},
    {TEXT, {"name", AT(glsl.source.name)}},
    {TEXT, {"vertex", AT(glsl.vertex.name)}},
    {TEXT, {"vertex_text", AT(glsl.vertex.text)}},
    {TEXT, {"common", AT(glsl.common.name)}},
    {TEXT, {"mesh", AT(mesh_file)}},
    {TEXT, {"media", AT(media)}},
    {TEXT, {"audio", AT(audio)}},
    {TEXT, {"host", AT(host)}},
    CHANNEL(0),
    CHANNEL(1),
    CHANNEL(2),
    CHANNEL(3),
    {LIST, {"define", AT(glsl.defines)}},
    {LIST, {"include", AT(glsl.folders)}},
    {LIST, {"set", AT(values)}},
    {LIST, {"later", AT(later)}},
    {PARSED, {"opaque", AT(opaque), .type = FRAG_PARAM_BOOL}},
    {PARSED, {"stand_ins", AT(stand_ins), .type = FRAG_PARAM_BOOL}},
    {PARSED, {"precise", AT(glsl.precise), .type = FRAG_PARAM_BOOL}},
    {PARSED, {"alpha", AT(glsl.alpha), .type = FRAG_PARAM_BOOL}},
    {PARSED, {"interpret", AT(glsl.interpret), .type = FRAG_PARAM_BOOL}},
    {PARSED, {"aa", AT(aa), .type = FRAG_PARAM_INT, .min = 1, .max = FRAG_MAX_AA}},
    {PARSED,
     {"motion_blur", AT(motion_blur), .type = FRAG_PARAM_INT, .min = 1,
      .max = FRAG_MAX_MOTION_BLUR}},
    {PARSED, {"msaa", AT(msaa), .type = FRAG_PARAM_INT, .min = 1, .max = 4}},
    {PARSED, {"threads", AT(threads), .type = FRAG_PARAM_INT, .max = FRAG_MAX_THREADS}},
    {PARSED, {"isa", AT(glsl.isa), CHOICE("best|portable|avx2|avx512|neon")}},
    {DOUBLE, {"fps", AT(fps)}},
    {DOUBLE, {"timeout", AT(glsl.timeout)}},
};

static const option *find_option(const char *word, frag_error *error) {
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    frag_suggestion guess = {.word = name};
    for (const option *each = known; each < known + FRAG_COUNT(known); each++) {
        if (strcmp(each->param.name, name) == 0) return each;
        frag_suggest(&guess, each->param.name);
    }
    if (guess.nearest)
        frag_error_set(error, "no option is called '%s'; did you mean '%s'?", name, guess.nearest);
    else
        frag_error_set(error, "no option is called '%s'", name);
    return NULL;
}

static frag_status read_double(double *number, const char *name, const char *value,
                               frag_error *error) {
    char *end;
    *number = frag_strtod(value, &end);
    if (end != value && !*end && *number >= 0) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s takes a number from 0 up, not '%s'", name,
                     value);
}

static frag_status append(const char ***list, const char *value, frag_error *error) {
    size_t count = 0;
    while (*list && (*list)[count]) count++;
    const char **longer = realloc(*list, (count + 2) * sizeof *longer);
    if (!longer) return frag_fail_memory(error);
    longer[count] = value;
    longer[count + 1] = NULL;
    *list = longer;
    return FRAG_OK;
}

static frag_status take_word(request *asked, const char *word, frag_error *error) {
    const char *value = strchr(word, '=');
    if (!value++)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "an option is NAME=VALUE, not '%s'", word);
    const option *found = find_option(word, error);
    if (!found) return FRAG_ERROR_ARGUMENT;
    const frag_param *param = &found->param;
    void *member = (char *)asked + param->offset;
    switch (found->kind) {
    case TEXT: *(const char **)member = value; return FRAG_OK;
    case LIST: return append(member, value, error);
    case DOUBLE: return read_double(member, param->name, value, error);
    default:
        return frag_param_parse(&(frag_shader){.params = param, .param_count = 1}, asked,
                                param->name, value, error);
    }
}

static frag_status open_request(frag_program **program, const char *source, request *asked,
                                const char *const *words, frag_error *error) {
    for (; words && *words; words++) FRAG_TRY(take_word(asked, *words, error));
    if (asked->from == FROM_AUTO && source && strpbrk(source, "{\n") && !frag_exists(source))
        asked->from = FROM_TEXT;
    return asked->from == FROM_TEXT
               ? frag_program_open_text(program, source, &asked->options, error)
               : frag_program_open(program, source, &asked->options, error);
}

frag_status frag_program_open_with(frag_program **program, const char *source,
                                   const char *const *options, frag_error *error) {
    request asked = {0};
    *program = NULL;
    frag_status status = open_request(program, source, &asked, options, error);
    free((void *)asked.options.glsl.defines);
    free((void *)asked.options.glsl.folders);
    free((void *)asked.options.values);
    free((void *)asked.options.later);
    return status;
}
