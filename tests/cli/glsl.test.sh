# Rendering and porting GLSL files.

image() { echo "void mainImage(out vec4 c, vec2 p) { $1 }"; }
# Red and green over blue and white.
photo() { printf 'P6 2 2 255\n\377\0\0\0\377\0\0\0\377\377\377\377' >photo.ppm; }

test_main_image_is_opaque_unless_asked() {
    image 'c = vec4(p / iResolution.xy, iTime, .2);' >a.glsl
    gives '64 128 255 255 191 128 255 255' a.glsl -s 2x1 --time 1
    gives '128 128 0 51' a.glsl -s 1x1 --alpha
}

test_other_dialects_get_their_uniforms() {
    cat >a.frag <<'END'
precision mediump float;
uniform vec2 u_resolution, u_mouse;
uniform float time;
uniform vec3 tint;
void main() { gl_FragColor = vec4(u_resolution.x / 5., time, tint.y, u_mouse.x); }
END
    gives '51 102 153 255' a.frag -s 1x1 --time .4 -p tint=0,.6,0 -p u_mouse=1,0
    says 'tint=0,0,0' list a.frag
    refuses 'tint' render a.frag -p tnit=1 -o a.png
}

test_a_shader_must_write_a_colour() {
    echo 'vec4 c; void main() { c = vec4(1); }' >a.frag
    refuses 'a.frag:1:14: the shader writes no colour' render a.frag -o a.png
    image 'c.g = 1.;' >>a.frag
    gives '0 255 0 255' a.frag -s 1x1
    image 'gl_FragColor = vec4(1);' >a.frag
    refuses 'its first parameter' render a.frag -o a.png
}

test_a_failed_assertion_paints_its_pixel() {
    image 'st_assert(p.x < 1.); for (int i = 3; i > 0; i--) st_assert(p.x < float(i + 1), i); c += .2;' >a.glsl
    gives '51 51 51 255 255 0 0 255 0 255 0 255 0 0 255 255 255 255 0 255' a.glsl -s 5x1
}

test_utf16_gives_the_same_pixels() {
    image 'c.r = 1.;' | od -An -v -to1 | sed 's/ *\([0-7][0-7]*\)/\\\1\\000/g' | tr -d '\n' >escapes
    printf "\377\376$(cat escapes)" >a.glsl
    gives '255 0 0 255' a.glsl -s 1x1
}

test_a_filter_is_one_command() {
    photo
    cat >invert.frag <<'END'
uniform sampler2D picture;
varying vec2 st;
void main() { gl_FragColor = vec4(1. - texture2D(picture, st).rgb, 1); }
END
    inverted='0 255 255 255 255 0 255 255 255 255 0 255 0 0 0 255'
    gives "$inverted" invert.frag -p picture=photo.ppm -s input
    gives "$inverted" invert.frag --channel0 photo.ppm -s input
    says 'picture has no image' render invert.frag -s 1x1 -o a.png
}

test_channels_have_sampler_options() {
    photo
    image 'c = texture(iChannel1, vec2(1.25, .75));' >a.glsl
    gives '255 0 0 255' a.glsl -s 1x1 --channel1 photo.ppm
    gives '0 255 0 255' a.glsl -s 1x1 --channel1 photo.ppm:clamp
    gives '0 0 255 255' a.glsl -s 1x1 --channel1 photo.ppm:nearest:flip
}

test_a_channel_is_a_cubemap_if_one_is_bound() {
    echo 'void main() { gl_FragColor = vec4(.2, .4, .6, 1); }' >flat.frag
    softfrag render flat.frag -s 16x8 -o sky.png
    image 'c = texture(iChannel0, vec3(p, 1));' >a.glsl
    gives '51 102 153 255' a.glsl -s 1x1 --channel0 sky.png:cube
    gives '51 102 153 255' a.glsl -s 1x1 -p iChannel0=sky.png:cube
    mkdir faces
    for face in px nx py ny pz nz; do softfrag render flat.frag -s 2x2 -o faces/$face.png; done
    gives '51 102 153 255' a.glsl -s 1x1 -p iChannel0=faces
    refuses 'if this channel is a cubemap' render a.glsl --channel0 sky.png -o a.png
    image 'c.rg = iChannelResolution[0].xy / 255.;' >size.glsl
    gives '2 2 0 255' size.glsl -s 1x1 --channel0 faces
}

