/* Lowers the samplers and texture functions that ES 3.00 lacks, by way of those that it has.
 *
 * A 1D texture is the middle row of a picture, an array of them is its rows, and a buffer is its
 * texels in order. A multisample texture has one sample, and an array of cubemaps one cubemap. */
#include "glsl/lower/lower.h"

static operand vector(lowering *l, glsl_base base, int count, scalars values) {
    scalars kept = frag_lower_scalars(l, count);
    for (int i = 0; i < count; i++) kept[i] = values[i];
    return (operand){frag_glsl_type(base, count, 1), kept, false};
}

static operand scalar(lowering *l, ir_node *x) {
    return vector(l, x->type == IR_FLOAT ? GLSL_FLOAT : GLSL_INT, 1, &x);
}

/* `type` is the result's. The sampler counts as one of its texture's own shape. */
static void call_es(lowering *l, glsl_builtin builtin, const glsl_type *type, operand *x, int count,
                    scalars result) {
    glsl_expression call = {GLSL_BUILTIN, type, .count = count, .builtin = builtin};
    frag_lower_texture(l, &call, x, result);
}

static ir_node *size_of(lowering *l, operand sampler, int axis, ir_node *level) {
    return frag_lower_texture_size(l, *sampler.value, axis, level);
}

static ir_node *extent(lowering *l, operand sampler, int axis) {
    return OP1(FROM_INT, size_of(l, sampler, axis, INT(0)));
}

static void measure(lowering *l, const glsl_expression *call, const operand *x, scalars result) {
    const glsl_form form = x[0].type->form;
    ir_node *level = call->count > 1 ? *x[1].value : INT(0);
    for (int i = 0; i < call->type->size; i++) result[i] = size_of(l, x[0], i, level);
    if (form == GLSL_FORM_1D_ARRAY) result[1] = size_of(l, x[0], 1, INT(0));
    if (form == GLSL_FORM_CUBE_ARRAY) result[2] = INT(1);
    if (form == GLSL_FORM_BUFFER) *result = OP2(IMUL, *result, size_of(l, x[0], 1, level));
}

static void fetch(lowering *l, const glsl_expression *call, const operand *x, scalars result) {
    const glsl_form form = x[0].type->form;
    ir_node *at[3] = {0}, *level = form == GLSL_FORM_1D ? *x[2].value : INT(0);
    for (int i = 0; i < x[1].type->size; i++) at[i] = x[1].value[i];
    for (int i = 0; name_has(call, "Offset") && i < x[0].type->axes; i++)
        at[i] = OP2(IADD, at[i], x[call->count - 1].value[i]);
    if (form == GLSL_FORM_1D) at[1] = OP2(SHR, size_of(l, x[0], 1, level), INT(1));
    if (form == GLSL_FORM_BUFFER) {
        ir_node *width = size_of(l, x[0], 0, level);
        at[1] = OP2(UDIV, at[0], width);
        at[0] = OP2(ISUB, at[0], OP2(IMUL, at[1], width));
    }
    operand given[] = {x[0], vector(l, GLSL_INT, at[2] ? 3 : 2, at), scalar(l, level)};
    call_es(l, GLSL_FN_texelFetch, call->type, given, 3, result);
}

/* Converts a coordinate in texels, clamped to the edge as in a rectangle texture. */
static ir_node *normalized(lowering *l, operand sampler, int axis, ir_node *x) {
    ir_node *size = extent(l, sampler, axis);
    return OP2(DIV, OP3(CLAMP, x, FLOAT(0.5f), OP2(SUB, size, FLOAT(0.5f))), size);
}

/* The full-size level at `at`, which has room for a shadow's reference after the coordinates. */
static void read_full_size(lowering *l, operand sampler, scalars at, ir_node *reference,
                           scalars result) {
    int count = sampler.type->shape == GLSL_2D ? 2 : 3;
    if (sampler.type->shadow) at[count++] = reference;
    operand given[] = {sampler, vector(l, GLSL_FLOAT, count, at), scalar(l, FLOAT(0))};
    call_es(l, GLSL_FN_textureLod, sampler.type->element, given, 3, result);
}

