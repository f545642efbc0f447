/*!
[config]
name: removable-recursion

[test]
name: tail call
kernel_name: tail_call
global_size: 64 0 0
arg_out: 0 buffer uint[64] repeat 1 2 3 4 1 6 1 4 3 2 1 12

[test]
name: accumulation
kernel_name: accumulation
global_size: 64 0 0
arg_out: 0 buffer uint[64] repeat 1 1 2 6 24 120 720 5040

[test]
name: mutual calls
kernel_name: mutual_calls
global_size: 64 0 0
arg_out: 0 buffer uint[64] repeat 1 0

[test]
name: constant depth
kernel_name: constant_depth
global_size: 64 0 0
arg_out: 0 buffer uint[64] repeat 38 72
!*/

/* Recursion that becomes a loop, or that constants unfold. */

uint common_divisor(uint a, uint b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

kernel void tail_call(global uint *out)
{
    out[get_global_id(0)] = common_divisor(get_global_id(0) + 1, 12);
}

uint product_to(uint n)
{
    return n < 2 ? 1 : n * product_to(n - 1);
}

kernel void accumulation(global uint *out)
{
    out[get_global_id(0)] = product_to(get_global_id(0) % 8);
}

bool is_odd(uint n);

bool is_even(uint n)
{
    if (n == 0)
        return true;
    return is_odd(n - 1);
}

bool is_odd(uint n)
{
    if (n == 0)
        return false;
    return is_even(n - 1);
}

kernel void mutual_calls(global uint *out)
{
    out[get_global_id(0)] = is_even(get_global_id(0));
}

uint rabbits(uint months, uint first)
{
    return months < 2 ? months * first : rabbits(months - 1, first) + rabbits(months - 2, first);
}

uint after(uint months, uint first)
{
    return rabbits(months, first);
}

kernel void constant_depth(global uint *out)
{
    uint sum = after(9, 1 + get_global_id(0) % 2);
    for (uint months = 0; months < 4; months++)
        sum += rabbits(months, 1);
    out[get_global_id(0)] = sum;
}
