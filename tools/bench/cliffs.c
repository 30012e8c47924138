/* Whether a pixel costs the same at any width, in any region and in any format. Every case has
 * about as many pixels as the others, so that all meet the same caches, and every shader here
 * does the same work in each pixel. */
#include "frames.h"
#include "subject.h"

#include "core/util.h"

#include <stdio.h>

/* The command's frames are taller, so that the start of the process counts for little. */
enum { PIXELS = 1920 * 1080, COMMAND_PIXELS = 4 * PIXELS };

static const subject subjects[] = {
    {"marcher", "tools/bench/shaders/marcher.glsl", {0}},
    {"with derivatives", "tools/bench/shaders/marcher.glsl", {"define=DERIVATIVES"}},
    {"gradient", "gradient", {0}},
    {"grain", "grain", {0}},
};

typedef struct variant {
    const char *name;
    int width;
    int margin; /* pixels that the region leaves out on each side */
    frag_format format;
    int aa;
    const char *file; /* the command's format; NULL for the library */
} variant;

/* A variant that is ready to time. */
typedef struct trial {
    our_frame frame;
    command_line line;
    bench_side side;
    double samples;
} trial;

static void trial_open(trial *t, const variant *v, const subject *shader, frag_job job) {
    job.width = v->width, job.aa = frag_int_max(v->aa, 1);
    job.height = (v->file ? COMMAND_PIXELS : PIXELS) / v->width;
    const frag_rect part = {v->margin, v->margin, job.width - 2 * v->margin,
                            job.height - 2 * v->margin};
    job.region = part;
    *t = (trial){.frame.job = job, .samples = (double)part.width * part.height * job.aa * job.aa};
    if (v->file) {
        t->side = subject_command(&t->line, shader,
                                  "-s %dx%d --region %d,%d,%d,%d --aa %d --format %s --isa %s",
                                  job.width, job.height, part.x, part.y, part.width, part.height,
                                  job.aa, v->file, frag_isa_name(job.cpu.isa));
        return;
    }
    BENCH_TRY(frag_image_create(&t->frame.image, part.width, part.height, v->format, &error));
    t->side = our_frame_side(&t->frame);
}

static void print_cell(const variant *base, const variant *v, const subject *shader, frag_isa isa) {
    frag_program *program = subject_open(shader, isa);
    frag_job job = frag_program_job(program);
    job.cpu = (frag_cpu){BENCH_THREADS, isa};
    trial usual, varied;
    trial_open(&usual, base, shader, job);
    trial_open(&varied, v, shader, job);
    double ms[2];
    bench_time((bench_side[]){usual.side, varied.side}, 2, ms);
    const double ns = ms[1] * 1e6 / varied.samples;
    printf(" %.2f (%.2fx) |", ns, ns / (ms[0] * 1e6 / usual.samples));
    frag_image_free(&usual.frame.image);
    frag_image_free(&varied.frame.image);
    frag_program_free(program);
}

static void print_table(const char *through, const variant *variants, int count, frag_isa isa) {
    char title[128];
    snprintf(title, sizeof title, "Cliffs through the %s (%s)", through, frag_isa_name(isa));
    for (int i = 0, rows = 0; i < count; i++) {
        if (!bench_wanted(&(bench_table){.title = title}, variants[i].name)) continue;
        if (rows++ == 0) {
            printf("\n## %s\n\nns a sample, and its ratio to \"%s\".\n\n| |", title,
                   variants->name);
            for (int s = 0; s < FRAG_COUNT(subjects); s++) printf(" %s |", subjects[s].name);
            puts("\n|---|--:|--:|--:|--:|");
        }
        printf("| %s |", variants[i].name);
        for (int s = 0; s < FRAG_COUNT(subjects); s++)
            print_cell(variants, &variants[i], &subjects[s], isa);
        puts("");
    }
}

static void print_tables(frag_isa isa) {
    static const variant library[] = {
        {"1920 wide, RGBA8", .width = 1920},
        {"1279 wide", .width = 1279},
        {"1280 wide", .width = 1280},
        {"1921 wide", .width = 1921},
        {"4096 wide", .width = 4096},
        {"5120 wide", .width = 5120},
        {"7680 wide", .width = 7680},
        {"15360 wide", .width = 15360},
        {"an odd region", 1921, .margin = 3},
        {"BGRA8", 1920, .format = FRAG_BGRA8},
        {"RGBA16", 1920, .format = FRAG_RGBA16},
        {"RGBA32F", 1920, .format = FRAG_RGBA32F},
        {"aa 2", 1920, .aa = 2},
        {"aa 2, an odd region", 1921, .margin = 3, .aa = 2},
    };
    static const variant command[] = {
        {"1920 wide, PPM", 1920, .file = "ppm"},
        {"1279 wide", 1279, .file = "ppm"},
        {"4096 wide", 4096, .file = "ppm"},
        {"15360 wide", 15360, .file = "ppm"},
        {"15380 wide, an odd height", 15380, .file = "ppm"},
        {"an odd region", 1921, .margin = 3, .file = "ppm"},
        {"aa 2", 1920, .aa = 2, .file = "ppm"},
        {"PNG", 1920, .file = "png"},
        {"PNG, 15360 wide", 15360, .file = "png"},
        {"PFM", 1920, .file = "pfm"},
        {"HDR", 1920, .file = "hdr"},
    };
    print_table("library", library, FRAG_COUNT(library), isa);
    print_table("command", command, FRAG_COUNT(command), isa);
}

BENCH_SUITE(cliffs) {
    print_tables(FRAG_ISA_BEST);
    if (frag_isa_supported(FRAG_ISA_AVX512)) print_tables(FRAG_ISA_AVX2);
}
