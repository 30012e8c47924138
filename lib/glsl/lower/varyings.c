/* Links the stages, a vector at a time: by location where both have one, and otherwise by name. */
#include "glsl/lower/lower.h"

#include <softfrag/lanes/batch.h>

static bool is_builtin_color(const ir_varying *varying) {
    return glsl_is_builtin_name(varying->variable->name) && strstr(varying->name, "Color");
}

/* `next` has the name of the whole, and moves on past each vector. */
static void split(glsl_context *context, ir_varyings *list, ir_varying *next,
                  const glsl_type *type) {
    const char *name = next->name;
    if (type->columns == 1) {
        next->type = type;
        if (!type->refusal) GLSL_PUSH(context, *list, *next);
        next->first += type->size;
        next->location += next->location >= 0;
    }
    const bool first_block = next->first == 0;
    for (int i = 0; type->fields && i < type->length; i++) {
        const glsl_field *field = &type->fields[i];
        if (field->member) next->qualified = field->member;
        if (field->member && first_block) next->location = field->member->location;
        next->name = frag_glsl_format(context, "%.1024s.%s", name, field->name);
        split(context, list, next, field->type);
    }
    const int count = glsl_is_matrix(type) ? type->columns : type->length;
    for (int i = 0; !type->fields && i < count; i++) {
        next->name = frag_glsl_format(context, "%.1024s[%d]", name, i);
        split(context, list, next, type->element);
    }
}

/* A block goes by its own name, whatever its instance is called. */
static void add_variable(glsl_context *context, ir_varyings *list, const glsl_variable *variable) {
    const glsl_type *item = glsl_item(variable->type);
    ir_varying next = {variable, variable, item->block ? item->name : variable->name,
                       .location = variable->location};
    if (variable->block) next.name = frag_glsl_format(context, "%s.%s", variable->block, next.name);
    if (strcmp(next.name, "gl_FrontColor") == 0) next.name = "gl_Color";
    if (strcmp(next.name, "gl_FrontSecondaryColor") == 0) next.name = "gl_SecondaryColor";
    split(context, list, &next, variable->type);
}

static void add_row(ir_shader *shader, ir_varying varying) {
    GLSL_PUSH(shader->module.context, shader->varyings, varying);
    shader->varying_count += varying.type->size;
    shader->flat_count += varying.qualified->flat * varying.type->size;
    if (shader->varying_count > FRAG_MAX_VARYINGS)
        GLSL_LIMIT(shader->module.context, varying.qualified->at,
                   "the varyings hold more than %d numbers", FRAG_MAX_VARYINGS);
}

void frag_lower_link_varyings(ir_shader *shader, const glsl_program *fragment,
                              const glsl_program *vertex) {
    ir_varyings all = {0};
    for (int i = 0; i < vertex->globals.count; i++) {
        const glsl_variable *output = vertex->globals.items[i];
        if (output->written && strcmp(output->name, "gl_ClipDistance") == 0)
            add_variable(shader->module.context, &all, output);
    }
    shader->clip_count = all.count;
    for (int i = 0; i < fragment->globals.count; i++)
        if (is_varying(fragment->globals.items[i]))
            add_variable(shader->module.context, &all, fragment->globals.items[i]);
    for (int flat = 0; flat < 2; flat++)
        for (int i = 0; i < all.count; i++)
            if (all.items[i].qualified->flat == flat) add_row(shader, all.items[i]);
}

/* With no vertex stage, the fixed-function varyings are those of a white quad over the frame. */
static scalars read_unpaired(lowering *l, const glsl_variable *variable) {
    if (!glsl_is_builtin_name(variable->name))
        GLSL_ERROR(l->context, variable->at,
                   "nothing sets the varying '%s': only a lone vec2 is filled in (with the uv), "
                   "so give a vertex shader",
                   variable->name);
    scalars value = frag_lower_scalars(l, variable->type->size), uv = frag_lower_uv(l);
    bool white = strcmp(variable->name, "gl_Color") == 0;
    bool coordinates = strcmp(variable->name, "gl_TexCoord") == 0;
    for (int i = 0; i < variable->type->size; i++)
        value[i] =
            coordinates && i % 4 < 2 ? uv[i % 4] : FLOAT(white || (coordinates && i % 4 == 3));
    return value;
}

