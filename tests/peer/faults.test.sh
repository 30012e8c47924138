# survives OUTPUT ARGUMENT...: runs the command once for each allocation and write, failing that one.
# Each run must give the right output or one message, leak nothing, and harm no file.
survives() {
    output=$1
    shift
    softfrag "$@" >/dev/null 2>"$scratch/usual"
    cp "$output" expected
    ls -A >"$scratch/files"
    for fault in $(seq 100000); do
        rm -f "$scratch/note"
        echo old >"$output"
        status=0
        FAULT=$fault FAULT_NOTE=$scratch/note "$SOFTFRAG" "$@" >/dev/null 2>"$scratch/said" || status=$?
        case $status in
        0) cmp -s "$output" expected ;;
        2) [ "$(grep -cvxFf "$scratch/usual" "$scratch/said")" = 1 ] &&
            grep -Eqi 'memory|space' "$scratch/said" &&
            { [ "$(head -c 3 "$output")" = old ] || cmp -s "$output" expected; } ;;
        *) false ;;
        esac && ls -A | cmp -s - "$scratch/files" ||
            fail "softfrag $*: fault $fault gave status $status: $(ls -A; cat "$scratch/said")"
        [ -e "$scratch/note" ] || break
    done
    [ "$fault" -gt 3 ] || fail "softfrag $*: met no fault"
}

test_writers_survive_faults() {
    for format in png pam pfm hdr; do
        survives a.$format render gaussian -s 40x30 -p sigma=1@0 -o a.$format
    done
    survives a.png render hash -s 600x300 --frames 2 --compression best -o a.png
    survives f1.ppm render hash -s 8x8 --frames 2 -o f%d.ppm
}

test_readers_survive_faults() {
    softfrag render gradient -s 40x30 -o a.png
    ffmpeg -v error -i a.png a.jpg a.tga a.webp
    softfrag convert a.png a.hdr
    for format in png jpg tga hdr webp; do survives b.ppm convert a.$format b.ppm -s 20x15; done
    survives d.png compare a.png a.jpg --diff d.png --tolerance 255
}

test_skies_survive_faults() {
    softfrag render skybox -p projection=equirect -s 128x64 -o sky.hdr
    softfrag convert sky.hdr faces --layout faces
    survives a.png render skybox -s 32x32 -p sky=sky.hdr -p sky2=faces -p fade=0.5 -o a.png
    survives a.png convert faces a.png --layout cross
}

test_meshes_survive_faults() {
    survives a.png render skybox -s 64x64 -p flare=1 -p mesh="$ROOT/docs/triangles/star.obj" -o a.png
    survives a.png render "$ROOT/docs/triangles/model.frag" -s 64x64 -o a.png \
        --vertex "$ROOT/docs/triangles/model.vert" --mesh "$ROOT/docs/triangles/star.obj"
}

test_glsl_survives_faults() {
    survives a.c port "$ROOT/docs/shaders/terrain.glsl" -D A=1 -o a.c
    survives a.png render "$ROOT/docs/shaders/coral" -s 16x16 --first-frame 2 -o a.png
}

test_projects_survive_faults() {
    survives a.png render "$ROOT/tests/golden/projects/inputs.json" --stand-ins -s 16x16 -o a.png
}

test_utf16_glsl_survives_faults() {
    printf '\377\376' >a.glsl
    iconv -t UTF-16LE "$ROOT/docs/shaders/gradient.glsl" >>a.glsl
    survives a.png render a.glsl -s 8x8 -o a.png
}

test_an_update_of_goldens_survives_faults() {
    echo 'a.png hash -s 8x8 -p cells=2' >cases
    survives a.png test cases --update
}

test_animations_survive_faults() {
    softfrag render hash -s 8x8 --frames 3 -o a.png
    survives b.pam convert a.png b.pam
    survives b.png convert b.pam b.png
}

test_clips_survive_faults() {
    for name in a.png a.y4m a.ppm 'f%d.ppm'; do
        softfrag render gradient -s 4x2 -p inner=0@0 -p inner=1@0.05 --frames 3 -o $name
        survives b.rgb render grain -p image=$name -s 8x4 -o b.rgb
    done
}

test_sound_survives_faults() {
    echo 'vec2 mainSound(float t) { return vec2(t); }' >a.glsl
    survives a.wav render a.glsl --duration 0.03 -o a.wav
    survives b.wav render grain -p image=a.wav:at=0.01 -o b.wav
    survives b.rgb render grain -p image=a.wav -s 2x2 -o b.rgb
}

test_the_faces_of_a_sky_are_all_old_or_all_new() {
    softfrag render gradient -s 48x8 -o old.png
    softfrag render hash -s 48x8 -o new.png
    for sky in old new; do softfrag convert $sky.png $sky --layout faces; done
    rm old/nx.png
    for fault in $(seq 100000); do
        rm -rf sky "$scratch/note"
        cp -r old sky
        FAULT=$fault FAULT_NOTE=$scratch/note "$SOFTFRAG" convert new.png sky --layout faces &&
            expected=new || expected=old
        diff -r sky $expected || fail "fault $fault"
        [ -e "$scratch/note" ] || break
    done
    [ "$fault" -gt 20 ]
}
