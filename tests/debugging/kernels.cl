// The tests find lines by the words in the comments.
constant float table[3] = {1, 2, 3};
typedef struct {
    int index;
    float weight;
} Term;

float scale(float x, Term term)
{
    float product = x * term.weight;    // PRODUCT
    return product + table[term.index]; // SUM
}

kernel void blend(global float *values, int far)
{
    local float shared[64];
    int i = get_global_id(0);
    Term term = {1, 2.5f};
    float4 corner = (float4)(i, 1, 2, 3);
    float mine = scale(values[i], term);        // CALL
    shared[get_local_id(0)] = mine + corner.y;  // SHARE
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 1; k < 3; k++) {
        float other = shared[(get_local_id(0) + k) % 64];
        mine += other; // GATHER
    }
    values[i] = mine; // RESULT
}

void put(global float *values, long place, float value)
{
    values[place] = value; // STORE
}

// With a large `far` these crash. The first has code of its own for buffers that are distinct.
kernel void strays(global float *values, int far, global float *others)
{
    int i = get_global_id(0);
    for (int k = 0; k < far % 8; k++)
        values[i + ((long)far << 16)] += others[i + k];
}

kernel void crashes(global float *values, int far)
{
    int i = get_global_id(0);
    if (i == 0)
        printf("before the crash\n");
    put(values, i + ((long)far << 16), 1); // PUT
}

__attribute__((noinline)) void put_apart(global float *values, long place)
{
    values[place] = 2; // APART
}

kernel void calls(global float *values, int far)
{
    put_apart(values, get_global_id(0) + ((long)far << 16)); // FIRST
    put_apart(values, get_global_id(0));
}

kernel void spins(global float *values, int far)
{
    float x = values[get_global_id(0)];
    for (int k = 0; k < far; k++)
        x = sqrt(x * x + 1); // HOT
    values[get_global_id(0)] = x;
}
