/* Matching the names that people give to uniforms, attributes and files against lists of the usual
 * ones. A list is written "first|second", in lower case. */
#ifndef FRAG_CORE_NAMES_H
#define FRAG_CORE_NAMES_H

#include <softfrag/descriptor.h>

#include <stdbool.h>

/* One word of a list: for (frag_word w = frag_first_word(list); w.text; w = frag_next_in_list(w)).
 */
typedef struct frag_word {
    const char *text; /* NULL after the last */
    int length;
} frag_word;

frag_word frag_first_word(const char *list);
frag_word frag_next_in_list(frag_word word);

/* What follows the word in `name`, or NULL if the name does not start with it. Case does not count,
 * nor do the name's characters that are in `ignored`. An underscore in the word stands for any
 * separator. */
const char *frag_name_after(const char *name, frag_word word, const char *ignored);

/* Whether the name is one word from each list in turn, apart from case and underscores. The lists
 * end with NULL, and one that may be left out starts with an empty word, as in "|a|in". */
bool frag_name_matches(const char *name, const char *const *lists);

/* The part of a parameter's name that may be a usual one: for a block's member, its own. */
const char *frag_param_stem(const frag_param *param);

#endif
