/* Finding and decoding values in text that has passed the check. */
#include "hosts/json.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHARACTER = 4, REPLACEMENT_CHARACTER = 0xfffd };

static bool starts(json value, char first) { return value && *(const char *)value == first; }

bool frag_json_is_object(json value) { return starts(value, '{'); }
bool frag_json_is_array(json value) { return starts(value, '['); }
bool frag_json_is_string(json value) { return starts(value, '"'); }

static const char *end_of_string(const char *at) {
    for (at++; *at != '"'; at++) at += *at == '\\';
    return at + 1;
}

static bool opens(char c) { return c == '{' || c == '['; }
static bool closes(char c) { return c == '}' || c == ']'; }
static bool separates(char c) { return c == ',' || c == ':' || frag_json_is_space(c); }

static const char *end_of(json value) {
    const char *at = (const char *)value;
    if (*at != '"' && !opens(*at)) {
        while (*at && !separates(*at) && !closes(*at)) at++;
        return at;
    }
    int depth = 0;
    do {
        depth += opens(*at) - closes(*at);
        at = *at == '"' ? end_of_string(at) : at + 1;
    } while (depth > 0);
    return at;
}

/* The next item of an array or an object. A member's name and its value are two items. */
static json value_from(const char *at) {
    while (separates(*at)) at++;
    return !*at || closes(*at) ? NULL : (json)at;
}

json frag_json_next(json item) { return item ? value_from(end_of(item)) : NULL; }

json frag_json_first(json array) {
    return frag_json_is_array(array) ? value_from((const char *)array + 1) : NULL;
}

json frag_json_first_key(json object) {
    return frag_json_is_object(object) ? value_from((const char *)object + 1) : NULL;
}

json frag_json_member(json object, const char *name) {
    json found = NULL;
    for (json key = frag_json_first_key(object); key;) {
        json value = frag_json_next(key);
        char first = ((const char *)key)[1]; /* rules out most names without decoding */
        if ((first == name[0] || first == '\\') && frag_json_is(key, name)) found = value;
        key = frag_json_next(value);
    }
    return found;
}

/* The number in \uXXXX, or 0 if something else is at `at`. */
static unsigned code_unit(const char *at) {
    if (at[0] != '\\' || at[1] != 'u') return 0;
    return (unsigned)strtoul((char[]){at[2], at[3], at[4], at[5], 0}, NULL, 16);
}

/* A zero would end the text early, and half a surrogate pair has no UTF-8. */
static unsigned read_code_point(const char **at) {
    unsigned high = code_unit(*at), low = code_unit(*at += 6);
    if (high >> 10 == 0x36 && low >> 10 == 0x37) {
        *at += 6;
        return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
    }
    return high == 0 || high >> 11 == 0x1b ? REPLACEMENT_CHARACTER : high;
}

static char unescaped(char letter) {
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    const char *found = strchr(letters, letter);
    return found ? meanings[found - letters] : letter;
}

/* Some programs write every number with a fraction, as in 257.0. */
static const char *without_zero_fraction(const char *start, const char *end) {
    const char *last = end - 1;
    while (last > start && *last == '0') last--;
    return *last == '.' ? last : end;
}

static void decode(json value, char *to, size_t room) {
    const char *full = to + room - 1 - LONGEST_CHARACTER, *at = (const char *)value;
    if (frag_json_is_string(value)) {
        for (at++; *at != '"' && to <= full;) {
            if (*at != '\\')
                *to++ = *at++;
            else if (at[1] == 'u')
                to = frag_put_utf8(to, read_code_point(&at));
            else
                *to++ = unescaped(at[1]), at += 2;
        }
    } else if (value && !strchr("{[n", *at)) {
        for (const char *end = without_zero_fraction(at, end_of(value)); at < end && to <= full;)
            *to++ = *at++;
    }
    *to = '\0';
}

char *frag_json_text(json value) {
    size_t room =
        (value ? (size_t)(end_of(value) - (const char *)value) : 0) + LONGEST_CHARACTER + 1;
    char *text = malloc(room);
    if (text) decode(value, text, room);
    return text;
}

json_word frag_json_word(json value) {
    json_word word;
    decode(value, word.text, sizeof word.text);
    return word;
}

bool frag_json_is(json value, const char *word) {
    return strcmp(frag_json_word(value).text, word) == 0;
}
