/* A project as separate files. Each pass wires its own channels, in lines that compilers ignore:
 *
 *     #pragma iChannel0 buffer_a.glsl nearest repeat
 */
#include "hosts/shadertoy/description.h"
#include "hosts/shadertoy/directives.h"

#include "core/text.h"
#include "core/util.h"
#include "glsl/tree.h"
#include "texture/words.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *word;
    toy_origin origin;
} devices[] = {{"keyboard", TOY_KEYBOARD}, {"audio", TOY_AUDIO}, {"video", TOY_VIDEO}};

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool next_wiring(toy_scan *scan) {
    while (frag_toy_next_directive(scan, "pragma"))
        if (starts_with(scan->at, "iChannel")) return true;
    return false;
}

/* The first line with #iChannel0, which editors' plugins accept but is not GLSL; or 0. */
static int line_of_foreign_wiring(const char *text) {
    toy_scan scan = {text, 1};
    return frag_toy_next_directive(&scan, "iChannel") ? scan.line : 0;
}

bool frag_toy_has_wiring(const char *text) {
    toy_scan scan = {text, 1};
    return next_wiring(&scan) || line_of_foreign_wiring(text);
}

static bool includes(const char *text, const char *file) {
    host_path word;
    for (toy_scan scan = {text, 1}; frag_toy_next_directive(&scan, "include");)
        if (strcmp(frag_base_name(frag_toy_next_word(&scan, &word)), frag_base_name(file)) == 0)
            return true;
    return false;
}

static frag_status read_code(toy_code *code, const char *path, frag_error *error) {
    frag_bytes contents;
    FRAG_TRY(frag_text_read(path, GLSL_MAX_SOURCE, &contents, error));
    *code = (toy_code){strdup(path), contents.data, contents.size};
    return code->name ? FRAG_OK : frag_fail_memory(error);
}

/* Adds the file as a pass, unless it is one already. */
static frag_status need_pass(toy_description *description, toy_role role, const char *path,
                             toy_pass **pass, frag_error *error) {
    host_path key;
    if (!frag_real_path(key.text, path)) return frag_fail_errno(error, "cannot read %s", path);
    int known = frag_toy_find_pass(description, key.text);
    if (known >= 0) {
        *pass = &description->passes[known];
        return FRAG_OK;
    }
    FRAG_TRY(frag_toy_add_pass(description, role, key.text, pass, error));
    return read_code(&(*pass)->code, path, error);
}

static frag_status wire_pass(toy_description *description, toy_pass *reader, toy_input *input,
                             const char *name, frag_error *error) {
    if (reader->role == TOY_SOUND) return FRAG_OK; /* as on the site, it can read no buffer */
    toy_pass *pass = reader;
    host_path path;
    if (strcmp(name, "self") != 0) {
        if (!frag_find_under(&path, description->folder, name, description->folder))
            return frag_fail(error, FRAG_ERROR_DATA, "no file '%s' under %s", name,
                             description->folder);
        FRAG_TRY(need_pass(description, TOY_BUFFER, path.text, &pass, error));
    }
    if (pass->role == TOY_IMAGE)
        return frag_fail(error, FRAG_ERROR_DATA,
                         "the Image pass cannot be read; move its code to a buffer's file");
    if (input->kind == FRAG_TEXTURE_CUBE) pass->role = TOY_CUBEMAP;
    input->name = strdup(pass->key);
    return input->name ? FRAG_OK : frag_fail_memory(error);
}

/* Each kind of input starts with Shadertoy's default sampler for it. */
static toy_input input_named(const char *name) {
    const frag_sampler plain = {FRAG_FILTER_BILINEAR, .wrap = FRAG_WRAP_CLAMP};
    for (int i = 0; i < FRAG_COUNT(devices); i++)
        if (strcmp(name, devices[i].word) == 0)
            return (toy_input){devices[i].origin, .sampler = plain};
    if (strcmp(name, "self") == 0 || frag_has_extension(name, "glsl|frag|fs"))
        return (toy_input){TOY_PASS, .sampler = plain};
    if (frag_has_extension(name, "mp4|m4v|mov|webm|mkv|ogv|avi|y4m"))
        return (toy_input){TOY_VIDEO, .sampler = plain};
    if (frag_has_extension(name, TOY_MUSIC_EXTENSIONS))
        return (toy_input){TOY_AUDIO, .sampler = plain};
    return (toy_input){TOY_FILE,
                       .kind = frag_has_extension(name, "bin") ? FRAG_TEXTURE_3D : FRAG_TEXTURE_2D};
}

static frag_status take_option(toy_input *input, const char *word, frag_error *error) {
    if (frag_sampler_take_word(&input->sampler, word)) return FRAG_OK;
    if (strcmp(word, "cube") != 0 || (input->origin != TOY_PASS && input->origin != TOY_FILE))
        return frag_fail(error, FRAG_ERROR_DATA,
                         "'%s' is not " FRAG_SAMPLER_WORDS
                         " or, for a file, cube; a name with spaces goes in double quotes",
                         word);
    input->kind = FRAG_TEXTURE_CUBE;
    return FRAG_OK;
}

