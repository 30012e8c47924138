/* Writing pictures, numbered sequences, animations and video.
 *
 * A writer's path is one of:
 *   sky.png     one file
 *   f%04d.png   a file a frame; %d or %0Nd stands for its number, and %% for a percent sign
 *   -           standard output, where frames follow one another
 * A %d before a letter, as in 50%dark.png, is no number.
 *
 * A file is written under a temporary name and renamed once whole, so a failure leaves no partial
 * file and harms no existing one. Pipes and devices are written directly. */
#ifndef SOFTFRAG_WRITER_H
#define SOFTFRAG_WRITER_H

#include <softfrag/files.h>
#include <softfrag/sink.h>
#include <softfrag/sound.h>

typedef enum frag_file_format {
    FRAG_FILE_AUTO, /* by the path's extension; PNG for standard output */
    FRAG_FILE_PNG,  /* several frames to one file make an APNG */
    FRAG_FILE_APNG,
    FRAG_FILE_PPM,
    FRAG_FILE_PAM,
    FRAG_FILE_PFM,
    FRAG_FILE_HDR, /* Radiance RGBE */
    FRAG_FILE_RGB, /* rows of samples, with no header */
    FRAG_FILE_RGBA,
    FRAG_FILE_MP4, /* this and the next six run the ffmpeg on PATH */
    FRAG_FILE_WEBM,
    FRAG_FILE_MOV,
    FRAG_FILE_GIF,
    FRAG_FILE_JPEG,
    FRAG_FILE_WEBP,
    FRAG_FILE_EXR,
    FRAG_FILE_Y4M,
    FRAG_FILE_WAV, /* for frag_sound_save, not for a writer */
} frag_file_format;

enum frag_file_traits {
    FRAG_FILE_SERIES = 1, /* it holds pictures end to end */
    FRAG_FILE_TIMED = 2,  /* it holds frames at a rate */
    FRAG_FILE_SOUND = 4,
    FRAG_FILE_LOSSY = 8, /* it takes a quality */
};

/* Those of a format; 0 for FRAG_FILE_AUTO. */
FRAG_API unsigned frag_file_format_traits(frag_file_format format);

/* The format with a name such as "png", in either case. */
FRAG_API frag_status frag_file_format_from_name(frag_file_format *format, const char *name,
                                                frag_error *error);

/* The format that FRAG_FILE_AUTO stands for with this path. */
FRAG_API frag_status frag_file_format_from_path(frag_file_format *format, const char *path,
                                                frag_error *error);

/* Whether the path has a place for a frame's number. */
FRAG_API bool frag_path_is_sequence(const char *path);

/* The file that a writer opened on `pattern` gives to the frame with this number. */
FRAG_API frag_status frag_frame_path(char path[FRAG_MAX_PATH], const char *pattern, int number,
                                     frag_error *error);

typedef enum frag_compression {
    FRAG_COMPRESSION_FAST,
    FRAG_COMPRESSION_BEST,
} frag_compression;

#define FRAG_USUAL_QUALITY 80

/* Zero is each field's default, but for the size. */
typedef struct frag_write_options {
    frag_file_format format;
    int depth;                    /* bits a sample: 8, or 16, which is 10 in video (8) */
    frag_compression compression; /* of PNG and APNG */
    frag_cpu cpu;
    frag_stop cancel; /* asked while waiting for a pipe's reader or for ffmpeg */

    /* frag_image_save sets these four, and `frames`, itself. */
    bool literal_path; /* a % in the path is only a percent sign */
    int width, height;
    bool opaque; /* alpha is 1 everywhere, so no file need store it */

    int frames;      /* exactly this many will come (1) */
    int first_frame; /* the number in a sequence's first file name */
    double fps;      /* of animations and video (60) */

    frag_color_tag color; /* for PNG and APNG to carry; it must outlive the writer */

    int quality;     /* of a lossy format, from 1 to 100 (FRAG_USUAL_QUALITY) */
    bool open_ended; /* fewer than `frames` may come; an APNG cannot do this */
    /* For MP4, WebM and MOV to carry, from `sound_start` seconds on. Other formats ignore it. */
    const frag_sound *sound;
    double sound_start;
} frag_write_options;

/* Writes one image to exactly this path, whatever % it has, or to "-". `options` may be NULL. */
FRAG_API frag_status frag_image_save(const frag_image *image, const char *path,
                                     const frag_write_options *options, frag_error *error);

/* A writer takes frames through its sink, so its memory does not grow with their height or number.
 * It serves one run at a time, and ends with frag_writer_finish or frag_writer_abandon. */
typedef struct frag_writer frag_writer;

/* Checks the options and creates the first file, so a bad path fails before any rendering. */
FRAG_API frag_status frag_writer_open(frag_writer **writer, const char *path,
                                      const frag_write_options *options, frag_error *error);

/* The writer owns the sink. Frames may come in one run or in several. */
FRAG_API const frag_sink *frag_writer_sink(frag_writer *writer);

/* Completes the output and frees the writer, also on failure. Missing frames are a failure. */
FRAG_API frag_status frag_writer_finish(frag_writer *writer, frag_error *error);

/* The same for files that belong together, such as a sky's faces: all of them replace the old ones,
 * or none does. */
FRAG_API frag_status frag_writers_finish(frag_writer *const writers[], int count,
                                         frag_error *error);

/* Removes the unfinished file and frees the writer. A sequence's whole files stay. Takes NULL. */
FRAG_API void frag_writer_abandon(frag_writer *writer);

#endif
