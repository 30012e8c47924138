# Desktop GLSL and Vulkan's dialect: linking the stages, blocks of uniforms, and the other samplers.

# pair VERTEX_GLOBALS VERTEX_BODY FRAGMENT_GLOBALS COLOUR
pair() {
    printf '#version 450\nin vec4 pos; %s\nvoid main() { gl_Position = pos; %s; }' "$1" "$2" >a.vert
    printf '#version 450\n%s\nout vec4 c; void main() { c = vec4(%s); }' "$3" "$4" >a.frag
}
pair_gives() { expected=$1 && shift && gives "$expected" a.frag --vertex a.vert -s 1x1 "$@"; }

test_blocks_link_by_their_own_names() {
    pair 'out B { float a; flat int b[2]; } one; out C { vec2 d; }; out gl_PerVertex { vec4 gl_Position; };' \
        'one.a = .2; one.b[1] = 1; d = vec2(.4, .6)' \
        'in B { float a; flat int b[2]; }; in C { vec2 d; } other;' 'a, b[1], other.d'
    pair_gives '51 255 102 153'
    pair 'out B { float a; };' 'a = 1.' 'in C { float a; };' a
    refuses "a.frag:2:14: the vertex shader has no output named 'C.a'" render a.frag --vertex a.vert -o a.png
}

# GLSL wants the two declarations of a block to have the same members, and Mesa refuses this too.
test_a_block_that_is_read_needs_its_unread_members_too() {
    pair 'out B { float a; } one;' 'one.a = 1.' 'in B { float a; float b; } other;' other.a
    refuses "no output named 'B.b'" render a.frag --vertex a.vert -o a.png
    pair 'out B { float a; float b; } one;' 'one.a = .2' \
        'in B { float a; float b; } other; in C { float d; } unread;' other.a
    pair_gives '51 51 51 51'
}

test_locations_link_before_names() {
    pair 'layout(location = 1) out vec4 a; layout(location = 2) out B { float b; mat2 m; };' \
        'a = vec4(.2, .4, .6, .8); b = 1.; m = mat2(0, 0, .8, 0)' \
        'layout(location = 2) in float a; layout(location = 1, component = 1) in vec2 b;
         layout(location = 4) in float e;' 'a, b, e'
    pair_gives '255 102 153 204'
    pair 'layout(location = 0) out vec2 a;' '' 'layout(location = 0) in vec4 b;' b
    refuses "'b' is a vec4 here, but a vec2" render a.frag --vertex a.vert -o a.png
    pair '' '' 'layout(location = 3) in vec4 b;' b
    refuses 'no output at location 3' render a.frag --vertex a.vert -o a.png
}

test_outputs_may_share_a_location() {
    echo 'layout(location = 0, component = 1) out vec3 rest; layout(location = 0) out float red;
        layout(location = 0, index = 1) out vec4 second;
        void main() { second = vec4(1); rest = vec3(.4, .6, .8); red = .2; }' >a.frag
    gives '51 102 153 204' a.frag -s 1x1
}

test_noperspective_is_linear_in_the_window() {
    pair 'noperspective out float a; out float b;' 'a = b = pos.x * .4 + .4; gl_Position *= pos.x + 2.' \
        'noperspective in float a; in float b;' 'a, b, 0, 1'
    pair_gives '102 51 0 255'
}

test_a_negative_clip_distance_clips() {
    pair '' 'gl_ClipDistance[1] = pos.x' '' 1
    gives '0 0 0 0 255 255 255 255' a.frag --vertex a.vert -s 2x1
}

test_a_shader_on_triangles_needs_no_colour() {
    pair '' '' '' 1
    echo 'void main() {}' >a.frag
    pair_gives '0 0 0 255'
}

test_members_of_blocks_get_the_usual_values() {
    pair 'uniform U { mat4 projection, view; } ubo[2]; struct L { mat4 view; }; uniform L light; out float a;' \
        'gl_Position = ubo[0].projection * ubo[1].view * pos; a = light.view[0][0]' \
        'in float a; layout(push_constant) uniform P { float time, gain; } pc;' 'pc.time, pc.gain, a, 1'
    pair_gives '51 102 0 255' --time .2 -p pc.gain=.4
}

test_the_stages_may_have_different_blocks_of_one_name() {
    pair 'uniform A { float x; } ubo; out float a;' 'a = ubo.x' 'uniform B { vec2 x; } ubo; in float a;' 'ubo.x, a, 1'
    pair_gives '51 102 153 255' -p ubo.x=.2,.4 -p vertex.ubo.x=.6
}

test_a_model_matrix_holds_the_view_if_nothing_else_does() {
    printf 'v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n' >a.obj
    pair 'uniform mat4 projection, model, view;' 'gl_Position = projection * view * model * pos' '' 1
    expected=$(pixels a.frag --vertex a.vert --mesh a.obj -s 8x8)
    pair 'uniform mat4 projection, model, view;' 'gl_Position = projection * model * pos' '' 1
    gives "$expected" a.frag --vertex a.vert --mesh a.obj -s 8x8
    case $expected in *255*) ;; *) fail 'nothing is drawn' ;; esac
}