test_a_strip_of_squares_is_a_3d_texture_or_an_array() {
    printf 'P6 3 1 255\n\377\0\0\0\377\0\0\0\377' >row.ppm
    printf 'P6 1 3 255\n\377\0\0\0\377\0\0\0\377' >column.ppm
    image 'c = texture(iChannel0, vec3(p, 2. / 3.));' >a.glsl
    gives '0 128 128 255' a.glsl -s 1x1 --channel0 row.ppm:3d
    gives '0 255 0 255' a.glsl -s 1x1 --channel0 column.ppm:array
    printf 'BIN\0\1\0\0\0\1\0\0\0\1\0\0\0\4\0\0\0\1\2\3\4' >volume.bin
    gives '1 2 3 255' a.glsl -s 1x1 --channel0 volume.bin
    mkfifo pipe.bin
    refuses 'must be a regular file' render a.glsl --channel0 pipe.bin -o a.png
    { echo 'uniform sampler2DArray layers;'; image 'c = texture(layers, vec3(p, 2));'; } >b.glsl
    gives '0 0 255 255' b.glsl -s 1x1 -p layers=column.ppm
    refuses 'layers takes an array, but row.ppm:3d is a 3D' render b.glsl -p layers=row.ppm:3d -o a.png
    softfrag render hash -s 3x2 -o odd.png
    refuses 'squares in one row' render b.glsl -p layers=odd.png -o a.png
}

test_both_ways_to_bind_an_image_mix() {
    printf 'P6 1 1 255\n\377\0\0' >red.ppm
    printf 'P6 2 1 255\n\0\0\377\0\0\377' >blue.ppm
    { echo 'uniform sampler2D a, b;'; image 'c = texture(a, p) + .2 * texture(b, p);'; } >a.glsl
    gives '255 0 51 255' a.glsl -s input -p a=red.ppm --channel1 blue.ppm
    gives '255 0 51 255' a.glsl -s input -p b=blue.ppm --channel0 red.ppm
    refuses 'give either -p a or --channel0' render a.glsl -p a=red.ppm --channel0 blue.ppm -o a.png
}

test_a_uniform_that_is_read_but_not_set_is_named() {
    echo 'uniform vec2 u_res, u_mouse; uniform float gain, spare, bias = 0.;' >a.glsl
    image 'c.rg = p / u_res + u_mouse + gain + bias;' >>a.glsl
    says 'gain is not set and reads as zero' render a.glsl -s 1x1 -o a.png
    [ -z "$(softfrag render a.glsl -s 1x1 -p gain=0 -o a.png 2>&1)" ]
    gives '128 128 0 255' a.glsl -s 1x1 -p gain=0
    refuses 'u_res is set by -s' render a.glsl -p u_res=1,1 -o a.png
}

test_includes_and_macros() {
    mkdir art shared
    { echo '#include "red.glsl"'; image 'c.rg = vec2(RED, GREEN);'; } >art/a.glsl
    echo '#define RED .2' >shared/red.glsl
    refuses "no file 'red.glsl'" render art/a.glsl -o a.png
    refuses 'no folder nope' render art/a.glsl -I nope -o a.png
    gives '51 0 0 255' art/a.glsl -s 1x1 -I shared -D GREEN=0
    gives '51 255 0 255' art/a.glsl -s 1x1 -I shared -D GREEN
    echo '#define RED .4' >art/red.glsl
    gives '102 255 0 255' art/a.glsl -s 1x1 -I shared -D GREEN
    echo '#include "../shared/red.glsl"' >art/red.glsl
    refuses 'art/red.glsl:1:10: no file' render art/a.glsl -o a.png
}

