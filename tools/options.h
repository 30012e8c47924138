/* Command lines. A command lists its options in tables that say where each value goes. */
#ifndef TOOLS_OPTIONS_H
#define TOOLS_OPTIONS_H

#include <softfrag.h>

typedef struct option_rule option_rule;

/* Stores one option's value. `typed` is its name as the user wrote it, for messages. */
typedef frag_status option_reader(const option_rule *rule, const char *typed, const char *value,
                                  frag_error *error);

struct option_rule {
    const char *name; /* after "--"; NULL if there is only a letter */
    option_reader *read;
    void *to;
    double low, high;    /* of a number */
    const char *choices; /* "first|second", in the order of an enum */
    char letter;
};

/* An option that may be repeated. The items point into the command line, and end with NULL unless
 * there are none. The caller frees `items`. */
typedef struct word_list {
    const char **items;
    int count;
} word_list;

typedef struct dimensions {
    int width, height;
} dimensions;

/* clang-format off */
option_reader read_switch; /* bool; the only one that takes no value */
option_reader read_text;   /* const char * */
option_reader read_words;  /* word_list */
option_reader read_number; /* double */
option_reader read_whole;  /* int */
option_reader read_choice; /* an enum */
option_reader read_size;   /* dimensions */
option_reader read_region; /* frag_rect */
option_reader read_format; /* frag_file_format */
option_reader read_depth;  /* int */

/* Rows that several commands have. */
#define CPU_OPTIONS(cpu)                                                \
    {"threads", read_whole, .to = &(cpu).threads, 1, FRAG_MAX_THREADS}, \
    {"isa", read_choice, .to = &(cpu).isa, .choices = "best|portable|avx2|avx512|neon"}
#define ENCODING_OPTIONS(writing)                  \
    {"depth", read_depth, .to = &(writing).depth}, \
    {"quality", read_whole, .to = &(writing).quality, 1, 100}, \
    {"compression", read_choice, .to = &(writing).compression, .choices = "fast|best"}
#define TOLERANCE_OPTIONS(allowed)                               \
    {"tolerance", read_number, .to = &(allowed).levels, 0, 1e9}, \
    {"max-pixels", read_whole, .to = &(allowed).pixels, 0, FRAG_MAX_PIXELS}
/* clang-format on */

/* Reads `count` whole numbers with one of `separators` between each two. */
bool read_ints(const char *text, const char *separators, int count, int *values);

typedef struct syntax {
    const option_rule *tables[3]; /* each ends with {0}; any may be NULL */
    int least, most;              /* operands */
    const char *operands;         /* what is missing if there are too few, as "two images" */
} syntax;

/* Parses a command line, and leaves its operands in `operands`, which has room for the most. */
frag_status parse_arguments(int argc, char **argv, const syntax *rules, const char **operands,
                            frag_error *error);

#endif
