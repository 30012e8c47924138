/* What can be checked only when all is read: the entry, and the graph of calls. */
#include "glsl/front/parser.h"

#include "core/text.h"
#include "core/util.h"

static const struct {
    const char *name, *form;
    int parameter_count, sizes[4];
} entries[] = {
    [GLSL_MAIN] = {"main", "void main()", 0, {0}},
    [GLSL_MAIN_IMAGE] = {"mainImage", "void mainImage(out vec4 color, vec2 coord)", 2, {4, 2}},
    [GLSL_MAIN_CUBEMAP] = {"mainCubemap",
                           "void mainCubemap(out vec4 color, vec2 coord, vec3 origin, vec3 ray)",
                           4,
                           {4, 2, 3, 3}},
};

static bool has_form(const glsl_function *function, glsl_entry entry) {
    if (function->parameters.count != entries[entry].parameter_count) return false;
    for (int i = 0; i < function->parameters.count; i++)
        if (function->parameters.items[i]->type !=
            frag_glsl_type(GLSL_FLOAT, entries[entry].sizes[i], 1))
            return false;
    return function->result->base == GLSL_VOID;
}

static bool try_entry(glsl_parser *p, glsl_entry entry, const char *name) {
    const glsl_symbol *symbol = frag_glsl_word(p->words, GLSL_IDENTIFIER, name)->symbol;
    const glsl_function *mismatch = NULL;
    for (int i = 0; symbol && i < symbol->overloads.count; i++) {
        glsl_function *function = symbol->overloads.items[i];
        if (!function->defined) continue;
        if (has_form(function, entry)) {
            p->program->entry = entry;
            p->program->main = function;
            return true;
        }
        mismatch = function;
    }
    if (mismatch) REFUSE(p, mismatch->at, "this must have the form '%s'", entries[entry].form);
    return false;
}

static void find_entry(glsl_parser *p) {
    const glsl_input *input = p->input;
    glsl_entry usual = input->cubemap                      ? GLSL_MAIN_CUBEMAP
                       : input->stage == GLSL_VERTEX_STAGE ? GLSL_MAIN
                                                           : GLSL_MAIN_IMAGE;
    /* A main() that gives no colour yields to a mainImage() beside it. */
    bool has_main = usual == GLSL_MAIN_IMAGE && try_entry(p, GLSL_MAIN, "main");
    if (has_main && frag_glsl_writes_color(p->program)) return;
    if ((usual == GLSL_MAIN_IMAGE && try_entry(p, usual, GLSL_MACRO_CALLER)) ||
        try_entry(p, usual, entries[usual].name) || has_main)
        return;
    for (int i = 0; i < p->symbols.count; i++) {
        const glsl_symbol *symbol = p->symbols.items[i];
        if (symbol->overloads.count && strcmp(symbol->word->text, entries[usual].name) != 0 &&
            frag_same_letters(symbol->word->text, entries[usual].name))
            REFUSE(p, symbol->overloads.items[0]->at, "the entry is spelled '%s'",
                   entries[usual].name);
    }
    REFUSE(p, (glsl_place){.source = glsl_main_piece(input)}, "the shader does not define '%s'%s",
           entries[usual].form, usual == GLSL_MAIN_IMAGE ? " or 'void main()'" : "");
}

enum { UNSEEN, UNDER_WAY = -1 };

/* Lists all that `caller` reaches, callees first, and returns the longest chain of calls from it.
 * `heights` keeps that for each function. */
static int order_callees(glsl_parser *p, const glsl_function *caller, int *heights, int depth) {
    int height = 1;
    for (int i = 0; i < caller->calls.count; i++) {
        glsl_place at = caller->calls.items[i]->at;
        glsl_function *callee = caller->calls.items[i]->function;
        int *known = &heights[callee->id];
        if (!callee->defined) REFUSE(p, at, "'%s' is declared but never defined", callee->name);
        if (*known == UNDER_WAY)
            REFUSE(p, at, "'%s' ends up calling itself, and GLSL has no recursion", callee->name);
        if (depth + *known > GLSL_MAX_NESTING)
            GLSL_LIMIT(p->context, at, "calls nest deeper than the limit of %d", GLSL_MAX_NESTING);
        if (*known == UNSEEN) {
            *known = UNDER_WAY;
            *known = order_callees(p, callee, heights, depth + 1);
            GLSL_PUSH(p->context, p->program->functions, callee);
        }
        height = frag_int_max(height, *known + 1);
    }
    return height;
}

/* A call writes only those components of an `out` argument that the callee assigns to. */
static void mark_out_arguments(const glsl_function *caller) {
    for (int c = 0; c < caller->calls.count; c++) {
        const glsl_expression *call = caller->calls.items[c];
        for (int i = 0; i < call->count; i++) {
            const glsl_variable *parameter = call->function->parameters.items[i];
            if (parameter->out)
                frag_glsl_mark_written(call->operands[i], parameter->written_components);
        }
    }
}

void frag_glsl_check_program(glsl_parser *p) {
    find_entry(p);
    if (p->asserts && p->program->entry == GLSL_MAIN_IMAGE)
        try_entry(p, GLSL_MAIN_IMAGE, frag_glsl_show_asserts(p));
    glsl_expression call = {GLSL_CALL, .at = p->program->main->at, .function = p->program->main};
    GLSL_PUSH(p->context, p->globals.calls, &call);
    order_callees(p, &p->globals, GLSL_NEW(p->context, int, p->program->function_count), 0);
    for (int i = 0; i < p->program->functions.count; i++)
        mark_out_arguments(p->program->functions.items[i]);
    mark_out_arguments(&p->globals);
}
