/* The arithmetic in which an ISF pass gives its size, such as "floor($WIDTH / 4.0)". It has only
 * functions that are exact, so that a size is the same on every machine. */
#include "hosts/isf/header.h"

#include "system/text.h"

#include <math.h>

#define NAME "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

enum { MOST_DEPTH = 64 };

typedef struct reader {
    const char *at, *mistake;
    const frag_graph_state *step;
    int depth;
} reader;

static double fail_here(reader *r) {
    if (!r->mistake) r->mistake = r->at;
    r->at = "";
    return 0;
}

static bool accept(reader *r, char c) {
    r->at += strspn(r->at, " \t");
    return *r->at == c && *r->at++;
}

static double sum(reader *r);

static double expect_closing(reader *r, double value) {
    return accept(r, ')') ? value : fail_here(r);
}

static double variable(reader *r, const char *name, size_t length) {
    const frag_graph_state *step = r->step;
    const int axis = frag_find_word("WIDTH|HEIGHT", name, length);
    if (axis >= 0) return axis ? step->frame->height : step->frame->width;
    for (int i = 0; i < step->shader->param_count; i++) {
        const frag_param *param = &step->shader->params[i];
        if (frag_param_is_numeric(param) && frag_find_word(param->name, name, length) == 0)
            return step->params ? frag_param_load(param, step->params, 0) : 0;
    }
    r->at = name;
    return fail_here(r);
}

static double call(reader *r, const char *name, size_t length) {
    static double (*const of_one[])(double) = {floor, ceil, round, trunc, fabs, sqrt};
    static double (*const of_two[])(double, double) = {fmin, fmax, fmod};
    const int one = frag_find_word("floor|ceil|round|trunc|abs|sqrt", name, length);
    const int two = frag_find_word("min|max|mod", name, length);
    if (one < 0 && two < 0) {
        r->at = name;
        return fail_here(r);
    }
    double value = sum(r);
    while (two >= 0 && accept(r, ',')) value = of_two[two](value, sum(r));
    return expect_closing(r, one >= 0 ? of_one[one](value) : value);
}

static double operand(reader *r) {
    if (accept(r, '(')) return expect_closing(r, sum(r));
    char *end;
    if (*r->at && strchr(".0123456789", *r->at)) {
        double number = frag_strtod(r->at, &end);
        if (end == r->at) return fail_here(r);
        r->at = end;
        return number;
    }
    accept(r, '$');
    const char *name = r->at;
    const size_t length = strspn(name, NAME);
    r->at += length;
    return accept(r, '(') ? call(r, name, length) : variable(r, name, length);
}

static double signed_operand(reader *r) {
    double sign = 1;
    while (accept(r, '-')) sign = -sign;
    return sign * operand(r);
}

static double product(reader *r) {
    for (double value = signed_operand(r);;) {
        if (accept(r, '*'))
            value *= signed_operand(r);
        else if (accept(r, '/'))
            value /= signed_operand(r);
        else
            return value;
    }
}

static double sum(reader *r) {
    if (r->depth == MOST_DEPTH) return fail_here(r);
    r->depth++;
    double value = product(r);
    for (bool adds; (adds = accept(r, '+')) || accept(r, '-');)
        value += adds ? product(r) : -product(r);
    r->depth--;
    return value;
}

double frag_isf_evaluate(const char *expression, const frag_graph_state *step, const char **end) {
    reader r = {expression, .step = step};
    double value = sum(&r);
    if (*r.at) fail_here(&r);
    *end = r.mistake;
    return value;
}
