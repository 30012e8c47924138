#include "subject.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

frag_program *subject_open(const subject *shader) {
    frag_program *program;
    BENCH_TRY(frag_program_open_with(&program, shader->source, shader->options, &error));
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
        const bool is_value = strncmp(*option, "set=", 4) == 0;
        snprintf(text + used, sizeof text - used, is_value ? " -p %s" : " --%s",
                 is_value ? *option + 4 : *option);
    }
    command_line_set(line, "render %s --threads %d -o /dev/null %s", shader->source, BENCH_THREADS,
                     text);
    return command_line_side(line);
}
