test_a_golden_is_made_kept_and_missed() {
    mkdir 'my shaders'
    echo "'a 100%.png' hash -s 16x9  # a comment" >'my shaders/cases'
    exits 1 "no golden yet" test 'my shaders/cases'
    [ -f 'my shaders/a 100%.actual.png' ]
    says "updated a 100%.png" test 'my shaders/cases' --update
    says "1 passed, 0 failed" test 'my shaders/cases'
    [ "$(ls -A 'my shaders' | wc -l)" -eq 2 ]
}

test_a_failure_leaves_both_pictures_and_the_golden() {
    softfrag render hash -s 16x9 -o a.png
    softfrag render hash -s 16x9 -p cells=3 -o expected.png
    cp a.png before.png
    echo "a.png hash -s 16x9 -p cells=3" >cases
    exits 1 "FAILED  a.png: different" test cases
    cmp a.png before.png
    says same compare a.actual.png expected.png
    [ -s a.diff.png ]
    echo "a.png hash -s 16x9 -p cells=3 --tolerance 255" >cases
    says "1 passed" test cases
    [ ! -e a.diff.png ]
}

test_a_manifest_as_windows_saves_it_reads_the_same() {
    softfrag render gradient -s 8x8 -p line=#102030 -p band=0,0.5 -o é.png
    printf '\357\273\277# \346\265\213\350\257\225\r\n\r\n\té.png\tgradient -s 8x8 -p "line=#102030" -p band=0,0.5' >cases
    says "1 passed, 0 failed" test cases
    softfrag render hash -s 8x8 -o a.png
    { printf '\377\376' && echo 'a.png hash -s 8x8' | sed 's/./&_/g' | tr '_\n' '\000\r' && printf '\000'; } >wide
    says "1 passed, 0 failed" test wide
    refuses "UTF-8" test a.png
}

test_a_broken_line_is_named_and_the_rest_run() {
    softfrag render hash -s 4x4 -o a.png
    printf '%s\n' 'b.png hush' 'c.png "hash' 'd.png hash -o b.png' 'a.jpg hash' 'a.png hash -s 4x4' >cases
    for words in "cases:1: no effect" "cases:2: the quote" "cases:3: test does not take -o" \
        "cases:4: a line starts with" "1 passed, 4 failed"; do
        refuses "$words" test cases
    done
    echo '# nothing' >empty
    refuses "no cases" test empty
}

# Without this, a manifest could pass on pictures in which nothing can be seen.
test_no_golden_of_ours_is_nearly_black() {
    for golden in $(find "$ROOT/tests/golden" -name '*.png'); do
        size=$(softfrag compare "$golden" "$ROOT/tests/golden/effects/gradient-float.pfm" |
            sed -n 's/.*sizes are \([0-9x]*\) .*/\1/p')
        softfrag render gradient -s "${size:-32x18}" -p inner=0 -p outer=0 -p line=0 -o black.png
        exits 1 "pixels differ" compare "$golden" black.png --tolerance 16
    done
}

test_our_own_goldens_hold() {
    for manifest in "$ROOT"/tests/golden/*.txt; do softfrag test "$manifest"; done
}

test_update_makes_folders_and_overwrites_nothing_else() {
    mkdir tmp sub
    softfrag render hash -s 4x4 -o sub/in.png
    echo 'new/deep/a.png render hash -s 4x4' >sub/cases
    TMPDIR=tmp says "1 passed, 0 failed" test sub/cases --update
    rmdir tmp
    printf '%s\n' 'new/deep/a.png gradient' 'in.png grain -p image=in.png' >>sub/cases
    refuses "cases:2: new/deep/a.png is already the golden" test sub/cases --update
    refuses "cases:3: writing in.png would replace an input" test sub/cases --update
    says same compare sub/in.png sub/new/deep/a.png
    echo 'void main() { gl_FragColor = vec4(sqrt(-gl_FragCoord.x)); }' >nan.glsl
    echo 'nan.pfm nan.glsl -s 2x2' >cases
    refuses "NaN pixels" test cases --update
}

test_files_that_test_did_not_make_are_kept() {
    softfrag render hash -s 8x8 -o wood.png
    echo mine >wood.diff.png
    echo 'wood.png hash -s 8x8' >passing
    echo 'wood.png gradient -s 8x8' >failing
    says "1 passed" test passing
    exits 1 "kept    wood.diff.png" test failing
    [ -s wood.actual.png ]
    says "1 passed" test passing
    only_files failing passing wood.diff.png wood.png
    exits 1 "FAILED" test failing
    echo edited >>wood.actual.png
    says "1 passed" test passing
    only_files failing passing wood.actual.png wood.diff.png wood.png
    [ "$(cat wood.diff.png)" = mine ]
}

test_evidence_that_became_an_input_or_a_golden_is_kept() {
    softfrag render gradient -s 8x8 -o a.png
    echo 'a.png hash -s 8x8' >cases
    exits 1 "FAILED" test cases
    printf '%s\n' 'a.png gradient -s 8x8' 'a.actual.png hash -s 8x8' \
        'b.png grain -s 8x8 -p image=a.diff.png' >cases
    says "3 passed" test cases --update
    says "3 passed" test cases
}

test_an_update_that_would_lose_a_file_writes_nothing() {
    mkdir sub
    softfrag render hash -s 4x4 -o A.png
    cp A.png sub/before.png
    ln -s A.png link.png
    ln -s ../missing.png sub/dangling.png
    refused() {
        printf '%s\n' 'first.png hash -s 4x4' "$2 gradient -s 4x4" "$3" >cases
        refuses "$1" test cases --update
        only_files A.png cases link.png sub
        cmp A.png sub/before.png
    }
    for other in ./A.png link.png sub/../A.png new/../A.png "$PWD/A.png"; do
        refused "cases:3: $other is already the golden" A.png "'$other' hash -s 4x4"
    done
    for other in ./missing.png new/.././missing.png sub/dangling.png; do
        refused "already the golden" missing.png "$other hash -s 4x4"
    done
    refused "cases:2: writing A.png would replace an input" A.png 'B.png grain -s 4x4 -p image=link.png:clamp'
    refused "cases:2: writing missing.png would" missing.png 'B.png grain -p image=./missing.png'
}

test_a_golden_may_be_an_input_when_nothing_is_updated() {
    softfrag render hash -s 8x8 -o a.png
    softfrag render grain -p image=a.png -s input -o b.png
    printf '%s\n' 'a.png hash -s 8x8' 'b.png grain -p image=a.png -s input' >cases
    says "2 passed" test cases
}

test_a_golden_may_be_an_animation() {
    for golden in a.png b.apng c.ppm d.pam; do
        set -- starfield -s 32x18 --fps 4 --duration 1 -p radius=0.2@0 -p radius=0.2@0.25
        echo "$golden $*" >cases
        says "updated $golden" test cases --update
        says "1 passed" test cases
        softfrag render "$@" --compression best -o "direct.${golden#*.}"
        cmp "$golden" "direct.${golden#*.}"
        echo "$golden $* -p radius=0.4@0.5" >cases
        exits 1 "different: in frame 2," test cases
        exits 1 "in frame 2," compare "$golden" "${golden%.*}.actual.${golden#*.}"
    done
    echo 'a.hdr hash --frames 2' >cases
    refuses "a.hdr holds one frame" test cases
}
