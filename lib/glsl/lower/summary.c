/* Summarises parts of the tree before they are lowered: what is read and written, what is worth
 * inlining, and which arrays need memory. */
#include "glsl/lower/lower.h"

enum {
    CALL_WEIGHT = 12,
    SMALL_FUNCTION = 30,  /* is inlined however often it is called */
    INLINE_GROWTH = 400,  /* that the copies of a larger one may add */
    MAX_WEIGHT = 1 << 26, /* of a function, were all its calls inlined */
    LARGEST_IN_SSA = 512  /* scalars in a variable that stays in SSA when a part is written */
};

typedef struct summarizer {
    lowering *l;
    summary found;
    int stamp;
} summarizer;

static void weigh(summarizer *s, int64_t weight) {
    s->found.weight += weight;
    s->found.whole_weight += weight;
}

/* Uniforms and global constants are the same everywhere, so no list needs them. */
static void note(summarizer *s, const glsl_variable *variable, bool written) {
    binding *known = &s->l->bindings[variable->id];
    frag_lower_spend(s->l, 1);
    s->found.unfused |= written && variable->precise;
    if (variable->storage == GLSL_UNIFORM || variable->refusal ||
        (variable->storage == GLSL_GLOBAL && variable->constant))
        return;
    if (known->used_stamp != s->stamp) GLSL_PUSH(s->l->context, s->found.used, variable);
    known->used_stamp = s->stamp;
    if (!written) return;
    if (known->written_stamp != s->stamp) GLSL_PUSH(s->l->context, s->found.written, variable);
    known->writes = known->written_stamp == s->stamp ? known->writes + 1 : 1;
    known->written_stamp = s->stamp;
}

/* Keeps a variable that is declared within the summary out of its lists. */
static void ignore(summarizer *s, const glsl_variable *variable) {
    binding *known = &s->l->bindings[variable->id];
    known->used_stamp = known->written_stamp = s->stamp;
}

static void give_memory(lowering *l, const glsl_variable *variable) {
    binding *known = &l->bindings[variable->id];
    if (known->memory || variable->type->opaque || variable->refusal) return;
    known->memory = frag_lower_new_memory(l, variable->type->size);
    if (l->module->memory_size > IR_MAX_MEMORY)
        GLSL_LIMIT(l->context, variable->at,
                   "the arrays that a pixel writes hold more than %d numbers", IR_MAX_MEMORY);
}

static void summarize_target(summarizer *s, const glsl_expression *target) {
    bool part = target->kind != GLSL_VARIABLE;
    while (target->kind != GLSL_VARIABLE) target = target->operands[0];
    bool needs_memory =
        !s->l->restart && s->l->needs_memory[target->variable->id]; /* in the second attempt */
    if (needs_memory || (part && target->type->size > LARGEST_IN_SSA))
        give_memory(s->l, target->variable);
    note(s, target->variable, true);
}

static void mark_in_exponent(lowering *l, const glsl_expression *e) {
    if (e->constant) return;
    frag_lower_enter(l, e->at);
    for (int i = 0; i < e->count; i++) mark_in_exponent(l, e->operands[i]);
    if (e->kind == GLSL_VARIABLE && !l->bindings[e->variable->id].in_exponent) {
        l->bindings[e->variable->id].in_exponent = true;
        if (e->variable->storage == GLSL_LOCAL) mark_in_exponent(l, e->variable->initializer);
    }
    frag_lower_leave(l);
}

static void summarize_exponent(summarizer *s, const glsl_expression *e) {
    if (frag_lower_is_fixed(s->l, e)) mark_in_exponent(s->l, e);
}

static void summarize_call(summarizer *s, const glsl_expression *call) {
    const function_facts *callee = &s->l->functions[call->function->id];
    for (int i = 0; i < call->count; i++) {
        const glsl_variable *parameter = call->function->parameters.items[i];
        if (parameter->out) summarize_target(s, call->operands[i]);
        if (s->l->bindings[parameter->id].in_exponent) summarize_exponent(s, call->operands[i]);
    }
    for (int i = 0; i < callee->body.used.count; i++) note(s, callee->body.used.items[i], false);
    for (int i = 0; i < callee->body.written.count; i++)
        note(s, callee->body.written.items[i], true);
    s->found.discards |= callee->body.discards;
    s->found.loops |= callee->body.loops;
    s->found.weight += callee->inlined ? callee->body.weight : CALL_WEIGHT;
    s->found.whole_weight += callee->body.whole_weight + 1;
}

static int builtin_weight(const glsl_expression *call) {
    int size = call->operands[0]->type->size;
    if (glsl_is_lookup(call->builtin)) return 12;
    if (call->builtin >= GLSL_FN_sin && call->builtin <= GLSL_FN_log2) return 6 * size;
    return call->builtin == GLSL_FN_smoothstep ? 6 * call->type->size : 2 * size;
}

static bool reads_quads(glsl_builtin builtin) {
    return glsl_is_derivative(builtin) || builtin == GLSL_FN_texture ||
           builtin == GLSL_FN_textureProj || builtin == GLSL_FN_textureOffset ||
           builtin == GLSL_FN_textureProjOffset;
}

