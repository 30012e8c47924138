#!/bin/sh
# Runs the command-line tests: run.sh PROGRAM [FILE...]. Each test_* function of each *.test.sh file
# runs under `set -e` in an empty folder of its own, with the helpers below.
# A test whose text matches the regular expression LEAVE_OUT is named, and not run.
set -u
SOFTFRAG=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
ROOT=$(cd "$(dirname "$0")/../.." && pwd)
shift
[ $# -gt 0 ] || set -- "$ROOT"/tests/cli/*.test.sh
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
export SOFTFRAG ROOT

softfrag() { "$SOFTFRAG" "$@"; }
fail() { echo "$*" >&2; exit 1; }

# exits STATUS WORDS ARGUMENT...: softfrag ends with that status and prints those words.
exits() {
    expected=$1 words=$2 status=0
    shift 2
    softfrag "$@" >"$scratch/said" 2>&1 || status=$?
    [ "$status" = "$expected" ] && grep -qF -- "$words" "$scratch/said" ||
        fail "softfrag $*: expected status $expected and '$words', got $status: $(cat "$scratch/said")"
}
says() { exits 0 "$@"; }
refuses() { exits 2 "$@"; }

only_files() { [ "$(LC_ALL=C ls -A | xargs)" = "$*" ] || fail "expected only '$*', found: $(ls -A | xargs)"; }

# pixels ARGUMENT...: renders, and prints the bytes on one line.
pixels() { softfrag render "$@" --format rgba -o - | od -An -v -tu1 | xargs; }
gives() {
    expected=$1
    shift
    [ "$(pixels "$@")" = "$expected" ] || fail "render $*: expected $expected, got $(pixels "$@")"
}

passed=0 failed=0
for file in "$@"; do
    file=$(cd "$(dirname "$file")" && pwd)/$(basename "$file")
    for name in $(sed -n 's/^\(test_[a-z0-9_]*\)().*/\1/p' "$file"); do
        if [ -n "${LEAVE_OUT:-}" ] && sed -n "/^$name()/,/^}/p" "$file" | grep -Eq "$LEAVE_OUT"; then
            echo "left out: $name"
            continue
        fi
        mkdir "$scratch/work"
        (set -e; cd "$scratch/work"; . "$file"; "$name") >"$scratch/log" 2>&1 </dev/null
        if [ $? = 0 ]; then
            passed=$((passed + 1))
        else
            failed=$((failed + 1))
            echo "FAILED $name ($file)"
            cat "$scratch/log"
        fi
        rm -rf "$scratch/work"
    done
done
echo "cli: $passed passed, $failed failed"
[ "$failed" = 0 ] && [ "$passed" -gt 0 ]
