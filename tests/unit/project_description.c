/* Reading projects, as JSON and as separate files. */
#include "projects.h"

#include "core/util.h"
#include "hosts/shadertoy/description.h"

#include <stdio.h>

#define IMAGE "{'type':'image','code':''}"

static toy_description description;

static toy_description *emptied(void) {
    frag_toy_description_free(&description);
    return memset(&description, 0, sizeof description);
}

static frag_status read_json(const char *text, const char *pick) {
    text = json_text("%s", text);
    return frag_toy_read_json(emptied(), "p.json", text, strlen(text), pick, &test_error);
}

static frag_status read_files(const char *name) {
    return frag_toy_read_files(emptied(), scratch_path(name), &test_error);
}

static bool is_input(const toy_input *input, toy_origin origin, frag_texture_kind kind,
                     frag_sampler sampler) {
    return input->origin == origin && input->kind == kind &&
           input->sampler.filter == sampler.filter && input->sampler.wrap == sampler.wrap &&
           input->sampler.flip == sampler.flip;
}

static void check_the_sample(void) {
    static const char *const order[] = {"Buffer B", "Buffer A", "Buffer D", "Cube A", "Image"};
    CHECK(description.pass_count == FRAG_COUNT(order));
    for (int i = 0; i < description.pass_count; i++)
        CHECK(strcmp(description.passes[i].code.name, order[i]) == 0);
    const toy_input *inputs = description.passes[4].inputs;
    CHECK(is_input(&inputs[0], TOY_PASS, FRAG_TEXTURE_2D,
                   (frag_sampler){FRAG_FILTER_BILINEAR, FRAG_WRAP_CLAMP, .flip = false}));
    CHECK(is_input(&inputs[1], TOY_FILE, FRAG_TEXTURE_2D, (frag_sampler){.flip = true}));
    CHECK(inputs[0].pass == 1 && inputs[2].pass == 3 && inputs[2].kind == FRAG_TEXTURE_CUBE);
    CHECK(inputs[3].pass == 2 && !description.passes[2].code.text);
    CHECK(strcmp(inputs[1].name, "/media/a/x.png") == 0 &&
          strcmp(description.common.text, "c\n") == 0);
    CHECK(description.sound.code.text && !description.notes.text);
}

/* The type's and the file's member, and the ids of buffers A, B and D and of the cubemap. */
#define SAMPLE(type, file, a, b, d, cube)                                                          \
    "{'renderpass':[{'type':'image','name':'','code':'i','inputs':["                               \
    "{'channel':0," type ":'buffer','id':" a ",'sampler':{'filter':'linear','wrap':'clamp'}},"     \
    "{'channel':1," type ":'texture'," file ":'/media/a/x.png',"                                   \
    "'sampler':{'filter':'mipmap','wrap':'repeat','vflip':'false'}},"                              \
    "{'channel':2," type ":'cubemap','id':" cube "},{'channel':3," type ":'buffer','id':" d "}]}," \
    "{'type':'cubemap','code':'q'},{'type':'sound','code':'s'},{'type':'common','code':'c\\n'},"   \
    "{'type':'buffer','code':'b','outputs':[{'id':" b "}]},"                                       \
    "{'type':'buffer','code':'a','outputs':[{'id':" a "}]}]}"
#define EXPORTED SAMPLE("'type'", "'filepath'", "'4dXGR8'", "'XsXGR8'", "'XdfGR8'", "'4dX3Rr'")

TEST(both_dialects_give_one_description) {
    static const char *const forms[] = {
        "{'Shader':" SAMPLE("'ctype'", "'src'", "257", "258", "260", "41") "}", EXPORTED,
        "[" EXPORTED "]", "{'shaders':[" EXPORTED "]}"};
    for (int i = 0; i < FRAG_COUNT(forms); i++) {
        CHECK_OK(read_json(forms[i], NULL));
        check_the_sample();
    }
}

