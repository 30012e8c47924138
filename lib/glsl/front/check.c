/* Making nodes, converting types, and selecting fields, components and elements. */
#include "glsl/front/parser.h"

#include "core/util.h"

glsl_expression *frag_glsl_node(glsl_parser *p, glsl_expression_kind kind, const glsl_type *type,
                                glsl_place at, int count, glsl_expression **operands) {
    glsl_expression *node = GLSL_NEW(p->context, glsl_expression, 1);
    bool effects = kind >= GLSL_ASSIGN && kind <= GLSL_CALL;
    *node = (glsl_expression){kind,
                              type,
                              at,
                              count,
                              .height = 1,
                              .constant = !effects && !type->refusal,
                              .effects = effects};
    node->operands = GLSL_NEW(p->context, glsl_expression *, count);
    for (int i = 0; i < count; i++) {
        node->operands[i] = operands[i];
        node->height = frag_int_max(node->height, operands[i]->height + 1);
        node->constant &= operands[i]->constant;
        node->effects |= operands[i]->effects;
    }
    if (node->height > GLSL_MAX_HEIGHT)
        GLSL_LIMIT(p->context, at, "this expression is deeper than the limit of %d; split it",
                   GLSL_MAX_HEIGHT);
    return node;
}

void frag_glsl_check_support(glsl_context *context, const glsl_expression *e) {
    const char *name = NULL, *refusal = e->type->refusal;
    if (e->kind == GLSL_VARIABLE) {
        name = e->variable->name;
        if (e->variable->refusal) refusal = e->variable->refusal;
    } else if (e->kind == GLSL_FIELD) {
        name = e->field->name;
    } else if (e->kind == GLSL_BUILTIN && glsl_is_unordered(e->builtin)) {
        name = frag_glsl_builtin_name(e->builtin);
        refusal = e->operands[0]->type->refusal;
        if (!refusal) refusal = "atomics are not supported, as they need unordered writes";
    }
    if (refusal)
        frag_glsl_fail(context, FRAG_ERROR_UNSUPPORTED, e->at, "'%s' cannot be used: %s",
                       name ? name : e->type->name, refusal);
}

glsl_expression *frag_glsl_literal(glsl_parser *p, glsl_place at, glsl_base base,
                                   glsl_value value) {
    glsl_expression *node = frag_glsl_node(p, GLSL_CONSTANT, glsl_scalar(base), at, 0, NULL);
    glsl_value *kept = GLSL_NEW(p->context, glsl_value, 1);
    *kept = value;
    node->values = kept;
    return node;
}

static void join_literals(glsl_value *values, const glsl_expression *constructor) {
    int size = constructor->type->size;
    for (int i = 0, filled = 0; filled < size; i++) {
        const glsl_expression *part = constructor->operands[i];
        for (int j = 0; j < part->type->size && filled < size; j++)
            values[filled++] = part->values[j];
    }
}

static bool has_only_literals(const glsl_expression *node) {
    if (!node->constant) return false;
    for (int i = 0; i < node->count; i++)
        if (node->operands[i]->kind != GLSL_CONSTANT) return false;
    return true;
}

/* The largest shaders are tables of numbers, so a constant costs little more than its values. */
const glsl_value *frag_glsl_values(glsl_parser *p, const glsl_expression *constant) {
    if (constant->kind == GLSL_CONSTANT) return constant->values;
    glsl_value *values = GLSL_NEW(p->context, glsl_value, constant->type->size);
    if (constant->kind == GLSL_CONSTRUCT && has_only_literals(constant)) {
        join_literals(values, constant);
        return values;
    }
    void *mark = frag_glsl_mark(p->context);
    memcpy(values, frag_glsl_evaluate(p->context, constant),
           (size_t)constant->type->size * sizeof *values);
    frag_glsl_rewind(p->context, mark);
    return values;
}

