# Where frames go, and what is left when that fails. Video runs against stand-ins for ffmpeg here,
# and against the real one in tests/peer/writers.test.sh.

# fake_ffmpeg SCRIPT: $out is the file to write.
fake_ffmpeg() {
    mkdir bin
    printf '#!/bin/sh\nfor out; do :; done\n[ "$out" != -encoders ] || exit\nout=${out#file:}\n%s\n' "$1" >bin/ffmpeg
    chmod +x bin/ffmpeg
    PATH=$PWD/bin:$PATH
}

# Ends a run once it has made a file, and checks that it went promptly.
terminate_when() {
    pid=$1
    shift
    for _ in $(seq 200); do "$@" && break; sleep 0.02; done
    sleep 0.1
    started=$(date +%s)
    kill -TERM "$pid"
    if wait "$pid"; then fail "the run claimed success"; fi
    [ $(($(date +%s) - started)) -lt 5 ] || fail "the run outlived the signal"
}

test_standard_output_has_the_same_bytes_as_files() {
    for format in png ppm pam pfm hdr rgb rgba; do
        softfrag render starfield -s 333x801 --frames 2 -o "f%d.$format"
        softfrag render starfield -s 333x801 --frames 2 --format $format -o - | cat >piped
        cat f0.$format f1.$format | cmp - piped
    done
}

test_dev_stdout_appends_where_the_shell_says() {
    printf 'x' >log
    softfrag render hash -s 2x2 --format rgb -o /dev/stdout >>log
    [ "$(wc -c <log)" -eq 13 ]
}

test_new_files_follow_the_umask() {
    umask 027
    softfrag render hash -s 2x2 -o a.png
    [ "$(ls -l a.png | cut -c1-10)" = -rw-r----- ]
}

test_a_full_disk_leaves_the_old_file() {
    echo old >a.png
    (ulimit -f 8 && refuses "cannot write a.png" render gaussian -o a.png)
    [ "$(cat a.png)" = old ]
    only_files a.png
}

test_a_report_that_cannot_be_written_is_an_error() {
    echo 'void main() { gl_FragColor = vec4(1); }' >a.glsl
    status=0
    (ulimit -f 0 && softfrag inspect a.glsl --pixel 0,0 >report) || status=$?
    [ $status = 2 ]
}

test_a_closed_pipe_ends_a_long_run() {
    { "$SOFTFRAG" render hash --frames 1000000 --format rgb -o - 2>said || echo $? >status; } | head -c 1 >/dev/null
    [ "$(cat status)" = 2 ]
    grep -q "standard output" said
}

test_ffmpeg_gets_every_frame_and_names_stay_text() {
    fake_ffmpeg 'cat >"$out"'
    name='-a b;$(touch x):.gif'
    softfrag render starfield -s 33x17 --frames 3 -o "./$name"
    softfrag render starfield -s 33x17 --frames 3 -o raw.rgb
    cmp "./$name" raw.rgb
    [ ! -e x ]
}

test_ffmpeg_is_connected_rightly_when_standard_streams_are_closed() {
    fake_ffmpeg 'cat >/dev/null; echo video'
    [ "$(softfrag render hash -s 8x8 --format gif -o - <&-)" = video ]
    [ "$(softfrag render hash -s 8x8 --format gif -o - <&- 2>&-)" = video ]
    rm -r bin
    fake_ffmpeg 'echo "it broke" >&2; exit 1'
    refuses "ffmpeg failed: it broke" render hash -s 8x8 -o a.gif <&-
}

test_missing_ffmpeg_says_what_to_install() {
    if PATH=/nowhere "$SOFTFRAG" render hash -o a.mp4 2>said; then fail "no error"; fi
    grep -q "install ffmpeg" said
    only_files said
}

test_failing_ffmpeg_ends_the_run_with_its_words() {
    fake_ffmpeg 'echo part >"$out"; echo "Unknown encoder" >&2; exit 1'
    refuses "a.webm: ffmpeg failed: Unknown encoder" render hash --frames 1000000 -o a.webm
    only_files bin
}

