/*!
# What is hard to write as structured text. The kernels need nothing beyond OpenCL C 1.2.
[config]
dimensions: 1
global_size: 8 0 0

[test]
name: a loop with two entries
kernel_name: tangled
arg_out: 0 buffer int[8] 1 1 11 38 182 587 2369 7472

[test]
name: jumps out of several levels
kernel_name: nested
arg_out: 0 buffer int[8] 1227 0 1616 1013 1011 0 1120 1227

[test]
name: variables that read each other
kernel_name: exchange
arg_out: 0 buffer int[8] 1 1002 2003 3005 5008 8013 13021 21034

[test]
name: arrays that may share memory, and one that may not
kernel_name: arrays
arg_out: 0 buffer int[8] 498 503 508 513 518 523 528 533

[test]
name: narrow products, and members without alignment
kernel_name: narrow
global_size: 1 0 0
arg_in: 0 buffer uchar[16] 9 255 255 1 0 0 0 2 0 0 0 0 0 0 0 0
arg_out: 0 buffer uchar[16] 9 1 0 3 0 0 0 2 0 0 0 0 0 0 0 0

[test]
name: literals
kernel_name: literals
global_size: 1 0 0
arg_out: 0 buffer uint[6] 1 2147483648 2139095039 1036831949 4286578688 2147483648
!*/

kernel void tangled(global int *out)
{
    int n = get_global_id(0), x = 0;
    if (n & 1)
        goto middle;
    do {
        x = x * 3 + 1;
    middle:
        x += n;
    } while (--n > 0);
    out[get_global_id(0)] = x;
}

kernel void nested(global int *out)
{
    int n = get_global_id(0), total = 0;
    for (int i = 0; i < 5; i++) {
        for (int j = 0; j < 5; j++) {
            switch ((i * j + n) % 7) {
            case 0: continue;
            case 1: goto next_row;
            case 5: goto done;
            case 2: total += 100;
            }
            total += i + j;
        }
        total += 1000;
    next_row:;
    }
done:
    out[n] = total;
}

kernel void exchange(global int *out)
{
    int a = 1, b = 2, old = 0;
    for (int i = get_global_id(0); i > 0; i--) {
        old = a;
        a = b;
        b += old;
    }
    out[get_global_id(0)] = old * 1000 + a;
}

static int pick(int step, int index)
{
    int table[100];
    for (int i = 0; i < 100; i++)
        table[i] = step * i + 1;
    return table[index];
}

kernel void arrays(global int *out)
{
    int n = get_global_id(0), kept[100];
    for (int i = 0; i < 100; i++)
        kept[i] = 7 * i + 1;
    out[n] = pick(3, n) + pick(5, 99 - n) + kept[n];
}

typedef struct __attribute__((packed)) {
    uchar tag;
    ushort factor;
    uint sum, term;
} record;

kernel void narrow(global record *r)
{
    ushort2 square = (ushort2)(r->factor) * (ushort2)(r->factor);
    r->factor = square.y;
    r->sum += r->term;
}

kernel void literals(global float *out)
{
    out[0] = 0x1p-149f;
    out[1] = -0.0f;
    out[2] = FLT_MAX;
    out[3] = 0.1f;
    out[4] = -INFINITY;
    ((global int *)out)[5] = INT_MIN;
}
