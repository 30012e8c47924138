# Shaders written for other hosts. Each expected pixel is worked out from that host's rules.

# picture FILE WIDTH HEIGHT LEVEL...: a grey picture, from its top left.
picture() {
    file=$1 width=$2 height=$3
    shift 3
    echo "P2 $width $height 255 $*" >"$file"
}

# reds EXPECTED ARGUMENT...: the red of each pixel, from the top left and through all frames.
reds() {
    levels=$1
    shift
    got=$(softfrag render "$@" --format rgba -o - | od -An -v -tu1 -w4 | awk '{ print $1 }' | xargs)
    [ "$got" = "$levels" ] || fail "render $*: expected $levels, got $got"
}

test_an_isf_header_gives_parameters() {
    cat >a.fs <<'END'
/*{ "DESCRIPTION": "Tints", "INPUTS": [
    {"NAME": "mask", "TYPE": "image"}, {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "time", "TYPE": "float", "MIN": 0, "MAX": 0.8, "LABEL": "Amount\u001b"},
    {"NAME": "mix", "TYPE": "long", "VALUES": [2, 4], "LABELS": ["Two", "Four"], "DEFAULT": 4},
    {"NAME": "tint", "TYPE": "color", "DEFAULT": [0, 0, 0.2, 0.6]},
    {"NAME": "spare", "TYPE": "point2D"}, ] }*/
void main() { gl_FragColor = tint + vec4(IMG_THIS_PIXEL(inputImage).r, time * float(mix) / 4.0, 0, 0); }
END
    picture p.pgm 1 1 10
    gives '10 102 51 153' a.fs -s 1x1 --channel0 p.pgm --time 7
    gives '10 51 51 255' a.fs -s 1x1 -p inputImage=p.pgm -p mix=2 -p spare=1,2 --opaque
    says 'a.fs: Tints' list a.fs
    says 'Host: ISF' list a.fs
    says 'Amount? (0 to 0.8)' list a.fs
    says '2 Two, 4 Four' list a.fs
    says 'point2D, unused' list a.fs
    refuses 'time must be from 0 to 0.8' render a.fs -p time=1 -o a.png
    refuses "'tint' is not declared" render a.fs --host glsl -o a.png
    refuses 'there are isf, gl-transitions' render a.fs --host ifs -o a.png
}

test_isf_passes_have_sizes_and_persist() {
    cat >a.fs <<'END'
/*{ "INPUTS": [{"NAME": "k", "TYPE": "float", "DEFAULT": 2}],
    "PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true, "WIDTH": "floor($WIDTH / $k)"},
               {"TARGET": "scratch"}, {}] }*/
void main() {
    if (PASSINDEX == 0) gl_FragColor = IMG_THIS_PIXEL(sum) + RENDERSIZE.x / 255.0;
    else if (PASSINDEX == 1) gl_FragColor = IMG_THIS_PIXEL(scratch) + 100.0 / 255.0;
    else gl_FragColor = IMG_THIS_NORM_PIXEL(sum) + IMG_THIS_PIXEL(scratch);
}
END
    reds '102 104 106' a.fs -s 5x1 --region 0,0,1,1 --frames 3
    reds '115' a.fs -s 5x1 --region 0,0,1,1 --first-frame 2 -p k=1
}

test_isf_version_1_and_a_last_pass_with_a_target() {
    cat >a.fs <<'END'
/*{ "PERSISTENT_BUFFERS": {"kept": {"WIDTH": 1, "HEIGHT": "1"}}, "PASSES": [{"TARGET": "kept"}] }*/
void main() { gl_FragColor = IMG_NORM_PIXEL(kept, vv_FragNormCoord) + float(FRAMEINDEX + 1) / 255.0; }
END
    reds '1 1 3 3 6 6' a.fs -s 2x1 --frames 3
}

test_an_isf_vertex_shader_and_imports_are_found_beside_it() {
    mkdir own
    cat >own/a.fs <<'END'
/*{ "ISFVSN": "2", "IMPORTED": {"table": {"PATH": "table.pgm"}} }*/
varying vec2 mirrored;
void main() { gl_FragColor = IMG_NORM_PIXEL(table, mirrored); }
END
    echo 'varying vec2 mirrored; void main() { isf_vertShaderInit(); mirrored = 1.0 - isf_FragNormCoord; }' >own/a.vs
    picture own/table.pgm 2 1 10 20
    picture other.pgm 2 1 30 40
    reds '20 10' own/a.fs -s 2x1
    reds '40 30' own/a.fs -s 2x1 -p table=other.pgm
    refuses 'a.vs' render own/a.fs --format png -o own/a.vs
    sed 's|table.pgm|../other.pgm|' own/a.fs >own/b.fs
    refuses "b.fs:1:51: no file '../other.pgm'" render own/b.fs -o a.png
}

