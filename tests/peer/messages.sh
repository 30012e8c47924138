#!/bin/sh
# messages.sh PROGRAM: no string in the library names one of the command's options or subcommands.
# Library code returns a frag_hint, which the command puts into its own words.
set -eu
commands=$("$1" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
options=$(for command in $commands; do "$1" "$command" --help; done |
    grep -o -- '--[a-z][a-z-]*' | sort -u | paste -sd '|' -)
[ -n "$options" ]
pattern="\"[^\"]*($options|[ (]-[DIp]\\b|softfrag ($(echo $commands | tr ' ' '|'))\\b)[^\"]*\""
if grep -rnE --include='*.[ch]' -- "$pattern" lib effects; then
    echo "A message of the library names a part of the command"
    exit 1
fi
