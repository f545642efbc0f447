/* LLVM would convert each lane on its own for x86. AArch64's instruction saturates. */
// after lower-extremes for x86-64-v3 without choose-parts, in conversion.unmasked:
//   1 cvtt.ps2dq.256
//   0 fptosi.sat
// after lower-extremes for aarch64 without choose-parts, in conversion.unmasked:
//   1 fptosi.sat.v4i32
kernel void conversion(global const float *in, global int *out)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}

/* A clamped value fits, and needs no saturation. */
// after lower-extremes for x86-64-v3 without choose-parts, in clamped_conversion.unmasked:
//   1 fptosi <8 x float>
//   0 fcmp ord
kernel void clamped_conversion(global const float *in, global int *out)
{
    out[get_global_id(0)] = floor(clamp(in[get_global_id(0)], 0.0f, 1.0f) * 255 + 0.5f);
}

/* One thread runs the whole group. */
// after simplify-local-atomics for x86-64-v3, in local_counts.unmasked:
//   0 atomicrmw
// after expand-late-copies for x86-64-v3, in local_counts.unmasked:
//   + atomicrmw
kernel void local_counts(global const float *in, local int *counts)
{
    atomic_inc(counts + (int)exp(in[get_global_id(0)]));
}

/* An update has a plain form for a thread that is alone, unless it may reach beyond the arguments' buffers. */
// after add-lone-atomics for x86-64-v3, in tickets.shown:
//   + = add i32 %[0-9]+, 7$
// after add-lone-atomics for x86-64-v3, in indirect_tickets.shown:
//   0 = add i32 %[0-9]+, 7$
kernel void tickets(global int *counters, global int *out)
{
    out[get_global_id(0)] = atomic_add(counters + out[get_global_id(0)], 7);
}

kernel void indirect_tickets(global ulong *addresses, global int *out)
{
    out[get_global_id(0)] = atomic_add((global int *)addresses[get_global_id(0)], 7);
}

__attribute__((noinline)) uint scramble(uint a, uint b)
{
    for (uint i = 0; i < (b & 7); i++) {
        a = rotate(a, 5u) + (b ^ i);
        b += a / 3;
        a ^= a >> 7 ^ b << 3;
        b = rotate(b, 11u) * 0x9e3779b9u + popcount(a);
        a = mul_hi(a, b) + (a > b ? a - b : a * b) + clz(b);
        b ^= min(a, b) + abs_diff(a, 12345u) + hadd(a, b);
    }
    return a;
}

kernel void first_caller(global uint *x)
{
    size_t i = get_global_id(0);
    x[i] = scramble(scramble(x[i], x[i] >> 3), x[i] >> 9);
}

/* The two kernels' copies of the subroutine become one, which belongs to neither. */
// after name-functions for x86-64-v3, in second_caller.unmasked:
//   2 call .*@anycl.builtin
// after name-functions for x86-64-v3 without merge-subroutines, in second_caller.unmasked:
//   2 call .*@second_caller.subroutine
kernel void second_caller(global uint *x)
{
    size_t i = get_global_id(0);
    x[i] = scramble(scramble(x[i], x[i] >> 4), x[i] >> 8) + 1;
}

/* No variable is left to hand a value from one vector of work-items to the next. */
// after join for x86-64-v4, in merged_value.shown:
//   0 alloca <16 x float>
// after join for x86-64-v4 without promote-variables, in merged_value.shown:
//   + alloca <16 x float>
kernel void merged_value(global const float *a, global const float *b, global float *out)
{
    size_t i = get_global_id(0);
    out[i] = a[i] > 0 ? log(a[i] + b[2 * i]) : exp(b[i + 5]);
}

/* A majority has four operations, and one of them a second use. */
// after use-ternary-logic for x86-64-v4 without choose-parts,try-scalar, in majority.shown:
//   + pternlog.d.512.* i32 232
//   0 = (and|or|xor) <16 x i32>
kernel void majority(global const uint *a, global const uint *b, global const uint *c, global uint *out)
{
    size_t i = get_global_id(0);
    out[i] = ((a[i] & b[i]) | (c[i] & (a[i] ^ b[i]))) + (a[i] ^ b[i] ^ c[i]);
}

/* Counters that a vector's lanes choose are updated through a plain pointer. The lookup and the store need none. */
// after form-update-addresses for x86-64-v3, in counted_lanes:
//   2 call ptr.* asm "", "=r,0"
// after form-update-addresses for aarch64, in counted_lanes:
//   0 call ptr.* asm "", "=r,0"
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
counted_lanes(global const uchar16 *a, global const uchar16 *b, global uint *counts)
{
    uchar16 bins = max(*a, *b);
    counts[bins.s3]++;
    counts[bins.s9] += 5;
    counts[bins.s1] = counts[bins.s2];
}
