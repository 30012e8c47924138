#!/bin/sh
# install.sh PREFIX [MAKE OPTION...]
# Installs from `make dist`'s tarball, deletes the source, and uses the installation as a user would.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
prefix=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
fail() { echo "install: $*" >&2; exit 1; }

make -s -C "$root" dist BUILD="$work/dist"
tar -xzf dist/softfrag-*.tar.gz
mv softfrag-* source
rm -rf "$prefix"
make -s -C source BUILD=build "$@" install PREFIX="$prefix"
make -s -C source BUILD=build "$@" install PREFIX=/usr DESTDIR="$work/staged here"
[ -x "staged here/usr/bin/softfrag" ] || fail "DESTDIR was not used"
make -s -C source BUILD=build uninstall PREFIX=/usr DESTDIR="$work/staged here"
[ -z "$(find "staged here" ! -type d -o -name softfrag)" ] || fail "uninstall left files"
rm -rf source

export PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
library=$prefix/lib/libsoftfrag.so
! nm -D --defined-only "$library" | grep -v ' frag_' || fail "exports other names"
! nm -g --defined-only "$prefix/lib/libsoftfrag.a" | grep ' [A-Z] ' | grep -v ' frag_' ||
    fail "the static library has other names"
! objdump -p "$library" | grep NEEDED | grep -Ev 'lib(c|m|dl|pthread)\.so|ld-linux' ||
    fail "links another library"
objdump -p "$library" | grep -q 'SONAME.*libsoftfrag\.so\.[0-9]' || fail "has no version"
# libm's inexact functions differ between machines, and a library neither prints nor exits.
! nm -D --undefined-only "$library" |
    grep -E ' ((a?(sin|cos|tan)h?|atan2|sincos|exp2?|log(2|10)?|pow|cbrt|hypot)f?|exit|abort|puts|printf|stderr)(@|$)' ||
    fail "imports what it must not"

softfrag render starfield -s 64x64 -o effect.png
cp "$root/docs/shaders/gradient.glsl" .
softfrag render gradient.glsl -s 64x64 -o ported.png
softfrag render gradient -s 64x64 -o built-in.png
softfrag compare ported.png built-in.png --tolerance 1 >/dev/null
for option in $(for command in render compare test convert port; do softfrag $command --help; done |
    grep -o -- '--[a-z][a-z-]*' | sort -u); do
    sed 's/\\-/-/g' "$prefix/share/man/man1/softfrag.1" | grep -q -- "$option" ||
        fail "the man page lacks $option"
done

cat >stars.c <<'END'
#include <softfrag.h>
int main(void) {
    frag_image image;
    static frag_job job;
    job.shader = &frag_starfield;
    if (frag_image_create(&image, 64, 64, FRAG_RGBA8, NULL) || frag_render(&job, &image, NULL)) return 1;
    return frag_image_save(&image, "linked.png", NULL, NULL);
}
END
cp stars.c stars.cpp
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(stars C CXX)
find_package(softfrag 0.2 REQUIRED)
add_executable(shared stars.cpp)
target_link_libraries(shared softfrag::softfrag)
add_executable(static stars.c)
target_link_libraries(static softfrag::static)
END
flags="-Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags --libs softfrag) -Wl,-rpath,$prefix/lib"
cc -std=c11 stars.c $flags -o in-c
c++ -std=c++11 stars.cpp $flags -o in-c++
cat >names.cpp <<'END'
#include <algorithm>
#include <bitset>
#include <cmath>
#include <complex>
#include <limits>

#include <softfrag/shader.h>
int main() {
    volatile float given = 1e9f;
    const float x = given;
    bool standard = std::min(3, 4) == 3 && std::max(0.1, 0.2) == 0.2 && std::abs(-7) / 2 == 3 &&
                    std::numeric_limits<int>::max() > 0 && std::bitset<2>(1).any() &&
                    std::sin(x) == sinf(x) && std::pow(x, 0.3f) == powf(x, 0.3f) &&
                    std::pow(x, 5) == (pow)(1e9, 5.0) && std::atan2(1, x) == (atan2)(1.0, 1e9) &&
                    std::round(2.5f) == 3 && std::pow(std::complex<float>(2), 2).real() > 3;
    bool doubles = sin(1e9) == (sin)(1e9) && pow(x, 0.3) == (pow)(1e9, 0.3) &&
                   fract(1e9 + 0.25) == 0.25 && min(1e300, 1e301) == 1e300 && max(7, 1) / 2 == 3;
    bool floats = sin(x) == frag_sin(x) && sin(x) != sinf(x) && pow(x, 2) == frag_pow(x, 2) &&
                  round(2.5f) == 2 && min(NAN, x) == x && mix(0, x, 0.5f) == 5e8f;
    return !(standard && doubles && floats);
}
END
c++ -std=c++17 -O2 -Wall -Wextra -Werror names.cpp $(pkg-config --cflags softfrag) -o names
./names || fail "<softfrag/shader.h> changed the meaning of C++"
cmake -S . -B cmake -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build cmake >/dev/null
for program in ./in-c ./in-c++ cmake/shared cmake/static; do
    rm -f linked.png
    $program
    softfrag compare effect.png linked.png >/dev/null || fail "$program drew something else"
done
echo "installed from a tarball"