test_glsl_needs_no_other_program_and_no_folder() {
    image 'c.b = 1.;' >a.glsl
    env -i PATH= HOME=/nowhere TMPDIR=/nowhere "$SOFTFRAG" render a.glsl -s 1x1 -o a.rgba
    [ "$(od -An -tu1 a.rgba | xargs)" = '0 0 255 255' ]
    only_files a.glsl a.rgba
}

# Each loop ends, but all three would take days.
slow_shader() {
    image 'for (int i = 0; i < 9999; i++) for (int j = 0; j < 9999; j++)
        for (int k = 0; k < 9999; k++) c.xy = sin(c.xy + p);' >a.glsl
}

test_the_timeout_stops_a_shader_within_one_pixel() {
    slow_shader
    refuses 'timeout' render a.glsl -s 1x1 --timeout .1 -o a.png
    refuses 'timeout' render a.glsl -s 1x1 --timeout .1 --interpret -o a.png
    only_files a.glsl
}

test_an_interrupt_stops_a_shader_within_one_pixel() {
    slow_shader
    "$SOFTFRAG" render a.glsl -s 1x1 --timeout 60 -o a.png &
    sleep .2
    kill -TERM $!
    wait $! || status=$?
    [ "$status" = 143 ]
    only_files a.glsl
}

test_a_loop_may_be_endless_past_the_frames_edge() {
    count='int n = 0; for (int x = int(p.x); x != int(iResolution.x) - 1; x++) n++;'
    image "$count c.r = float(n) / 255.;" >a.glsl
    gives '2 0 0 255 1 0 0 255 0 0 0 255' a.glsl -s 3x1
    image "$count c.rg = vec2(n, -dFdx(float(n))) / 255.;" >a.glsl
    gives '2 1 0 255 1 1 0 255 0 0 0 255' a.glsl -s 3x1
    gives '2 1 0 255 1 1 0 255 0 0 0 255' a.glsl -s 3x1 --interpret
    image "$count c.r = dFdx(float(n)); while (p.x > 2.) c.r++;" >a.glsl
    refuses 'loop' render a.glsl -s 3x1 -o a.png
}

test_a_loop_may_be_endless_outside_a_triangle() {
    echo 'attribute vec4 aPosition; varying float x; void main() { gl_Position = aPosition; x = aPosition.x; }' >a.vert
    echo 'varying float x; void main() { float n; while (x > 0.) n++; gl_FragColor = vec4(n + 1.); }' >a.frag
    printf 'v 0 -9 0\nv 0 9 0\nv -9 0 0\nf 1 2 3\n' >a.obj
    pixels a.frag --vertex a.vert --mesh a.obj -s 2x1 | grep -q '^255 255 255 255 0 0 0 '
}

test_an_interrupt_ends_the_wait_for_a_piped_shader() {
    mkfifo a.glsl
    "$SOFTFRAG" render a.glsl -o a.png &
    exec 3>a.glsl # returns once the pipe has its reader, and keeps that waiting
    for _ in $(seq 100); do kill -TERM $! 2>/dev/null && sleep .05 || break; done
    kill -KILL $! 2>/dev/null || :
    wait $! || status=$?
    [ "$status" = 143 ]
}

test_an_endless_loop_is_an_error() {
    image 'while (p.x > 0.) c.x = 1. - c.x;' >a.glsl
    refuses 'loop' render a.glsl -s 8x8 -o a.png
    [ ! -e a.png ]
}

test_errors_show_the_place() {
    printf 'void main() {\n  vec3 v = vec2(1);\n}' >a.glsl
    refuses 'a.glsl:2:12: the initializer must be vec3, not vec2' render a.glsl -o a.png
    refuses '      vec3 v = vec2(1);' port a.glsl -o a.c
    refuses 'cannot read missing.glsl' render missing.glsl -o a.png
    [ ! -e a.c ]
}

