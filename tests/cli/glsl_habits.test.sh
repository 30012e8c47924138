# Shaders that work in other hosts, and so must give the same picture here.

test_a_comment_may_end_in_a_character_whose_last_byte_is_a_backslash() {
    # Shift-JIS whose last three bytes would pass for UTF-8, Big5, and GBK.
    for comment in '\211\302\224\\' '\246\250\245\\' '\201\\'; do
        for end in '\n' '\r\n'; do
            printf "void main() { // $comment${end}gl_FragColor = vec4(1); }" >a.frag
            gives '255 255 255 255' a.frag -s 1x1
        done
    done
}

test_a_real_backslash_still_continues_a_comment() {
    for comment in 'a\\' '\303\251\\' '\224\\\\' '\351 \\'; do
        printf "void main() { gl_FragColor = vec4(1); // $comment\n gl_FragColor *= 0.;\n}" >a.frag
        gives '255 255 255 255' a.frag -s 1x1
    done
}

test_an_initializer_beats_a_guessed_name() {
    cat >a.frag <<'END'
uniform float u_delta = .5, time = 0.;
uniform vec2 resolution = vec2(0, .2);
uniform float iTime = 1.;
void main() { gl_FragColor = vec4(u_delta, time, resolution.y, iTime); }
END
    gives '128 102 51 102' a.frag -s 1x1 --time .4
    gives '204 102 51 102' a.frag -s 1x1 --time .4 -p u_delta=.8
    says 'u_delta keeps its initializer; remove that to have it follow --fps' render a.frag -o a.png
    echo 'uniform vec4 date = vec4(.2); void main() { gl_FragColor = date; }' >a.frag
    gives '51 51 51 51' a.frag -s 1x1 --time .4
}

# alpha_is ALPHA TEXT: the shader is red, with that alpha.
alpha_is() {
    echo "$2" >a.frag
    gives "255 0 0 $1" a.frag -s 1x1
}

test_alpha_that_nothing_writes_is_one() {
    alpha_is 255 'void main() { gl_FragColor.rgb = vec3(1, 0, 0); }'
    alpha_is 255 'void main() { gl_FragData[0].abgr.w += 1.; gl_FragData[1] = vec4(0); }'
    alpha_is 255 'out vec4 c; void f(out vec4 x); void g(out vec4 x) { x[0] = 1.; }
        void main() { f(c); } void f(out vec4 x) { g(x); }'
}

test_alpha_that_anything_writes_is_kept() {
    alpha_is 0 'void main() { gl_FragColor = vec4(1, 0, 0, 0); }'
    alpha_is 0 'void main() { gl_FragColor.r = 1.; if (iTime > 1.) gl_FragColor.a = 1.; }'
    alpha_is 51 'void main() { gl_FragColor.r = 1.; gl_FragColor[iFrame + 3] += .2; }'
    alpha_is 51 'out vec4 c; void f(out vec2 x) { x = vec2(.2, 1); } void main() { f(c.ar); }'
    alpha_is 0 'void main() { gl_FragColor.r = 2. * modf(.5, gl_FragColor.a); }'
}

test_a_whole_exponent_may_come_through_parameters() {
    cat >a.glsl <<'END'
float raise(float base, float power) { return pow(base, power); }
float slope(float base, float power) { float less = power - 1.; return raise(base, less); }
void mainImage(out vec4 c, vec2 p) {
    float x = -p.x;
    c = vec4(raise(x, 2.), -slope(x, 4.), isnan(raise(x, iTime)), 1);
}
END
    gives '64 32 255 255' a.glsl -s 1x1 --time 2
}

test_a_whole_exponent_reaches_a_function_too_large_to_inline() {
    cat >a.glsl <<'END'
#define TEN(x) x x x x x x x x x x
float raise(float base, float power) {
    float noise = base;
    TEN(TEN(noise = sin(noise);))
    return pow(base, power) + step(2., noise);
}
void mainImage(out vec4 c, vec2 p) {
    float x = -p.x;
    c = vec4(isnan(raise(x, iTime)), raise(x, 2.), -raise(x, 3.), isnan(raise(x, iTime + 1.)));
}
END
    gives '255 64 32 255' a.glsl -s 1x1 --time 2 --alpha
}

test_webgl_1_starts_globals_from_uniforms_and_globals() {
    cat >a.frag <<'END'
#version 100
precision highp float;
uniform float u;
float a = .2 + u, b = 2. * a;
void main() { gl_FragColor = vec4(a, b, 0, 1); }
END
    gives '102 204 0 255' a.frag -s 1x1 -p u=.2
    sed 's/^float/const float/' a.frag >b.frag
    refuses "the initializer of 'a' must be constant" render b.frag -o a.png
    sed 's/^uniform/varying/' a.frag >b.frag
    refuses "the initializer of 'a' must be constant" render b.frag -o a.png
}
