CORAL="$ROOT/docs/shaders/coral"

# sampling TYPE FILE VFLIP CODE: a project whose Image pass has that one input.
sampling() {
    cat >p.json <<END
{"Shader": {"renderpass": [{"type": "image", "code": "void mainImage(out vec4 o, vec2 p) { o = $4; }",
  "inputs": [{"channel": 1, "ctype": "$1", "src": "/media/a/$2",
              "sampler": {"filter": "nearest", "wrap": "clamp", "vflip": "$3"}}]}]}}
END
}
picture() { sampling "$1" "$2" "$3" 'texture(iChannel1, p / iResolution.xy)'; }

# shows LEVELS ARGUMENT...: the red of each pixel, from the top left.
shows() {
    levels=$1
    shift
    softfrag render "$@" -o out.rgb
    got=$(od -An -v -tu1 -w3 out.rgb | awk '{ printf "%s%s", (NR > 1 ? " " : ""), $1 }')
    [ "$got" = "$levels" ] || fail "$*: expected $levels, got $got"
}

test_any_frame_or_region_equals_the_whole_run() {
    softfrag render "$CORAL" -s 48x32 --frames 31 -o 'f%02d.png'
    softfrag render "$CORAL" -s 48x32 --time 0.504 -o time.png
    softfrag render "$CORAL/image.glsl" -s 48x32 --first-frame 30 --threads 3 -o first.png
    cmp f30.png time.png
    cmp f30.png first.png
    exits 1 differ compare f29.png f30.png
    softfrag render "$CORAL" -s 48x32 --time 0.5 --region 0,21,48,11 -o part.rgb
    softfrag render "$CORAL" -s 48x32 --time 0.5 -o whole.rgb
    tail -c $((48 * 11 * 3)) whole.rgb | cmp - part.rgb
}

test_parameters_reach_the_buffers() {
    says 'feed=0.0545' list "$CORAL"
    softfrag render "$CORAL" -s 48x32 --time 0.5 -o plain.png
    for setting in iMouse=20,20,20,20 feed=0.01; do
        softfrag render "$CORAL" -s 48x32 --time 0.5 -p $setting -o set.png
        exits 1 differ compare plain.png set.png
    done
}

test_media_are_found_and_flipped() {
    picture texture two.png true
    refuses "p.json: Image: iChannel1: no file '/media/a/two.png'" render p.json -o out.png
    says 'noise stands in for 1 missing input' render p.json -s 8x8 --stand-ins -o out.png
    refuses 'nowhere: there is no such folder' render p.json --media nowhere -o out.png
    mkdir stock
    echo 'P2 1 2 255 10 20' >stock/two.png
    shows '10 20' p.json -s 1x2 --media stock
    mv stock/two.png .
    picture texture two.png false
    shows '20 10' p.json -s 1x2
}

test_a_video_takes_a_still() {
    picture video film.webm true
    echo 'P2 1 2 255 10 20' >still.pgm
    refuses 'give it a clip or a still with --channel1' render p.json -o out.png
    shows '10 20' p.json -s input --channel1 still.pgm
    shows '20 10' p.json -s input --channel1 still.pgm:nearest:flip
}

test_flipping_a_cubemap_swaps_up_and_down() {
    level=0
    for face in '' _1 _2 _3 _4 _5; do
        echo "P2 1 1 255 $((level += 10))" >"sky$face.png"
    done
    sampling cubemap sky.png false 'texture(iChannel1, vec3(0, p.y - 1., 0))'
    shows '30 40' p.json -s 1x2
    sampling cubemap sky.png true 'texture(iChannel1, vec3(0, p.y - 1., 0))'
    shows '40 30' p.json -s 1x2
}

test_the_cubemap_pass_is_read_where_it_was_drawn() {
    echo 'void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 to) { if (iFrame > 1) discard; o.xyz = to; }' >sky.glsl
    cat >image.glsl <<'END'
#pragma iChannel0 sky.glsl cube
void mainImage(out vec4 o, vec2 p) {
    vec3 to = vec3(0.2, -0.5, 0.7);
    to[int(p.x) / 2] = int(p.x) % 2 == 0 ? 1. : -1.;
    o.r = float(distance(texture(iChannel0, to).xyz, normalize(to)) < 0.002);
}
END
    shows '255 255 255 255 255 255' . -s 6x1 --first-frame 2
}

