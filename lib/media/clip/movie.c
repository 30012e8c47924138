/* Video and GIF. ffmpeg decodes them and turns them upright, and sends each picture once, with its
 * time. Which picture a frame shows is then our own choice, and the same wherever a run starts. */
#include "media/clip/source.h"

#include "media/ffmpeg/nut.h"
#include "media/ffmpeg/probe.h"
#include "media/sound/file.h"

#include <math.h>

/* NUT has no negative times, so this many seconds are added to all of them. */
enum { TIME_OFFSET = 100000 };

/* Seeking starts ffmpeg anew, at a key frame that may be some seconds back. */
enum { SEEK_SECONDS = 5 };

typedef struct movie {
    frag_source source;
    frag_probe probe;
    frag_ffmpeg run;
    frag_nut nut;
    bool more;    /* a frame's header has been read */
    double shown; /* up to this time */
} movie;

/* ffmpeg has rounded the times to microseconds, so the origin is rounded too. */
static double time_of_next(const movie *m) {
    const double seconds = (double)m->nut.ticks * m->nut.tick - TIME_OFFSET;
    return (double)(frag_microseconds(seconds) - frag_microseconds(m->probe.origin)) / 1e6;
}

static frag_status fail_damaged(const movie *m, frag_error *error) {
    return frag_fail(error, FRAG_ERROR_DATA,
                     "%s is damaged or cut short: its pictures stop at %.2f s of %.2f; fetch or "
                     "save it again",
                     m->source.name, m->shown, m->source.length);
}

static frag_status find_next(movie *m, frag_error *error) {
    m->more = frag_nut_next(&m->nut, &m->run.out);
    if (m->more && m->nut.size == frag_planes_size(&m->source.planes)) return FRAG_OK;
    if (!m->more && frag_istream_at_end(&m->run.out)) return frag_ffmpeg_finish(&m->run, error);
    return frag_fail(error, FRAG_ERROR_SYSTEM,
                     "%s: ffmpeg did not send the frames that it was asked for; check that the one "
                     "on PATH works",
                     m->source.name);
}

/* Pictures before the first key frame that a seek finds may lack what they refer to. The size is
 * given since a clip may change it on the way. */
static frag_status start_at(movie *m, double position, frag_error *error) {
    const frag_probe *probe = &m->probe;
    frag_ffmpeg *run = &m->run;
    frag_ffmpeg_release(run);
    frag_ffmpeg_begin(run, m->source.name, m->source.in.stop, false);
    frag_ffmpeg_add(run, "-copyts %s %s", probe->container->indexed ? "-xerror" : "",
                    probe->decoder);
    if (position > 0)
        frag_ffmpeg_add(run, "-noaccurate_seek -ss %lldus",
                        frag_microseconds(position + probe->origin - probe->start));
    frag_ffmpeg_add_input(run, probe->path, probe->container->demuxers);
    frag_ffmpeg_add(run, "-map 0:V:0 -vf %sscale=%d:%d,format=%s",
                    position > 0 ? "select=key+selected_n," : "", probe->planes.width,
                    probe->planes.height, probe->format);
    frag_ffmpeg_add(run, "-c:v rawvideo -threads 1 -enc_time_base 1/1000000 -output_ts_offset %d",
                    TIME_OFFSET);
    frag_ffmpeg_add(run, "-map_metadata -1 -map_chapters -1 -write_index 0 -f nut pipe:1");
    m->nut = (frag_nut){0};
    FRAG_TRY(frag_ffmpeg_start(run, NULL, error));
    FRAG_TRY(find_next(m, error));
    m->shown = position > 0 && m->more ? time_of_next(m) : 0;
    return FRAG_OK;
}

/* ffmpeg seeks by decoding time, so it may land after the picture that is wanted. Then this tries
 * further back, and at last from the start. */
static frag_status seek(frag_source *source, double position, frag_error *error) {
    movie *m = (movie *)source;
    for (int back = 1; m->probe.container->indexed && back < position && back < 64; back *= 8) {
        frag_status status = start_at(m, position - back, error);
        if (status == FRAG_ERROR_CANCELLED) return status;
        if (status == FRAG_OK && m->more && m->shown <= position) return FRAG_OK;
    }
    FRAG_TRY(start_at(m, 0, error));
    return m->more ? FRAG_OK : fail_damaged(m, error);
}

static frag_status read_frame(frag_source *source, frag_source_frame *frame, frag_error *error) {
    movie *m = (movie *)source;
    frame->start = frame->end = m->shown;
    if (!m->more) return FRAG_OK;
    FRAG_TRY(frag_source_frame_reserve(source, frame, error));
    if (!frag_nut_read(&m->nut, &m->run.out, frame->planes)) {
        FRAG_TRY(frag_ffmpeg_finish(&m->run, error));
        return fail_damaged(m, error);
    }
    FRAG_TRY(find_next(m, error));
    if (!m->more && m->shown < m->probe.last_picture - 2.5 / m->probe.fps)
        return fail_damaged(m, error);
    frame->end = m->shown = fmax(m->more ? time_of_next(m) : source->length, m->shown + 1e-6);
    return FRAG_OK;
}

static void close_movie(frag_source *source) { frag_ffmpeg_release(&((movie *)source)->run); }

frag_status frag_movie_open(frag_source **source, frag_istream *in, frag_error *error) {
    const frag_container *container = frag_container_of(in);
    if (!in->seekable)
        return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                         "%s: a pipe may carry frames, but not a video file. Name the file, or "
                         "decode it first with `ffmpeg -i FILE -f yuv4mpegpipe -`",
                         in->name);
    movie *m = frag_source_create(source, sizeof *m, in);
    if (!m) return frag_fail_memory(error);
    frag_source *made = &m->source;
    const frag_probe *probe = &m->probe;
    FRAG_TRY(frag_probe_file(&m->probe, &made->in, container, error));
    if (!probe->has_picture)
        return frag_fail(error, FRAG_ERROR_DATA,
                         "%s has no picture, only sound; to show that to a sampler, add :sound to "
                         "the name",
                         made->name);
    const bool is_gif = strcmp(container->demuxers, "gif") == 0;
    made->read = read_frame, made->seek = seek, made->close = close_movie;
    made->planes = probe->planes;
    made->info = (frag_clip_info){probe->planes.width, probe->planes.height, probe->fps,
                                  .still = is_gif && probe->still};
    made->timed = true;
    made->loops = is_gif;
    made->length = fmax(probe->duration, 1e-3);
    if (container->indexed) made->seek_cost = SEEK_SECONDS;
    return *probe->sound_codec ? frag_sound_from_probe(&made->sound, probe, error) : FRAG_OK;
}