test_a_vertex_shader_may_list_its_own_triangles() {
    pair 'const vec2 corners[] = {{-1, -1}, {0, -1}, {-1, 9}, {1, 9}, {0, -1}, {1, -1}};' \
        'gl_Position = vec4(corners[gl_VertexIndex], 0, 1)' '' 1
    sed 's/in vec4 pos;//; s/gl_Position = pos;//' a.vert >two.vert
    gives '255 255 255 255 255 255 255 255' a.frag --vertex two.vert -s 2x1
    sed 's/, {1, 9}, {0, -1}, {1, -1}//' two.vert >one.vert
    gives '255 255 255 255 0 0 0 0' a.frag --vertex one.vert -s 2x1
}

test_a_definition_sets_a_specialization_constant() {
    pair '' '' 'layout(constant_id = 0) const float A = 1.; layout(constant_id = 1) const bool B = false;' \
        'A / 5, B, 0, 1'
    pair_gives '51 0 0 255'
    pair_gives '102 255 0 255' -D A=2 -D B
}

test_a_subroutine_uniform_is_an_index() {
    pair '' '' 'subroutine float T(); subroutine uniform T u; subroutine(T) float f() { return .2; }
        layout(index = 7) subroutine(T) float g() { return .4; }' 'u()'
    pair_gives '51 51 51 51'
    pair_gives '102 102 102 102' -p u=7
    pair '' '' 'subroutine float T(); subroutine uniform T u; layout(index = 1) subroutine(T) float f() { return .2; }
        subroutine(T) float g() { return .4; }' 'u()'
    pair_gives '51 51 51 51' -p u=1
    pair_gives '102 102 102 102' -p u=2
}

test_a_precise_member_of_a_block_is_not_fused() {
    pair 'uniform float one = 1.; out B { precise float p; } b;' \
        'float a = one + 1. / 4096.; b.p = a * a - 1.' 'in B { flat float p; };' 'p * 16777216. == 8192.'
    pair_gives '255 255 255 255'
}

test_early_fragment_tests_ignore_the_shaders_depth() {
    pair '' '' '' 'gl_FragDepth = 1.'
    pair_gives '0 0 0 0' -p scene.depth=less
    pair '' '' 'layout(early_fragment_tests) in;' 'gl_FragDepth = 1.'
    pair_gives '255 255 255 255' -p scene.depth=less
}

test_back_products_use_the_back_material() {
    pair '' '' '' 'gl_BackLightProduct[0].diffuse.r, gl_BackLightModelProduct.sceneColor.r, gl_FrontLightProduct[0].diffuse.ra'
    pair_gives '51 61 204 255' -p gl_BackMaterial.diffuse=.2 -p gl_BackMaterial.emission=.2
}

test_the_fixed_function_variables_work() {
    echo 'void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color * 2.;
        gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0; }' >a.vert
    echo 'void main() { gl_FragColor = gl_TexCoord[0] * gl_Color * .8; }' >a.frag
    pair_gives '102 102 0 204'
    gives '102 102 0 204' a.frag -s 1x1
}

test_an_extension_that_is_missing_is_named() {
    printf '#version 450\n#extension GL_EXT_ray_query : enable\nvoid main() { rayQueryEXT q; }' >a.frag
    refuses 'a.frag:3:15: ' render a.frag -o a.png
    refuses 'the extension GL_EXT_ray_query is not supported' render a.frag -o a.png
}

# holds TYPE OPTIONS CONDITION: at random places `r`, where the sampler `s` of that type and the
# plain `plain` both read one noisy image. `at(x, y)` is a texel, and `size` is 48x8.
holds() {
    echo 'void main() { gl_FragColor = fract(sin(dot(gl_FragCoord.xy, vec2(3, 17)) + vec4(1, 2, 3, 4)) * 999.); }' >noise.frag
    softfrag render noise.frag -s 48x8 -o noise.png
    cat >a.frag <<END
#version 450
uniform $1 s; uniform sampler2D plain; uniform sampler state; out vec4 c;
const vec2 size = vec2(48, 8);
vec4 at(float x, float y) { return texelFetch(plain, ivec2(mod(floor(vec2(x, y)), size)), 0); }
bool near(vec4 a, vec4 b) { return distance(a, b) < .02; }
void main() {
    vec3 r = fract(sin(dot(gl_FragCoord.xy, vec2(3, 17)) + vec3(1, 2, 3)) * 999.);
    vec2 p = r.xy * size, q = p - .5;
    c = vec4($3);
}
END
    [ "$(pixels a.frag -s 16x8 -p "s=noise.png$2" -p plain=noise.png:linear | tr ' ' '\n' | sort -u)" = 255 ] ||
        fail "$1: $3"
}