test_a_discarded_pixel_keeps_the_frame_before_last() {
    echo 'void mainImage(out vec4 o, vec2 p) { if (iFrame > 1) discard; o.r = float(iFrame + 1) / 255.; }' >a.glsl
    printf '#pragma iChannel0 a.glsl\nvoid mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p); }' >image.glsl
    shows '2 1 2' . -s 1x1 --first-frame 5 --frames 3
}

test_a_pixel_that_image_discards_keeps_the_last_frame() {
    echo 'void mainImage(out vec4 o, vec2 p) { o.r = float(iFrame + 1) / 255.; }' >a.glsl
    cat >image.glsl <<'END'
#pragma iChannel0 a.glsl nearest
void mainImage(out vec4 o, vec2 p) {
    if (int(p.x) + 3 * int(p.y) != iFrame % 4) discard;
    o = texture(iChannel0, p);
}
END
    shows '0 0 0 1 0 0 0 0 0 1 2 0' . -s 3x2 --frames 2
    shows '4 0 0 5 6 3' . -s 3x2 --first-frame 5
    shows '6 3' . -s 3x2 --first-frame 5 --region 1,1,2,1 --aa 2
    softfrag render . -s 3x2 -o black.rgba
    [ "$(od -An -N4 -tu1 black.rgba | xargs)" = '0 0 0 255' ]
    says 'so 1200 earlier ones are drawn first' render . -s 1x1 --time 20 -o out.png
}

test_a_sampler_of_its_own_reads_channel_0_until_it_is_set() {
    echo 'P2 1 1 255 10' >wired.pgm
    echo 'P2 1 1 255 20' >set.pgm
    cat >image.glsl <<'END'
#pragma iChannel0 wired.pgm
uniform sampler2D own;
void mainImage(out vec4 o, vec2 p) { o = texture(own, p); }
END
    shows 10 . -s 1x1 2>said
    [ ! -s said ]
    shows 20 . -s 1x1 -p own=set.pgm
}

test_utf16_files_read_like_clean_ones() {
    widen() { { printf '\377\376'; od -An -v -to1 | sed 's/ \([0-7]*\)/\\\1\\000/g' | while read -r line; do printf "$line"; done; } >"$1"; }
    code='void mainImage(out vec4 o, vec2 p) { o.r = 1.; }'
    echo "{\"renderpass\": [{\"type\": \"image\", \"code\": \"$code\"}]}" | widen p.json
    shows 255 p.json -s 1x1
    echo "$code" | widen a.glsl
    printf '#pragma iChannel0 a.glsl\r\nvoid mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p); }' | widen b.glsl
    shows 255 b.glsl -s 1x1
}

test_slips_in_wiring_are_told() {
    code='void mainImage(out vec4 o, vec2 p) { o = texture(iChannel2, p); }'
    printf '#pragma ichannel2 a.glsl\n%s' "$code" >image.glsl
    says 'iChannel2 of image.glsl reads as black' render . -s 1x1 -o out.png
    echo 'uniform float gain; void mainImage(out vec4 o, vec2 p) { o.r = gain; }' >image.glsl
    says 'gain is not set' render . -s 1x1 -o out.png
    printf '\n#iChannel2 "file://a.glsl"\n%s' "$code" >image.glsl
    refuses 'image.glsl:2: wire a channel with a pragma' render image.glsl -o out.png
}

test_a_sound_pass_is_compiled_only_to_be_heard() {
    image='{"type": "image", "code": "void mainImage(out vec4 o, vec2 p) { o.r = 1.; }"}'
    sound='{"type": "sound", "code": "vec2 mainSound(int n, float t) { return LEVEL; }"}'
    echo "[{\"renderpass\": []}, {\"info\": {\"id\": \"b\"}, \"renderpass\": [$image, $sound]}]" >all.json
    shows 255 'all.json#b' -s 1x1 2>said
    [ ! -s said ]
    refuses "Sound:1" render 'all.json#b' -o a.wav
    softfrag render 'all.json#b' -D 'LEVEL=vec2(.5, -.25)' --frames 1 -o a.wav
    [ "$(od -An -j44 -N4 -td2 a.wav | xargs)" = "16384 -8192" ]
}

