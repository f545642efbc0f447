/* Each kernel has one bug, on the lines that end with "finds" and a kind. kernels.c describes the launch. */
#define ARGUMENTS global int *out, global const int *in, global int *sink, local int *scratch, int n
#define I ((int)get_global_id(0))
#define L ((int)get_local_id(0))

typedef struct {
    int values[4];
    int count;
} record;

typedef struct {
    global int *data;
    int stride;
} view;

constant int table[4] = {1, 2, 3, 4};

kernel void write_past_end(ARGUMENTS)
{
    out[I + 1] = I; // finds out-of-bounds
}

kernel void read_before_start(ARGUMENTS)
{
    out[I] = in[I - 1]; // finds out-of-bounds
}

kernel void write_far_away(ARGUMENTS)
{
    out[I * 100000000L] = 1; // finds out-of-bounds
}

kernel void write_into_another_buffer(ARGUMENTS)
{
    out[(sink - out) + I] = 1; // finds out-of-bounds
}

kernel void vector_load_at_end(ARGUMENTS)
{
    int4 v = vload4(0, in + I); // finds out-of-bounds
    out[I] = v.x + v.y + v.z + v.w;
}

kernel void vector_store_at_end(ARGUMENTS)
{
    if (I < 22)
        vstore3((int3)(1), I, out); // finds out-of-bounds
}

kernel void atomic_past_end(ARGUMENTS)
{
    atomic_inc(out + in[I] + 1); // finds out-of-bounds
}

kernel void struct_copy_past_end(ARGUMENTS)
{
    if (I < 13)
        ((global record *)out)[I] = ((global const record *)in)[0]; // finds out-of-bounds
}

kernel void walking_pointer(ARGUMENTS)
{
    int sum = 0;
    for (global const int *p = in + I; p <= in + n; p += 3)
        sum += *p; // finds out-of-bounds
    out[I] = sum;
}

kernel void chosen_pointer(ARGUMENTS)
{
    global int *p = I & 1 ? out : sink;
    p[I + 1] = 0; // finds out-of-bounds
}

int element(global const int *row, int column)
{
    return row[column]; // finds out-of-bounds
}

kernel void in_helper(ARGUMENTS)
{
    out[I] = element(in + 32, I);
}

view view_of(global int *data)
{
    return (view){data, 2};
}

kernel void pointer_in_struct(ARGUMENTS)
{
    view views[2] = {view_of(out), view_of(sink)};
    views[I & 1].data[I * views[I & 1].stride] = 1; // finds out-of-bounds
}

kernel void pointer_in_local_memory(ARGUMENTS)
{
    global int *local shared;
    if (L == 0)
        shared = out - 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[I] = 1; // finds out-of-bounds
}

kernel void pointer_through_integer(ARGUMENTS)
{
    *(global int *)((size_t)out + 4 * I + 4) = 1; // finds out-of-bounds
}

kernel void null_pointer(ARGUMENTS)
{
    global int *p = n > 0 ? 0 : out;
    p[I] = 1; // finds out-of-bounds
}

kernel void constant_past_end(ARGUMENTS)
{
    out[I] = table[I % 5]; // finds out-of-bounds
}

kernel void constant_at_fixed_place(ARGUMENTS)
{
    out[I] = *(table + 4); // finds out-of-bounds
}

kernel void local_into_neighbour(ARGUMENTS)
{
    local int first[32], second[32];
    second[L] = L;
    first[L + 1] = L; // finds out-of-bounds
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = first[1] + second[0];
}

kernel void local_argument_past_end(ARGUMENTS)
{
    scratch[I] = 1; // finds out-of-bounds
}

kernel void private_past_end(ARGUMENTS)
{
    int values[4];
    for (int i = 0; i <= n / 16; i++)
        values[i] = in[i]; // finds out-of-bounds
    out[I] = values[I & 3];
}

kernel void private_at_fixed_place(ARGUMENTS)
{
    int values[2] = {I, n};
    out[I] = *(values + 2); // finds out-of-bounds
}

kernel void array_within_struct(ARGUMENTS)
{
    if (I < 12)
        ((global record *)out)[I].values[n / 16] = 1; // finds out-of-bounds
}

kernel void column_beyond_row(ARGUMENTS)
{
    local int tile[5][8];
    tile[L / 8][L % 8 + 1] = L; // finds out-of-bounds
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = tile[0][1];
}

