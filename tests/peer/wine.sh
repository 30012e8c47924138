#!/bin/sh
# wine.sh COMMAND...: runs a command beside a wine server of its own, in the prefix WINEPREFIX. A
# server that stays up starts a program in a few hundredths of a second, rather than in one.
set -eu
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=' LC_ALL=C.UTF-8
mkdir -p "$WINEPREFIX"
wineserver -p >/dev/null 2>&1 </dev/null
trap 'wineserver -k' EXIT
wineboot >"$WINEPREFIX/boot.log" 2>&1 </dev/null || { cat "$WINEPREFIX/boot.log"; exit 1; }
"$@"
