/* Shadertoy's JSON, as its API gives it and as Shadertoy exports it. */
#include "hosts/json.h"
#include "hosts/shadertoy/description.h"

#include "core/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What Shadertoy's passes write to. Such a pass's key is its name here, in either dialect. */
static const struct site_output {
    const char *name, *api_id, *export_id, *preview;
} site_outputs[] = {
    {"Buffer A", "257", "4dXGR8", "previz/buffer00"},
    {"Buffer B", "258", "XsXGR8", "previz/buffer01"},
    {"Buffer C", "259", "4sXGR8", "previz/buffer02"},
    {"Buffer D", "260", "XdfGR8", "previz/buffer03"},
    {"Cube A", "41", "4dX3Rr", "previz/cubemap00"},
};
enum { CUBE_A = 4 };

static const struct {
    const char *type;
    toy_origin origin;
    frag_texture_kind kind;
} input_types[] = {
    {"texture", TOY_FILE, FRAG_TEXTURE_2D}, {"cubemap", TOY_FACES, FRAG_TEXTURE_CUBE},
    {"volume", TOY_FILE, FRAG_TEXTURE_3D},  {"buffer", TOY_PASS, FRAG_TEXTURE_2D},
    {"video", TOY_VIDEO, FRAG_TEXTURE_2D},  {"webcam", TOY_VIDEO, FRAG_TEXTURE_2D},
    {"music", TOY_AUDIO, FRAG_TEXTURE_2D},  {"musicstream", TOY_AUDIO, FRAG_TEXTURE_2D},
    {"mic", TOY_AUDIO, FRAG_TEXTURE_2D},    {"keyboard", TOY_KEYBOARD, FRAG_TEXTURE_2D},
};

static json either_member(json object, const char *api_name, const char *export_name) {
    json value = frag_json_member(object, api_name);
    return value ? value : frag_json_member(object, export_name);
}

static json_word word_of(const char *text) {
    json_word word;
    snprintf(word.text, sizeof word.text, "%s", text);
    return word;
}

/* An id that is not one of Shadertoy's is its own key, kept apart from the names above. */
static json_word key_for(json id, const char *file) {
    for (const struct site_output *each = site_outputs; each <= &site_outputs[CUBE_A]; each++)
        if (frag_json_is(id, each->api_id) || frag_json_is(id, each->export_id) ||
            (!id && strstr(file, each->preview)))
            return word_of(each->name);
    json_word key;
    snprintf(key.text, sizeof key.text, "id %.100s", frag_json_word(id).text);
    return key;
}

static frag_sampler read_sampler(json sampler) {
    json filter = frag_json_member(sampler, "filter");
    return (frag_sampler){
        frag_json_is(filter, "mipmap")   ? FRAG_FILTER_TRILINEAR
        : frag_json_is(filter, "linear") ? FRAG_FILTER_BILINEAR
                                         : FRAG_FILTER_NEAREST,
        frag_json_is(frag_json_member(sampler, "wrap"), "clamp") ? FRAG_WRAP_CLAMP
                                                                 : FRAG_WRAP_REPEAT,
        /* In Shadertoy a flipped picture is upright, but a cubemap is upright when it is not
           flipped. */
        .flip = !frag_json_is(frag_json_member(sampler, "vflip"), "true"),
    };
}

static frag_status read_origin(toy_input *input, json from, frag_error *error) {
    json type = either_member(from, "ctype", "type");
    for (int i = 0; i < FRAG_COUNT(input_types); i++) {
        if (!frag_json_is(type, input_types[i].type)) continue;
        input->origin = input_types[i].origin;
        input->kind = input_types[i].kind;
        return FRAG_OK;
    }
    return frag_fail(error, FRAG_ERROR_DATA, "an input has the unknown type \"%s\"",
                     frag_json_word(type).text);
}

static bool read_same_pass(const toy_input *a, const toy_input *b) {
    return a->origin == TOY_PASS && b->origin == TOY_PASS && strcmp(a->name, b->name) == 0;
}

/* Shadertoy has no sampler objects. It sets the wrap on a buffer's own texture while it loads the
 * inputs, so the last reader in the file decides for all. */
static void share_wrap(toy_description *description, const toy_input *latest) {
    for (int i = 0; i < description->pass_count * TOY_CHANNELS; i++) {
        toy_input *input = &description->passes[i / TOY_CHANNELS].inputs[i % TOY_CHANNELS];
        if (read_same_pass(input, latest)) input->sampler.wrap = latest->sampler.wrap;
    }
}

/* Shadertoy sets a buffer's filter before each pass, a channel at a time, so the last one wins. */
static void share_filters(toy_input inputs[TOY_CHANNELS]) {
    for (int later = 1; later < TOY_CHANNELS; later++)
        for (int i = 0; i < later; i++)
            if (read_same_pass(&inputs[i], &inputs[later]))
                inputs[i].sampler.filter = inputs[later].sampler.filter;
}

