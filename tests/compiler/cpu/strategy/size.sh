#!/usr/bin/env bash
# What is compiled, and what only once, however many builds or kernels use it.
# shellcheck source=tests/acceptance/checks.sh
source "$ANYCL_SOURCE_DIR/tests/acceptance/checks.sh"

# Prints how many functions of the finished code have a name that matches.
count_functions() {
    ANYCL_DEBUG_IR=name-functions "$ANYCL" build "$2" -t x86-64-v4 -o k.clb 2>&1 | grep -cE "^define .*@$1"
}

cat >lookups.cl <<'END'
kernel void lookups(global const float *table, global const int *indices, global float *out, int n)
{
    int i = get_global_id(0);
    float sum = 0;
#pragma unroll
    for (int row = 0; row < 24; row++)
        sum += table[indices[row * n + min(i + 1, n - 1)]];
    out[i] = sum;
}
END
(($(count_functions 'lookups\.shown' lookups.cl) > 1)) || fail "the kernel has only one build"
(($(count_functions 'lookups\.subroutine' lookups.cl) == 1)) || fail "the builds do not call one general variant"

cat >callers.cl <<'END'
#define FOUR_TIMES(x) x x x x
__attribute__((noinline)) uint scramble(uint a)
{
    FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(a = (a ^ a >> 3) * 5 + 1;))))
    return a;
}
#define KERNEL(n) kernel void k##n(global uint *x) { x[get_global_id(0)] = scramble(scramble(x[get_global_id(0)]) + n); }
KERNEL(1) KERNEL(2) KERNEL(3) KERNEL(4)
END
(($(count_functions 'anycl\.builtin' callers.cl) > 0)) || fail "the kernels' large subroutine is compiled for each"

# Shares change neither the report, nor the image on another number of cores.
kernels=("$ANYCL_SOURCE_DIR/tests/cases/launches/kernels-in-shares.cl" -t x86-64-v3 --report)
ANYCL_TIME_PASSES=1 "$ANYCL" build "${kernels[@]}" -o first.clb >first 2>timings
(($(grep -c ' inline$' timings) > 1)) || fail "the program was not cut into shares"
"$ANYCL" build "${kernels[@]}" -j 1 -o second.clb >second
cmp first.clb second.clb
ANYCL_SKIP=plan-shares "$ANYCL" build "${kernels[@]}" -o second.clb >second
grep -q by_group first
diff first second

# Twelve values for each lane overflow sixteen registers in four vectors, but a single value does not.
cat >crowded.cl <<'END'
kernel void crowded(global const float *in, global float *out)
{
    size_t i = get_global_id(0);
    float v[COUNT], sum = 0, product = 0;
    for (int k = 0; k < COUNT; k++)
        sum += v[k] = in[i + 4096 * k];
    for (int k = 0; k < COUNT; k++)
        product += v[k] * sum;
    out[i] = product;
}
END
count_builds() {
    ANYCL_DEBUG_IR=name-functions "$ANYCL" build crowded.cl -DCOUNT="$1" -t x86-64-v3 -o k.clb 2>&1 | grep -c '^define .*@crowded\.shown'
}
(($(count_builds 12) == $(ANYCL_SKIP=try-half-the-parts count_builds 12) + 1)) || fail "there is no build with fewer parts"
(($(count_builds 1) == $(ANYCL_SKIP=try-half-the-parts count_builds 1))) || fail "a build with fewer parts is wasted"

# In whole rows no vector is ever partial, unless its ids could wrap around or the size does not divide.
count_masked() {
    echo "kernel __attribute__((reqd_work_group_size($1, 1, 1))) void rows(global int *p) { local int t[64];
          t[get_local_id(0)] = p[get_local_id(0)]; barrier(CLK_LOCAL_MEM_FENCE); p[$2] = t[$1 - 1 - get_local_id(0)]; }" >rows.cl
    ANYCL_DEBUG_IR=widen "$ANYCL" build rows.cl -t x86-64-v4 -o k.clb 2>&1 | grep -c '^define .*@rows\.masked' || true
}
(($(count_masked 64 'get_global_id(0)') == 0)) || fail "whole rows have a general variant"
(($(count_masked 40 'get_global_id(0)') == 2)) || fail "rows of 40 lack a general variant"
(($(count_masked 64 '(int)get_global_id(0)') == 2)) || fail "ids that wrap around lack a general variant"
