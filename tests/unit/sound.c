/* WAV files, mixing, and the analysers against their definitions in double precision. */
#include "check.h"

#include "core/util.h"
#include "media/sound/mix.h"

#include <softfrag.h>

#include <math.h>
#include <stdlib.h>

#define TAU 6.283185307179586

enum { LENGTH = 9000, WINDOW = 2048, TICK = 735 };

static frag_vec2 music[LENGTH];

static frag_status read_music(void *user, int64_t first, int count, frag_vec2 *samples,
                              frag_stop stop, frag_error *error) {
    (void)user, (void)stop, (void)error;
    CHECK(first >= 0 && first + count <= LENGTH);
    memcpy(samples, music + first, (size_t)count * sizeof *samples);
    return FRAG_OK;
}

/* A swelling tone on the left, and noise on both sides. */
static frag_sound compose(void) {
    for (int i = 0; i < LENGTH; i++)
        music[i] =
            (frag_vec2){(float)(0.8 * i / LENGTH * sin(i * 0.07)) + random_float(-0.05f, 0.05f),
                        random_float(-0.2f, 0.2f)};
    return (frag_sound){read_music, .length = LENGTH};
}

static frag_vec2 music_at(int64_t i) { return i >= 0 && i < LENGTH ? music[i] : (frag_vec2){0}; }

/* Channel 2 is the mean of both. */
static double sample_at(int i, int channel) {
    const double left = (double)music_at(i).x, right = (double)music_at(i).y;
    return channel == 0 ? left : channel == 1 ? right : (left + right) / 2;
}

static double magnitude(int end, int bin, int channel, bool blackman) {
    double real = 0, imaginary = 0;
    for (int i = 0; i < WINDOW; i++) {
        const double angle = TAU * i / WINDOW;
        const double window = blackman ? 0.42 - 0.5 * cos(angle) + 0.08 * cos(2 * angle) : 1;
        const double x = window * sample_at(end - WINDOW + i, channel);
        real += x * cos(angle * bin), imaginary += x * sin(angle * bin);
    }
    return hypot(real, imaginary) / WINDOW;
}

/* What a host that draws 60 frames a second has in a bin at its frame `last`. */
static double host_value(frag_analysis analysis, int last, int bin, int channel) {
    static const double smoothings[] = {0.8, 0, 0.8, 0, 0.9, 0.6};
    const bool web = analysis < FRAG_ANALYSIS_FFT;
    double smoothed = 0, sum = 0;
    for (int frame = 0; frame <= last; frame++) {
        const double now = magnitude(frame * TICK, bin, channel, web) * (web ? 1 : 4);
        sum += smoothed += (1 - smoothings[analysis]) * (now - smoothed);
    }
    if (web) return fmin(fmax((20 * log10(smoothed) + 100) / 70, 0), 1);
    return analysis == FRAG_ANALYSIS_FFT_INTEGRATED ? sum : smoothed;
}

/* The red of each texel, lowest row first. */
static void look_at(const frag_analyser *analyser, double time, frag_isa isa, float reds[2][1024]) {
    const frag_feed *feed = frag_analyser_texture(analyser)->feed;
    frag_picture picture;
    CHECK_OK(feed->acquire(feed->user, &(frag_feed_request){time, 24, .cpu = {1, isa}}, &picture,
                           &test_error));
    frag_texture view = *picture.texture;
    view.sampler.filter = FRAG_FILTER_NEAREST;
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 1024; x++)
            reds[y][x] = frag_sample_2d(&view, ((float)x + 0.5f) / (float)view.shape.width,
                                        0.25f + 0.5f * (float)y, 0)
                             .x;
    feed->release(feed->user, picture.texture);
}

static bool is_near(float got, double expected, double within) {
    return fabs((double)got - expected) <= within;
}

static void check_texel(frag_analysis analysis, float reds[2][1024], int frame, int x) {
    const int end = frame * TICK;
    if (analysis == FRAG_ANALYSIS_SHADERTOY) {
        CHECK(is_near(255 * reds[0][x] + 0.5f, 255 * host_value(analysis, frame, x, 2), 0.51));
        CHECK(is_near(255 * reds[1][x] + 0.5f, 128 * (1 + sample_at(end - WINDOW + x, 2)), 0.51));
    } else if (analysis >= FRAG_ANALYSIS_FFT) {
        CHECK(is_near(reds[0][x], host_value(analysis, frame, x, 2), 1e-5));
    }
    for (int c = 0; c < 2 && analysis == FRAG_ANALYSIS_WAVEFORM; c++) {
        const int at = end - 1024 + 2 * x;
        CHECK(is_near(reds[c][x], 0.5 + 0.25 * (sample_at(at, c) + sample_at(at + 1, c)), 1e-6));
    }
    for (int c = 0; c < 2 && analysis == FRAG_ANALYSIS_SPECTRUM; c++) {
        const double both =
            host_value(analysis, frame, 2 * x, c) + host_value(analysis, frame, 2 * x + 1, c);
        CHECK(is_near(reds[c][x], both / 2, 1e-3));
    }
}

TEST(each_analyser_gives_what_its_host_would) {
    const frag_sound sound = compose();
    for (frag_analysis analysis = 0; analysis <= FRAG_ANALYSIS_FFT_INTEGRATED; analysis++) {
        frag_analyser *analyser;
        CHECK_OK(frag_analyser_create(
            &analyser, &sound, &(frag_analyser_options){analysis, .width = 512}, &test_error));
        for (int trial = 0; trial < 4; trial++) {
            float reds[2][1024];
            const int frame = random_int(1, 14);
            look_at(analyser, frame / 60.0, FRAG_ISA_PORTABLE, reds);
            check_texel(analysis, reds, frame, trial ? random_int(0, 511) : 23);
        }
        frag_analyser_free(analyser);
    }
}

