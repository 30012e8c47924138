#!/bin/sh
# install.sh BUILD: installs the Python module in both of the manual's ways, and tests each.
# Both link their library from BUILD's objects, as compiling is checked elsewhere.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SOFTFRAG="$1/softfrag" PYTHONDONTWRITEBYTECODE=1
unset SOFTFRAG_LIBRARY SOFTFRAG_BUILD

install_and_test() {
    "$PYTHON" -m pip install -q --no-index --no-deps --no-build-isolation --no-cache-dir \
        --root-user-action=ignore --target "$work/$1" "$2"
    [ -f "$work/$1/softfrag/py.typed" ] && [ -f "$work/$1/softfrag/libsoftfrag.so" ]
    PYTHONPATH=$work/$1 "$PYTHON" -m unittest discover -s "$root/tests/python"
}

mkdir "$work/tree"
cp -R "$root/Makefile" "$root/include" "$root/lib" "$root/effects" "$root/tools" "$work/tree"
git -C "$work/tree" init -q
git -C "$work/tree" add -A
git -C "$work/tree" -c user.name=test -c user.email=test@example.invalid commit -qm "A copy"

# The copied sources are newer than these objects, which would have make compile them all again.
mkdir -p "$work/tree/build/python/obj"
cp -R "$1/obj/lib" "$1/obj/effects" "$work/tree/build/python/obj"
cp "$1/options" "$work/tree/build/python"
find "$work/tree/build/python" -type f -exec touch -d tomorrow {} +

install_and_test from-tree "$work/tree/tools/python"
export SOFTFRAG_BUILD="$work/tree/build/python"
install_and_test from-git "git+file://$work/tree#subdirectory=tools/python"
