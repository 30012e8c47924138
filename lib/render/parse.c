/* Parameter values from text. */
#include "render/params.h"

#include "core/error.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One number that spans the text, or for a switch one of its words. */
static bool read_number(const char *text, size_t length, bool words, double *value) {
    int word = words ? frag_find_word("false|true|off|on|no|yes", text, length) : -1;
    if (word >= 0) {
        *value = word % 2;
        return true;
    }
    char *end;
    *value = frag_strtod(text, &end);
    return end != text && end + strspn(end, " ") == text + length;
}

static bool is_color(const frag_param *param) {
    return param->type == FRAG_PARAM_FLOAT && (param->count == 3 || param->count == 4);
}

static bool read_hex_color(const frag_param *param, const char *text, size_t length,
                           double *values) {
    size_t digits = strspn(text + 1, "0123456789abcdefABCDEF");
    if (!is_color(param) || digits + 1 != length ||
        (digits != 6 && digits != 2 * (size_t)param->count))
        return false;
    unsigned long bits = strtoul(text + 1, NULL, 16);
    if (digits == 6) bits = bits << 8 | 255;
    for (int c = 0; c < param->count; c++) values[c] = (double)(bits >> (24 - 8 * c) & 255) / 255;
    return true;
}

/* An integer whose maximum is 1 is a switch with a third setting, such as -1 for "automatic". */
static bool is_switch(const frag_param *param) {
    return param->type == FRAG_PARAM_BOOL || (param->type == FRAG_PARAM_INT && param->max == 1);
}

static bool read_list(const frag_param *param, const char *text, size_t length, double *values) {
    int count = 0;
    for (const char *at = text, *end = text + length; at <= end; count++) {
        const char *comma = memchr(at, ',', (size_t)(end - at));
        size_t each = (size_t)((comma ? comma : end) - at);
        if (count == param->count || !read_number(at, each, is_switch(param), &values[count]))
            return false;
        at += each + 1;
    }
    for (int c = 1; count == 1 && c < param->count; c++) values[c] = values[0];
    return count == 1 || count == param->count;
}

static frag_status refuse_text(const frag_param *param, const char *text, int length,
                               frag_error *error) {
    if (param->count > 1)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s takes %d numbers with commas between them%s, not '%.*s'", param->name,
                         param->count, is_color(param) ? ", or #rrggbb" : "", length, text);
    const char *wanted = param->type == FRAG_PARAM_CHOICE ? param->choices
                         : param->type == FRAG_PARAM_BOOL ? "0 or 1"
                         : strchr(text, ',')              ? "one number, with a point for decimals"
                                                          : "a number";
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s takes %s, not '%.*s'", param->name, wanted,
                     length, text);
}

static frag_status read_values(const frag_param *param, const char *text, size_t length,
                               double *values, frag_error *error) {
    if (!frag_param_is_numeric(param))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s takes a loaded file, not a number",
                         param->name);
    bool read;
    if (param->type == FRAG_PARAM_CHOICE) {
        values[0] = frag_find_word(param->choices, text, length);
        read = values[0] >= 0;
    } else {
        read = (text[0] == '#' ? read_hex_color : read_list)(param, text, length, values);
    }
    if (!read) return refuse_text(param, text, (int)length, error);
    for (int c = 0; c < param->count; c++) FRAG_TRY(frag_param_check(param, values[c], error));
    return FRAG_OK;
}

frag_status frag_param_parse(const frag_shader *shader, void *params, const char *name,
                             const char *text, frag_error *error) {
    const frag_param *param = frag_param_find(shader, name, error);
    if (!param) return FRAG_ERROR_ARGUMENT;
    double *values = calloc((size_t)param->count, sizeof *values);
    if (!values) return frag_fail_memory(error);
    frag_status status = read_values(param, text, strlen(text), values, error);
    for (int c = 0; status == FRAG_OK && c < param->count; c++)
        frag_param_store(param, params, c, values[c]);
    free(values);
    return status;
}

frag_status frag_key_parse(const frag_shader *shader, frag_key *key, const char *name,
                           const char *text, frag_error *error) {
    const frag_param *param;
    FRAG_TRY(frag_key_param(shader, name, &param, error));
    const char *at = strrchr(text, '@');
    *key = (frag_key){.name = param->name};
    if (!at || !read_number(at + 1, strlen(at + 1), false, &key->time) || !isfinite(key->time))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a keyframe of %s is VALUE@SECONDS, not '%s'",
                         name, text);
    return read_values(param, text, (size_t)(at - text), key->value, error);
}
