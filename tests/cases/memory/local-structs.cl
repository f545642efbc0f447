/*!
[config]
name: local-structs
global_size: 20 0 0
local_size: 20 0 0

[test]
name: fields of several sizes
kernel_name: fields
arg_out: 0 buffer int[20] 179 185 187 197 195 209 203 221 211 233 219 245 227 257 235 269 243 281 251 273

[test]
name: a field that is also read in halves
kernel_name: halves
arg_out: 0 buffer int[20] 24 24 24 24 24 24 24 24 24 24 24 24 24 24 24 24 24 24 24 24
!*/

typedef struct {
    char small;
    float real;
    short pair[2];
    long wide;
} record;

/* The compiler may lay these arrays out by field. */
kernel void fields(global int *out)
{
    local record records[20], grid[4][5];
    int own = get_local_id(0);
    records[own].small = own + 100;
    records[own].real = own * 3;
    records[own].pair[0] = 7 * own;
    records[own].wide = own + 2;
    grid[own / 5][own % 5].pair[1] = own % 2 ? own : -own;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[own] = records[19 - own].real + records[(own + 1) % 20].small + (records + own + 1)[-1].pair[0] +
               records[19].wide + grid[own / 5][own % 5].pair[1];
}

kernel void halves(global int *out)
{
    local struct {
        union {
            uint whole;
            ushort parts[2];
        };
        int other;
    } records[20];
    int own = get_local_id(0);
    records[own].whole = own << 16 | 5;
    records[own].other = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[own] = records[19 - own].parts[1] + records[own].parts[0] + records[own].other;
}
