/* Prints nodes as C expressions and declarations. */
#include "glsl/back/print.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each vector gets a run of statements in turn. Longer runs need fewer registers, until the
 * processor can no longer see far enough ahead to overlap them. */
enum { RUN_COST = 16 };

__attribute__((format(printf, 2, 0))) static void print_list(printer *p, const char *format,
                                                             va_list arguments) {
    for (;;) {
        va_list copy;
        va_copy(copy, arguments);
        int room = p->text.capacity - p->text.count;
        int size =
            vsnprintf(room ? p->text.items + p->text.count : NULL, (size_t)room, format, copy);
        va_end(copy);
        if (size < room) {
            p->text.count += size;
            return;
        }
        p->text.items =
            frag_glsl_grow(p->context, p->text.items, p->text.capacity, &p->text.capacity, 1);
    }
}

void frag_print(printer *p, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_list(p, format, arguments);
    va_end(arguments);
}

void frag_print_line(printer *p, const char *format, ...) {
    frag_print(p, "\n%*s", 4 * (p->indent < 16 ? p->indent : 16), "");
    va_list arguments;
    va_start(arguments, format);
    print_list(p, format, arguments);
    va_end(arguments);
}

void frag_print_string(printer *p, const char *text) {
    frag_print(p, "\"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        bool plain = *c >= ' ' && *c <= '~' && !strchr("\"\\?", *c);
        frag_print(p, plain ? "%c" : "\\%03o", *c);
    }
    frag_print(p, "\"");
}

const char *frag_print_stem(const char *name) {
    if (name) name += strspn(name, "_0123456789");
    return name && *name ? name : "t";
}

const char *frag_print_type(ir_type type, bool varying) {
    static const char *const names[][2] = {[IR_FLOAT] = {"float", "vfloat"},
                                           [IR_INT] = {"uint32_t", "vuint"},
                                           [IR_BOOL] = {"bool", "vbool"},
                                           [IR_SAMPLER] = {"sampler", "sampler"},
                                           [IR_NO_TYPE] = {"vec4", "vec4"}};
    return names[type][varying];
}

void frag_print_name(printer *p, const ir_node *node, int vector) {
    frag_print(p, "%.64s_%d%c", frag_print_stem(node->name), node->id,
               ir_is_varying(node) ? 'a' + vector : 'u');
}

/* The fewest digits that give the same float. */
static void print_float(printer *p, float x) {
    if (!isfinite(x)) {
        frag_print(p, isnan(x) ? "FRAG_NAN" : x < 0 ? "-FRAG_INFINITY" : "FRAG_INFINITY");
        return;
    }
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)x);
        if (strtof(text, NULL) == x) break;
    }
    frag_print(p, "%s%sf", text, strpbrk(text, ".e") ? "" : ".0");
}

static void print_constant(printer *p, const ir_node *node) {
    switch (node->type) {
    case IR_FLOAT:
        if (isnan(node->value.f) && node->value.u != 0x7fc00000)
            frag_print(p, "frag_as_float(%#xu)", node->value.u);
        else
            print_float(p, node->value.f);
        break;
    case IR_INT: frag_print(p, node->value.u >> 24 ? "%#xu" : "%uu", node->value.u); break;
    case IR_BOOL: frag_print(p, node->value.u ? "true" : "false"); break;
    default: frag_print(p, "(sampler)0");
    }
}

/* The sampler that serves all of this node's vectors in one call, or NULL. */
static const char *shared_sampler(const ir_node *node) {
    if (!ir_is_varying(node)) return NULL;
    return node->op == IR_TEXTURE       ? "by_quads"
           : node->op == IR_TEXTURE_LOD ? "by_level"
           : node->op == IR_TEXEL       ? "by_index"
                                        : NULL;
}

static const char *pattern_of(const ir_node *node) {
#define PATTERNS(name, type, cost, vector, scalar) [IR_##name] = {scalar, vector},
    static const char *const patterns[][2] = {IR_OPERATIONS(PATTERNS)};
    bool varying = ir_is_varying(node),
         first_varies = node->count && ir_is_varying(*node->operands);
    static const char *const selects[] = {"either(#0, #1, #2)", "either_word(#0, $1, $2)",
                                          "either_bool(#0, $1, $2)"};
    static const char *const parts[] = {"#0.x", "#0.y", "#0.z", "#0.w"};
    static const char *const one_part[] = {"#0.x[0]", "#0.y[0]", "#0.z[0]", "#0.w[0]"};
    if (shared_sampler(node))
        return node->op == IR_TEXEL ? "as_float($1), as_float($2), as_float($3), as_float($4))"
                                    : "$1, $2, $3, $4)";
    switch (node->op) {
    case IR_SETTING:
    case IR_INPUT: return NULL;
    case IR_FILL: return "#0[#1] = #2";
    case IR_PART: return (varying ? parts : one_part)[node->value.i];
    case IR_IN_QUAD: return node->count == 1 ? "$0" : "fill_quads($0, $1)";
    case IR_LOOKUP:
        if (!ir_is_varying(node->operands[1])) return "#0[#1]";
        if (first_varies)
            return node->type == IR_FLOAT ? "as_float(load_each(#0, #1))" : "load_each(#0, #1)";
        return node->type == IR_FLOAT ? "as_float(look_up(#0, #1))" : "look_up(#0, #1)";
    case IR_SELECT:
        if (first_varies) return selects[node->type];
        break;
    default: break;
    }
    return varying || !patterns[node->op][0] ? patterns[node->op][1] : patterns[node->op][0];
}

