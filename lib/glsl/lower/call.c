/* Lowers calls. Most are inlined. A large function with several callers stays a function, to keep
 * the code small: the globals that it uses become more parameters and results. */
#include "glsl/lower/probe.h"

enum {
    RECENT_CALLS = 8,          /* that a new one is compared with */
    SPECULATIVE_WEIGHT = 400,  /* of a function that is inlined for its per-frame arguments */
    SPECULATIVE_TOTAL = 2000,  /* the cost of all such copies */
    MOST_PASSED = 256,         /* scalars that are worth copying for a call */
    SPECULATIVE_WORK = 1 << 20 /* lowering work after which nothing is inlined speculatively */
};

/* A copy of a function for some fixed inputs. Its inputs are the scalars of its parameters, and
 * then those of the globals that it uses. */
typedef struct specialization {
    ir_function *function;
    scalars fixed; /* for each that goes in, the per-frame value that it has here, or NULL */
    ir_nodes calls;
    bool pure; /* its results depend on nothing but what goes in */
} specialization;

scalars frag_lower_inline(lowering *l, const glsl_function *function, scalars *arguments) {
    for (int i = 0; i < function->parameters.count; i++) {
        const glsl_variable *parameter = function->parameters.items[i];
        frag_lower_declare(l, parameter, arguments[i]);
        if (parameter->in) frag_probe_variable(l, parameter);
    }

    /* A hash function depends on its last bits, and many GPUs leave it unfused. */
    activation outer = l->in;
    label end;
    binding *result = frag_lower_temporary(l, function->result);
    result->name = function->name;
    l->in = (activation){.on_return = &end, .result = result};
    l->in.fuse = !l->precise && !l->functions[function->id].body.unfused;
    frag_lower_open_scope(l, &end);
    frag_lower_statements(l, function->body);
    frag_lower_close_scope(l, &end);
    l->in = outer;

    for (int i = 0; i < function->parameters.count; i++) {
        const glsl_variable *parameter = function->parameters.items[i];
        if (parameter->out) arguments[i] = frag_lower_read(l, frag_lower_whole(l, parameter));
    }
    return result->value;
}

static void append(lowering *l, ir_nodes *list, scalars value, const glsl_type *type) {
    for (int i = 0; i < type->size; i++) GLSL_PUSH(l->context, *list, value[i]);
    frag_lower_spend(l, type->size);
}

/* Gives the next value from a flat list. */
static scalars take(scalars *from, const glsl_type *type) {
    *from += type->size;
    return *from - type->size;
}

/* The binding of a global that a call passes by value, or NULL. */
static binding *passed(const lowering *l, const glsl_variable *global) {
    binding *known = &l->bindings[global->id];
    return known->memory ? NULL : known;
}

static void append_globals(lowering *l, ir_nodes *list, const variable_list *globals) {
    for (int i = 0; i < globals->count; i++) {
        const binding *known = passed(l, globals->items[i]);
        if (known) append(l, list, known->value, known->type);
    }
}

static void take_globals(lowering *l, scalars from, const variable_list *globals) {
    for (int i = 0; i < globals->count; i++) {
        binding *known = passed(l, globals->items[i]);
        if (known) frag_lower_assign(l, known, take(&from, known->type));
    }
}

/* Lowers the body with `inputs` flat, and lists its results likewise. */
static ir_nodes lower_flat(lowering *l, const glsl_function *function, scalars inputs) {
    const summary *body = &l->functions[function->id].body;
    glsl_variable **parameters = function->parameters.items;
    scalars *arguments = GLSL_NEW(l->context, scalars, function->parameters.count);
    for (int i = 0; i < function->parameters.count; i++)
        if (parameters[i]->in) arguments[i] = take(&inputs, parameters[i]->type);
    take_globals(l, inputs, &body->used);

    ir_nodes results = {0};
    append(l, &results, frag_lower_inline(l, function, arguments), function->result);
    for (int i = 0; i < function->parameters.count; i++)
        if (parameters[i]->out) append(l, &results, arguments[i], parameters[i]->type);
    append_globals(l, &results, &body->written);
    return results;
}

static ir_function *lower_function(lowering *l, const glsl_function *function,
                                   const ir_nodes *inputs, scalars fixed) {
    lowering outer = *l;
    ir_function *made = frag_lower_open_function(l, function->name);
    scalars values = frag_lower_scalars(l, inputs->count);
    for (int i = 0; i < inputs->count; i++)
        values[i] =
            fixed[i] ? fixed[i] : frag_ir_parameter(l->module, made, inputs->items[i]->type);
    l->nesting++;
    frag_lower_close_function(l, lower_flat(l, function, values));
    l->nesting--;
    frag_lower_undo(l, outer.undo_log.count);

    l->function = outer.function;
    l->block = outer.block;
    l->unreachable = outer.unreachable;
    l->copies = outer.copies;
    return made;
}

