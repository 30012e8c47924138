/* Whole Shadertoy projects: buffers, Common, the cubemap pass and their inputs, as one shader.
 *
 *     frag_project *project;
 *     frag_project_load(&project, "fluid.json", NULL, &error);
 *     frag_render(&(frag_job){frag_project_shader(project), .time = 5}, &image, &error);
 *
 * A project keeps its buffers between renders. A later frame steps on from the last one rendered,
 * with the new job's parameters. It starts again from frame 0 for an earlier frame, another size or
 * frame rate, or the same frame with other parameters. So one render at a time may use it. */
#ifndef SOFTFRAG_PROJECT_H
#define SOFTFRAG_PROJECT_H

#include <softfrag/glsl.h>
#include <softfrag/sound.h>

#define FRAG_MAX_PROJECT_FILE (64 << 20) /* bytes of JSON */
#define FRAG_MAX_BUFFERS 16              /* cubemap passes included */

typedef struct frag_project frag_project;

/* What to compile. With FRAG_ONLY_SOUND, a shader that has mainSound is good for nothing else. */
typedef enum frag_parts { FRAG_ONLY_PICTURE, FRAG_PICTURE_AND_SOUND, FRAG_ONLY_SOUND } frag_parts;

/* Zero is the default of every field. */
typedef struct frag_project_options {
    const char *json;  /* the project itself; `path` then only names it in messages */
    const char *pick;  /* the id or the name of one shader in an export; by default the first */
    const char *media; /* a folder to look for media in, before the project's own */
    bool stand_ins;    /* noise takes the place of missing media and of webcams */

    /* Each takes the place of its channel's videos and webcams; failing those, of its media files;
     * failing those, of whatever else is not a pass. It must outlive the project, and may change
     * between renders. If its sampler is all zeros, the project's applies. */
    const frag_texture *channels[FRAG_GLSL_CHANNELS];

    frag_glsl glsl; /* how to compile each pass; its sources, channels and entry are ignored */
    int threads;    /* for compiling and for reading media */

    const frag_sound *audio; /* takes the place of all music and microphones; it must outlive it */
    frag_parts parts;
} frag_project_options;

/* Whether `path` is a project, not a lone shader: a JSON file, a folder, or a GLSL file with a
 * `#pragma iChannelN` line. */
FRAG_API bool frag_is_project(const char *path);

/* Reads a project, compiles the passes that matter and loads their media. `options` may be NULL. On
 * failure `*project` is NULL. */
FRAG_API frag_status frag_project_load(frag_project **project, const char *path,
                                       const frag_project_options *options, frag_error *error);

/* Its parameters are iMouse and the uniforms of all its passes. It lasts as long as the project. */
FRAG_API const frag_shader *frag_project_shader(const frag_project *project);

/* Its sound pass, if that was compiled, together with its music; or NULL. */
FRAG_API const frag_sound *frag_project_sound(frag_project *project);

/* What the user should know, such as that its music is missing: printable lines that each end
 * with a newline, or "". */
FRAG_API const char *frag_project_notes(const frag_project *project);

/* Makes the next render start again from frame 0. */
FRAG_API void frag_project_rewind(frag_project *project);

/* NULL is harmless. */
FRAG_API void frag_project_free(frag_project *project);

#endif
