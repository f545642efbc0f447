/*!
[config]
name: short-rows-in-partial-groups
build_options: -cl-std=CL2.0

[test]
name: whole groups
kernel_name: places
dimensions: 2
global_size: 24 2 0
local_size: 4 2 0
arg_out: 0 buffer int[48] 0 6 12 18 17 23 29 35 34 40 46 52 51 57 63 69 68 74 80 86 85 91 97 103 9 15 21 27 26 32 38 \
    44 43 49 55 61 60 66 72 78 77 83 89 95 94 100 106 112
arg_in: 1 int 24

[test]
name: the same size, with a partial group in each dimension
kernel_name: places
dimensions: 2
global_size: 22 3 0
local_size: 4 2 0
arg_out: 0 buffer int[66] 0 6 12 18 17 23 29 35 34 40 46 52 51 57 63 69 68 74 80 86 85 91 9 15 21 27 26 32 38 44 43 \
    49 55 61 60 66 72 78 77 83 89 95 94 100 21 27 33 39 38 44 50 56 55 61 67 73 72 78 84 90 89 95 101 107 106 112
arg_in: 1 int 22
!*/

/* The spanning build that the first launch gets takes every group for a whole one. */
#define ID(d) (int)(get_global_id(d) - get_global_offset(d))
#define OUT out[(ID(2) * (int)get_global_size(1) + ID(1)) * width + ID(0)]
#define WEIGH(id, a, b, c) (int)(a * id(0) + b * id(1) + c * id(2))
#define PLACE WEIGH(get_global_id, 1, 2, 3) + WEIGH(get_local_id, 5, 7, 11) + WEIGH(get_group_id, 13, 17, 19)

kernel void places(global int *out, int width)
{
    int is_partial = get_local_size(0) < 4 || get_local_size(1) < 2;
    OUT = is_partial == (ID(0) >= width / 4 * 4 || ID(1) == 2) ? PLACE : -1;
}
