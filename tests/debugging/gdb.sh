#!/usr/bin/env bash
# Drives gdb as a kernel's author would.
# shellcheck source=tests/debugging/checks.sh
. "$ANYCL_SOURCE_DIR/tests/debugging/checks.sh"
export ANYCL_THREADS=1
far=0x7000001 # makes a kernel write far beyond its buffer

# debug COMMAND... -- PROGRAM...
debug() {
    local commands=()
    while [ "$1" != -- ]; do
        commands+=(-ex "$1")
        shift
    done
    timeout 120 gdb -nx -batch -iex 'set breakpoint pending on' -iex 'set debuginfod enabled off' \
        -iex 'set debug-file-directory' "${commands[@]}" --args "${@:2}" >said 2>&1 || true
}

debug run -- true
grep -q 'exited normally' said || skip "gdb cannot run a program here: $(cat said)"

# With no option, the kernel is named and the stack unwinds. No file is written.
ANYCL_CACHE_DIR=none debug run backtrace -- debugged kernels.cl '' crashes $far
says '^before the crash' SIGSEGV '^#0 .* crashes \(\)' '^#1 .* in [a-z]'
lacks '??' said
[ "$(ls)" = $'kernels.cl\nsaid' ] || stop "there are new files: $(ls)"

anycl build kernels.cl -t host -o plain.clb
for kernel in strays calls; do
    ANYCL_BUNDLES=plain.clb debug run backtrace -- debugged - '' $kernel $far
    says SIGSEGV "^#[01] .* $kernel \\(\\)"
done
ANYCL_BUNDLES=plain.clb debug run backtrace -- debugged_beside_jit - '' strays $far
says SIGSEGV '^#0 .* strays \(\)'

# Code that is unloaded is withdrawn.
ANYCL_BUNDLES=plain.clb debug 'break exit' run 'info address blend' -- debugged - '' blend 0
says '^Breakpoint 1, .*exit' 'No symbol "blend"'

# An image of format 1 has no symbols.
if [ "$(uname -m)" = x86_64 ]; then
    for kernel in strays crashes; do
        ANYCL_BUNDLES=$ANYCL_SOURCE_DIR/tests/compatibility/no-symbols-1.clb debug run 'backtrace 1' -- \
            debugged - '' $kernel $far
        says SIGSEGV "^#0 .* $kernel \\(\\)"
    done
fi

# Lines in vector code, of source that came as a string. A bundle that has the same source does not stand in.
ANYCL_BUNDLES=plain.clb ANYCL_ALTERNATIVE=0 debug 'break scale' run backtrace delete "break <source>:$(line RESULT)" \
    continue delete continue -- debugged kernels.cl -g blend 0
says "^#0 .*scale \\(\\) at <source>:($(line PRODUCT)|$(line SUM))" "^#1 .*blend \\(\\) at <source>:$(line CALL)" \
    "^$(line RESULT)\\s+values\\[i\\] = mine;" '^result 53'

# Variables, of one work-item at a time and across a barrier.
debug 'break scale if work_item.global_id[0] == 5' run backtrace next 'print product' 'print term' 'print table[2]' \
    'set var product = 100' finish delete "break <source>:$(line GATHER) if i == 70 && k == 2" continue \
    'print other' 'print corner' 'print shared[1]' 'print work_item' delete continue -- \
    debugged kernels.cl '-g -cl-opt-disable' blend 0
says "^#0 +scale \\(x=5, term=...\\) at <source>:$(line PRODUCT)" "^#1 +blend \\(.*far=0\\) at <source>:$(line CALL)" \
    "^$(line SUM)\\s+return product" '= 12.5$' '= \{index = 1, weight = 2.5\}$' '= 3$' '= 183$' '= \{70, 1, 2, 3\}$' \
    '= 165.5$' 'global_id = \{70, 0, 0\}, local_id = \{6, 0, 0\}, group_id = \{1, 0, 0\}' '^result 140.5'

# The variable does that for a program that passes no options, and a link keeps what its objects have.
ANYCL_DEBUG=variables debug run backtrace -- debugged kernels.cl '' crashes $far linked
says SIGSEGV "^#0 .*put \\(.*value=1\\) at .*<source>:$(line STORE)" "^#1 .*crashes \\(.*\\) at .*<source>:$(line PUT)"

# A bundle names its files.
anycl build kernels.cl -t host --debug -cl-opt-disable -o debug.clb
mkdir elsewhere
(cd elsewhere && ANYCL_BUNDLES=../debug.clb debug "break kernels.cl:$(line CALL)" run step backtrace -- \
    debugged - '' blend 0 && mv said ..)
says "^$(line PRODUCT)\\s+float product" "^#0 +scale \\(x=0, .* at kernels.cl:" "^#1 +blend .* at kernels.cl:$(line CALL)"

anycl cache clear >/dev/null
[ -z "$(find cache -type f)" ] || stop "the cache still has $(find cache -type f)"