TEST(an_analyser_depends_on_the_time_alone) {
    const frag_sound sound = compose();
    for (int trial = 0; trial < 24; trial++) {
        const frag_analyser_options options = {.analysis = (frag_analysis)(trial % 6)};
        const double time = (double)random_float(0, 0.3f);
        frag_isa isa = (frag_isa)random_int(FRAG_ISA_AVX2, FRAG_ISA_COUNT - 1);
        while (!frag_isa_supported(isa)) isa--;
        float reds[2][2][1024];
        for (int used = 0; used < 2; used++) {
            frag_analyser *analyser;
            CHECK_OK(frag_analyser_create(&analyser, &sound, &options, &test_error));
            for (int i = 0; i < 3 * used; i++)
                look_at(analyser, (double)random_float(-0.1f, 0.4f), isa, reds[used]);
            look_at(analyser, time, used ? isa : FRAG_ISA_PORTABLE, reds[used]);
            frag_analyser_free(analyser);
        }
        CHECK(memcmp((void *)reds[0], (void *)reds[1], sizeof reds[0]) == 0);
    }
}

TEST(a_wav_file_gives_back_any_stretch) {
    const frag_sound sound = compose();
    static frag_vec2 got[LENGTH];
    for (int trial = 0; trial < 10; trial++) {
        const int first = random_int(-500, LENGTH), count = random_int(1, LENGTH);
        const frag_wav_options options = {(double)first / FRAG_SAMPLE_RATE,
                                          (double)count / FRAG_SAMPLE_RATE,
                                          .depth = trial % 2 ? 32 : 0};
        const char *path = scratch_path("a.wav");
        frag_sound back;
        CHECK_OK(frag_sound_save(&sound, path, &options, &test_error));
        CHECK(frag_is_sound(path));
        CHECK_OK(frag_sound_open(&back, path, (frag_stop){0}, &test_error));
        CHECK(back.length == count);
        CHECK_OK(frag_sound_read(&back, -3, LENGTH, got, (frag_stop){0}, &test_error));
        for (int i = -3; i < LENGTH - 3; i++)
            for (int c = 0; c < 2; c++)
                CHECK(is_near(c ? got[i + 3].y : got[i + 3].x,
                              i >= 0 && i < count ? sample_at(first + i, c) : 0,
                              options.depth ? 0 : 0x1p-16));
        frag_sound_free(&back);
    }
}

#define WAV(format, samples) \
    "RIFF\377\377\377\377WAVEodd \1\0\0\0x\0fmt \20\0\0\0" format "data" samples

static frag_status first_sample(const char *bytes, size_t size, frag_vec2 *sample) {
    frag_sound sound;
    CHECK_OK(frag_file_save(scratch_path("b.wav"), bytes, size, &test_error));
    FRAG_TRY(frag_sound_open(&sound, scratch_path("b.wav"), (frag_stop){0}, &test_error));
    CHECK_OK(frag_sound_read(&sound, 0, 1, sample, (frag_stop){0}, &test_error));
    frag_sound_free(&sound);
    return FRAG_OK;
}
#define FIRST_SAMPLE(bytes, sample) first_sample(bytes, sizeof(bytes) - 1, sample)

TEST(wav_files_of_other_programs_are_read) {
    frag_vec2 got;
    CHECK_OK(
        FIRST_SAMPLE(WAV("\1\0\1\0\x44\xac\0\0\0\0\0\0\1\0\10\0", "\377\377\377\377\x40"), &got));
    CHECK(got.x == -0.5f && got.y == -0.5f);
    CHECK_OK(FIRST_SAMPLE(WAV("\1\0\2\0\x44\xac\0\0\0\0\0\0\6\0\30\0", "\6\0\0\0\0\0\x20\0\0\x80"),
                          &got));
    CHECK(got.x == 0.25f && got.y == -1);
    CHECK_FAILS(FIRST_SAMPLE(WAV("\1\0\1\0\x44\xac\0\0\0\0\0\0\1\0\10\0", "\11\0\0\0\x40"), &got),
                FRAG_ERROR_DATA, "cut short");
    CHECK_FAILS(FIRST_SAMPLE("#EXTM3U\nother.mp3\n", &got), FRAG_ERROR_DATA, "has no sound that");
}

TEST(a_mix_places_loops_and_fades_its_tracks) {
    const frag_sound sound = compose();
    frag_mix mix = {{{.sound = &sound}}, .count = 1};
    CHECK(frag_mix_sound(&mix) == &sound);
    mix.tracks[0].out = (frag_fade){0.1, 0.2};
    mix.tracks[mix.count++] = (frag_track){&sound, .timing = {0.1, FRAG_ENDING_LOOP}};
    static frag_vec2 got[3 * LENGTH];
    CHECK_OK(frag_sound_read(frag_mix_sound(&mix), 0, FRAG_COUNT(got), got, (frag_stop){0},
                             &test_error));
    for (int i = 0; i < FRAG_COUNT(got); i++) {
        const double fading = sqrt(fmin(fmax(2 - i / 4410.0, 0), 1)) * sample_at(i, 0);
        CHECK(is_near(got[i].x, fading + sample_at((i + LENGTH - 4410) % LENGTH, 0), 1e-6));
    }
}
