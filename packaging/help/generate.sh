#!/bin/sh
# generate.sh ANYCL FOLDER: writes the manual page, and completion for bash and zsh. All three are made from what the
# command prints for --help, so an option is described in one place.
set -eu
here=$(dirname "$0")

mkdir -p "$2"
{
    "$1" --version
    "$1" --help
    for command in $("$1" --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p'); do "$1" "$command" --help; done
} >"$2/help.txt"
awk -f "$here/read.awk" -f "$here/man.awk" "$2/help.txt" >"$2/anycl.1"
awk -f "$here/read.awk" -f "$here/bash.awk" "$2/help.txt" >"$2/anycl"
awk -f "$here/read.awk" -f "$here/zsh.awk" "$2/help.txt" >"$2/_anycl"