bad_header() {
    printf '// a filter\n/*{ "ISFVSN": "2",\n%s\n}*/\nvoid main() { gl_FragColor = vec4(1); }' "$2" >a.fs
    refuses "$1" render a.fs -o a.png
}

test_a_bad_isf_header_names_its_line() {
    bad_header "a.fs:3:14: in the ISF header: expected ',' or '}'" '"INPUTS": [] "PASSES": []'
    bad_header 'a.fs:3:11: "INPUTS" must be a list' '"INPUTS": {}'
    bad_header "a.fs:3:34: an input's type is" '"INPUTS": [{"NAME": "a", "TYPE": "flaot"}]'
    bad_header 'a.fs:3:12: this needs a "NAME"' '"INPUTS": [{"TYPE": "float"}]'
    bad_header 'a.fs:3:21: a name has only' '"INPUTS": [{"NAME": "a; float b", "TYPE": "float"}]'
    bad_header 'a.fs:3:54: expected a number' '"INPUTS": [{"NAME": "a", "TYPE": "float", "DEFAULT": "x"}]'
    bad_header "a.fs:3:37: this size cannot be read from 'WIDHT'" '"PASSES": [{"TARGET": "t", "WIDTH": "$WIDHT"}]'
    bad_header "the target 't'" '"PASSES": [{"TARGET": "t", "WIDTH": 1e9}]'
}

transition() {
    cat >t.glsl <<'END'
uniform vec2 shift; // = vec2(0.0, 0.2)
uniform bool on /* = true */;
vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress) + float(on) * shift.y; }
END
    picture a.pgm 1 1 0
    picture b.pgm 4 1 9 100 100 9
}

test_a_transition_runs_from_the_first_frame_to_the_last() {
    transition
    set -- t.glsl -s 1x1 --channel0 a.pgm --channel1 b.pgm
    reds '51 76 101 126 151' "$@" --frames 5 --time 3
    reds '0 50 100' "$@" --duration 1 --fps 3 -p on=0
    reds '91 91' "$@" --frames 2 -p progress=0.4
    reds '151 51' "$@" --frames 2 --fps 1 -p progress=1@0 -p progress=0@1
    reds '101' "$@" --time 0.5
    says 'shift=0,0.2' list t.glsl
    sed "s/ /$(printf '\302\240')/g" t.glsl >pasted.glsl
    says 'shift=0,0.2' list pasted.glsl
    sed 's/0.0, 0.2/0.0, 0.2, 1/' t.glsl >u.glsl
    refuses 'u.glsl:1:26: this default of shift is no vec2' list u.glsl
}

test_a_shader_of_one_pass_can_be_ported() {
    transition
    softfrag port t.glsl -o t.c
    grep -q 'progress' t.h
    echo '/*{"PASSES": [{"TARGET": "t"}, {}]}*/ void main() { gl_FragColor = IMG_THIS_PIXEL(t); }' >a.fs
    refuses 'in ISF this has 2 passes' port a.fs -o a.c
}

test_glslviewer_buffers_run_and_take_no_channel() {
    cat >a.frag <<'END'
uniform sampler2D u_buffer0; // 0.5
uniform sampler2D u_doubleBuffer0, photo;
uniform vec2 u_resolution, photoResolution;
varying vec2 v_texcoord;
void main() {
#if defined(BUFFER_0)
    gl_FragColor = vec4(u_resolution.x + photoResolution.x) / 255.0;
#elif defined(DOUBLE_BUFFER_0)
    gl_FragColor = texture2D(u_doubleBuffer0, v_texcoord) + texture2D(u_buffer0, v_texcoord);
#else
    gl_FragColor = texture2D(u_doubleBuffer0, v_texcoord) + texture2D(photo, v_texcoord);
#endif
}
END
    picture p.pgm 3 1 100 100 100
    reds '107 114' a.frag -s 8x2 --region 0,0,1,1 --frames 2 --channel0 p.pgm
    reds '200' a.frag -s 1x1 --channel0 p.pgm -p u_doubleBuffer0=p.pgm
    says 'Host: glslViewer' list a.frag
}

