#!/usr/bin/env bash
# What each target makes of parameters. The first argument is LLVM's folder.
# shellcheck source=tests/runtime/programs/parameters/checks.sh
. "$ANYCL_SOURCE_DIR/tests/runtime/programs/parameters/checks.sh"
llvm=$1

cp "$here/divisions.cl" k.cl
for plan in x86-64-v3 x86-64-v4; do
    anycl build k.cl -o k.clb -t host --plan $plan "${divisors[@]}"
    ANYCL_ALTERNATIVE=0 gives "$divisor_answers 0" k "${divisor_values[@]}" '-DI=0 -DU=0 -DL=0 -DUL=0'
done

# The only divisions that are left are those that find a group's or a row's place, as in a kernel without any.
divisions() {
    ANYCL_DEBUG_IR=derive-from-parameters anycl build k.cl -o k.clb -t x86-64-v3 "$@" 2>&1 |
        awk '/^define/ { skips = /\.run|@rows|anycl\./ } !skips && /= ([su](div|rem)|fdiv) .*, %/' | wc -l
}
[ "$(divisions -DONLY_PARAMETERS "${divisors[@]}")" = 0 ]
[ "$(divisions "${divisors[@]}")" -gt 0 ]

cp "$here/rounding.cl" k.cl
for options in '' '-cl-mad-enable -cl-finite-math-only -cl-no-signed-zeros'; do
    anycl build k.cl -o k.clb -t host --param F:float --variant "$options"
    agrees k.cl "-DF=0.7f $options"
done

# What is known of a value within one branch does not hold outside it.
cat >k.cl <<'END'
kernel void answer(global ulong *out)
{
    if (N > 0 && N < 100)
        out[1] = N * 1000 / 7;
    out[0] = (int)((uint)N * 1000) / 7;
}
END
anycl build k.cl -o k.clb -t host --param N:int
gives '-714 -207822848' k -DN=-5 -DN=2000000000

printf '%s\n' '#pragma OPENCL EXTENSION cl_khr_fp16 : enable' 'struct counter { int n; counter(int start) : n(100 / N) {} };' \
    'global counter c(0);' 'kernel void answer(global ulong *out) { out[0] = c.n + as_ushort(H); }' >k.cl
build k.cl -o k.clb -cl-std=CLC++ --param N:int --param H:half
gives $((0x3E00 + 14)) k '-DN=7 -DH=1.5h -cl-std=CLC++'

# The source of --with-source has numbers too.
cp "$here/types.cl" k.cl
anycl build k.cl -o k.clb -t ptx,spirv,opencl-c,gfx1030,aarch64 --with-source "${types[@]}"
[ "$(ANYCL_BUNDLES=k.clb "$client" k "${type_values[0]}")" = "$("$client" k.cl "${type_values[0]}")" ]
anycl inspect k.clb --extract ptx -o image
[ "$(grep -cE '^mov.b(32|64) %r[d0-9]+, 0x0{8,16};' image)" -ge 11 ]
anycl inspect k.clb --extract spirv -o image
spirv-val image
spirv-dis image >text
lacks OpSpecConstant text
anycl inspect k.clb --extract opencl-c -o image
[ "$(grep -oE '0x0{8,16}u' image | wc -l)" -ge 11 ]
anycl inspect k.clb --extract gfx1030 -o image
[ "$("$llvm/bin/llvm-objdump" -d image | grep -c s_getpc)" -ge 11 ]
