/* JSON, read in place. The text is checked once; a value is then a pointer to its first character,
 * and nothing is allocated until a string is wanted. Every function takes NULL as a value that is
 * absent, and treats one of the wrong type the same way. */
#ifndef FRAG_HOSTS_JSON_H
#define FRAG_HOSTS_JSON_H

#include <softfrag/base.h>

enum { JSON_MAX_DEPTH = 64 };

typedef const struct json_value *json;

/* A zero byte must follow the text. The message starts with "LINE:COLUMN: ". */
frag_status frag_json_check(json *root, const char *text, size_t size, frag_error *error);

/* The same, for a caller with its own message. Returns what is wrong at `*mistake`, or NULL. */
const char *frag_json_find_mistake(json *root, const char *text, size_t size, const char **mistake);

static inline bool frag_json_is_space(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

bool frag_json_is_object(json value);
bool frag_json_is_array(json value);
bool frag_json_is_string(json value);

/* These take time in proportion to the text that they pass over. If two members have the same name,
 * the last wins, as in JavaScript. */
json frag_json_member(json object, const char *name);
json frag_json_first(json array);
json frag_json_next(json item);

/* The name of an object's first member. frag_json_next gives its value, and then the next name. */
json frag_json_first_key(json object);

/* A string's contents as UTF-8, or a number, true or false as written, less any ".0"; otherwise "".
 * The caller frees it. NULL if memory ran out. */
char *frag_json_text(json value);

/* The same without allocating, truncated to fit. */
typedef struct json_word {
    char text[128];
} json_word;

json_word frag_json_word(json value);
bool frag_json_is(json value, const char *word);

#endif