test_a_pyramid_fills_holes_and_a_flood_finds_the_nearest_seed() {
    cat >a.frag <<'END'
uniform sampler2D u_pyramid0, u_pyramidTex0, u_flood0;
varying vec2 v_texcoord;
void main() {
    bool seed = ivec2(gl_FragCoord) == ivec2(2, 5);
#if defined(PYRAMID_0)
    gl_FragColor = seed ? vec4(0.4, 0, 0, 1) : vec4(0);
#elif defined(FLOOD_0)
    gl_FragColor = seed ? vec4(v_texcoord, 0, 1) : vec4(0);
#else
    gl_FragColor = vec4(texture2D(u_pyramid0, v_texcoord).r, texture2D(u_flood0, v_texcoord).xy * 16.0 / 25.5, 1);
#endif
}
END
    gives '102 25 55 255' a.frag -s 16x16 --region 12,3,1,1
    says 'It has no parameters' list a.frag
}

test_postprocessing_reads_the_scene() {
    printf 'uniform sampler2D u_scene; void main() {\n#ifdef POSTPROCESSING\n%s\n#else\n%s\n#endif\n}' \
        'gl_FragColor = 1.0 - texture2D(u_scene, vec2(0.5));' 'gl_FragColor = vec4(0.2);' >a.frag
    gives '204 204 204 204' a.frag -s 1x1
}