static bool is_inlined(const ir_node *node) { return !node->spelled && !ir_is_constant(node); }

static bool is_product(const ir_node *node) { return node->op == IR_MUL || node->op == IR_DIV; }

/* A call, a subscript or a member, which binds tighter than any operator. */
static bool is_postfix(const char *pattern) {
    return !pattern || *pattern == '@' || islower(*pattern) || *pattern == '_' ||
           (pattern[2] && strchr(".[", pattern[2]));
}

/* `at` is the operand's place in its user's pattern. */
static bool needs_brackets(const ir_node *user, const ir_node *operand, const char *at) {
    const char *pattern = pattern_of(user);
    if (ir_is_constant(operand)) return user->op == IR_NEG;
    if (!is_inlined(operand) || is_postfix(pattern_of(operand))) return false;
    bool alone = at > pattern && (strchr("([", at[-1]) || (at[-1] == ' ' && at[-2] == ','));
    if (alone && at[2] && strchr(",)]", at[2])) return false;
    return !((user->op == IR_ADD || user->op == IR_SUB) && is_product(operand));
}

static void print_offset(printer *p, uint32_t bytes) {
    if (!bytes)
        frag_print(p, "NULL");
    else
        frag_print(p, "((const int[]){%d, %d, %d})", (int8_t)bytes, (int8_t)(bytes >> 8),
                   (int8_t)(bytes >> 16));
}

bool frag_print_is_called(const printer *p, const ir_node *node) {
    return ir_is_long(node) && (!ir_is_varying(node) || node->loops < p->shader->module.hot);
}

const char *frag_print_long_name(ir_op op) {
#define NAME(X, name, cost, f) [IR_##name] = #f,
    static const char *const names[] = {IR_LONG_UNARY(_, NAME) IR_LONG_BINARY(_, NAME)};
    return names[op];
}

/* A scalar borrows the vectors' copy of the function. */
static void print_called(printer *p, const ir_node *node, int vector) {
    frag_print(p, "called(%s)(", frag_print_long_name(node->op));
    for (int i = 0; i < node->count; i++) {
        if (i) frag_print(p, ", ");
        frag_print_value(p, node->operands[i], vector, true);
    }
    frag_print(p, ir_is_varying(node) ? ")" : ")[0]");
}

static void print_operand(printer *p, const ir_node *node, const char *at, int vector) {
    ir_node *operand = node->operands[at[1] - '0'];
    bool wide = *at == '$' && ir_is_varying(node) && !ir_is_varying(operand);
    bool brackets = !wide && needs_brackets(node, operand, at);
    if (brackets) frag_print(p, "(");
    frag_print_value(p, operand, vector, wide);
    if (brackets) frag_print(p, ")");
}

static void print_pattern(printer *p, const ir_node *node, int vector) {
    if (frag_print_is_called(p, node)) {
        print_called(p, node, vector);
        return;
    }
    const char *pattern = pattern_of(node);
    for (const char *c = pattern ? NULL : node->text; c && *c; c++)
        frag_print(p, "%c", *c == '$' ? '0' + vector : *c);
    for (const char *c = pattern; c && *c; c++) {
        if (*c == '#' || *c == '$') {
            print_operand(p, node, c, vector);
            c++;
        } else if (*c == '@') {
            frag_print(p, "%s", ir_is_varying(node) ? "" : "frag_");
        } else if (*c == '&' && c[1] == ')') {
            print_offset(p, node->value.u);
        } else {
            frag_print(p, "%c", *c);
        }
    }
}

static void print_operation(printer *p, const ir_node *node, int vector) {
    if (node->tidied) frag_print(p, ir_is_varying(node) ? "tidy_nan(" : "frag_tidy_nan(");
    print_pattern(p, node, vector);
    if (node->tidied) frag_print(p, ")");
}

static void print_reference(printer *p, ir_node *node, int vector) {
    if (ir_is_constant(node)) {
        print_constant(p, node);
    } else if (!node->spelled) {
        print_operation(p, node, vector);
    } else {
        if (node->op == IR_PARAMETER) frag_print(p, "io->");
        if (node->rate == IR_FRAME && node->kept) frag_print(p, "frame->");
        frag_print_name(p, node, vector);
    }
}

void frag_print_value(printer *p, ir_node *node, int vector, bool wide) {
    static const char *const wideners[] = {"lanes(", "lanes_uint(", "lanes_bool("};
    wide = wide && !ir_is_varying(node);
    if (wide) frag_print(p, "%s", wideners[node->type]);
    print_reference(p, node, vector);
    if (wide) frag_print(p, ")");
}