/* `wired` says which channels this file has wired so far. */
static frag_status read_wiring(toy_description *description, toy_pass *pass, toy_scan *scan,
                               bool wired[TOY_CHANNELS], frag_error *error) {
    host_path name, word;
    const char *number = frag_toy_next_word(scan, &word) + strlen("iChannel");
    if (strlen(number) != 1 || !strchr("0123", *number) || !*frag_toy_next_word(scan, &name))
        return frag_fail(error, FRAG_ERROR_DATA,
                         "expected iChannel0 to iChannel3, then a file, self, keyboard, audio or "
                         "video");
    int channel = *number - '0';
    if (wired[channel])
        frag_note(&description->notes,
                  "iChannel%d of %.100s is wired twice; the last line counts, even under #if",
                  channel, frag_base_name(pass->code.name));
    wired[channel] = true;
    toy_input *input = &pass->inputs[channel];
    free(input->name);
    *input = input_named(name.text);
    while (*frag_toy_next_word(scan, &word)) FRAG_TRY(take_option(input, word.text, error));
    if (input->origin == TOY_PASS) return wire_pass(description, pass, input, name.text, error);
    input->name = strdup(name.text);
    return input->name ? FRAG_OK : frag_fail_memory(error);
}

static frag_status wire(toy_description *description, toy_pass *pass, const toy_code *code,
                        frag_error *error) {
    int line = line_of_foreign_wiring(code->text);
    if (line)
        return frag_fail(
            error, FRAG_ERROR_DATA,
            "%s:%d: wire a channel with a pragma, as in: #pragma iChannel0 buffer_a.glsl",
            code->name, line);
    bool wired[TOY_CHANNELS] = {0};
    for (toy_scan scan = {code->text, 1}; next_wiring(&scan);) {
        frag_status status = read_wiring(description, pass, &scan, wired, error);
        if (status == FRAG_OK) continue;
        frag_error_prefix(error, "%s:%d", code->name, scan.line);
        return status;
    }
    return FRAG_OK;
}

static frag_status wire_with_common(toy_description *description, toy_pass *pass,
                                    frag_error *error) {
    if (description->common.text) {
        pass->includes_common = includes(pass->code.text, description->common.name);
        FRAG_TRY(wire(description, pass, &description->common, error));
    }
    return wire(description, pass, &pass->code, error);
}

/* Whether a line starts with "vec2 mainSound", as a comment that only mentions it would not. */
static bool defines_main_sound(const char *text) {
    for (const char *at = text; *at; at += strcspn(at, "\r\n"), at += strspn(at, "\r\n")) {
        at = frag_toy_skip_blanks(at);
        if (starts_with(at, "vec2") &&
            starts_with(frag_toy_skip_blanks(at + strlen("vec2")), "mainSound"))
            return true;
    }
    return false;
}

static bool find_either(host_path *path, const char *folder, const char *name, const char *other) {
    return frag_find_under(path, folder, name, NULL) || frag_find_under(path, folder, other, NULL);
}

static frag_status read_image_and_common(toy_description *description, const char *path,
                                         frag_error *error) {
    host_path image, common;
    bool is_folder = frag_is_folder(path);
    description->folder = is_folder ? strdup(path) : frag_folder_of(path);
    if (!description->folder) return frag_fail_memory(error);
    if (is_folder && !find_either(&image, path, "image.glsl", "Image.glsl"))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: a project's folder needs an image.glsl; or name one of its files",
                         path);
    toy_pass *pass;
    FRAG_TRY(need_pass(description, TOY_IMAGE, is_folder ? image.text : path, &pass, error));
    if (!find_either(&common, description->folder, "common.glsl", "Common.glsl")) return FRAG_OK;
    return read_code(&description->common, common.text, error);
}

/* It is sound.glsl beside an image.glsl, or else in the Image pass's own file. */
static frag_status read_sound(toy_description *description, frag_error *error) {
    const toy_code *image = &description->passes->code;
    toy_pass *sound = &description->sound;
    host_path path;
    const bool apart = frag_find_word("image.glsl|Image.glsl", frag_base_name(image->name),
                                      strlen(frag_base_name(image->name))) >= 0 &&
                       find_either(&path, description->folder, "sound.glsl", "Sound.glsl");
    if (!apart && !defines_main_sound(image->text)) return FRAG_OK;
    sound->role = TOY_SOUND;
    FRAG_TRY(read_code(&sound->code, apart ? path.text : image->name, error));
    return wire_with_common(description, sound, error);
}

frag_status frag_toy_read_files(toy_description *description, const char *path, frag_error *error) {
    description->from_files = true;
    FRAG_TRY(read_image_and_common(description, path, error));
    /* The list grows as passes name others. */
    for (toy_pass *pass = description->passes; pass < description->passes + description->pass_count;
         pass++)
        FRAG_TRY(wire_with_common(description, pass, error));
    FRAG_TRY(read_sound(description, error));
    frag_toy_link(description, true);
    return FRAG_OK;
}
