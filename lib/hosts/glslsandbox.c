/* glslsandbox, whose names twigl's classic mode shares. The compiler knows `time`, `resolution` and
 * `mouse` as it knows other usual names. */
#include "hosts/host.h"

static bool recognizes(const host_build *b) {
    return !b->has_vertex &&
           frag_source_declares(&b->source,
                                "resolution|mouse|backbuffer|surfacePosition|surfaceSize");
}

static const host_name names[] = {
    {"vec2", "surfaceSize", "iResolution.xy / iResolution.y"},
    {"vec2", "surfacePosition", "(gl_FragCoord.xy - 0.5 * iResolution.xy) / iResolution.y"},
    {0},
};

/* The site gives the last frame to any sampler, and shaders have several names for it. Other
 * samplers are left for the caller's pictures. */
static const char *last_frame_name(const host_build *b) {
    const host_declaration *other =
        frag_source_declares(&b->source, "backBuffer|bb|renderbuffer|lastFrame|buf|buffer");
    if (!other || b->options->channels[0] || frag_source_declares(&b->source, "backbuffer"))
        return "backbuffer";
    return other->name;
}

static void declare_passes(host_build *b) {
    frag_host_add_picture_with_feedback(
        b, (frag_target){last_frame_name(b), .format = FRAG_RGBA8},
        (frag_sampler){FRAG_FILTER_NEAREST, .wrap = FRAG_WRAP_CLAMP});
}

const frag_host frag_host_glslsandbox = {"glslsandbox", "glslsandbox", recognizes, .names = names,
                                         .declare_passes = declare_passes};
