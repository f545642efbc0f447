#!/usr/bin/env bash
# What debug information does and does not reach, and that it changes no code.
# shellcheck source=tests/debugging/checks.sh
. "$ANYCL_SOURCE_DIR/tests/debugging/checks.sh"

is_plain() {
    local word
    for word in .debug_ put_apart product '<source>' kernels.cl "$PWD"; do
        lacks "$word" "$1"
    done
    shows "$1" '[.programs[].debug] | any' false
}

build kernels.cl -o plain.clb
build kernels.cl -g -cl-opt-disable -o same.clb
cmp plain.clb same.clb
is_plain plain.clb

debugged kernels.cl '-g -cl-opt-disable' - 0 binary >binary.clb
is_plain binary.clb
ANYCL_PLAN=scalar anycl record -o recorded.clb -t x86-64-v1 -- debugged kernels.cl '-g -cl-opt-disable' blend 0 linked
is_plain recorded.clb
ANYCL_PLAN=scalar ANYCL_DEBUG=lines anycl record -o recorded.clb -t x86-64-v1 -- debugged kernels.cl -g blend 0
is_plain recorded.clb

build kernels.cl --debug -o lines.clb
shows lines.clb '.programs[0].debug' true
anycl inspect lines.clb | grep -q 'with debug information'
grep -qa put_apart lines.clb
lacks product lines.clb
refuses 2 'cannot be built with --debug' build kernels.cl --debug --private -o private.clb
refuses 1 'was built with --debug' build lines.clb --private -o private.clb

# The vector code is the same with lines as without, for both processors.
sed '/^void put(/,$d' kernels.cl >blend.cl
anycl build blend.cl -t x86-64-v3,aarch64 -o without.clb
anycl build blend.cl -t x86-64-v3,aarch64 --debug -o with.clb
for target in x86-64-v3 aarch64; do
    for name in with without; do
        anycl inspect $name.clb --extract $target -o $name.$target.elf
        readelf -x .text $name.$target.elf >$name.text
    done
    cmp with.text without.text
    readelf --debug-dump=decodedline,frames with.$target.elf >said
    says ' FDE '
    says "blend.cl +$(line GATHER) "
done

# Variables give way to recursion, which only optimisation removes.
cat >recursive.cl <<'END'
int sum(int n) { return n ? n + sum(n - 1) : 0; }
kernel void sums(global int *out) { *out = sum(*out); }
END
refuses 0 'will show no variables' build recursive.cl --debug -cl-opt-disable -o recursive.clb
