#!/usr/bin/env bash
# The usual idioms must keep their fast forms, and the report must name the lines that have none.
set -euo pipefail
scratch=$(mktemp -d)
cd "$scratch"
trap 'rm -rf "$scratch"' EXIT

# expect BODY PATTERN [ABSENT]: the report on a kernel with that body, which is on line 3.
expect() {
    printf '%s\n' 'kernel void k(global const float *in, global float *out, global int *ints, int n)' \
        '{ int x = get_global_id(0), y = get_global_id(1);' "$1" '}' >k.cl
    "$ANYCL" build k.cl -t x86-64-v3 --report -o k.clb >report 2>&1
    if ! grep -qE "$2" report || grep -qE "${3:-^$}" report; then
        printf 'for: %s\nexpected "%s" and no "%s" in:\n%s\n' "$1" "$2" "${3:-}" "$(cat report)"
        exit 1
    fi
}

slow='gather|scatter|scalar|one work-item'
expect 'if (x < n) out[x] = in[x - 1] + in[min(x + 1, n - 1)] + in[(x + 1) % n];' 'vector width 8' "$slow"
expect 'int i = get_global_id(1) * n + get_global_id(0); out[i] = in[i];' 'whatever the local size' "$slow"
expect 'out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = n;' 'whatever the local size' "$slow"
expect 'uint i = x; out[3 * i] = out[3 * i + 1] = out[3 * i + 2] = in[3 * i] + in[3 * i + 2];' 'vector width' "$slow"
expect 'float s = 0; for (int k = 0; k < n; k++) s += in[x * n + k] * in[k * n + y]; out[x * n + y] = s;' 'dimension 1' "$slow"
expect 'out[2 * x] = in[2 * x + 1]; out[2 * x + 1] = in[2 * x];' 'if its buffers are distinct' "$slow"
expect 'float s = 0; for (int k = 0; k < n; k++) s += in[x * n + k]; out[x] = s;' 'vector width' 'scalar|one work-item'
expect 'out[x] = exp(in[ints[x]]);' 'k.cl:3: gather'
expect 'out[ints[x]] = exp(in[x]);' 'k.cl:3: scatter'
expect 'atomic_inc(ints + (int)exp(in[x]));' 'k.cl:3: one work-item at a time'
expect 'int got[4] = {0}; do got[n & 3] = atomic_xchg(ints, 1); while (got[y & 3]); ints[0] = 0;' 'a loop may wait'
expect 'out[x] = exp(in[x]); if (out[x] < 0) printf("%d", x);' 'k.cl:3: one work-item at a time: it prints' scalar
expect 'for (int k = 0; k < n; k++) if (exp(in[x] + k) > 9 && atomic_inc(ints) < n) out[x] = k;' 'vector width' scalar
expect 'for (int done = 0; !done;) if (!atomic_xchg(ints, 1)) { out[0]++; done = atomic_xchg(ints, 0); }' 'a loop may wait'
expect 'for (bool done = 0; !done; out[x]++) if (!atomic_xchg(ints, 1)) { atomic_xchg(ints, 0); done = 1; }' 'a loop may wait'
expect 'while (!ints[x - 1]) mem_fence(CLK_GLOBAL_MEM_FENCE); ints[x] = 1;' 'a loop may wait'
expect 'volatile float sum = 0; for (int k = 0; k < n; k++) if (sum < 9) sum += exp(in[x] + k); out[x] = sum;' 'vector width' "$slow"
expect 'float big[20000]; for (int k = 0; k < n; k++) big[k] = exp(in[x] + k); out[x] = big[n / 2];' 'vector width' "$slow"
expect 'int seen; do seen = *(volatile global int *)ints & ~1; while (atomic_cmpxchg(ints, seen, seen | 1) != seen);' 'a loop may wait'
expect 'int seen; do seen = *(volatile global int *)ints; while (atomic_cmpxchg(ints, seen, 3 * seen + n) != seen);' 'k.cl:3: one work-item at a time: a loop that retries'
expect 'while (atomic_xchg(ints, 1)); out[0]++; atomic_xchg(ints, 0);' 'k.cl:3: scalar fallback: a loop may wait'
expect 'out[get_group_id(0)] = exp(in[get_group_id(0)]);' 'across groups of one' "$slow"
expect "float16 v = vload16(x, in); $(printf 'v = v * v.s123456789abcdef0 + n; %.0s' {1..500}) vstore16(v, x, out);" 'its own vectors'
expect 'out[y * n + x] = in[get_local_id(1)];' 'dimension 1'
expect 'int i = y * n + x; out[i] = in[x == 0 ? i : i - 1];' 'vector width' "$slow"
expect 'in += x; for (int k = 0; k < n; k++, in += n) { out[x] += *in; barrier(CLK_LOCAL_MEM_FENCE); }' 'barrier 1: vector' "$slow"
expect 'int at = abs(x - 2); out[x] = in[at >= n ? 2 * n - at : at] + in[x > 0 ? x - 1 : n];' 'vector width' "$slow"
expect 'for (int i = x; i < n; i += get_global_size(0)) { out[i] = in[i]; barrier(CLK_LOCAL_MEM_FENCE); }' 'barrier 1: vector' "$slow"
expect 'int at = (x * n + y) * n + get_global_id(2); out[at] = in[at + 1];' 'dimension 2' "$slow"
expect 'out[x * n + y * ints[0]] = in[x];' 'scatter, unless'
expect 'float2 pair = ((global const float2 *)in)[x / 2]; out[x] = exp(pair.x * pair.y);' 'k.cl:3: gather: the distance' 'unless'

# A loop whose sum is nearly all its work gains nothing from running its turns side by side.
expect 'float8 s = 0; for (int k = 0; k < n; k++) s += in[k] * vload8(0, in + x * n + k); vstore8(s, x, out);' 'kernel k'
ANYCL_DEBUG_IR=widen-turns "$ANYCL" build k.cl -t x86-64-v4 -o k.clb 2>code
grep -q 'fmuladd.v8f32' code
if grep '^wide_turns' code; then exit 1; fi

echo 'kernel void k(write_only image2d_t out) { write_imagef(out, (int2)(get_global_id(0), 0), exp((float)get_global_id(0))); }' >k.cl
"$ANYCL" build k.cl -t x86-64-v3 --plan x86-64-v4 --report -o k.clb >report
grep -q 'vector width' report
if grep retries report; then exit 1; fi