glsl_expression *frag_glsl_fold(glsl_parser *p, glsl_expression *constant) {
    const glsl_value *values = frag_glsl_values(p, constant);
    *constant = (glsl_expression){GLSL_CONSTANT, constant->type,   constant->at,
                                  .height = 1,   .constant = true, .values = values};
    return constant;
}

glsl_expression *frag_glsl_fold_literals(glsl_parser *p, glsl_expression *node) {
    return has_only_literals(node) ? frag_glsl_fold(p, node) : node;
}

/* Desktop GLSL's implicit conversions. */
bool frag_glsl_converts(const glsl_parser *p, const glsl_type *from, const glsl_type *to) {
    if (from == to) return true;
    return glsl_is_number(from) && glsl_is_number(to) && from->base < to->base &&
           from->rows == to->rows && from->columns == to->columns &&
           (to->base != GLSL_UINT || !p->strict);
}

glsl_expression *frag_glsl_convert(glsl_parser *p, glsl_expression *value, glsl_base base) {
    if (value->type->base == base) return value;
    const glsl_type *type = frag_glsl_type(base, value->type->rows, value->type->columns);
    return frag_glsl_fold_literals(p, frag_glsl_node(p, GLSL_CONVERT, type, value->at, 1, &value));
}

glsl_expression *frag_glsl_coerce(glsl_parser *p, glsl_expression *value, const glsl_type *type,
                                  const char *what) {
    if (!frag_glsl_converts(p, value->type, type))
        REFUSE(p, value->at, "%s must be %s, not %s", what, type->name, value->type->name);
    return frag_glsl_convert(p, value, type->base);
}

static bool repeats_component(const glsl_expression *swizzle) {
    for (int i = 1; i < swizzle->type->rows; i++)
        if (memchr(swizzle->swizzle, swizzle->swizzle[i], (size_t)i)) return true;
    return false;
}

void frag_glsl_check_target(glsl_parser *p, const glsl_expression *target) {
    if (target->type->opaque) REFUSE(p, target->at, "a sampler cannot be assigned to");
    for (; target->kind != GLSL_VARIABLE; target = target->operands[0]) {
        if (target->kind != GLSL_FIELD && target->kind != GLSL_INDEX &&
            target->kind != GLSL_SWIZZLE)
            REFUSE(p, target->at, "this is not a variable, so it cannot be assigned to");
        if (target->kind == GLSL_SWIZZLE && repeats_component(target))
            REFUSE(p, target->at, "a swizzle that repeats a component cannot be assigned to");
    }
    glsl_variable *variable = target->variable;
    if (variable->read_only)
        REFUSE(p, target->at, "'%s' is %s, so it cannot be assigned to", variable->name,
               variable->storage == GLSL_UNIFORM ? "a uniform"
               : variable->storage == GLSL_INPUT ? "an input"
                                                 : "const");
    variable->written = true;
}

/* Maps a set of components of a swizzle or an element to those of its operand. */
static unsigned components_in_whole(const glsl_expression *part, unsigned components) {
    if (part->kind == GLSL_SWIZZLE) {
        unsigned whole = 0;
        for (int i = 0; i < part->type->rows; i++)
            whole |= (components >> i & 1) << part->swizzle[i];
        return whole;
    }
    if (part->kind == GLSL_FIELD || !components) return 0;
    const glsl_expression *index = part->operands[1];
    if (glsl_is_vector(part->operands[0]->type))
        return index->constant ? 1U << index->values->u : GLSL_ALL_COMPONENTS;
    return index->constant && index->values->u > 0 ? 0 : components;
}

void frag_glsl_mark_written(const glsl_expression *target, unsigned components) {
    for (; target->kind != GLSL_VARIABLE; target = target->operands[0])
        components = components_in_whole(target, components);
    target->variable->written_components |= components;
}

glsl_expression *frag_glsl_check_variable(glsl_parser *p, glsl_place at, glsl_variable *variable) {
    glsl_expression *node = frag_glsl_node(p, GLSL_VARIABLE, variable->type, at, 0, NULL);
    node->variable = variable;
    node->constant = variable->constant;
    variable->used = true;
    return node;
}