test_deep_or_huge_json_is_refused() {
    head -c 100000 /dev/zero | tr '\0' '[' >deep.json
    refuses 'deep.json:1:66: the JSON nests deeper' render deep.json -o out.png
    dd of=huge.json bs=1048576 seek=65 count=0
    refuses 'huge.json: larger than the limit of 64 MB' render huge.json -o out.png
}

test_a_pass_may_list_only_so_many_inputs() {
    inputs=$(seq 65 | sed 's/.*/{"channel":0,"type":"keyboard"}/' | paste -s -d , -)
    echo '{"renderpass":[{"type":"image","code":"","inputs":['"$inputs"']}]}' >many.json
    refuses "Image: it lists more than 64 inputs" render many.json -o a.png
}

# reading CHANNEL FILTER WRAP: an input that reads Buffer A.
reading() { echo "{\"id\": 257, \"ctype\": \"buffer\", \"channel\": $1, \"sampler\": {\"filter\": \"$2\", \"wrap\": \"$3\"}}"; }

# half_lit U IMAGE_INPUTS BUFFER_INPUTS: Image samples channel 0 at U, and Buffer A's right half is lit.
half_lit() {
    cat >p.json <<END
{"renderpass": [
  {"type": "image", "inputs": [$2],
   "code": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, vec2($1, .5)); }"},
  {"type": "buffer", "outputs": [{"id": 257}], "inputs": [$3],
   "code": "void mainImage(out vec4 c, vec2 p) { c = vec4(p.x > 1.); }"}]}
END
}

test_the_last_reader_in_the_file_sets_a_buffers_wrap() {
    half_lit 1.25 "$(reading 0 nearest clamp)" "$(reading 0 nearest repeat)"
    shows '0 0' p.json -s 2x1
    half_lit 1.25 "$(reading 0 nearest repeat)" "$(reading 1 nearest repeat), $(reading 0 nearest clamp)"
    shows '255 255' p.json -s 2x1
}

test_the_last_channel_of_a_pass_sets_a_buffers_filter_there() {
    half_lit .625 "$(reading 1 nearest clamp), $(reading 0 linear clamp)" ''
    shows '255 255' p.json -s 2x1
    half_lit .625 "$(reading 0 linear clamp)" "$(reading 1 nearest clamp)"
    shows '191 191' p.json -s 2x1
}

test_a_channel_that_is_wired_twice_is_named() {
    printf '%s\n' '#if 1' '#pragma iChannel1 audio' '#else' '#pragma iChannel1 keyboard' '#endif' \
        'void mainImage(out vec4 c, vec2 p) { c = vec4(iChannelResolution[1].y / 255.); }' >image.glsl
    says 'iChannel1 of image.glsl is wired twice' render . -s 1x1 -o a.png
    shows 3 . -s 1x1
}

test_many_notes_end_with_a_whole_line() {
    for n in 1 2 3 4 5 6 7 8; do
        printf '#pragma iChannel0 %d.glsl\nvoid mainImage(out vec4 o, vec2 p) { o = %s; }' $((n % 8 + 1)) \
            'texture(iChannel0, p) + texture(iChannel1, p) + texture(iChannel2, p) + texture(iChannel3, p)' >$n.glsl
    done
    cp 8.glsl image.glsl
    softfrag render . -s 1x1 -o a.png 2>notes
    [ "$(grep -c 'add #pragma iChannel[123] FILE$' notes)" = 20 ]
    tail -n 1 notes | grep -q 'further warnings are left out$'
}

test_a_project_pasted_from_a_web_page_keeps_its_channels_and_its_sound() {
    name=$(printf '\303\240.pgm')
    echo 'P2 1 1 255 77' >"$name"
    printf '# pragma iChannel0 %s nearest\n%s\n  vec2  mainSound(int n, float t) { return vec2(0.5); }' "$name" \
        'void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p); }' |
        sed "s/ /$(printf '\302\240')/g" >image.glsl
    shows 77 . -s 1x1
    softfrag render . --duration 0.01 -o a.wav
    [ "$(tail -c 2 a.wav | od -An -td2 | xargs)" = 16384 ]
}
