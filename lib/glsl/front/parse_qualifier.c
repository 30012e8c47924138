/* Qualifiers, `layout` among them. */
#include "glsl/front/parser.h"

#include "core/names.h"

#define ES_LAYOUTS "location|binding|set|std140|shared|packed|row_major|column_major"

/* These place data in memory, or promise something, so they change no pixel. */
#define IGNORED_LAYOUTS                                                            \
    "std430|scalar|offset|align|push_constant|constant_id|input_attachment_index|" \
    "depth_any|depth_greater|depth_less|depth_unchanged|xfb_buffer|"               \
    "xfb_offset|xfb_stride"

/* Qualifiers that change nothing where a pixel has one sample and nothing writes memory. */
#define IGNORED_QUALIFIERS "sample|coherent|volatile|restrict|readonly|writeonly|nonuniformEXT"

void frag_glsl_bind_qualifiers(glsl_parser *p) {
    int version = p->program->version;
    frag_glsl_bind_words(p, "const|uniform|in|out|inout", GLSL_IS_QUALIFIER, true);
    /* These are keywords in some versions and plain names in others. */
    frag_glsl_bind_words(p, "lowp|mediump|highp|invariant", GLSL_IS_QUALIFIER,
                         version != 110 && version != 120);
    frag_glsl_bind_words(p, "layout|centroid|flat|smooth", GLSL_IS_QUALIFIER, version >= 130);
    if (version != 300) frag_glsl_bind_words(p, "attribute|varying", GLSL_IS_QUALIFIER, false);
    if (!glsl_is_strict(version))
        frag_glsl_bind_words(p, "buffer|noperspective|precise|subroutine|" IGNORED_QUALIFIERS,
                             GLSL_IS_QUALIFIER, false);
}

/* On the desktop, the case of a layout's name does not count. */
static bool is_layout(const glsl_parser *p, const glsl_token *name, const char *list) {
    if (p->strict) return glsl_among(name->word->text, list);
    for (frag_word word = frag_first_word(list); word.text; word = frag_next_in_list(word)) {
        const char *rest = frag_name_after(name->word->text, word, "");
        if (rest && !*rest) return true;
    }
    return false;
}

static bool is_image_format(const char *name) {
    const char *parts[] = {"r|rg|rgba", "8|16|32", "|f|i|ui|snorm", NULL};
    return frag_name_matches(name, parts) || glsl_among(name, "r11f_g11f_b10f|rgb10_a2|rgb10_a2ui");
}

static int parse_layout_number(glsl_parser *p, const glsl_token *name, int most) {
    frag_glsl_expect(p, "=");
    const glsl_expression *number = frag_glsl_parse_integer(p, name->word->text);
    if (number->values->u > (uint32_t)most)
        REFUSE(p, number->at, "%s must be from 0 to %d", name->word->text, most);
    return number->values->i;
}

static void parse_layout_item(glsl_parser *p, glsl_qualifiers *qualifiers) {
    const glsl_token *name = frag_glsl_expect_name(p);
    const char *text = name->word->text;
    if (!is_layout(p, name, ES_LAYOUTS))
        frag_glsl_needs_desktop(p, name->at, frag_glsl_format(p->context, "layout(%s)", text));
    if (is_layout(p, name, "location"))
        qualifiers->location = parse_layout_number(p, name, GLSL_MAX_SCALARS);
    else if (is_layout(p, name, "component"))
        qualifiers->component = parse_layout_number(p, name, 3);
    else if (is_layout(p, name, "index"))
        qualifiers->index = parse_layout_number(p, name, GLSL_MAX_SUBROUTINE_INDEX);
    else if (is_layout(p, name, "origin_upper_left"))
        qualifiers->upper_left = true;
    else if (is_layout(p, name, "pixel_center_integer"))
        qualifiers->whole_center = true;
    else if (is_layout(p, name, "early_fragment_tests"))
        p->program->early_tests = true;
    else if (!is_layout(p, name, ES_LAYOUTS "|" IGNORED_LAYOUTS) && !is_image_format(text))
        REFUSE(p, name->at, "the layout qualifier '%s' is not supported", text);
    else if (glsl_accept(p, "="))
        frag_glsl_parse_integer(p, text);
}

