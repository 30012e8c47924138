#include "command.h"
#include "core/error.h"
#include "image/write/output.h"
#include "request.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct porting {
    frag_glsl glsl;
    word_list defines, folders;
    const char *output, *symbol;
    char *text;
    frag_output file;
} porting;

enum option_id { NAME = 256, COMMON, VERTEX, PRECISE, ALPHA, CHANNEL0 };

static const struct option options[] = {
    {"output", required_argument, NULL, 'o'},
    {"name", required_argument, NULL, NAME},
    {"common", required_argument, NULL, COMMON},
    {"vertex", required_argument, NULL, VERTEX},
    {"precise", no_argument, NULL, PRECISE},
    {"alpha", no_argument, NULL, ALPHA},
    {"channel0", required_argument, NULL, CHANNEL0},
    {"channel1", required_argument, NULL, CHANNEL0 + 1},
    {"channel2", required_argument, NULL, CHANNEL0 + 2},
    {"channel3", required_argument, NULL, CHANNEL0 + 3},
    {0},
};

static frag_status take_option(void *context, int id, const char *name, const char *value,
                               frag_error *error) {
    porting *p = context;
    int kind;
    switch (id) {
    case 'o': p->output = value; break;
    case 'D': p->defines.items[p->defines.count++] = value; break;
    case 'I': p->folders.items[p->folders.count++] = value; break;
    case NAME: p->symbol = value; break;
    case COMMON: p->glsl.common.name = value; break;
    case VERTEX: p->glsl.vertex.name = value; break;
    case PRECISE: p->glsl.precise = true; break;
    case ALPHA: p->glsl.alpha = true; break;
    default:
        FRAG_TRY(parse_choice(name, value, "2d|cube|3d", &kind, error));
        p->glsl.channels[id - CHANNEL0] = (frag_texture_kind)kind;
    }
    return FRAG_OK;
}

/* "art/rolling-waves.glsl" gives rolling_waves_shader. */
static void symbol_from_path(const char *path, char *symbol, size_t size) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    bool usable = isalpha((unsigned char)*name) && strncmp(name, "frag", 4) != 0;
    snprintf(symbol, size, "%s%.*s_shader", usable ? "" : "glsl_", (int)strcspn(name, "."), name);
    for (char *c = symbol; *c; c++)
        if (!isalnum((unsigned char)*c)) *c = '_';
}

static bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return a && stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static frag_status port(porting *p, int argc, char **argv, frag_error *error) {
    static const syntax rules = {"o:D:I:", options, take_option, 1, 1, "a GLSL file"};
    frag_glsl *glsl = &p->glsl;
    glsl->defines = p->defines.items = calloc((size_t)argc, sizeof(char *));
    glsl->folders = p->folders.items = calloc((size_t)argc, sizeof(char *));
    if (!glsl->defines || !glsl->folders) return frag_fail_memory(error);
    FRAG_TRY(parse_arguments(argc, argv, &rules, p, &glsl->source.name, error));
    if (frag_is_project(glsl->source.name))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s is a project, and port takes one shader; render it, or load it with "
                         "frag_project_load",
                         glsl->source.name);
    if (!p->output)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "say where the C goes, as in -o shader.c");
    if (same_file(glsl->source.name, p->output) || same_file(glsl->common.name, p->output) ||
        same_file(glsl->vertex.name, p->output))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "-o %s would replace the GLSL", p->output);

    char symbol[300];
    symbol_from_path(glsl->source.name, symbol, sizeof symbol);
    FRAG_TRY(frag_glsl_port(&p->text, glsl, p->symbol ? p->symbol : symbol, error));
    FRAG_TRY(frag_output_open(&p->file, p->output, error));
    FRAG_TRY(frag_output_write(&p->file, p->text, strlen(p->text), error));
    return frag_output_commit(&p->file, error);
}

static int run(int argc, char **argv) {
    frag_error error;
    porting p = {0};
    frag_status status = port(&p, argc, argv, &error);
    frag_output_discard(&p.file);
    free(p.text);
    free(p.defines.items);
    free(p.folders.items);
    return report(status, &error);
}

const command port_command = {
    "port", "turn a GLSL shader into a C file",
    "usage: softfrag port FILE -o FILE.c [options]\n"
    "\n"
    "Writes a C file that defines one `const frag_shader`, for every instruction set. Build it\n"
    "into your program with `cc -O2`; the program then needs no compiler at run time.\n"
    "\n"
    "  -o FILE                 the C file, or - for standard output\n"
    "  --name NAME             of the C variable (waves_shader, for waves.glsl)\n"
    "  -D NAME[=VALUE]         define a macro\n"
    "  -I FOLDER               also let #include read from here\n"
    "  --common FILE           read this first, as Shadertoy's Common tab\n"
    "  --vertex FILE           a vertex shader\n"
    "  --channel0..3 KIND      what iChannel0 to 3 are: 2d, cube or 3d (2d)\n"
    "  --alpha                 keep mainImage's alpha\n"
    "  --precise               use the sine hashes' exact sine, and fuse nothing\n",
    run};