static void print_table(printer *p, const ir_node *table) {
    bool varying = ir_is_varying(table), kept = table->rate == IR_FRAME && table->kept;
    const char *type = frag_print_type(table->type, varying);
    for (int vector = 0; vector < print_copies(p, table); vector++) {
        if (kept)
            frag_print_line(p, "__builtin_memcpy(frame->");
        else
            frag_print_line(p, "%sconst %s ", table->rate == IR_NEVER ? "static " : "", type);
        frag_print_name(p, table, vector);
        if (kept) frag_print(p, ", (const %s[]){", type);
        if (!kept) frag_print(p, "[] = {");
        for (int i = 0; i < table->count; i++) {
            frag_print(p, i == 0 ? "" : i % 8 ? ", " : ",\n        ");
            frag_print_value(p, table->operands[i], vector, varying);
        }
        if (kept) frag_print(p, "}, %d);", 4 * table->count);
        if (!kept) frag_print(p, "};");
    }
}

static void print_address(printer *p, const ir_node *node, int vector) {
    frag_print(p, "run->memory.%.64s_%dm[%d]", frag_print_stem(node->memory->name),
               node->memory->id, vector);
    if (node->value.i) frag_print(p, " + %d", node->value.i);
}

static void print_access(printer *p, const ir_node *node, int vector) {
    static const char *const functions[][2] = {{"load_all", "load_each"},
                                               {"store_all", "store_each"}};
    if (node->op == IR_CLEAR) {
        frag_print(p, "clear_words(");
        print_address(p, node, vector);
        frag_print(p, ", %d)", node->memory->size);
        return;
    }
    frag_print(p, "%s(", functions[node->op == IR_STORE][ir_is_varying(node->operands[0])]);
    print_address(p, node, vector);
    for (int i = 0; i < node->count; i++) {
        frag_print(p, ", ");
        frag_print_value(p, node->operands[i], vector, i > 0);
    }
    frag_print(p, node->count == 2 ? ", lanes_bool(true))" : ")");
}

static void print_lookups(printer *p, const ir_node *node) {
    for (int vector = 0; vector < p->vectors; vector++) {
        frag_print_line(p, "aim_lookup(%d, ", vector);
        print_pattern(p, node, vector);
        frag_print(p, ";");
    }
    frag_print_line(p, "sample_all(%s, ", shared_sampler(node));
    frag_print_value(p, node->operands[0], 0, false);
    frag_print(p, ", ");
    print_offset(p, node->value.u);
    frag_print(p, ");");
    for (int vector = 0; vector < p->vectors; vector++) {
        frag_print_line(p, "const vec4 ");
        frag_print_name(p, node, vector);
        frag_print(p, " = sampled(%d);", vector);
    }
}

static void print_statement(printer *p, const ir_node *node, int vector) {
    bool kept = node->rate == IR_FRAME && node->kept;
    frag_print_line(p, "%s", kept ? "frame->" : "");
    if (node->op != IR_STORE && node->op != IR_CLEAR && node->op != IR_FILL) {
        if (!kept) frag_print(p, "const %s ", frag_print_type(node->type, ir_is_varying(node)));
        frag_print_name(p, node, vector);
        frag_print(p, " = ");
    }
    bool access = node->op == IR_LOAD || node->op == IR_STORE || node->op == IR_CLEAR;
    (access ? print_access : print_operation)(p, node, vector);
    frag_print(p, ";");
}

static void print_run(printer *p) {
    for (int vector = 0; vector < p->vectors; vector++)
        for (int i = 0; i < p->run.count; i++) print_statement(p, p->run.items[i], vector);
    p->run.count = p->run_cost = 0;
}

/* Scalars depend on no vector, so they can go ahead of a run. */
static void print_node(printer *p, ir_node *node) {
    if (node->printed) return;
    node->printed = true;
    for (int i = 0; i < node->count; i++) { /* a mask is younger than its users */
        ir_node *operand = node->operands[i];
        if (operand->live && operand->block == node->block && !ir_is_constant(operand))
            print_node(p, operand);
    }
    bool wide = ir_is_varying(node) || node->op == IR_CLEAR;
    if (wide) p->run_cost += frag_ir_cost(node);
    if (!node->spelled || node->op == IR_PARAMETER || node->op == IR_PHI || node->op == IR_ROOM ||
        node->op == IR_RESULT)
        return;
    if (node->op == IR_CALL || node->op == IR_TABLE) {
        print_run(p);
        (node->op == IR_CALL ? frag_print_call : print_table)(p, node);
    } else if (shared_sampler(node)) {
        print_run(p);
        print_lookups(p, node);
    } else if (wide) {
        GLSL_PUSH(p->context, p->run, node);
        if (p->run_cost >= RUN_COST) print_run(p);
    } else {
        print_statement(p, node, 0);
    }
}

void frag_print_nodes(printer *p, ir_node *const *nodes, int count) {
    for (int i = 0; i < count; i++) print_node(p, nodes[i]);
    print_run(p);
}
