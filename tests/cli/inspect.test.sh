# softfrag inspect and softfrag profile.

write_dome() {
    cat >dome.glsl <<'END'
float height(vec2 p) {
    return sqrt(1.0 - dot(p, p));
}
void mainImage(out vec4 color, vec2 coord) {
    float sum = 0.0;
    for (int i = 0; i < 9; i++)
        sum += height(coord / 4.0) / 10.0;
    color = vec4(sum, 0.5, 0, 1);
}
END
}

prints() {
    softfrag "$@" >got
    diff - got || fail "softfrag $*"
}

test_a_pixel_shows_its_steps_and_first_nan() {
    write_dome
    prints inspect dome.glsl -s 4x4 --pixel 3,0 --watch sum --line 2 <<'END'
   5   sum = 0
   6   loop of 9 iterations
   6     iteration 1
   7       height()
   2 !       sqrt of a negative: sqrt(-0.53125) = nan
   2         return nan
   7       sum = nan
         ...
   6     iteration 9
   7       height()
   2 !       sqrt of a negative: sqrt(-0.53125) = nan
   2         return nan
   7       sum = nan
first NaN at dome.glsl:2: sqrt of a negative: sqrt(-0.53125) = nan
    return sqrt(1.0 - dot(p, p));
colour (nan, 0.5, 0, 1), written as 0 128 0 255
END
    says '"numbers": ["nan", 0.5, 0, 1]' inspect dome.glsl -s 4x4 --pixel 3,0 --json
    for options in '' '--aa 3' '--motion-blur 2' --interpret; do
        bytes=$(pixels dome.glsl -s 4x4 --region 2,1,1,1 $options)
        says "written as $bytes" inspect dome.glsl -s 4x4 --pixel 2,1 $options
    done
}

test_a_frame_lists_its_hazards() {
    write_dome
    prints inspect dome.glsl -s 4x4 <<'END'
dome.glsl:2: sqrt of a negative in 3 pixels, such as --pixel 2,0
    return sqrt(1.0 - dot(p, p));
END
    says 'in 1 pixel, such as --pixel 3,1' inspect dome.glsl -s 4x4 --region 1,1,3,2
    says 'no pixel met anything' inspect dome.glsl -s 2x2
    says '"count": 3, "pixel": [2, 0]' inspect dome.glsl -s 4x4 --json
}

test_a_projects_passes() {
    echo 'float root(float x) { return sqrt(x); }' >common.glsl
    printf '#pragma iChannel0 self\nvoid mainImage(out vec4 o, vec2 p) {
        o = texelFetch(iChannel0, ivec2(p) + 1, 0) + root(2. - float(iFrame)); }' >buffer_a.glsl
    printf '#pragma iChannel0 buffer_a.glsl
        void mainImage(out vec4 o, vec2 p) { o = texelFetch(iChannel0, ivec2(p), 0); }' >image.glsl
    set -- image.glsl -s 3x2 --first-frame 3
    says "common.glsl:1: sqrt of a negative in 6 pixels, such as --pixel 0,0 --pass 'buffer_a'" inspect "$@"
    says 'buffer_a.glsl:3: texelFetch outside the texture in 4 pixels' inspect "$@"
    says 'first NaN at image.glsl:2: NaN: texelFetch(sampler2D, (0, 1), 0)' inspect "$@" --pixel 0,0
    says 'common.glsl:1     x = -1' inspect "$@" --pixel 0,0 --pass 'Buffer A' --line common.glsl:1
    says 'buffer_a.glsl:3' profile "$@"
    refuses 'the shader has buffer_a, image' profile "$@" --pass b
}

