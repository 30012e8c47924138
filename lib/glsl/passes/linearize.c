/* Makes the linear form: here its functions, and their control flow.
 *
 * All the lanes go through the code together. A jump that only some of them take blends their
 * values into the target's phis, and then goes on to the nearest place where other lanes wait. */
#include "glsl/passes/linearize.h"

#include <softfrag/lanes/run.h>

/* Work, in instructions, that may pass without asking whether to stop. */
#define LONGEST_UNWATCHED 0x1p28

static void emit_blocks(linearizer *l, const ir_block *first);

static int label_after(linearizer *l, const ir_block *block) {
    if (!l->labels[block->id]) l->labels[block->id] = ++l->program->label_count;
    return l->labels[block->id];
}

/* The nearest construct round a block at whose end lanes may be waiting, or else `limit`. */
static const ir_block *next_stop(const ir_block *block, const ir_block *limit) {
    const ir_block *around = block->parent;
    while (around != limit && !around->splits && !around->divergent) around = around->parent;
    return around;
}

static void blend(linearizer *l, int phi, int value, int mask) {
    if (register_at(l, phi)->type != IR_BOOL) {
        EMIT(SELECT, phi, .operands = {mask, value, phi});
        return;
    }
    if (value != mask) {
        int taken = frag_linear_register(l, (lir_register){IR_BOOL, .rate = IR_VARYING});
        EMIT(AND, taken, .operands = {value, mask});
        EMIT(AND_NOT, phi, .operands = {phi, mask});
        value = taken;
    }
    EMIT(OR, phi, .operands = {phi, value});
}

static void jump_to_scope(linearizer *l, const ir_block *jump) {
    for (int i = 0; i < jump->arguments.count; i++) {
        const ir_node *phi = jump->target->phis.items[i];
        if (!phi->live || jump->arguments.items[i] == phi) continue;
        int to = l->registers[phi->id], value = frag_linear_value(l, jump->arguments.items[i]);
        const ir_node *mask = frag_ir_blend(jump, i);
        if (mask)
            blend(l, to, value, frag_linear_value(l, mask));
        else
            EMIT(MOVE, to, .operands = {value});
    }
    const ir_block *stop = next_stop(jump, jump->target);
    if (stop != jump->parent) EMIT(GOTO, .place = label_after(l, stop));
}

/* A loop has one such jump, at the end of its own list. */
static void jump_to_loop(linearizer *l, const ir_block *jump) {
    const ir_nodes *phis = &jump->target->phis;
    int *to = GLSL_NEW(l->context, int, 2 * phis->count), *values = to + phis->count, count = 0;
    for (int i = 0; i < phis->count; i++) {
        if (!phis->items[i]->live) continue;
        to[count] = l->registers[phis->items[i]->id];
        values[count++] = frag_linear_value(l, jump->arguments.items[i]);
    }
    frag_linear_advance(l, to, values, count);
    EMIT(GOTO, .place = l->function->code.items[l->loop->header].place);
}

/* A scope's phi with no first value needs none: a lane reads it only after its own jump. */
static void declare_phis(linearizer *l, const ir_block *label) {
    for (int i = 0; i < label->phis.count; i++) {
        const ir_node *phi = label->phis.items[i];
        if (!phi->live) continue;
        lir_register model = {phi->type, phi->rate, .variable = true, .name = phi->name};
        int number = l->registers[phi->id] = frag_linear_register(l, model);
        if (label->arguments.items[i] != phi)
            EMIT(MOVE, number, .operands = {frag_linear_value(l, label->arguments.items[i])});
        else if (!frag_ir_starts(label->jumps.items[0], i))
            EMIT(DECLARE, .result = number);
    }
}

static uint32_t cost_of(const ir_block *block) {
    return (uint32_t)(block->cost < LONGEST_UNWATCHED ? block->cost : LONGEST_UNWATCHED);
}

/* Lanes enter a loop together, so its count of iterations is each pixel's own. */
static void emit_loop(linearizer *l, const ir_block *loop) {
    const int counter = l->program->loops.count;
    if (!loop->trip_count) {
        GLSL_PUSH(
            l->context, l->program->loops,
            frag_glsl_format(l->context,
                             "%s: this loop has not ended after %d iterations; check its condition",
                             frag_glsl_where(l->context, loop->at), FRAG_PORTED_MAX_ITERATIONS));
        EMIT(START_COUNT, .place = counter);
    }
    frag_linear_open_loop(l, GLSL_NEW(l->context, open_loop, 1), ++l->program->label_count);
    if (!loop->trip_count) EMIT(COUNT, .place = counter);

    /* An innermost loop ends soon enough by itself, and runs faster without a call in it. */
    double most =
        loop->body->cost * (loop->trip_count ? loop->trip_count : FRAG_PORTED_MAX_ITERATIONS / 4);
    bool per_pixel = l->program->functions.count > LIR_PREPARE + 1;
    if (per_pixel && (loop->body->endless || most > LONGEST_UNWATCHED))
        EMIT(WATCH, .value = cost_of(loop->body));
    else if (!loop->trip_count)
        EMIT(SPEND, .value = cost_of(loop->body));
    emit_blocks(l, loop->body);
    frag_linear_close_loop(l);
}

