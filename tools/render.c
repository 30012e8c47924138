#include "render.h"

#include "command.h"
#include "frame_files.h"
#include "outputs.h"
#include "program.h"
#include "progress.h"
#include "safeguards.h"

#include <string.h>

static frag_status render_frames(const request *asked, const frag_job *job, progress *meter,
                                 frag_error *error) {
    frag_write_options options = asked->writing;
    options.cpu = job->cpu;
    options.width = job->region.width;
    options.height = job->region.height;
    options.opaque = job->shader->flags & FRAG_SHADER_OPAQUE;
    options.frames = job->frames;
    options.first_frame = job->first_frame;
    options.fps = job->fps;
    options.open_ended = job->until;
    options.sound_start = job->time + job->first_frame / job->fps;

    const frag_sink *file;
    FRAG_TRY(open_output(asked->output, options, &file, error));
    frag_sink sink = progress_sink(meter, file);
    return close_outputs(frag_render_frames(job, &sink, error), error);
}

/* Renders each stretch of wanted frames as one run. Looking for files can itself take minutes. */
static frag_status render_wanted_frames(const request *asked, frag_job job, frag_error *error) {
    const int end = job.first_frame + job.frames;
    const int step = asked->skip_existing && frag_path_is_sequence(asked->output) ? 1 : job.frames;
    int wanted = 0;
    for (int n = job.first_frame; n < end; n += step) {
        FRAG_TRY(check_stop(error));
        wanted += is_frame_wanted(asked, n) * step;
    }

    progress meter = progress_begin(wanted, job.region.height);
    frag_status status = FRAG_OK;
    for (int n = job.first_frame; status == FRAG_OK && job.first_frame < end; n += step) {
        status = check_stop(error);
        if (status != FRAG_OK || (n < end && is_frame_wanted(asked, n))) continue;
        job.frames = n - job.first_frame;
        if (job.frames) status = render_frames(asked, &job, &meter, error);
        job.first_frame = n + step;
    }
    progress_end(&meter);
    return status;
}

/* A run from a pipe, whose length is not known in advance. */
static frag_status render_stream(const request *asked, const frag_job *job, frag_error *error) {
    if (asked->skip_existing && frag_path_is_sequence(asked->output))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "--skip-existing needs --frames, as a pipe does not say how many it has");
    if (!is_frame_wanted(asked, job->first_frame)) return FRAG_OK;
    progress meter = progress_begin(0, job->region.height);
    frag_status status = render_frames(asked, job, &meter, error);
    progress_end(&meter);
    return status;
}

/* Shadertoy plays a sound pass for three minutes. */
static frag_status save_sound(const request *asked, const frag_sound *sound, frag_error *error) {
    const frag_job *job = &asked->job;
    if (asked->mute)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "--mute leaves nothing to write to %s",
                         asked->output);
    if (!sound)
        return frag_fail(
            error, FRAG_ERROR_ARGUMENT,
            "%s has no mainSound, no music and no clip with sound, so there is nothing "
            "to write to %s",
            asked->shader, asked->output);
    frag_wav_options options = {job->time + job->first_frame / job->fps, asked->duration,
                                asked->writing.depth, catch_interrupts()};
    if (options.duration == 0 && !job->until) options.duration = job->frames / job->fps;
    if (options.duration == 0 &&
        sound->length >= (int64_t)FRAG_MAX_SOUND_SECONDS * FRAG_SAMPLE_RATE)
        options.duration = 180;
    return is_frame_wanted(asked, 0) ? frag_sound_save(sound, asked->output, &options, error)
                                     : FRAG_OK;
}

/* With `-s input` the shader is a filter, so its colours mean what the image's did. */
static frag_status render_program(request asked, frag_program *program, const file_set *inputs,
                                  frag_error *error) {
    frag_job job;
    FRAG_TRY(make_job(program, &asked, &job, error));
    job.timeout = 0; /* the time limit is part of `cancel`, and began earlier */
    job.cancel = catch_interrupts();
    FRAG_TRY(check_frame_paths(&asked, program, &job, inputs, error));
    if (!asked.mute) FRAG_TRY(frag_program_sound(program, job.fps, &asked.writing.sound, error));
    if (request_format(&asked) == FRAG_FILE_WAV)
        return save_sound(&asked, asked.writing.sound, error);
    const known_file *filtered =
        asked.size_of_input ? file_set_find(inputs, first_image(program, NULL)) : NULL;
    if (filtered) asked.writing.color = filtered->color;
    note_lost_color(asked.output, asked.writing);
    return job.until ? render_stream(&asked, &job, error)
                     : render_wanted_frames(&asked, job, error);
}