TEST(a_buffer_that_the_site_does_not_have_is_noted) {
    CHECK_OK(read_json("{'renderpass':[{'type':'image','code':'','inputs':["
                       "{'channel':0,'ctype':'buffer','id':275}]}]}",
                       NULL));
    CHECK(strstr(description.notes.text, "no pass writes to id 275"));
}

TEST(audio_ignores_vflip) {
    CHECK_OK(read_json("{'renderpass':[{'type':'image','code':'','inputs':["
                       "{'channel':0,'ctype':'music','sampler':{'vflip':'false'}}]}]}",
                       NULL));
    CHECK(!description.passes[0].inputs[0].sampler.flip);
}

TEST(one_shader_of_an_export_is_picked) {
    const char *two = "[{'info':{'id':'a','name':'One'},'renderpass':[" IMAGE "]},"
                      "{'info':{'id':'b','name':'Two'},'renderpass':[" IMAGE "]}]";
    CHECK_OK(read_json(two, NULL));
    CHECK(strcmp(description.title, "One") == 0 && strstr(description.notes.text, "the first"));
    CHECK_OK(read_json(two, "b"));
    CHECK(strcmp(description.title, "Two") == 0 && !description.notes.text);
    CHECK_OK(read_json(two, "Two"));
    CHECK_FAILS(read_json(two, "c"), FRAG_ERROR_ARGUMENT, "no shader has the id or name \"c\"");
}

TEST(json_that_is_no_project_is_refused) {
    static const char *const cases[][2] = {
        {"{'Error':'Shader not found'}", "p.json: this holds no shader"},
        {"[]", "no \"renderpass\""},
        {"{'renderpass':[]}", "no Image pass"},
        {"{'renderpass':[7]}", "\"type\" must be"},
        {"{'renderpass':[{'type':'image','code':1}]}", "Image has no \"code\""},
        {"{'renderpass':[" IMAGE "," IMAGE "]}", "two passes write to Image"},
        {"{'renderpass':[{'type':'image','code':'','inputs':[{'channel':4}]}]}",
         "Image: an input's \"channel\" must be 0 to 3"},
        {"{'renderpass':[{'type':'image','code':'','inputs':[{'channel':0,'ctype':'smell'}]}]}",
         "unknown type \"smell\""},
        {"{\n'a'}", "p.json:2:4: "},
    };
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        CHECK_FAILS(read_json(cases[i][0], NULL), FRAG_ERROR_DATA, cases[i][1]);

    char many[4096] = "{'renderpass':[";
    for (int i = 0; i <= FRAG_MAX_BUFFERS; i++)
        sprintf(strchr(many, 0), "{'type':'buffer','code':'','outputs':[{'id':%d}]},", i);
    sprintf(strchr(many, 0), IMAGE "]}");
    CHECK_FAILS(read_json(many, NULL), FRAG_ERROR_LIMIT, "at most 16 buffers");
}

TEST(a_given_texture_takes_a_videos_place_first) {
    const char *text =
        "{'renderpass':[{'type':'buffer','code':'','inputs':["
        "{'channel':0,'ctype':'texture'},{'channel':1,'ctype':'keyboard'},"
        "{'channel':2,'ctype':'buffer','id':257}]},"
        "{'type':'image','code':'','inputs':[{'channel':0,'ctype':'webcam'},"
        "{'channel':1,'ctype':'texture'},{'channel':2,'ctype':'buffer','id':257}]}]}";
    CHECK_OK(read_json(text, NULL));
    const frag_texture flat = {0}, cube = {.shape.kind = FRAG_TEXTURE_CUBE};
    CHECK_FAILS(frag_toy_override(&description, 0, &cube, &test_error), FRAG_ERROR_ARGUMENT,
                "Image: iChannel0: takes an image, but was given a cubemap");
    CHECK_FAILS(frag_toy_override(&description, 2, &flat, &test_error), FRAG_ERROR_ARGUMENT,
                "a buffer");
    CHECK_OK(frag_toy_override(&description, 0, &flat, &test_error));
    CHECK_OK(frag_toy_override(&description, 1, &flat, &test_error));
    CHECK_OK(frag_toy_override(&description, 3, &cube, &test_error));
    const toy_input *buffer = description.passes[0].inputs, *image = description.passes[1].inputs;
    CHECK(buffer[0].origin == TOY_FILE && buffer[1].origin == TOY_KEYBOARD);
    CHECK(image[0].origin == TOY_OVERRIDE && image[0].sampler.filter == FRAG_FILTER_NEAREST);
    CHECK(image[1].origin == TOY_OVERRIDE && image[3].kind == FRAG_TEXTURE_CUBE);
}