static frag_status read_input(toy_description *description, toy_pass *pass, json from,
                              frag_error *error) {
    json_word channel = frag_json_word(frag_json_member(from, "channel"));
    if (strlen(channel.text) != 1 || !strchr("0123", channel.text[0]))
        return frag_fail(error, FRAG_ERROR_DATA,
                         "an input's \"channel\" must be 0 to 3, not \"%s\"", channel.text);
    toy_input *input = &pass->inputs[channel.text[0] - '0'];
    free(input->name);
    *input = (toy_input){.sampler = read_sampler(frag_json_member(from, "sampler")),
                         .name = frag_json_text(either_member(from, "src", "filepath"))};
    if (!input->name) return frag_fail_memory(error);
    FRAG_TRY(read_origin(input, from, error));

    json_word key = key_for(frag_json_member(from, "id"), input->name);
    if (input->origin == TOY_FACES) {
        input->sampler.flip = !input->sampler.flip;
        if (strcmp(key.text, site_outputs[CUBE_A].name) == 0) input->origin = TOY_PASS;
    }
    if (input->origin == TOY_AUDIO) input->sampler.flip = false; /* the spectrum is always row 0 */
    if (input->origin != TOY_PASS) return FRAG_OK;
    free(input->name);
    input->name = strdup(key.text);
    if (!input->name) return frag_fail_memory(error);
    share_wrap(description, input);
    return FRAG_OK;
}

/* Shadertoy lists at most one for each channel. Of several, the last counts. */
static frag_status read_inputs(toy_description *description, toy_pass *pass, json list,
                               frag_error *error) {
    enum { MOST_LISTED = 64 };
    int count = 0;
    for (json each = frag_json_first(list); each; each = frag_json_next(each)) {
        if (++count > MOST_LISTED)
            return frag_fail(error, FRAG_ERROR_LIMIT, "it lists more than %d inputs", MOST_LISTED);
        FRAG_TRY(read_input(description, pass, each, error));
    }
    share_filters(pass->inputs);
    return FRAG_OK;
}

static frag_status read_code(toy_code *code, json pass, const char *usual_name, frag_error *error) {
    json_word name = frag_json_word(frag_json_member(pass, "name"));
    if (!name.text[0] || strcmp(name.text, "none") == 0) name = word_of(usual_name);
    json text = frag_json_member(pass, "code");
    if (!frag_json_is_string(text))
        return frag_fail(error, FRAG_ERROR_DATA, "%s has no \"code\" string", name.text);
    *code = (toy_code){strdup(name.text), frag_json_text(text), 0};
    if (!code->name || !code->text) return frag_fail_memory(error);
    code->size = strlen(code->text);
    return FRAG_OK;
}

/* A buffer that names no output takes the first of A to D that is free. */
static json_word key_of_pass(const toy_description *description, toy_role role, json pass) {
    if (role != TOY_BUFFER) return word_of(role == TOY_IMAGE ? "Image" : site_outputs[CUBE_A].name);
    json id = frag_json_member(frag_json_first(frag_json_member(pass, "outputs")), "id");
    if (id) return key_for(id, "");
    int slot = 0;
    while (slot < CUBE_A - 1 && frag_toy_find_pass(description, site_outputs[slot].name) >= 0)
        slot++;
    return word_of(site_outputs[slot].name);
}

static frag_status read_drawn_pass(toy_description *description, toy_role role, json from,
                                   frag_error *error) {
    json_word key = key_of_pass(description, role, from);
    if (frag_toy_find_pass(description, key.text) >= 0)
        return frag_fail(error, FRAG_ERROR_DATA, "two passes write to %s", key.text);
    toy_pass *pass;
    FRAG_TRY(frag_toy_add_pass(description, role, key.text, &pass, error));
    FRAG_TRY(read_code(&pass->code, from, key.text, error));
    frag_status status = read_inputs(description, pass, frag_json_member(from, "inputs"), error);
    if (status != FRAG_OK) frag_error_prefix(error, "%s", pass->code.name);
    return status;
}

static frag_status read_sound_pass(toy_description *description, json from, frag_error *error) {
    toy_pass *pass = &description->sound;
    if (pass->code.text || !frag_json_is_string(frag_json_member(from, "code"))) return FRAG_OK;
    pass->role = TOY_SOUND;
    FRAG_TRY(read_code(&pass->code, from, "Sound", error));
    frag_status status = read_inputs(description, pass, frag_json_member(from, "inputs"), error);
    if (status != FRAG_OK) frag_error_prefix(error, "%s", pass->code.name);
    return status;
}

