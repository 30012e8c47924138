/* Choosing among overloads: the one that needs the fewest conversions, and the shader's own before
 * a built-in. */
#include "glsl/front/parser.h"

#include "core/util.h"
#include "glsl/front/signature.h"

#include <limits.h>

enum { NO_FIT = INT_MAX };

static const struct {
    const char *name;
    glsl_builtin builtin;
} old_names[] = {
    {"texture2D", GLSL_FN_texture},
    {"texture3D", GLSL_FN_texture},
    {"textureCube", GLSL_FN_texture},
    {"texture2DProj", GLSL_FN_textureProj},
    {"texture3DProj", GLSL_FN_textureProj},
    {"texture2DLod", GLSL_FN_textureLod},
    {"texture3DLod", GLSL_FN_textureLod},
    {"textureCubeLod", GLSL_FN_textureLod},
    {"texture2DProjLod", GLSL_FN_textureProjLod},
    {"texture3DProjLod", GLSL_FN_textureProjLod},
    {"texture2DLodEXT", GLSL_FN_textureLod},
    {"textureCubeLodEXT", GLSL_FN_textureLod},
    {"texture2DProjLodEXT", GLSL_FN_textureProjLod},
    {"texture2DGradEXT", GLSL_FN_textureGrad},
    {"textureCubeGradEXT", GLSL_FN_textureGrad},
    {"texture2DProjGradEXT", GLSL_FN_textureProjGrad},
};

static void bind(glsl_parser *p, const char *name, glsl_builtin builtin) {
    glsl_symbol *symbol = frag_glsl_bind(p, name, GLSL_IS_FUNCTION);
    symbol->has_builtin = true;
    symbol->builtin = builtin;
}

void frag_glsl_bind_builtins(glsl_parser *p) {
    for (glsl_builtin builtin = 0; builtin < GLSL_BUILTIN_COUNT; builtin++)
        bind(p, frag_glsl_builtin_name(builtin), builtin);
    for (int i = 0; i < FRAG_COUNT(old_names) && p->program->version != 300; i++)
        bind(p, old_names[i].name, old_names[i].builtin);
}

typedef struct choice {
    int conversions;
    bool tied;
    glsl_function *function; /* or NULL for the built-in */
    glsl_signature signature;
} choice;

/* Adds what it takes to pass one argument. */
static int add_cost(const glsl_parser *p, int cost, const glsl_expression *argument,
                    const glsl_type *type, bool out) {
    if (cost == NO_FIT || argument->type == type) return cost;
    return !out && frag_glsl_converts(p, argument->type, type) ? cost + 1 : NO_FIT;
}

static void consider_function(const glsl_parser *p, choice *best, glsl_function *function,
                              glsl_expressions arguments) {
    if (function->parameters.count != arguments.count) return;
    int cost = 0;
    for (int i = 0; i < arguments.count; i++) {
        const glsl_variable *parameter = function->parameters.items[i];
        cost = add_cost(p, cost, arguments.items[i], parameter->type, parameter->out);
    }
    best->tied |= cost == best->conversions;
    if (cost < best->conversions) *best = (choice){cost, .function = function};
}

static void consider_builtin(const glsl_parser *p, choice *best, glsl_builtin builtin,
                             glsl_expressions arguments) {
    for (const char *text = frag_glsl_signatures(builtin); text; text = strchr(text, ' ')) {
        text += *text == ' ';
        glsl_signature signature;
        if (!frag_glsl_read_signature(text, arguments.items, arguments.count, &signature)) continue;
        int cost = 0;
        for (int i = 0; i < arguments.count; i++)
            cost = add_cost(p, cost, arguments.items[i], signature.parameters[i],
                            signature.marks[i] == '>');
        if (cost < best->conversions) *best = (choice){cost, .signature = signature};
    }
}

static glsl_expression *pass(glsl_parser *p, glsl_expression *argument, const glsl_type *type,
                             bool out) {
    if (out) frag_glsl_check_target(p, argument);
    return frag_glsl_convert(p, argument, type->base);
}

