#!/bin/sh
# inspect.sh FOLDER SERIES: what can be known of a macOS build without running it.
set -eu
library=$1/libsoftfrag.dylib
fail() { echo "$library $*" >&2; exit 1; }
loads() { llvm-objdump --macho --dylibs-used "$1" | sed -n 's/^\t\([^ ]*\) .*/\1/p'; }

llvm-objdump --macho --dylib-id "$library" | grep -qx "@rpath/libsoftfrag.$2.dylib" ||
    fail "has the wrong install name"
! { loads "$library"; loads "$1/softfrag"; } |
    grep -Ev '^(/usr/lib/lib(System\.B|iconv\.2)|@rpath/libsoftfrag.*)\.dylib$' || fail "needs another library"
! llvm-nm -gU "$library" | grep -Ev ' (_frag_|___dso_handle|__mh_dylib_header)' || fail "exports other names"
for name in sys_icache_invalidate pthread_jit_write_protect_np; do
    llvm-nm -u "$library" | grep -q "_$name\$" || fail "does not call $name"
done
echo "built and linked: $1"
