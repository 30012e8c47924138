#include "check.h"

#include "render/params.h"

#include <softfrag/effects.h>

#include <stdio.h>

#include <stdlib.h>

TEST(every_effects_defaults_pass_its_own_checks) {
    const frag_shader *effect;
    for (int i = 0; (effect = frag_effect_at(i)); i++) {
        _Alignas(16) char params[1024];
        CHECK(effect->params_size <= sizeof params &&
              frag_effect_find(effect->name, NULL) == effect);
        frag_params_init(effect, params);
        CHECK_OK(frag_params_check(effect, params, &test_error));
    }
}

TEST(any_float_survives_being_printed_and_parsed) {
    frag_gradient_params p;
    for (int i = 0; i < 1000; i++) {
        float x = random_float(-1, 1) * 1e-20f, y = random_float(-1e30f, 1e30f);
        char text[64];
        snprintf(text, sizeof text, "%.9g, %.9g", (double)x, (double)y);
        CHECK_OK(frag_param_parse(&frag_gradient, &p, "band", text, &test_error));
        CHECK(p.band.x == x && p.band.y == y);
    }
}

TEST(values_come_in_their_usual_spellings) {
    frag_gaussian_params p;
    frag_params_init(&frag_gaussian, &p);
    const char *settings[][2] = {{"color", "#ff0033"},
                                 {"center", "0.25"},
                                 {"edge_fade", "on"},
                                 {"seed", "4294967295"},
                                 {"sigma", "0.001"}};
    for (int i = 0; i < 5; i++)
        CHECK_OK(frag_param_parse(&frag_gaussian, &p, settings[i][0], settings[i][1], &test_error));
    CHECK(p.color.x == 1 && p.color.y == 0 && p.color.z == 0.2f && p.center.y == 0.25f);
    CHECK(p.edge_fade && p.seed == UINT32_MAX);
    CHECK_OK(frag_params_check(&frag_gaussian, &p, &test_error));
}

TEST(a_bad_value_is_named_and_changes_nothing) {
    const char *cases[][3] = {{"sigmas", "1", "did you mean 'sigma'"},
                              {"sigma", "0", "from 0.001 to 1000"},
                              {"sigma", "nan", "finite"},
                              {"sigma", "0,5", "a point for decimals"},
                              {"sigma", "", "a number"},
                              {"sigma", "1x", "a number"},
                              {"color", "1,1", "3 numbers"},
                              {"color", "0,1,1,", "3 numbers"},
                              {"color", "0,1,1e39", "from"},
                              {"color", "#ff00", "3 numbers"},
                              {"seed", "1.5", "whole"},
                              {"seed", "-1", "from 0"},
                              {"edge_fade", "2", "from 0 to 1"}};
    frag_gaussian_params p;
    frag_params_init(&frag_gaussian, &p);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        CHECK_FAILS(frag_param_parse(&frag_gaussian, &p, cases[i][0], cases[i][1], &test_error),
                    FRAG_ERROR_ARGUMENT, cases[i][2]);
    CHECK(p.sigma == 1 && p.color.x == 1 && p.color.y == 0 && p.seed == 0);
}

TEST(keyframes_interpolate_hold_and_step) {
    const char *texts[][2] = {{"glow", "3@4"},  {"glow", "1@2"},   {"glow", "0@4"},
                              {"glow", "2@6"},  {"layers", "1@0"}, {"layers", "4@4"},
                              {"round", "0@0"}, {"round", "1@4"}};
    frag_key keys[8];
    for (int i = 0; i < 8; i++)
        CHECK_OK(frag_key_parse(&frag_starfield, &keys[i], texts[i][0], texts[i][1], &test_error));
    frag_key *sorted = frag_keys_sorted(keys, 8);
    const frag_job job = {&frag_starfield, .keys = sorted, .key_count = 8};
    const float expected[][4] = {
        {-1, 1, 1, 0}, {3, 2, 3, 0}, {4, 0, 4, 1}, {5, 1, 4, 1}, {9, 2, 4, 1}};
    for (int i = 0; i < 5; i++) {
        frag_starfield_params p;
        frag_params_at(&job, (double)expected[i][0], &p);
        CHECK(p.glow == expected[i][1] && p.layers == (int)expected[i][2] &&
              p.round == expected[i][3]);
        CHECK(p.cells == 10);
    }
    free(sorted);
    CHECK_FAILS(frag_key_parse(&frag_starfield, keys, "glow", "1@soon", &test_error),
                FRAG_ERROR_ARGUMENT, "VALUE@SECONDS");
    CHECK_FAILS(frag_key_parse(&frag_starfield, keys, "glow", "9@1", &test_error),
                FRAG_ERROR_ARGUMENT, "from 0 to 4");
}

/* At its own time a key's value holds exactly, unless a key listed later has that time too. */
TEST(keyframes_may_come_in_any_order) {
    enum { COUNT = 300, TIMES = 100 };
    static const char *const names[] = {"speed", "glow", "radius"};
    static frag_key keys[COUNT];
    const frag_key *last[3][TIMES] = {{0}};
    for (int i = 0; i < COUNT; i++) {
        int which = random_int(0, 2), time = random_int(0, TIMES - 1);
        keys[i] = (frag_key){names[which], time, {(double)random_float(0, 2)}};
        last[which][time] = &keys[i];
    }
    frag_key *sorted = frag_keys_sorted(keys, COUNT);
    for (int time = 0; time < TIMES; time++) {
        frag_starfield_params p;
        frag_params_at(&(frag_job){&frag_starfield, .keys = sorted, .key_count = COUNT}, time, &p);
        const float values[] = {p.speed, p.glow, p.radius};
        for (int i = 0; i < 3; i++)
            CHECK(!last[i][time] || (double)values[i] == last[i][time]->value[0]);
    }
    free(sorted);
}
