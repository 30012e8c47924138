#include "command.h"

#include "core/error.h"
#include "core/image.h"
#include "core/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static frag_status unknown_option(const char *word, const char *command_name, const syntax *rules,
                                  frag_error *error) {
    char typed[64];
    const char *name = word + strspn(word, "-");
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(name, "="), name);
    frag_suggestion guess = {.word = typed};
    for (const struct option *each = rules->options; each->name; each++)
        frag_suggest(&guess, each->name);
    if (guess.nearest)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s does not take %s; did you mean --%s?",
                         command_name, word, guess.nearest);
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s does not take %s; see `softfrag %s --help`",
                     command_name, word, command_name);
}

/* getopt takes --frame for --frames, and -output=a for -o utput=a. Such a guess is too often wrong.
 */
static bool is_guess(const char *word, const struct option *options, int index) {
    const char *name = word + strspn(word, "-");
    size_t length = strcspn(name, "=");
    for (const struct option *each = options; each->name; each++)
        if (strlen(each->name) == length && strncmp(each->name, name, length) == 0)
            return index < 0;
    return index >= 0;
}

static frag_status parse_options(int argc, char **argv, const syntax *rules, void *context,
                                 frag_error *error) {
    char letters[32];
    snprintf(letters, sizeof letters, ":%s", rules->letters);
    optind = 0; /* starts afresh: a manifest has many command lines */
    for (int id, index = -1; (id = getopt_long(argc, argv, letters, rules->options, &index)) != -1;
         index = -1) {
        char name[40];
        if (index >= 0)
            snprintf(name, sizeof name, "--%s", rules->options[index].name);
        else
            snprintf(name, sizeof name, "-%c", id == '?' ? optopt : id);
        if (id == ':')
            return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s needs a value", argv[optind - 1]);
        if (id == '?')
            return unknown_option(optopt > 0 && optopt <= CHAR_MAX ? name : argv[optind - 1],
                                  argv[0], rules, error);
        const char *word = argv[optind - (optarg == argv[optind - 1] ? 2 : 1)];
        if (is_guess(word, rules->options, index))
            return unknown_option(word, argv[0], rules, error);
        FRAG_TRY(rules->handle(context, id, name, optarg, error));
    }
    return FRAG_OK;
}

frag_status parse_arguments(int argc, char **argv, const syntax *rules, void *context,
                            const char **operands, frag_error *error) {
    FRAG_TRY(parse_options(argc, argv, rules, context, error));
    int count = argc - optind;
    if (count < rules->least)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s needs %s; see `softfrag %s --help`",
                         argv[0], rules->operands, argv[0]);
    if (count > rules->most)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s did not expect '%s'; see `softfrag %s --help`", argv[0],
                         argv[optind + rules->most], argv[0]);
    for (int i = 0; i < rules->most; i++) operands[i] = i < count ? argv[optind + i] : NULL;
    return FRAG_OK;
}

frag_status parse_number(const char *name, const char *text, double low, double high, double *value,
                         frag_error *error) {
    char *end;
    *value = frag_strtod(text, &end);
    if (end != text && *end == '/') *value /= frag_strtod(end + 1, &end); /* as in 30000/1001 */
    if (end != text && !*end && *value >= low && *value <= high) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s takes a number from %g to %g, not '%s'", name,
                     low, high, text);
}

/* Reads `count` whole numbers with one of `separators` between each two. */
static bool read_ints(const char *text, const char *separators, int count, int *values) {
    for (int i = 0; i < count; i++) {
        char *end;
        long long value = strtoll(text, &end, 10);
        if (end == text || value < INT_MIN || value > INT_MAX) return false;
        if (i + 1 < count ? !*end || !strchr(separators, *end) : *end != '\0') return false;
        values[i] = (int)value;
        text = end + 1;
    }
    return true;
}

frag_status parse_int(const char *name, const char *text, int low, int high, int *value,
                      frag_error *error) {
    if (read_ints(text, "", 1, value) && *value >= low && *value <= high) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s takes a whole number from %d to %d, not '%s'",
                     name, low, high, text);
}

frag_status parse_size(const char *text, int *width, int *height, frag_error *error) {
    int sides[2];
    if (!read_ints(text, "xX", 2, sides))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "a size is WIDTHxHEIGHT, each from 1 to %d, not '%s'", FRAG_MAX_SIDE,
                         text);
    *width = sides[0];
    *height = sides[1];
    return frag_size_check(*width, *height, error);
}

frag_status parse_region(const char *text, frag_rect *region, frag_error *error) {
    int n[4];
    if (!read_ints(text, ",", 4, n) || n[2] < 1 || n[3] < 1)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "a region is X,Y,WIDTH,HEIGHT and not empty, not '%s'", text);
    *region = (frag_rect){n[0], n[1], n[2], n[3]};
    return FRAG_OK;
}

frag_status parse_choice(const char *name, const char *text, const char *choices, int *choice,
                         frag_error *error) {
    const frag_param param = {name, .type = FRAG_PARAM_CHOICE, .count = 1, .choices = choices};
    return frag_param_parse(&(frag_shader){.params = &param, .param_count = 1}, choice, name, text,
                            error);
}

frag_status parse_isa(const char *text, frag_isa *isa, frag_error *error) {
    int choice = 0;
    FRAG_TRY(parse_choice("--isa", text, "best|portable|avx2|avx512|neon", &choice, error));
    *isa = (frag_isa)choice;
    return FRAG_OK;
}

frag_status keep_input(const char *input, const char *output, frag_error *error) {
    struct stat in, out;
    if (!input || !output || stat(input, &in) != 0 || stat(output, &out) != 0 ||
        !S_ISREG(in.st_mode) || in.st_dev != out.st_dev || in.st_ino != out.st_ino)
        return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "writing %s would replace an input; give another name", output);
}

bool is_among(const char *word, const char *words) {
    int which;
    return parse_choice("", word, words, &which, NULL) == FRAG_OK;
}

frag_status keep_terminal(const char *output, frag_error *error) {
    if (!output || strcmp(output, "-") != 0 || !isatty(STDOUT_FILENO)) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "- would write pixels to the terminal; pipe them, or try `softfrag view`");
}
