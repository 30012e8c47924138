#include "hosts/isf/header.h"

#include "system/text.h"

#include <math.h>

#define SPACE " \t\r\n"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

const char *frag_isf_find_header(const char *text) {
    const char *comment = strstr(text, "/*");
    if (!comment) return NULL;
    comment += 2 + strspn(comment + 2, "*" SPACE);
    return *comment == '{' ? comment : NULL;
}

/* The hosts' JSON readers differ, and files rely on the most lenient: they have raw line breaks and
 * tabs in strings, and commas before closing brackets. */
static void blank_what_hosts_allow(char *text) {
    bool quoted = false;
    for (char *c = text; *c; c++) {
        if (quoted && *c == '\\' && c[1])
            c++;
        else if (*c == '"')
            quoted = !quoted;
        else if (quoted ? strchr(SPACE, *c) != NULL
                        : *c == ',' && strchr("]}", c[1 + strspn(c + 1, SPACE)]))
            *c = ' ';
    }
}

isf_header frag_isf_read_header(host_build *b) {
    const char *text = b->source.file.text, *start = frag_isf_find_header(text);
    const char *end = start ? strstr(start, "*/") : NULL;
    if (!end)
        HOST_ERROR(
            b, frag_source_place(&b->source, start ? start : text),
            "an ISF file starts with a comment that holds JSON, as in /*{ \"INPUTS\": [] }*/");
    while (end[-1] == '*') end--;
    char *copy = HOST_TEXT(b, "%.*s", (int)(end - text), text);
    memset(copy, ' ', (size_t)(start - text));
    blank_what_hosts_allow(copy);
    isf_header header = {b, .copy = copy};
    const char *mistake;
    const char *problem =
        frag_json_find_mistake(&header.root, copy, (size_t)(end - text), &mistake);
    if (problem) ISF_ERROR(&header, (json)mistake, "in the ISF header: %s", problem);
    return header;
}

glsl_place frag_isf_place(const isf_header *header, json value) {
    const host_source *source = &header->build->source;
    return frag_source_place(source, source->file.text + ((const char *)value - header->copy));
}

const char *frag_isf_text(const isf_header *header, json value) {
    host_build *b = header->build;
    char *text = frag_json_text(value);
    if (!text) frag_glsl_fail(b->context, FRAG_ERROR_MEMORY, (glsl_place){0}, "out of memory");
    frag_glsl_adopt(b->context, text, strlen(text));
    return text;
}

const char *frag_isf_name(const isf_header *header, json value, json owner) {
    if (!value) ISF_ERROR(header, owner, "this needs a \"NAME\"");
    const char *name = frag_isf_text(header, value);
    if (!strspn(name, LETTERS) || name[strspn(name, LETTERS "0123456789")] ||
        strlen(name) > GLSL_MAX_NAME / 2)
        ISF_ERROR(header, value,
                  "a name has only letters, digits and underscores, and no digit first");
    return name;
}

bool frag_isf_number(const isf_header *header, json value, double *number) {
    if (!value || *(const char *)value == 'n') return false;
    const json_word word = frag_json_word(value);
    const int truth =
        frag_find_word("false|true|NO|YES|no|yes|FALSE|TRUE", word.text, strlen(word.text));
    char *end;
    *number = truth >= 0 ? truth % 2 : frag_strtod(word.text, &end);
    if (truth < 0 && (end == word.text || *end || !isfinite((float)*number)))
        ISF_ERROR(header, value, "expected a number");
    return true;
}

bool frag_isf_flag(const isf_header *header, json value) {
    double number;
    return frag_isf_number(header, value, &number) && number > 0;
}

static json object_in(const isf_header *header, json item) {
    if (item && !frag_json_is_object(item))
        ISF_ERROR(header, item, "expected an object, in braces");
    return item;
}

json frag_isf_first(const isf_header *header, const char *list) {
    json value = frag_json_member(header->root, list);
    if (value && *(const char *)value != 'n' && !frag_json_is_array(value))
        ISF_ERROR(header, value, "\"%s\" must be a list, in square brackets", list);
    return object_in(header, frag_json_first(value));
}

json frag_isf_next(const isf_header *header, json item) {
    return object_in(header, frag_json_next(item));
}
