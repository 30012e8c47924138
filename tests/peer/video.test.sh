# Video and sound through the real ffmpeg, which also makes the clips and judges the results.

make_with() { ffmpeg -v error -nostdin -y "$@"; }
probe() { ffprobe -v error -count_frames -select_streams "$2" -show_entries "stream=$3" -of csv=p=0 "$1" | sed -n '1s/,*$//p'; }
is() { [ "$1" = "$2" ] || fail "expected $2, got $1"; }

# near TOLERANCE 'GOT...' 'EXPECTED...'
near() {
    echo "$2;$3" | awk -F';' -v most="$1" '{ n = split($1, a, " "); bad = n != split($2, b, " ")
        for (i = 1; i <= n; i++) if (a[i] - b[i] > most || b[i] - a[i] > most) bad = 1; exit bad }' ||
        fail "expected $3, got $2"
}

shaders() {
    echo 'void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p / iResolution.xy); }' >show.glsl
    echo 'void main() { gl_FragColor = vec4(1, .5, 0, gl_FragCoord.x < 16. ? 0. : gl_FragCoord.x < 32. ? .6 : 1.); }' >veil.glsl
}

# beeping FILE OPTION...: four seconds at 30000/1001, with a flash and a click at frame 60.
beeping() {
    file=$1
    shift
    make_with -f lavfi -i "color=black:s=32x16:r=30000/1001:d=4,geq=lum='if(eq(N,60),235,16)':cb=128:cr=128" \
        -f lavfi -i "aevalsrc='if(between(t,2.002,2.1),.5*sin(6283*(t-2.002)),0)':s=48000:d=4" "$@" "$file"
}

# When the flash and the click come, in ms, as a player has them.
flash() {
    ffprobe -v error -f lavfi "movie=$1,signalstats" -show_entries frame=best_effort_timestamp_time:frame_tags=lavfi.signalstats.YAVG \
        -of csv=p=0 | awk -F, '$2 > 100 { printf "%d", $1 * 1000; exit }'
}
click() {
    make_with -copyts -i "$1" -af aresample=8000:async=1:min_comp=0.0001:first_pts=0 -ac 1 -f s16le - | od -An -v -td2 -w2 |
        awk '!at && ($1 > 4000 || $1 < -4000) { at = NR } END { printf "%d", at / 8 }'
}

# The pixel at X,4 of a file's first frame.
played() {
    x=$1
    shift
    make_with "$@" -frames:v 1 -vf "scale=flags=accurate_rnd+full_chroma_int,format=rgba,crop=1:1:$x:4" -f rawvideo - | od -An -tu1 | xargs
}

test_a_filter_keeps_size_rate_length_and_sound() {
    shaders
    beeping in.mp4
    softfrag render show.glsl --channel0 in.mp4 -o out.mp4
    is "$(probe out.mp4 v width,height,r_frame_rate,nb_read_frames)" 32,16,30000/1001,120
    is "$(make_with -i out.mp4 -map a -c copy -f md5 -)" "$(make_with -i in.mp4 -map a -c copy -f md5 -)"
    softfrag render show.glsl --channel0 in.mp4 --mute -o out.mp4
    is "$(probe out.mp4 a codec_name)" ""
}

test_sound_stays_in_step() {
    shaders
    beeping a.mp4
    beeping a.ts -c:v libx264 -c:a aac
    beeping late.mkv -vf setpts=PTS+15 -af adelay=500 -enc_time_base 1/48000 -c:a flac
    while read -r due clip output options; do
        softfrag render show.glsl --channel0 "$clip" $options -o "$output"
        near 10 "$(flash "$output") $(click "$output")" "$due $due"
    done <<CASES
2002 a.mp4 out.mp4
2002 a.mp4 out.webm
1001 a.mp4 out.mov --first-frame 30
2002 a.ts out.mp4
2002 late.mkv out.mp4
3003 a.ts:at=1.001 out.mp4
1001 late.mkv:at=-1.001 out.mp4
CASES
}

test_a_split_run_has_the_frames_of_a_whole_one() {
    shaders
    make_with -f lavfi -i testsrc2=s=32x16:r=30:d=9 -x264-params open-gop=1:keyint=45 a.mp4
    make_with -i a.mp4 -vf "select='not(mod(n,7))+lt(n,100)'" -enc_time_base 1/1000 uneven.mkv
    make_with -ss 1.3 -i a.mp4 -c copy trimmed.mov
    make_with -i a.mp4 -c copy a.ts
    for case in a.mp4:30 a.mp4:24 uneven.mkv:30 trimmed.mov:30 a.ts:30; do
        set -- show.glsl --channel0 "${case%:*}" --fps "${case#*:}"
        softfrag render "$@" -o whole.rgb
        softfrag render "$@" --first-frame 178 -o part.rgb
        tail -c +$((178 * 32 * 16 * 3 + 1)) whole.rgb | cmp - part.rgb
    done
}