kernel void copy_too_long(ARGUMENTS)
{
    event_t event = async_work_group_copy(scratch, in, 33, 0); // finds out-of-bounds
    wait_group_events(1, &event);
    out[I] = scratch[L];
}

kernel void pixel_outside(ARGUMENTS, write_only image2d_t image)
{
    write_imagef(image, (int2)(I % 8 + 1, I / 8), 0.5f); // finds out-of-bounds
}

kernel void misaligned_word(ARGUMENTS)
{
    out[I] = *(global const int *)((global const char *)in + 2); // finds misaligned
}

kernel void misaligned_vector(ARGUMENTS)
{
    if (I == 1)
        *(global int4 *)(out + I) = 1; // finds misaligned
}

kernel void write_to_read_only(ARGUMENTS)
{
    ((global int *)in)[I] = 0; // finds read-only
}

kernel void read_of_write_only(ARGUMENTS)
{
    out[I] = sink[I]; // finds write-only
}

kernel void all_write_one_place(ARGUMENTS)
{
    out[0] = I; // finds race
}

kernel void sum_without_atomics(ARGUMENTS)
{
    out[I / 2] += 1; // finds race
}

kernel void groups_write_one_place(ARGUMENTS)
{
    out[L] = I; // finds race
}

kernel void barrier_across_groups(ARGUMENTS)
{
    out[I] = I; // finds race
    barrier(CLK_GLOBAL_MEM_FENCE);
    sink[I] = out[63 - I]; // finds race
}

kernel void stencil_in_place(ARGUMENTS)
{
    int left = I ? out[I - 1] : 0; // finds race
    out[I] = left + 1;             // finds race
}

kernel void overlapping_bytes(ARGUMENTS)
{
    if (I == 0)
        out[0] = 0x01020304; // finds race
    if (I == 40)
        ((global char *)out)[3] = 9; // finds race
}

kernel void one_pixel_twice(ARGUMENTS, write_only image2d_t image)
{
    write_imagef(image, (int2)(I % 8, I / 16), I / 64.0f); // finds race
}

kernel void missing_barrier(ARGUMENTS)
{
    scratch[L] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[L] = I;           // finds race
    out[I] = scratch[31 - L]; // finds race
}

kernel void missing_second_barrier(ARGUMENTS)
{
    int sum = 0;
    for (int turn = 0; turn < n / 32; turn++) {
        scratch[L] = in[turn * 32 + L]; // finds race
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += scratch[(L + 1) % 32]; // finds race
    }
    out[I] = sum;
}

kernel void wrong_fence(ARGUMENTS)
{
    out[I] = I; // finds race
    barrier(CLK_LOCAL_MEM_FENCE);
    sink[I] = out[I ^ 1]; // finds race
}

kernel void atomic_and_plain(ARGUMENTS)
{
    atomic_inc(out); // finds race
    if (I == 63)
        sink[0] = out[0]; // finds race
}

kernel void read_before_wait(ARGUMENTS)
{
    scratch[L] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t event = async_work_group_copy(scratch, in, 32, 0); // finds race
    out[I] = scratch[31 - L];                                  // finds race
    wait_group_events(1, &event);
}

kernel void flag_before_data(ARGUMENTS)
{
    if (I == 0) {
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(out, 1);
        out[1] = 7; // finds race
    }
    if (I == 32) {
        while (!atomic_or(out, 0))
            continue;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        sink[0] = out[1]; // finds race
    }
}

kernel void lock_step(ARGUMENTS)
{
    volatile local int *sums = scratch;
    sums[L] = I;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 16; step > 0 && L < 16; step /= 2)
        sums[L] += sums[L + step]; // finds race lock-step
}

kernel void barrier_in_branch(ARGUMENTS)
{
    if (L < 16)
        barrier(CLK_LOCAL_MEM_FENCE); // finds barrier
    out[I] = 1;
}

kernel void return_before_barrier(ARGUMENTS)
{
    if (I >= n - 4)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); // finds barrier
    out[I] = 1;
}

kernel void two_barriers(ARGUMENTS)
{
    if (L & 1) {
        global int *p = out + in[I];
        barrier(CLK_GLOBAL_MEM_FENCE); // finds barrier
        *p = 1;
    } else {
        barrier(CLK_LOCAL_MEM_FENCE); // finds barrier
        sink[I] = 2;
    }
}

