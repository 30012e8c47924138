# Moving inputs and sound that need no ffmpeg, and what is asked of a mock one. The real one is in
# tests/peer/video.test.sh.

shader() { echo "void mainImage(out vec4 o, vec2 p) { vec2 uv = p / iResolution.xy; $2; }" >"$1"; }

# Frame n of count.glsl has the red 10n, and show.glsl shows channel 0.
shaders() {
    shader count.glsl 'o = vec4(iFrame * 10, 0, 0, 255) / 255.'
    shader show.glsl 'o = texture(iChannel0, uv)'
}
count() { softfrag render count.glsl -s 1x1 "$@"; }

# reds ARGUMENT...: the red of each pixel.
reds() { pixels "$@" | awk '{ for (i = 1; i < NF; i += 4) printf "%s%s", (i > 1 ? " " : ""), $i }'; }
shows() {
    expected=$1
    shift
    got=$(reds "$@")
    [ "$got" = "$expected" ] || fail "render $*: expected $expected, got $got"
}

test_size_rate_and_length_follow_the_clip() {
    shaders
    softfrag render starfield -s 33x17 --frames 5 --fps 12 -o in.png
    softfrag render show.glsl --channel0 in.png -o out.png
    cmp in.png out.png
    softfrag render grain -p image=in.png -o 'f%d.ppm'
    softfrag render show.glsl --channel0 in.png -o one.ppm
    says "all 561 pixels" compare one.ppm one.ppm
    only_files count.glsl f0.ppm f1.ppm f2.ppm f3.ppm f4.ppm in.png one.ppm out.png show.glsl
}

test_a_frame_shows_the_picture_of_its_time() {
    shaders
    count --frames 4 --fps 2 -o in.png
    shows "0 10 20 30" show.glsl --channel0 in.png
    shows "0 0 10 20 20 30" show.glsl --channel0 in.png --fps 3
    shows "20 30" show.glsl --channel0 in.png --first-frame 2
    shows "20 30" show.glsl --channel0 in.png --time 1.2
    shows "20 30 0 10" show.glsl --channel0 in.png --first-frame 2 --frames 4
    shows "20 30 30 30" show.glsl --channel0 in.png:hold --first-frame 2 --frames 4
    shows "0 0 0 10 20 30" show.glsl --channel0 in.png:hold:at=1
    shows "10 20 30" show.glsl --channel0 in.png:at=-0.5
    refuses "its inputs end at 2 s" render show.glsl --channel0 in.png --first-frame 4 -o a.rgb
    shader time.glsl 'o = vec4(iChannelTime[1] * 20. / 255.)'
    shows "0 10 20 30 0" time.glsl --channel1 in.png --frames 5
}

test_frames_come_through_a_pipe_until_it_ends() {
    shaders
    for format in png apng ppm pam pfm hdr; do
        count --frames 3 --format $format -o - | shows "0 10 20" show.glsl --channel0 -
    done
    count --frames 3 -o - | shows "10 20" show.glsl --channel0 /dev/stdin --first-frame 1
    count --frames 3 --format rgba -o - | shows "0 10 20" show.glsl --channel0 -:size=1x1:rgba
    count --frames 2 -o - | shows "0 0 10 10 10" show.glsl --channel0 -:fps=30 --fps 60 --frames 5
    softfrag render gradient -s 8x6 --frames 3 --fps 25 --format y4m -o - |
        softfrag render show.glsl --channel0 - -o out.y4m
    head -n 1 out.y4m | grep -q "W8 H6 F25:1 "
    [ "$(grep -ac FRAME out.y4m)" = 3 ]
    count --frames 3 -o - | refuses "number of frames" render show.glsl --channel0 - -o a.apng
}

# The end is missing, so the first frames show only if they are read as they come.
test_an_apng_on_a_pipe_is_read_as_it_comes() {
    shaders
    count --frames 20 --fps 4 -o a.png
    head -c $(($(wc -c <a.png) - 20)) a.png >cut.png
    cat cut.png | shows "0 0 10 10 20" show.glsl --channel0 - --fps 8 --frames 5
    cat a.png | shows "180 190 190" show.glsl --channel0 - --first-frame 18 --frames 3
    cat a.png | softfrag render show.glsl --channel0 - --frames 20 -o b.png
    cmp a.png b.png
    cat a.png | refuses "cannot loop" render show.glsl --channel0 -:loop -o b.rgb
    count --format apng -o - | shows 0 show.glsl --channel0 - -s 1x1
}

