/* A program is a shader with its parameters, keyframes, loaded files and state.
 *
 *     frag_program *waves;
 *     frag_program_open(&waves, "waves.glsl", NULL, &error);
 *     frag_program_set_number(waves, "gain", 2, &error);
 *     frag_program_set_text(waves, "iChannel0", "photo.jpg:clamp", &error);
 *     frag_program_render(waves, 2.5, &image, &error);
 *     frag_program_free(waves);
 *
 * A program owns what it compiles, loads or copies. A descriptor, texture or mesh that it is given
 * by its address stays the caller's, and must last for as long as the program uses it.
 *
 * Several threads may render one program at once, unless it has passes with targets. No setter
 * may run meanwhile. A setter that fails changes nothing.
 *
 * A binding needs the layout of no struct: see the last section. */
#ifndef SOFTFRAG_PROGRAM_H
#define SOFTFRAG_PROGRAM_H

#include <softfrag/project.h>
#include <softfrag/scene.h>

typedef struct frag_program frag_program;

/* Zero is the default of every field. No text is kept after opening. */
typedef struct frag_program_options {
    /* How to compile. With a `vertex` shader or a mesh the program draws triangles. `isa`,
     * `timeout` and `cancel` also hold for rendering. Of `source` only the name counts, and only
     * for text. */
    frag_glsl glsl;

    /* The triangles, as a file or in memory; by default a quad that fills the frame. The camera's
     * settings become parameters, such as scene.yaw. */
    const char *mesh_file;
    const frag_mesh *mesh;

    /* Images, as FILE[:OPTION...]. A sampler whose name has no number counts as a channel in the
     * order of its declaration. An iChannel is declared as the kind of texture that it gets here.
     */
    const char *channels[FRAG_GLSL_CHANNELS];
    /* "NAME=TEXT" for frag_program_set_text. The list ends with NULL. */
    const char *const *values;

    const char *media; /* these two are as in frag_project_options */
    bool stand_ins;

    int aa; /* these three are as in frag_job */
    double fps;
    int threads;

    /* What the GLSL was written for, as frag_host_at names it. By default its text tells. */
    const char *host;
    bool opaque; /* force alpha to 1 */
    /* Names that will be set after opening; the list ends with NULL. As with those in `values`, a
     * host then does not supply them, and a project needs no media for such an iChannel. */
    const char *const *later;

    /* A sound file for the samplers that a host keeps for sound, and a project's music inputs. */
    const char *audio;
    frag_parts parts;
    int motion_blur, msaa; /* as in frag_job */
} frag_program_options;

/* The hosts' names in turn from 0, then NULL. */
FRAG_API const char *frag_host_at(int index);

/* As frag_glsl_port_with_header, for a shader of one pass from any host. `host` may be NULL. */
FRAG_API frag_status frag_host_port(char **text, char **header, const frag_glsl *glsl,
                                    const char *host, const char *symbol, frag_error *error);

typedef enum frag_source_kind {
    FRAG_SOURCE_EFFECT,
    FRAG_SOURCE_GLSL,
    FRAG_SOURCE_PROJECT,
} frag_source_kind;

/* What frag_program_open takes a name for. An effect wins over a file of the same name. */
FRAG_API frag_source_kind frag_source_kind_of(const char *name);

/* Opens an effect, a GLSL file or a project; FILE.json#ID picks one shader of an export. `options`
 * may be NULL. After a failure of any of these three, `*program` is NULL. */
FRAG_API frag_status frag_program_open(frag_program **program, const char *name,
                                       const frag_program_options *options, frag_error *error);

/* The same from GLSL, or from a project's JSON. */
FRAG_API frag_status frag_program_open_text(frag_program **program, const char *text,
                                            const frag_program_options *options, frag_error *error);

/* A program for a descriptor: a lane shader, ported GLSL or a scene. */
FRAG_API frag_status frag_program_create(frag_program **program, const frag_shader *shader,
                                         frag_error *error);

/* NULL is harmless. */
FRAG_API void frag_program_free(frag_program *program);

/* ---- Setting parameters ---- */

/* For any parameter that holds numbers, switches or a choice. `count` is the parameter's, or 1 to
 * set every component. A matrix goes a column at a time. */
FRAG_API frag_status frag_program_set_numbers(frag_program *program, const char *name,
                                              const double *values, int count, frag_error *error);
FRAG_API frag_status frag_program_set_floats(frag_program *program, const char *name,
                                             const float *values, int count, frag_error *error);
FRAG_API frag_status frag_program_set_number(frag_program *program, const char *name, double value,
                                             frag_error *error);

/* Adds a keyframe, as frag_key describes. A parameter that has some takes no plain value until they
 * are cleared. */
FRAG_API frag_status frag_program_add_key(frag_program *program, const char *name, double time,
                                          const double *values, int count, frag_error *error);
FRAG_API frag_status frag_program_clear_keys(frag_program *program, const char *name,
                                             frag_error *error);

/* Sets the times between which a transition's progress runs, until it is given a value or a
 * keyframe of its own. They start as 0 and 1. */
FRAG_API frag_status frag_program_set_run(frag_program *program, double start, double end,
                                          frag_error *error);

