#include "command.h"
#include "core/error.h"
#include "core/path.h"
#include "image/write/output.h"
#include "safeguards.h"
#include "subject.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct porting {
    frag_glsl glsl;
    word_list defines, folders;
    const char *output, *symbol;
    char *text;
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
    const char *kinds = TEXTURE_KINDS;
    frag_glsl *glsl = &p->glsl;
    const option_rule options[] = {
        {"output", read_text, .to = &p->output, .letter = 'o'},
        {"name", read_text, .to = &p->symbol},
        {NULL, read_words, .to = &p->defines, .letter = 'D'},
        {NULL, read_words, .to = &p->folders, .letter = 'I'},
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

static frag_status port(porting *p, int argc, char **argv, frag_error *error) {
    const frag_glsl *glsl = &p->glsl;
    FRAG_TRY(parse_porting(p, argc, argv, error));
    if (is_project(glsl->source.name))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s is a project, and port takes one shader; render it, or load it with "
                         "frag_project_load",
                         glsl->source.name);
    if (!p->output)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "say where the C goes, as in -o shader.c");

    char symbol[300];
    symbol_from_path(glsl->source.name, symbol, sizeof symbol);
    FRAG_TRY(frag_glsl_port(&p->text, glsl, p->symbol ? p->symbol : symbol, error));
    FRAG_TRY(keep_inputs(&p->inputs, p->output, error));
    return frag_output_save(p->output, p->text, strlen(p->text), error);
}

static int run(int argc, char **argv) {
    frag_error error;
    porting p = {0};
    collect_inputs(&p.inputs);
    frag_status status = port(&p, argc, argv, &error);
    stop_collecting();
    file_set_free(&p.inputs);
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
    "into your program with `cc -O2`; the program then makes no machine code as it runs.\n"
    "\n"
    "  -o FILE                 the C file, or - for standard output\n"
    "  --name NAME             of the C variable (waves_shader, for waves.glsl)\n"
    "  -D NAME[=VALUE]         define a macro\n"
    "  -I FOLDER               also let #include read from here\n"
    "  --common FILE           read this first, as Shadertoy's Common tab\n"
    "  --vertex FILE           a vertex shader\n"
    "  --channel0..3 KIND      what iChannel0 to 3 are: 2d, cube, 3d or array (2d)\n"
    "  --alpha                 keep mainImage's alpha\n"
    "  --precise               use the sine hashes' exact sine, and fuse nothing\n",
    run};
