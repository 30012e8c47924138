/* Interface blocks. With an instance name a block is one variable, a struct. Without one, each of
 * its members is a variable of its own. */
#include "glsl/front/parser.h"

static void check_storage(const glsl_parser *p, const glsl_token *name, glsl_storage storage) {
    frag_glsl_needs_300(p, name->at, "a block");
    if (storage < GLSL_INPUT) return;
    frag_glsl_needs_desktop(p, name->at, "a block of inputs or outputs");
    if ((storage == GLSL_INPUT) != (p->program->stage == GLSL_FRAGMENT_STAGE))
        REFUSE(p, name->at, "only uniforms, buffers and varyings can be in a block");
}

/* A member with no location of its own follows the one before it. */
static void place_members(const glsl_type *block, int location) {
    for (int i = 0; i < block->length; i++) {
        glsl_variable *member = block->fields[i].member;
        if (member->location < 0) member->location = location;
        if (member->location >= 0) location = member->location + frag_glsl_locations(member->type);
    }
}

static void declare_instance(glsl_parser *p, glsl_variable *instance, const glsl_type *block) {
    const glsl_token *name = frag_glsl_expect_name(p);
    instance->name = name->word->text, instance->at = name->at, instance->block = NULL;
    instance->type = frag_glsl_parse_brackets(p, block);
    for (const glsl_field *field = block->fields; field < block->fields + block->length; field++) {
        if (glsl_is_builtin_name(field->name))
            REFUSE(p, field->member->at, "the name '%s' is reserved", field->name);
        if (glsl_is_unsized(field->type) && !p->in_buffer)
            REFUSE(p, field->member->at, "this array needs a size");
        instance->precise |= field->member->precise;
    }
    frag_glsl_declare_variable(p, instance);
}

void frag_glsl_parse_interface(glsl_parser *p, const glsl_qualifiers *qualifiers) {
    const glsl_token *name = frag_glsl_expect_name(p);
    glsl_variable *whole = frag_glsl_new_variable(p, name, NULL, frag_glsl_storage(p, qualifiers));
    check_storage(p, name, whole->storage);
    frag_glsl_qualify(p, whole, qualifiers);
    whole->block = whole->name;
    whole->location = -1;
    p->in_buffer = glsl_is(qualifiers->storage, "buffer");
    if (p->in_buffer)
        whole->refusal = "storage buffers are not supported, as they need unordered writes";

    const glsl_type *block = frag_glsl_parse_fields(p, whole->name, whole);
    if (block->opaque) REFUSE(p, name->at, "a block cannot hold a sampler");
    place_members(block, qualifiers->location);
    bool has_instance = !glsl_is(p->token, ";");
    for (int i = 0; i < block->length; i++) {
        frag_glsl_check_interface(p, block->fields[i].member);
        if (!has_instance) frag_glsl_declare_variable(p, block->fields[i].member);
    }
    if (has_instance) declare_instance(p, whole, block);
    p->in_buffer = false;
}
