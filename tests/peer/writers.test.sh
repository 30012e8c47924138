# What other programs make of our files: pngcheck, and ffmpeg as both encoder and player.

probe() { ffprobe -v error -count_frames -show_entries "stream=$2" -of csv=p=0 "$1"; }
play() { ffmpeg -v error -nostdin -i "$@"; }

test_pngcheck_passes_every_kind_of_png() {
    for effect in starfield gaussian; do
        for options in "-s 1x1" "-s 17x3" "-s 1921x301" "-s 701x333 --depth 16" "-s 701x333 --frames 3"; do
            for compression in fast best; do
                softfrag render $effect $options --compression $compression -o a.png
                pngcheck -q a.png
            done
        done
    done
}

test_an_apng_plays_back_exactly() {
    set -- starfield -s 701x333 --duration 0.2 --fps 30
    softfrag render "$@" -o a.png
    softfrag render "$@" -o ours.rgb
    [ "$(probe a.png r_frame_rate,nb_read_frames)" = 30/1,6 ]
    play a.png -f rawvideo -pix_fmt rgb24 - | cmp - ours.rgb
}

test_ffmpeg_reads_the_plain_formats_exactly() {
    for depth in 8 16; do
        if [ $depth = 8 ]; then rgb=rgb24 rgba=rgba; else rgb=rgb48be rgba=rgba64be; fi
        for format in ppm pam rgb rgba; do softfrag render gaussian -s 65x33 --depth $depth -o a.$format; done
        play a.ppm -f rawvideo -pix_fmt $rgb - | cmp - a.rgb
        play a.pam -f rawvideo -pix_fmt $rgba - | cmp - a.rgba
    done
}

# Read as BT.601, this green would be off by more than 20 levels.
test_video_keeps_its_colours_and_says_how() {
    green=0.1,0.8,0.2
    set -- gradient -s 64x48 -p inner=$green -p outer=$green -p line=$green
    softfrag render "$@" -o expected.ppm
    for format in mp4 webm mov; do
        softfrag render "$@" --frames 2 -o a.$format
        [ "$(probe a.$format color_range,color_space,color_transfer,color_primaries)" = tv,bt709,bt709,bt709 ]
        play a.$format -frames:v 1 -y played.ppm
        softfrag compare expected.ppm played.ppm --tolerance 3
    done
}

test_two_seconds_are_sixty_frames_at_odd_sizes_too() {
    for case in mp4:66,34 mov:66,34 webm:65,33 gif:65,33; do
        softfrag render starfield -s 65x33 --duration 2 --fps 30 -o "a.${case%:*}"
        [ "$(probe "a.${case%:*}" width,height,nb_read_frames)" = "${case#*:},60" ] || fail "$case"
    done
}

test_padding_repeats_the_edge_and_scales_nothing() {
    softfrag render gradient -s 1x1 -o expected.ppm
    softfrag render gradient -s 1x1 -o a.mp4
    play a.mp4 -vf format=rgb24,crop=1:1:1:1 corner.ppm
    softfrag compare expected.ppm corner.ppm --tolerance 3
}

test_a_fast_gif_keeps_its_length_at_fifty_frames_a_second() {
    softfrag render starfield -s 64x48 --duration 1 -o a.gif
    [ "$(probe a.gif nb_read_frames)" = 50 ]
}

test_video_can_go_down_a_pipe() {
    for format in mp4 webm; do
        softfrag render starfield -s 64x48 --frames 5 --format $format -o - | cat >piped
        [ "$(probe piped nb_read_frames)" = 5 ]
    done
}

test_video_on_a_full_disk_fails() {
    for format in mp4 webm gif; do
        refuses "ffmpeg failed" render hash -s 64x48 --format $format -o /dev/full
    done
}

test_a_failure_is_reported_with_its_cause() {
    refuses "invalid width x height (16386x2)" render hash -s 16386x2 -o a.mp4
    refuses "No space left on device" render hash -s 64x48 --format mp4 -o /dev/full
}

test_a_parent_that_ignores_sigchld_changes_nothing() {
    env --ignore-signal=CHLD "$SOFTFRAG" render hash -s 64x48 --frames 3 -o a.webm
    [ "$(probe a.webm nb_read_frames)" = 3 ]
    cp a.webm old.webm
    mkdir bin
    printf '#!/bin/sh\n%s "$@"\nkill -9 $$\n' "$(command -v ffmpeg)" >bin/ffmpeg
    chmod +x bin/ffmpeg
    status=0
    PATH=$PWD/bin:$PATH env --ignore-signal=CHLD "$SOFTFRAG" render gradient -s 8x8 -o a.webm || status=$?
    [ $status = 2 ]
    cmp a.webm old.webm
}

# ffmpeg stores only the rectangles that change, and blends or disposes of them.
test_an_apng_from_ffmpeg_is_read_exactly() {
    ffmpeg -v error -f lavfi -i testsrc=s=96x54:r=10:d=2,format=rgba,colorkey=red -c:v pam -f image2pipe clip.pam
    for pixels in rgb24 rgba rgba64be; do
        ffmpeg -v error -f pam_pipe -r 10 -i clip.pam -pix_fmt $pixels -y clip.apng
        play clip.apng -c:v pam -f image2pipe -y played.pam
        says "in all 20 frames" compare clip.apng played.pam
    done
    softfrag convert clip.apng clip.mp4
    [ "$(probe clip.mp4 r_frame_rate,nb_read_frames)" = 10/1,20 ]
}
