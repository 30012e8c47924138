/* Which H.264 encoder to use. Many builds of ffmpeg leave libx264 out for its licence, and list
 * encoders for hardware that the machine lacks. */
#include "media/ffmpeg/encoding.h"

#include "core/util.h"

/* The best first. */
static const char *const encoders[] = {"libx264",    "libopenh264", "h264_videotoolbox",
                                       "h264_nvenc", "h264_qsv",    "h264_amf",
                                       "h264_mf",    "h264_v4l2m2m"};

/* Sets a bit for each that ffmpeg lists. One that lists nothing at all is taken to have the first,
 * so that whatever is wrong with it comes out in its own words. */
static frag_status list_encoders(frag_ffmpeg *run, unsigned *listed, frag_error *error) {
    frag_ffmpeg_add(run, "-encoders");
    FRAG_TRY(frag_ffmpeg_start(run, NULL, error));
    frag_handle_close(&run->process.input);
    bool any = false;
    for (char line[FRAG_LOG_LINE], name[32]; frag_ffmpeg_read_line(run, line);) {
        if (sscanf(line, " V%*5s %31s", name) != 1) continue;
        any = true;
        for (int i = 0; i < FRAG_COUNT(encoders); i++)
            if (strcmp(name, encoders[i]) == 0) *listed |= 1U << i;
    }
    if (!any) *listed = 1;
    return frag_istream_check(&run->out, error);
}

static frag_status try_encoder(frag_ffmpeg *run, const char *encoder) {
    enum { WIDTH = 320, HEIGHT = 240 };
    static const uint8_t row[WIDTH * 3 / 2];
    frag_ffmpeg_add(run, "-f rawvideo -pixel_format yuv420p -video_size %dx%d -i pipe:0", WIDTH,
                    HEIGHT);
    frag_ffmpeg_add(run, "-c:v %s -f null -", encoder);
    FRAG_TRY(frag_ffmpeg_start(run, NULL, NULL));
    for (int y = 0; y < HEIGHT; y++)
        FRAG_TRY(frag_ffmpeg_feed(run, &(frag_piece){row, sizeof row}, 1, NULL));
    return frag_ffmpeg_finish(run, NULL);
}

frag_status frag_find_h264_encoder(const char **encoder, bool deep, const char *name,
                                   frag_stop stop, frag_error *error) {
    frag_ffmpeg run;
    unsigned listed = 0;
    frag_ffmpeg_begin(&run, name, stop, false);
    frag_status status = list_encoders(&run, &listed, error);
    frag_ffmpeg_release(&run);
    *encoder = encoders[0];
    if (status != FRAG_OK || listed & 1) return status;
    for (int i = 1; i < FRAG_COUNT(encoders) && !deep; i++) {
        if (!(listed >> i & 1)) continue;
        frag_ffmpeg_begin(&run, name, stop, false);
        status = try_encoder(&run, *encoder = encoders[i]);
        frag_ffmpeg_release(&run);
        if (status == FRAG_OK) return status;
        if (status == FRAG_ERROR_CANCELLED) return frag_fail(error, status, "%s: cancelled", name);
    }
    return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                     "%s: the ffmpeg on PATH has no H.264 encoder%s that works here. Install one "
                     "with libx264 (apt install ffmpeg, brew install ffmpeg, or on Fedora RPM "
                     "Fusion's), or write a .webm",
                     name, deep ? " for 10 bits" : "");
}
