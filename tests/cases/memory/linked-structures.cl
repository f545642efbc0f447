/*!
[config]
name: linked-structures

[test]
name: a private stack of pointers
kernel_name: sum_range
global_size: 45 0 0
arg_in: 0 buffer int[69] 57 1 3 46 2 14 42 4 -1 66 9 5 18 12 6 67 -1 8 21 -1 7 25 -1 10 98 11 -1 61 -1 -1 36 22 20 \
  88 13 15 10 -1 -1 85 16 19 53 -1 -1 93 -1 18 78 17 -1 74 21 -1 96 -1 -1 86 -1 -1 38 -1 -1 70 -1 -1 34 -1 -1
arg_out: 1 buffer int[45] 0 10 49 74 224 323 497 0 64 134 242 331 525 722 0 108 196 367 536 652 966 42 99 217 448 \
  697 974 1019 0 194 416 614 901 901 768 70 152 411 624 624 546 546 0 267 375

[test]
name: breadth-first search
kernel_name: expand_frontier
global_size: 64 0 0
local_size: 32 0 0
arg_in: 0 buffer int[51] 0 0 1 2 5 6 7 8 8 11 12 13 13 14 14 16 17 20 21 21 24 27 29 32 32 33 34 36 36 38 41 43 46 \
  46 48 48 50 50 52 54 56 58 59 62 65 67 70 71 72 75 78
arg_in: 1 buffer int[78] 12 8 38 5 22 42 0 24 6 20 36 39 34 9 20 40 36 24 27 27 14 31 18 30 45 24 24 10 38 38 16 \
  47 19 31 16 26 1 20 19 31 18 9 30 1 7 42 39 28 15 18 2 8 25 0 30 34 35 17 15 30 2 15 31 17 9 46 18 18 31 38 30 33 \
  41 38 47 7 1 48
arg_in: 2 buffer char[50] -1 0 0 0 0 -1 1 0 0 -1 -1 -1 0 1 -1 -1 -1 1 1 1 1 1 1 -1 0 1 -1 0 -1 1 0 1 0 -1 -1 1 1 0 \
  -1 1 -1 -1 -1 0 -1 -1 -1 0 1 -1
arg_in: 3 buffer char[50] -1 0 0 0 0 -1 1 0 0 -1 -1 -1 0 1 -1 -1 -1 1 1 1 1 1 1 -1 0 1 -1 0 -1 1 0 1 0 -1 -1 1 1 0 \
  -1 1 -1 -1 -1 0 -1 -1 -1 0 1 -1
arg_out: 3 buffer char[50] -1 0 0 0 0 -1 1 0 0 -1 2 -1 0 1 2 2 2 1 1 1 1 1 1 -1 0 1 -1 0 -1 1 0 1 0 -1 2 1 1 0 2 1 \
  -1 2 2 0 -1 2 -1 0 1 -1
arg_in: 4 buffer char[4] repeat 0
arg_out: 4 buffer char[4] 1 0 0 0
arg_in: 5 int 50
arg_in: 6 char 1

[test]
name: open addressing
kernel_name: count_keys
global_size: 41 0 0
local_size: 41 0 0
arg_in: 0 buffer uint[41] 13 23 16 2 4 27 4 8 20 21 27 4 23 29 5 10 23 30 15 5 6 20 6 14 26 6 3 20 7 2 18 4 22 13 \
  24 3 9 2 19 19 4
arg_out: 1 buffer uint[41] 2 3 1 3 5 2 5 1 3 1 2 5 3 1 2 1 3 1 1 2 3 3 3 1 1 3 2 3 1 3 1 5 1 2 1 2 1 3 2 2 5
!*/

/* Trees, graphs and hash tables: each work-item follows its own path through memory. */

typedef struct {
    int key, left, right;
} node;

kernel void sum_range(global const node *tree, global int *sums)
{
    int low = get_global_id(0) * 2, high = low + get_global_id(0) % 7 * 9, sum = 0;
    global const node *stack[16], **top = stack;
    *top++ = tree;
    while (top != stack) {
        node visited = **--top;
        if (visited.key >= low && visited.key <= high)
            sum += visited.key;
        if (visited.left >= 0 && visited.key > low)
            *top++ = &tree[visited.left];
        if (visited.right >= 0 && visited.key < high)
            *top++ = &tree[visited.right];
    }
    sums[get_global_id(0)] = sum;
}

/* Several work-items store the same byte at the same place. */
kernel void expand_frontier(global const int *starts, global const int *edges, global const char *levels,
                            global char *next_levels, global char *has_changed, int count, char level)
{
    int vertex = get_global_id(0);
    if (vertex >= count || levels[vertex] != level)
        return;
    for (int edge = starts[vertex]; edge < starts[vertex + 1]; edge++) {
        if (levels[edges[edge]] < 0) {
            next_levels[edges[edge]] = level + 1;
            *has_changed = true;
        }
    }
}

/* Where a key lands depends on the order, but how often it is counted does not. */
kernel void count_keys(global const uint *keys, global uint *counts)
{
    local uint table[32], tallies[32];
    uint lid = get_local_id(0), key = keys[lid], slot = key * 2654435761u >> 29;
    if (lid < 32)
        table[lid] = tallies[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint found; (found = atomic_cmpxchg(&table[slot], 0, key)) != 0 && found != key;)
        slot = (slot + 1) % 32;
    atomic_inc(&tallies[slot]);
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[lid] = tallies[slot];
}
