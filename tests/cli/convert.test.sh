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
    refuses 'try -s 100x75' convert in out.png --layout cross -s 100x100
    refuses 'in/px.png: size 21x21 is not a whole sky' convert in/px.png out.png --layout cross
    refuses 'in/px.png: size 21x21 is not a whole sky' convert in/px.png out.png --layout equirect
    refuses 'cannot create the folder' convert in no/where --layout faces
    refuses 'leave it out' convert in/px.png out.png --exposure 1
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
    refuses "jpg" convert a.png faces.jpg --layout faces
}
