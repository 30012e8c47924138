#include "subject.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

frag_program *subject_open(const subject *shader, frag_isa isa) {
    char choice[32];
    snprintf(choice, sizeof choice, "isa=%s", frag_isa_name(isa));
    const char *options[1 + sizeof shader->options / sizeof *shader->options] = {choice};
    memcpy(options + 1, shader->options, sizeof shader->options);
    frag_program *program;
    BENCH_TRY(frag_program_open_with(&program, shader->source, options, &error));
    return program;
}

bench_side subject_command(command_line *line, const subject *shader, const char *format, ...) {
    char text[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *const *option = shader->options; *option; option++) {
        const size_t used = strlen(text);
        const char *value = strchr(*option, '=') + 1;
        const bool is_set = strncmp(*option, "set=", 4) == 0;
        if (is_set || strncmp(*option, "define=", 7) == 0)
            snprintf(text + used, sizeof text - used, " -%c %s", is_set ? 'p' : 'D', value);
        else
            snprintf(text + used, sizeof text - used, " --%s", *option);
    }
    command_line_set(line, "render %s --threads %d -o /dev/null %s", shader->source, BENCH_THREADS,
                     text);
    return command_line_side(line);
}