/* For each input, the constant that it is if it belongs to a fixed parameter, or NULL. */
static scalars fixed_arguments(lowering *l, const glsl_function *function, const ir_nodes *inputs) {
    scalars fixed = frag_lower_scalars(l, inputs->count);
    for (int p = 0, i = 0; p < function->parameters.count; p++) {
        const glsl_variable *parameter = function->parameters.items[p];
        for (int k = 0; parameter->in && k < parameter->type->size; k++, i++)
            if (l->bindings[parameter->id].fixed && ir_is_constant(inputs->items[i]))
                fixed[i] = inputs->items[i];
    }
    return fixed;
}

static bool fits(const specialization *candidate, const ir_nodes *inputs, scalars arguments,
                 int first_global) {
    for (int i = 0; i < first_global; i++)
        if (candidate->fixed[i] != arguments[i]) return false;
    for (int i = first_global; i < inputs->count; i++)
        if (candidate->fixed[i] && candidate->fixed[i] != inputs->items[i]) return false;
    return true;
}

/* The inputs from `first_global` on are globals. Those with per-frame values are built in, so that
 * work on them is still done once a frame. So are fixed arguments, so that pow() gives what it
 * would if the call were inlined. */
static specialization *specialize(lowering *l, const glsl_function *function,
                                  const ir_nodes *inputs, int first_global) {
    function_facts *facts = &l->functions[function->id];
    scalars arguments = fixed_arguments(l, function, inputs);
    for (int i = 0; i < facts->specializations.count; i++)
        if (fits(facts->specializations.items[i], inputs, arguments, first_global))
            return facts->specializations.items[i];

    specialization *made = GLSL_NEW(l->context, specialization, 1);
    made->fixed = arguments;
    for (int i = first_global; i < inputs->count; i++) {
        bool per_frame = inputs->items[i]->rate <= IR_FRAME;
        for (int k = 0; k < facts->specializations.count; k++)
            per_frame = per_frame && facts->specializations.items[k]->fixed[i] == inputs->items[i];
        if (per_frame) made->fixed[i] = inputs->items[i];
    }
    made->function = lower_function(l, function, inputs, made->fixed);
    GLSL_PUSH(l->context, facts->specializations, made);
    made->pure = !l->module->probes || ir_is_probing(l->module, PROBE_BLOCKS);
    for (int i = 0; i < facts->body.used.count; i++)
        made->pure = made->pure && passed(l, facts->body.used.items[i]);
    return made;
}

/* A dominating call with the same operands, or NULL. */
static ir_node *find_call(const lowering *l, const specialization *callee, scalars operands) {
    int count = callee->calls.count;
    for (int c = count - 1; callee->pure && c >= 0 && c >= count - RECENT_CALLS; c--) {
        ir_node *call = callee->calls.items[c];
        bool same = true;
        for (int i = 0; i < call->count; i++) same = same && call->operands[i] == operands[i];
        if (same && frag_ir_dominates(call->block, l->block)) return call;
    }
    return NULL;
}

/* A call's results are the nodes that follow it. */
static ir_node *make_call(lowering *l, specialization *callee, scalars operands) {
    ir_node *call = frag_lower_pin(l, &(ir_node){.op = IR_CALL,
                                                 .type = IR_NONE,
                                                 .count = callee->function->parameters.count,
                                                 .operands = operands,
                                                 .function = callee->function});
    const ir_nodes *inside = &callee->function->last->arguments;
    for (int i = 0; i < inside->count; i++)
        frag_lower_pin(
            l, &(ir_node){
                   .op = IR_RESULT, .type = inside->items[i]->type, .value.i = i, .call = call});
    GLSL_PUSH(l->context, callee->calls, call);
    return call;
}

/* Gives the results flat. Those that the callee merely passes on are known without it. */
static scalars call_function(lowering *l, specialization *callee, const ir_nodes *inputs) {
    scalars operands = frag_lower_scalars(l, callee->function->parameters.count);
    for (int i = 0, count = 0; i < inputs->count; i++)
        if (!callee->fixed[i]) operands[count++] = inputs->items[i];
    ir_node *call = find_call(l, callee, operands);
    if (!call) call = make_call(l, callee, operands);

    const ir_nodes *inside = &callee->function->last->arguments;
    scalars results = frag_lower_scalars(l, inside->count);
    for (int i = 0; i < inside->count; i++) {
        ir_node *result = inside->items[i];
        results[i] = result->rate <= IR_FRAME     ? result
                     : result->op == IR_PARAMETER ? operands[result->value.i]
                                                  : l->module->nodes.items[call->id + 1 + i];
    }
    return results;
}

