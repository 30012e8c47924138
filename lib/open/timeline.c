/* What follows from a program's clips and music: its size, rate and length, and its sound. */
#include "open/owned.h"

#include "core/file.h"
#include "hosts/synth.h"
#include "media/timing.h"

#include <stdlib.h>
#include <string.h>

typedef struct input_list {
    frag_owned_texture *items[FRAG_MAX_TRACKS / 2];
    int count;
} input_list;

/* The caller's clips, or else music files, in the order that they were given. */
static input_list given_inputs(const frag_program *program, bool clips) {
    enum { MOST = FRAG_MAX_TRACKS / 2 };
    input_list list = {0};
    for (const frag_resource *each = program->resources; each; each = each->older) {
        frag_owned_texture *owned = frag_texture_in(each);
        if (!owned || !owned->given ||
            !(clips ? !!owned->player.clip : !!owned->player.own_music.read))
            continue;
        list.count += list.count < MOST;
        memmove(list.items + 1, list.items, (size_t)(list.count - 1) * sizeof(void *));
        list.items[0] = owned;
    }
    return list;
}

void frag_mark_inputs_given(frag_program *program, const frag_resource *oldest) {
    for (const frag_resource *each = program->resources; each != oldest; each = each->older)
        if (frag_texture_in(each)) frag_texture_in(each)->given = true;
}

frag_analyser_options frag_analysis_for(const frag_param *sampler) {
    static const frag_role roles[] = {[FRAG_ANALYSIS_WAVEFORM] = FRAG_ROLE_WAVEFORM,
                                      [FRAG_ANALYSIS_SPECTRUM] = FRAG_ROLE_SPECTRUM,
                                      [FRAG_ANALYSIS_FFT] = FRAG_ROLE_FFT,
                                      [FRAG_ANALYSIS_FFT_SMOOTHED] = FRAG_ROLE_FFT_SMOOTHED,
                                      [FRAG_ANALYSIS_FFT_INTEGRATED] = FRAG_ROLE_FFT_INTEGRATED};
    for (frag_analysis a = FRAG_ANALYSIS_WAVEFORM; sampler && a <= FRAG_ANALYSIS_FFT_INTEGRATED;
         a++)
        if (sampler->role == roles[a])
            return (frag_analyser_options){a, .width = (int)fmin(fmax(sampler->max, 0), 1e6)};
    return (frag_analyser_options){0};
}

static void free_sound(void *sound) {
    frag_sound_free(sound);
    free(sound);
}

frag_status frag_load_audio(frag_program *program, const char *path, frag_error *error) {
    frag_sound *sound = calloc(1, sizeof *sound);
    if (!sound) return frag_fail_memory(error);
    FRAG_TRY(frag_program_own(program, (frag_resource){sound, free_sound, .pinned = true}, error));
    program->audio = sound;
    return frag_sound_open(sound, path, frag_watch_stop(), error);
}

/* With no sound at all only a waveform needs a texture, since its silence is not black. */
frag_status frag_feed_sound_samplers(frag_program *program, frag_error *error) {
    static const frag_sound silence;
    const input_list music = given_inputs(program, false);
    const frag_track track = program->audio ? (frag_track){.sound = program->audio}
                             : music.count  ? music.items[0]->player.music
                                            : (frag_track){.sound = &silence};
    for (frag_resource *each = program->resources; each; each = each->older)
        each->pinned |= music.count && each->object == music.items[0];
    const frag_param *param;
    for (int i = 0; (param = frag_program_param(program, i)); i++) {
        frag_analyser_options options = frag_analysis_for(param);
        if (!options.analysis || frag_program_is_set(program, param->name) ||
            (track.sound == &silence && options.analysis != FRAG_ANALYSIS_WAVEFORM))
            continue;
        frag_owned_texture *made = calloc(1, sizeof *made);
        if (!made) return frag_fail_memory(error);
        options.timing = track.timing;
        FRAG_TRY(frag_keep_texture(
            program, made,
            frag_play_sound(&made->player, &made->texture, track.sound, &options, error), error));
        frag_program_point(program, param, made);
    }
    return FRAG_OK;
}

