# GLSL pairs and meshes.

gives() {
    expected=$1
    shift
    got=$(pixels a.frag --vertex a.vert "$@")
    [ "$got" = "$expected" ] || fail "render $*: expected $expected, got $got"
}
# pair DECLARATIONS POSITION COLOUR: writes both shaders in ES 1.00.
pair() {
    echo "$1 varying vec4 c; void main() { gl_Position = $2; c = $3; }" >a.vert
    echo 'precision mediump float; varying vec4 c; void main() { gl_FragColor = c; }' >a.frag
}
# Far from the origin, and tiny. It faces +Z.
square() { printf 'v 90 5 7\nv 90.1 5 7\nv 90.1 5.1 7\nv 90 5.1 7\nf 1 2 3 4\n' >a.obj; }
CLEAR='0 0 0 0'

test_without_a_mesh_a_quad_fills_the_frame() {
    pair 'attribute vec4 a_position; attribute vec2 a_texCoord; uniform mat4 uMVPMatrix;' \
        'uMVPMatrix * a_position' 'vec4(a_texCoord, 0, 1)'
    gives '64 191 0 255 191 191 0 255 64 64 0 255 191 64 0 255' -s 2x2
    gives "$CLEAR 64 128 0 255" -s 2x1 -p uMVPMatrix=1,0,0,0,0,1,0,0,0,0,1,0,1,0,0,1
}

test_es_300_has_vertex_ids_and_flat_integers() {
    cat >a.vert <<'END'
#version 300 es
flat out int id;
void main() {
    id = -gl_VertexID;
    gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, .4, .5) * 4. - vec4(1, 1, 1, 1);
}
END
    cat >a.frag <<'END'
#version 300 es
precision highp float;
flat in int id;
out vec4 c;
void main() { c = vec4(float(-id) / 10., gl_FragCoord.zw, gl_FrontFacing); }
END
    gives '51 204 255 255' -s 1x1
}

test_the_camera_frames_the_mesh_under_any_usual_names() {
    square
    for matrices in u_modelViewProjectionMatrix 'projectionMatrix * modelViewMatrix' \
        'projection * view * model' 'uProj * uView' 'u_ViewProj * u_World'; do
        pair "attribute vec3 position, normal; uniform mat4 $(echo "$matrices" | tr '*' ,);" \
            "$matrices * vec4(position, 1)" 'vec4(normal, 1)'
        gives "$CLEAR 0 0 255 255 $CLEAR" --mesh a.obj -s 3x1
    done
}

test_scene_parameters_move_the_camera_and_set_the_draw() {
    square
    pair 'attribute vec4 aPosition, aColor; uniform mat4 MVP;' 'MVP * aPosition' aColor
    set -- --mesh a.obj -s 1x1 -p scene.cull=back
    gives '255 255 255 255' "$@"
    gives "$CLEAR" "$@" -p scene.yaw=180
    gives "255 255 255 255 $CLEAR" "$@" -p scene.spin=180 --fps 1 --frames 2
    gives "$CLEAR 255 255 255 255" "$@" -p scene.yaw=180@0 -p scene.yaw=0@1 --fps 1 --frames 2
    gives '51 0 204 255' "$@" -p aColor=1,0,0,.2 -p scene.blend=alpha -p scene.background=0,0,1,1
    gives '255 255 255 255' --mesh a.obj -s 9x9 --region 0,0,1,1 -p scene.zoom=9
    says 'scene.cull=none' list a.frag --vertex a.vert --mesh a.obj
}

test_other_uniforms_and_attributes_come_from_p() {
    pair 'attribute vec2 pos; attribute float aWeight; uniform float uGain, u_time;' \
        'vec4(pos, 0, 1)' 'vec4(aWeight, uGain, u_time, 1)'
    gives '51 102 153 255' -s 1x1 -p aWeight=.2 -p uGain=.4 --time .6
}

test_a_pair_samples_its_channels() {
    printf 'P6 1 2 255\n\377\0\0\0\0\377' >a.ppm
    pair 'attribute vec4 aPosition; attribute vec2 uv;' aPosition 'vec4(uv, 0, 0)'
    echo 'varying highp vec4 c; uniform sampler2D sTexture;
          void main() { gl_FragColor = texture2D(sTexture, c.xy); }' >a.frag
    gives '255 0 0 255 0 0 255 255' -s input --channel0 a.ppm
}

test_a_loop_meets_only_real_varyings() {
    square
    pair 'attribute vec4 position; uniform mat4 mvp;' 'mvp * position' 'vec4(.25)'
    echo 'varying highp vec4 c; void main() {
              for (highp float x = 0.; x < 1.; x += c.x) gl_FragColor = vec4(x + .05); }' >a.frag
    gives '204 204 204 204' --mesh a.obj -s 1x1
}