/* The texture must be of the sampler's kind. Either may be NULL, and may change between renders. */
FRAG_API frag_status frag_program_set_texture(frag_program *program, const char *name,
                                              const frag_texture *texture, frag_error *error);
FRAG_API frag_status frag_program_set_mesh(frag_program *program, const char *name,
                                           const frag_mesh *mesh, frag_error *error);

/* Copies an image into a texture of the sampler's kind, laid out as in a file. `sampler` is NULL or
 * options such as "nearest:clamp". A 2D texture's memory serves the next image of the same size and
 * format, so this suits a picture that is new in each frame. */
FRAG_API frag_status frag_program_set_image(frag_program *program, const char *name,
                                            const frag_image *image, const char *sampler,
                                            frag_error *error);

/* For any parameter: a value as for frag_param_parse, VALUE@SECONDS for a keyframe, an OBJ file for
 * a mesh, or FILE[:OPTION...] for a sampler. The options are mipmap, linear, nearest, repeat,
 * clamp, mirror and flip, and the kinds 2d, cube, 3d and array. The file may be a clip or music,
 * which also take at=SECONDS, loop, hold, sound, fps=N, size=WxH and rgba: see docs/video.md. */
FRAG_API frag_status frag_program_set_text(frag_program *program, const char *name,
                                           const char *text, frag_error *error);

/* ---- Looking at it; what these return is the program's ---- */

FRAG_API const frag_shader *frag_program_shader(const frag_program *program);

/* The parameters in turn from 0, then NULL. */
FRAG_API const frag_param *frag_program_param(const frag_program *program, int index);

/* Whether it has been given a value, a keyframe or a file. */
FRAG_API bool frag_program_is_set(const frag_program *program, const char *name);

/* Reads a parameter as it is at a time. `count` is the parameter's. */
FRAG_API frag_status frag_program_get_numbers(const frag_program *program, const char *name,
                                              double time, double *values, int count,
                                              frag_error *error);

/* The paths of its textures' files in turn from 0, then NULL: the channels' first, and then the
 * rest as they were set. A project's own media are not among them. `texture` may be NULL. */
FRAG_API const char *frag_program_image_file(const frag_program *program, int index,
                                             const frag_texture **texture);

/* The host that its GLSL runs as, in that host's own spelling; NULL if it has none. */
FRAG_API const char *frag_program_host(const frag_program *program);

/* As frag_project_notes. */
FRAG_API const char *frag_program_notes(const frag_program *program);

/* ---- Rendering ---- */

/* Renders a whole frame. Discarded pixels are as in frag_render_frames. */
FRAG_API frag_status frag_program_render(const frag_program *program, double time,
                                         const frag_image *image, frag_error *error);

/* A job to fill in further, for regions, sequences and sinks. It holds until the next setter. */
FRAG_API frag_job frag_program_job(const frag_program *program);

/* ---- Following the clips and music that it was given as files ---- */

/* Fills in what the job leaves at zero: the size and the rate from the first clip, and the frames
 * up to the inputs' end. With no such inputs only the rate is set. */
FRAG_API frag_status frag_program_fit(const frag_program *program, frag_job *job,
                                      frag_error *error);

/* Starts the second of two clips this long before the first ends, on a frame of this rate. Unless
 * `progress` is set, it runs from 0 to 1 meanwhile. */
FRAG_API frag_status frag_program_overlap(frag_program *program, double seconds, double fps,
                                          frag_error *error);

/* What goes with its frames at this rate, or NULL: the `audio` file; or else mainSound and the
 * music; or else the clips' sound. It holds until the next setter, or the next such call. */
FRAG_API frag_status frag_program_sound(frag_program *program, double fps, const frag_sound **sound,
                                        frag_error *error);

/* ---- For bindings: the functions above that take a struct, without one ---- */

/* Opens `source` as text if it has a brace or a line break and names no file, and otherwise as a
 * name. `options` is NULL, or a list of "NAME=VALUE" that ends with NULL:
 *
 *     from=auto|name|text   name=TEXT        vertex=FILE     vertex_text=GLSL   common=FILE
 *     mesh=FILE             channel0..3=FILE kind0..3=2d|cube|3d|array
 *     media=FOLDER          stand_ins=1      precise=1       alpha=1            interpret=1
 *     aa=N                  fps=N            threads=N       isa=NAME           timeout=SECONDS
 *     host=NAME             opaque=1         audio=FILE      motion_blur=N      msaa=4
 *
 * and, any number of times, define=NAME[=TEXT], include=FOLDER, set=NAME=TEXT and later=NAME. */
FRAG_API frag_status frag_program_open_with(frag_program **program, const char *source,
                                            const char *const *options, frag_error *error);

/* These take the first members of a frag_image. */
FRAG_API frag_status frag_program_set_pixels(frag_program *program, const char *name,
                                             const void *pixels, int width, int height,
                                             ptrdiff_t stride, frag_format format,
                                             const char *sampler, frag_error *error);
FRAG_API frag_status frag_program_render_pixels(const frag_program *program, double time,
                                                void *pixels, int width, int height,
                                                ptrdiff_t stride, frag_format format,
                                                frag_error *error);

#endif
