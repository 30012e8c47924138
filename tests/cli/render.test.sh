test_every_command_has_help() {
    says "render a shader" --help
    for command in list render compare test view convert port; do
        says "usage: softfrag $command" $command --help
    done
    refuses "usage"
    refuses "softfrag render" rendre
}

test_list_shows_effects_and_parameters() {
    says starfield list
    says "radius=0.013" list starfield
    says "grey|pair|columns|uv" list hash
    refuses "did you mean 'gaussian'" list gausian
}

test_list_shows_integers_in_full() {
    echo 'in vec4 aPosition; void main() { gl_Position = aPosition; }' >a.vert
    echo 'uniform int n = 123456789; void main() { gl_FragColor = vec4(n); }' >a.frag
    says "to 536870912)" list a.frag --vertex a.vert
    says "n=123456789 " list a.frag
}

test_options_may_follow_operands_in_any_environment() {
    export POSIXLY_CORRECT=1
    softfrag render -s 2x2 gradient -o a.png
    softfrag convert a.png -s 1x1 -- -b.png
    says "all 1 pixel" compare -- -b.png -b.png
    refuses "did not expect 'hash'" render gradient hash grain -o a.png
}

test_bad_input_is_named_and_leaves_no_file() {
    refuses "did you mean 'starfield'" render starfeild -o a.png
    refuses "did you mean 'radius'" render starfield -p radis=1 -o a.png
    refuses "cells must be from 1" render hash -p cells=0 -o a.png
    refuses "finite" render hash -p cells=inf -o a.png
    refuses "grey|pair" render hash -p mode=gray -o a.png
    refuses "NAME=VALUE" render hash -p cells -o a.png
    refuses "each side must be" render hash -s 0x10 -o a.png
    refuses "each side must be" render hash -s 1000000x10 -o a.png
    refuses "WIDTHxHEIGHT" render hash -s 99999999999x1 -o a.png
    refuses "outside the 10x10" render hash -s 10x10 --region 5,5,6,1 -o a.png
    refuses "--time takes a number" render hash --time nan -o a.png
    refuses "--frames or --duration" render hash --frames 2 --duration 1 -o a.png
    refuses "did you mean --threads" render hash --treads 2 -o a.png
    refuses "--fps needs a value" render hash -o a.png --fps
    refuses "-s input needs an image" render hash -s input -o a.png
    refuses "are for GLSL" render hash --channel0 x.png -o a.png
    refuses "-o out.png" render hash
    refuses "missing/a.png" render hash -o missing/a.png
    [ -z "$(ls -A)" ]
}

test_a_message_cannot_drive_the_terminal() {
    refuses "a?[2J" render "$(printf 'a\033[2J')" -o a.png
}

test_a_duration_leaves_out_its_end() {
    softfrag render hash -s 2x2 --duration 2 --fps 30 -o 'f%03d.ppm'
    [ "$(ls | wc -l)" -eq 60 ] && [ -f f000.ppm ] && [ -f f059.ppm ] || fail "$(ls)"
    [ "$(softfrag render hash -s 1x1 --duration 0.07 --fps 100 --format rgb -o - | wc -c)" -eq 21 ]
}

test_a_split_run_gives_the_files_of_a_whole_one() {
    set -- starfield -s 64x36 -p radius=0.2 -p speed=0@0 -p speed=9@1 --time 0.3
    mkdir whole split
    softfrag render "$@" --frames 6 -o 'whole/%d.png'
    softfrag render "$@" --frames 2 -o 'split/%d.png'
    softfrag render "$@" --first-frame 2 --frames 4 -o 'split/%d.png'
    diff -r whole split
    exits 1 different compare whole/0.png whole/5.png
}

test_regions_add_up_to_the_frame() {
    softfrag render gaussian -s 33x20 -o whole.rgba
    softfrag render gaussian -s 33x20 --region 0,0,33,7 -o top.rgba
    softfrag render gaussian -s 33x20 --region 0,7,33,13 -o bottom.rgba
    cat top.rgba bottom.rgba | cmp - whole.rgba
}

test_skip_existing_fills_only_the_gaps() {
    set -- starfield -s 16x9 -p radius=0.3 -p speed=20 --frames 6
    softfrag render "$@" -o 'whole%d.png'
    for n in 0 2 3; do echo kept >f$n.png; done
    : >f1.png
    softfrag render "$@" -o 'f%d.png' --skip-existing
    for n in 0 2 3; do grep -q kept f$n.png; done
    for n in 1 4 5; do cmp f$n.png whole$n.png; done
}