frag_status render_request(const request *asked, file_set *inputs, frag_error *error) {
    request resolved = *asked;
    frag_program *program;
    set_time_limit(asked->job.timeout);
    collect_inputs(inputs);
    frag_status status = open_program(&program, &resolved, error);
    stop_collecting();
    if (status == FRAG_OK) status = render_program(resolved, program, inputs, error);
    frag_program_free(program);
    return end_time_limit(status, asked->shader, error);
}

static frag_status check_output(const request *asked, frag_error *error) {
    const char *output = asked->output;
    if (!output)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "say where the picture goes, as in -o out.png");
    FRAG_TRY(refuse_terminal(output, error));
    if (asked->job.frames > 1 && strstr(output, "##") && !frag_path_is_sequence(output))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "write a frame's number as %%04d, not as #### in %s", output);
    return FRAG_OK;
}

static int run(int argc, char **argv) {
    frag_error error = {0};
    request asked;
    file_set inputs = {0};
    frag_status status = request_parse(&asked, REQUEST_RENDER, argc, argv, &error);
    if (status == FRAG_OK) status = check_output(&asked, &error);
    if (status == FRAG_OK) status = render_request(&asked, &inputs, &error);
    file_set_free(&inputs);
    request_free(&asked);
    return report(status, &error);
}

const command render_command = {
    "render", "render a shader to an image, a sequence, a video or a sound",
    "usage: softfrag render SHADER -o FILE [options]\n"
    "\n"
    "SHADER is an effect's name, a GLSL file or a Shadertoy project.\n"
    "\n"
    "Output\n"
    "  -o FILE                 a file, a sequence such as 'f%04d.png', or - for standard output\n"
    "  --format NAME           png apng jpg webp ppm pam pfm hdr exr rgb rgba mp4 webm mov gif\n"
    "                          y4m wav (by extension)\n"
    "  --depth 8|16            bits a channel (8); 16 gives 10-bit video\n"
    "  --quality 1..100        of video, GIF, JPEG and WebP (80)\n"
    "  --mute                  put no sound into a video\n"
    "  --compression fast|best of PNG (fast)\n"
    "  --skip-existing         leave out the frames whose files exist\n"
    "Picture\n"
    "  -s WxH | input          size (the first clip's, or 1280x720), or the first image's\n"
    "  --region X,Y,W,H        only this part, from the top left\n"
    "  --aa N                  average N x N samples in each pixel (1)\n"
    "  --msaa 4                smooth a mesh's edges with 4 samples, shading each pixel once\n"
    "  --motion-blur N         average N moments across half a frame's time (1)\n"
    "  -p NAME=VALUE           set a parameter or uniform; `softfrag list SHADER` shows them\n"
    "  -p NAME=VALUE@SECONDS   a keyframe\n"
    "  -p NAME=FILE[:OPTION]   an image; options: mipmap linear nearest repeat clamp mirror flip\n"
    "                          a video, GIF, 'f%04d.png', - or music; also at=SECONDS loop hold\n"
    "                          sound fps=N size=WxH rgba\n"
    "  --audio FILE            music for the shader's sound inputs, and for the video\n"
    "  --opaque                force alpha to 1\n"
    "Time\n"
    "  --time SECONDS          of frame 0 (0)\n"
    "  --frames N              how many frames (to the end of a clip or music, or 1)\n"
    "  --duration SECONDS      the same in seconds, leaving out the end time\n"
    "  --fps N                 frames a second (the first clip's, or 60)\n"
    "  --first-frame N         start at this frame (0)\n"
    "  --overlap SECONDS       start the second clip this long before the first ends\n"
    "GLSL\n"
    "  --host NAME             isf gl-transitions glslviewer bonzomatic glslsandbox twigl\n"
    "                          shadertoy glsl (by what the shader declares)\n"
    "  --channel0..3 FILE      iChannel0 to 3, with options as for -p, or cube, 3d or array\n"
    "  -D NAME[=VALUE]         define a macro\n"
    "  -I FOLDER               also let #include read from here\n"
    "  --alpha                 keep mainImage's alpha\n"
    "  --precise               use the sine hashes' exact sine, and fuse nothing\n"
    "  --interpret             make no machine code: slower, with the same pixels\n"
    "  --media FOLDER          where a project's or a shader's own images are\n"
    "  --stand-ins             generate noise for those that are missing\n"
    "  --vertex FILE           a vertex shader (with --mesh, the host's)\n"
    "  --mesh FILE.obj         the triangles to draw\n"
    "Machine (no effect on the pixels)\n"
    "  --threads N             (all cores)\n"
    "  --isa NAME              portable, avx2, avx512 or neon (the fastest)\n"
    "  --timeout SECONDS       give up after this long, also on ffmpeg or a pipe\n",
    run};