# Their sizes are in no header. The pipe never ends, so it cannot be read whole first.
test_hdr_and_plain_netpbm_frames_are_read_as_they_come() {
    shaders
    softfrag render hash -p mode=pair -p cells=900 -s 900x600 -o a.hdr
    [ "$(wc -c <a.hdr)" -gt 1100000 ]
    expected=$(reds show.glsl --channel0 a.hdr:clamp -s 1x1)
    while cat a.hdr; do :; done |
        shows "$expected $expected $expected" show.glsl --channel0 - -s 1x1 --frames 3 --timeout 9
    yes 'P2 1 1 255 77' | shows "77 77" show.glsl --channel0 - --first-frame 500 --frames 2 --timeout 9
}

test_an_endless_picture_is_refused_from_its_start() {
    shaders
    count -o a.png
    { head -c 33 a.png && cat /dev/zero; } | refuses "standard input: the file is" render show.glsl --channel0 - --timeout 2 -o b.png
    { printf '\377\330\377\300\0\13\10\377\377\377\377\1\1\21\0' && yes; } |
        refuses "65535x65535 is past the limit" render show.glsl --channel0 - --timeout 2 -o b.png
}

test_y4m_may_have_nine_bits() {
    shaders
    printf 'YUV4MPEG2 W1 H1 C444p9\nFRAME\n\326\1\0\1\0\1' >a.y4m
    gives "255 255 255 255" show.glsl --channel0 a.y4m
}

test_a_pipe_that_stops_in_a_frame_harms_no_file() {
    shaders
    echo old >out.rgb
    for format in png apng ppm y4m hdr; do
        softfrag render starfield -s 40x30 --frames 3 --format $format -o - >whole
        head -c $(($(wc -c <whole) - 30)) whole |
            refuses "cut short" render show.glsl --channel0 - -o out.rgb
    done
    [ "$(cat out.rgb)" = old ]
}

test_a_clip_is_never_written_over() {
    shaders
    count --frames 3 -o in.png
    count --frames 3 -o 'f%d.png'
    refuses "would replace an input" render show.glsl --channel0 in.png -o in.png
    refuses "would replace an input" render show.glsl --channel0 'f%d.png' -o 'f%d.png'
}

test_mistaken_options_are_named() {
    shaders
    count -o still.png
    count --frames 2 -o raw.rgb
    refuses "is a still" render show.glsl --channel0 still.png:loop -o a.png
    refuses "raw.rgb:size=1920x1080" render show.glsl --channel0 raw.rgb -o a.png
    refuses "not 2x2 pixels of RGB" render show.glsl --channel0 raw.rgb:size=2x2 -o a.png
    refuses "'at=soon' is not one of" render show.glsl --channel0 still.png:at=soon -o a.png
    refuses "needs two clips" render show.glsl --channel0 raw.rgb:size=1x1 --overlap 1 -o a.png
    refuses "has no mainSound" render show.glsl -o a.wav
    refuses "--mute leaves nothing" render show.glsl --mute -o a.wav
}

test_buffers_see_each_earlier_picture_of_a_clip() {
    shaders
    count --frames 5 -o in.png
    mkdir sum
    printf '#pragma iChannel0 self\n#pragma iChannel1 video\n' >sum/a.glsl
    shader a 'o = texture(iChannel0, uv) + texture(iChannel1, uv)' && cat a >>sum/a.glsl
    (echo '#pragma iChannel0 a.glsl' && cat show.glsl) >sum/image.glsl
    shows "0 10 30 60 100" sum --channel1 in.png
    shows "60 100" sum --channel1 in.png --first-frame 3 --opaque
    count --frames 5 -o - | shows "60 100" sum --channel1 - --first-frame 3
    sed 's/iChannel1 video/iChannel1 in.png/' sum/a.glsl >a && mv a sum/a.glsl && mv in.png sum
    shows "100 100 110" sum -s 1x1 --first-frame 4 --frames 3
}

test_a_clip_can_be_a_sky() {
    shaders
    softfrag render count.glsl -s 16x8 --frames 3 -o in.png
    shader sky.glsl 'o = texture(iChannel0, vec3(1, 2, 3))'
    shows "0 10 20" sky.glsl --channel0 in.png:cube -s 1x1
}

test_two_clips_and_a_transition_are_one_command() {
    shaders
    echo 'vec4 transition(vec2 p) { return mix(getFromColor(p), getToColor(p), progress); }' >fade.glsl
    count --frames 5 --fps 10 -o a.png
    count --frames 5 --fps 10 --first-frame 20 -o b.png
    set -- fade.glsl --channel0 a.png --channel1 b.png
    shows "0 60 120 180 240" "$@"
    shows "60 120" "$@" --first-frame 1 --frames 2
    shows "0 10 20 30 125 220 230 240" "$@" --overlap 0.2
    shows "125 220" "$@" --overlap 0.2 --first-frame 4 --frames 2
    refuses "at most 0.5 s" render "$@" --overlap 1 -o a.rgb
}

