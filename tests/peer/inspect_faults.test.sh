. "$ROOT/tests/peer/faults.test.sh"

# reports ARGUMENT...: as `survives`, for a command whose result is on standard output.
reports() {
    softfrag "$@" --threads 1 >expected
    for fault in $(seq 100000); do
        rm -f note
        status=0
        FAULT=$fault FAULT_NOTE=note "$SOFTFRAG" "$@" --threads 1 >result 2>said || status=$?
        case $status in
        0) cmp -s result expected ;;
        2) [ "$(wc -l <said)" = 1 ] && grep -qi memory said ;;
        *) false ;;
        esac || fail "softfrag $*: fault $fault gave status $status: $(cat result said)"
        [ -e note ] || break
    done
    [ "$fault" -gt 10 ] || fail "softfrag $*: met only $fault faults"
}

# A loop, a call and a hazard, so that every kind of probe runs.
write_shader() {
    echo 'float f(float x) { return sqrt(x); }
        void mainImage(out vec4 c, vec2 p) { c = vec4(0); while (c.x++ < p.x) c.y += f(-p.y); }' >a.glsl
}

test_a_trace_survives_faults() {
    write_shader
    reports inspect a.glsl -s 2x2 --pixel 1,1 --watch c
}

test_a_scan_survives_faults() {
    write_shader
    reports inspect a.glsl -s 2x2
}

test_a_profile_survives_faults() {
    write_shader
    survives heat.png profile a.glsl -s 2x2 --threads 1 -o heat.png
}

test_a_vertex_of_desktop_glsl_survives_faults() {
    echo '#version 450
        out B { vec4 tint; } b; void main() { gl_Position = ftransform(); b.tint = gl_LightSource[0].diffuse; }' >a.vert
    echo '#version 450
        layout(constant_id = 0) const int N = 1; in B { vec4 tint; }; out vec4 c; void main() { c = tint / N; }' >a.frag
    reports inspect a.frag --vertex a.vert -D N=2 -s 2x2 --vertex-id 1
}
