/* Reading from devices and pipes, and through links. */
#include "tests/unit/check.h"

#include "core/path.h"

#include <softfrag.h>

#include <sys/stat.h>
#include <unistd.h>

TEST(a_device_with_no_end_is_refused) {
    frag_bytes bytes;
    frag_image image;
    CHECK_FAILS(frag_file_read("/dev/zero", 1 << 20, &bytes, &test_error), FRAG_ERROR_LIMIT,
                "1 MB");
    CHECK_FAILS(frag_image_load(&image, "/dev/zero", &test_error), FRAG_ERROR_DATA, "not an image");
}

static frag_status compile_under(const char *folder, const char *text) {
    const frag_shader *shader;
    const frag_glsl glsl = {.source.text = text, .folders = (const char *[]){folder, NULL}};
    frag_status status = frag_glsl_compile(&shader, &glsl, &test_error);
    frag_glsl_free(shader);
    return status;
}

TEST(an_include_takes_no_pipe_and_no_link_out_of_its_folder) {
    const char *folder = scratch_path("linked");
    CHECK(frag_make_folder(folder) && mkfifo(scratch_path("linked/pipe"), 0600) == 0);
    CHECK_OK(frag_file_save(scratch_path("outside.glsl"), "void main() {}", 14, &test_error));
    CHECK(symlink("../outside.glsl", scratch_path("linked/link.glsl")) == 0);
    CHECK(!frag_path_is_under(scratch_path("linked/link.glsl"), folder));
    CHECK_FAILS(compile_under(folder, "#include \"link.glsl\""), FRAG_ERROR_DATA, "no file");
    CHECK_FAILS(compile_under(folder, "#include \"pipe\""), FRAG_ERROR_DATA, "no file");
}
