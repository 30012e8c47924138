#include "command.h"
#include "outputs.h"
#include "picture.h"
#include "safeguards.h"

#include <stdio.h>
#include <string.h>

/* The library's layouts, and then the command's own. */
typedef enum layout { EQUIRECT = FRAG_SKY_EQUIRECT, CROSS, STRIP, FACES, NO_LAYOUT } layout;

enum { FACE_COUNT = 6 };

typedef struct conversion {
    const char *input, *output, *format_name;
    layout layout;
    picture_options options;
    file_set inputs;
    frag_frames frames; /* what is written; for FACES, one upright strip of them */
    frag_texture cube;
} conversion;

static frag_image face_of(const frag_image *strip, int face) {
    int side = strip->width, row = frag_cubemap_layout(false, true)->faces[face].row;
    return frag_image_view(strip, (frag_rect){0, row * side, side, side});
}

static frag_status lay_out(conversion *c, frag_error *error) {
    const frag_write_options *to = &c->options.writing;
    frag_image_free(&c->frames.image);
    if (c->layout != FACES)
        return frag_cubemap_to_image(&c->frames.image, &c->cube, (frag_sky_layout)c->layout,
                                     to->width, to->height, to->cpu, error);
    if (to->width != to->height)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a face is square; try -s %dx%d", to->width,
                         to->width);
    int side = to->width ? to->width : c->cube.shape.width;
    return frag_cubemap_to_image(&c->frames.image, &c->cube, FRAG_SKY_STRIP, side,
                                 FACE_COUNT * side, to->cpu, error);
}

static frag_status read_sky(conversion *c, frag_error *error) {
    frag_cpu cpu = c->options.writing.cpu;
    if (!c->frames.image.pixels) return frag_cubemap_load(&c->cube, c->input, cpu, error);
    if (c->frames.count > 1)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s has %d frames, and --layout takes a single picture", c->input,
                         c->frames.count);
    frag_status status = frag_cubemap_from_image(&c->cube, &c->frames.image, cpu, error);
    if (status != FRAG_OK) frag_error_prefix(error, "%s", c->input);
    return status;
}

static frag_status read_input(conversion *c, frag_error *error) {
    c->frames.count = 1;
    if (!frag_is_folder(c->input)) {
        FRAG_TRY(frag_frames_open(&c->frames, c->input, error));
        /* A panorama that stays one is not resampled through a cubemap. */
        bool is_panorama = c->frames.image.width == 2 * c->frames.image.height;
        if (c->layout == NO_LAYOUT || (c->layout == EQUIRECT && is_panorama)) return FRAG_OK;
    } else if (c->layout == NO_LAYOUT) {
        return frag_fail(
            error, FRAG_ERROR_ARGUMENT,
            "%s is a folder; for a cubemap, add --layout equirect, cross, strip or faces",
            c->input);
    }
    FRAG_TRY(read_sky(c, error));
    return lay_out(c, error);
}

/* The tag that all the inputs have, or none. */
static frag_color_tag shared_color(const file_set *inputs) {
    frag_color_tag first = inputs->first->color;
    for (const known_file *each = inputs->first; each && first.size; each = each->next)
        if (each->color.size != first.size ||
            memcmp(each->color.chunks, first.chunks, first.size) != 0)
            return (frag_color_tag){0};
    return first;
}

/* An animation stays one, at its own speed. */
static frag_status resolve_animation(conversion *c, frag_file_format format, frag_error *error) {
    frag_write_options *to = &c->options.writing;
    if (format == FRAG_FILE_PNG) to->format = format = FRAG_FILE_APNG;
    const unsigned traits = frag_file_format_traits(format);
    if (!(traits & (FRAG_FILE_SERIES | FRAG_FILE_TIMED)))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s has %d frames, and %s can hold only one; write png, pam or a video",
                         c->input, c->frames.count, c->output);
    if (traits & FRAG_FILE_TIMED && c->frames.timed && c->frames.fps == 0 && to->fps == 0)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "the frames of %s have no steady rate; give them one with --fps",
                         c->input);
    return FRAG_OK;
}

/* What the options leave open follows the input. */
static frag_status resolve_options(conversion *c, frag_error *error) {
    frag_write_options *to = &c->options.writing;
    to->color = shared_color(&c->inputs);
    if (c->options.tone == FRAG_TONE_AUTO)
        c->options.tone = frag_tone_for(&c->frames.image, c->options.exposure);
    frag_file_format format = output_format(c->output, to->format);
    if (!format) {
        if (c->layout != FACES) return frag_file_format_from_path(&format, c->output, error);
        format = FRAG_FILE_PNG;
    }
    if (to->depth == 0 && c->frames.image.format == FRAG_RGBA16 && format <= FRAG_FILE_PAM)
        to->depth = 16;
    return c->frames.count > 1 ? resolve_animation(c, format, error) : FRAG_OK;
}

/* What is named as both input and output is converted in place. */
static frag_status check_output(const conversion *c, const char *path, frag_error *error) {
    return is_same_file(c->input, c->output) ? FRAG_OK : refuse_overwrite(&c->inputs, path, error);
}