/* The argument that holds the offset, of a function with "Offset" in its name. */
static int offset_argument(const glsl_expression *call, const operand *x) {
    int i = 2;
    while (glsl_item(x[i].type)->base != GLSL_INT && i + 1 < call->count) i++;
    return i;
}

/* Rectangles have no mipmaps, and those of a 1D array's picture would mix its layers. */
static void sample_by_texels(lowering *l, const glsl_expression *call, const operand *x, scalars at,
                             scalars result) {
    for (int i = 0; name_has(call, "Offset") && i < x[0].type->axes; i++) {
        ir_node *offset = OP1(FROM_INT, x[offset_argument(call, x)].value[i]);
        at[i] = OP2(ADD, at[i], x[0].type->layered ? OP2(DIV, offset, extent(l, x[0], 0)) : offset);
    }
    if (x[0].type->layered)
        at[1] = OP2(ADD, OP1(ROUND, at[1]), FLOAT(0.5f));
    else
        at[0] = normalized(l, x[0], 0, at[0]);
    at[1] = normalized(l, x[0], 1, at[1]);
    read_full_size(l, x[0], at, at[2], result);
}

static void sample(lowering *l, const glsl_expression *call, const operand *x, scalars result) {
    const glsl_type *sampler = x[0].type;
    ir_node *at[4] = {FLOAT(0), FLOAT(0), FLOAT(0), FLOAT(0)};
    for (int i = 0; i < x[1].type->size; i++) at[i] = x[1].value[i];
    if (sampler->form == GLSL_FORM_RECTANGLE || sampler->form == GLSL_FORM_1D_ARRAY) {
        sample_by_texels(l, call, x, at, result);
        return;
    }
    /* A shorter gradient or offset is filled out with zeros. */
    operand given[5] = {x[0]};
    int next = 2, total = 2;
    if (sampler->form == GLSL_FORM_1D) at[1] = FLOAT(0.5f);
    if (sampler->form == GLSL_FORM_CUBE_ARRAY && sampler->shadow) at[3] = *x[next++].value;
    given[1] = vector(l, GLSL_FLOAT, (sampler->shape == GLSL_2D ? 2 : 3) + sampler->shadow, at);
    while (next < call->count) given[total++] = x[next++];
    call_es(l, call->builtin, call->type, given, total, result);
}

/* A direction as its face sees it: s and t from -1 to 1, turned as in OpenGL. */
typedef struct on_face {
    ir_node *on_x, *on_z, *sign, *inverse_major; /* `inverse_major` is 1 / abs(major axis) */
    ir_node *st[2];
} on_face;

static ir_node *by_face(lowering *l, const on_face *face, ir_node *x, ir_node *y, ir_node *z) {
    return OP3(SELECT, face->on_z, z, OP3(SELECT, face->on_x, x, y));
}

static void face_coordinates(lowering *l, const on_face *face, scalars p, scalars st) {
    ir_node *s =
        by_face(l, face, OP1(NEG, OP2(MUL, p[2], face->sign)), p[0], OP2(MUL, p[0], face->sign));
    ir_node *t = by_face(l, face, OP1(NEG, p[1]), OP2(MUL, p[2], face->sign), OP1(NEG, p[1]));
    st[0] = OP2(MUL, s, face->inverse_major), st[1] = OP2(MUL, t, face->inverse_major);
}

static on_face find_face(lowering *l, scalars p) {
    ir_node *x = OP1(ABS, p[0]), *y = OP1(ABS, p[1]), *z = OP1(ABS, p[2]);
    on_face face = {OP2(LT, y, x), .on_z = OP2(LE, OP2(MAX, x, y), z)};
    face.sign = OP1(SIGN, by_face(l, &face, p[0], p[1], p[2]));
    face.inverse_major = OP2(DIV, FLOAT(1), by_face(l, &face, x, y, z));
    face_coordinates(l, &face, p, face.st);
    return face;
}