test_motion_blur_averages_half_a_frame() {
    shader time.glsl 'o = vec4(iTime * 80. / 255.)'
    shows "15 95" time.glsl -s 1x1 --fps 1 --frames 2 --motion-blur 4
    (echo '#pragma iChannel0 a.glsl' && shader a 'o = texture(iChannel0, uv)' && cat a) >image.glsl
    cp time.glsl a.glsl
    shows "15 95" image.glsl -s 1x1 --fps 1 --frames 2 --motion-blur 4 --aa 3
}

# samples FILE: the first three of a WAV file, left and right.
samples() { od -An -v -j44 -N12 -td2 "$1" | xargs; }
lasts() { [ $((($(wc -c <"$1") - 44) / 4)) = "$2" ] || fail "$1 does not have $2 samples"; }

test_main_sound_renders_to_wav() {
    echo 'uniform float gain = 1.; vec2 mainSound(int n, float t) { return vec2(n, -gain * t * 44100.) / 32768.; }' >a.glsl
    softfrag render a.glsl -o a.wav
    lasts a.wav $((180 * 44100))
    [ "$(samples a.wav)" = "0 0 1 -1 2 -2" ]
    softfrag render a.glsl -p gain=2 --time 0.1 --duration 0.5 -o a.wav
    lasts a.wav 22050
    [ "$(samples a.wav)" = "4410 -8820 4411 -8822 4412 -8824" ]
    echo 'vec2 mainSound(float time) { return vec2(2, 0. / (time - time)); }' >old.glsl
    softfrag render old.glsl --duration 1 -o a.wav
    [ "$(samples a.wav)" = "32767 0 32767 0 32767 0" ]
    refuses "render it to a .wav" render a.glsl -o a.png
    refuses "a.webm: its sound may last at most" render hash --audio a.wav --duration 43201 -o a.webm
}

# The file is sparse. A header cannot hold its size, so the writer leaves all ones there.
test_a_wav_file_may_be_over_4_gib() {
    printf 'RIFF\377\377\377\377WAVEfmt \20\0\0\0\1\0\2\0\104\254\0\0\20\261\2\0\4\0\20\0data\377\377\377\377' >long.wav
    printf '\1\0\2\0\3\0\4\0\5\0\6\0' | dd of=long.wav bs=4 seek=$((11 + 25000 * 44100))
    softfrag render hash --audio long.wav --time 25000 --duration 1 -o end.wav
    [ "$(samples end.wav)" = "1 2 3 4 5 6" ]
}

test_a_project_has_a_sound_pass_and_music() {
    shaders
    mkdir toy
    echo 'const float level = 100. / 32768.;' >toy/common.glsl
    count --first-frame 10 -o toy/red.png
    printf '#pragma iChannel2 red.png\nvec2 mainSound(int n, float t) { return vec2(level, texture(iChannel2, vec2(0)).r * 255. / 32768.); }\n' >toy/sound.glsl
    cp count.glsl toy/image.glsl
    softfrag render toy --duration 0.01 -o toy/music.wav
    [ "$(samples toy/music.wav)" = "100 100 100 100 100 100" ]
    echo '#pragma iChannel0 music.wav' >>toy/image.glsl
    softfrag render toy --time 5 --duration 1 -o both.wav
    [ "$(samples both.wav)" = "200 200 200 200 200 200" ]
    echo 'broken' >>toy/sound.glsl
    refuses "sound.glsl:3" render toy -o a.wav
    rm toy/music.wav
    shows 0 toy -s 1x1
}

# The tone is in the middle of bin 100, at -40 dB in Web Audio's window.
tone() {
    echo 'vec2 mainSound(int n, float t) { return vec2(sin(float(n * 100 % 2048) * 6.2831853 / 2048.) / 21.); }' >tone.glsl
    softfrag render tone.glsl --duration 1.5 -o tone.wav
}