kernel void barrier_in_uneven_loop(ARGUMENTS)
{
    for (int i = L; i < n - 20; i += 32)
        barrier(CLK_LOCAL_MEM_FENCE); // finds barrier
}

kernel void copy_by_one(ARGUMENTS)
{
    event_t event = 0;
    if (L == 0)
        event = async_work_group_copy(scratch, in, 32, 0); // finds async-copy
    wait_group_events(1, &event);
}

kernel void copy_without_wait(ARGUMENTS)
{
    async_work_group_copy(scratch, in, 32, 0); // finds async-copy
}

kernel void half_of_local(ARGUMENTS)
{
    if (L < 16)
        scratch[L] = L;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = scratch[L]; // finds uninitialized
}

kernel void local_of_earlier_group(ARGUMENTS)
{
    local int value;
    if (I == 0)
        value = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = value; // finds uninitialized
}

kernel void counter_never_zeroed(ARGUMENTS)
{
    local int counter;
    out[I] = atomic_inc(&counter); // finds uninitialized
}

kernel void sum_never_zeroed(ARGUMENTS)
{
    int sum;
    for (int i = 0; i < n; i++)
        out[I] = sum += in[i]; // finds uninitialized
}

kernel void set_in_one_branch(ARGUMENTS)
{
    int value;
    if (in[I] > 3)
        value = in[I];
    out[I] = value; // finds uninitialized
}

kernel void part_of_array(ARGUMENTS)
{
    int values[100];
    for (int i = 0; i < n - 1; i++)
        values[i] = i;
    out[I] = values[I]; // finds uninitialized
}

kernel void field_of_copy(ARGUMENTS)
{
    record first, second;
    first.count = n;
    second = first;
    out[I] = second.count + second.values[1]; // finds uninitialized
}

kernel void component(ARGUMENTS)
{
    int4 v;
    v.xy = (int2)(I, n);
    out[I] = v.x + v.z; // finds uninitialized
}

kernel void vector_with_gap(ARGUMENTS)
{
    int2 pair;
    pair.x = I;
    if (I < 32)
        ((global int2 *)out)[I] = pair; // finds uninitialized
}

void halve_if_even(int value, int *half_of_it)
{
    if (value % 2 == 0)
        *half_of_it = value / 2;
}

kernel void from_earlier_turn(ARGUMENTS)
{
    for (int i = 0; i < n; i++) {
        int result;
        halve_if_even(in[i], &result);
        out[I] += result; // finds uninitialized
    }
}

kernel void large_local_memory(ARGUMENTS)
{
    local int large[10000];
    large[L] = I;
    out[I] = large[L];
}

#if __OPENCL_C_VERSION__ >= 300
void fill(int *place, int count)
{
    for (int i = 0; i < count; i++)
        place[i] = i; // finds out-of-bounds
}

kernel void generic_pointer(ARGUMENTS)
{
    int own[2];
    fill(I == 0 ? (int *)out : L == 1 ? (int *)scratch : own, I == 5 ? 3 : 2);
}

kernel void private_pointer_in_memory(ARGUMENTS)
{
    int few[2] = {0}, many[8] = {0};
    int *choices[2] = {few, many};
    out[I] = choices[I & 1][2]; // finds out-of-bounds
}

global int last;

kernel void program_variable(ARGUMENTS)
{
    last = I; // finds race
}

kernel void across_sub_groups(ARGUMENTS)
{
    scratch[L] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[L] = I; // finds race
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = scratch[L ^ 16]; // finds race
}

kernel void sub_group_barrier_in_branch(ARGUMENTS)
{
    if (L % 16 < 3)
        sub_group_barrier(CLK_LOCAL_MEM_FENCE); // finds barrier
}

kernel void collective_in_branch(ARGUMENTS)
{
    if (L > 0)
        out[I] = work_group_reduce_add(I); // finds barrier
}

kernel void relaxed_flag(ARGUMENTS)
{
    global atomic_int *flag = (global atomic_int *)out;
    if (I == 0) {
        out[1] = 7; // finds race
        atomic_store_explicit(flag, 1, memory_order_relaxed);
    }
    if (I == 32) {
        while (!atomic_load_explicit(flag, memory_order_relaxed))
            continue;
        sink[0] = out[1]; // finds race
    }
}
#endif
