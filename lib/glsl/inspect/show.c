/* The user's lines and values as text. */
#include "glsl/inspect/inspect.h"
#include "glsl/text.h"

#include "system/text.h"

#include <math.h>
#include <string.h>

enum { LONGEST_LINE = 200 }; /* bytes */

typedef struct indexed_source {
    const glsl_source *source;
    const char *name;
    GLSL_LIST(const char *) starts;
    const char **texts; /* of the lines that have been asked for */
} indexed_source;

static indexed_source *find_source(line_index *index, const glsl_source *source) {
    glsl_context *context = index->context;
    for (int i = 0; i < index->sources.count; i++)
        if (index->sources.items[i].source == source) return &index->sources.items[i];
    indexed_source made = {source, .name = frag_glsl_printable(context, source->name)};
    const char *c = source->text, *end = c + source->size;
    if (source->size >= 3 && memcmp(c, "\xef\xbb\xbf", 3) == 0) c += 3;
    for (; c < end; c = frag_glsl_next_line(source, c)) GLSL_PUSH(context, made.starts, c);
    made.texts = GLSL_NEW(context, const char *, made.starts.count);
    GLSL_PUSH(context, index->sources, made);
    return &index->sources.items[index->sources.count - 1];
}

static const char *cut_line(glsl_context *context, const char *start, const char *end) {
    while (start < end && (*start == ' ' || *start == '\t')) start++;
    const char *stop = start;
    while (stop < end && !glsl_ends_line(*stop) &&
           (stop - start < LONGEST_LINE || glsl_continues_character(*stop)))
        stop++;
    const bool cut = stop < end && !glsl_ends_line(*stop);
    while (stop > start && (stop[-1] == ' ' || stop[-1] == '\t')) stop--;
    return frag_glsl_printable(
        context, frag_glsl_format(context, "%.*s%s", (int)(stop - start), start, cut ? "..." : ""));
}

frag_line frag_show_line(line_index *index, glsl_place at) {
    indexed_source *file = find_source(index, at.source);
    if (at.line < 1 || at.line > file->starts.count) return (frag_line){file->name, at.line, ""};
    const char **text = &file->texts[at.line - 1];
    if (!*text)
        *text = cut_line(index->context, file->starts.items[at.line - 1],
                         at.source->text + at.source->size);
    return (frag_line){file->name, at.line, *text};
}

int frag_line_compare(const frag_line *a, const frag_line *b) {
    const int by_file = strcmp(a->file, b->file);
    return by_file ? by_file : a->number - b->number;
}

const char *frag_show_target(glsl_context *context, const ir_site *site, int offset) {
    glsl_text text = {.context = context};
    frag_glsl_print(&text, "%s", site->name);
    for (const glsl_type *type = site->variable; type != site->type && !glsl_is_scalar(type);) {
        if (type->base == GLSL_STRUCT) {
            const glsl_field *field = glsl_field_at(type, offset);
            frag_glsl_print(&text, ".%s", field->name);
            offset -= field->offset, type = field->type;
            continue;
        }
        if (glsl_is_vector(type))
            frag_glsl_print(&text, ".%c", "xyzw"[offset]);
        else
            frag_glsl_print(&text, "[%d]", offset / type->element->size);
        type = type->element, offset %= type->size;
    }
    return text.items;
}

static double number_of(glsl_base base, uint32_t word) {
    const glsl_value value = {.u = word};
    if (base == GLSL_FLOAT) return isnan(value.f) ? (double)NAN : (double)value.f;
    return base == GLSL_BOOL ? word != 0 : base == GLSL_INT ? (double)value.i : (double)word;
}

/* With the fewest digits that read back as the same float. */
static void print_float(glsl_text *text, double x) {
    if (!isfinite(x)) {
        frag_glsl_print(text, "%s", isnan(x) ? "nan" : x < 0 ? "-inf" : "inf");
        return;
    }
    int digits = 6;
    while (digits < 9 && frag_strtof(frag_decimal_of(x, digits).text, NULL) != (float)x) digits++;
    frag_glsl_print(text, "%s", frag_decimal_of(x, digits).text);
}

static void print_scalar(glsl_text *text, const glsl_type *type, double x) {
    switch (type->base) {
    case GLSL_FLOAT: print_float(text, x); break;
    case GLSL_BOOL: frag_glsl_print(text, "%s", x != 0 ? "true" : "false"); break;
    case GLSL_INT: frag_glsl_print(text, "%d", (int)x); break;
    case GLSL_UINT: frag_glsl_print(text, "%uu", (unsigned)x); break;
    default: frag_glsl_print(text, "%s", type->name);
    }
}

/* The part of a value that starts at scalar `first`. */
static void print_part(glsl_text *text, const frag_value *value, const glsl_type *type, int first) {
    const bool record = type->base == GLSL_STRUCT, array = type->base == GLSL_ARRAY;
    if (!record && !array && type->size == 1) {
        print_scalar(text, type, value->numbers[first]);
        return;
    }
    frag_glsl_print(text, "%s", record ? "{" : array ? "[" : "(");
    for (int i = 0, at = first; at < first + type->size; i++) {
        const glsl_type *part = record ? type->fields[i].type : type->element;
        frag_glsl_print(text, "%s%s", i ? ", " : "", at < value->count ? "" : "...");
        if (at >= value->count) break;
        if (record) frag_glsl_print(text, "%s: ", type->fields[i].name);
        print_part(text, value, part, at);
        at += part->size;
    }
    frag_glsl_print(text, "%s", record ? "}" : array ? "]" : ")");
}

frag_value frag_show_value(glsl_context *context, const glsl_type *type, const uint32_t *words) {
    const int count = ir_shown_words(type);
    if (!count) return (frag_value){0};
    double *numbers = GLSL_NEW(context, double, count);
    for (int i = 0; i < count; i++) numbers[i] = number_of(glsl_base_at(type, i), words[i]);
    frag_value value = {frag_glsl_format(context, "%s", type->name), NULL, numbers, count};
    glsl_text text = {.context = context};
    print_part(&text, &value, type, 0);
    value.text = text.items;
    return value;
}
