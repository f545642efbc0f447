#!/usr/bin/env bash
# Past each stated limit, the refusal names it.
# shellcheck source=tests/cli/checks.sh
source "$(dirname "$0")/checks.sh"

repeated() {
    awk -v text="$1" -v count="$2" 'BEGIN { while (count--) printf "%s", text }'
}

# limited OPTION VALUE COMMAND...: runs it under that ulimit.
limited() (
    ulimit "$1" "$2"
    "${@:3}"
)

truncate -s 65M large.cl
refuses 1 'larger than the limit of 64 MiB' limited -d 200000 build large.cl -o out.clb
truncate -s 2048M large.clb
refuses 1 'larger than the limit of 2047 MiB' limited -d 200000 anycl inspect large.clb

echo "kernel void k(global int *x) { *x = $(repeated '(' 2000) 1 $(repeated ')' 2000) $(repeated '+ x[1]' 5000); }" >deep.cl
build deep.cl -o out.clb
echo "kernel void k() $(repeated '{' 3000) $(repeated '}' 3000)" >brackets.cl
refuses 1 'nesting level exceeded maximum of 2048' build brackets.cl -o out.clb
echo "kernel void k(global int *x) { *x = $(repeated '~' 300000) 1; }" >operators.cl
refuses 1 'nested many thousands deep' build operators.cl -o out.clb
echo '#include "itself.cl"' >itself.cl
refuses 1 '#include nested too deeply' build itself.cl -o out.clb
echo "kernel void k(global uint *x) { uint a = x[0], b = x[1];
      $(repeated 'a = rotate(a, 5u) + b; b ^= a * a;' 30000) *x = a + b; }" >slow.cl
refuses 1 'more time for this program than the limit of 1 s' limited -t 2 build slow.cl -o out.clb

# Each of these doubles forty times.
echo '#define M0' >macros.cl
echo 'int f0(global int *x) { return atomic_inc(x); }' >calls.cl
for i in {1..40}; do
    echo "#define M$i M$((i - 1)) M$((i - 1))" >>macros.cl
    echo "int f$i(global int *x) { return f$((i - 1))(x) * f$((i - 1))(x + 1); }" >>calls.cl
done
echo 'M40' >>macros.cl
echo 'kernel void k(global int *x) { *x = f40(x); }' >>calls.cl
refuses 1 'more memory for this program than the limit of 50 MiB' limited -d 51200 build macros.cl -o out.clb
refuses 1 "the kernel 'k' is larger than the limit" build calls.cl -o out.clb
