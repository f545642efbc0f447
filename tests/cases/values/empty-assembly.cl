/*!
[config]
name: empty-assembly

[test]
name: test
kernel_name: test
global_size: 64 0 0
arg_in: 0 buffer int[64] repeat 1 2 3 4
arg_out: 0 buffer int[64] repeat 13 25 37 49
!*/

/* Statements that hold no instruction, and only keep a compiler from moving code. */

kernel void test(global int *values)
{
    int a = values[get_global_id(0)], b = 10 * a, c = 1, d;
    __asm__ volatile("" ::: "memory");
    asm("" : "+r"(a), "+r"(b));
    asm volatile(" \n" : "=r"(d) : "0"(a));
    asm volatile("" : : "r"(c));
    values[get_global_id(0)] = a + b + c + d;
}
