/* Where lowering puts probes. All of these do nothing unless the module asks for their kind. */
#ifndef FRAG_GLSL_LOWER_PROBE_H
#define FRAG_GLSL_LOWER_PROBE_H

#include "glsl/ir/probes.h"
#include "glsl/lower/lower.h"

static inline bool glsl_is_users(glsl_place at) { return at.source && !at.source->supplied; }

/* probe.c */

/* Follows which of the user's lines is being lowered, as frag_lower_enter goes a level down. */
void frag_probe_enter(lowering *l, glsl_place at);

void frag_probe_inputs(lowering *l, const glsl_program *program);

/* These follow a write: of a whole variable, and of what the expression `target` stands for. */
void frag_probe_variable(lowering *l, const glsl_variable *variable);
void frag_probe_write(lowering *l, const glsl_expression *target, lvalue to);

/* A return, an if, a switch or a discard. Only the last has no value. */
void frag_probe_statement(lowering *l, const glsl_statement *s, scalars value);

/* These two give a site for the third, or -1. */
int frag_probe_call(lowering *l, const glsl_function *function);
int frag_probe_loop(lowering *l, const glsl_statement *loop);
void frag_probe_passage(lowering *l, int site, ir_passage passage);

/* A site with its operands' words and its value's. */
void frag_probe_site(lowering *l, ir_site site, const operand *operands, scalars value);

/* hazard.c */

/* An operator. Each side has one operand, or the two factors of a product that was fused. */
void frag_probe_operator(lowering *l, const glsl_expression *e, const operand *x, int left,
                         int right, scalars result);
void frag_probe_builtin(lowering *l, const glsl_expression *call, const operand *x, scalars result);
void frag_probe_conversion(lowering *l, const glsl_type *to, operand from, scalars result);
void frag_probe_index(lowering *l, operand index, int length);

/* One with no operands to show, in the lanes where `test` holds. */
void frag_probe_hazard(lowering *l, ir_node *test, frag_hazard hazard, const char *name,
                       const char *form);

/* unset.c: a variable is declared with no value; part of one is written; an operand is used. */

void frag_probe_unset(lowering *l, const glsl_variable *variable);
void frag_probe_set(lowering *l, lvalue to);
void frag_probe_use(lowering *l, const glsl_expression *e);

#endif
