. "$ROOT/tests/peer/faults.test.sh"

test_materials_survive_faults() {
    printf 'v 0 0 0\nv 4 0 0\nv 1 0 1\nv 0 0 4\nf 1 2 3 4\n' >a.obj
    printf 'mtllib A.mtl gone.mtl\nusemtl glass\nf 1 2 3\nusemtl torn\nf 2 3 4\n' >>a.obj
    printf 'newmtl glass\nd 0.5\nmap_Kd a.pgm\nnewmtl torn\nmap_Kd a.obj\n' >a.mtl
    echo 'P2 1 1 255 99' >a.pgm
    survives a.pam render model -p mesh=a.obj -s 8x8 --msaa 4 --threads 1 -o a.pam
}

# Tall points overflow the pool of bins, and the lines are clipped.
test_lines_points_and_instances_survive_faults() {
    printf 'v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n' >a.obj
    set -- -s 8x256 --threads 1 -o a.pam
    survives a.pam render model -p mesh=a.obj -p scene.draw=points -p scene.point_size=256 "$@"
    echo 'in vec4 aPosition; void main() { gl_Position = vec4(1, 1e5, 1, 1) * (aPosition - 0.1); }' >a.vert
    echo 'void main() { gl_FragColor = vec4(1); }' >a.frag
    survives a.pam render a.frag --vertex a.vert -p scene.draw=lines -p scene.instances=2 "$@"
}

test_isf_survives_faults() {
    echo 'P2 1 1 255 99' >a
    cat >a.fs <<'END'
/*{ "INPUTS": [{"NAME": "wave", "TYPE": "audio"}],
    "IMPORTED": {"sky": {"TYPE": "cube", "PATH": ["a", "a", "a", "a", "a", "a"]}},
    "PASSES": [{"TARGET": "t", "PERSISTENT": true, "WIDTH": "$WIDTH / 2"}] }*/
void main() { gl_FragColor = IMG_THIS_PIXEL(t) + textureCube(sky, vec3(1)); }
END
    survives a.pam render a.fs -s 4x4 --first-frame 1 --threads 1 -o a.pam
}

test_glslviewer_survives_faults() {
    printf 'uniform sampler2D u_buffer0; // 0.5\n#ifdef BUFFER_0\n#endif\nvoid main() { gl_FragColor = vec4(1); }' >a.frag
    survives a.pam render a.frag -s 2x2 --threads 1 -o a.pam
}

test_bonzomatic_survives_faults_with_a_png() {
    softfrag render gradient -s 2x2 -o a.png
    cat >a.glsl <<'END'
#version 410 core
uniform vec2 v2Resolution;
uniform sampler2D texPreviousFrame, texNoise;
out vec4 o;
void main() { o = texture(texPreviousFrame, v2Resolution) + texture(texNoise, vec2(0)); }
END
    survives a.pam render a.glsl -p texNoise=a.png -s 2x2 --threads 1 -o a.pam
}

test_twigl_survives_faults() {
    echo 'o = vec4(FC.xy / r, t, 1);' >a.glsl
    survives a.pam render a.glsl -s 2x2 --threads 1 -o a.pam
}

test_glslsandbox_survives_faults() {
    printf 'uniform sampler2D backbuffer;\nvarying vec2 surfacePosition;\n' >a.glsl
    echo 'void main() { gl_FragColor = texture2D(backbuffer, surfacePosition) + 0.5; }' >>a.glsl
    survives a.pam render a.glsl -s 2x2 --threads 1 -o a.pam
}

test_a_transition_survives_faults() {
    printf 'uniform float k; // = 1\nvec4 transition(vec2 uv) { return vec4(k * progress); }' >a.glsl
    survives a.pam render a.glsl -s 2x2 --opaque --threads 1 -o a.pam
}

test_a_file_with_a_pragma_is_never_taken_for_a_lone_shader() {
    printf '#pragma iChannel0 audio\nvoid mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p); }' >a.glsl
    survives a.pam render a.glsl -s 2x2 --threads 1 -o a.pam
}
