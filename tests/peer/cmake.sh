#!/bin/sh
# cmake.sh git|tarball FOLDER [CMAKE OPTION...]
# Builds and runs tests/peer/consumer in FOLDER, with softfrag from source. It leaves FOLDER/command.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
from=$1 folder=$2
shift 2
rm -rf "$folder"
mkdir -p "$folder"
cd "$folder"

if [ "$from" = git ]; then
    set -- "$@" -DGIT_URL="file://$root" -DGIT_TAG="$(git -C "$root" rev-parse HEAD)"
else
    make -s -C "$root" dist BUILD="$folder/dist"
    tar -xzf dist/softfrag-*.tar.gz
    mv softfrag-* "the source"
    set -- "$@" -DSOURCE="$folder/the source"
fi
{ cmake -S "$root/tests/peer/consumer" -B . -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@" &&
    cmake --build .; } >log 2>&1 || { grep -v "Building C" log; exit 1; }

./consumer
./command render starfield -s 64x64 -o expected.png
./command compare starfield.png expected.png >/dev/null

# Each compilation as its source, its lane options and its strict options, one a line.
summarise() {
    grep -e ' -c\>.*[ /]\(lib\|effects\|tools\)/.*\.c' | awk '{
        lanes = strict = ""
        for (i = 1; i <= NF; i++) {
            if ($i ~ /^-DFRAG_UNIT/) unit = $i
            if ($i ~ /^-DFRAG_ONLY|^-m[a-z0-9]*$/) lanes = lanes " " $i
            if ($i ~ /^-ffp-contract=off|^-fno-/) strict = strict " " $i
            if ($i ~ /\.c[\\",]*$/) source = $i
        }
        gsub(/[\\",]|.*(source|softfrag-src)\//, "", source)
        print source, (lanes ? unit : "") lanes strict
    }' | sort
}
source=$(ls -d "the source" _deps/softfrag-src 2>/dev/null || :)
MAKEFLAGS= make -n -C "$source" V=1 BUILD=dry dry/softfrag | summarise >by-make
grep '"command"' compile_commands.json | grep -v consumer.c | summarise >by-cmake
[ -s by-make ]
diff by-make by-cmake
echo "CMake built $(wc -l <by-cmake) objects from a $from source, as make does"
