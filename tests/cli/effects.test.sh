# The effects' sources quote their GLSL in // comments.

test_each_effect_quotes_lines_that_its_glsl_has() {
    for effect in gaussian gradient hash skybox starfield; do
        sed -n 's|^ *// ||p' "$ROOT/effects/$effect.c" >quoted
        [ -s quoted ] || fail "effects/$effect.c quotes no GLSL"
        sed 's/^ *//' "$ROOT/docs/shaders/$effect.glsl" >lines
        ! grep -vxFf lines quoted || fail "docs/shaders/$effect.glsl lacks those lines"
    done
}
