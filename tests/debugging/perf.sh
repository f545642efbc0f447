#!/usr/bin/env bash
# perf finds a kernel and its line, on request. Its clock needs no hardware counter.
# shellcheck source=tests/debugging/checks.sh
. "$ANYCL_SOURCE_DIR/tests/debugging/checks.sh"

record() {
    perf record -q --no-buildid --no-inherit -F 500 -e cpu-clock:u -o perf.data "$@" >said 2>&1 || { cat said && false; }
}

# hottest KEYS: what has most samples.
hottest() {
    perf report -i perf.data --stdio --sort "$1" 2>errors | grep -v '^#' | sed -n '1s/  */ /gp' >said ||
        stop "perf reports nothing: $(cat errors)"
}

record true || skip "perf cannot record here"

debugged kernels.cl -g spins 1 >/dev/null
if [ -e cache/images ] || [ -e cache/sources ]; then
    stop "files were written unasked: $(find cache)"
fi

export ANYCL_PERF=1 ANYCL_THREADS=1 ANYCL_ALTERNATIVE=0
record debugged kernels.cl '' spins 1000000
hottest symbol,srcline
says " spins.run <source>:($(line HOT)|$(($(line HOT) - 1)))\\b"

# A bundle without debug information still names its kernels. With the cache off, the file goes beside perf's own.
anycl build kernels.cl -t host --plan scalar -o plain.clb
ANYCL_CACHE_DIR=none ANYCL_BUNDLES=plain.clb record debugged - '' spins 100000
hottest symbol
says ' spins\b'
[ -d anycl-perf/images ]
