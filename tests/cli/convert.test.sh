# softfrag convert, and the skies that it makes.

# Six different faces with alpha, in the folder `in`.
make_faces() {
    mkdir in
    seed=0
    for face in px nx py ny pz nz; do
        seed=$((seed + 1))
        softfrag render gaussian -s 21x21 -p seed=$seed -p color=0.$seed,0.5,0.31 "$@" -o in/$face.png
    done
}

test_faces_to_any_sheet_and_back_is_lossless() {
    make_faces --depth 16
    for sheet in 'cross' 'cross -s 63x84' 'strip' 'strip -s 21x126'; do
        softfrag convert in sheet.png --layout $sheet
        softfrag convert sheet.png out --layout faces
        for face in px nx py ny pz nz; do cmp in/$face.png out/$face.png; done
    done
}

test_faces_can_take_a_name_a_size_and_a_format() {
    make_faces
    softfrag convert in sky.ppm --layout faces -s 8x8
    [ "$(head -c 10 sky_nz.ppm | tr '\n' ' ')" = 'P6 8 8 255' ]
    softfrag convert in out/ --layout faces --format pfm
    [ -s out/px.pfm ]
}

test_a_panorama_shows_the_same_sky_as_its_cross() {
    smooth='-p fog_height=0.9 -p sun_falloff=2'
    softfrag render skybox $smooth -p projection=cross -s 256x192 -o cross.png
    softfrag convert cross.png panorama.png --layout equirect
    for sky in cross panorama; do
        softfrag render skybox -p sky=$sky.png -p fancy=0 -p yaw=50 -p pitch=-30 -s 64x36 -o $sky-view.png
    done
    softfrag compare cross-view.png panorama-view.png --tolerance 8
    softfrag convert panorama.png again.png --layout equirect
    cmp panorama.png again.png
}

test_formats_convert_there_and_back() {
    softfrag render skybox -s 48x27 -o in.png
    for format in ppm pam pfm; do
        softfrag convert in.png middle.$format
        softfrag convert middle.$format out.png
        softfrag compare in.png out.png
    done
    softfrag convert in.png - --format ppm | cmp - middle.ppm
    softfrag convert in.png kept.pfm --tone none
    softfrag compare in.png kept.pfm --tolerance 0.01
}

test_hdr_is_tone_mapped_as_the_skybox_does_it() {
    softfrag render skybox -p sun_power=20 -p projection=strip -s 96x16 -o sky.hdr
    softfrag convert sky.hdr converted.png --exposure -1
    softfrag render skybox -p sky=sky.hdr -p exposure=-1 -p fancy=0 -p fog_height=-1 \
        -p projection=strip -s 96x16 -o rendered.png
    softfrag compare converted.png rendered.png
}

test_shrinking_averages() {
    softfrag render grain -p amount=0.1 -s 200x120 -o noisy.png
    softfrag render grain -p amount=0 -s 10x6 -o grey.png
    softfrag convert noisy.png small.png -s 10x6
    softfrag compare grey.png small.png --tolerance 5
}

test_convert_says_what_is_wrong() {
    make_faces
    refuses 'an input and an output' convert in
    refuses 'add --layout' convert in out.png
    refuses 'equirect' convert in out.png --layout cube
    refuses 'try 100x75' convert in out.png --layout cross -s 100x100
    refuses 'in/px.png: size 21x21 is not a whole sky' convert in/px.png out.png --layout cross
    refuses 'in/px.png: size 21x21 is not a whole sky' convert in/px.png out.png --layout equirect
    refuses 'cannot create the folder' convert in no/where --layout faces
    refuses 'HDR, PFM or EXR to another format; leave it out' convert in/px.png out.png --exposure 1
    refuses 'need a folder' convert in - --layout faces
    rm in/ny.png
    refuses 'missing face ny' convert in out.png --layout cross
    refuses 'missing face ny' render skybox -p sky=in -o out.png
    [ ! -e out.png ]
}

test_an_output_is_named_literally() {
    softfrag render hash -s 4x24 -o a.png
    softfrag convert a.png -o '5%d 100%%.png'
    cmp a.png '5%d 100%%.png'
    refuses "tga" convert a.png faces.tga --layout faces
}

test_a_failure_leaves_all_of_the_old_faces() {
    softfrag render hash -s 384x64 -o new.png
    softfrag render gradient -s 48x8 -o old.png
    softfrag convert old.png sky --layout faces
    cp -r sky before
    (ulimit -f 8 && refuses "cannot write" convert new.png sky --layout faces --format pam)
    (ulimit -f 8 && refuses "cannot write" convert new.png none --layout faces --format pam)
    rm sky/nz.png before/nz.png
    mkdir sky/nz.png before/nz.png
    refuses "cannot write sky/nz.png" convert new.png sky --layout faces
    diff -r sky before
    only_files before new.png old.png sky
}

# The left half is white, and the right transparent black.
test_transparent_pixels_do_not_darken_the_edges() {
    for depth in 255 65535; do
        printf 'P7\nWIDTH 37\nHEIGHT 2\nDEPTH 2\nMAXVAL %s\nENDHDR\n' $depth >edge.pam
        bytes=$((depth > 255 ? 4 : 2))
        for _ in 1 2; do
            head -c $((17 * bytes)) /dev/zero | tr '\0' '\377'
            head -c $((20 * bytes)) /dev/zero
        done >>edge.pam
        for size in 100x1 30x1 11x1 3x1 1x1; do
            softfrag convert edge.pam - -s $size --format rgba --depth 8 | od -An -v -tu1 -w4 >pixels
            awk '$4 > 0 && $1 + $2 + $3 < 765 { dark++ } $4 % 255 { soft++ } END { exit dark || !soft }' pixels ||
                fail "$depth at $size: $(cat pixels)"
        done
    done
}

test_colours_under_no_alpha_survive_resizing() {
    printf 'P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nENDHDR\n\12\0\36\0' >hidden.pam
    [ "$(softfrag convert hidden.pam - -s 1x1 --format rgba | od -An -tu1 | xargs)" = '20 20 20 0' ]
}

test_a_colour_tag_follows_the_picture() {
    softfrag render hash -s 24x4 -o plain.png
    { head -c 33 plain.png && printf '\0\0\0\4gAMA\0\1\206\240\61\350\226\137' && tail -c +34 plain.png; } >a.png
    softfrag convert a.png same.png
    cmp a.png same.png
    softfrag convert a.png small.png -s 6x1
    softfrag convert a.png sky --layout faces
    softfrag convert sky cross.png --layout cross
    cat a.png | softfrag render grain -p image=/dev/stdin -s input --frames 2 -o filtered.png
    for tagged in small.png sky/nz.png cross.png filtered.png; do cmp -i 33 -n 16 a.png $tagged; done
    softfrag render grain -p image=a.png -s 24x4 -o texture.png
    softfrag render grain -p image=plain.png -s 24x4 -o - | cmp - texture.png
    says "only PNG can carry" convert a.png a.ppm
    [ -z "$(softfrag convert plain.png a.ppm 2>&1)" ]
}
