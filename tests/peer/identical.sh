#!/bin/sh
# identical.sh REFERENCE ISAS COMMAND...: COMMAND, another build of softfrag, must write the same
# bytes as REFERENCE for each of the instruction sets, and must pass every golden.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
reference=$1 isas=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

turn=0
for effect in $("$reference" list | cut -d ' ' -f 1); do
    for case in "1x1 png" "17x3 png" "17x3 pfm" "131x67 hdr" "1921x1081 png"; do
        options="$effect -s ${case% *} --format ${case#* } --time 1.25 -o -"
        "$reference" render $options --threads 1 >"$work/expected"
        for isa in $isas; do
            turn=$((turn + 1)) threads=$((turn % 8 + 1))
            "$@" render $options --isa "$isa" --threads $threads >"$work/actual"
            cmp -s "$work/expected" "$work/actual" ||
                { echo "DIFFERENT: $* render $options --isa $isa --threads $threads"; exit 1; }
        done
    done
done
for isa in $isas; do
    for manifest in "$root"/tests/golden/*.txt; do
        turn=$((turn + 1))
        "$@" test "$manifest" --isa "$isa" --threads $((turn % 8 + 1)) >"$work/log" ||
            { echo "DIFFERENT: $* test $manifest --isa $isa"; cat "$work/log"; exit 1; }
    done
done
echo "identical on $isas: $*"
