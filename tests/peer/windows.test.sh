# What is particular to Windows, under wine. REFERENCE is a softfrag for this system, and WINDOWS_CC
# is MinGW's compiler.
built=$(dirname "$SOFTFRAG")
here() { winepath -w "$PWD"; }
paint() { echo "void mainImage(out vec4 c, vec2 p) { c = vec4($1, 1); }"; }

test_paths_may_have_drives_backslashes_and_any_characters() {
    mkdir -p 'тень 🌙/lib'
    echo '#define RED 1, 0, 0' >'тень 🌙/lib/色.glsl'
    { printf '%s\n' '#include "lib\色.glsl"'; paint RED; } >'тень 🌙/é.glsl'
    softfrag render "$(here)"'\тень 🌙\é.glsl' -s 1x1 -o 'тень 🌙\日.png'
    echo 'void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }' >copy.glsl
    gives '255 0 0 255' copy.glsl -s 1x1 -p iChannel0="$(here)"'\тень 🌙\日.png:nearest'
    refuses 'none.png: No such file' render copy.glsl -p iChannel0="$(here)"'\none.png' -o a.png
    refuses 'cannot read 無.glsl' render 無.glsl -o a.png
}

test_an_include_stays_under_its_folder() {
    mkdir inner
    paint '0, 1, 0' >secret.glsl
    for name in '..\secret.glsl' "$(here)"'\secret.glsl'; do
        printf '#include "%s"\n' "$name" >inner/a.glsl
        refuses 'no file' render 'inner\a.glsl' -o a.png
    done
    gives '0 255 0 255' 'inner\a.glsl' -s 1x1 -I "$(here | tr a-z A-Z)"
}

test_goldens_are_made_in_folders_beside_their_manifest() {
    mkdir sub
    echo 'new/deep/a.png hash -s 8x8' >sub/cases
    says '1 passed' test "$(here)"'\sub\cases' --update
    "$REFERENCE" test sub/cases
}

test_a_file_is_replaced_unless_it_is_an_input() {
    softfrag render hash -s 8x8 -o a.png
    softfrag render gradient -s 8x8 -o a.png
    "$REFERENCE" render gradient -s 8x8 --format png -o - | cmp - a.png
    paint '1, 0, 0' >a.glsl
    refuses 'would replace an input' render a.glsl --format png -o "$(here)"'\A.GLSL'
    only_files a.glsl a.png
}

test_standard_output_is_binary() {
    paint '10. / 255., 13. / 255., 26. / 255.' >a.glsl
    gives '10 13 26 255' a.glsl -s 1x1
    softfrag port "$ROOT/docs/shaders/terrain.glsl" -o - >a.c
    "$REFERENCE" port "$ROOT/docs/shaders/terrain.glsl" -o - | cmp - a.c
}

test_ffmpeg_comes_from_the_path_alone_and_names_stay_text() {
    folder='a & b %PATH% ^é'
    mkdir bin "$folder"
    cp "$built/tests/child.exe" ffmpeg.exe
    echo 'echo ran >ran' >bin/ffmpeg.bat
    export WINEPATH="$(here)\\bin"
    refuses 'needs ffmpeg' render hash -s 8x8 -o a.mp4
    mv ffmpeg.exe bin
    softfrag render hash -s 640x360 --frames 5 -o "$folder\\a.mp4"
    [ "$(wc -c <"$folder/a.mp4")" -ge $((640 * 360 * 5 * 3 / 2)) ] && [ ! -e ran ]
}

test_glsl_is_machine_code_or_interpreted_as_on_this_system() {
    [ "$(softfrag --version | grep '^GLSL')" = "$("$REFERENCE" --version | grep '^GLSL')" ]
    says 'built for: Windows' --version
}

test_programs_link_either_library() {
    "$REFERENCE" render starfield -s 64x64 -o expected.png
    cp "$built"/*.dll "$built/msvc.exe" .
    $WINDOWS_CC -I"$ROOT/include" "$ROOT/tests/peer/consumer/consumer.c" -L"$built" -lsoftfrag -o dll.exe
    $WINDOWS_CC -I"$ROOT/include" "$ROOT/tests/peer/consumer/consumer.c" "$built/libsoftfrag.a" -o static.exe
    for program in msvc dll static; do
        wine $program.exe
        "$REFERENCE" compare starfield.png expected.png
        rm starfield.png
    done
    objdump=$($WINDOWS_CC -print-prog-name=objdump)
    "$objdump" -p dll.exe | grep -q 'DLL Name: softfrag'
    if "$objdump" -p static.exe | grep frag_; then fail "the static library passes on its exports"; fi
    if "$objdump" -p ./*.dll "$SOFTFRAG.exe" | grep 'DLL Name' | grep -Eiv 'kernel32|advapi32|msvcrt'; then
        fail "needs another library"
    fi
}

# It has vectors to spill, and is built with no options of ours.
test_a_users_lane_shader_has_the_same_pixels() {
    "$REFERENCE" port "$ROOT/docs/shaders/shapes.glsl" --name users -o users.c
    sed 's/&frag_starfield/\&users/' "$ROOT/tests/peer/consumer/consumer.c" >main.c
    $WINDOWS_CC -O1 -I"$ROOT/include" -include users.h main.c users.c "$built/libsoftfrag.a" -o users.exe
    wine users.exe
    "$REFERENCE" render "$ROOT/docs/shaders/shapes.glsl" -s 64x64 -o expected.png
    "$REFERENCE" compare starfield.png expected.png
}

# Wine's console shows escape sequences rather than obeying them, so this checks only what is sent,
# the keys, the size and Ctrl-C.
term() { tmux -S "$PWD/socket" -u "$@"; }
shows() {
    for _ in $(seq 200); do
        term capture-pane -p | tr -d '\n' | grep -qF -- "$1" && return
        sleep 0.1
    done
    fail "never showed '$1': $(term capture-pane -p)"
}
in_console() {
    trap 'term kill-server' EXIT
    term -f /dev/null new-session -d -x 80 -y 20 "trap : INT; '$SOFTFRAG' $1; echo \" status \$?.\"; sleep 60"
}

test_view_plays_in_a_console_and_takes_keys() {
    refuses 'needs a terminal' view hash
    in_console 'view gradient -p inner=#102030 -p outer=#102030 --fps 10'
    shows playing
    term send-keys Space 0 . Right Right Left
    shows 'paused at 0.20 s, frame 2, 80x38'
    term send-keys q
    shows 'status 0.'
}

test_ctrl_c_leaves_no_file() {
    mkdir out
    in_console 'render gaussian --frames 1000000 -o out/a.png'
    shows 'of 1000000 frames'
    term send-keys C-c
    shows status
    [ -z "$(ls -A out)" ]
}
