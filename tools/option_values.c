/* A reader for each kind of value that an option can take. */
#include "options.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

frag_status read_switch(const option_rule *rule, const char *typed, const char *value,
                        frag_error *error) {
    (void)typed, (void)value, (void)error;
    *(bool *)rule->to = true;
    return FRAG_OK;
}

frag_status read_text(const option_rule *rule, const char *typed, const char *value,
                      frag_error *error) {
    (void)typed, (void)error;
    *(const char **)rule->to = value;
    return FRAG_OK;
}

frag_status read_words(const option_rule *rule, const char *typed, const char *value,
                       frag_error *error) {
    (void)typed;
    word_list *list = rule->to;
    const char **items = realloc(list->items, ((size_t)list->count + 2) * sizeof *items);
    if (!items) return frag_fail_memory(error);
    items[list->count++] = value;
    items[list->count] = NULL;
    list->items = items;
    return FRAG_OK;
}

frag_status read_number(const option_rule *rule, const char *typed, const char *value,
                        frag_error *error) {
    char *end;
    double number = frag_strtod(value, &end);
    if (end != value && *end == '/') number /= frag_strtod(end + 1, &end); /* as in 30000/1001 */
    *(double *)rule->to = number;
    if (end != value && !*end && number >= rule->low && number <= rule->high) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s takes a number from %g to %g, not '%s'", typed,
                     rule->low, rule->high, value);
}

bool read_ints(const char *text, const char *separators, int count, int *values) {
    for (int i = 0; i < count; i++) {
        char *end;
        long long value = strtoll(text, &end, 10);
        if (end == text || value < INT_MIN || value > INT_MAX) return false;
        if (i + 1 < count ? !*end || !strchr(separators, *end) : *end != '\0') return false;
        values[i] = (int)value;
        text = end + 1;
    }
    return true;
}

frag_status read_whole(const option_rule *rule, const char *typed, const char *value,
                       frag_error *error) {
    int *number = rule->to;
    if (read_ints(value, "", 1, number) && *number >= rule->low && *number <= rule->high)
        return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "%s takes a whole number from %.0f to %.0f, not '%s'", typed, rule->low,
                     rule->high, value);
}

frag_status read_size(const option_rule *rule, const char *typed, const char *value,
                      frag_error *error) {
    (void)typed;
    int sides[2];
    if (!read_ints(value, "xX", 2, sides))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "a size is WIDTHxHEIGHT, each from 1 to %d, not '%s'", FRAG_MAX_SIDE,
                         value);
    *(dimensions *)rule->to = (dimensions){sides[0], sides[1]};
    return frag_size_check(sides[0], sides[1], error);
}

frag_status read_region(const option_rule *rule, const char *typed, const char *value,
                        frag_error *error) {
    (void)typed;
    int n[4];
    if (!read_ints(value, ",", 4, n) || n[2] < 1 || n[3] < 1)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "a region is X,Y,WIDTH,HEIGHT and not empty, not '%s'", value);
    *(frag_rect *)rule->to = (frag_rect){n[0], n[1], n[2], n[3]};
    return FRAG_OK;
}

/* As a shader's parameter, which gives the same messages. */
frag_status read_choice(const option_rule *rule, const char *typed, const char *value,
                        frag_error *error) {
    const frag_param param = {typed, .type = FRAG_PARAM_CHOICE, .count = 1,
                              .choices = rule->choices};
    return frag_param_parse(&(frag_shader){.params = &param, .param_count = 1}, rule->to, typed,
                            value, error);
}

frag_status read_format(const option_rule *rule, const char *typed, const char *value,
                        frag_error *error) {
    (void)typed;
    return frag_file_format_from_name(rule->to, value, error);
}

frag_status read_depth(const option_rule *rule, const char *typed, const char *value,
                       frag_error *error) {
    int *depth = rule->to;
    FRAG_TRY(read_choice(&(option_rule){.to = depth, .choices = "8|16"}, typed, value, error));
    *depth = 8 << *depth;
    return FRAG_OK;
}
