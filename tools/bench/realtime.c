/* What a host pays to draw 60 frames a second. Threads that spin between frames would show as more
 * CPU time than the same frames take one straight after another. */
#include "frames.h"

#include "core/util.h"

#include <softfrag.h>

#include <stdio.h>
#include <time.h>

enum { FPS = 60, FRAMES = 60, ROUNDS = 3 };

static const char *const effects[] = {"gaussian", "starfield", "skybox"};

typedef struct frame_cost {
    double cpu_ms, wall_ms;
} frame_cost;

static void sleep_until(double ms) {
    double left = ms - bench_now();
    if (left > 0) nanosleep(&(struct timespec){.tv_nsec = (long)(left * 1e6)}, NULL);
}

static frame_cost play(bench_side frame, double period_ms) {
    double wall_ms[FRAMES], start = bench_now(), cpu_before = bench_cpu_time();
    for (int i = 0; i < FRAMES; i++) {
        double before = bench_now();
        frame.run(frame.user);
        wall_ms[i] = bench_now() - before;
        sleep_until(start + (i + 1) * period_ms);
    }
    return (frame_cost){(bench_cpu_time() - cpu_before) / FRAMES,
                        bench_quantile(wall_ms, FRAMES, 0.5)};
}

static frame_cost cheapest(bench_side frame, double period_ms) {
    frame_cost best = play(frame, period_ms);
    for (int round = 1; round < ROUNDS; round++) {
        frame_cost cost = play(frame, period_ms);
        if (cost.cpu_ms < best.cpu_ms) best = cost;
    }
    return best;
}

/* A pause also lets caches go cold, which the column for one thread shows. */
static void print_row(const char *name, bench_side frame, frag_cpu *cpu) {
    cpu->threads = BENCH_THREADS;
    frame_cost packed = cheapest(frame, 0), paced = cheapest(frame, 1e3 / FPS);
    cpu->threads = 1;
    frame_cost alone = cheapest(frame, 1e3 / FPS);
    printf("| %s | %.3f | %.3f | %.2fx | %.3f | %.3f |\n", name, packed.cpu_ms, paced.cpu_ms,
           paced.cpu_ms / packed.cpu_ms, alone.cpu_ms, paced.wall_ms);
}

BENCH_SUITE(realtime) {
    puts("\n## At 60 frames a second, in ms a frame\n\n"
         "| | CPU, no pauses | CPU, 60 fps | Ratio | CPU, 60 fps, 1 thread | Wall, 60 fps |\n"
         "|---|--:|--:|--:|--:|--:|");
    our_frame frame = {.image = our_frame_image()};
    for (int i = 0; i < FRAG_COUNT(effects); i++) {
        frame.job.shader = frag_effect_find(effects[i], NULL);
        print_row(effects[i], our_frame_side(&frame), &frame.job.cpu);
    }
    frag_image_free(&frame.image);
}

static void print_formats_row(const char *name, bench_side rgba, bench_side bgra) {
    double ms[2];
    bench_time((bench_side[]){rgba, bgra}, 2, ms);
    printf("| %s | %.3f | %.3f |\n", name, ms[0], ms[1]);
}

typedef struct upload {
    frag_image from;
    frag_texture texture;
} upload;

static void upload_frame(void *user) {
    const upload *u = user;
    frag_image texels = frag_texture_layer(&u->texture, 0);
    BENCH_TRY(frag_image_copy(&texels, &u->from, &error));
    BENCH_TRY(frag_texture_update(&u->texture, (frag_cpu){.threads = BENCH_THREADS}, &error));
}

static void print_upload_row(const char *name, const frag_image *from, bool mipmaps) {
    upload rgba = {.from = *from};
    frag_texture_shape shape = {.width = from->width, from->height, .mipmaps = mipmaps};
    BENCH_TRY(frag_texture_create(&rgba.texture, shape, &error));
    upload bgra = rgba;
    bgra.from.format = FRAG_BGRA8;
    print_formats_row(name, (bench_side){upload_frame, &rgba}, (bench_side){upload_frame, &bgra});
    frag_texture_free(&rgba.texture);
}

BENCH_SUITE(formats) {
    puts("\n## A host's pixel format, in ms a frame\n\n| | RGBA8 | BGRA8 |\n|---|--:|--:|");
    our_frame rgba = {{.cpu.threads = BENCH_THREADS}, our_frame_image()};
    for (int i = 0; i < FRAG_COUNT(effects); i++) {
        rgba.job.shader = frag_effect_find(effects[i], NULL);
        our_frame bgra = rgba;
        bgra.image.format = FRAG_BGRA8;
        print_formats_row(effects[i], our_frame_side(&rgba), our_frame_side(&bgra));
    }
    print_upload_row("new texels for a texture", &rgba.image, false);
    print_upload_row("the same, with mipmaps", &rgba.image, true);
    frag_image_free(&rgba.image);
}
