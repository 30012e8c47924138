/* Lowers a whole stage: its globals, its main function, and the rows of a batch that it writes. */
#include "glsl/lower/probe.h"

#include <softfrag/lanes/batch.h>

static bool is_unused(const glsl_variable *global) {
    return !global->used && global->storage == GLSL_GLOBAL &&
           !(global->initializer && global->initializer->effects);
}

static void declare_global(lowering *l, const glsl_variable *global) {
    if (is_unused(global)) return;
    l->at = global->at;
    scalars value = global->storage == GLSL_UNIFORM ? frag_lower_uniform(l, global)
                    : global->storage == GLSL_INPUT ? frag_lower_input(l, global)
                    : global->constant ? frag_lower_constant(l, global->type, global->value)
                                       : NULL;
    frag_lower_declare(l, global, value);
}

/* Samplers go first, as other uniforms hold their sizes. */
static void declare_globals(lowering *l, const glsl_program *program) {
    for (int samplers = 1; samplers >= 0; samplers--)
        for (int i = 0; i < program->globals.count; i++)
            if (program->globals.items[i]->type->opaque == samplers)
                declare_global(l, program->globals.items[i]);
}

static void initialize_globals(lowering *l, const glsl_program *program) {
    for (int i = 0; i < program->globals.count; i++) {
        glsl_variable *global = program->globals.items[i];
        if (!global->initializer || global->constant || global->storage == GLSL_UNIFORM ||
            is_unused(global))
            continue;
        frag_lower_write(l, frag_lower_whole(l, global),
                         frag_lower_expression(l, global->initializer));
        frag_probe_variable(l, global);
    }
}

/* Runs the program, and gives the colour that mainImage or mainCubemap ends with. */
static scalars run_main(lowering *l, const glsl_program *program) {
    frag_summarize_program(l, program);
    declare_globals(l, program);
    binding *color = frag_lower_temporary(l, frag_glsl_type(GLSL_FLOAT, 4, 1));
    l->kept = frag_lower_temporary(l, frag_glsl_type(GLSL_BOOL, 1, 1));
    frag_lower_assign(l, l->kept, frag_lower_bool(l, true));

    label end;
    l->on_discard = &end;
    frag_lower_open_scope(l, &end);
    frag_probe_inputs(l, program);
    initialize_globals(l, program);
    scalars arguments[4] = {0};
    if (program->entry != GLSL_MAIN) arguments[1] = frag_lower_coord(l);
    if (program->entry == GLSL_MAIN_CUBEMAP) arguments[3] = frag_lower_face_direction(l);
    frag_lower_inline(l, program->main, arguments);
    if (arguments[0]) frag_lower_assign(l, color, arguments[0]);
    frag_lower_close_scope(l, &end);
    return color->value;
}

typedef struct outputs {
    ir_nodes values;
    GLSL_LIST(int) rows;
} outputs;

static void write_row(lowering *l, outputs *out, int row, ir_node *value) {
    if (value->type == IR_BOOL) value = OP3(SELECT, value, INT(-1), INT(0));
    GLSL_PUSH(l->context, out->values, value);
    GLSL_PUSH(l->context, out->rows, row);
}

static void finish(lowering *l, const outputs *out) {
    l->function->outputs = out->rows.items;
    frag_lower_close_function(l, out->values);
}

static void copy_components(lowering *l, const glsl_variable *output, int element, scalars to) {
    const glsl_type *type = glsl_item(output->type);
    scalars given = frag_lower_read(l, frag_lower_whole(l, output)) + element * type->size;
    for (int i = 0; i < type->size && output->component + i < 4; i++)
        to[output->component + i] = frag_lower_convert(l, given[i], type->base, GLSL_FLOAT);
}

/* Four floats from an output, or from one element of it. Those that it lacks are 0, 0, 0, 1. */
static scalars read_vec4(lowering *l, const glsl_variable *output, int element) {
    scalars value = frag_lower_scalars(l, 4);
    for (int i = 0; i < 4; i++) value[i] = FLOAT(i == 3 ? 1 : 0);
    if (output) copy_components(l, output, element, value);
    return value;
}

/* The same, with the components that other outputs give at its location. */
static scalars read_color(lowering *l, const glsl_program *program, const glsl_variable *output,
                          int element) {
    scalars value = read_vec4(l, output, element);
    for (int g = 0; output && g < program->globals.count; g++) {
        const glsl_variable *other = program->globals.items[g];
        if (glsl_shares_location(other, output) && element < frag_glsl_locations(other->type))
            copy_components(l, other, element, value);
    }
    return value;
}

/* The variable with this role that the program assigns to, or NULL. */
static const glsl_variable *written_as(const glsl_program *program, glsl_role role) {
    for (int i = 0; i < program->globals.count; i++) {
        const glsl_variable *global = program->globals.items[i];
        if (global->role == role && global->written) return global;
    }
    return NULL;
}

