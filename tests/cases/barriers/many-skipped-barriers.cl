/*!
[config]
name: many-skipped-barriers
clc_version_min: 12
kernel_name: test

[test]
name: global 15 local 5
dimensions: 1
global_size: 15 0 0
local_size: 5 0 0
arg_in: 1 uint 679693
arg_out: 0 buffer uint[15] \
 15692655 15813679 15641903 16231407 16508591 36562671 36917935 36804719 \
 36906223 37554287 220307823 221260399 221022255 221974831 222927407

[test]
name: global 34 local 17
dimensions: 1
global_size: 34 0 0
local_size: 17 0 0
arg_in: 1 uint 524288
arg_out: 0 buffer uint[34] \
 710 714 718 722 726 730 734 738 \
 742 746 750 754 758 762 749 753 \
 757 1007 1023 1039 1055 1071 1087 1103 \
 1119 1135 1151 1167 1183 1199 1198 1163 \
 1179 1144
!*/

/* Each group skips its own choice of many pairs of barriers. */

#define STEP(k)                                    \
    if (choice >> (k) & 1) {                       \
        t[l] = a;                                  \
        barrier(CLK_LOCAL_MEM_FENCE);              \
        a = a * 3 + t[(l + (k) + 1) % group_size]; \
        barrier(CLK_LOCAL_MEM_FENCE);              \
    }                                              \
    a += (k);
#define STEPS(k) STEP(k) STEP(k + 1) STEP(k + 2) STEP(k + 3) STEP(k + 4)

kernel void test(global uint *out, uint mask)
{
    local uint t[32];
    uint l = get_local_id(0), group_size = get_local_size(0), choice = mask + get_group_id(0), a = get_global_id(0) + 1;
    STEPS(0) STEPS(5) STEPS(10) STEPS(15)
    out[get_global_id(0)] = a;
}
