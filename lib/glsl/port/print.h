/* Prints the linear form as C, for `port`. Varying work is written once for each of a few vectors,
 * whose names end in a, b, c and d; names that end in u are scalars. The shader's own text reaches
 * the C only as the stem of a name, or as an escaped string. */
#ifndef FRAG_GLSL_PRINT_H
#define FRAG_GLSL_PRINT_H

#include "glsl/ir/linear.h"
#include "glsl/text.h"

typedef struct printer {
    glsl_text text;
    const lir_program *program;
    bool *declared; /* by register */
} printer;

#define PRINT(...) frag_glsl_print(&p->text, __VA_ARGS__)

/* print_file.c: C text that defines `const frag_shader <symbol>`. */
const char *frag_print_file(glsl_context *context, const lir_program *program, const char *symbol);

/* print_header.c: a header that declares it, and its parameter struct. */
const char *frag_print_header(glsl_context *context, const frag_shader *shader, const char *symbol);

/* Whether C or C++ has this keyword. */
bool frag_is_c_keyword(const char *name);

/* print_function.c */
void frag_print_function(printer *p, int number);
void frag_print_function_name(printer *p, int number);

/* print_values.c */

void frag_print_string(printer *p, const char *text);
const char *frag_print_stem(const char *name);

/* A register's type and name. */
void frag_print_declaration(printer *p, int number, int vector);
void frag_print_name(printer *p, int number, int vector);

/* What goes before a C value of one type to make it another; gives how many brackets that opens.
 * `from_wide` and `wide` say which are vectors. */
int frag_print_conversion(printer *p, ir_type from, bool from_wide, ir_type to, bool wide);

/* A register, converted. */
void frag_print_value(printer *p, int number, int vector, ir_type type, bool wide);

#endif
