#include "mirror_state.h"

#include "llvmpipe.h"

enum { POINT_SPRITE = 0x8861 }; /* which gl_PointCoord needs outside the core profile */

static void enable(GLenum feature, bool on) { (on ? glEnable : glDisable)(feature); }

static GLenum comparison(frag_comparison test, GLenum by_default) {
    static const GLenum tests[] = {0,           GL_LESS,   GL_EQUAL,  GL_LEQUAL, GL_GREATER,
                                   GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS, GL_NEVER};
    return test ? tests[test] : by_default;
}

void mirror_sampler(frag_sampler sampler) {
    static const GLint filters[] = {GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_NEAREST};
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    llvmpipe_sampling(GL_TEXTURE_2D, filters[sampler.filter], wraps[sampler.wrap]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_FUNC,
                    (GLint)comparison(sampler.comparison, GL_LEQUAL));
}

bool mirror_has_stencil(const frag_draw *draw) {
    const frag_stencil *s = &draw->stencil;
    return draw->two_sided_stencil || s->test || s->on_depth_fail || s->on_pass;
}

static void set_stencil(GLenum face, const frag_stencil *s) {
    static const GLenum ops[] = {GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                 GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
    glStencilFuncSeparate(face, comparison(s->test, GL_ALWAYS), (GLint)s->reference,
                          ~s->ignore_bits);
    glStencilOpSeparate(face, ops[s->on_fail], ops[s->on_depth_fail], ops[s->on_pass]);
    glStencilMaskSeparate(face, ~s->keep_bits);
}

static void set_tests(const frag_draw *draw) {
    static const GLenum tests[] = {GL_LESS,  GL_LEQUAL,   GL_ALWAYS, GL_GREATER, GL_GEQUAL,
                                   GL_EQUAL, GL_NOTEQUAL, GL_ALWAYS, GL_NEVER};
    enable(GL_DEPTH_TEST, draw->depth != FRAG_DEPTH_OFF);
    glDepthFunc(tests[draw->depth]);
    glDepthMask(!draw->keep_depth);
    enable(GL_POLYGON_OFFSET_FILL,
           draw->polygon_offset.factor != 0 || draw->polygon_offset.units != 0);
    glPolygonOffset(draw->polygon_offset.factor, draw->polygon_offset.units);
    enable(GL_STENCIL_TEST, mirror_has_stencil(draw));
    set_stencil(GL_FRONT, &draw->stencil);
    set_stencil(GL_BACK, draw->two_sided_stencil ? &draw->back_stencil : &draw->stencil);
}

/* FRAG_BLEND_ALPHA and FRAG_BLEND_ADD match only over opaque pixels. */
static void set_blending(const frag_draw *draw) {
    static const GLenum factors[] = {GL_ZERO,
                                     GL_ONE,
                                     GL_SRC_COLOR,
                                     GL_ONE_MINUS_SRC_COLOR,
                                     GL_DST_COLOR,
                                     GL_ONE_MINUS_DST_COLOR,
                                     GL_SRC_ALPHA,
                                     GL_ONE_MINUS_SRC_ALPHA,
                                     GL_DST_ALPHA,
                                     GL_ONE_MINUS_DST_ALPHA,
                                     GL_CONSTANT_COLOR,
                                     GL_ONE_MINUS_CONSTANT_COLOR,
                                     GL_CONSTANT_ALPHA,
                                     GL_ONE_MINUS_CONSTANT_ALPHA,
                                     GL_SRC_ALPHA_SATURATE};
    static const GLenum equations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT,
                                       GL_MIN, GL_MAX};
    frag_blending b = {{FRAG_SRC_ALPHA,
                        .dst = draw->blend == FRAG_BLEND_ADD ? FRAG_ONE : FRAG_ONE_MINUS_SRC_ALPHA},
                       .alpha = {FRAG_ONE, .dst = FRAG_ONE_MINUS_SRC_ALPHA}};
    if (draw->blend == FRAG_BLEND_FACTORS) b = draw->blending;
    enable(GL_BLEND, draw->blend);
    glBlendFuncSeparate(factors[b.color.src], factors[b.color.dst], factors[b.alpha.src],
                        factors[b.alpha.dst]);
    glBlendEquationSeparate(equations[b.color.equation], equations[b.alpha.equation]);
    glBlendColor(b.constant.x, b.constant.y, b.constant.z, b.constant.w);
    const unsigned kept = draw->keep_channels;
    glColorMask(!(kept & FRAG_RED), !(kept & FRAG_GREEN), !(kept & FRAG_BLUE),
                !(kept & FRAG_ALPHA));
}

void mirror_state(const frag_draw *draw, int width, int height) {
    const frag_rect view = draw->viewport.width ? draw->viewport : (frag_rect){0, 0, width, height};
    const frag_rect cut = draw->scissor;
    glViewport(view.x, height - view.y - view.height, view.width, view.height);
    enable(GL_SCISSOR_TEST, cut.width > 0);
    glScissor(cut.x, height - cut.y - cut.height, cut.width, cut.height);
    enable(GL_CULL_FACE, draw->cull);
    glCullFace(draw->cull == FRAG_CULL_FRONT ? GL_FRONT : GL_BACK);
    enable(GL_PRIMITIVE_RESTART_FIXED_INDEX, draw->primitive > FRAG_POINTS);
    enable(GL_PROGRAM_POINT_SIZE, draw->primitive == FRAG_POINTS);
    enable(POINT_SPRITE, draw->primitive == FRAG_POINTS);
    glLineWidth(draw->line_width > 1 ? draw->line_width : 1);
    set_tests(draw);
    set_blending(draw);
}
