/* The two ray marchers as GLSL, against their ports to ISPC at the fastest of its targets. */
#include "frames.h"

#include "core/file.h"
#include "core/threads.h"
#include "core/util.h"

#include <dlfcn.h>
#include <glob.h>
#include <softfrag.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BAND = 16 };

typedef struct port {
    void (*entry)(void *pixels, int width, int height, int top, int bottom);
    float *hash_gain;
    const frag_image *image;
} port;

static frag_status shade_band(void *context, int band, int worker, frag_error *error) {
    (void)worker, (void)error;
    const port *p = context;
    p->entry(p->image->pixels, p->image->width, p->image->height, band * BAND,
             frag_int_min((band + 1) * BAND, p->image->height));
    return FRAG_OK;
}

static void draw_port(void *user) {
    const int bands = frag_div_up(((const port *)user)->image->height, BAND);
    BENCH_TRY(frag_parallel_for(bands, BENCH_THREADS, shade_band, user, &error));
}

static port load_port(const char *path, const char *name, const frag_image *image) {
    void *library = dlopen(path, RTLD_NOW), *entry = library ? dlsym(library, name) : NULL;
    if (!entry) bench_fail("%s", dlerror());
    port loaded = {.hash_gain = dlsym(library, "hash_gain"), .image = image};
    memcpy(&loaded.entry, &entry, sizeof entry);
    return loaded;
}

static void compile(our_frame *ours, const char *text) {
    frag_glsl_free(ours->job.shader);
    const frag_glsl glsl = {.source = {.name = "marcher", .text = text}, .isa = ours->job.cpu.isa};
    BENCH_TRY(frag_glsl_compile(&ours->job.shader, &glsl, &error));
}

/* The percentage of pixels that are within two levels. The terrain's hash multiplies a sine's
 * rounding error by 43758, so two sines give two landscapes; both sides use 3.5 here instead. */
static double check_pictures(port *theirs, our_frame *ours, char *text) {
    static const char gain[] = "43758.5453", low_gain[] = "3.50000000";
    char *found = strstr(text, gain);
    if (found) memcpy(found, low_gain, sizeof low_gain - 1);
    compile(ours, text);
    bench_once(our_frame_side(ours));
    const float usual = *theirs->hash_gain;
    *theirs->hash_gain = strtof(low_gain, NULL);
    draw_port(theirs);
    *theirs->hash_gain = usual;
    frag_difference result;
    const int pixels = ours->image.width * ours->image.height;
    BENCH_TRY(frag_image_compare(&result, theirs->image, &ours->image,
                                 (frag_tolerance){2, pixels / 100}, NULL, &error));
    if (!result.same) bench_fail("ISPC draws another picture: %s", result.text);
    return 100 - 100.0 * result.different / pixels;
}

static void compare(bench_table *table, const char *name, frag_isa isa, const glob_t *builds) {
    if (!bench_wanted(table, name)) return;
    char path[64], cells[128];
    snprintf(path, sizeof path, "docs/shaders/%s.glsl", name);
    frag_bytes source;
    BENCH_TRY(frag_file_read(path, 1 << 20, &source, &error));
    our_frame ours = {.job.cpu = {BENCH_THREADS, isa}, .image = our_frame_image()};
    compile(&ours, source.data);
    frag_image theirs = our_frame_image();
    const int count = (int)builds->gl_pathc;
    if (count < 1 || count >= BENCH_MAX_SIDES) bench_fail("cannot time %d ISPC targets", count);
    port ports[BENCH_MAX_SIDES];
    bench_side sides[BENCH_MAX_SIDES];
    for (int i = 0; i < count; i++) {
        ports[i] = load_port(builds->gl_pathv[i], name, &theirs);
        sides[i] = (bench_side){draw_port, &ports[i]};
    }
    sides[count] = our_frame_side(&ours);
    double ms[BENCH_MAX_SIDES];
    bench_time(sides, count + 1, ms);
    int best = 0;
    for (int i = 1; i < count; i++) best = ms[i] < ms[best] ? i : best;
    const char *target = strrchr(builds->gl_pathv[best], '/') + 1;
    snprintf(cells, sizeof cells, "%.*s | %.2f%%", (int)strcspn(target, "."), target,
             check_pictures(&ports[best], &ours, source.data));
    bench_row(table, name, ms[best], ms[count], cells);
    free(source.data);
    frag_glsl_free(ours.job.shader);
    frag_image_free(&ours.image);
    frag_image_free(&theirs);
}

static void ispc_table(const char *folder, frag_isa isa) {
    char title[64], pattern[4096];
    snprintf(title, sizeof title, "GLSL against ISPC (%s)", frag_isa_name(isa));
    if (!folder || !frag_isa_supported(isa)) {
        printf("\n## %s\n\nNot measured: %s.\n", title,
               folder ? "this processor lacks the instruction set" : "ISPC names no compiler");
        return;
    }
    glob_t builds;
    snprintf(pattern, sizeof pattern, "%s/%s*.so", folder, frag_isa_name(isa));
    if (glob(pattern, 0, NULL, &builds) != 0) bench_fail("there is no %s", pattern);
    bench_table table = {.title = title, .peer = "ISPC", .extra = "Its target | Within 2 levels"};
    compare(&table, "terrain", isa, &builds);
    compare(&table, "shapes", isa, &builds);
    bench_finish(&table);
    globfree(&builds);
}

BENCH_SUITE(ispc) {
    ispc_table(getenv("ISPC_BUILDS"), FRAG_ISA_AVX512);
    ispc_table(getenv("ISPC_BUILDS"), FRAG_ISA_AVX2);
}