static const glsl_token **slot_for(glsl_qualifiers *qualifiers, const char *name) {
    if (glsl_among(name, "const")) return &qualifiers->constant;
    if (glsl_among(name, "lowp|mediump|highp")) return &qualifiers->precision;
    if (glsl_among(name, "flat|smooth|noperspective")) return &qualifiers->interpolation;
    if (glsl_among(name, "layout")) return &qualifiers->layout;
    if (glsl_among(name, "subroutine")) return &qualifiers->subroutine;
    if (glsl_among(name, "precise")) return &qualifiers->precise;
    if (glsl_among(name, "invariant|centroid|" IGNORED_QUALIFIERS)) return &qualifiers->other;
    return &qualifiers->storage;
}

/* The types after `subroutine`, which are read again once the function is known. */
static void skip_names(glsl_parser *p) {
    if (!glsl_accept(p, "(")) return;
    do frag_glsl_expect_name(p);
    while (glsl_accept(p, ","));
    frag_glsl_expect(p, ")");
}

static bool are_in_and_out(const glsl_token *a, const glsl_token *b) {
    return a->word != b->word && glsl_among(a->word->text, "in|out") &&
           glsl_among(b->word->text, "in|out");
}

static const glsl_token *as_inout(glsl_parser *p, const glsl_token *token) {
    glsl_token *both = GLSL_NEW(p->context, glsl_token, 1);
    *both = (glsl_token){frag_glsl_word(p->words, GLSL_IDENTIFIER, "inout"), .at = token->at};
    return both;
}

glsl_qualifiers frag_glsl_parse_qualifiers(glsl_parser *p) {
    glsl_qualifiers qualifiers = {.location = -1, .index = -1};
    while (glsl_names(p->token, GLSL_IS_QUALIFIER)) {
        const glsl_token *token = p->token++, **slot = slot_for(&qualifiers, token->word->text);
        bool repeats = slot == &qualifiers.other || (slot == &qualifiers.layout && !p->strict);
        if (*slot && !p->strict && are_in_and_out(*slot, token))
            token = as_inout(p, token);
        else if (*slot && !repeats)
            REFUSE(p, token->at, "'%s' cannot follow '%s'", token->word->text, (*slot)->word->text);
        *slot = token;
        if (slot == &qualifiers.subroutine) skip_names(p);
        if (slot != &qualifiers.layout) continue;
        frag_glsl_expect(p, "(");
        do parse_layout_item(p, &qualifiers);
        while (glsl_accept(p, ","));
        frag_glsl_expect(p, ")");
    }
    return qualifiers;
}

void frag_glsl_qualify(const glsl_parser *p, glsl_variable *variable,
                       const glsl_qualifiers *qualifiers) {
    const glsl_token *interpolation = qualifiers->interpolation;
    if (interpolation && variable->storage < GLSL_INPUT)
        REFUSE(p, interpolation->at, "only an input or an output is interpolated");
    if ((qualifiers->upper_left || qualifiers->whole_center) &&
        strcmp(variable->name, "gl_FragCoord") != 0)
        REFUSE(p, qualifiers->layout->at, "only gl_FragCoord has an origin and a centre");
    if (interpolation) {
        variable->flat = glsl_is(interpolation, "flat");
        variable->noperspective = glsl_is(interpolation, "noperspective");
    }
    if (qualifiers->location >= 0) variable->location = qualifiers->location;
    /* No blending reads a second source, so that output is an ordinary global. */
    if (qualifiers->index > 0 && variable->storage == GLSL_OUTPUT) variable->storage = GLSL_GLOBAL;
    variable->component = qualifiers->component;
    variable->read_only |= qualifiers->constant != NULL;
    variable->precise |= qualifiers->precise != NULL;
    variable->upper_left = qualifiers->upper_left;
    variable->whole_center = qualifiers->whole_center;
}