/* "sky.png" stands for sky_px.png and so on; any other name is a folder, for px.png and so on. */
static frag_status write_faces(const conversion *c, frag_error *error) {
    static const char *const names[] = {"px", "nx", "py", "ny", "pz", "nz"};
    const char *extension = c->format_name           ? c->format_name
                            : c->frames.image.linear ? "hdr"
                                                     : "png";
    frag_file_format named;
    bool in_folder =
        frag_is_folder(c->output) || frag_file_format_from_path(&named, c->output, NULL) != FRAG_OK;
    const char *end = in_folder ? strchr(c->output, '\0') : strrchr(c->output, '.');
    if (!end)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "six faces need a folder, not '%s'",
                         c->output);
    if (in_folder && !frag_is_folder(c->output) && frag_has_extension(c->output, "tga|dds|ktx"))
        return frag_file_format_from_path(&named, c->output, error);
    if (in_folder) FRAG_TRY(make_output_folder(c->output, error));
    for (int face = 0; face < FACE_COUNT; face++) {
        char path[FRAG_MAX_PATH];
        int length = snprintf(path, sizeof path, "%.*s%c%s.%s", (int)(end - c->output), c->output,
                              in_folder ? '/' : '_', names[face], in_folder ? extension : end + 1);
        if (length >= FRAG_MAX_PATH)
            return frag_fail(error, FRAG_ERROR_LIMIT, "the output's path is too long");
        frag_image cell = face_of(&c->frames.image, face);
        FRAG_TRY(check_output(c, path, error));
        FRAG_TRY(write_picture(&cell, path, c->options, error));
    }
    return FRAG_OK;
}

static frag_status parse_conversion(conversion *c, int argc, char **argv, frag_error *error) {
    frag_write_options *to = &c->options.writing;
    dimensions size = {0};
    double stops = 0;
    const option_rule options[] = {
        {NULL, read_text, .to = &c->output, .letter = 'o'},
        {"size", read_size, .to = &size, .letter = 's'},
        {"layout", read_choice, .to = &c->layout, .choices = "equirect|cross|strip|faces"},
        {"format", read_text, .to = &c->format_name},
        {"tone", read_choice, .to = &c->options.tone, .choices = "auto|filmic|srgb|none"},
        {"exposure", read_number, .to = &stops, -32, 32},
        {"fps", read_number, .to = &to->fps, 1e-6, 1e6},
        ENCODING_OPTIONS(*to),
        CPU_OPTIONS(to->cpu),
        {0}};
    const char *paths[2];
    FRAG_TRY(parse_arguments(argc, argv, &(syntax){{options}, 1, 2, "an input and an output"},
                             paths, error));
    c->input = paths[0];
    if (!c->output == !paths[1])
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "convert needs an input and an output; see `softfrag convert --help`");
    if (paths[1]) c->output = paths[1];
    to->width = size.width, to->height = size.height;
    c->options.exposure = (float)stops;
    return c->format_name ? frag_file_format_from_name(&to->format, c->format_name, error)
                          : FRAG_OK;
}

static frag_status convert(conversion *c, int argc, char **argv, frag_error *error) {
    FRAG_TRY(parse_conversion(c, argc, argv, error));
    FRAG_TRY(refuse_terminal(c->output, error));
    FRAG_TRY(read_input(c, error));
    frag_texture_free(&c->cube);
    FRAG_TRY(resolve_options(c, error));
    note_lost_color(c->output, c->options.writing);
    if (c->layout == FACES) return write_faces(c, error);
    FRAG_TRY(check_output(c, c->output, error));
    return write_frames(&c->frames, c->output, c->options, error);
}

static int run(int argc, char **argv) {
    frag_error error = {0};
    conversion c = {.layout = NO_LAYOUT};
    collect_inputs(&c.inputs);
    frag_status status = close_outputs(convert(&c, argc, argv, &error), &error);
    stop_collecting();
    file_set_free(&c.inputs);
    frag_frames_close(&c.frames);
    frag_texture_free(&c.cube);
    return report(status, &error);
}

const command convert_command = {
    "convert", "change an image's format or size, or a cubemap's layout",
    "usage: softfrag convert IN OUT [options]\n"
    "\n"
    "IN is a PNG, JPEG, Radiance HDR, PFM, TGA, Netpbm, WebP or OpenEXR image, or a folder\n"
    "of six faces.\n"
    "OUT is a file, or - for standard output. It keeps IN's frames and, as PNG, its colour "
    "profile.\n"
    "\n"
    "  --layout NAME           read IN as a sky, and write it as equirect, cross, strip or faces;\n"
    "                          for faces, OUT is a folder, or sky.png for sky_px.png and so on\n"
    "  -s WxH                  size, or that of each face; a tall cross or strip stands upright\n"
    "  --format NAME           as for render (by extension)\n"
    "  --fps N                 frames a second of an animation (as IN has, or 60)\n"
    "  --depth 8|16            bits a channel (as IN has)\n"
    "  --compression fast|best of PNG (fast)\n"
    "  --quality 1..100        of video, GIF, JPEG and WebP (80)\n"
    "  --tone NAME             between HDR, PFM or EXR and the rest: filmic, srgb, or none to\n"
    "                          keep the numbers (filmic if IN is brighter than white, else srgb)\n"
    "  --exposure STOPS        brighten HDR, PFM or EXR before that (0)\n"
    "  --threads N, --isa NAME as for render\n",
    run};
