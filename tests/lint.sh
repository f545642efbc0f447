#!/usr/bin/env bash
# The check of layers in ./dev lint refuses what it should, in a tree of its own.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

check() {
    mkdir -p "$(dirname "$1")"
    echo "#include $2" >"$1"
    awk -f "$ANYCL_SOURCE_DIR/.ci/layers.awk" "$ANYCL_SOURCE_DIR/.ci/layers" "$1"
}

refuses() {
    local output
    if output=$(check "$1" "$2") || [[ $output != *"$3"* ]]; then
        echo "$1, which includes $2, was not refused with '$3': $output" && exit 1
    fi
}

check src/runtime/cpu/launch/a.c '"runtime/cpu/memory/b.h"'
check src/compiler/cpu/lower/a.c '"compiler/cpu/b.h"'
check src/compiler/cpu/a.c '"compiler/cpu/lower/b.h"'
refuses src/os/a.c '"bundle/b.h"' 'later layer'
refuses src/runtime/programs/vendors/a.c '"runtime/cpu/objects/b.h"' 'later layer'
refuses src/runtime/cpu/memory/a.c '"runtime/cpu/commands/transfers/b.h"' 'later layer'
refuses src/compiler/cpu/lower/a.c '"compiler/cpu/vector/memory/b.h"' 'later layer'
refuses src/compiler/front/a.c '"compiler/b.h"' 'later layer'
refuses include/anycl/a.h '"os/b.h"' 'later layer'
refuses src/runtime/core/a.c '"compiler/b.h"' 'may not include'
refuses src/runtime/new/a.c '"runtime/core/b.h"' 'its place'
refuses src/runtime/core/a.c '"../api/b.h"' 'from src/'
refuses src/runtime/core/a.c '<unistd.h>' 'through src/os'
refuses src/cli/a.c '<llvm-c/Core.h>' 'only the compiler'

check tests/full/a.c '<stdio.h>'
touch tests/full/{1..8}.{c,h,cl} tests/full/notes.txt
check tests/full/a.c '<stdio.h>'
refuses tests/full/b.c '<stdio.h>' 'over 25'