square() { printf 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n' >a.obj; }

test_a_mesh_gets_the_hosts_vertex_shader_camera_and_light() {
    square
    cat >a.frag <<'END'
uniform vec3 u_camera, u_light, u_lightColor;
varying vec4 v_position;
#ifdef MODEL_VERTEX_NORMAL
varying vec3 v_normal;
#endif
void main() {
    gl_FragColor = vec4(distance(u_camera, v_position.xyz) / 10.0, dot(v_normal, normalize(u_light)), u_lightColor.b, 1);
}
END
    gives '72 180 255 255' a.frag --mesh a.obj -s 1x1
    gives '102 180 51 255' a.frag --mesh a.obj -s 1x1 -p u_camera=0,0,4 -p u_lightColor=0.2
    gives '0 0 0 0' a.frag --mesh a.obj -s 9x3 --region 0,1,1,1
    echo 'in vec3 vNormal; out vec4 color; void main() { color = vec4(vNormal, 1); }' >b.frag
    gives '0 0 255 255' b.frag --mesh a.obj -s 1x1
}

test_a_mesh_stands_on_a_floor_before_a_background_and_casts_a_shadow() {
    square
    cat >a.frag <<'END'
uniform sampler2D u_lightShadowMap;
varying vec4 v_lightCoord;
void main() {
#if defined(BACKGROUND)
    gl_FragColor = vec4(0.2, 0, 0, 1);
#elif defined(FLOOR)
    bool shadowed = texture2D(u_lightShadowMap, v_lightCoord.xy).r < v_lightCoord.z - 0.01;
    gl_FragColor = vec4(shadowed ? 0.4 : 0.6, 0, 0, 1);
#else
    gl_FragColor = vec4(1, 0, 0, 1);
#endif
}
END
    from_the_top() {
        softfrag render a.frag --mesh a.obj -s 64x64 --region 32,0,1,64 "$@" -o column.rgb
        od -An -v -tu1 -w3 column.rgb | awk '{ print $1 }' | uniq | xargs
    }
    [ "$(from_the_top -p scene.zoom=0.5)" = '51 255 153' ] || fail "$(from_the_top -p scene.zoom=0.5)"
    set -- -p scene.zoom=0.3 -p scene.yaw=180
    [ "$(from_the_top "$@")" = '51 255 102 153' ] || fail "$(from_the_top "$@")"
}

test_bonzomatic_is_opaque_and_reads_its_last_frame_and_srgb() {
    cat >a.glsl <<'END'
#version 420 core
uniform float fGlobalTime, fFrameTime;
uniform vec2 v2Resolution;
uniform sampler1D texFFT;
uniform sampler2D texPreviousFrame, texNoise;
layout(r32ui) uniform coherent uimage2D[3] computeTex;
in vec2 out_texcoord;
layout(location = 0) out vec4 out_color;
void main() {
    out_color = vec4(texture(texNoise, out_texcoord).r, texture(texPreviousFrame, out_texcoord).g + fFrameTime,
                     texture(texFFT, 0.5).r, 0);
}
END
    picture p.pgm 1 2 188 255
    gives '255 102 0 255 128 102 0 255' a.glsl -s 1x2 --channel0 p.pgm --fps 5 --first-frame 1
    reds '128 255' a.glsl -s 1x2 -p texNoise=p.pgm:flip
    mkdir textures
    softfrag convert p.pgm textures/noise.png
    reds '255 128' a.glsl -s 1x2
}

test_glslsandbox_centres_its_surface_and_keeps_a_backbuffer() {
    cat >a.glsl <<'END'
uniform vec2 resolution;
uniform sampler2D backbuffer;
varying vec2 surfacePosition;
void main() { gl_FragColor = texture2D(backbuffer, gl_FragCoord.xy / resolution) + 0.3 + 0.2 * surfacePosition.x; }
END
    reds '51 102 102 204' a.glsl -s 2x1 --frames 2
    reds '102 204' a.glsl -s 2x1 --first-frame 1 --aa 2 --opaque
    sed 's/backbuffer/bb/' a.glsl >renamed.glsl
    reds '51 102 102 204' renamed.glsl -s 2x1 --frames 2
    picture black.pgm 1 1 0
    reds '51 102 51 102' renamed.glsl -s 2x1 --frames 2 --channel0 black.pgm
    sed 's/main() { gl_FragColor/mainImage(out vec4 color, vec2 at) { color/' a.glsl >ported.glsl
    echo 'void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }' >>ported.glsl
    reds '51 102 102 204' ported.glsl -s 2x1 --frames 2
}

test_each_of_twigls_geek_modes() {
    body='o += vec4(FC.x / r.x * 0.8, t, hsv(0.5, 1.0, 0.2).b, 0);'
    echo "$body" >geekest.glsl
    echo "void main() { $body }" >geeker.glsl
    echo "uniform vec2 r; uniform float t; out vec4 o; void main() { $body }" | sed s/FC/gl_FragCoord/ >geek.glsl
    for mode in geekest geeker geek; do gives '102 153 51 255' $mode.glsl -s 1x1 --time 0.6; done
    echo 'o = texture(b, FC.xy / r).aaaa + f / 255.;' >feedback.glsl
    reds '1 3 6' feedback.glsl -s 1x1 --frames 3
    echo 'o0 = texture(b1, FC.xy / r); o1 = o0 + texture(b0, FC.xy / r) + 1. / 255.;' >two.glsl
    reds '0 1 2 4 7' two.glsl -s 1x1 --frames 5
    printf 'float x = 1.;\no = x;' >wrong.glsl
    refuses 'wrong.glsl:2:' list wrong.glsl
}

test_a_name_that_the_command_sets_stays_a_uniform() {
    echo 'uniform vec2 r; uniform float t; void main() { gl_FragColor = vec4(gl_FragCoord.x / r.x, t, 0, t); }' >a.glsl
    gives '51 102 0 102' a.glsl -s 1x1 -p r=2.5 -p t=0.4
}

test_opaque_keeps_the_colour_of_every_sample() {
    echo 'void main() { gl_FragColor = vec4(0.8 * step(0.5, fract(gl_FragCoord.x)), 0, 0, step(fract(gl_FragCoord.x), 0.5)); }' >a.frag
    gives '102 0 0 255' a.frag -s 1x1 --aa 2 --opaque
    picture p.pgm 5 1 1 2 3 4 5
    echo 'void mainImage(out vec4 o, vec2 p) { o = vec4(texelFetch(iChannel0, ivec2(p), 0).rgb, 0); }' >b.glsl
    for format in 'a.pam' 'a.pam --depth 16' a.pfm; do
        softfrag render b.glsl -s 5x1 --channel0 p.pgm --alpha --opaque -o $format
        softfrag compare p.pgm ${format%% *} --tolerance 0.001
    done
}

test_a_discarded_pixel_is_cleared_and_does_not_keep_an_earlier_frame() {
    once='if (time > 0.0) discard; gl_FragColor = 0.2'
    echo "uniform float time; uniform sampler2D backbuffer;
        void main() { $once + texture2D(backbuffer, vec2(0.5)); }" >sandbox.glsl
    echo "/*{ \"PASSES\": [{\"TARGET\": \"t\", \"PERSISTENT\": true}] }*/
        void main() { float time = TIME; $once + IMG_THIS_PIXEL(t); }" >isf.glsl
    echo 'if (t > 0.) discard; o = .2 + texture(b, r);' >twigl.glsl
    for host in sandbox isf twigl; do reds '51 0 0' $host.glsl -s 1x1 --frames 3; done
    for pass in BUFFER:buffer DOUBLE_BUFFER:doubleBuffer PYRAMID:pyramid; do
        printf 'uniform float time; uniform sampler2D u_%s0; void main() {\n#ifdef %s_0\n%s\n#else\n%s\n#endif\n}' \
            ${pass#*:} ${pass%:*} "$once * vec4(1);" "gl_FragColor = texture2D(u_${pass#*:}0, vec2(0.5));" >a.frag
        reds '51 0 0' a.frag -s 1x1 --frames 3
    done
    echo 'uniform sampler2D backbuffer; void main() { if (gl_FragCoord.x < 0.5) discard;
        gl_FragColor = 0.8 + texture2D(backbuffer, vec2(0.5)); }' >edge.glsl
    reds '102' edge.glsl -s 1x1 --aa 2 --opaque
}

test_isf_imports_a_cube_from_six_files() {
    for face in 1 2 3 4 5 6; do picture $face.pgm 2 2 ${face}0 ${face}0 ${face}5 ${face}5; done
    cat >a.fs <<'END'
/*{ "ISFVSN": "2", "IMPORTED": [{"NAME": "sky", "TYPE": "cube",
    "PATH": ["1.pgm", "2.pgm", "3.pgm", "4.pgm", "5.pgm", "6.pgm"]}] }*/
void main() {
    vec3 towards[6] = vec3[6](vec3(2, 1, 0), vec3(-2, 1, 0), vec3(0, 2, 1), vec3(0, -2, 1), vec3(0, -1, 2), vec3(0, 1, -2));
    gl_FragColor = textureCube(sky, towards[int(gl_FragCoord.x)]);
}
END
    reds '10 20 35 40 55 60' a.fs -s 6x1
    picture strip.pgm 6 1 7 7 7 7 7 7
    reds '7' a.fs -s 1x1 -p sky=strip.pgm
    refuses '6.pgm' render a.fs --format ppm -o 6.pgm
    sed 's/, "6.pgm"//' a.fs >five.fs
    refuses 'five.fs:2:13: a cube'"'"'s "PATH" lists six files' list five.fs
    sed 's/6.pgm/7.pgm/' a.fs >lost.fs
    refuses "no file '7.pgm'" list lost.fs
    sed 's/6.pgm/strip.pgm/' a.fs >uneven.fs
    refuses 'the faces of 1.pgm' list uneven.fs
}

# Under a white sky the first harmonic is 32 * 0.282095 * 2.19, the mean cube of a texel's distance.
test_glslviewer_computes_the_harmonics_of_its_sky() {
    cat >a.frag <<'END'
uniform vec3 u_SH[9];
void main() { gl_FragColor = vec4(SCENE_SH_ARRAY[int(gl_FragCoord.x)] + 100.0, 255) / 255.0; }
END
    picture white.pgm 6 1 255 255 255 255 255 255
    reds '120 100 100 100 100 100 100 100 100' a.frag -s 9x1 -p u_cubeMap=white.pgm
    picture top.pgm 16 96 $(seq 0 1535 | awk '{ print int($1 / 256) == 2 ? 255 : 0 }')
    reds '103 97 100 100 100 100 100 100 99' a.frag -s 9x1 -p u_cubeMap=top.pgm
    reds '105' a.frag -s 1x1 -p u_SH=5
}

test_glslviewers_canvas_has_identity_matrices() {
    cat >a.vert <<'END'
uniform mat4 u_projectionMatrix, u_viewMatrix;
attribute vec4 a_position;
varying vec4 place;
void main() { gl_Position = place = u_projectionMatrix * u_viewMatrix * a_position; }
END
    echo 'varying vec4 place; void main() { gl_FragColor = vec4(0.4 + 0.4 * place.x); }' >a.frag
    reds '51 153' a.frag --vertex a.vert --host glslviewer -s 2x1
}

test_a_host_refuses_what_is_past_its_limits() {
    { seq -f 'uniform float a%g; // = 1' 1025; echo 'vec4 transition(vec2 uv) { return vec4(a1025); }'; } >a.glsl
    refuses 'a.glsl:1025:15: past the limit of 1024 defaults' list a.glsl
    printf 'uniform sampler2D u_buffer64;\n#ifdef BUFFER_64\n#endif\nvoid main() {}' >a.frag
    refuses 'BUFFER_64 is past the limit of BUFFER_63' list a.frag
    bad_header 'a.fs:3:11: past the limit of 256 passes' "\"PASSES\": [$(seq 257 | sed 's/.*/{"TARGET": "t"},/')]"
}