test_a_varying_rate_shows_each_picture_in_its_time() {
    shaders
    make_with -f lavfi -i "color=s=2x2:r=10:d=1,format=gbrp,geq=r=N*10:g=0:b=0,select='eq(n,0)+between(n,3,4)+gte(n,8)'" -c:v ffv1 a.mkv
    is "$(pixels show.glsl --channel0 a.mkv -s 1x1 | awk '{ for (i = 1; i < NF; i += 4) printf "%s ", $i }')" \
        "0 0 0 30 40 40 40 40 80 90 "
}

test_a_phones_clip_is_upright_and_true_to_colour() {
    shaders
    softfrag render gradient -s 32x16 -p inner=.8,.3,.1 -p outer=.8,.3,.1 -p line=.8,.3,.1 -o flat.png
    for case in yuv420p:tv:bt709 yuv420p:pc:bt709 yuv420p10le:tv:bt709 yuv422p10le:pc:smpte170m yuv444p:tv:bt2020nc; do
        IFS=: read -r format range matrix <<CASE
$case
CASE
        make_with -i flat.png -vf "scale=out_range=$range:out_color_matrix=${matrix%nc}:flags=accurate_rnd,format=$format" \
            -color_range $range -colorspace $matrix -crf 1 a.mp4
        near 2 "$(pixels show.glsl --channel0 a.mp4 -s 1x1)" "204 77 26 255"
    done
    make_with -f lavfi -i "color=s=32x16:d=0.2,drawbox=0:0:16:8:white:fill" a.mp4
    make_with -display_rotation 90 -i a.mp4 -c copy turned.mp4 2>/dev/null ||
        make_with -i a.mp4 -c copy -metadata:s:v rotate=90 turned.mp4
    softfrag render show.glsl --channel0 turned.mp4 -o ours.ppm
    make_with -i turned.mp4 -frames:v 1 theirs.ppm
    says "all 512 pixels" compare ours.ppm theirs.ppm --tolerance 2
    is "$(probe ours.ppm v width,height)" 16,32
}

test_a_gif_loops_at_its_own_pace() {
    shaders
    softfrag render starfield -s 32x16 --frames 6 --fps 10 -o a.gif
    softfrag render show.glsl --channel0 a.gif --frames 12 -o ours.rgb
    make_with -i a.gif -f rawvideo -pix_fmt rgb24 once.rgb
    cat once.rgb once.rgb | cmp - ours.rgb
}

test_alpha_is_kept_or_else_put_over_black() {
    shaders
    for format in mov webm gif mp4 webp jpg exr; do
        softfrag render veil.glsl -s 48x16 -o a.$format
    done
    near 3 "$(played 24 -i a.mov) $(played 24 -c:v libvpx-vp9 -i a.webm) $(played 24 -i a.webp)" \
        "255 128 0 153 255 128 0 153 255 128 0 153"
    is "$(played 8 -i a.gif | cut -d' ' -f4) $(played 40 -i a.gif)" "0 255 128 0 255"
    for format in mp4 jpg; do
        near 3 "$(played 8 -i a.$format) $(played 24 -i a.$format)" "0 0 0 255 153 77 0 255"
    done
    for format in mov webm webp exr; do
        near 3 "$(pixels show.glsl --alpha --channel0 a.$format -s 48x16 --region 24,4,1,1)" "255 128 0 153"
    done
}

test_a_moving_shape_leaves_no_trail_in_a_gif() {
    echo 'void main() { gl_FragColor = vec4(iFrame % 2, 1, 0, int(gl_FragCoord.x) == iFrame); }' >dot.glsl
    softfrag render dot.glsl -s 4x1 --frames 4 --fps 10 -o a.gif
    is "$(make_with -i a.gif -vf alphaextract -f rawvideo - | od -An -tu1 | xargs)" \
        "255 0 0 0 0 255 0 0 0 0 255 0 0 0 0 255"
}

test_depth_and_quality() {
    for format in mp4 webm; do
        softfrag render gradient -s 32x16 --depth 16 -o a.$format
        is "$(probe a.$format v pix_fmt)" yuv420p10le
    done
    for format in mp4 webm gif jpg webp; do
        for quality in 10 95; do softfrag render skybox -s 96x64 --quality $quality -o $quality.$format; done
        [ $(wc -c <10.$format) -lt $(wc -c <95.$format) ] || fail "$format ignores the quality"
    done
}

test_stills_come_back() {
    set -- skybox -s 65x33
    softfrag render "$@" -o a.png
    softfrag render "$@" -o a.pfm
    softfrag render "$@" --quality 100 -o a.webp
    softfrag render "$@" --quality 100 -o a.jpg
    softfrag render "$@" -o a.exr
    softfrag render "$@" --depth 16 -o half.exr
    softfrag compare a.png a.webp
    softfrag compare a.png a.jpg --tolerance 12
    softfrag compare a.pfm a.exr
    echo 'void main() { gl_FragColor = vec4(1000, -2, .25, 1); }' >bright.glsl
    softfrag render bright.glsl -s 2x2 -o a.pfm
    softfrag render bright.glsl -s 2x2 --depth 16 -o half.exr
    softfrag compare a.pfm half.exr
    for format in webp exr; do
        head -c 400 a.$format >cut.$format
        refuses "cut.$format: the file is cut short" convert cut.$format out.png
    done
}