static frag_status read_passes(toy_description *description, json passes, frag_error *error) {
    for (json pass = frag_json_first(passes); pass; pass = frag_json_next(pass)) {
        json type = frag_json_member(pass, "type");
        if (frag_json_is(type, "image"))
            FRAG_TRY(read_drawn_pass(description, TOY_IMAGE, pass, error));
        else if (frag_json_is(type, "buffer"))
            FRAG_TRY(read_drawn_pass(description, TOY_BUFFER, pass, error));
        else if (frag_json_is(type, "cubemap"))
            FRAG_TRY(read_drawn_pass(description, TOY_CUBEMAP, pass, error));
        else if (frag_json_is(type, "sound"))
            FRAG_TRY(read_sound_pass(description, pass, error));
        else if (!frag_json_is(type, "common"))
            return frag_fail(error, FRAG_ERROR_DATA,
                             "a pass's \"type\" must be image, buffer, common, cubemap or sound, "
                             "not \"%s\"",
                             frag_json_word(type).text);
        else if (description->common.name)
            return frag_fail(error, FRAG_ERROR_DATA, "there are two Common tabs");
        else
            FRAG_TRY(read_code(&description->common, pass, "Common", error));
    }
    if (frag_toy_find_pass(description, "Image") >= 0) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_DATA, "there is no Image pass, so nothing to draw");
}

/* Shadertoy lets a channel keep a buffer whose tab was closed. */
static frag_status add_closed_buffers(toy_description *description, frag_error *error) {
    for (int i = 0; i < description->pass_count * TOY_CHANNELS; i++) {
        const toy_input *input = &description->passes[i / TOY_CHANNELS].inputs[i % TOY_CHANNELS];
        if (input->origin != TOY_PASS || frag_toy_find_pass(description, input->name) >= 0)
            continue;
        if (strncmp(input->name, "id ", 3) == 0)
            frag_note(&description->notes, "no pass writes to %s, so it reads as zeros",
                      input->name);
        toy_role role = input->kind == FRAG_TEXTURE_CUBE ? TOY_CUBEMAP : TOY_BUFFER;
        toy_pass *pass;
        FRAG_TRY(frag_toy_add_pass(description, role, input->name, &pass, error));
        pass->code.name = strdup(input->name);
        if (!pass->code.name) return frag_fail_memory(error);
    }
    return FRAG_OK;
}

static json unwrapped(json shader) {
    json inner = frag_json_member(shader, "Shader");
    return inner ? inner : shader;
}

static json info_of(json shader, const char *name) {
    return frag_json_member(frag_json_member(unwrapped(shader), "info"), name);
}

static frag_status pick_shader(toy_description *description, json root, const char *pick,
                               json *shader, frag_error *error) {
    json list = frag_json_is_array(root) ? root : frag_json_member(root, "shaders");
    *shader = list ? frag_json_first(list) : root;
    if (!pick && frag_json_next(*shader))
        frag_note(&description->notes,
                  "of several shaders this is the first; FILE.json#ID picks another");
    while (pick && *shader && !frag_json_is(info_of(*shader, "id"), pick) &&
           !frag_json_is(info_of(*shader, "name"), pick))
        *shader = frag_json_next(*shader);
    if (*shader || !pick) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "no shader has the id or name \"%s\"", pick);
}

static frag_status read_shader(toy_description *description, json root, const char *pick,
                               frag_error *error) {
    json shader, refusal = frag_json_member(root, "Error");
    if (refusal)
        return frag_fail(error, FRAG_ERROR_DATA,
                         "this holds no shader, only the site's error \"%s\"",
                         frag_json_word(refusal).text);
    FRAG_TRY(pick_shader(description, root, pick, &shader, error));
    json passes = frag_json_member(unwrapped(shader), "renderpass");
    if (!frag_json_is_array(passes))
        return frag_fail(error, FRAG_ERROR_DATA,
                         "this is no Shadertoy project, as it has no \"renderpass\" array");
    description->title = strdup(frag_json_word(info_of(shader, "name")).text);
    if (!description->title) return frag_fail_memory(error);
    FRAG_TRY(read_passes(description, passes, error));
    FRAG_TRY(add_closed_buffers(description, error));
    frag_toy_link(description, false);
    return FRAG_OK;
}

frag_status frag_toy_read_json(toy_description *description, const char *name, const char *text,
                               size_t size, const char *pick, frag_error *error) {
    json root;
    frag_error cause;
    frag_status status = frag_json_check(&root, text, size, &cause);
    if (status != FRAG_OK) return frag_fail(error, status, "%s:%s", name, cause.message);
    status = read_shader(description, root, pick, error);
    if (status != FRAG_OK) frag_error_prefix(error, "%s", name);
    return status;
}