static glsl_expression *call_function(glsl_parser *p, glsl_place at, glsl_function *function,
                                      glsl_expressions arguments) {
    for (int i = 0; i < arguments.count; i++) {
        const glsl_variable *parameter = function->parameters.items[i];
        arguments.items[i] = pass(p, arguments.items[i], parameter->type, parameter->out);
    }
    glsl_expression *node =
        frag_glsl_node(p, GLSL_CALL, function->result, at, arguments.count, arguments.items);
    node->function = function;
    GLSL_PUSH(p->context, p->function->calls, node);
    return node;
}

static glsl_expression *call_builtin(glsl_parser *p, glsl_place at, glsl_builtin builtin,
                                     const glsl_signature *signature, glsl_expressions arguments) {
    bool vertex = p->program->stage == GLSL_VERTEX_STAGE;
    if (vertex && glsl_is_derivative(builtin))
        REFUSE(p, at, "only a fragment shader has derivatives");
    for (int i = 0; i < arguments.count; i++) {
        glsl_expression **argument = &arguments.items[i];
        char mark = signature->marks[i];
        *argument = pass(p, *argument, signature->parameters[i], mark == '>');
        if (mark == '>') frag_glsl_mark_written(*argument, GLSL_ALL_COMPONENTS);
        if (mark == '=' && !(*argument)->constant)
            REFUSE(p, (*argument)->at, "a texel offset must be constant");
        if (mark == '=') *argument = frag_glsl_fold(p, *argument);
        if (mark == '?' && vertex) REFUSE(p, (*argument)->at, "only a fragment shader has a bias");
    }
    glsl_expression *node =
        frag_glsl_node(p, GLSL_BUILTIN, signature->result, at, arguments.count, arguments.items);
    node->builtin = builtin;
    node->effects |= builtin == GLSL_FN_modf;
    return node;
}

static const char *add_type(const glsl_parser *p, const char *list, const glsl_type *type) {
    if (strlen(list) > 200) return list;
    return frag_glsl_format(p->context, "%s%s%s", list, *list ? ", " : "", type->name);
}

static _Noreturn void refuse_call(const glsl_parser *p, const glsl_token *name,
                                  glsl_expressions arguments, bool tied) {
    const glsl_symbol *symbol = name->word->symbol;
    const char *given = "", *wanted = "";
    for (int i = 0; i < arguments.count; i++) given = add_type(p, given, arguments.items[i]->type);
    if (symbol->has_builtin && glsl_is_lookup(symbol->builtin) &&
        strncmp(given, "sampler2D, vec3", 15) == 0)
        GLSL_ERROR(
            frag_glsl_hinting(p->context, FRAG_HINT_CHANNEL_KIND), name->at,
            "no form of '%s' takes (%s); if this channel is a cubemap or a 3D texture, bind one "
            "to it",
            name->word->text, given);
    if (symbol->overloads.count != 1 || symbol->has_builtin)
        REFUSE(p, name->at, "%s form of '%s' takes (%s)", tied ? "more than one" : "no",
               name->word->text, given);
    const glsl_function *only = symbol->overloads.items[0];
    for (int i = 0; i < only->parameters.count; i++)
        wanted = add_type(p, wanted, only->parameters.items[i]->type);
    REFUSE(p, name->at, "'%s' takes (%s), not (%s)", only->name, wanted, given);
}

glsl_expression *frag_glsl_check_call(glsl_parser *p, const glsl_token *name,
                                      glsl_expressions arguments) {
    const glsl_symbol *symbol = name->word->symbol;
    choice best = {.conversions = NO_FIT};
    for (int i = 0; i < symbol->overloads.count; i++)
        consider_function(p, &best, symbol->overloads.items[i], arguments);
    if (symbol->has_builtin) consider_builtin(p, &best, symbol->builtin, arguments);
    if (best.conversions == NO_FIT || best.tied)
        refuse_call(p, name, arguments, best.conversions != NO_FIT);
    return best.function ? call_function(p, name->at, best.function, arguments)
                         : call_builtin(p, name->at, symbol->builtin, &best.signature, arguments);
}