TEST(loose_files_wire_themselves) {
    put_folder("from_files");
    put_text("from_files/common.glsl", "#pragma iChannel3 keyboard");
    put_text("from_files/image.glsl",
             "\xef\xbb\xbf#pragma iChannel0 b.glsl mipmap // blurred\r\n"
             "  #  pragma\tiChannel1 \"old wood.png\" nearest mirror flip\r\n"
             "// #pragma iChannel1 audio\r\n/* é\r\n#pragma iChannel1 audio */\r\n"
             "#pragma iChannel2 a0.glsl cube");
    put_text("from_files/b.glsl", "#include \"common.glsl\"\n#pragma iChannel0 ./a1.glsl\n"
                                  "#pragma iChannel3 cloud.bin\n");
    put_text("from_files/a1.glsl", "#pragma iChannel0 self\n#pragma iChannel1 b.glsl\n");
    put_text("from_files/a0.glsl", "");
    CHECK_OK(read_files("from_files"));

    const toy_pass *a = &description.passes[0], *b = a + 1, *cube = a + 2, *image = a + 3;
    CHECK(description.pass_count == 4 && strstr(a->code.name, "from_files/a1.glsl"));
    CHECK(cube->role == TOY_CUBEMAP && image->inputs[2].kind == FRAG_TEXTURE_CUBE);
    CHECK(a->inputs[0].pass == 0 && a->inputs[1].pass == 1 && b->inputs[0].pass == 0);
    CHECK(is_input(&image->inputs[0], TOY_PASS, FRAG_TEXTURE_2D,
                   (frag_sampler){.wrap = FRAG_WRAP_CLAMP}));
    CHECK(is_input(&image->inputs[1], TOY_FILE, FRAG_TEXTURE_2D,
                   (frag_sampler){FRAG_FILTER_NEAREST, FRAG_WRAP_MIRROR, .flip = true}));
    CHECK(strcmp(image->inputs[1].name, "old wood.png") == 0);
    CHECK(a->inputs[3].origin == TOY_KEYBOARD && b->inputs[3].kind == FRAG_TEXTURE_3D);
    CHECK(b->includes_common && !a->includes_common);
    CHECK(frag_is_project(scratch_path("from_files/b.glsl")) &&
          frag_is_project(scratch_path("from_files")));
    CHECK(!frag_is_project(scratch_path("from_files/a0.glsl")));
}

TEST(wrong_wiring_is_refused_by_line) {
    static const char *const cases[][2] = {
        {"\n\r\n#pragma iChannel4 self", "image.glsl:3: expected iChannel0 to iChannel3"},
        {"#pragma iChannel0\nself", "image.glsl:1: expected"},
        {"#pragma iChannel0 a.png lineal", "'lineal' is not"},
        {"#pragma iChannel0 self", "the Image pass cannot be read"},
        {"#pragma iChannel0 gone.glsl", "no file 'gone.glsl' under"},
        {"#pragma iChannel0 ../outside.glsl", "no file '../outside.glsl' under"},
    };
    put_folder("wrong");
    put_text("outside.glsl", "");
    CHECK_FAILS(read_files("wrong"), FRAG_ERROR_ARGUMENT, "needs an image.glsl");
    for (int i = 0; i < FRAG_COUNT(cases); i++) {
        put_text("wrong/image.glsl", cases[i][0]);
        CHECK_FAILS(read_files("wrong/image.glsl"), FRAG_ERROR_DATA, cases[i][1]);
    }
}
