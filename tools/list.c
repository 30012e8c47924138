#include "command.h"
#include "program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void list_effects(void) {
    const frag_shader *effect;
    for (int i = 0; (effect = frag_effect_at(i)); i++)
        printf("%-11s%s\n", effect->name, effect->summary);
}

/* An integer is printed in full, and a float to `digits` significant digits. */
static int print_number(const frag_param *param, const char *before, double value, int digits) {
    if (param->type == FRAG_PARAM_FLOAT) return printf("%s%.*g", before, digits, value);
    return printf("%s%.0f", before, value);
}

static void print_range(const frag_param *param) {
    print_number(param, " (", param->min, 6);
    print_number(param, " to ", param->max, 6);
    putchar(')');
}

/* Prints what would follow "-p NAME=", and returns its length. */
static int print_value(const frag_param *param, const double *values) {
    enum { MOST_SHOWN = 16 };
    if (param->type == FRAG_PARAM_MESH) return printf("FILE.obj");
    if (param->type >= FRAG_PARAM_TEXTURE)
        return printf(param->type == FRAG_PARAM_CUBEMAP ? "PATH" : "FILE");
    if (param->type == FRAG_PARAM_CHOICE) {
        const char *name = param->choices;
        for (int i = (int)values[0]; i > 0; i--) name = strchr(name, '|') + 1;
        return printf("%.*s", (int)strcspn(name, "|"), name);
    }
    int length = 0;
    for (int c = 0; c < param->count && c < MOST_SHOWN; c++)
        length += print_number(param, c ? "," : "", values[c], 7);
    return length + (param->count > MOST_SHOWN ? printf(",...") : 0);
}

static void print_param(const frag_param *param, const double *values) {
    enum { HELP_COLUMN = 26 };
    frag_error help; /* a shader's labels may hold anything, and messages are made printable */
    frag_error_set(&help, "%s", param->help ? param->help : "");
    int column = printf("  %s=", param->name);
    column += print_value(param, values);
    printf("%*s%s%s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", help.message,
           param->unused ? ", unused" : "");
    if (param->type == FRAG_PARAM_CHOICE)
        printf(" (%s)", param->choices);
    else if (param->type == FRAG_PARAM_BOOL)
        printf(" (0 or 1)");
    else if (param->min != param->max && param->type < FRAG_PARAM_TEXTURE)
        print_range(param);
    putchar('\n');
}

static frag_status list_param(const frag_program *program, const frag_param *param, double time,
                              frag_error *error) {
    double *values = calloc((size_t)param->count, sizeof *values);
    if (!values) return frag_fail_memory(error);
    frag_status status = FRAG_OK;
    if (param->type < FRAG_PARAM_TEXTURE)
        status = frag_program_get_numbers(program, param->name, time, values, param->count, error);
    if (status == FRAG_OK) print_param(param, values);
    free(values);
    return status;
}

static frag_status list_params(const frag_program *program, double time, frag_error *error) {
    const frag_shader *shader = frag_program_shader(program);
    print_line(stdout, "%s%s%s", shader->name, shader->summary ? ": " : "",
               shader->summary ? shader->summary : "");
    if (frag_program_host(program)) printf("Host: %s\n", frag_program_host(program));
    printf("\n%s\n", shader->param_count ? "Parameters for -p, with their defaults:"
                                         : "It has no parameters.");
    for (int i = 0; i < shader->param_count; i++)
        FRAG_TRY(list_param(program, &shader->params[i], time, error));
    return FRAG_OK;
}

static int run(int argc, char **argv) {
    if (argc == 1) {
        list_effects();
        return EXIT_SAME;
    }
    frag_error error = {0};
    request asked;
    frag_program *program = NULL;
    frag_status status = request_parse(&asked, REQUEST_SHADER, argc, argv, &error);
    if (status == FRAG_OK) status = open_program(&program, &asked, &error);
    if (status == FRAG_OK) status = list_params(program, asked.job.time, &error);
    frag_program_free(program);
    request_free(&asked);
    return report(status, &error);
}

const command list_command = {
    "list", "list the effects, or one shader's parameters",
    "usage: softfrag list [SHADER]\n"
    "\n"
    "Lists the built-in effects. Given an effect's name or a shader file, names its host and\n"
    "lists its parameters with their defaults and ranges.\n",
    run};
