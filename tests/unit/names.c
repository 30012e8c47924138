#include "check.h"

#include "core/names.h"

static const char *const lists[] = {"|u|mat", "view|viewproj", "|matrix", NULL};

TEST(case_and_underscores_never_count) {
    static const char *const names[] = {"view", "uviewproj", "matviewmatrix"};
    for (int round = 0; round < 200; round++) {
        char name[64], *to = name;
        for (const char *from = names[round % 3]; *from; from++) {
            if (random_int(0, 3) == 0) *to++ = '_';
            *to++ = (char)(*from - 32 * random_int(0, 1));
        }
        memcpy(to, "_", 2);
        CHECK_THAT(frag_name_matches(name, lists), "%s does not match", name);
        *to = 'x';
        CHECK_THAT(!frag_name_matches(name, lists), "%s matches", name);
    }
    CHECK(!frag_name_matches("", lists) && !frag_name_matches("u_", lists));
}

TEST(an_underscore_in_a_word_is_any_separator) {
    CHECK(strcmp(frag_name_after("Pos-X.png", frag_first_word("pos_x|px"), ""), ".png") == 0);
    CHECK(!frag_name_after("pos", frag_first_word("pos_x"), ""));
    CHECK(!frag_name_after("p_x", frag_first_word("px"), ""));
}