static void emit_flow(linearizer *l, const ir_block *block) {
    if (block->flow == IR_JUMP) {
        (block->target->flow == IR_LOOP ? jump_to_loop : jump_to_scope)(l, block);
        return;
    }
    if (block->condition)
        frag_linear_emit(l, (lir_instruction){block->inverted ? IR_GOTO_IF : IR_GOTO_UNLESS,
                                              .operands = {frag_linear_value(l, block->condition)},
                                              .place = label_after(l, block)});
    declare_phis(l, block);
    if (block->flow == IR_LOOP)
        emit_loop(l, block);
    else
        emit_blocks(l, block->body);
    if (l->labels[block->id]) EMIT(LABEL, .place = l->labels[block->id]);
    if (block->rest)
        EMIT(GOTO_UNLESS, .operands = {frag_linear_value(l, block->rest)},
             .place = label_after(l, next_stop(block, NULL)));
}

static void emit_blocks(linearizer *l, const ir_block *first) {
    for (const ir_block *block = first; block; block = block->next) {
        frag_linear_nodes(l, &block->nodes);
        if (block->live) emit_flow(l, block);
    }
}

static void close_function(linearizer *l) {
    EMIT(RETURN, .place = 0);
    frag_linear_coalesce(l);
}

static int share(linearizer *l, const ir_node *node) {
    ir_rate rate = ir_is_varying(node) ? IR_VARYING : IR_UNIFORM;
    return frag_linear_register(
        l, (lir_register){node->type, rate, .shared = true, .name = node->name});
}

/* The engine asks between batches, which is often enough unless they are slow. */
static bool must_watch(const ir_function *function) {
    const ir_block *all = function->first;
    if (!function->outputs) return all->cost > LONGEST_UNWATCHED;
    return all->endless || all->cost * FRAG_BATCH_SIZE > FRAG_PORTED_FUEL;
}

static void emit_function(linearizer *l, const ir_function *function) {
    const ir_nodes *results = &function->last->arguments;
    callee *made = &l->callees[function->id];
    *made = (callee){l->program->functions.count, GLSL_NEW(l->context, int, results->count)};
    frag_linear_open_function(l, function->name);
    for (int i = 0; i < function->parameters.count; i++)
        if (function->parameters.items[i]->live)
            l->registers[function->parameters.items[i]->id] =
                share(l, function->parameters.items[i]);
    if (must_watch(function)) EMIT(WATCH, .value = cost_of(function->first));
    emit_blocks(l, function->first);
    for (int i = 0; i < results->count; i++) {
        if (!function->needed[i]) continue;
        int value = frag_linear_value(l, results->items[i]);
        if (function->outputs)
            EMIT(OUTPUT, .operands = {value}, .place = function->outputs[i], .wide = true);
        else
            EMIT(MOVE, made->results[i] = share(l, results->items[i]), .operands = {value});
    }
    close_function(l);
}

static bool is_frame_value(const ir_node *node) {
    return node->kept && node->op != IR_TABLE && node->op != IR_TABLE_STORAGE;
}

static void lay_out_state(linearizer *l) {
    const ir_nodes *frame = &l->module->frame;
    lir_program *program = l->program;
    for (int i = 0; i < frame->count; i++) program->frame_words += is_frame_value(frame->items[i]);
    for (int i = 0; i < frame->count; i++) {
        const ir_node *table = frame->items[i];
        if (table->op != IR_TABLE || table->rate != IR_NEVER) continue;
        l->registers[table->id] = program->frame_words + program->tables.count + 1;
        for (int k = 0; k < table->count; k++)
            GLSL_PUSH(l->context, program->tables, table->operands[k]->value.u);
    }
    program->state_words = program->frame_words + program->tables.count;
}

/* The per-frame work has registers of its own, and ends by storing those that the pixels read. */
static void emit_prepare(linearizer *l) {
    const ir_nodes *frame = &l->module->frame;
    frag_linear_open_function(l, "prepare");
    frag_linear_nodes(l, frame);
    if (l->module->filler) emit_blocks(l, l->module->filler->first);
    const int index = frag_linear_constant(l, IR_INT, 0);
    for (int i = 0, word = 0; i < frame->count; i++) {
        const ir_node *node = frame->items[i];
        if (!is_frame_value(node)) continue;
        EMIT(FILL, .operands = {index, l->registers[node->id]}, .place = word);
        l->registers[node->id] = frag_linear_register(
            l, (lir_register){node->type, IR_FRAME, (uint32_t)word++, .name = node->name});
    }
    close_function(l);
}

lir_program *frag_ir_linearize(const ir_shader *shader) {
    const ir_module *module = &shader->module;
    glsl_context *context = module->context;
    lir_program *program = GLSL_NEW(context, lir_program, 1);
    linearizer *l = &(linearizer){.context = context,
                                  .module = module,
                                  .program = program,
                                  .registers = GLSL_NEW(context, int, module->nodes.count),
                                  .parts = GLSL_NEW(context, int, module->nodes.count),
                                  .labels = GLSL_NEW(context, int, module->block_count),
                                  .callees = GLSL_NEW(context, callee, module->functions.count)};
    program->vectors = module->vectors;
    program->array_size = module->memory_size;
    frag_linear_register(l, (lir_register){0});
    for (int n = 0; n < module->nodes.count; n++) {
        const ir_node *node = module->nodes.items[n];
        if (node->live && node->op == IR_PART)
            l->parts[node->operands[0]->id] |= 1 << node->value.i;
    }
    lay_out_state(l);
    emit_prepare(l);
    for (int f = 0; f < module->functions.count; f++)
        if (module->functions.items[f]->live && module->functions.items[f] != module->filler)
            emit_function(l, module->functions.items[f]);
    const ir_function *entries[] = {shader->fragment, shader->vertex, shader->axes[0],
                                    shader->axes[1]};
    for (int i = 0; i < IR_ENTRIES; i++)
        if (entries[i]) program->entries[i] = l->callees[entries[i]->id].number;
    if (shader->axes[0]) program->x_results = shader->axes[0]->last->arguments.count;
    return program;
}
