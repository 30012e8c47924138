/* A plain callback with the shader library's functions, against the same one with libm's. */
#include "frames.h"

#include "core/util.h"

#include <softfrag/shader.h>

#define CALLBACK(name, red)                                             \
    static bool name(const frag_input *in, void *user, float rgba[4]) { \
        (void)user;                                                     \
        rgba[0] = red;                                                  \
        return true;                                                    \
    }

CALLBACK(our_sin, sin(20 * in->u))
CALLBACK(libm_sin, sinf(20 * in->u))
CALLBACK(our_exp, exp(-5 * in->u))
CALLBACK(libm_exp, expf(-5 * in->u))
CALLBACK(our_pow, pow(in->u, 1 + in->v))
CALLBACK(libm_pow, powf(in->u, 1 + in->v))

BENCH_SUITE(callback) {
    static const struct {
        const char *name;
        frag_callback *libm, *ours;
    } cases[] = {
        {"sin", libm_sin, our_sin}, {"exp", libm_exp, our_exp}, {"pow", libm_pow, our_pow}};
    bench_table table = {.title = "A plain callback, one thread", .peer = "libm"};
    our_frame ours = {.job.cpu.threads = 1, .image = our_frame_image()}, libm = ours;
    for (int i = 0; i < FRAG_COUNT(cases); i++) {
        libm.job.callback = cases[i].libm, ours.job.callback = cases[i].ours;
        bench_compare(&table, cases[i].name, our_frame_side(&libm), our_frame_side(&ours));
    }
    bench_finish(&table);
    frag_image_free(&ours.image);
}
