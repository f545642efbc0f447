/*!
[config]
name: halves
build_options: -cl-std=CL3.0

[test]
name: operators
kernel_name: operators
global_size: 72 0 0
arg_in: 0 buffer ushort[72] repeat 0x3c00 0x3555 0x6800 0x7bff 0x1 0xc300 0x8400 0x63d1
arg_in: 1 buffer ushort[72] repeat 0x1000 0x4200 0x3c00 0x4c00 0x3800 0xc300 0x3a00 0xb000
arg_in: 2 ushort 0x3e00
arg_out: 3 buffer ushort[288] repeat 0x3c00 0x1000 0x6800 0xb800 0x42ab 0x3c00 0x2f1c 0xbcab 0x6800 0x6800 \
 0x6800 0x67fe 0x7c00 0x7c00 0x6bff 0x7bff 0x3800 0x0 0x2 0xbe00 0xc700 0x4a20 0x3c00 0xc500 0x3a00 0x8300 0x8555 \
 0xbe00 0x63d1 0xd7d1 0xefd1 0x63ce

[test]
name: casts
kernel_name: casts
global_size: 72 0 0
arg_in: 0 buffer ushort[72] repeat 0x7c00 0xfc00 0x7e00 0x5cb3 0xdcb3 0x7bff
arg_out: 1 buffer long[288] repeat 127 32767 2147483647 9223372036854775807 -128 -32768 -2147483648 \
 -9223372036854775808 0 0 0 0 127 300 300 300 -128 -300 -300 -300 127 32767 65504 65504

[test]
name: rounded_once
kernel_name: rounded_once
global_size: 68 0 0
arg_in: 0 buffer double[68] repeat 1.0004882812500009 1.00048828125 65519.99999999907 2.980232238769616e-08
arg_out: 1 buffer ushort[68] repeat 0x3c01 0x3c00 0x7bff 0x1
arg_out: 2 buffer ushort[68] repeat 0x3e01
arg_in: 3 buffer ushort[3] 0x3c01 0x3e00 0x8001

[test]
name: moves
kernel_name: moves
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer ushort[24] 0x0 0x3c00 0x4000 0x4200 0x4400 0x4500 0x4600 0x4700 0x4800 0x4880 0x4900 0x4980 \
 0x4a00 0x4a80 0x4b00 0x4b80 0x4c00 0x4c40 0x4c80 0x4cc0 0x4d00 0x4d40 0x4d80 0x4dc0
arg_out: 1 buffer ushort[24] 0x4dc0 0x4d80 0x4d40 0x4d00 0x4cc0 0x4c80 0x4c40 0x4c00 0x4b80 0x4b00 0x4a80 0x4a00 \
 0x4980 0x4900 0x4880 0x4800 0x4700 0x4600 0x4500 0x4400 0x4200 0x4000 0x3c00 0x0

[test]
name: collectives
kernel_name: collectives
global_size: 16 0 0
local_size: 8 0 0
arg_out: 0 buffer ushort[64] repeat 0x4f00 0x0 0xfc00 0x4500 0x4f00 0x3c00 0x0 0x4500 0x4f00 0x4200 0x3c00 \
 0x4500 0x4f00 0x4600 0x4000 0x4500 0x4f00 0x4900 0x4200 0x4500 0x4f00 0x4b80 0x4400 0x4500 0x4f00 0x4d40 0x4500 \
 0x4500 0x4f00 0x4f00 0x4600 0x4500

[test]
name: branches
kernel_name: branches
global_size: 72 0 0
arg_in: 0 buffer ushort[72] repeat 0x0 0x3c00 0x4000 0x4200 0x4400 0x4500
arg_out: 0 buffer ushort[72] repeat 0x0 0x3c00 0x3800 0x3a00 0x3800 0x3900
!*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void operators(global half *x, global half *y, half amount, global half4 *out)
{
    size_t i = get_global_id(0);
    out[i] = (half4)(x[i] + y[i], x[i] * y[i], x[i] / y[i], x[i] - amount);
}

kernel void casts(global half *x, global long4 *out)
{
    size_t i = get_global_id(0);
    out[i] = (long4)((char)x[i], (short)x[i], (int)x[i], (long)x[i]);
}

/* Rounding to a float first would give the other neighbour. */
kernel void rounded_once(global double *x, global half *narrowed, global half *fused, global half *terms)
{
    size_t i = get_global_id(0);
    narrowed[i] = x[i];
    fused[i] = fma(terms[0], terms[1], terms[2]);
}

kernel void moves(global half *in, global half *out)
{
    local half tile[24];
    event_t copied = async_work_group_copy(tile, in, 24, 0);
    wait_group_events(1, &copied);
    size_t i = get_local_id(0);
    half4 own = (half4)(vload3(7 - i, tile), 0);
    vstore3(shuffle(own, (ushort4)(2, 1, 0, 3)).xyz, i, out);
}

kernel void collectives(global half4 *out)
{
    half own = get_local_id(0);
    out[get_global_id(0)] = (half4)(work_group_reduce_add(own), work_group_scan_inclusive_add(own),
                                    work_group_scan_exclusive_max(own), work_group_broadcast(own, 5));
}

kernel void branches(global half *x)
{
    size_t i = get_global_id(0);
    if (x[i] > 1) {
        half value = x[i];
        while (value >= 1)
            value /= 2;
        x[i] = value;
    }
}
