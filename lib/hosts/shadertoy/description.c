#include "hosts/shadertoy/description.h"

#include "core/util.h"
#include "media/player.h"

#include <stdlib.h>
#include <string.h>

frag_status frag_toy_add_pass(toy_description *description, toy_role role, const char *key,
                              toy_pass **pass, frag_error *error) {
    if (description->pass_count == TOY_MAX_PASSES)
        return frag_fail(error, FRAG_ERROR_LIMIT, "a project may have at most %d buffers",
                         FRAG_MAX_BUFFERS);
    char *copy = strdup(key);
    if (!copy) return frag_fail_memory(error);
    *pass = &description->passes[description->pass_count++];
    **pass = (toy_pass){role, .key = copy};
    return FRAG_OK;
}

int frag_toy_find_pass(const toy_description *description, const char *key) {
    int i = description->pass_count - 1;
    while (i >= 0 && strcmp(description->passes[i].key, key) != 0) i--;
    return i;
}

static bool runs_before(const toy_pass *a, const toy_pass *b, bool by_name) {
    if (a->role != b->role) return a->role < b->role;
    return by_name && strcmp(a->code.name, b->code.name) < 0;
}

void frag_toy_link(toy_description *description, bool by_name) {
    toy_pass *passes = description->passes;
    for (int i = 1; i < description->pass_count; i++) {
        toy_pass moving = passes[i];
        int at = i;
        for (; at > 0 && runs_before(&moving, &passes[at - 1], by_name); at--)
            passes[at] = passes[at - 1];
        passes[at] = moving;
    }
    for (int i = 0; i < description->pass_count; i++)
        for (toy_input *input = passes[i].inputs; input < passes[i].inputs + TOY_CHANNELS;
             input++) {
            if (input->origin != TOY_PASS) continue;
            input->pass = frag_toy_find_pass(description, input->name);
            bool cube = passes[input->pass].role == TOY_CUBEMAP;
            input->kind = cube ? FRAG_TEXTURE_CUBE : FRAG_TEXTURE_2D;
            input->sampler.flip = false;
        }
}

/* Ranks the inputs of a channel: the caller's texture replaces those of the highest rank. */
static int rank_of(const toy_input *input, const frag_texture *texture) {
    switch (input->origin) {
    case TOY_AUDIO: return texture && frag_shows_sound(texture) ? 4 : 1;
    case TOY_VIDEO: return 3;
    case TOY_FILE:
    case TOY_FACES: return 2;
    case TOY_PASS: return 0;
    default: return 1;
    }
}

static frag_status replace(toy_input *input, const frag_texture *texture, frag_error *error) {
    static const char *const kinds[] = {"an image", "a cubemap", "a volume", "an array"};
    const frag_sampler own = texture->sampler;
    if (input->origin != TOY_NOTHING && input->kind != texture->shape.kind)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "takes %s, but was given %s",
                         kinds[input->kind], kinds[texture->shape.kind]);
    if (own.filter || own.wrap || own.flip || rank_of(input, texture) == 1) input->sampler = own;
    input->origin = TOY_OVERRIDE;
    input->kind = texture->shape.kind;
    return FRAG_OK;
}

frag_status frag_toy_override(toy_description *description, int channel,
                              const frag_texture *texture, frag_error *error) {
    int best = 0;
    for (int i = 0; i < description->pass_count; i++)
        best = frag_int_max(best, rank_of(&description->passes[i].inputs[channel], texture));
    if (best == 0 && texture)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "every pass reads a buffer on iChannel%d, so nothing can be given there",
                         channel);
    for (toy_pass *pass = description->passes; pass < description->passes + description->pass_count;
         pass++) {
        pass->inputs[channel].replaceable =
            best && rank_of(&pass->inputs[channel], texture) == best;
        if (!texture || !pass->inputs[channel].replaceable) continue;
        frag_status status = replace(&pass->inputs[channel], texture, error);
        if (status == FRAG_OK) continue;
        frag_error_prefix(error, "%s: iChannel%d", pass->code.name, channel);
        return status;
    }
    return FRAG_OK;
}

static void free_code(const toy_code *code) {
    free(code->name);
    free(code->text);
}

static void free_pass(const toy_pass *pass) {
    for (int i = 0; i < TOY_CHANNELS; i++) free(pass->inputs[i].name);
    free_code(&pass->code);
    free(pass->key);
}

void frag_toy_description_free(toy_description *description) {
    for (int i = 0; i < description->pass_count; i++) free_pass(&description->passes[i]);
    free_pass(&description->sound);
    free_code(&description->common);
    free(description->folder);
    free(description->title);
    free(description->notes.text);
}