static bool loops(frag_owned_texture *input) {
    const frag_player *player = &input->player;
    return (player->clip ? *frag_clip_timing(player->clip) : player->music.timing).ending ==
           FRAG_ENDING_LOOP;
}

static double frames_of_sound(const frag_track *track, const frag_job *job) {
    const double end = track->timing.start + (double)track->sound->length / FRAG_SAMPLE_RATE;
    return ceil((end - job->time) * job->fps - 1e-6);
}

/* How many frames from the job's time come before the end of the clips that play once; or failing
 * those, of the music; or else of a loop. NAN if there is nothing to go by. */
static double frames_to_end(const frag_program *program, const input_list *clips,
                            const frag_job *job) {
    const input_list music = given_inputs(program, false);
    double once = (double)NAN, looped = once, heard = once;
    for (int i = 0; i < clips->count; i++) {
        double *most = loops(clips->items[i]) ? &looped : &once;
        *most =
            fmax(*most, frag_clip_frames_left(clips->items[i]->player.clip, job->time, job->fps));
    }
    if (program->audio) heard = frames_of_sound(&(frag_track){.sound = program->audio}, job);
    for (int i = 0; i < music.count; i++) {
        double *most = loops(music.items[i]) ? &looped : &heard;
        *most = fmax(*most, frames_of_sound(&music.items[i]->player.music, job));
    }
    return !isnan(once) ? once : !isnan(heard) ? heard : looped;
}

static frag_status fit_length(const frag_program *program, const input_list *clips, frag_job *job,
                              frag_error *error) {
    for (int i = 0; i < clips->count; i++) {
        if (!frag_clip_describe(clips->items[i]->player.clip)->streamed) continue;
        job->until = frag_clip_texture(clips->items[i]->player.clip);
        job->frames = FRAG_MAX_FRAMES - job->first_frame;
        return FRAG_OK;
    }
    const double frames = frames_to_end(program, clips, job);
    if (frames <= job->first_frame)
        return frag_fail(
            error, FRAG_ERROR_ARGUMENT,
            "the run starts at %g s, and its inputs end at %g s; to go past their end, "
            "give it a length",
            job->time + job->first_frame / job->fps, job->time + frames / job->fps);
    if (frames > FRAG_MAX_FRAMES)
        return frag_fail(error, FRAG_ERROR_LIMIT, "the inputs last for more than %d frames",
                         FRAG_MAX_FRAMES);
    if (!isnan(frames)) job->frames = (int)frames - job->first_frame;
    return FRAG_OK;
}

frag_status frag_program_fit(const frag_program *program, frag_job *job, frag_error *error) {
    const input_list clips = given_inputs(program, true);
    for (int i = 0; i < clips.count; i++) {
        const frag_clip_info *info = frag_clip_describe(clips.items[i]->player.clip);
        if (!job->width && !job->height && clips.items[i]->texture.shape.kind == FRAG_TEXTURE_2D)
            job->width = info->width, job->height = info->height;
        if (job->fps == 0) job->fps = info->fps;
    }
    if (job->fps == 0) job->fps = 60;
    return job->frames ? FRAG_OK : fit_length(program, &clips, job, error);
}

static double end_of(frag_clip *clip, double fps) {
    return frag_clip_timing(clip)->start + frag_clip_duration(clip, fps);
}

/* A transition that was written for no host has the name, but not the role. */
static const frag_param *progress_of(const frag_program *program) {
    const frag_param *param;
    for (int i = 0; (param = frag_program_param(program, i)); i++)
        if (param->role == FRAG_ROLE_PROGRESS) return param;
    param = frag_param_find(program->job.shader, "progress", NULL);
    return param && param->type == FRAG_PARAM_FLOAT && param->count == 1 ? param : NULL;
}

