#define _DEFAULT_SOURCE /* for wait4 */
#include "program.h"

#include "core/util.h"

#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

extern char **environ;

void command_line_set(command_line *line, const char *format, ...) {
    *line = (command_line){.words = {(char *)bench_setting("SOFTFRAG")}, .count = 1};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text, sizeof line->text, format, arguments);
    va_end(arguments);
    for (char *word = strtok(line->text, " "); word; word = strtok(NULL, " ")) {
        if (line->count == FRAG_COUNT(line->words) - 1) bench_fail("a command has too many words");
        line->words[line->count++] = word;
    }
}

static void run(void *user) {
    command_line *line = user;
    pid_t child;
    int status;
    struct rusage usage;
    if (posix_spawnp(&child, line->words[0], NULL, NULL, line->words, environ) != 0 ||
        wait4(child, &status, 0, &usage) != child || status != 0)
        bench_fail("%s %s %s failed", line->words[0], line->words[1], line->words[2]);
    line->peak_kb = usage.ru_maxrss;
}

bench_side command_line_side(command_line *line) { return (bench_side){run, line}; }