test_music_sets_the_length_and_goes_into_the_video() {
    make_with -f lavfi -i "aevalsrc='if(gte(t,1),.5*sin(6283*t),0)':s=48000:d=2" a.mp3
    echo 'void mainImage(out vec4 o, vec2 p) { o = texelFetch(iChannel0, ivec2(46, 0), 0).rrrr; }' >meter.glsl
    softfrag render meter.glsl --channel0 a.mp3 -s 16x16 --fps 25 -o out.mp4
    near 2 "$(probe out.mp4 v nb_read_frames)" 50
    near 10 "$(flash out.mp4) $(click out.mp4)" "1040 1000"
    softfrag render meter.glsl --channel0 a.mp3 -s 1x1 -o whole.rgb
    softfrag render meter.glsl --channel0 a.mp3 -s 1x1 --first-frame 62 -o part.rgb
    tail -c +$((62 * 3 + 1)) whole.rgb | cmp - part.rgb
    softfrag render hash -s 16x16 --frames 150 --format ppm -o - | softfrag render grain -p image=- --audio a.mp3 -o piped.mp4
    is "$(probe piped.mp4 v nb_read_frames)" 150
    near 10 "$(click piped.mp4)" 1000
}

test_main_sound_goes_into_the_video() {
    echo 'vec2 mainSound(int n, float t) { return vec2(t > 1. ? sin(6283. * t) * .5 : 0.); }
        void mainImage(out vec4 o, vec2 p) { o = vec4(iTime >= 1.); }' >toy.glsl
    mkdir temporary
    TMPDIR=$PWD/temporary softfrag render toy.glsl -s 16x16 --time 0.5 --duration 1 --fps 10 -o a.webm
    near 10 "$(flash a.webm) $(click a.webm)" "500 500"
    rmdir temporary
}

test_a_transition_joins_two_clips_and_their_sound() {
    echo 'vec4 transition(vec2 p) { return mix(getFromColor(p), getToColor(p), progress); }' >fade.glsl
    make_with -f lavfi -i color=s=32x16:r=30000/1001:d=2.002 -f lavfi -i anullsrc=d=2 a.mp4
    beeping b.mp4
    softfrag render fade.glsl --channel0 a.mp4 --channel1 b.mp4 --overlap 1 -o out.mp4
    is "$(probe out.mp4 v nb_read_frames)" 150
    near 10 "$(flash out.mp4) $(click out.mp4)" "3003 3003"
}

cut_short() { head -c $(($(wc -c <$1) * 2 / 3 + 7)) $1 >cut-$1; }

# ffmpeg takes each of these for a shorter file.
test_a_cut_stream_is_refused() {
    shaders
    make_with -f lavfi -i testsrc2=s=64x48:d=1 -f lavfi -i sine=d=1 a.mp4
    make_with -i a.mp4 a.ts a.m2ts a.flv a.ogv a.mpg a.asf -ar 48000 a.mxf a.flac a.aiff a.opus
    for name in a.ts a.m2ts a.flv a.ogv a.mpg a.asf a.mxf a.flac a.aiff a.opus; do
        cut_short $name
        refuses "cut-$name is cut short" render show.glsl --channel0 cut-$name -o out.ppm
        printf 'TAG and a title' >>$name
        softfrag list show.glsl --channel0 $name
    done
}

test_music_that_the_decoder_complains_of_goes_into_the_video() {
    make_with -f lavfi -i sine=d=0.5 a.mp3
    cat a.mp3 a.mp3 >joined.mp3
    softfrag render hash -s 16x16 --fps 10 --audio joined.mp3 -o out.mp4
    near 0.15 "$(probe out.mp4 a duration)" 1.05
}

test_a_bad_clip_gives_one_message_and_harms_no_file() {
    shaders
    make_with -f lavfi -i testsrc2=s=64x48:d=2 mute.mp4
    echo old >out.mp4
    make_with -i mute.mp4 a.mkv a.avi a.gif a.mov -movflags +faststart fast.mp4
    for name in a.mkv a.avi a.gif a.mov fast.mp4; do
        cut_short $name
        refuses "cut-$name is cut short" render show.glsl --channel0 cut-$name -o out.mp4
    done
    make_with -f lavfi -i sine=d=1 blind.mp4
    refuses "blind.mp4 has no picture" render show.glsl --channel0 blind.mp4 -o out.mp4
    refuses "mute.mp4 has no sound" render hash --audio mute.mp4 -o out.mp4
    refuses "would replace an input" render show.glsl --channel0 mute.mp4 -o mute.mp4
    [ "$(cat out.mp4)" = old ]
    [ -z "$(ls -A | grep softfrag)" ]
}

test_any_name_is_a_file() {
    shaders
    beeping a.mp4 -t 0.2
    for name in -i.mp4 'concat:a.mp4|a.mp4' "it's a, [b];c.m3u8" '50%d.png' 'Error.mp4'; do
        cp a.mp4 "./$name"
        softfrag render show.glsl "--channel0=$name" -o out.mp4
        is "$(probe out.mp4 v nb_read_frames)" 6
    done
}
