/* A uniform branch stays a branch: its store needs no mask, and nothing is chosen by lane. */
// after widen for x86-64-v4 without choose-parts, in uniform_branch.unmasked:
//   1 br i1 %[0-9]+, label %[0-9]+, label %[0-9]+$
//   0 llvm.masked|select <
kernel void uniform_branch(global float *values, int mode)
{
    if (mode)
        values[get_global_id(0)] *= 2;
}

// after widen for x86-64-v4 without choose-parts, in divergent_branch.unmasked:
//   1 fcmp ogt <16 x float>
//   1 llvm.masked.store.v16f32
kernel void divergent_branch(global const float *in, global float *out)
{
    if (in[get_global_id(0)] > 0)
        out[get_global_id(0)] = 1;
}

/* The bound is a guard, with no mask, and the loop's counter stays scalar. */
// after widen for x86-64-v4 without choose-parts, in uniform_loop.unmasked:
//   + label %give_up
//   0 icmp .* <16 x i32>|llvm.masked
//   1 fmuladd.v16f32
// after widen for x86-64-v4 without choose-parts,guards, in uniform_loop.unmasked:
//   + icmp .* <16 x i32>
kernel void uniform_loop(global float *values, int count, int turns)
{
    int i = get_global_id(0);
    if (i >= count)
        return;
    float x = values[i];
    for (int turn = 0; turn < turns; turn++)
        x = x * x + 0.25f;
    values[i] = x;
}

/* Lanes that update one address do so once. */
// after widen for x86-64-v4 without choose-parts, in one_counter.unmasked:
//   1 atomicrmw
kernel void one_counter(global int *counter, global int *out)
{
    out[get_global_id(0)] = atomic_add(counter, out[get_global_id(0)]);
}

// after widen for x86-64-v3 without choose-parts, in division.unmasked:
//   1 fdiv <8 x double>
//   0 sdiv
kernel void division(global int *a, global const int *b)
{
    a[get_global_id(0)] /= b[get_global_id(0)];
}

/* A function is widened once for both calls. Its array is the caller's, and is interleaved. */
// after widen for x86-64-v4, in two_calls.unmasked:
//   2 call .* @wide.stir
// after widen for x86-64-v4, in wide.stir:
//   + load <16 x float>, ptr addrspace\(7\)
//   0 gather|scatter|load float
__attribute__((noinline)) void stir(float *state, int count)
{
    for (int k = 1; k < count; k++)
        state[k] = state[k - 1] * state[k] + state[k] * (k - 0.5f);
}

kernel void two_calls(global float *values, int count)
{
    float state[40] = {values[get_global_id(0)]};
    stir(state, count);
    stir(state + 1, count);
    values[get_global_id(0)] = state[9];
}

// after widen for x86-64-v3, in narrowed.unmasked:
//   0 (mul|and) <8 x i64>
//   + mul <8 x i32>
kernel void narrowed(global float *out, local float *tree, long step, uint bit)
{
    size_t id = get_global_id(0);
    out[id] = exp(tree[step * (2 * get_local_id(0) + 1) - 1]) * (id & bit ? 2 : 3);
}

/* LLVM makes a switch of the first condition. None of its blocks is left to be tested for lanes. */
// after widen for x86-64-v4 without streaming, in flattened.unmasked:
//   0 bitcast <16 x i1>
kernel void flattened(global const int *in, global int *out)
{
    int kind = in[get_global_id(0)], other = in[get_global_id(0) + 1];
    int sum = kind == 8 || kind == 16 || kind == 25 || kind == 156 ? 3 : kind == 700 ? other * 5 : other ^ 9;
    out[get_global_id(0)] = sum;
}

/* Sums of bytes fit 16 bits, which doubles the lanes. */
// after widen for x86-64-v3 without choose-parts, in short_sums.unmasked:
//   + add <16 x i16>
//   0 <16 x i32>
kernel void short_sums(global const uchar *in, global uchar *out)
{
    size_t i = get_global_id(0);
    out[i] = min(in[i] + 2 * in[i + 1] + in[i + 2], 255);
}

/* Four turns, and a loop for the rest. */
// after join for x86-64-v3, in short_sum.shown:
//   5 call .*fmuladd.v8f32
// after join for x86-64-v3 without unroll-short-sums, in short_sum.shown:
//   1 call .*fmuladd.v8f32
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void short_sum(global const float *in, global const float *taps, global float8 *out, int count)
{
    float8 sum = 0;
    for (int t = 0; t < count; t++)
        sum += taps[t] * vload8(0, in + 8 * get_group_id(0) + t);
    out[get_group_id(0)] = sum;
}

/* The two ids have the same high half. */
// after widen for x86-64-v3, in partner_above.unmasked:
//   + icmp u[gl][te] <8 x i32>
//   0 icmp .* <8 x i64>
kernel void partner_above(global uint *keys, uint distance)
{
    size_t i = get_global_id(0), partner = i ^ distance;
    keys[i] = partner > i;
}

/* It is known after the barrier that `size` has no high half. */
// after clean-up for x86-64-v3, in low_bit_after_barrier.shown:
//   0 icmp .*<[48] x i64>
kernel void low_bit_after_barrier(global uint *keys, local uint *shared, uint first, uint last)
{
    size_t i = get_global_id(0), lid = get_local_id(0);
    uint key = keys[i];
    for (uint size = first; size <= last; size *= 2) {
        bool is_rising = (i & size) == 0;
        for (uint distance = size / 2; distance > 0; distance /= 2) {
            shared[lid] = key;
            barrier(CLK_LOCAL_MEM_FENCE);
            key = is_rising == ((lid & distance) == 0) ? min(key, shared[lid ^ distance]) : key + 1;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    keys[i] = key;
}

// after widen for x86-64-v3, in mixed_halves.unmasked:
//   + xor <8 x i32>
//   0 xor <8 x i64>
kernel void mixed_halves(global const uint *in, global uint *out)
{
    size_t i = get_global_id(0);
    ulong first = in[2 * i] * 0xd2511f53UL, second = in[2 * i + 1] * 0xcd9e8d57UL;
    out[i] = first >> 32 ^ second;
}

/* The widest variant leaves the one step that the bound falls in to the others. */
// after widen for x86-64-v3, in shift_up.unmasked:
//   0 icmp .* <8 x i32>
// after widen for x86-64-v3 without guarded-bounds, in shift_up.unmasked:
//   4 icmp .*lt <8 x i32> .*, %
kernel void shift_up(local const float *from, local float *to, int distance)
{
    int id = get_local_id(0);
    if (id >= distance)
        to[id] = from[id - distance];
}