test_a_matrix_that_stays_zero_is_named_once() {
    pair 'attribute vec4 position; uniform mat4 uCamera;' 'uCamera * position' 'vec4(1)'
    set -- render a.frag --vertex a.vert -s 1x1 --frames 2 -o a.apng
    says 'uCamera is not set' "$@"
    [ "$(softfrag "$@" 2>&1 | grep -c 'is not set')" = 1 ] || fail 'expected one note'
    for cure in '-D uCamera=uMVPMatrix' '-p uCamera=1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1'; do
        gives '255 255 255 255' -s 1x1 $cure
        softfrag "$@" $cure 2>notes
        if grep 'is not set' notes; then fail "a note in spite of $cure"; fi
    done
}

test_mistakes_in_a_scene_name_their_cure() {
    pair 'attribute vec4 corner;' corner 'vec4(1)'
    refuses 'if it is corner, give -D corner=aPosition' render a.frag --vertex a.vert -o a.png
    gives '255 255 255 255' -s 1x1 -D corner=aPosition
    square
    refuses 'give --vertex FILE' render a.frag --mesh a.obj -o a.png
    echo 'f 1 2 9' >>a.obj
    refuses 'a.obj:6: there is no vertex 9' render a.frag --vertex a.vert --mesh a.obj -o a.png
    echo 'void main() { gl_Position = vec4(0); }' >a.vert
    refuses 'a.frag:1' render a.frag --vertex a.vert -o a.png
}

test_a_mesh_is_drawn_as_edges_vertices_or_instances() {
    printf 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n' >square.obj
    echo 'in vec4 position; in mat2 turn; void main() {
        gl_Position = vec4(turn * position.xy * (0.7 - 0.5 * float(gl_InstanceID)), 0, 1); }' >a.vert
    echo 'void main() { gl_FragColor = vec4(1); }' >a.frag
    covered() {
        pixels a.frag --vertex a.vert --mesh square.obj -s 10x10 "$@" | tr ' ' '\n' |
            awk 'NR % 4 == 0 { sum += $1 } END { printf "%.0f", sum / 255 }'
    }
    [ "$(covered -p scene.draw=lines)" = 28 ]
    [ "$(covered -p scene.draw=points -p scene.point_size=2)" = 16 ]
    [ "$(covered -p scene.draw=points -p scene.instances=2)" = 8 ]
    [ "$(covered --msaa 4)" = 49 ]
    [ "$(covered --msaa 4 -p turn=0.5,0,0,1)" = 25 ]
    refuses 'msaa must be 1 or 4' render model --msaa 2 -o a.png
}

test_a_model_is_drawn_without_what_is_missing() {
    cp "$ROOT"/docs/triangles/lantern.* .
    says "its map 'grain.ppm' is not in the model's folder" render model -p mesh=lantern.obj -s 32x32 -o a.png
    rm lantern.mtl
    says "library 'lantern.mtl' is not in its folder" render model -p mesh=lantern.obj -s 32x32 -o b.png
    [ -s b.png ] && [ "$(cksum <a.png)" != "$(cksum <b.png)" ]
}

test_a_file_with_no_faces_is_drawn_as_lines_or_points() {
    printf 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n' >cloud.obj
    { cat cloud.obj && echo 'f 1 2 3 4'; } >face.obj
    { cat cloud.obj && printf 'l 1 2 3\nl 3 -1 1\n'; } >wire.obj
    drawn() { pixels model -s 16x16 -p mesh="$1.obj" -p scene.draw="$2"; }
    [ "$(drawn cloud points)" = "$(drawn face points)" ]
    [ "$(drawn wire points)" = "$(drawn face points)" ]
    [ "$(drawn wire lines)" = "$(drawn face lines)" ]
    [ "$(drawn wire lines)" != "$(drawn wire points)" ]
    refuses 'no faces: draw it as lines or points' render model -p mesh=wire.obj -o a.png
    refuses 'scene.draw=points' render model -p mesh=cloud.obj -p scene.draw=lines -o a.png
}

test_materials_and_changes_of_material_have_limits() {
    printf 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl b\nf 1 2 3\n' >a.obj
    awk 'BEGIN { for (i = 0; i < 65536; i++) print "newmtl b" }' >a.mtl
    softfrag render model -p mesh=a.obj -s 1x1 -o a.png
    echo 'newmtl a' >>a.mtl
    refuses "a.mtl:65537: a model's libraries may define at most 65536" render model -p mesh=a.obj -o a.png
    awk 'BEGIN { for (i = 0; i <= 262144; i++) print "usemtl " (i % 2 ? "b" : "a") "\nf 1 2 3" }' >>a.obj
    refuses "262145 times, and the limit is 262144" render model -p mesh=a.obj -o a.png
}
