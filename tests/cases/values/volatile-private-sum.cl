/*!
[config]
name: volatile-private-sum
build_options: -cl-fast-relaxed-math

[test]
name: test
kernel_name: test
global_size: 64 0 0
arg_in: 0 buffer float[64] repeat 16777216
arg_in: 1 int 1000
arg_out: 0 buffer float[64] repeat 16778216
!*/

/* Looser arithmetic may not cancel a compensated sum whose steps are volatile. Alone, each 1 would be lost. */
kernel void test(global float *values, int count)
{
    float sum = values[get_global_id(0)], lost = 0;
    for (int i = 0; i < count; i++) {
        volatile float term = 1 - lost, next = sum + term, added = next - sum;
        lost = added - term;
        sum = next;
    }
    values[get_global_id(0)] = sum;
}