static void summarize_expression(summarizer *s, const glsl_expression *e) {
    if (!e) return;
    frag_lower_spend(s->l, 1);
    for (int i = 0; i < e->count; i++) summarize_expression(s, e->operands[i]);
    if (e->kind == GLSL_VARIABLE) note(s, e->variable, false);
    if (e->kind == GLSL_CALL) summarize_call(s, e);
    if (e->kind == GLSL_ASSIGN || e->kind == GLSL_UPDATE || e->kind == GLSL_POSTFIX)
        summarize_target(s, e->operands[0]);
    for (int i = 0; e->kind == GLSL_BUILTIN && i < glsl_output_count(e->builtin); i++)
        summarize_target(s, e->operands[e->count - 1 - i]);
    if (e->constant) return;
    if (e->kind == GLSL_BUILTIN) {
        if (e->builtin == GLSL_FN_pow) summarize_exponent(s, e->operands[1]);
        s->found.unfused |= e->builtin == GLSL_FN_fract;
        s->l->reads_quads |= reads_quads(e->builtin);
        weigh(s, builtin_weight(e));
    } else if (e->kind == GLSL_BINARY || e->kind == GLSL_UPDATE || e->kind == GLSL_POSTFIX) {
        weigh(s, e->type->size * (e->op == GLSL_PRODUCT ? e->operands[1]->type->rows : 1));
    } else if (e->kind == GLSL_CHOICE || e->kind == GLSL_CONVERT || e->kind == GLSL_UNARY) {
        weigh(s, e->type->size);
    }
}

bool frag_lower_is_fixed(const lowering *l, const glsl_expression *e) {
    if (e->constant) return true;
    if (e->kind == GLSL_VARIABLE) return l->bindings[e->variable->id].fixed;
    bool fixed = !e->effects;
    for (int i = 0; i < e->count && fixed; i++) fixed = frag_lower_is_fixed(l, e->operands[i]);
    return fixed;
}

void frag_lower_note_if_fixed(lowering *l, const glsl_variable *v) {
    l->bindings[v->id].fixed = v->storage != GLSL_UNIFORM && !v->written && v->initializer &&
                               frag_lower_is_fixed(l, v->initializer);
}

static void summarize_statements(summarizer *s, const glsl_statement *list) {
    for (const glsl_statement *at = list; at; at = at->next) {
        if (at->kind == GLSL_DECLARE) {
            ignore(s, at->variable);
            s->found.unfused |= at->variable->precise;
            frag_lower_note_if_fixed(s->l, at->variable);
            summarize_expression(s, at->variable->initializer);
        }
        bool loop = at->kind == GLSL_LOOP || at->kind == GLSL_DO;
        if (loop || at->kind == GLSL_IF || at->kind == GLSL_CASE) weigh(s, 6);
        s->found.loops |= loop;
        s->found.discards |= at->kind == GLSL_DISCARD;
        summarize_expression(s, at->expression);
        summarize_expression(s, at->step);
        summarize_statements(s, at->body);
        summarize_statements(s, at->otherwise);
    }
}

summary frag_summarize(lowering *l, const glsl_statement *list, const glsl_expression *expression) {
    summarizer s = {.l = l, .stamp = ++l->stamp};
    summarize_statements(&s, list);
    summarize_expression(&s, expression);
    return s.found;
}

static void set_parameters_fixed(lowering *l, const glsl_function *function, bool fixed) {
    for (int i = 0; i < function->parameters.count; i++) {
        const glsl_variable *parameter = function->parameters.items[i];
        l->bindings[parameter->id].fixed = fixed && parameter->in && !parameter->written;
    }
}

/* The parameters count as fixed meanwhile, to find those that an exponent of pow() depends on. */
static void summarize_function(lowering *l, const glsl_function *function) {
    summarizer s = {.l = l, .stamp = ++l->stamp};
    for (int i = 0; i < function->parameters.count; i++) ignore(&s, function->parameters.items[i]);
    set_parameters_fixed(l, function, true);
    summarize_statements(&s, function->body);
    set_parameters_fixed(l, function, false);
    if (s.found.whole_weight > MAX_WEIGHT)
        GLSL_LIMIT(
            l->context, function->at,
            "'%s' comes to more than %d operations with all that it calls; make fewer calls, "
            "or make them in a loop",
            function->name, MAX_WEIGHT);

    function_facts *facts = &l->functions[function->id];
    facts->body = s.found;
    facts->body.unfused |= function->precise;
    /* A discard jumps to the end of the entry function, so must be a part of it. */
    facts->inlined = s.found.discards || s.found.weight <= SMALL_FUNCTION ||
                     s.found.weight * (facts->call_count - 1) <= INLINE_GROWTH;
}

void frag_summarize_program(lowering *l, const glsl_program *program) {
    l->nonuniform = program->nonuniform;
    l->bindings = GLSL_NEW(l->context, binding, program->variable_count);
    l->functions = GLSL_NEW(l->context, function_facts, program->function_count);
    for (int i = 0; i < program->functions.count; i++) {
        const glsl_function *caller = program->functions.items[i];
        for (int k = 0; k < caller->calls.count; k++)
            l->functions[caller->calls.items[k]->function->id].call_count++;
    }
    for (int i = 0; i < program->globals.count; i++)
        frag_lower_note_if_fixed(l, program->globals.items[i]);
    for (int i = 0; i < program->functions.count; i++)
        summarize_function(l, program->functions.items[i]);
    for (int i = 0; i < program->globals.count; i++)
        frag_summarize(l, NULL, program->globals.items[i]->initializer);
}
