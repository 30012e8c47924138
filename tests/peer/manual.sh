#!/bin/sh
# manual.sh PREFIX PAGE...: runs the pages' examples against the softfrag installed in PREFIX.
# A fence with a file name (```c draw.c) is saved, and one marked ```sh run is run, in the page's order.
set -eu
prefix=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/lib/pkgconfig" \
    LD_LIBRARY_PATH="$prefix/lib"

passed=0 failed=0
for page in "$@"; do
    for link in $(grep -o ']([^):#]*[)#]' "$page" | sed 's/^](//; s/.$//'); do
        [ -e "$(dirname "$page")/$link" ] || { echo "$page: no $link"; failed=$((failed + 1)); }
    done
    grep -q '^```sh run' "$page" || continue
    awk '/^```/ && open { if (open == "file") print "END_OF_EXAMPLE"; open = ""; next }
         /^```/ { open = $2 == "run" ? "run" : $2 != "" ? "file" : "other"
                  if (open == "file") print "mkdir -p $(dirname " $2 "); cat >" $2 " <<\"END_OF_EXAMPLE\""
                  next }
         open == "run" && / && / && !/\\$/ { sub(/ # .*/, ""); $0 = $0 " || exit" } # -e skips these
         open == "file" || open == "run"' "$page" >"$work/script"
    mkdir "$work/page"
    if (cd "$work/page" && sh -ex ../script) >"$work/log" 2>&1 </dev/null; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED $page"
        tail -n 20 "$work/log"
    fi
    rm -rf "$work/page"
done
echo "manual: $passed passed, $failed failed"
[ "$failed" = 0 ] && [ "$passed" -gt 0 ]
