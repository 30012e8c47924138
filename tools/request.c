#include "request.h"

#include "command.h"
#include "core/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum option_id {
    TIME = 256,
    FPS,
    FIRST_FRAME,
    AA,
    THREADS,
    ISA,
    TIMEOUT,
    CHANNEL0,
    CHANNEL1,
    CHANNEL2,
    CHANNEL3,
    PRECISE,
    ALPHA,
    MEDIA,
    STAND_INS,
    VERTEX,
    MESH,
    FRAMES,
    DURATION,
    REGION,
    FORMAT,
    DEPTH,
    COMPRESSION,
    SKIP_EXISTING,
    TOLERANCE,
    MAX_PIXELS,
};

static const struct option options[] = {
    {"output", required_argument, NULL, 'o'},
    {"size", required_argument, NULL, 's'},
    {"param", required_argument, NULL, 'p'},
    {"time", required_argument, NULL, TIME},
    {"fps", required_argument, NULL, FPS},
    {"first-frame", required_argument, NULL, FIRST_FRAME},
    {"frames", required_argument, NULL, FRAMES},
    {"duration", required_argument, NULL, DURATION},
    {"region", required_argument, NULL, REGION},
    {"aa", required_argument, NULL, AA},
    {"threads", required_argument, NULL, THREADS},
    {"isa", required_argument, NULL, ISA},
    {"timeout", required_argument, NULL, TIMEOUT},
    {"format", required_argument, NULL, FORMAT},
    {"depth", required_argument, NULL, DEPTH},
    {"compression", required_argument, NULL, COMPRESSION},
    {"skip-existing", no_argument, NULL, SKIP_EXISTING},
    {"tolerance", required_argument, NULL, TOLERANCE},
    {"max-pixels", required_argument, NULL, MAX_PIXELS},
    {"channel0", required_argument, NULL, CHANNEL0},
    {"channel1", required_argument, NULL, CHANNEL1},
    {"channel2", required_argument, NULL, CHANNEL2},
    {"channel3", required_argument, NULL, CHANNEL3},
    {"precise", no_argument, NULL, PRECISE},
    {"alpha", no_argument, NULL, ALPHA},
    {"media", required_argument, NULL, MEDIA},
    {"stand-ins", no_argument, NULL, STAND_INS},
    {"vertex", required_argument, NULL, VERTEX},
    {"mesh", required_argument, NULL, MESH},
    {0},
};

typedef struct parser {
    request *asked;
    const char *command_name;
} parser;

static bool applies(int id, const char *command_name) {
    bool renders = strcmp(command_name, "render") == 0, tests = strcmp(command_name, "test") == 0;
    switch (id) {
    case 'o':
    case FRAMES:
    case DURATION:
    case FORMAT:
    case SKIP_EXISTING: return renders;
    case 's':
    case REGION:
    case DEPTH:
    case COMPRESSION: return renders || tests;
    case TOLERANCE:
    case MAX_PIXELS: return tests;
    default: return true;
    }
}

static frag_status take_job_option(frag_job *job, int id, const char *name, const char *value,
                                   frag_error *error) {
    switch (id) {
    case TIME: return parse_number(name, value, -1e9, 1e9, &job->time, error);
    case FPS: return parse_number(name, value, 1e-6, 1e6, &job->fps, error);
    case FIRST_FRAME:
        return parse_int(name, value, 0, FRAG_MAX_FRAMES - 1, &job->first_frame, error);
    case FRAMES: return parse_int(name, value, 1, FRAG_MAX_FRAMES, &job->frames, error);
    case REGION: return parse_region(value, &job->region, error);
    case AA: return parse_int(name, value, 1, FRAG_MAX_AA, &job->aa, error);
    case THREADS: return parse_int(name, value, 1, FRAG_MAX_THREADS, &job->cpu.threads, error);
    case TIMEOUT: return parse_number(name, value, 0, 1e9, &job->timeout, error);
    default: return parse_isa(value, &job->cpu.isa, error);
    }
}

static frag_status take_file_option(frag_write_options *writing, int id, const char *name,
                                    const char *value, frag_error *error) {
    if (id == FORMAT) return frag_file_format_from_name(&writing->format, value, error);
    int choice = 0;
    FRAG_TRY(parse_choice(name, value, id == DEPTH ? "8|16" : "fast|best", &choice, error));
    if (id == DEPTH)
        writing->depth = 8 << choice;
    else
        writing->compression = (frag_compression)choice;
    return FRAG_OK;
}

static void append(word_list *list, const char *word) { list->items[list->count++] = word; }

static frag_status take_option(void *context, int id, const char *name, const char *value,
                               frag_error *error) {
    const parser *p = context;
    request *asked = p->asked;
    if (!applies(id, p->command_name))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s does not take %s", p->command_name, name);
    switch (id) {
    case 'o': asked->output = value; break;
    case 'p': append(&asked->settings, value); break;
    case 'D': append(&asked->defines, value); break;
    case 'I': append(&asked->include_folders, value); break;
    case CHANNEL0:
    case CHANNEL1:
    case CHANNEL2:
    case CHANNEL3: asked->channels[id - CHANNEL0] = value; break;
    case PRECISE: asked->precise = true; break;
    case ALPHA: asked->alpha = true; break;
    case MEDIA: asked->media = value; break;
    case STAND_INS: asked->stand_ins = true; break;
    case VERTEX: asked->vertex = value; break;
    case MESH: asked->mesh = value; break;
    case SKIP_EXISTING: asked->skip_existing = true; break;
    case 's':
        asked->size_of_input = strcmp(value, "input") == 0;
        if (asked->size_of_input) break;
        return parse_size(value, &asked->job.width, &asked->job.height, error);
    case DURATION: return parse_number(name, value, 1e-6, 1e9, &asked->duration, error);
    case TOLERANCE: return parse_number(name, value, 0, 1e9, &asked->allowed.levels, error);
    case MAX_PIXELS:
        return parse_int(name, value, 0, FRAG_MAX_PIXELS, &asked->allowed.pixels, error);
    case FORMAT:
    case DEPTH:
    case COMPRESSION: return take_file_option(&asked->writing, id, name, value, error);
    default: return take_job_option(&asked->job, id, name, value, error);
    }
    return FRAG_OK;
}

/* The frames that start before the end, so that a loop of that length closes. */
static frag_status count_frames(request *asked, frag_error *error) {
    if (asked->duration == 0) return FRAG_OK;
    if (asked->job.frames)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "give either --frames or --duration");
    double frames = ceil(asked->duration * asked->job.fps * (1 - 1e-12));
    if (frames > FRAG_MAX_FRAMES)
        return frag_fail(error, FRAG_ERROR_LIMIT, "that duration has more than %d frames",
                         FRAG_MAX_FRAMES);
    asked->job.frames = (int)frames;
    return FRAG_OK;
}

frag_status request_parse(request *asked, int argc, char **argv, frag_error *error) {
    static const syntax rules = {
        "o:s:p:D:I:", options, take_option, 1, 1, "an effect's name or a shader file"};
    const char **words = calloc(3 * (size_t)argc, sizeof *words);
    *asked = (request){.job.fps = 60, .settings.items = words};
    if (!words) return frag_fail_memory(error);
    asked->defines.items = words + argc;
    asked->include_folders.items = words + 2 * (size_t)argc;
    FRAG_TRY(parse_arguments(argc, argv, &rules, &(parser){asked, argv[0]}, &asked->shader, error));
    return count_frames(asked, error);
}

void request_free(request *asked) { free(asked->settings.items); }
