# No command writes over a file that it reads, however it came to read it.

# keeps FILE ARGUMENT...: the command is refused, and the file is as it was.
keeps() {
    kept=$1
    shift
    cp "$kept" "$scratch/before"
    refuses "would replace an input" "$@"
    cmp "$kept" "$scratch/before"
}

make_sky() {
    softfrag render skybox -p projection=strip -s 48x8 -o strip.png
    softfrag convert strip.png sky --layout faces
}

test_a_pattern_that_hits_an_input_writes_no_frame() {
    softfrag render hash -s 8x8 -o f1.png
    keeps f1.png render grain -p image=f1.png --frames 3 -o f%d.png
    only_files f1.png
    ln -s f1.png g2.png
    keeps f1.png render grain -p image=f1.png:clamp --frames 3 -o ./g%d.png
    softfrag render grain -p image=f1.png -s input --first-frame 2 -o f%d.png
    softfrag render grain -p image=f1.png -s input --frames 3 --skip-existing -o f%d.png
    only_files f0.png f1.png f2.png g2.png
}

test_a_run_from_a_pipe_may_reach_any_frame() {
    echo 'void main() { gl_FragColor = texture(iChannel0, vec2(0)) + texture(iChannel1, vec2(0)); }' >a.glsl
    mkdir d5000007
    softfrag render hash -s 1x1 --frames 2 -o frames.ppm
    softfrag render hash -s 1x1 -o d5000007/f200000.png
    set -- render a.glsl --channel0 - --channel1 d5000007/f200000.png
    keeps d5000007/f200000.png "$@" -o d5000007/f%04d.png <frames.ppm
    keeps d5000007/f200000.png "$@" -o d%d7/f200000.png <frames.ppm
    softfrag "$@" -o d5000007/g%d.png <frames.ppm
    only_files a.glsl d5000007 frames.ppm
}

test_an_image_named_as_input_and_output_is_filtered_in_place() {
    softfrag render hash -s 8x8 -o a.png
    softfrag render grain -p image=a.png -s input -o expected.png
    softfrag render grain -p image=a.png:clamp -s input -o ./a.png
    cmp a.png expected.png
    make_sky
    softfrag convert sky sky --layout faces -s 4x4
    exits 1 "4x4 and 8x8" compare sky/nz.png a.png
}

test_the_faces_of_a_sky_are_kept() {
    make_sky
    for face in px nx py ny pz nz; do
        keeps sky/$face.png render skybox -p sky=sky --threads 3 -o sky/$face.png
    done
    keeps sky/px.png convert sky sky/px.png --layout cross
    cp strip.png a_nz.png
    keeps a_nz.png convert a_nz.png a.png --layout faces
    only_files a_nz.png sky strip.png
}

test_included_files_are_kept() {
    echo 'const float k = .5;' >k.h
    printf '#include "k.h"\nvoid main() { gl_FragColor = vec4(k); }\n' >a.glsl
    softfrag render a.glsl -s 2x2 -o a.png
    keeps k.h render a.glsl --format png -o k.h
    keeps k.h port a.glsl -o k.h
    keeps a.glsl port a.glsl -o a.glsl
}

test_the_files_of_a_project_are_kept() {
    mkdir P
    softfrag render hash -s 8x8 -o P/t.png
    printf 'BIN\0\1\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0x' >P/v.bin
    printf '%s\n' '#pragma iChannel0 t.png' '#pragma iChannel1 v.bin' \
        'void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + texture(iChannel1, p.xyx); }' \
        >P/image.glsl
    softfrag render P -s 2x2 -o P/out.png
    for input in t.png v.bin image.glsl; do keeps P/$input render P --format png -o P/$input; done
}
