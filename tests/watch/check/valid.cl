/* Kernels that look like those of bugs.cl, and have no bug. kernels.c describes the launch. */
#define ARGUMENTS global int *out, global const int *in, global int *sink, local int *scratch, int n
#define I ((int)get_global_id(0))
#define L ((int)get_local_id(0))

typedef struct {
    char tag;
    int value;
    short unused[3];
} padded;

typedef struct {
    int count;
    int values[1];
} list;

kernel void pointers_that_stray(ARGUMENTS)
{
    local int first[32], second[32];
    global const int *from_one = in - 1, *end = in + n;
    local int *ends[2] = {first + 32, second};
    ends[0][-1 - L] = from_one[I + 1];
    ends[1][L] = end[-1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = first[L] + second[31 - L];
}

kernel void rounded_address(ARGUMENTS)
{
    char odd = I, bytes[40];
    int4 *aligned = (int4 *)(((size_t)(bytes + 1) + 15) & ~(size_t)15);
    *aligned = odd;
    size_t addresses[2] = {(size_t)out, (size_t)sink};
    ((global int *)addresses[I & 1])[I] = aligned->y;
}

kernel void flat_views(ARGUMENTS)
{
    local int tile[4][8];
    (&tile[0][0])[L] = ((global const list *)in)->values[L];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = tile[L % 4][L / 4];
}

padded make_padded(int value)
{
    padded made;
    made.tag = 1;
    made.value = value;
    return made;
}

int value_of(padded given)
{
    return given.value;
}

kernel void padding(ARGUMENTS)
{
    local padded shared[32];
    padded own;
    own.value = I;
    shared[L].value = value_of(own) + value_of(make_padded(n));
    barrier(CLK_LOCAL_MEM_FENCE);
    own = shared[31 - L];
    if (I < 16)
        ((global padded *)out)[I] = own;
}

kernel void components(ARGUMENTS)
{
    local int4 shared[8];
    shared[L / 4][L % 4] = I;
    if (I % 4 == 0)
        ((global int4 *)out)[I / 4].x = 1;
    if (I % 4 == 1)
        ((global int4 *)out)[I / 4].zw = 2;
    if (I % 4 == 2)
        sink[I] = ((global int4 *)out)[I / 4].y;
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 colour;
    colour.xyz = convert_float3(shared[L / 4].xyz);
    sink[I] = (colour * 2).y;
}

kernel void vectors_of_three(ARGUMENTS)
{
    local float3 points[32];
    points[L].x = points[L].y = points[L].z = I;
    barrier(CLK_LOCAL_MEM_FENCE);
    float own[3];
    vstore3(points[31 - L], 0, own);
    if (I < 21)
        vstore3(convert_int3(vload3(0, own)) + vload3(I, in + 1), I, out + 1);
}

kernel void neighbouring_bytes(ARGUMENTS)
{
    ((global char *)out)[I] = I;
    vstore_half(1.0f, I, (global half *)(out + 16));
    ((local char *)scratch)[L] = I;
    barrier(CLK_LOCAL_MEM_FENCE);
    sink[I] = scratch[L / 4];
}

kernel void same_value(ARGUMENTS)
{
    local int found;
    found = 1;
    out[0] = n;
    ((global int4 *)out)[1] = (int4)(1, 2, 3, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    sink[I] = found;
}

kernel void fences_that_suffice(ARGUMENTS)
{
    out[I] = I;
    barrier(CLK_GLOBAL_MEM_FENCE);
    scratch[L] = out[I ^ 31];
    for (int step = 16; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (L < step)
            scratch[L] += scratch[L + step];
    }
    if (get_group_id(0) == 1)
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

kernel void histogram(ARGUMENTS)
{
    atomic_xchg(scratch + L, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(scratch + in[I] % 5);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(out + L, scratch[L]);
}

kernel void sum_of_floats(ARGUMENTS)
{
    int seen;
    do
        seen = out[0];
    while (atomic_cmpxchg(out, seen, as_int(as_float(seen) + 1)) != seen);
}

kernel void last_group_sums(ARGUMENTS)
{
    local int is_last;
    out[I % 32 / 2 + 16 * get_group_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (L == 0) {
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        is_last = atomic_inc(out + 63) == 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (is_last)
        sink[L] = out[L];
}

kernel void copies(ARGUMENTS)
{
    event_t event = async_work_group_copy(scratch, in, 16, 0);
    event = async_work_group_strided_copy(scratch + 16, in, 16, 4, event);
    prefetch(in, 1000);
    wait_group_events(1, &event);
    int value = scratch[31 - L];
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[L] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    event = async_work_group_copy(out + 32 * get_group_id(0), scratch, 32, 0);
    wait_group_events(1, &event);
}

kernel void second_results(ARGUMENTS)
{
    float cosine, whole;
    int exponent, sign;
    float sum = sincos(I * 1e20f, &cosine) + fract(I / 3.0f, &whole) + frexp((float)I, &exponent);
    sum += lgamma_r(I + 0.5f, &sign);
    out[I] = sum + cosine + whole + exponent + sign;
}

kernel void beyond_the_picture(ARGUMENTS, read_only image2d_t image)
{
    const sampler_t sampler = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    out[I] = read_imagef(image, sampler, (float2)(I - 20, I)).x + read_imagef(image, (int2)(I % 8, I / 8)).y;
}

#if __OPENCL_C_VERSION__ >= 300
void count_up(int *place, int count)
{
    for (int i = 0; i < count; i++)
        place[i] = i;
}

kernel void generic_pointers(ARGUMENTS)
{
    int own[1], *places[3] = {out + I, scratch + L, own};
    count_up(places[I % 3], 1);
    sink[I] = I % 3 == 2 ? own[0] : I % 3 == 1 ? scratch[L] : to_global(places[0])[0];
}

kernel void within_sub_groups(ARGUMENTS)
{
    for (int turn = 0; turn < n; turn += 16) {
        scratch[L] = sub_group_reduce_add(I + turn);
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        out[I] += scratch[L ^ 15];
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    }
    sink[I] = work_group_scan_inclusive_add(I) + work_group_broadcast(I, 3);
}

kernel void locks(ARGUMENTS)
{
    global atomic_int *lock = (global atomic_int *)out;
    for (bool is_done = false; !is_done;) {
        int expected = 0;
        if (atomic_compare_exchange_strong_explicit(lock, &expected, 1, memory_order_acquire, memory_order_relaxed)) {
            out[1] += I;
            atomic_store_explicit(lock, 0, memory_order_release);
            is_done = true;
        }
    }
}

kernel void own_pixels(ARGUMENTS, read_write image2d_t image)
{
    write_imagef(image, (int2)(I % 8, I / 8), I / 64.0f);
    barrier(CLK_IMAGE_MEM_FENCE);
    out[I] = read_imagef(image, (int2)(7 - I % 8, I / 8)).x;
}

constant char *constant names[] = {"even", "odd"};
global int counts[2];

kernel void program_variables(ARGUMENTS)
{
    atomic_add(&counts[I & 1], names[I & 1][3]);
}
#endif