/* The colours at locations from 1 on. The elements of an array take one location each. */
static void write_other_colors(lowering *l, const glsl_program *program, outputs *out) {
    for (int g = 0; g < program->globals.count; g++) {
        const glsl_variable *output = program->globals.items[g];
        if (output->storage != GLSL_OUTPUT || !output->written) continue;
        if (output->location < 0 && output->role != GLSL_COLOR) continue;
        const int first = output->location < 0 ? 0 : output->location;
        const int count = frag_glsl_locations(output->type);
        for (int at = first; at < FRAG_MAX_OUTPUTS && at - first < count; at++) {
            if (at == 0 || l->shader->outputs >> at & 1) continue;
            l->shader->outputs |= 1U << at;
            scalars color = read_color(l, program, output, at - first);
            for (int i = 0; i < 4; i++) write_row(l, out, FRAG_ROW_COLOR + 4 * at + i, color[i]);
        }
    }
}

static void lower_fragment(lowering *l, const glsl_program *program) {
    ir_shader *shader = l->shader;
    shader->fragment = frag_lower_open_function(l, program->main->name);
    scalars color = run_main(l, program);
    if (program->entry == GLSL_MAIN)
        color = read_color(l, program, written_as(program, GLSL_COLOR), 0);
    if (shader->options.opaque || (program->entry == GLSL_MAIN && !program->writes_alpha))
        color[3] = FLOAT(1);
    ir_node *kept = OP2(AND, l->kept->value[0], frag_lower_unclipped(l));
    shader->discards = !ir_is_constant(kept) || !kept->value.u;
    shader->opaque =
        (program->entry == GLSL_MAIN_IMAGE && !shader->options.alpha) || color[3] == FLOAT(1);

    /* A colour that keeps its alpha may be data for another pass, so its NaNs must be canonical. */
    for (int i = 0; i < 4 && shader->options.alpha; i++) color[i] = OP1(CANONICAL, color[i]);

    outputs out = {0};
    for (int i = 0; i < 4; i++)
        write_row(l, &out, FRAG_ROW_COLOR + i, i == 3 && shader->opaque ? FLOAT(1) : color[i]);
    write_other_colors(l, program, &out);
    const glsl_variable *depth = program->early_tests ? NULL : written_as(program, GLSL_FRAG_DEPTH);
    shader->sets_depth = depth != NULL;
    if (depth) write_row(l, &out, FRAG_ROW_DEPTH, *read_vec4(l, depth, 0));
    if (shader->discards && l->paired)
        kept = OP2(AND, kept, frag_lower_row(l, IR_BOOL, FRAG_ROW_KEEP));
    if (shader->discards) write_row(l, &out, FRAG_ROW_KEEP, kept);
    finish(l, &out);
}

static void lower_vertex(lowering *l, const glsl_program *program) {
    l->shader->vertex = frag_lower_open_function(l, "place");
    run_main(l, program);
    outputs out = {0};
    scalars position = read_vec4(l, written_as(program, GLSL_POSITION), 0);
    for (int i = 0; i < 4; i++) write_row(l, &out, i, position[i]);
    const ir_nodes varyings = frag_lower_vertex_outputs(l, program, position[3]);
    for (int i = 0; i < varyings.count; i++) write_row(l, &out, out.rows.count, varyings.items[i]);
    const glsl_variable *size = written_as(program, GLSL_POINT_SIZE);
    l->shader->listed_vertices = program->listed_vertices;
    l->shader->sets_point_size = size != NULL;
    if (size) write_row(l, &out, out.rows.count, *read_vec4(l, size, 0));
    finish(l, &out);
}

static void lower_stages(ir_shader *shader, const glsl_program *const programs[2],
                         bool *needs_memory[2], bool *restart) {
    int stages = programs[1] ? 2 : 1;
    if (programs[1]) frag_lower_link_varyings(shader, programs[0], programs[1]);
    for (int stage = 0; stage < stages; stage++) {
        lowering l = {.context = shader->module.context,
                      .shader = shader,
                      .module = &shader->module,
                      .precise = shader->options.precise,
                      .paired = programs[1] != NULL,
                      .vertex = stage == 1,
                      .needs_memory = needs_memory[stage],
                      .restart = restart};
        (l.vertex ? lower_vertex : lower_fragment)(&l, programs[stage]);
    }
}

/* An array that is written at a computed index needs memory. That is known only after unrolling, so
 * lowering starts again if it finds one.
 */
void frag_lower_shader(ir_shader *shader, const glsl_program *fragment,
                       const glsl_program *vertex) {
    const glsl_program *programs[] = {fragment, vertex};
    const ir_shader empty = *shader;
    bool *needs_memory[2] = {0}, restart = false;
    for (int stage = 0; stage < (vertex ? 2 : 1); stage++)
        needs_memory[stage] = GLSL_NEW(empty.module.context, bool, programs[stage]->variable_count);
    lower_stages(shader, programs, needs_memory, &restart);
    if (!restart) return;
    *shader = empty;
    lower_stages(shader, programs, needs_memory, NULL);
}
