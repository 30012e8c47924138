#include "command.h"

#include "advice.h"
#include "outputs.h"
#include "system/abi.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "GCC " __VERSION__
#endif

static const command *const commands[] = {
    &list_command,    &render_command, &view_command,    &compare_command, &test_command,
    &convert_command, &port_command,   &inspect_command, &profile_command,
};

void print_line(FILE *to, const char *format, ...) {
    frag_error line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    frag_error_set(&line, "%s", line.message);
    fprintf(to, "%s\n", line.message);
}

int report(frag_status status, const frag_error *error) {
    if (status == FRAG_OK) return EXIT_SAME;
    const frag_error told = with_hint(error);
    if (!caught_interrupt()) fprintf(stderr, "softfrag: %s\n", told.message);
    return EXIT_ERROR;
}

static void print_overview(FILE *to) {
    fputs("usage: softfrag COMMAND [options]\n\n"
          "Renders fragment shaders on the CPU, with the same pixels on every machine.\n\n",
          to);
    for (int i = 0; i < COUNT(commands); i++)
        fprintf(to, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nTry `softfrag render starfield -o stars.png`, or `softfrag COMMAND --help`.\n"
          "Exit status: 0 done or same, 1 different, 2 error.\n",
          to);
}

static void print_version(void) {
    printf("softfrag %s (%s)\ninstruction sets:", frag_version(), frag_isa_name(FRAG_ISA_BEST));
    for (frag_isa isa = FRAG_ISA_PORTABLE; isa < FRAG_ISA_COUNT; isa++)
        if (frag_isa_supported(isa)) printf(" %s", frag_isa_name(isa));
    printf("\nthreads: %d\n", frag_default_threads());
    printf("GLSL: %s\n",
           frag_glsl_has_machine_code(FRAG_ISA_BEST) ? "machine code" : "interpreter");
    printf("built for: %s, by %s\n", FRAG_SYSTEM_NAME, COMPILER);
}

static bool asks_for_help(char **words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) return true;
    return false;
}

static int dispatch(int argc, char **argv) {
    bool help = strcmp(argv[0], "help") == 0;
    frag_suggestion guess = {.word = help && argc > 1 ? argv[1] : argv[0]};
    for (int i = 0; i < COUNT(commands); i++) {
        frag_suggest(&guess, commands[i]->name);
        if (strcmp(commands[i]->name, guess.word) != 0) continue;
        if (!help && !asks_for_help(argv)) return commands[i]->run(argc, argv);
        fputs(commands[i]->help, stdout);
        return EXIT_SAME;
    }
    if (strcmp(argv[0], "--version") == 0) {
        print_version();
        return EXIT_SAME;
    }
    if (help || asks_for_help(argv)) {
        print_overview(stdout);
        return EXIT_SAME;
    }
    frag_error error = {0};
    if (frag_effect_find(argv[0], NULL) || strchr(argv[0], '.'))
        frag_error_set(&error, "a command comes first, as in `softfrag render %s`", argv[0]);
    else
        frag_error_set(&error, "no command is called '%s'; try `softfrag %s`", argv[0],
                       guess.nearest ? guess.nearest : "--help");
    return report(FRAG_ERROR_ARGUMENT, &error);
}

int main(int argc, char **argv) {
    start_command(&argc, &argv);
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_ERROR;
    }
    int status = dispatch(argc - 1, argv + 1);
    clean_up_files();
    frag_error error = {0};
    if (fflush(stdout) != 0)
        status = report(frag_fail_errno(&error, "standard output"), &error);
    else if (ferror(stdout) && status != EXIT_ERROR)
        status =
            report(frag_fail(&error, FRAG_ERROR_SYSTEM, "cannot write standard output"), &error);
    end_command();
    return status;
}