static glsl_expression *check_swizzle(glsl_parser *p, glsl_expression *of, const glsl_token *name) {
    const char *text = name->word->text;
    const char *set = strchr("xyzw", *text) ? "xyzw" : strchr("rgba", *text) ? "rgba" : "stpq";
    int count = (int)strlen(text);
    if (count > 4 || text[strspn(text, set)])
        REFUSE(p, name->at, "'%s' is no swizzle, which has up to four of xyzw, rgba or stpq", text);
    glsl_expression *node =
        frag_glsl_node(p, GLSL_SWIZZLE, frag_glsl_type(of->type->base, count, 1), of->at, 1, &of);
    for (int i = 0; i < count; i++) {
        node->swizzle[i] = (uint8_t)(strchr(set, text[i]) - set);
        if (node->swizzle[i] >= of->type->rows)
            REFUSE(p, name->at, "%s has no component '%c'", of->type->name, text[i]);
    }
    return node;
}

glsl_expression *frag_glsl_check_member(glsl_parser *p, glsl_expression *of,
                                        const glsl_token *name) {
    const glsl_type *type = of->type;
    if (glsl_is_vector(type) || (glsl_is_scalar(type) && !p->strict))
        return check_swizzle(p, of, name);
    for (int i = 0; type->base == GLSL_STRUCT && i < type->length; i++) {
        if (type->fields[i].name != name->word->text) continue;
        glsl_expression *node = frag_glsl_node(p, GLSL_FIELD, type->fields[i].type, of->at, 1, &of);
        node->field = &type->fields[i];
        return node;
    }
    REFUSE(p, name->at, "%s has no field '%s'", type->name, name->word->text);
}

/* Grows an implicitly sized array. Earlier uses keep the shorter type, which covers their indices.
 */
static void grow_to_hold(glsl_parser *p, glsl_expression *array, const glsl_expression *index) {
    glsl_variable *variable = array->variable;
    if (!index->constant && !variable->type->opaque)
        REFUSE(p, index->at, "'%s' needs a size, as this index is not constant", variable->name);
    /* Vulkan leaves the number of samplers to the host, so there is one for each channel. */
    int64_t length = index->constant ? (int64_t)index->values->i + 1 : GLSL_CHANNELS;
    if (length > variable->type->length)
        variable->type = frag_glsl_array(p, index->at, variable->type->element, length);
    array->type = variable->type;
}

glsl_expression *frag_glsl_check_index(glsl_parser *p, glsl_expression *of,
                                       glsl_expression *index) {
    const glsl_type *type = of->type;
    if (type->base != GLSL_ARRAY && type->rows < 2)
        REFUSE(p, index->at, "%s cannot be indexed", type->name);
    if (!glsl_is_integer(index->type) || !glsl_is_scalar(index->type))
        REFUSE(p, index->at, "an index must be an int or a uint, not %s", index->type->name);
    bool of_blocks = type->base == GLSL_ARRAY && type->element->block;
    if (p->strict && !index->constant &&
        (of_blocks || (type->opaque && p->program->version == 300)))
        REFUSE(p, index->at, "an index into %s must be constant", type->name);
    if (index->constant) index = frag_glsl_fold(p, index);
    if (index->kind == GLSL_VARIABLE &&
        glsl_among(index->variable->name, "gl_VertexID|gl_VertexIndex"))
        p->program->listed_vertices = frag_int_max(p->program->listed_vertices, type->length);
    if (of->kind == GLSL_VARIABLE && of->variable->implicit) grow_to_hold(p, of, index);
    if (index->constant && !glsl_is_unsized(type) &&
        index->values->u >= (uint32_t)glsl_length(of->type))
        REFUSE(p, index->at, "the index %d is outside %s", index->values->i, type->name);
    return frag_glsl_node(p, GLSL_INDEX, type->element, of->at, 2,
                          (glsl_expression *[]){of, index});
}
