# compare and convert on files of several frames.

# clip FORMAT NAME OPTION...: four frames at 4 a second, through standard output.
clip() {
    format=$1 name=$2
    shift 2
    softfrag render starfield -s 32x18 --fps 4 --frames 4 -p radius=0.2@0 -p radius=0.2@0.25 "$@" \
        --format "$format" -o - >"$name"
}

test_compare_names_the_first_frame_that_differs() {
    for format in apng ppm pam png pfm hdr; do
        clip $format a
        clip $format later -p radius=0.4@0.5
        clip $format short --frames 3
        says "all 576 pixels are equal in all 4 frames" compare a a
        exits 1 "different: in frame 2," compare a later
        exits 1 "only one has a frame 3, as they have 3 and 4 frames" compare short a
        says "same within the tolerance: in frame" compare a later --max-pixels 576
    done
}

test_the_map_shows_the_frame_that_differs() {
    clip apng a.png
    clip ppm later.ppm -p radius=0.4@0.5
    clip png a2.png --first-frame 2 --frames 1
    clip png later2.png --first-frame 2 --frames 1 -p radius=0.4@0.5
    exits 1 "in frame 2," compare a.png later.ppm --diff map.png
    exits 1 "different" compare a2.png later2.png --diff expected.png
    cmp map.png expected.png
}

test_convert_keeps_the_frames_and_their_rate() {
    clip apng a.png
    clip ppm a.ppm
    cp a.png b.png
    softfrag convert b.png b.png
    cmp a.png b.png
    softfrag convert a.png - | cmp - a.png
    softfrag convert a.png b.ppm
    cmp a.ppm b.ppm
    softfrag convert a.ppm - --fps 4 | cmp - a.png
    softfrag convert a.png small.rgb -s 4x2
    [ "$(wc -c <small.rgb)" -eq $((4 * 4 * 2 * 3)) ]
}

test_no_command_drops_frames() {
    clip ppm a.ppm -s 24x4
    refuses "a.ppm has 4 frames, and a.hdr can hold only one" convert a.ppm a.hdr
    refuses "a.ppm has 4 frames, and --layout" convert a.ppm sky --layout faces
    refuses "would replace an input" render grain -p image=a.ppm -o a.ppm
    head -c -1 a.ppm >cut.ppm
    refuses "cut.ppm: frame 3: the file is cut short" convert cut.ppm b.png
    refuses "cut short" compare a.ppm cut.ppm
    only_files a.ppm cut.ppm
}
