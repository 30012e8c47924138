#include "options.h"

#include "command.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

enum { MOST_OPTIONS = 48, NO_LETTER = 256 };

/* A command's tables as getopt wants them. An option with no letter is NO_LETTER + its place. */
typedef struct option_index {
    const option_rule *rules[NO_LETTER + MOST_OPTIONS];
    struct option words[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 3];
} option_index;

static void index_options(option_index *index, const syntax *rules) {
    *index = (option_index){.letters = "+:"};
    int words = 0, letters = (int)strlen(index->letters);
    for (int t = 0; t < COUNT(rules->tables); t++)
        for (const option_rule *rule = rules->tables[t]; rule && rule->read; rule++) {
            int id = rule->letter ? rule->letter : NO_LETTER + words;
            bool has_value = rule->read != read_switch;
            index->rules[id] = rule;
            if (rule->name)
                index->words[words++] = (struct option){rule->name, has_value, NULL, id};
            if (rule->letter) index->letters[letters++] = rule->letter;
            if (rule->letter && has_value) index->letters[letters++] = ':';
        }
}

static frag_status unknown_option(const char *word, const char *command_name,
                                  const struct option *options, frag_error *error) {
    char typed[64];
    const char *name = word + strspn(word, "-");
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(name, "="), name);
    frag_suggestion guess = {.word = typed};
    for (const struct option *each = options; each->name; each++) frag_suggest(&guess, each->name);
    if (guess.nearest)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s does not take %s; did you mean --%s?",
                         command_name, word, guess.nearest);
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s does not take %s; see `softfrag %s --help`",
                     command_name, word, command_name);
}

/* getopt takes --frame for --frames, and -output=a for -o utput=a. Both are refused, as they are
 * rarely what was meant. */
static bool is_guess(const char *word, const struct option *options, int index) {
    const char *name = word + strspn(word, "-");
    size_t length = strcspn(name, "=");
    for (const struct option *each = options; each->name; each++)
        if (strlen(each->name) == length && strncmp(each->name, name, length) == 0)
            return index < 0;
    return index >= 0;
}

/* `id` is what getopt has just returned, and `place` is -1 unless that was a long option. */
static frag_status read_option(char **argv, const option_index *known, int id, int place,
                               frag_error *error) {
    char name[40];
    if (place >= 0)
        snprintf(name, sizeof name, "--%s", known->words[place].name);
    else
        snprintf(name, sizeof name, "-%c", id == '?' ? optopt : id);
    if (id == ':')
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s needs a value", argv[optind - 1]);
    if (id == '?')
        return unknown_option(optopt && optopt < NO_LETTER ? name : argv[optind - 1], argv[0],
                              known->words, error);
    const char *word = argv[optind - (optarg == argv[optind - 1] ? 2 : 1)];
    if (is_guess(word, known->words, place))
        return unknown_option(word, argv[0], known->words, error);
    return known->rules[id]->read(known->rules[id], name, optarg, error);
}

typedef struct operand_list {
    const char **items;
    int count, most;
    const char *surplus; /* the first that there was no room for */
} operand_list;

static void add_operand(operand_list *list, const char *word) {
    if (list->count < list->most)
        list->items[list->count++] = word;
    else if (!list->surplus)
        list->surplus = word;
}

/* The + before its letters stops getopt at each operand, which is then stepped over here. Left to
 * itself getopt would move operands to the end, but not if POSIXLY_CORRECT is set. */
static frag_status read_arguments(int argc, char **argv, const option_index *known,
                                  operand_list *operands, frag_error *error) {
    optind = 0; /* starts afresh: a manifest has many command lines */
    for (int next = 1; next < argc; next = optind) {
        int place = -1;
        const int id = getopt_long(argc, argv, known->letters, known->words, &place);
        if (id != -1)
            FRAG_TRY(read_option(argv, known, id, place, error));
        else if (strcmp(argv[next], "--") == 0)
            while (optind < argc) add_operand(operands, argv[optind++]);
        else
            add_operand(operands, argv[optind++]);
    }
    return FRAG_OK;
}

frag_status parse_arguments(int argc, char **argv, const syntax *rules, const char **operands,
                            frag_error *error) {
    option_index known;
    index_options(&known, rules);
    for (int i = 0; i < rules->most; i++) operands[i] = NULL;
    operand_list found = {operands, .most = rules->most};
    FRAG_TRY(read_arguments(argc, argv, &known, &found, error));
    if (found.count < rules->least)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s needs %s; see `softfrag %s --help`",
                         argv[0], rules->operands, argv[0]);
    if (found.surplus)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s did not expect '%s'; see `softfrag %s --help`", argv[0], found.surplus,
                         argv[0]);
    return FRAG_OK;
}