static int count_changing(scalars values, int count) {
    int changing = 0;
    for (int i = 0; i < count; i++) changing += values[i]->rate > IR_FRAME;
    return changing;
}

/* Whether much of a call's work may fold away, or be done once a frame, if it is inlined. That is
 * seldom so for a loop: a ray marcher gains nothing from a per-frame origin. */
static bool is_likely_to_fold(const lowering *l, const function_facts *facts,
                              const ir_nodes *inputs, int arguments) {
    const summary *body = &facts->body;
    int changing = count_changing(inputs->items, inputs->count);
    int per_frame = arguments - count_changing(inputs->items, arguments);
    if (l->work > SPECULATIVE_WORK) return false;
    if (!changing && !body->loops) return true;
    bool mostly_per_frame = body->loops && changing ? per_frame > changing : per_frame >= changing;
    return mostly_per_frame && !facts->speculation_failed &&
           body->whole_weight <= SPECULATIVE_WEIGHT && l->speculated <= SPECULATIVE_TOTAL;
}

static scalars inline_speculatively(lowering *l, const glsl_function *function,
                                    scalars *arguments) {
    int64_t speculated = l->speculated, cost = l->module->cost;
    scalars result = frag_lower_inline(l, function, arguments);
    function_facts *facts = &l->functions[function->id];
    facts->speculation_failed |= l->module->cost - cost > facts->body.whole_weight;
    l->speculated = speculated + l->module->cost - cost;
    return result;
}

static scalars call_or_inline(lowering *l, const glsl_function *function, scalars *arguments) {
    const function_facts *facts = &l->functions[function->id];
    if (facts->inlined) return frag_lower_inline(l, function, arguments);
    glsl_variable **parameters = function->parameters.items;
    ir_nodes inputs = {frag_lower_scalars(l, 8), 0, 8};
    for (int i = 0; i < function->parameters.count; i++)
        if (parameters[i]->in) append(l, &inputs, arguments[i], parameters[i]->type);
    int first_global = inputs.count;
    append_globals(l, &inputs, &facts->body.used);
    if (first_global > MOST_PASSED || count_changing(inputs.items, inputs.count) > MOST_PASSED)
        return frag_lower_inline(l, function, arguments);
    if (is_likely_to_fold(l, facts, &inputs, first_global))
        return inline_speculatively(l, function, arguments);

    scalars results = call_function(l, specialize(l, function, &inputs, first_global), &inputs);
    scalars result = take(&results, function->result);
    for (int i = 0; i < function->parameters.count; i++)
        if (parameters[i]->out) arguments[i] = take(&results, parameters[i]->type);
    take_globals(l, results, &facts->body.written);
    return result;
}

void frag_lower_write_back(lowering *l, lvalue to, operand from) {
    scalars value = from.value;
    if (to.type != from.type) {
        value = frag_lower_scalars(l, to.type->size);
        for (int i = 0; i < to.type->size; i++)
            value[i] = frag_lower_convert(l, from.value[i], from.type->base, to.type->base);
    }
    frag_lower_write(l, to, value);
}

scalars frag_lower_call(lowering *l, const glsl_expression *call) {
    glsl_variable **parameters = call->function->parameters.items;
    scalars *arguments = GLSL_NEW(l->context, scalars, call->count);
    lvalue *lvalues = GLSL_NEW(l->context, lvalue, call->count);
    for (int i = 0; i < call->count; i++) {
        lvalues[i] = frag_lower_lvalue(l, call->operands[i]);
        if (parameters[i]->in) arguments[i] = frag_lower_read(l, lvalues[i]);
    }
    if (l->unreachable) return frag_lower_zero(l, call->type);
    for (int i = 0; i < call->count; i++) {
        binding *parameter = &l->bindings[parameters[i]->id];
        parameter->fixed = parameter->in_exponent && frag_lower_is_fixed(l, call->operands[i]);
    }
    const int site = frag_probe_call(l, call->function);
    scalars result = call_or_inline(l, call->function, arguments);
    frag_probe_passage(l, site, PASSAGE_END);
    for (int i = 0; i < call->count; i++) {
        if (!parameters[i]->out) continue;
        frag_lower_write_back(l, lvalues[i], (operand){parameters[i]->type, arguments[i], false});
        frag_probe_write(l, call->operands[i], lvalues[i]);
    }
    return result;
}