/* The rasteriser divides by w and interpolates, so what the vertex stage has multiplied by w comes
 * out linear in the window, times the pixel's own w. */
static ir_node *read_row(lowering *l, const ir_varying *varying, int row) {
    if (varying->qualified->flat)
        return frag_lower_row(l, frag_lower_type_at(varying->type, 0), row);
    ir_node *value = frag_lower_interpolated(l, row);
    return varying->qualified->noperspective
               ? OP2(MUL, value, frag_lower_interpolated(l, FRAG_ROW_W))
               : value;
}

scalars frag_lower_varying(lowering *l, const glsl_variable *variable) {
    if (!l->paired) return read_unpaired(l, variable);
    scalars value = frag_lower_zero(l, variable->type);
    for (int v = 0, row = FRAG_ROW_VARYINGS; v < l->shader->varyings.count; v++) {
        const ir_varying *varying = &l->shader->varyings.items[v];
        for (int i = 0; i < varying->type->size; i++, row++)
            if (varying->variable == variable)
                value[varying->first + i] = read_row(l, varying, row);
    }
    return value;
}

ir_node *frag_lower_unclipped(lowering *l) {
    ir_node *inside = BOOL(true);
    for (int i = 0; i < l->shader->clip_count; i++)
        inside =
            OP2(AND, inside, OP2(LE, FLOAT(0), frag_lower_interpolated(l, FRAG_ROW_VARYINGS + i)));
    return inside;
}

static bool covers(const ir_varying *output, const ir_varying *input) {
    int component = input->qualified->component - output->qualified->component;
    return input->location >= 0 && output->location == input->location && component >= 0 &&
           component < output->type->size;
}

static const ir_varying *find_output(const ir_varyings *outputs, const ir_varying *input) {
    for (int i = 0; i < outputs->count; i++)
        if (covers(&outputs->items[i], input)) return &outputs->items[i];
    for (int i = 0; i < outputs->count; i++)
        if (strcmp(outputs->items[i].name, input->name) == 0) return &outputs->items[i];
    return NULL;
}

/* As in Vulkan, an input may take just some of the components at its location. */
static scalars read_output(lowering *l, const ir_varyings *outputs, const ir_varying *input) {
    const glsl_place at = input->qualified->at;
    const ir_varying *output = find_output(outputs, input);
    if (!output && glsl_is_builtin_name(input->variable->name))
        return frag_lower_zero(l, input->type);
    if (!output && input->location >= 0)
        GLSL_ERROR(l->context, at, "the vertex shader has no output at location %d, for '%s'",
                   input->location, input->name);
    if (!output)
        GLSL_ERROR(l->context, at, "the vertex shader has no output named '%s'", input->name);

    const bool placed = covers(output, input);
    const int skipped = placed ? input->qualified->component - output->qualified->component : 0;
    if (placed ? output->type->base != input->type->base ||
                     skipped + input->type->size > output->type->size
               : output->type != input->type)
        GLSL_ERROR(l->context, at, "'%s' is a %s here, but a %s in the vertex shader", input->name,
                   input->type->name, output->type->name);
    lvalue from = frag_lower_whole(l, output->variable);
    from.type = input->type, from.first = output->first + skipped;
    return frag_lower_read(l, from);
}

ir_nodes frag_lower_vertex_outputs(lowering *l, const glsl_program *vertex, ir_node *w) {
    ir_varyings outputs = {0};
    for (int i = 0; i < vertex->globals.count; i++)
        if (vertex->globals.items[i]->storage == GLSL_OUTPUT)
            add_variable(l->context, &outputs, vertex->globals.items[i]);
    ir_nodes rows = {0};
    for (int v = 0; v < l->shader->varyings.count; v++) {
        const ir_varying *input = &l->shader->varyings.items[v];
        scalars value = read_output(l, &outputs, input);
        for (int i = 0; i < input->type->size; i++) {
            ir_node *x =
                is_builtin_color(input) ? OP3(CLAMP, value[i], FLOAT(0), FLOAT(1)) : value[i];
            if (input->qualified->noperspective) x = OP2(MUL, x, w);
            if (input->qualified->flat && x->type == IR_FLOAT)
                x = OP1(CANONICAL, x); /* floatBitsToInt could tell NaNs apart */
            GLSL_PUSH(l->context, rows, x);
        }
    }
    return rows;
}