test_ffmpeg_failing_at_the_end_leaves_no_file() {
    fake_ffmpeg 'cat >"$out"; seq 1000 >&2; echo "Error writing trailer" >&2'
    refuses "Error writing trailer" render hash -s 8x8 -o a.mov
    only_files bin
}

test_a_signal_ends_the_wait_for_ffmpeg_to_finish() {
    fake_ffmpeg 'cat >"$out"; touch bin/fed; exec sleep 20'
    "$SOFTFRAG" render hash -s 8x8 -o a.mp4 &
    terminate_when $! test -e bin/fed
    only_files bin
}

test_a_signal_ends_the_wait_for_a_stalled_reader() {
    fake_ffmpeg 'touch bin/started; exec sleep 20'
    "$SOFTFRAG" render hash --frames 100 -o a.mp4 &
    terminate_when $! test -e bin/started
    only_files bin
}

test_the_cause_of_a_failure_is_not_buried_in_a_long_log() {
    fake_ffmpeg 'echo "invalid width" >&2; seq -f "Task %g finished" 100 >&2; exit 1'
    refuses "ffmpeg failed: invalid width" render hash -s 8x8 -o a.mp4
}

test_an_ffmpeg_that_writes_nothing_leaves_the_old_video() {
    fake_ffmpeg 'cat >/dev/null'
    echo old >a.webm
    refuses "a.webm: ffmpeg wrote nothing" render hash -s 8x8 -o a.webm
    [ "$(cat a.webm)" = old ]
    only_files a.webm bin
}

# times_out ARGUMENT...: a render that would take twenty seconds or more gives up.
times_out() {
    started=$(date +%s)
    refuses "took longer than --timeout 0.3" render "$@" --timeout 0.3
    [ $(($(date +%s) - started)) -lt 10 ] || fail "render $* outlived its timeout"
}

test_the_timeout_covers_ffmpeg() {
    fake_ffmpeg 'echo part >"$out"; exec sleep 20'
    echo old >a.mp4
    times_out hash -s 8x8 -o a.mp4
    times_out hash --frames 100 -o a.mp4
    [ "$(cat a.mp4)" = old ]
    only_files a.mp4 bin
}

test_the_timeout_covers_looking_for_existing_files() {
    times_out hash --frames 100000000 --skip-existing -o f%d.png
}

test_the_timeout_covers_pipes() {
    mkfifo pipe.png pipe.glsl
    times_out hash -o pipe.png
    times_out grain -p image=pipe.png -o a.png
    times_out pipe.glsl -o a.png
    exec 3<>pipe.png # the other end is now open, and idle
    times_out grain -p image=pipe.png -o a.png
    times_out hash --format rgb -o pipe.png
    status=0
    softfrag render hash --format rgb --timeout 0.3 -o - >pipe.png || status=$?
    [ $status = 2 ]
    only_files pipe.glsl pipe.png
}

test_a_pipe_is_read_however_late_its_writer_comes() {
    mkfifo pipe.png
    softfrag render hash -s 8x8 -o a.png
    { sleep 0.2 && cat a.png >pipe.png; } &
    says same compare a.png pipe.png
    cat a.png | softfrag compare a.png /dev/stdin
}

# The frames overfill the pipe, so the stand-in for ffmpeg counts the threads in mid-run.
test_omp_num_threads_is_the_default_for_threads() {
    fake_ffmpeg 'head -c 1 >/dev/null; ls /proc/$PPID/task | wc -l >"$out"; cat >/dev/null'
    OMP_NUM_THREADS=5,2 softfrag render hash --frames 2 -o five.mp4
    OMP_NUM_THREADS=5 softfrag render hash --frames 2 --threads 3 -o three.mp4
    [ "$(cat five.mp4)" = 5 ]
    [ "$(cat three.mp4)" = 3 ]
}

test_a_frame_that_an_encoder_holds_whole_has_a_limit() {
    for format in y4m mp4 gif exr; do
        refuses "at most 536870912 pixels" render gradient -s 262144x262144 --timeout 2 -o a.$format
    done
    only_files
}