/* The centre of a texel one step past an edge lies half a texel down the next face. */
static void direction_to(lowering *l, const on_face *face, scalars st, scalars p) {
    ir_node *past = OP2(MAX, OP2(MAX, OP1(ABS, st[0]), OP1(ABS, st[1])), FLOAT(1));
    ir_node *major = OP2(MUL, face->sign, OP2(SUB, FLOAT(2), past));
    ir_node *s = OP3(CLAMP, st[0], FLOAT(-1), FLOAT(1)),
            *t = OP3(CLAMP, st[1], FLOAT(-1), FLOAT(1));
    p[0] = by_face(l, face, major, s, OP2(MUL, s, face->sign));
    p[1] = by_face(l, face, OP1(NEG, t), major, OP1(NEG, t));
    p[2] = by_face(l, face, OP1(NEG, OP2(MUL, s, face->sign)), OP2(MUL, t, face->sign), major);
}

/* The centre of texel `corner` of the four that a bilinear lookup blends, in OpenGL's order. */
static void locate_corner(lowering *l, const operand *x, int corner, scalars offset, scalars at) {
    const bool cube = x[0].type->shape == GLSL_CUBE,
               in_texels = x[0].type->form == GLSL_FORM_RECTANGLE;
    const float steps[] = {corner == 1 || corner == 2 ? 1.5f : 0.5f, corner < 2 ? 1.5f : 0.5f};
    const on_face face = cube ? find_face(l, x[1].value) : (on_face){0};
    ir_node *centre[2];
    for (int i = 0; i < 2; i++) {
        ir_node *size = extent(l, x[0], i);
        ir_node *u = cube ? OP3(FMA, face.st[i], FLOAT(0.5f), FLOAT(0.5f)) : x[1].value[i];
        ir_node *first = OP1(FLOOR, OP3(FMA, u, in_texels ? FLOAT(1) : size, FLOAT(-0.5f)));
        u = OP2(ADD, first,
                OP2(ADD, FLOAT(steps[i]), offset ? OP1(FROM_INT, offset[i]) : FLOAT(0)));
        at[i] = in_texels ? normalized(l, x[0], i, u) : OP2(DIV, u, size);
        centre[i] = OP3(FMA, at[i], FLOAT(2), FLOAT(-1));
    }
    if (cube) direction_to(l, &face, centre, at);
    if (x[0].type->shape == GLSL_2D_ARRAY) at[2] = x[1].value[2];
}

/* Any filter gives a texel's own value at its centre, and the sampler wraps it as it should. */
static void gather(lowering *l, const glsl_expression *call, const operand *x, scalars result) {
    const bool shadow = x[0].type->shadow, offsets = name_has(call, "Offset");
    const int after = 2 + shadow + offsets;
    const int channel = after < call->count ? x[after].value[0]->value.i : 0;
    if (channel < 0 || channel > 3)
        GLSL_ERROR(l->context, call->operands[after]->at, "the component must be from 0 to 3");
    for (int i = 0; i < 4; i++) {
        ir_node *at[4] = {0}, *texel[4] = {0};
        scalars offset = offsets ? x[after - 1].value : NULL;
        bool each = call->builtin == GLSL_FN_textureGatherOffsets;
        locate_corner(l, x, each ? 3 : i, each ? offset + 2 * i : offset, at);
        read_full_size(l, x[0], at, shadow ? *x[2].value : NULL, texel);
        result[i] = texel[channel];
    }
}

static ir_node *level_count(lowering *l, operand sampler) {
    enum { LEVELS_AXIS = 3 };
    return size_of(l, sampler, LEVELS_AXIS, INT(0));
}

