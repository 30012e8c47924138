# The parts that need a terminal, in tmux.
term() { tmux -S "$PWD/socket" -u "$@"; }

start() {
    trap 'term kill-server' EXIT
    term -f /dev/null new-session -d -x 80 -y 20 "PS1='prompt> ' sh -i"
    type_line "stty -g >before; $1"
}

type_line() { term send-keys -l "$1" && term send-keys Enter; }

shows() {
    for _ in $(seq 200); do
        term capture-pane -p -e | grep -qF -- "$1" && return
        sleep 0.1
    done
    fail "never showed '$1': $(term capture-pane -p)"
}

is_restored() {
    type_line 'stty -g >after; echo "back at" "the prompt"'
    shows "back at the prompt"
    cmp before after
    [ "$(term display -p '#{alternate_on} #{cursor_flag} #{wrap_flag}')" = "0 1 1" ]
}

paint() { echo "void mainImage(out vec4 c, vec2 p) { c = vec4($1, 1); }" >saved && mv saved a.glsl; }

test_view_plays_pauses_steps_and_follows_a_resize() {
    start "'$SOFTFRAG' view gradient -p inner=#102030 -p outer=#102030 --fps 10"
    shows "playing"
    shows "48;2;16;32;48"
    term send-keys Space 0 . Right Right Left
    shows "paused at 0.20 s, frame 2, 80x38"
    term resize-window -x 60 -y 10
    shows "frame 2, 60x18"
    term send-keys q
    shows "prompt>"
    is_restored
}

test_view_reloads_on_save_and_outlives_an_error() {
    paint "1, 0, 0"
    start "'$SOFTFRAG' view a.glsl"
    shows "48;2;255;0;0"
    paint "0, oops, 0"
    shows "a.glsl:1:"
    echo 'void main() { for (int i = 0; i >= 0; i *= 2) gl_FragColor += 1.; }' >a.glsl
    shows "loop"
    shows "48;2;255;0;0"
    paint "0, 0, 1"
    shows "48;2;0;0;255"
    shows "playing"
    term send-keys C-c
    shows "prompt>"
    is_restored
}

test_view_restores_the_terminal_when_stopped_or_killed() {
    start "sh -c 'echo \$\$ >pid; exec \"\$0\" view hash' '$SOFTFRAG'"
    shows playing
    term send-keys C-z
    shows "prompt>"
    is_restored
    type_line "clear; fg"
    shows playing
    kill -TERM "$(cat pid)"
    shows "prompt>"
    is_restored
}

test_view_refuses_a_pipe() { refuses "needs a terminal" view hash; }

test_a_long_run_shows_progress_and_stops_at_ctrl_c() {
    start "'$SOFTFRAG' render gaussian --frames 1000000 --format rgb -o /dev/null"
    shows "of 1000000 frames"
    shows " left"
    term send-keys C-c
    type_line 'echo "status" $?'
    shows "status 130"
}
