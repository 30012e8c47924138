#!/bin/sh
# embed.sh CHECKSUM include/HEADER...: prints the headers as C strings, for runtime/headers.c.
set -eu
echo "#define PORTER_CHECKSUM \"$1\""
shift
echo 'static const glsl_text_file headers[] = {'
for header in "$@"; do
    echo "{\"${header#include/}\","
    od -An -v -to1 "$header" | sed 's/ *$//; s/  */\\/g; s/.*/"&"/'
    echo '},'
done
echo '{0}};'
