#include "command.h"
#include "safeguards.h"
#include "system/handle.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct porting {
    frag_glsl glsl;
    word_list defines, folders;
    const char *output, *header_path, *symbol, *host;
    char *text, *header;
    file_set inputs;
} porting;

/* "art/rolling-waves.glsl" gives rolling_waves_shader. */
static void symbol_from_path(const char *path, char *symbol, size_t size) {
    const char *name = frag_base_name(path);
    bool usable = isalpha((unsigned char)*name) && strncmp(name, "frag", 4) != 0;
    snprintf(symbol, size, "%s%.*s_shader", usable ? "" : "glsl_", (int)strcspn(name, "."), name);
    for (char *c = symbol; *c; c++)
        if (!isalnum((unsigned char)*c)) *c = '_';
}

static frag_status parse_porting(porting *p, int argc, char **argv, frag_error *error) {
    const char *kinds = "2d|cube|3d|array";
    frag_glsl *glsl = &p->glsl;
    const option_rule options[] = {
        {"output", read_text, .to = &p->output, .letter = 'o'},
        {"header", read_text, .to = &p->header_path},
        {"name", read_text, .to = &p->symbol},
        {NULL, read_words, .to = &p->defines, .letter = 'D'},
        {NULL, read_words, .to = &p->folders, .letter = 'I'},
        {"host", read_text, .to = &p->host},
        {"opaque", read_switch, .to = &glsl->opaque},
        {"common", read_text, .to = &glsl->common.name},
        {"vertex", read_text, .to = &glsl->vertex.name},
        {"precise", read_switch, .to = &glsl->precise},
        {"alpha", read_switch, .to = &glsl->alpha},
        {"channel0", read_choice, .to = &glsl->channels[0], .choices = kinds},
        {"channel1", read_choice, .to = &glsl->channels[1], .choices = kinds},
        {"channel2", read_choice, .to = &glsl->channels[2], .choices = kinds},
        {"channel3", read_choice, .to = &glsl->channels[3], .choices = kinds},
        {0}};
    FRAG_TRY(parse_arguments(argc, argv, &(syntax){{options}, 1, 1, "a GLSL file"},
                             &glsl->source.name, error));
    glsl->defines = p->defines.items;
    glsl->folders = p->folders.items;
    return FRAG_OK;
}

/* The user did not name the header, so it may replace only one that `port` wrote. */
static bool may_replace(const char *path) {
    char start[sizeof FRAG_PORTED_BANNER] = "";
    if (!frag_exists(path)) return true;
    FILE *file = frag_is_regular_file(path) ? frag_fopen(path) : NULL;
    if (!file) return false;
    bool ours = fgets(start, sizeof start, file) && strcmp(start, FRAG_PORTED_BANNER) == 0;
    fclose(file);
    return ours;
}

/* waves.h for waves.c, or NULL if there is to be no header. */
static const char *usual_header(const char *output, char path[FRAG_MAX_PATH]) {
    if (!frag_has_extension(output, "c")) return NULL;
    snprintf(path, FRAG_MAX_PATH, "%.*sh", (int)strlen(output) - 1, output);
    if (may_replace(path)) return path;
    print_line(stderr,
               "softfrag: %s is not from `port`, so it is kept; name the header with --header",
               path);
    return NULL;
}

static frag_status save(const porting *p, frag_error *error) {
    char beside[FRAG_MAX_PATH];
    FRAG_TRY(refuse_overwrite(&p->inputs, p->output, error));
    const char *header = p->header_path ? p->header_path : usual_header(p->output, beside);
    if (header && is_same_file(header, p->output))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "the header needs a file of its own");
    if (header) FRAG_TRY(refuse_overwrite(&p->inputs, header, error));
    if (header) FRAG_TRY(frag_file_save(header, p->header, strlen(p->header), error));
    return frag_file_save(p->output, p->text, strlen(p->text), error);
}

static frag_status port(porting *p, int argc, char **argv, frag_error *error) {
    const frag_glsl *glsl = &p->glsl;
    FRAG_TRY(parse_porting(p, argc, argv, error));
    if (frag_source_kind_of(glsl->source.name) == FRAG_SOURCE_PROJECT)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s is a project, and port takes one shader; render it, or load it with "
                         "frag_program_open",
                         glsl->source.name);
    if (!p->output)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "say where the C goes, as in -o shader.c");

    char symbol[300];
    symbol_from_path(glsl->source.name, symbol, sizeof symbol);
    FRAG_TRY(
        frag_host_port(&p->text, &p->header, glsl, p->host, p->symbol ? p->symbol : symbol, error));
    return save(p, error);
}

static int run(int argc, char **argv) {
    frag_error error = {0};
    porting p = {0};
    collect_inputs(&p.inputs);
    frag_status status = port(&p, argc, argv, &error);
    stop_collecting();
    file_set_free(&p.inputs);
    free(p.text);
    free(p.header);
    free(p.defines.items);
    free(p.folders.items);
    return report(status, &error);
}

const command port_command = {
    "port", "turn a GLSL shader into a C file",
    "usage: softfrag port FILE -o FILE.c [options]\n"
    "\n"
    "Writes a C file that defines one `const frag_shader`, for every instruction set. Build it\n"
    "into your program with `cc -O2`; the program then makes no machine code as it runs.\n"
    "\n"
    "  -o FILE                 the C file, or - for standard output\n"
    "  --header FILE           declares it, and a struct of its uniforms (waves.h, for waves.c)\n"
    "  --name NAME             of the C variable (waves_shader, for waves.glsl)\n"
    "  -D NAME[=VALUE]         define a macro\n"
    "  -I FOLDER               also let #include read from here\n"
    "  --host NAME             what it was written for, as in `render`\n"
    "  --common FILE           read this first, as Shadertoy's Common tab\n"
    "  --vertex FILE           a vertex shader\n"
    "  --channel0..3 KIND      what iChannel0 to 3 are: 2d, cube, 3d or array (2d)\n"
    "  --alpha                 keep mainImage's alpha\n"
    "  --opaque                force alpha to 1\n"
    "  --precise               use the sine hashes' exact sine, and fuse nothing\n",
    run};
