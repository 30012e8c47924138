/* The smallest pieces of the C: strings, names, numbers and conversions. */
#include "glsl/port/print.h"

#include "system/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void frag_print_string(printer *p, const char *text) {
    PRINT("\"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        bool plain = *c >= ' ' && *c <= '~' && !strchr("\"\\?", *c);
        PRINT(plain ? "%c" : "\\%03o", *c);
    }
    PRINT("\"");
}

/* The fewest digits that give the same float. */
static void print_float(printer *p, float x) {
    if (!isfinite(x)) {
        PRINT("frag_as_float(%#xu)", (glsl_value){.f = x}.u);
        return;
    }
    frag_decimal decimal;
    for (int digits = 6; digits <= 9; digits++) {
        decimal = frag_decimal_of((double)x, digits);
        if (frag_strtof(decimal.text, NULL) == x) break;
    }
    PRINT("%s%sf", decimal.text, strpbrk(decimal.text, ".e") ? "" : ".0");
}

const char *frag_print_stem(const char *name) {
    if (name) name += strspn(name, "_0123456789");
    return name && *name ? name : "t";
}

/* A sampler is a word. */
static ir_type c_type(ir_type type) { return type == IR_SAMPLER ? IR_INT : type; }

void frag_print_name(printer *p, int number, int vector) {
    const lir_register *r = &p->program->registers.items[number];
    PRINT("%.64s_%d%c", frag_print_stem(r->name), number,
          r->rate == IR_VARYING ? 'a' + vector : 'u');
}

void frag_print_declaration(printer *p, int number, int vector) {
    static const char *const names[][2] = {[IR_FLOAT] = {"float", "vfloat"},
                                           [IR_INT] = {"uint32_t", "vuint"},
                                           [IR_BOOL] = {"bool", "vbool"}};
    const lir_register *r = &p->program->registers.items[number];
    PRINT("%s ", names[c_type(r->type)][r->rate == IR_VARYING]);
    frag_print_name(p, number, vector);
}

int frag_print_conversion(printer *p, ir_type from, bool from_wide, ir_type to, bool wide) {
    static const char *const wideners[] = {
        [IR_FLOAT] = "lanes(", [IR_INT] = "lanes_uint(", [IR_BOOL] = "lanes_bool("};
    static const char *const casts[][2] = {[IR_FLOAT] = {"frag_as_float(", "as_float("},
                                           [IR_INT] = {"frag_as_uint(", "as_uint("},
                                           [IR_BOOL] = {"(bool)(", NULL}};
    from = c_type(from), to = c_type(to);
    if (wide && !from_wide) PRINT("%s", wideners[to]);
    if (from != to) PRINT("%s", from == IR_BOOL ? "-(uint32_t)(" : casts[to][from_wide]);
    return (wide && !from_wide) + (from != to);
}

void frag_print_value(printer *p, int number, int vector, ir_type type, bool wide) {
    const lir_register *r = &p->program->registers.items[number];
    ir_type own = r->rate == IR_FRAME ? IR_INT : r->rate == IR_NEVER ? c_type(type) : r->type;
    int brackets = frag_print_conversion(p, own, r->rate == IR_VARYING, type, wide);
    if (r->rate == IR_FRAME) {
        PRINT("state[%u]", r->value);
    } else if (r->rate != IR_NEVER) {
        if (r->shared) PRINT("scratch->");
        frag_print_name(p, number, vector);
    } else if (own == IR_FLOAT) {
        print_float(p, (glsl_value){.u = r->value}.f);
    } else if (own == IR_BOOL) {
        PRINT(r->value ? "true" : "false");
    } else {
        PRINT(r->value >> 24 ? "%#xu" : "%uu", r->value);
    }
    PRINT("%.*s", brackets, "))");
}
