/* Clips: video, animations, numbered sequences and streams of frames, as moving textures.
 *
 *     frag_clip *clip;
 *     frag_clip_open(&clip, "beach.mov", NULL, &error);
 *     frag_program_set_texture(program, "iChannel0", frag_clip_texture(clip), &error);
 *
 * A frame shows the clip's picture at the frame's time. A thread of the clip's own reads a few
 * pictures ahead, so memory does not grow with its length. The child of a fork lacks that thread,
 * so it must neither use nor free its parent's clips. */
#ifndef SOFTFRAG_CLIP_H
#define SOFTFRAG_CLIP_H

#include <softfrag/sound.h>

typedef struct frag_clip frag_clip;

/* Zero is the default of every field. */
typedef struct frag_clip_options {
    frag_timing timing;
    /* Of pictures that carry no times. By default each lasts for one frame of the render. */
    double fps;
    /* Giving these makes the file raw frames: 8-bit RGB, or RGBA with `alpha`. */
    int width, height;
    bool alpha;
    frag_stop stop; /* ends the opening, also while it waits for a pipe or for ffmpeg */
} frag_clip_options;

typedef struct frag_clip_info {
    int width, height; /* upright, in square pixels */
    double fps;        /* 0 if its pictures carry no times; the usual rate if that varies */
    bool streamed;     /* it comes through a pipe, so its length is not known and it plays once */
    bool still;        /* it is an image file with only one picture */
} frag_clip_info;

/* Whether frag_clip_open suits the path better than frag_texture_load does. It reads no pipe, so
 * one always counts as a clip. */
FRAG_API bool frag_is_clip(const char *path);

/* Opens a file, a pattern such as f%04d.png, a pipe, or "-" for standard input. Video and GIF need
 * the ffmpeg on PATH. `options` may be NULL. On failure `*clip` is NULL. */
FRAG_API frag_status frag_clip_open(frag_clip **clip, const char *path,
                                    const frag_clip_options *options, frag_error *error);

/* These three last as long as the clip. The texture is trilinear and clamped; a copy of the struct
 * may have another sampler. The sound is NULL if there is none, and starts with the first picture.
 */
FRAG_API const frag_texture *frag_clip_texture(const frag_clip *clip);
FRAG_API const frag_sound *frag_clip_sound(const frag_clip *clip);
FRAG_API const frag_clip_info *frag_clip_describe(const frag_clip *clip);

/* In seconds, when rendered at `fps` frames a second; 0 if it is streamed. */
FRAG_API double frag_clip_duration(const frag_clip *clip, double fps);

/* NULL is harmless. */
FRAG_API void frag_clip_free(frag_clip *clip);

#endif
