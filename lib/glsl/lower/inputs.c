/* Lowers what an entry reads from the rows of a batch. */
#include "glsl/lower/lower.h"

#include <softfrag/lanes/batch.h>

static ir_node *input(lowering *l, ir_type type, ir_input kind, int row) {
    ir_node model = {.op = IR_INPUT, .type = type, .value.u = kind, .place = row};
    model.rate = kind == IR_SAMPLE_X || kind == IR_SAMPLE_Y ? IR_UNIFORM : IR_VARYING;
    return frag_ir_pin(l->module, l->function->first, &model);
}

/* The bits are taken as they are, so a float may hold a packed integer. */
ir_node *frag_lower_row(lowering *l, ir_type type, int row) {
    return frag_lower_from_word(l, input(l, IR_INT, IR_ROW, row), type);
}

/* Read as a float, so that passes/nans.c treats it as the result of arithmetic. */
ir_node *frag_lower_interpolated(lowering *l, int row) { return input(l, IR_FLOAT, IR_ROW, row); }

scalars frag_lower_coord(lowering *l) {
    scalars coord = frag_lower_scalars(l, 4);
    coord[0] = OP2(ADD, OP1(FROM_INT, frag_lower_row(l, IR_INT, FRAG_ROW_X)),
                   input(l, IR_FLOAT, IR_SAMPLE_X, 0));
    coord[1] = OP2(ADD, OP1(FROM_INT, frag_lower_row(l, IR_INT, FRAG_ROW_Y)),
                   input(l, IR_FLOAT, IR_SAMPLE_Y, 0));
    coord[2] = l->paired ? frag_lower_interpolated(l, FRAG_ROW_Z) : FLOAT(0.5f);
    coord[3] = l->paired ? frag_lower_interpolated(l, FRAG_ROW_W) : FLOAT(1);
    return coord;
}

scalars frag_lower_uv(lowering *l) {
    scalars uv = frag_lower_coord(l);
    for (int i = 0; i < 2; i++) uv[i] = OP2(DIV, uv[i], frag_lower_resolution(l, i));
    return uv;
}

static scalars read_attribute(lowering *l, const glsl_variable *attribute);

/* Each element is an attribute of its own. */
static scalars read_attribute_array(lowering *l, const glsl_variable *array) {
    scalars value = frag_lower_scalars(l, array->type->size);
    for (int k = 0, filled = 0; k < array->type->length; k++) {
        glsl_variable *element = GLSL_NEW(l->context, glsl_variable, 1);
        *element = (glsl_variable){frag_glsl_format(l->context, "%s[%d]", array->name, k),
                                   array->type->element, .at = array->at};
        scalars part = read_attribute(l, element);
        for (int i = 0; i < element->type->size; i++) value[filled++] = part[i];
    }
    return value;
}

static scalars read_attribute(lowering *l, const glsl_variable *attribute) {
    const glsl_type *type = attribute->type;
    if (type->base == GLSL_ARRAY) return read_attribute_array(l, attribute);
    const int slot = l->shader->attribute_slots;
    if ((l->shader->attribute_slots += type->columns) > FRAG_MAX_ATTRIBUTES)
        GLSL_LIMIT(l->context, attribute->at,
                   "there are more than %d attributes, counting each column of a matrix",
                   FRAG_MAX_ATTRIBUTES);
    GLSL_PUSH(l->context, l->shader->attributes, attribute);
    scalars value = frag_lower_scalars(l, type->size);
    for (int i = 0; i < type->size; i++) {
        int row = FRAG_ROW_ATTRIBUTES + 4 * (slot + i / type->rows) + i % type->rows;
        value[i] = frag_lower_convert(l, frag_lower_row(l, IR_FLOAT, row), GLSL_FLOAT, type->base);
    }
    return value;
}

static scalars read_frag_coord(lowering *l, const glsl_variable *variable) {
    scalars coord = frag_lower_coord(l);
    if (variable->upper_left) coord[1] = OP2(SUB, frag_lower_resolution(l, 1), coord[1]);
    for (int i = 0; i < 2 && variable->whole_center; i++)
        coord[i] = OP2(SUB, coord[i], FLOAT(0.5f));
    return coord;
}

scalars frag_lower_input(lowering *l, const glsl_variable *variable) {
    if (variable->role == GLSL_UV && !l->paired) return frag_lower_uv(l);
    if (is_varying(variable)) return (l->vertex ? read_attribute : frag_lower_varying)(l, variable);
    if (variable->role == GLSL_FRAG_COORD) return read_frag_coord(l, variable);
    scalars value = frag_lower_scalars(l, 2);
    for (int i = 0; i < 2 && variable->role == GLSL_POINT_COORD && l->paired; i++)
        value[i] = frag_lower_interpolated(l, FRAG_ROW_POINT_COORD + i);
    if (variable->role == GLSL_FRONT_FACING)
        *value = l->paired ? frag_lower_row(l, IR_BOOL, FRAG_ROW_FRONT) : BOOL(true);
    if (variable->role == GLSL_HELPER && l->paired)
        *value = OP1(NOT, frag_lower_row(l, IR_BOOL, FRAG_ROW_KEEP));
    if (variable->role == GLSL_VERTEX_ID) *value = frag_lower_row(l, IR_INT, FRAG_ROW_VERTEX_ID);
    if (variable->role == GLSL_INSTANCE_ID)
        *value = frag_lower_row(l, IR_INT, FRAG_ROW_INSTANCE_ID);
    return *value ? value : NULL;
}

/* The parameter iFace picks a face, turned as in OpenGL: x is s and y is t. */
scalars frag_lower_face_direction(lowering *l) {
    glsl_variable face = {.name = "iFace", .type = frag_glsl_type(GLSL_INT, 1, 1)};
    ir_node *number = *frag_lower_uniform(l, &face);
    scalars uv = frag_lower_uv(l), direction = frag_lower_scalars(l, 3);
    ir_node *s = OP3(FMA, uv[0], FLOAT(2), FLOAT(-1)), *t = OP3(FMA, uv[1], FLOAT(2), FLOAT(-1));
    ir_node *minus_s = OP1(NEG, s), *minus_t = OP1(NEG, t), *one = FLOAT(1), *minus_one = FLOAT(-1);
    ir_node *faces[6][3] = {
        {one, minus_t, minus_s}, {minus_one, minus_t, s}, {s, one, t},
        {s, minus_one, minus_t}, {s, minus_t, one},       {minus_s, minus_t, minus_one}};
    for (int i = 0; i < 3; i++) direction[i] = faces[0][i];
    for (int f = 1; f < 6; f++)
        for (int i = 0; i < 3; i++)
            direction[i] = OP3(SELECT, OP2(IEQ, number, INT(f)), faces[f][i], direction[i]);
    operand ray = {frag_glsl_type(GLSL_FLOAT, 3, 1), direction, false};
    scalars unit = frag_lower_scalars(l, 3);
    frag_lower_geometry(l, GLSL_FN_normalize, &ray, unit);
    return unit;
}