test_music_reaches_each_hosts_samplers() {
    tone
    shader toy.glsl 'o = texelFetch(iChannel0, ivec2(p.x < 1. ? 100 : 300, 0), 0)'
    shows "0 0 218 0 218 0" toy.glsl --channel0 tone.wav -s 2x1 --fps 2
    (echo '#pragma iChannel0 audio' && cat toy.glsl) >project.glsl
    shows "218 0" project.glsl --audio tone.wav -s 2x1 --time 1 --frames 1
    shows "218 0" project.glsl --channel0 tone.wav -s 2x1 --time 1 --frames 1
    echo '/*{"INPUTS": [{"NAME": "fft", "TYPE": "audioFFT", "MAX": 1024}, {"NAME": "wave", "TYPE": "audio"}]}*/
        void main() { gl_FragColor = gl_FragCoord.x < 1. ? IMG_PIXEL(fft, vec2(100.5, .5)) : IMG_PIXEL(wave, vec2(.5)); }' >isf.fs
    shows "0 128" isf.fs -s 2x1
    shows "219" isf.fs --audio tone.wav -s 1x1 --time 1 --frames 1
    echo '#version 410 core
        uniform float fGlobalTime; uniform sampler1D texFFT, texFFTSmoothed, texFFTIntegrated; out vec4 o;
        void main() { o = vec4(texelFetch(texFFT, 100, 0).r * 2.1, texelFetch(texFFTSmoothed, 100, 0).r * 2.1, texelFetch(texFFTIntegrated, 100, 0).r / 10., 1); }' >bonzo.glsl
    gives "51 51 140 255" bonzo.glsl --audio tone.wav -s 1x1 --time 1 --frames 1
}

# Logs its words, one a line, and fails.
mock_ffmpeg() {
    mkdir bin
    printf '#!/bin/sh\nprintf "%%s\\n" "$@" >>"%s/words"\necho "[error] it broke" >&2\nexit 1\n' "$PWD" >bin/ffmpeg
    chmod +x bin/ffmpeg
    PATH=$PWD/bin:$PATH
}
# Enough of a start for a file to count as Matroska.
movie() { printf '\032\105\337\243 and then some more' >"$1"; }

test_a_name_reaches_ffmpeg_only_as_a_file() {
    shaders
    mock_ffmpeg
    for name in -y 'concat:a|b' 'pipe:0' 'a b;$(touch x).m3u8' 'f%d.png'; do
        movie "./$name"
        refuses "$name: ffmpeg failed: [error] it broke" render show.glsl "--channel0=$name" -o a.png
        [ "$(grep -B6 -xF "file:$(pwd -P)/$name" words | xargs -0 echo | head -n 6 | xargs)" = \
            "matroska -protocol_whitelist file -format_whitelist matroska -i" ]
        rm words
    done
    [ ! -e x ] && [ ! -e a.png ]
}

test_a_playlist_never_reaches_ffmpeg() {
    shaders
    mock_ffmpeg
    mkdir toy
    movie outside.mkv
    for list in '#EXTM3U\n#EXTINF:1,\n../outside.mkv\n' 'ffconcat version 1.0\nfile ../outside.mkv\n'; do
        printf "$list" | tee toy/list.mp4 >toy/list.mp3
        refuses "not an image" render show.glsl --channel0 toy/list.mp4 -o a.png
        refuses "has no sound that" render show.glsl --audio toy/list.mp3 -o a.png
        for name in list.mp4 list.mp3; do
            (echo "#pragma iChannel0 $name" && cat show.glsl) >toy/image.glsl
            refuses $name render toy -o a.png
        done
    done
    ln -s ../outside.mkv toy/link.mkv
    for name in ../outside.mkv link.mkv; do
        (echo "#pragma iChannel0 $name" && cat show.glsl) >toy/image.glsl
        refuses "not among the media" render toy -o a.png
    done
    [ ! -e words ]
}

test_without_ffmpeg_a_video_says_what_to_install() {
    shaders
    movie a.mkv
    if PATH=/nowhere "$SOFTFRAG" render show.glsl --channel0 a.mkv -o a.png 2>said; then fail "no error"; fi
    grep -q "a.mkv: this format needs ffmpeg.*apt install ffmpeg" said
}

test_another_h264_encoder_stands_in_for_libx264() {
    mkdir bin
    cat >bin/ffmpeg <<'MOCK'
#!/bin/sh
for out; do :; done
case "$*" in
*-encoders) printf ' V..... %s \n' mpeg4 h264_nvenc $OTHER ;;
*h264_nvenc*) exit 1 ;;
*) cat >/dev/null; [ "$out" = - ] || echo "$*" >"${out#file:}" ;;
esac
MOCK
    chmod +x bin/ffmpeg
    PATH=$PWD/bin:$PATH
    refuses "no H.264 encoder that works here. Install one with libx264" render hash -s 8x8 -o a.mp4
    only_files bin
    export OTHER=h264_mf
    softfrag render hash -s 8x8 -o a.mp4
    grep -q -- "-c:v h264_mf -b:v" a.mp4
    refuses "for 10 bits" render hash -s 8x8 --depth 16 -o a.mp4
}
