#include "core/names.h"

#include "core/text.h"

#include <string.h>

frag_word frag_first_word(const char *list) { return (frag_word){list, (int)strcspn(list, "|")}; }

frag_word frag_next_in_list(frag_word word) {
    return word.text[word.length] ? frag_first_word(word.text + word.length + 1) : (frag_word){0};
}

int frag_find_word(const char *words, const char *word, size_t length) {
    int index = 0;
    for (frag_word w = frag_first_word(words); w.text; w = frag_next_in_list(w), index++)
        if ((size_t)w.length == length && strncmp(w.text, word, length) == 0) return index;
    return -1;
}

static bool fits(char given, char wanted) {
    return wanted == '_' ? given && strchr("_-. ", given) : frag_lower(given) == wanted;
}

const char *frag_name_after(const char *name, frag_word word, const char *ignored) {
    for (int i = 0; i < word.length; i++) {
        name += strspn(name, ignored);
        if (!fits(*name++, word.text[i])) return NULL;
    }
    return name + strspn(name, ignored);
}

bool frag_name_matches(const char *name, const char *const *lists) {
    if (!*lists) return *name == '\0';
    for (frag_word w = frag_first_word(*lists); w.text; w = frag_next_in_list(w)) {
        const char *rest = frag_name_after(name, w, "_");
        if (rest && frag_name_matches(rest, lists + 1)) return true;
    }
    return false;
}

const char *frag_param_stem(const frag_param *param) {
    const char *dot = param->member ? strrchr(param->name, '.') : NULL;
    return dot ? dot + 1 : param->name;
}
