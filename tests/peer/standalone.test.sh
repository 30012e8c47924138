# GLSL needs nothing of its host, and every reader of it gives the goldens. BUILT is the build's
# folder; see standalone.mk.

# The manifests that have GLSL, in a copy that a failure may write to.
glsl_goldens() {
    mkdir tests
    cp -R "$ROOT/docs" .
    cp -R "$ROOT/tests/golden" tests
    grep -lE '^[^#]*\.(glsl|frag|json) ' tests/golden/*.txt
}

# passes_goldens COMMAND...: what it says besides goes to the file "said".
passes_goldens() {
    for manifest in $manifests; do "$@" test "$manifest" 2>>said || fail "$(cat said)"; done
}

has_machine_code() {
    for isa in avx2 neon; do softfrag render hash -s 1x1 --isa $isa -o probe.png && return; done
    fail "these checks need a processor that GLSL is compiled for"
}

test_the_goldens_hold_when_interpreted() {
    manifests=$(glsl_goldens)
    sed -i 's/^[^#].*/& --interpret/' $manifests
    passes_goldens "$BUILT/tests/refusing"
    if grep "refused executable memory" said; then fail "machine code was made"; fi
}

test_the_goldens_hold_when_executable_memory_is_refused() {
    has_machine_code
    manifests=$(glsl_goldens)
    passes_goldens "$BUILT/tests/refusing"
    grep -q "refused executable memory" said
    "$BUILT/tests/refusing" --version | grep -qx "GLSL: interpreter"
}

test_the_goldens_hold_through_port_and_a_c_compiler() {
    manifests=$(glsl_goldens)
    passes_goldens "$BUILT/tests/porting"
    for manifest in $manifests; do
        PORT_CC=false "$BUILT/tests/porting" test "$manifest" 2>&1 | grep -q "did not build"
    done
}

test_a_static_program_needs_no_environment() {
    manifests=$(glsl_goldens)
    readelf -l "$BUILT/musl/command" >segments
    grep -q LOAD segments && ! grep -qE 'INTERP|DYNAMIC' segments || fail "it is not static"
    passes_goldens env -i PATH= "$BUILT/musl/command"
}

test_no_memory_is_writable_and_executable_at_once() {
    has_machine_code
    manifests=$(glsl_goldens)
    passes_goldens strace -f -A -o calls -e trace=%memory "$SOFTFRAG"
    grep -q 'mprotect(.*PROT_READ|PROT_EXEC' calls
    if grep 'PROT_WRITE|PROT_EXEC' calls; then fail "that is writable and executable"; fi
}

# names_used ARGUMENT...: the paths that a run gives the system, but for the folders above this one.
# It must start no process, though it may start threads.
names_used() {
    strace -f -s 4096 -o "../calls" -e trace=%file,%process "$SOFTFRAG" "$@" >/dev/null
    [ "$(grep -c 'exec[a-z]*(' "../calls")" = 1 ] || fail "it ran a program"
    if grep -E '(fork|clone3?)\(' "../calls" | grep -v CLONE_THREAD; then fail "it forked"; fi
    grep -vE '(execve|getcwd)\(' "../calls" | sed -n 's/^[^"]*"\([^"][^"]*\)".*/\1/p' |
        sed "s|^$(pwd -P)/||; s|^\./||" | sort -u | while read -r name; do
            case "$(pwd -P)/" in "$name"/*) ;; *) echo "$name" ;; esac
        done
}

# What a built-in effect uses is the loader's and the C library's, and - is the output.
test_rendering_starts_no_process_and_touches_only_its_own_files() {
    softfrag render hash -s 8x8 -o photo.png
    echo 'vec4 look(vec2 p) { return sin(texture(iChannel0, p)); }' >look.glsl
    printf '#include "look.glsl"\nvoid mainImage(out vec4 c, vec2 p) { c = look(p); }' >a.glsl
    names_used render hash -s 640x360 -o - >usual
    names_used render a.glsl --channel0 photo.png -s 640x360 -o - >used
    others=$(grep -vxF -e - -f usual used | xargs)
    [ "$others" = "a.glsl look.glsl photo.png" ] || fail "it used $others"
    only_files a.glsl look.glsl photo.png used usual
}

test_c_from_the_first_release_asks_to_be_ported_again() {
    cat >old.c <<'END'
/* Ported from GLSL by softfrag 0.1.0. */
#ifndef FRAG_BARE
#define FRAG_BARE
#include <softfrag/shader.h>

#include <softfrag/lanes/common.h>
#include <softfrag/lanes/integer.h>
#endif
END
    if $PORT_CC -c old.c 2>said; then fail "it compiled"; fi
    grep -m 1 error said | grep -qF 'run `softfrag port` again'
}

test_desktop_glsl_holds_through_port_and_a_c_compiler() {
    . "$ROOT/tests/cli/glsl_desktop.test.sh"
    SOFTFRAG=$BUILT/tests/porting
    test_members_of_blocks_get_the_usual_values
    test_queries_give_the_levels
}

# This and the next are not among the command's tests, as a sanitizer cannot start under ulimit -v.
test_a_small_address_space_means_fewer_threads() {
    for effect in gradient model; do
        softfrag render $effect --threads 1 -o one.png
        (ulimit -v 400000 && softfrag render $effect --threads 1024 -o many.png)
        cmp one.png many.png
    done
}

test_an_apng_may_be_larger_than_the_address_space() {
    softfrag render hash -p mode=pair -p cells=900 -s 320x180 --frames 400 -o a.png
    [ "$(wc -c <a.png)" -gt 40000000 ]
    set -- -s 4x4 --threads 1 --format rgb -o
    softfrag render grain -p image=a.png "$@" expected
    ulimit -v 32000
    softfrag render grain -p image=a.png "$@" - | cmp - expected
    cat a.png | softfrag render grain -p image=- "$@" - | cmp - expected
}