frag_status frag_program_overlap(frag_program *program, double seconds, double fps,
                                 frag_error *error) {
    const input_list clips = given_inputs(program, true);
    if (clips.count != 2)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "an overlap needs two clips, not %d",
                         clips.count);
    frag_clip *first = clips.items[0]->player.clip, *second = clips.items[1]->player.clip;
    if (frag_clip_describe(first)->streamed || frag_clip_describe(second)->streamed)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "an overlap needs the clips' lengths, so neither can be a pipe");
    const double longest = fmin(frag_clip_duration(first, fps), frag_clip_duration(second, fps));
    if (!(seconds > 0 && seconds <= longest + 1e-9))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "these clips can overlap for at most %g s, not for %g", longest, seconds);
    const double end = round(end_of(first, fps) * fps) / fps;
    const double start = end - fmax(round(seconds * fps), 1) / fps;
    const frag_param *progress = progress_of(program);
    if (progress && !frag_program_is_set(program, progress->name)) {
        FRAG_TRY(frag_program_clear_keys(program, progress->name, error));
        FRAG_TRY(frag_program_add_key(program, progress->name, start, &(double){0}, 1, error));
        FRAG_TRY(frag_program_add_key(program, progress->name, end, &(double){1}, 1, error));
    }
    frag_clip_timing(first)->ending = FRAG_ENDING_HOLD;
    *frag_clip_timing(second) = (frag_timing){start, FRAG_ENDING_HOLD};
    return FRAG_OK;
}

/* When the first of two clips gives way to the second: while a transition's progress moves, or else
 * from the second's start to the first's end. */
static frag_fade crossing(const frag_program *program, const input_list *clips, double fps) {
    const frag_param *progress = progress_of(program);
    const frag_job *job = &program->job;
    const int from = progress ? frag_keys_upper_bound(job, progress->name, -HUGE_VAL) : 0;
    const int to = progress ? frag_keys_upper_bound(job, progress->name, HUGE_VAL) - 1 : 0;
    if (from < to) return (frag_fade){job->keys[from].time, job->keys[to].time};
    frag_clip *first = clips->items[0]->player.clip;
    const double start = frag_clip_timing(clips->items[1]->player.clip)->start;
    if (start <= fmax(frag_clip_timing(first)->start, 0)) return (frag_fade){0};
    return (frag_fade){start, end_of(first, fps)};
}

/* If clips play at the same time, as a picture and its matte do, only the first is heard. */
static void add_clips(frag_mix *mix, const frag_program *program, double fps) {
    const input_list clips = given_inputs(program, true);
    const frag_fade fade = clips.count == 2 ? crossing(program, &clips, fps) : (frag_fade){0};
    for (int i = 0; i < clips.count; i++) {
        frag_clip *clip = clips.items[i]->player.clip;
        frag_track track = {frag_clip_sound(clip), *frag_clip_timing(clip),
                            .period = frag_clip_duration(clip, fps)};
        *(i ? &track.in : &track.out) = fade;
        const bool beside = mix->count && fade.end <= fade.start && track.timing.start <= 0;
        if (track.sound && !beside) frag_mix_add(mix, track);
    }
}

static void add_music(frag_mix *mix, const frag_program *program) {
    const input_list music = given_inputs(program, false);
    for (int i = 0; i < music.count; i++) {
        const frag_owned_texture *each = music.items[i];
        bool again = false;
        for (int j = 0; j < i; j++)
            again |= strcmp(music.items[j]->path, each->path) == 0 &&
                     music.items[j]->player.music.timing.start == each->player.music.timing.start;
        if (!again) frag_mix_add(mix, each->player.music);
    }
}

frag_status frag_program_sound(frag_program *program, double fps, const frag_sound **sound,
                               frag_error *error) {
    *sound = program->audio;
    if (*sound) return FRAG_OK;
    if (!program->mix) {
        frag_mix *made = malloc(sizeof *made);
        if (!made) return frag_fail_memory(error);
        FRAG_TRY(frag_program_own(program, (frag_resource){made, free, .pinned = true}, error));
        program->mix = made;
    }
    frag_mix *mix = program->mix;
    mix->count = 0;
    if (program->synth) frag_synth_follow(program->synth, program->job.shader, program->params);
    if (program->own_sound) frag_mix_add(mix, (frag_track){.sound = program->own_sound});
    add_music(mix, program);
    if (mix->count == 0) add_clips(mix, program, fps > 0 ? fps : 60);
    *sound = frag_mix_sound(mix);
    return FRAG_OK;
}
