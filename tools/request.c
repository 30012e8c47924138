#include "request.h"

#include "outputs.h"

#include <stdlib.h>
#include <string.h>

static frag_status read_size_or_input(const option_rule *rule, const char *typed, const char *value,
                                      frag_error *error) {
    request *asked = rule->to;
    dimensions size = {0};
    asked->size_of_input = strcmp(value, "input") == 0;
    if (!asked->size_of_input)
        FRAG_TRY(read_size(&(option_rule){.to = &size}, typed, value, error));
    asked->job.width = size.width;
    asked->job.height = size.height;
    return FRAG_OK;
}

static frag_status read_first_frame(const option_rule *rule, const char *typed, const char *value,
                                    frag_error *error) {
    request *asked = rule->to;
    asked->is_part = true;
    return read_whole(&(option_rule){.to = &asked->job.first_frame, 0, FRAG_MAX_FRAMES - 1}, typed,
                      value, error);
}

static frag_status parse(request *asked, request_kind kind, const option_rule *own, int argc,
                         char **argv, frag_error *error) {
    *asked = (request){0};
    frag_job *job = &asked->job;
    frag_program_options *opening = &asked->opening;
    const option_rule shader[] = {
        {"param", read_words, .to = &asked->settings, .letter = 'p'},
        {"time", read_number, .to = &job->time, -1e9, 1e9},
        {"fps", read_number, .to = &job->fps, 1e-6, 1e6},
        {"first-frame", read_first_frame, .to = asked},
        {"overlap", read_number, .to = &asked->overlap, 1e-6, 1e9},
        {"msaa", read_whole, .to = &job->msaa, 1, 4},
        {"motion-blur", read_whole, .to = &job->motion_blur, 1, FRAG_MAX_MOTION_BLUR},
        {"audio", read_text, .to = &opening->audio},
        {"aa", read_whole, .to = &job->aa, 1, FRAG_MAX_AA},
        {"timeout", read_number, .to = &job->timeout, 0, 1e9},
        CPU_OPTIONS(job->cpu),
        {"channel0", read_text, .to = &opening->channels[0]},
        {"channel1", read_text, .to = &opening->channels[1]},
        {"channel2", read_text, .to = &opening->channels[2]},
        {"channel3", read_text, .to = &opening->channels[3]},
        {NULL, read_words, .to = &asked->defines, .letter = 'D'},
        {NULL, read_words, .to = &asked->include_folders, .letter = 'I'},
        {"precise", read_switch, .to = &opening->glsl.precise},
        {"interpret", read_switch, .to = &opening->glsl.interpret},
        {"alpha", read_switch, .to = &opening->glsl.alpha},
        {"opaque", read_switch, .to = &opening->opaque},
        {"host", read_text, .to = &opening->host},
        {"media", read_text, .to = &opening->media},
        {"stand-ins", read_switch, .to = &opening->stand_ins},
        {"vertex", read_text, .to = &opening->glsl.vertex.name},
        {"mesh", read_text, .to = &opening->mesh_file},
        {0}};
    const option_rule picture[] = {{"size", read_size_or_input, .to = asked, .letter = 's'},
                                   {"region", read_region, .to = &job->region},
                                   {"frames", read_whole, .to = &job->frames, 1, FRAG_MAX_FRAMES},
                                   {"duration", read_number, .to = &asked->duration, 1e-6, 1e9},
                                   ENCODING_OPTIONS(asked->writing),
                                   {0}};
    const option_rule golden[] = {TOLERANCE_OPTIONS(asked->allowed), {0}};
    const option_rule output[] = {{"output", read_text, .to = &asked->output, .letter = 'o'},
                                  {"format", read_format, .to = &asked->writing.format},
                                  {"skip-existing", read_switch, .to = &asked->skip_existing},
                                  {"mute", read_switch, .to = &asked->mute},
                                  {0}};
    syntax rules = {{shader}, 1, 1, "an effect's name or a shader file"};
    if (kind != REQUEST_SHADER) {
        rules.tables[1] = picture;
        rules.tables[2] = own ? own : kind == REQUEST_GOLDEN ? golden : output;
    }
    FRAG_TRY(parse_arguments(argc, argv, &rules, &asked->shader, error));
    if (asked->duration > 0 && job->frames)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "give either --frames or --duration");
    return FRAG_OK;
}

frag_status request_parse(request *asked, request_kind kind, int argc, char **argv,
                          frag_error *error) {
    return parse(asked, kind, NULL, argc, argv, error);
}

frag_status request_parse_with(request *asked, const option_rule *own, int argc, char **argv,
                               frag_error *error) {
    return parse(asked, REQUEST_RENDER, own, argc, argv, error);
}

frag_file_format request_format(const request *asked) {
    return output_format(asked->output, asked->writing.format);
}

void request_free(request *asked) {
    free(asked->settings.items);
    free(asked->defines.items);
    free(asked->include_folders.items);
}