static void query_level(lowering *l, const operand *x, scalars result) {
    const bool cube = x[0].type->shape == GLSL_CUBE;
    const on_face face = cube ? find_face(l, x[1].value) : (on_face){0};
    ir_node *longest = FLOAT(0);
    for (ir_op along = IR_DFDX; along <= IR_DFDY; along++) {
        ir_node *step[3] = {0};
        int axes = x[0].type->axes;
        for (int i = 0; i < axes; i++)
            step[i] =
                frag_ir_operate(l->module, along, frag_lower_in_quad(l, x[1].value[i]), NULL, NULL);
        if (cube) { /* the quotient rule, for a face that is 2 across */
            ir_node *out = OP2(MUL, by_face(l, &face, step[0], step[1], step[2]),
                               OP2(MUL, face.sign, face.inverse_major));
            face_coordinates(l, &face, step, step);
            for (int i = 0; i < 2; i++)
                step[i] = OP2(MUL, OP2(SUB, step[i], OP2(MUL, face.st[i], out)), FLOAT(0.5f));
            axes = 2;
        }
        for (int i = 0; i < axes; i++) step[i] = OP2(MUL, step[i], extent(l, x[0], i));
        longest = OP2(MAX, longest, frag_lower_dot(l, step, 1, step, axes));
    }
    result[1] = OP2(MUL, OP1(LOG2, longest), FLOAT(0.5f));
    ir_node *last = OP1(FROM_INT, OP2(IMAX, OP2(ISUB, level_count(l, x[0]), INT(1)), INT(0)));
    result[0] = OP3(CLAMP, result[1], FLOAT(0), last);
}

static operand *copy_arguments(lowering *l, const glsl_expression *call, const operand *x) {
    return memcpy(GLSL_NEW(l->context, operand, call->count), x, (size_t)call->count * sizeof *x);
}

/* A projective lookup is the plain one, at coordinates that are divided by their last. */
static void project(lowering *l, const glsl_expression *call, const operand *x, scalars result) {
    static const glsl_builtin plain[3][2] = {{GLSL_FN_texture, GLSL_FN_textureOffset},
                                             {GLSL_FN_textureLod, GLSL_FN_textureLodOffset},
                                             {GLSL_FN_textureGrad, GLSL_FN_textureGradOffset}};
    glsl_expression lookup = *call;
    lookup.builtin =
        plain[name_has(call, "Lod") + 2 * name_has(call, "Grad")][name_has(call, "Offset")];
    const int last = x[1].type->size - 1;
    ir_node *at[3] = {0};
    for (int i = 0; i < last; i++) at[i] = OP2(DIV, x[1].value[i], x[1].value[last]);
    operand *given = copy_arguments(l, call, x);
    given[1] = vector(l, GLSL_FLOAT, last, at);
    frag_lower_lookup(l, &lookup, given, result);
}

/* Where pixels may choose different samplers, each is read and the pixels choose a result. */
static void read_both(lowering *l, const glsl_expression *call, const operand *x, scalars result) {
    const ir_node *choice = *x[0].value;
    operand *given = copy_arguments(l, call, x);
    ir_node *other[4] = {0};
    frag_lower_enter(l, call->at);
    given[0].value = &choice->operands[2];
    frag_lower_lookup(l, call, given, other);
    given[0].value = &choice->operands[1];
    frag_lower_lookup(l, call, given, result);
    frag_lower_leave(l);
    for (int i = 0; i < call->type->size; i++)
        result[i] = OP3(SELECT, choice->operands[0], result[i], other[i]);
}

void frag_lower_lookup(lowering *l, const glsl_expression *call, const operand *x, scalars result) {
    if (x[0].value[0]->op == IR_SELECT && (l->nonuniform || ir_is_varying(*x[0].value)))
        read_both(l, call, x, result);
    else if (name_has(call, "Proj"))
        project(l, call, x, result);
    else if (call->builtin == GLSL_FN_textureSamples)
        *result = INT(1);
    else if (call->builtin == GLSL_FN_textureQueryLevels)
        *result = level_count(l, x[0]);
    else if (call->builtin == GLSL_FN_textureQueryLod)
        query_level(l, x, result);
    else if (name_has(call, "Gather"))
        gather(l, call, x, result);
    else if (x[0].type->form <= GLSL_FORM_2D_ARRAY)
        frag_lower_texture(l, call, x, result);
    else if (call->builtin == GLSL_FN_textureSize)
        measure(l, call, x, result);
    else
        (name_has(call, "Fetch") || name_has(call, "Load") ? fetch : sample)(l, call, x, result);
}