test_names_and_comments_stay_text() {
    name='*\/ "$(x)" ??/
#error.glsl'
    mkdir -p "$(dirname "$name")"
    cat >"$name" <<'END'
#line 5 "*/ broken"
#pragma GCC error "broken"
uniform float auto, linux, FRAG_LANES;
struct vfloat { float register, NULL; };
float select(vfloat static) { return static.register + static.NULL; } // */ broken
void mainImage(out vec4 error, vec2 tile) {
    for (int __LINE = 0; float(__LINE) < tile.x; __LINE++)
        error.x += select(vfloat(auto, linux + FRAG_LANES));
}
END
    gives '153 0 0 255' "$name" -s 1x1 -p auto=.2 -p linux=.4
}

test_a_port_builds_with_a_plain_compiler() {
    image 'c = vec4(sin(p), iTime, 1);' >2-waves.glsl
    softfrag port 2-waves.glsl -o waves.c
    grep -q 'const frag_shader glsl_2_waves_shader' waves.c
    ${CC:-cc} -O2 -Wall -Wextra -Werror -I"$ROOT/include" -c waves.c
    says 'const frag_shader sea' port 2-waves.glsl --name sea -o -
    refuses 'would replace' port 2-waves.glsl -o ./2-waves.glsl
    refuses 'say where' port 2-waves.glsl
    for name in int port_params frag_shader sin; do
        refuses "use the name '$name'" port 2-waves.glsl --name $name -o -
    done
    cp 2-waves.glsl frag.glsl
    says 'const frag_shader glsl_frag_shader' port frag.glsl -o -
    echo '{}' >a.json
    refuses 'is a project' port a.json -o -
}

test_precise_has_the_built_in_effects_stars() {
    softfrag render starfield -s 640x360 -o effect.png
    softfrag render "$ROOT/docs/shaders/starfield.glsl" --precise -s 640x360 -o ported.png
    softfrag compare effect.png ported.png
}

test_a_ports_header_has_each_uniform_where_the_shader_reads_it() {
    cat >a.glsl <<'END'
struct Light { bool on; vec3 color; };
uniform Light lights[2];
uniform sampler2D picture;
uniform float register, lights_0_on;
uniform mat3 turn[2];
uniform mat4 mvp;
uniform bvec3 flags;
uniform uint frag_fail;
void main() { gl_FragColor = vec4(iChannelResolution[2], 1) + iMouse; }
END
    softfrag port a.glsl -o a.c
    cat >main.c <<'END'
#include "a.h"
#include <string.h>
#define AT(member, uniform) (offsetof(a_shader_params, member) == offset_of(uniform))
static size_t offset_of(const char *name) {
    int i = 0;
    while (strcmp(a_shader.params[i].name, name) != 0) i++;
    return a_shader.params[i].offset;
}
int main(void) {
    a_shader_params p;
    return !(sizeof p >= a_shader.params_size && sizeof p.turn[1] == 36 && sizeof p.mvp.m == 64 &&
             AT(lights_1_color.x, "lights[1].color") && AT(picture, "picture") && AT(mvp, "mvp") &&
             AT(register_, "register") && AT(lights_0_on_, "lights_0_on") && AT(turn, "turn") &&
             AT(flags[0], "flags") && AT(frag_fail_, "frag_fail") && AT(iMouse, "iMouse") &&
             AT(iChannel2, "iChannel2"));
}
END
    ${CC:-cc} -Wall -Wextra -Werror -I"$ROOT/include" main.c a.c -lm -o main
    ./main
}

test_a_port_replaces_only_a_header_of_its_own() {
    image 'c = vec4(1);' >a.glsl
    echo mine >a.h
    says 'a.h is not from `port`, so it is kept' port a.glsl -o a.c
    [ "$(cat a.h)" = mine ]
    softfrag port a.glsl -o a.c --header a.h
    softfrag port a.glsl -o a.c --name sea
    grep -q 'extern const frag_shader sea;' a.h
    refuses 'would replace an input' port a.glsl -o a.c --header a.glsl
    refuses 'a file of its own' port a.glsl -o a.c --header ./a.c
    softfrag port a.glsl -o - >/dev/null
    only_files a.c a.glsl a.h
}