test_other_samplers_read_ordinary_images() {
    holds sampler1D :linear 'near(texture(s, r.x), texture(plain, vec2(r.x, .5))) && textureSize(s, 0) == 48'
    holds sampler1D :linear 'texture1DProj(s, vec2(2. * r.x, 2)) == textureLod(s, r.x, 0.)'
    holds sampler1D '' 'texelFetchOffset(s, int(p.x) / 2, 0, 3) == at(int(p.x) / 2 + 3, 4)'
    holds sampler1DArray '' 'near(texture(s, vec2((floor(p.x) + .5) / 48., q.y)), at(p.x, p.y))'
    holds sampler2DRect '' 'near(texture2DRect(s, floor(p) + .5), at(p.x, p.y)) && textureSize(s) == size'
    holds sampler2DRect '' 'near(textureOffset(s, vec2(0, floor(p.y) + .5), ivec2(-3, 0)), at(0, p.y))'
    holds samplerBuffer '' 'texelFetch(s, int(p.x) + 48 * int(p.y)) == at(p.x, p.y) && textureSize(s) == 384'
    holds sampler2DMS '' 'texelFetch(s, ivec2(p), 3) == at(p.x, p.y) && textureSamples(s) == 1'
    holds subpassInput '' 'subpassLoad(s) == at(gl_FragCoord.x, gl_FragCoord.y)'
    holds texture2D :linear 'texture(sampler2D(s, state), r.xy) == texture(plain, r.xy)'
    holds sampler2DShadow :nearest 'shadow2D(s, r) == vec4(vec3(r.z <= at(p.x, p.y).r), 1)'
    holds samplerCubeArray :cube 'textureSize(s, 0) == ivec3(8, 8, 1) && texture(s, vec4(r, 0)) == texture(s, vec4(r, 5))'
}

test_a_gather_gives_the_texels_that_a_lookup_blends() {
    holds sampler2D '' 'near(textureGather(s, r.xy, 1),
        vec4(at(q.x, q.y + 1).g, at(q.x + 1, q.y + 1).g, at(q.x + 1, q.y).g, at(q.x, q.y).g))'
    holds sampler2D '' 'textureGatherOffsets(s, r.xy, ivec2[](ivec2(0), ivec2(2, -3), ivec2(0), ivec2(0))).y
        == textureGatherOffset(s, r.xy, ivec2(2, -3)).w'
    holds sampler2DShadow '' 'textureGather(s, r.xy, r.z) == step(r.z, textureGather(plain, r.xy))'
    # On +X, s is -z and t is -y. Past an edge the texels are the next face's.
    holds samplerCube :cube 'abs(textureLod(s, vec3(1, 1. - 2. * r.y, 1. - 2. * r.x) , 0.).r - dot(
        textureGather(s, vec3(1, 1. - 2. * r.y, 1. - 2. * r.x)),
        abs(vec4(1, 0, 0, 1) - fract(8. * r.x - .5)) * abs(vec4(0, 0, 1, 1) - fract(8. * r.y - .5)))) < .02
        || all(greaterThan(abs(r.xy - .5), vec2(7. / 16.)))'
}

test_queries_give_the_levels() {
    holds sampler2D '' 'textureQueryLevels(s) == 6 && textureQueryLevels(plain) == 1'
    holds sampler2D '' 'near(vec4(textureQueryLod(s, 4. * gl_FragCoord.xy / size),
        textureQueryLod(plain, 4. * gl_FragCoord.xy / size)), vec4(2, 2, 0, 2))'
    holds samplerCube :cube 'near(textureQueryLod(s, vec3(gl_FragCoord.xy / 2., -20)).xyxy, vec4(0, -3.32, 0, -3.32))'
}

test_pixels_may_choose_their_own_samplers() {
    printf 'P3 1 1 255 10 20 30 ' >a.ppm
    printf 'P3 1 1 255 40 50 60 ' >b.ppm
    for index in 'int(gl_FragCoord.x)' 'nonuniformEXT(i)'; do
        echo "uniform sampler2D t[]; void main() { int i; while (i + 1 < gl_FragCoord.x) i++;
            gl_FragColor = texture(t[$index], vec2(0)); }" >a.frag
        gives '10 20 30 255 40 50 60 255' a.frag -s 2x1 --channel0 a.ppm --channel1 b.ppm
    done
    echo 'void main() { gl_FragColor = texture(iTime < 1. ? iChannel0 : iChannel1, vec2(0)); }' >a.frag
    gives '40 50 60 255' a.frag -s 1x1 --channel0 a.ppm --channel1 b.ppm --time 2
}

test_the_most_uniforms_keep_their_own_values() {
    pair 'uniform U { float a; } u[4096]; out float a;' 'a = u[4095].a' \
        'uniform U { float a; } u[4096]; in float a;' 'u[0].a, u[2048].a, a, 1'
    pair_gives '51 102 153 255' -p 'u[0].a=.2' -p 'u[2048].a=.4' -p 'u[4095].a=.6'
    pair '' '' 'uniform U { float a; } u[4097];' 1
    refuses 'more than 4096 uniforms' render a.frag -o a.png
}
