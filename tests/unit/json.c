#include "projects.h"

#include "core/util.h"
#include "hosts/json.h"

#include <stdlib.h>

static frag_status check(const char *text, json *root) {
    return frag_json_check(root, text, strlen(text), &test_error);
}

TEST(json_finds_values_past_anything) {
    json root;
    CHECK_OK(check(
        "\xef\xbb\xbf\r\n{\"a\":[{\"b\":\"]}\\\\\"},[],{}], \"\\u0062\" : [-1.5e+3,20.00,true,null,"
        "\"\"]\t,\"c\":0}",
        &root));
    json item = frag_json_first(frag_json_member(root, "b"));
    static const char *const expected[] = {"-1.5e+3", "20", "true", "", ""};
    for (int i = 0; i < FRAG_COUNT(expected); i++, item = frag_json_next(item))
        CHECK(item && frag_json_is(item, expected[i]));
    CHECK(!item && frag_json_is(frag_json_member(root, "c"), "0"));
    CHECK(!frag_json_member(root, "d") && !frag_json_first(root) && !frag_json_member(NULL, "a"));
}

TEST(json_takes_the_last_of_members_with_one_name) {
    json root;
    CHECK_OK(check(json_text("{'a':1,'ab':2,'a':3,'':4}"), &root));
    CHECK(frag_json_is(frag_json_member(root, "a"), "3"));
}

TEST(json_decodes_escapes) {
    json root;
    CHECK_OK(check("\"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u00e9\\u20AC\\ud83d\\ude00 \\ud83dx\\u0000é\"",
                   &root));
    char *text = frag_json_text(root);
    bool same =
        text && strcmp(text, "\"\\/\b\f\n\r\té€\xf0\x9f\x98\x80 \xef\xbf\xbdx\xef\xbf\xbdé") == 0;
    free(text);
    CHECK(same);
}

TEST(json_cuts_long_words_to_fit) {
    json root;
    CHECK_OK(check(json_text("'%0122d\\ud83d\\ude00\\ud83d\\ude00'", 0), &root));
    CHECK(strlen(frag_json_word(root).text) == 126);
}

TEST(json_refusals_say_where_and_why) {
    static const char *const cases[][2] = {
        {" \n", "is empty"},
        {"{'a':1,\n 'é':tru}", "2:6: expected a JSON value"},
        {"[1,]", "1:4: expected a JSON value"},
        {"{'a':1,}", "name in double quotes"},
        {"{'a' 1}", "expected ':'"},
        {"[01]", "expected ',' or ']'"},
        {"[1.]", "expected a JSON value"},
        {"[1e]", "expected a JSON value"},
        {"['a\nb']", "line break"},
        {"['\\x']", "no JSON escape"},
        {"['\\u12g4']", "no JSON escape"},
        {"{} {}", "more text follows"},
    };
    json root;
    for (int i = 0; i < FRAG_COUNT(cases); i++) {
        frag_status status = check(json_text("%s", cases[i][0]), &root);
        CHECK_THAT(status == FRAG_ERROR_DATA && strstr(test_error.message, cases[i][1]), "%s: %s",
                   cases[i][0], test_error.message);
    }
    CHECK_FAILS(frag_json_check(&root, "{}\0{", 4, &test_error), FRAG_ERROR_DATA, "more text");
}

TEST(json_that_is_cut_anywhere_says_so) {
    const char *whole = "{'a': [1.5e3, 'x\\u00e9\\n', {}], 'b': -0}";
    json root;
    for (int length = 1; whole[length]; length++)
        CHECK_FAILS(check(json_text("%.*s", length, whole), &root), FRAG_ERROR_DATA, "too soon");
}

TEST(json_nests_up_to_its_limit) {
    char text[2 * JSON_MAX_DEPTH + 3] = "";
    memset(text, '[', JSON_MAX_DEPTH + 1);
    memset(text + JSON_MAX_DEPTH + 1, ']', JSON_MAX_DEPTH);
    json root;
    CHECK_OK(check(text + 1, &root));
    CHECK_FAILS(check(text, &root), FRAG_ERROR_LIMIT,
                "1:66: the JSON nests deeper than the limit of 64");
}
