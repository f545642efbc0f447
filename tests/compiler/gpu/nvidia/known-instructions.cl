/*!
# Inline PTX that needs a later version and GPU than the oldest, and which the compiler knows.
[config]
dimensions: 1
global_size: 1 0 0

[test]
name: dot product, half pairs and logic
kernel_name: later
arg_in: 0 uint 0x01020304
arg_out: 1 buffer uint[3] 35 0x46004600 0x01020304
!*/

kernel void later(uint bytes, global uint *out)
{
    uint twos = 0x40004000, result;
    asm("dp4a.u32.u32 %0, %1, %1, 5;" : "=r"(result) : "r"(bytes));
    out[0] = result;
    asm("fma.rn.f16x2 %0, %1, %1, %1;" : "=r"(result) : "r"(twos));
    out[1] = result;
    asm("lop3.b32 %0, %1, %1, %1, 0x96;" : "=r"(result) : "r"(bytes));
    out[2] = result;
}
