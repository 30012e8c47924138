/* The list of effects. A new effect is a file beside this one and a line here. */
#include <softfrag/effects.h>

#include "core/error.h"
#include "core/text.h"
#include "core/util.h"

#include <string.h>

/* clang-format off */
static const frag_shader *const effects[] = {
    &frag_hash,
    &frag_starfield,
    &frag_gradient,
    &frag_gaussian,
    &frag_skybox,
    &frag_grain,
    &frag_model,
};
/* clang-format on */

const frag_shader *frag_effect_at(int index) {
    return index >= 0 && index < FRAG_COUNT(effects) ? effects[index] : NULL;
}

const frag_shader *frag_effect_find(const char *name, frag_error *error) {
    frag_suggestion guess = {.word = name};
    for (int i = 0; i < FRAG_COUNT(effects); i++) {
        if (strcmp(effects[i]->name, name) == 0) return effects[i];
        frag_suggest(&guess, effects[i]->name);
    }
    if (guess.nearest)
        frag_error_set(error, "no effect is called '%s'; did you mean '%s'?", name, guess.nearest);
    else
        frag_error_set(error, "no effect is called '%s'", name);
    if (!guess.nearest) frag_error_hint(error, FRAG_HINT_EFFECTS, NULL);
    return NULL;
}
