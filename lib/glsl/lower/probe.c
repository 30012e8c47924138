/* Probes for the steps of a trace: assignments, calls, branches and loops. */
#include "glsl/lower/probe.h"

static bool shows_steps(const lowering *l, glsl_place at) {
    return ir_is_probing(l->module, PROBE_STEPS) && glsl_is_users(at) && !l->unreachable;
}

void frag_probe_enter(lowering *l, glsl_place at) {
    ir_probes *probes = l->module->probes;
    const glsl_place *outer = l->module->at;
    GLSL_RESERVE(l->context, probes->outer, l->recursion + 1);
    probes->outer.items[l->recursion] = outer;
    if (!glsl_is_users(at) || (outer && outer->source == at.source && outer->line == at.line))
        return;
    glsl_place *inner = GLSL_NEW(l->context, glsl_place, 1);
    *inner = at;
    l->module->at = inner;
}

static void probe(lowering *l, int site, ir_node *word) {
    if (word->type == IR_SAMPLER) word = INT(0); /* which must not become varying */
    frag_lower_pin(l, &(ir_node){.op = IR_PROBE,
                                 .type = IR_NONE,
                                 .rate = IR_VARYING,
                                 .count = 1,
                                 .operands = &word,
                                 .value.i = site});
}

void frag_probe_site(lowering *l, ir_site site, const operand *operands, scalars value) {
    ir_nodes words = {0};
    for (int k = 0; k < site.operand_count; k++) {
        site.operands[k] = operands[k].type;
        for (int i = 0; i < ir_shown_words(operands[k].type); i++)
            GLSL_PUSH(l->context, words, operands[k].value[i]);
    }
    for (int i = 0; i < ir_shown_words(site.type); i++) GLSL_PUSH(l->context, words, value[i]);
    if (!words.count) GLSL_PUSH(l->context, words, INT(0));
    site.words = words.count;
    site.vertex = l->vertex;
    const int number = ir_add_site(l->module, site);
    for (int i = 0; i < words.count; i++) probe(l, number, words.items[i]);
}

/* In scalars, from the start of the variable. */
static ir_node *offset_of(lowering *l, const lvalue *p) {
    if (!p->choice) return INT(p->first);
    if (p->variable->memory) return OP2(IADD, p->choice, INT(p->first));
    scalars offsets = frag_lower_scalars(l, p->offset_count);
    for (int i = 0; i < p->offset_count; i++) offsets[i] = INT(p->first + p->offsets[i]);
    return frag_ir_pick(l->module, offsets, p->offset_count, p->choice);
}

static void probe_lvalue(lowering *l, glsl_place at, const glsl_variable *variable, lvalue p) {
    if (!shows_steps(l, at) || !*variable->name || glsl_item(p.type)->base == GLSL_SAMPLER) return;
    ir_node *offset = offset_of(l, &p);
    frag_probe_site(l,
                    (ir_site){SITE_ASSIGN, at, .name = variable->name, .variable = variable->type,
                              .type = p.type, .operand_count = 1},
                    &(operand){frag_glsl_type(GLSL_INT, 1, 1), &offset, false},
                    frag_lower_read(l, p));
}

void frag_probe_variable(lowering *l, const glsl_variable *variable) {
    if (l->module->probes) probe_lvalue(l, variable->at, variable, frag_lower_whole(l, variable));
}

/* A swizzle shows the whole vector. */
void frag_probe_write(lowering *l, const glsl_expression *target, lvalue to) {
    if (!l->module->probes) return;
    frag_probe_set(l, to);
    const glsl_place at = target->at;
    while (target->kind == GLSL_SWIZZLE) target = target->operands[0];
    to.swizzled = false, to.type = target->type;
    while (target->kind != GLSL_VARIABLE) target = target->operands[0];
    probe_lvalue(l, at, target->variable, to);
}

/* Those that the shader uses without declaring them stand at the start of its main function. */
void frag_probe_inputs(lowering *l, const glsl_program *program) {
    for (int i = 0; l->module->probes && i < program->globals.count; i++) {
        const glsl_variable *v = program->globals.items[i];
        if ((v->storage == GLSL_INPUT || v->storage == GLSL_UNIFORM) && v->used &&
            !v->for_prelude && !v->type->opaque)
            probe_lvalue(l, glsl_is_users(v->at) ? v->at : program->main->at, v,
                         frag_lower_whole(l, v));
    }
}

void frag_probe_statement(lowering *l, const glsl_statement *s, scalars value) {
    if (!shows_steps(l, s->at)) return;
    ir_site site = {SITE_DISCARD, .at = s->at};
    if (value) site.kind = SITE_IF, site.type = s->expression->type;
    if (s->kind == GLSL_RETURN) site.kind = SITE_RETURN, site.name = l->in.result->name;
    frag_probe_site(l, site, NULL, value);
}

void frag_probe_passage(lowering *l, int site, ir_passage passage) {
    if (site >= 0 && !l->unreachable) probe(l, site, INT(passage));
}

static int start_passage(lowering *l, ir_site_kind kind, glsl_place at, const char *name) {
    const int site = ir_add_site(l->module, (ir_site){kind, at, l->vertex, 1, .name = name});
    frag_probe_passage(l, site, PASSAGE_START);
    return site;
}

/* A host's function counts as a built-in one, and a host's call stands at the function itself. */
int frag_probe_call(lowering *l, const glsl_function *function) {
    if (!shows_steps(l, function->at)) return -1;
    return start_passage(l, SITE_CALL, l->module->at ? *l->module->at : function->at,
                         function->name);
}

int frag_probe_loop(lowering *l, const glsl_statement *loop) {
    bool counted = ir_is_probing(l->module, PROBE_LOOPS) && glsl_is_users(loop->at);
    return counted || shows_steps(l, loop->at) ? start_passage(l, SITE_LOOP, loop->at, NULL) : -1;
}
