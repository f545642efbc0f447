/*!
# Inline PTX for sm_90 that the compiler's table lacks. The driver refuses the image, and the runtime raises its level.
[config]
dimensions: 1
global_size: 1 0 0

[test]
name: a cluster has one group
kernel_name: cluster_size
arg_out: 0 buffer uint[1] 1
!*/

kernel void cluster_size(global uint *out)
{
    uint count;
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(count));
    *out = count;
}