test_a_timeout_ends_the_run_and_progress_stays_off_pipes() {
    refuses "--timeout 0.7" render gradient --frames 10000000 --timeout 0.7 --format rgb -o /dev/null
    [ "$(wc -l <"$scratch/said")" -eq 1 ] && ! grep -q left "$scratch/said"
}

test_compare_counts_and_measures() {
    printf 'P2 3 1 255 10 20 30\n' >a.pgm
    printf 'P2 3 1 255 10 21 35\n' >b.pgm
    says "same" compare a.pgm a.pgm
    exits 1 "2 of 3 pixels differ (66.7%), by up to 5 of 255 levels at 2,0" compare a.pgm b.pgm
    exits 1 "1 of 3 pixels" compare a.pgm b.pgm --tolerance 4 --diff where.ppm
    [ "$(tail -c 6 where.ppm | od -An -tu1 | tr -s ' ')" = " 40 80 255 255 5 0" ]
    says "same within" compare a.pgm b.pgm --tolerance 5
    says "same within" compare a.pgm b.pgm --max-pixels 2
    refuses "none.png" compare a.pgm none.png
}

test_compare_sees_size_alpha_depth_and_nan() {
    softfrag render gaussian -s 9x9 -o a.png
    softfrag render gaussian -s 9x9 -p opacity=0.5 -o alpha.png
    softfrag render gaussian -s 9x8 -o short.png
    softfrag render gaussian -s 9x9 --depth 16 -o deep.png
    exits 1 different compare a.png alpha.png
    exits 1 "9x9 and 9x8" compare a.png short.png --tolerance 255 --max-pixels 999
    exits 1 different compare a.png deep.png
    says "same within" compare a.png deep.png --tolerance 0.51
    printf 'Pf\n1 1\n-1\n\000\000\300\177' >nan.pfm
    exits 1 NaN compare nan.pfm nan.pfm --tolerance 255
}

test_an_option_is_never_guessed_or_ignored() {
    refuses "did you mean --frames" render hash --frame 5 -o a.png
    refuses "did you mean --output" render hash -output=a.png
    refuses "needs a time too" render hash -p cells=2@0 -p cells=3 -o a.png
    refuses "are for GLSL" render hash --alpha -o a.png
    refuses "are for projects" render hash --stand-ins -o a.png
    refuses "%04d" render hash --frames 2 -o 'f####.png'
    refuses "set by --time" render hash -p iTime=2 -o a.png
    refuses "'nearst' is not one of" render grain -p image=a.png:nearst -o a.png
    refuses "is not a shader" render photo.jpg -o a.png
    refuses "softfrag render hash" hash -o a.png
    [ -z "$(ls -A)" ]
    softfrag render hash -s2x2 --time=-1 --fps 1 -pcells=2 -oa.png
}

test_an_output_never_replaces_a_source() {
    echo 'void main() { gl_FragColor = vec4(1); }' >a.glsl
    softfrag render hash -s 2x2 -o a.png
    refuses "would replace an input" render a.glsl --format png -o ./a.glsl
    refuses "would replace an input" compare a.png a.png --diff a.png
}

# Searching all the keys for each frame and parameter would take over a minute.
test_a_key_for_every_frame_costs_little() {
    softfrag render gradient -s 1x1 --fps 1 --frames 400000 --timeout 20 -p outer=0 --format rgb -o - \
        $(awk 'BEGIN { for (i = 20000; i >= 0; i--) print "-pline=" i % 2 "@" i }') -p band=0,1 >out.rgb
    [ "$(od -An -tu1 -j 59994 -N 9 out.rgb | xargs)" = '0 0 0 255 255 255 0 0 0' ]
}

test_an_effect_saved_as_linear_light_converts_back_to_its_picture() {
    softfrag render hash -p mode=pair -s 300x20 -o cells.png
    for effect in 'hash --aa 2' 'starfield -p radius=.3 -p glow=1' gradient 'gaussian -p color=.5,.2,.9' \
        grain 'grain -p image=cells.png -p amount=.2'; do
        softfrag render $effect -s 300x20 -o direct.ppm
        softfrag render $effect -s 300x20 -o light.pfm
        softfrag convert light.pfm back.ppm
        softfrag compare direct.ppm back.ppm --tolerance 1
    done
    softfrag render grain -p image=light.pfm -p amount=0 -s input -o same.pfm
    softfrag compare light.pfm same.pfm --tolerance 0.01
    echo 'void main() { gl_FragColor = vec4(.5); }' >half.frag
    softfrag render half.frag -s 1x1 -o half.pfm
    [ "$(tail -c 4 half.pfm | od -An -tx1 | xargs)" = '00 00 00 3f' ]
}