test_a_hosts_own_lines_stay_hidden() {
    cat >two.fs <<'END'
/*{"PASSES": [{"TARGET": "small", "WIDTH": "2", "HEIGHT": "2"}, {}]}*/
void main() {
    gl_FragColor = PASSINDEX == 0 ? vec4(isf_FragNormCoord, 0, 1) : IMG_THIS_PIXEL(small);
}
END
    says 'result (0.75, 0.75, 0, 1)' inspect two.fs -s 8x8 --pixel 1,0 --pass small
    refuses 'outside the 2x2 frame' inspect two.fs -s 8x8 --pixel 2,0 --pass small
    sed 's/, {}//' two.fs >stretched.fs
    says 'result (0.75, 0.75, 0, 1)' inspect stretched.fs -s 8x8 --pixel 5,3
    echo 'vec4 transition(vec2 uv) { return getToColor(uv) * progress; }' >fade.glsl
    for shader in two.fs fade.glsl; do
        softfrag inspect $shader -s 8x8 --pixel 1,1 --json >said
        softfrag profile $shader -s 8x8 --json >>said
        [ "$(grep -o '"file": "[^"]*"' said | sort -u)" = "\"file\": \"$shader\"" ] || fail "$(cat said)"
    done
}

test_a_vertex_pair() {
    cat >a.vert <<'END'
in vec2 aPosition; out float root;
void main() {
    root = sqrt(aPosition.x);
    gl_Position = vec4(aPosition * 0.5, 0, 1);
}
END
    echo 'in float root; void main() { gl_FragColor = vec4(root); }' >a.frag
    set -- a.frag --vertex a.vert -s 8x8
    says 'a.vert:3: sqrt of a negative in 2 vertices, such as --vertex-id 0' inspect "$@"
    says 'position (0.5, -0.5, 0, 1)' inspect "$@" --vertex-id 1
    says 'first NaN at a.frag:1: root = nan' inspect "$@" --pixel 4,4
    says 'image did not run for this pixel' inspect "$@" --pixel 0,0
}

test_a_texture_that_is_not_loaded_is_named() {
    echo '/*{"PASSES": [{"TARGET": "first"}, {}]}*/
        void main() { vec4 t = texture(first, vec2(0)); gl_FragColor = vec4(1); }' >idle.fs
    says 'first reads as black here' inspect idle.fs -s 2x2 --pixel 0,0
}

test_an_endless_loop_is_shown() {
    echo 'void mainImage(out vec4 o, vec2 p) { while (p.x > 0.) o.x += 1.; }' >stuck.glsl
    refuses 'has not ended' inspect stuck.glsl -s 1x1 --pixel 0,0
    grep -q 'o = (1048577, 0, 0, 0)' "$scratch/said"
}

test_a_profile_and_its_picture() {
    write_dome
    softfrag profile dome.glsl -s 4x4 -o heat.png >said
    head -n 1 said | grep -q '%  dome.glsl:7  sum += ' # the root is taken once, before the loop
    grep -q '9.0       9  dome.glsl:6' said
    softfrag profile dome.glsl -s 4x4 -o again.png --isa portable --threads 3 | cmp - said
    cmp heat.png again.png
    refuses 'would replace an input' profile dome.glsl -s 4x4 --channel0 heat.png -o heat.png
}

test_users_text_stays_text() {
    printf 'void mainImage(out vec4 o, vec2 p) { o = vec4(log(-p.x)); } // \033[2J "\\ \377\r\n' >odd.glsl
    says '} // ?[2J "\ ?' inspect odd.glsl -s 1x1
    says '} // ?[2J \"\\ ?"' profile odd.glsl -s 1x1 --json
}

test_mistakes() {
    write_dome
    refuses 'outside the 1280x720 frame' inspect dome.glsl --pixel 1280,0
    refuses 'takes X,Y' inspect dome.glsl --pixel 3
    refuses 'give --pixel' inspect dome.glsl --watch sum
    refuses 'did you mean color?' inspect dome.glsl --pixel 0,0 --watch colour
    refuses 'written in C' profile starfield
    refuses "give the picture a file's name" profile dome.glsl -o -
}
