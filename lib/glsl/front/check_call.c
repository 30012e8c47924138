/* Choosing among overloads: the one that needs the fewest conversions, and the shader's own before
 * a built-in. */
#include "glsl/front/parser.h"

#include "core/util.h"
#include "glsl/front/signature.h"

#include <limits.h>

enum { NO_FIT = INT_MAX };

typedef struct choice {
    int conversions;
    bool tied;
    glsl_function *function; /* or NULL for the built-in */
    glsl_signature signature;
} choice;

/* Adds what it takes to pass one argument. A conversion to double is the last resort. */
static int add_cost(const glsl_parser *p, int cost, const glsl_type *from, const glsl_type *to) {
    if (cost == NO_FIT || from == to) return cost;
    if (!frag_glsl_converts(p, from, to)) return NO_FIT;
    return cost + (to->base == GLSL_DOUBLE ? 2 : 1);
}

static void consider_function(const glsl_parser *p, choice *best, glsl_function *function,
                              glsl_expressions arguments) {
    if (function->parameters.count != arguments.count) return;
    int cost = 0;
    for (int i = 0; i < arguments.count; i++) {
        const glsl_variable *parameter = function->parameters.items[i];
        const glsl_type *given = arguments.items[i]->type;
        if (parameter->in) cost = add_cost(p, cost, given, parameter->type);
        if (parameter->out) cost = add_cost(p, cost, parameter->type, given);
        if (parameter->out && p->strict && given != parameter->type) return;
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
        for (int i = 0; i < arguments.count; i++) {
            const glsl_type *given = arguments.items[i]->type, *wanted = signature.parameters[i];
            bool out = signature.marks[i] == '>' && !p->strict;
            cost = add_cost(p, cost, out ? wanted : given, out ? given : wanted);
            if (signature.marks[i] == '>' && p->strict && given != wanted) cost = NO_FIT;
        }
        if (cost < best->conversions) *best = (choice){cost, .signature = signature};
    }
}

static glsl_expression *pass(glsl_parser *p, glsl_expression *argument, const glsl_type *type,
                             bool out) {
    if (!out) return frag_glsl_convert(p, argument, type->base);
    frag_glsl_check_target(p, argument);
    return argument;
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
            REFUSE(p, (*argument)->at, "a texel offset must be constant, as must a component");
        if (mark == '=') *argument = frag_glsl_fold(p, *argument);
        if (mark == '?' && vertex) REFUSE(p, (*argument)->at, "only a fragment shader has a bias");
    }
    glsl_expression *node =
        frag_glsl_node(p, GLSL_BUILTIN, signature->result, at, arguments.count, arguments.items);
    node->builtin = builtin;
    node->effects |= glsl_output_count(builtin) > 0;
    node->constant &= !glsl_is_unordered(builtin);
    return node;
}

/* A subpass input is read at the fragment's own pixel, so that becomes the second argument. */
static glsl_expressions with_own_pixel(glsl_parser *p, glsl_place at, glsl_expressions given) {
    const glsl_symbol *coord = frag_glsl_word(p->words, GLSL_IDENTIFIER, "gl_FragCoord")->symbol;
    if (!coord) REFUSE(p, at, "only a fragment shader has subpass inputs");
    glsl_expression *whole = frag_glsl_check_variable(p, at, coord->variable);
    glsl_expression *pixel = frag_glsl_check_constructor(p, at, frag_glsl_type(GLSL_INT, 2, 1),
                                                         (glsl_expressions){&whole, 1, 1});
    glsl_expressions all = {0};
    for (int i = 0; i < given.count; i++) {
        GLSL_PUSH(p->context, all, given.items[i]);
        if (i == 0) GLSL_PUSH(p->context, all, pixel);
    }
    return all;
}

/* shadow2D and its kin give their one number as a luminance. */
static glsl_expression *as_luminance(glsl_parser *p, glsl_expression *visibility) {
    glsl_expression *parts[] = {
        frag_glsl_node(p, GLSL_SPLAT, frag_glsl_type(GLSL_FLOAT, 3, 1), visibility->at, 1,
                       &visibility),
        frag_glsl_literal(p, visibility->at, GLSL_FLOAT, (glsl_value){.f = 1})};
    return frag_glsl_node(p, GLSL_CONSTRUCT, frag_glsl_type(GLSL_FLOAT, 4, 1), visibility->at, 2,
                          parts);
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
    if (symbol->has_builtin && symbol->builtin == GLSL_FN_subpassLoad && !symbol->overloads.count)
        arguments = with_own_pixel(p, name->at, arguments);
    choice best = {.conversions = NO_FIT};
    for (int i = 0; i < symbol->overloads.count; i++)
        consider_function(p, &best, symbol->overloads.items[i], arguments);
    if (symbol->has_builtin) consider_builtin(p, &best, symbol->builtin, arguments);
    if (best.conversions == NO_FIT || best.tied)
        refuse_call(p, name, arguments, best.conversions != NO_FIT);
    if (best.function) return call_function(p, name->at, best.function, arguments);
    glsl_expression *call = call_builtin(p, name->at, symbol->builtin, &best.signature, arguments);
    bool old_shadow = strncmp(name->word->text, "shadow", 6) == 0 && glsl_is_scalar(call->type);
    return old_shadow ? as_luminance(p, call) : call;
}
